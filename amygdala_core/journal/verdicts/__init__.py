"""Findings, holds and the decisions on them."""
