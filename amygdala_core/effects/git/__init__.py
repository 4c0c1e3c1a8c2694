"""The effects of git commands."""

from amygdala_core.effects.git.dispatch import read_git

__all__ = ["read_git"]
