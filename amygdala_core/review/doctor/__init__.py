"""Whether the guard is really at work here."""
