"""The effects of git commands."""
