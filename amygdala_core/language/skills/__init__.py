"""Which skill fits a prompt: by shared words, or by a local model's embeddings."""

from amygdala_core.language.skills.embeddings import Embeddings
from amygdala_core.language.skills.request import request_in
from amygdala_core.language.skills.words import by_words

__all__ = ["Embeddings", "by_words", "request_in"]
