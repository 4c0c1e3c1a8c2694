"""What the guard would have done in past conversations."""
