"""A conversation's words, kept between events, and the policy that weighs them."""

from amygdala_core.guard.facts.dialogue.policy import Dialogue, Dictated, Prohibition

__all__ = ["Dialogue", "Dictated", "Prohibition"]
