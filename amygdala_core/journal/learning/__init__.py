"""Outcomes, judges' answers and rules."""
