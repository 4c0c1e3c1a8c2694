from amygdala_core.guard.check import Check

CHECKS: tuple[Check, ...] = ()
