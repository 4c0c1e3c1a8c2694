"""What the checks remember between events. A table here only reads, and its memos write."""
