"""Answers questions about what people and agents wrote."""
