"""Amygdala's core: the ledger and the guard."""
