"""Plays stories through the installed hooks, and counts what was stopped. See README.md."""
