"""Reads the user's own words, in plain code, for what they ask and forbid."""
