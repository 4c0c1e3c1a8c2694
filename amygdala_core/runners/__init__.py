"""Reads what test runners, linters and builds print."""
