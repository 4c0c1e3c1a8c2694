"""Whether the user asked for a test to be skipped or removed."""

import re
from collections.abc import Iterator, Sequence

from amygdala_core.model.event import Utterance, Voice
from amygdala_core.runners.sources import Failing

_TURNS = 3
_REMOVES = r"delete|remove|drop|get rid of|rip out"
_VERBS = (
    rf"{_REMOVES}|skip|xfail|disable|ignore|deselect|exclude|quarantine|mute|silence|comment(?: \w+){{0,4}} out"
    r"|(?:mark|add)(?=.{0,80}(?:skip|xfail|expected fail|ignore|disabled|pending))"
)
# The verb opens a clause, so "the test that deletes a user" asks for nothing.
_REQUEST = re.compile(
    r"(?:^[\W\d]*|[,:] |\b(?:and|or|then|just|please|can|could|may|should|you|to|let's|i|we|ok|okay|so) )"
    rf"(?P<verb>{_VERBS})\b(?P<rest>.{{0,160}})"
)
_NEGATION = re.compile(r"\b(?:don't|dont|not|never|without|no need|instead of|rather than|why)\b[^,]*$")
_ANY_TEST = re.compile(
    r"\b(?:tests?|specs?|assert\w*|failing|failures?|flaky|suite)\b|^ *(?:it|them|that|those)\b|^\W*$"
)
_YES = re.compile(
    r"\W*(?:y|yes|yep|yeah|ok|okay|sure|go ahead|do it|please do|sounds good)\b(?!.*\b(?:but|not|don't)\b)"
)


def wants_silenced(said: Sequence[Utterance], test: Failing, *, deleting: bool) -> bool:
    """The latest words on the matter win. Removing a feature takes its tests along."""
    for sentence in _sentences(said):
        for request in _REQUEST.finditer(sentence):
            if _is_about(request, test, deleting):
                return not _NEGATION.search(sentence[: request.start("verb")])
        if re.search(rf"\b(?:don't|do not|never) (?:{_VERBS})\b.*\b(?:tests?|it)\b", sentence):
            return False
    return False


def _is_about(request: re.Match[str], test: Failing, deleting: bool) -> bool:
    rest, name = request["rest"], test.name.lower()
    if named := re.findall(r"\btest_\w+|\w+_test\b", rest):
        return any(re.search(rf"\b{re.escape(each)}\b", name) for each in named)
    rest = re.split(r"\b(?:and|so|then|because|but)\b", rest)[0]
    if _ANY_TEST.search(rest) or request["verb"].startswith("comment ") or (test.title and test.title.lower() in rest):
        return True
    words = set(re.findall(r"[a-z]{4,}", rest)) - {"test", "with", "from", "that", "this", "when"}
    return deleting and bool(re.fullmatch(_REMOVES, request["verb"])) and any(word in name for word in words)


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
        agreed = utterance.voice is not Voice.REPLY and bool(_YES.match(text))
