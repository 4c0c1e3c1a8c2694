"""The resident process and the hook client."""
