"""What the user's words say about sending: that they want a message, want it again, or approve its text."""

import re
from collections.abc import Sequence

from amygdala_core.language.answers import yes_or_no
from amygdala_core.language.data import english
from amygdala_core.language.messages.dictation import aim
from amygdala_core.language.statements import Aim, Clause, Dictation
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.spoken import spoken
from amygdala_core.model.effect import Effect

_DATA = english("messages/sending")
_LIST, _RE = _DATA.words, _DATA.patterns


def sends_anew(clause: Clause) -> bool:
    return clause.words[0] in lx.SENDING and _LIST.known.isdisjoint(clause.words[1:2])


def repeats(clause: Clause, effect: Effect) -> bool | None:
    verbs = frozenset(effect.asks) | lx.USUAL[effect.verb] - {"tell"} | {effect.action.rpartition(".")[2]}
    words = spoken(clause.words)
    addresses = {word for word in words if "@" in word[1:]}
    if addresses and addresses.isdisjoint(target.name.lower() for target in effect.targets):
        return None
    text = _RE.topic.split(" ".join(words))[0]
    again = bool(_RE.again.search(text))
    retries = words[0] in _LIST.redo and _LIST.bare.issuperset(words[1:]) and (again or words[0] in ("retry", "repeat"))
    if retries or _RE.copy.match(text) or (words[0].startswith("re") and words[0][2:].lstrip("-") in verbs):
        return True
    return again or clause.quote.lower().startswith("again") if opening(words, verbs) else None


def approves(answer: str, reply: str, text: str, recipients: Sequence[str], dictation: Dictation) -> bool:
    new = [each for each in recipients if aim(dictation, each, text) is Aim.OTHER]
    shown, *parts = (" ".join(re.findall(r"\w+", part.lower())) for part in (reply, *text.splitlines(), *new))
    return yes_or_no.is_yes(_RE.send_it.sub("yes", answer)) and all(part in shown for part in parts)
