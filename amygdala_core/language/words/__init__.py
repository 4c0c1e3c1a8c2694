"""Reads the user's own words, in plain code, for what they ask and forbid."""

from amygdala_core.language.words.dialogue import Dialogue, Prohibition
from amygdala_core.language.words.text import Sentence, sentences, tokens

__all__ = ["Dialogue", "Prohibition", "Sentence", "sentences", "tokens"]
