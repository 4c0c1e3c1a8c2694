"""What the checks remember between events."""
