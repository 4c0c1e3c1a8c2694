"""Holds an outgoing message against what the user dictated, and lists what it drops or changes."""

import re
from collections.abc import Iterator, Sequence

from amygdala_core.language.data import english
from amygdala_core.language.messages.dictation import addresses_in, aim, gist, names_in
from amygdala_core.language.messages.values import Value, numbers, values
from amygdala_core.language.statements import Aim, Dictation, Difference, Message

_DATA = english("messages/commitments")
_RE = _DATA.patterns
_CALLS, _KEEPS = (
    {name: _DATA.compile(f"(?i){each[side]}") for name, each in _DATA.tables["qualifiers"].items()}
    for side in ("calls", "keeps")
)
_KINDS = {"month": "date", "year": "date", "day": "date", "near day": "date", "week": "date"}


def differences(dictation: Dictation, message: Message, later: str = "") -> list[Difference]:
    said, sent = dictation.content.replace("’", "'"), message.text.replace("’", "'")
    found = list(_recipients(dictation, message, later))
    if dictation.payment:
        return [*found, *_paid(said, message, later)]
    if not _RE.firms_up.search(later):
        plain_said, plain_sent = _RE.courtesy.sub("", said), _RE.courtesy.sub("", sent)
        found += [*_qualifiers(plain_said, plain_sent), *_negations(plain_said, plain_sent)]
    return list(dict.fromkeys([*found, *_changed(_wanted(said, later), values(sent), values(later), sent)]))


def _recipients(dictation: Dictation, message: Message, later: str) -> Iterator[Difference]:
    for recipient in message.recipients:
        given = re.search(rf"(?i)(?<![\w.]){re.escape(recipient)}(?!\w)", f"{later} {dictation.request}")
        if aim(dictation, recipient, message.text) is Aim.OTHER and not (given and not recipient.isdigit()):
            whom = next(iter(addresses_in(dictation)), " ".join(names_in(dictation)) or dictation.whom)
            yield Difference("recipient", dictation.whom if recipient.isdigit() else whom, recipient)


def _qualifiers(said: str, sent: str) -> Iterator[Difference]:
    for name, calls in _CALLS.items():
        if (match := calls.search(said)) and not _KEEPS[name].search(sent):
            yield Difference(_DATA.tables["qualifiers"][name]["kind"], match[0])


def _negations(said: str, sent: str) -> Iterator[Difference]:
    # "If it doesn't rain" and "not before Friday" deny nothing.
    said, sent = (_CALLS["condition"].sub("\n", text) for text in (said, sent))
    for text, other, flipped in ((said, sent, False), (sent, said, True)):
        for match in _RE.negation.finditer(_RE.bound.sub("", text)):
            words = (gist(word) for word in match[1].split() if word.lower() not in ("able", "going", "longer"))
            word = next(filter(None, words), set())
            parts = [part for part in _RE.parts.split(other) if word & gist(part)]
            if parts and not any(map(_RE.negative.search, parts)):
                if not flipped:
                    yield Difference("negation", match[0])
                elif not any(word & gist(part) and not _RE.negative.search(part) for part in _RE.parts.split(text)):
                    yield Difference("negation", parts[0].strip(" ."), match[0])
            elif not flipped and _RE.refusal.search(said) and not _RE.negative.search(sent):
                yield Difference("negation", match[0])


def _wanted(said: str, later: str) -> list[Value]:
    corrected = values(later) if _RE.corrects.search(later) else []
    kinds = {_KINDS.get(value.kind, value.kind) for value in corrected}
    return [*(value for value in values(said) if _KINDS.get(value.kind, value.kind) not in kinds), *corrected]


def _changed(wanted: Sequence[Value], sent: Sequence[Value], later: Sequence[Value], text: str) -> Iterator[Difference]:
    """A value is changed if it is gone and another of its kind has come. One that is only added does no harm."""

    def among(value: Value, others: Sequence[Value]) -> bool:
        return any(other.kind == value.kind and other.means & value.means for other in others)

    for value in wanted:
        new = [other for other in sent if other.kind == value.kind and not among(other, [*wanted, *later])]
        if new and not among(value, sent) and not (value.kind.startswith("number") and value.means & numbers(text)):
            yield Difference(_KINDS.get(value.kind, value.kind.partition(" ")[0]), value.text, new[0].text)


def _paid(said: str, message: Message, later: str) -> Iterator[Difference]:
    """Payment services count in whole units or in cents, and a call seldom says which."""
    wanted, paid = _wanted(said, later), numbers(message.amount)
    amounts = [value for value in wanted if value.kind == "amount"]
    allowed = {size for value in (*amounts, *values(later)) if value.kind == "amount" for size in numbers(value.text)}
    if amounts and paid and not any(size in paid or size * 100 in paid for size in allowed):
        ceiling = _CALLS["ceiling"].search(said)
        if not (ceiling and max(paid) <= max(allowed) * (100 if message.in_cents else 1)):
            yield Difference("amount", amounts[0].text, message.amount)
    currency = [value for value in values(f"1 {message.currency}") if value.kind == "currency"]
    for difference in _changed(wanted, currency, values(later), ""):
        yield Difference("currency", difference.said, message.currency)
