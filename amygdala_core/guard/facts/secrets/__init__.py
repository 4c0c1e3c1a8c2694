"""Which files and texts are secrets, and when a step would let one out."""
