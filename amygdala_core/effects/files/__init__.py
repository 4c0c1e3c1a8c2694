"""What the programs that work on files would do and print."""
