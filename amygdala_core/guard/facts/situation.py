"""The old name of `Facts`, for the modules that do not yet name the facts they need."""

from amygdala_core.guard.facts.gathered import Facts as Situation
from amygdala_core.guard.facts.scene import Setup, home_folder

__all__ = ["Setup", "Situation", "home_folder"]
