"""Reads an answer against the reply before it: what was offered, and which part got a yes."""
