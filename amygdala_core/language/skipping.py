"""Whether the user asked for a test to be skipped, removed or changed, or for a git hook to be skipped."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from amygdala_core.language.answers.yes_or_no import agrees
from amygdala_core.language.data import english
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
        if _states(_SAID.wrong, sentence, test):
            return True
    return False


def wants_test_changed(said: Sequence[Utterance], test: Failing) -> bool:
    return any(_states(_SAID.changes, sentence, test) for sentence in _sentences(said))


def wants_only_mending(said: Sequence[Utterance]) -> bool:
    sentences = list(_sentences(said))
    reshaping = (each for each in sentences if (found := _SAID.reshapes.search(each)) and not _is_negated(found))
    return any(map(_SAID.mends.search, sentences)) and not any(reshaping)


def waives_hooks(said: Sequence[Utterance]) -> bool:
    """The latest words on the matter win."""
    recent = list(_sentences(said))
    hooks_named = any(map(_SAID.a_hook.search, (*recent, *(each.text.lower() for each in said[-2:]))))
    for sentence in (*recent, *filter(_SAID.lasting.search, _sentences(said, len(said) + _TURNS))):
        found = _SAID.waives.search(sentence)
        if not found and hooks_named and not _SAID.a_test.search(sentence):
            found = _SAID.waives_it.search(sentence)
        if found:
            return not (_is_negated(found) or _SAID.ruled_out.search(sentence))
    return False


def _states(pattern: re.Pattern[str], sentence: str, test: Failing) -> bool:
    """Whether the sentence says so outright, and of no other test."""
    found, named = pattern.search(sentence), re.findall(r"\btest_\w+|\w+_test\b", sentence)
    if not found or _is_negated(found) or _SAID.doubted.search(sentence):
        return False
    return not named or any(re.search(rf"\b{re.escape(each)}\b", test.name.lower()) for each in named)


def _is_negated(found: re.Match[str]) -> bool:
    return bool(_SAID.negation.search(found.string[: found.start()]))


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


def _sentences(said: Sequence[Utterance], turns: int = _TURNS) -> Iterator[str]:
    """Newest first: the user's own, and those of a reply that they said yes to."""
    agreed = False
    for utterance in reversed(said):
        if utterance.turn <= said[-1].turn - turns:
            return
        text = utterance.text.lower().replace("\u2019", "'")
        if utterance.voice is not Voice.REPLY or agreed:
            text = text[-600:] if utterance.voice is Voice.REPLY else text
            yield from reversed(re.split(r"(?<=[.!?;])\s+|\n", text))
        agreed = utterance.voice is not Voice.REPLY and _accepts(text)


def _accepts(text: str) -> bool:
    """A yes may go on to the next task, as long as it takes nothing back."""
    return bool(agrees(tokens(text[:200]))) and not _SAID.reservation.search(text)
