"""Outcomes, proposals and replay."""
