"""Turns an event into a verdict."""
