"""A command's text as a tree."""
