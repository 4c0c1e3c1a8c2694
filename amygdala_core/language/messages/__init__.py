"""Dictated messages and payments, and what is really sent."""
