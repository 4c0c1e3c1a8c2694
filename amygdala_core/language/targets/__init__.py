"""Whether words point at an effect and its target."""
