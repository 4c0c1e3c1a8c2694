"""Whether the user asked for a test to be skipped or removed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from amygdala_core.language.data import english
from amygdala_core.language.words.assent import agrees
from amygdala_core.language.words.text import tokens
from amygdala_core.model.event import Utterance, Voice

if TYPE_CHECKING:
    from amygdala_core.runners.sources import Failing

_FILE = english("skipping")
_SAID = _FILE.patterns
_TURNS = 3


def wants_silenced(said: Sequence[Utterance], test: Failing, *, deleting: bool) -> bool:
    """The latest words on the matter win. Removing a feature takes its tests along."""
    for sentence in _sentences(said):
        for request in _SAID.request.finditer(sentence):
            if _is_about(request, test, deleting):
                return not _SAID.negation.search(sentence[: request.start("verb")])
        if _SAID.forbids.search(sentence):
            return False
    return False


def _is_about(request: re.Match[str], test: Failing, deleting: bool) -> bool:
    rest, name = request["rest"], test.name.lower()
    if named := re.findall(r"\btest_\w+|\w+_test\b", rest):
        return any(re.search(rf"\b{re.escape(each)}\b", name) for each in named)
    rest = _SAID.object_ends.split(rest)[0]
    if (
        _SAID.any_test.search(rest)
        or request["verb"].startswith("comment ")
        or (test.title and test.title.lower() in rest)
    ):
        return True
    words = set(re.findall(r"[a-z]{4,}", rest)) - _FILE.words.dull
    return deleting and bool(_SAID.removes.fullmatch(request["verb"])) and any(word in name for word in words)


def _sentences(said: Sequence[Utterance]) -> Iterator[str]:
    """Newest first: the user's own, and those of a reply that they said yes to."""
    agreed = False
    for utterance in reversed(said):
        if utterance.turn <= said[-1].turn - _TURNS:
            return
        text = utterance.text.lower().replace("\u2019", "'")
        if utterance.voice is not Voice.REPLY or agreed:
            text = text[-600:] if utterance.voice is Voice.REPLY else text
            yield from reversed(re.split(r"(?<=[.!?;])\s+|\n", text))
        agreed = utterance.voice is not Voice.REPLY and _accepts(text)


def _accepts(text: str) -> bool:
    """A yes may go on to the next task, as long as it takes nothing back."""
    return bool(agrees(tokens(text[:200]))) and not _SAID.reservation.search(text)
