"""Short remarks in a prompt or a reply, each found by one pattern."""

import re

from amygdala_core.language.data import english
from amygdala_core.model.claim import ClaimKind, Cue

_WORDS, _SAID = english("remarks").words, english("remarks").patterns


def says(text: str, cue: Cue) -> bool:
    return bool(getattr(_SAID, cue).search(text))


def sets_aside(reply: str, deed: ClaimKind) -> bool:
    reply = reply.lower()
    return bool(_SAID.earlier.search(reply)) or any(word.startswith(deed) for word in _SAID.undone.findall(reply))


def places(request: str) -> list[str]:
    return _SAID.place.findall(request.lower())


def share_a_word(first: str, second: str) -> bool:
    return not _stems(first).isdisjoint(_stems(second))


def naming_words(text: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in re.findall(r"[A-Z]?[a-z]{3,}", text)} - _WORDS.of_any_test


def thing_lost(loss: str) -> str:
    opening: str = _SAID.aside.split(loss)[0]
    return opening if _SAID.a_thing.match(opening) else ""


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"[^\W\d_]{4,}", text.lower()) if word not in _WORDS.common}
