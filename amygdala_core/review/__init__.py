"""All that a person can see and do."""
