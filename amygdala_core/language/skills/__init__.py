"""Which skill fits a prompt: by shared words, or by a local model's embeddings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from amygdala_core.language.skills.embeddings import Embeddings
from amygdala_core.language.skills.request import request_in
from amygdala_core.language.skills.words import by_words

if TYPE_CHECKING:
    from amygdala_core.world.skills import Skill

__all__ = ["Embeddings", "by_words", "request_in", "skill_finder"]

_embeddings = lru_cache(maxsize=2)(Embeddings)  # a loaded model outlives the event


def skill_finder(skills: Sequence[Skill], model: str | None) -> Callable[[str], Skill | None]:
    match = _embeddings(model).match if model is not None and _embeddings(model).ready(skills) else by_words
    return lambda prompt: match(request_in(prompt), skills)
