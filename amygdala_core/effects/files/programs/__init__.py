"""The programs that work on files."""
