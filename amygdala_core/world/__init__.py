"""Facts about a target, from disk and git."""
