"""A hold's life, its note, its incident, and the wait for a reviewer."""
