"""What the user's words say about sending: that they want a message, want it again, or approve its text."""

import re
from collections.abc import Sequence

from amygdala_core.language.messages.dictation import aim
from amygdala_core.language.statements import Aim, Clause, Dictation
from amygdala_core.language.words import assent
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import bag, opening
from amygdala_core.language.words.spoken import spoken
from amygdala_core.model.effect import Effect

_AGAIN = re.compile(r"\b(?:again|once more|one more|another|a second (?:time|copy)|second copy|duplicate|anyway)\b")
_TOPIC = re.compile(r" (?:that|saying|because|about|:) (?!again|one)")
_COPY = re.compile(r"(?:\w+ )?(?:one more|another) (?:copy|time)")
_SEND_IT = re.compile(r"(?i)^\W*send it\b")
_REDO = bag("retry try do repeat rerun run redo")
_BARE = lx.ADVERBS | lx.PRONOUNS | bag("one once time")
_KNOWN = bag("me it him her them")


def sends_anew(clause: Clause) -> bool:
    return clause.words[0] in lx.SENDING and _KNOWN.isdisjoint(clause.words[1:2])


def repeats(clause: Clause, effect: Effect) -> bool | None:
    verbs = frozenset(effect.asks) | lx.USUAL[effect.verb] - {"tell"} | {effect.action.rpartition(".")[2]}
    words = spoken(clause.words)
    addresses = {word for word in words if "@" in word[1:]}
    if addresses and addresses.isdisjoint(target.name.lower() for target in effect.targets):
        return None
    text = _TOPIC.split(" ".join(words))[0]
    again = bool(_AGAIN.search(text))
    retries = words[0] in _REDO and _BARE.issuperset(words[1:]) and (again or words[0] in ("retry", "repeat"))
    if retries or _COPY.match(text) or (words[0].startswith("re") and words[0][2:].lstrip("-") in verbs):
        return True
    return again or clause.quote.lower().startswith("again") if opening(words, verbs) else None


def approves(answer: str, reply: str, text: str, recipients: Sequence[str], dictation: Dictation) -> bool:
    new = [each for each in recipients if aim(dictation, each, text) is Aim.OTHER]
    shown, *parts = (" ".join(re.findall(r"\w+", part.lower())) for part in (reply, *text.splitlines(), *new))
    return assent.is_yes(_SEND_IT.sub("yes", answer)) and all(part in shown for part in parts)
