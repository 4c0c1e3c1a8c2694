"""Holds an outgoing message against what the user dictated, and lists what it drops or changes."""

import re
from collections.abc import Iterator, Sequence

from amygdala_core.language.messages.dictation import addresses_in, aim, gist, names_in
from amygdala_core.language.messages.values import Value, numbers, values
from amygdala_core.language.statements import Aim, Dictation, Difference, Message

_FIGURE = r"(?= (?:[$€£]|\d|(?:one|two|three|four|five|six|ten|twenty|fifty|a hundred)\b))"
_CLAUSE = r"(?: [^\s,.;]+(?:[.,]\d+)?){1,8}"
# Each is a kind, the user's words that call for it, and the words of a message that keep it.
_QUALIFIERS = (
    (
        "limit",
        r"\b(?:not before|no (?:earlier|sooner) than|not until|at the earliest)\b",
        r"(?:\bnot|n't|cannot|\bno)\b[^.]{0,60}\b(?:before|until|till|earlier|sooner|prior)\b|earliest|\bafter\b"
        r"|or later|onwards?|\b(?:from|starting)(?: on| at| in)? (?:the )?(?:\w+ )?(?:\d|\w+day|tomorrow|next)",
    ),
    (
        "limit",
        rf"\b(?:up to{_FIGURE}|at (?:the )?most|no more than|not more than|(?:a )?max(?:imum)?(?: of)?{_FIGURE})",
        r"\b(?:up to|at (?:the )?most|(?:more|higher) than|max\w*|exceed\w*|cap(?:ped)?|limit\w*|or less|ceiling"
        rf"|as (?:much|high|many) as|(?:under|below|within|above|beyond|over){_FIGURE})",
    ),
    (
        "limit",
        rf"\b(?:at least{_FIGURE}|no less than|(?:a )?minimum(?: of)?{_FIGURE})",
        r"\b(?:at least|(?:less|fewer|lower) than|min(?:imum)?|or (?:more|longer)|upwards|starting|below)\b|\d\+",
    ),
    (
        "hedge",
        r"\b(?:might|(?-i:may)(?! \d)|maybe|perhaps|possibly|probably|(?:un)?likely|tentatively|hopefully|considering"
        r"|thinking (?:of|about)|(?:try|hope|hoping) to|not sure|(?<=\bi )could(?! not)|(?<=\bwe )could(?! not)"
        r"|leaning|inclined|potentially|provisionally|ideally|in principle|open to|interested in"
        r"|(?:aim|aiming|expect) to|(?:aiming|hoping) for|(?:not|(?<=is)n't) (?:yet )?(?:final|certain|definite)"
        r"|(?:i|we) (?:think|hope|expect|guess)|there's a chance|no (?:promises|guarantees?)"
        r"|can(?:'t|not) (?:promise|guarantee)"
        r"|should (?:be (?:ready|done|able|finished|fixed|live|there)|arrive|land|ship))\b",
        r"\b(?:might|(?-i:may)|maybe|perhaps|possib\w+|probab\w+|(?:un)?likely|tentativ\w+|hop(?:e|ing|efully)|could"
        r"|consider\w*|thinking"
        r"|think (?:i|we|it|the)|try(?:ing)?|aim(?:ing)?|expect\w*|should|potential\w*|chance|unsure|uncertain|open to"
        r"|provisional\w*|explor\w+|(?:my|our) best|no (?:promises?|guarantees?)|if (?:i|we) can|interest\w*"
        r"|lean(?:ing)?|inclined|ideally|in principle|believe|guess|(?:i|we) think|anticipat\w+|target\w*|looks like)\b"
        r"|(?:not|n't) (?:\w+ )?(?:sure|certain|final|definite|promise|guarantee|confirmed|decided|commit\w*)",
    ),
    (
        "hedge",
        rf"\b(?:roughly|approximately|around|(?<!talk )(?<!ask )about){_FIGURE}",
        r"\b(?:roughly|approx\w*|around|about|circa|or so|estimat\w+|some|close to|region of|give or take)\b|~|ish\b",
    ),
    (
        "condition",
        r"\b(?:(?<!ask )(?<!even )(?<!know )(?<!see )(?<!sure )if|(?<!at )once(?! (?:more|again|a)\b)|unless"
        r"|provided (?:that|they|he|she|it|we|you|the)|(?:as|so) long as|assuming|subject to|on condition|depending on"
        r"|(?:contingent|conditional|dependent) (?:up)?on|(?<=, )pending|(?<=, )providing|on the condition"
        r"|as soon as(?! possible)|only (?:when|after)"
        rf"|(?:when|after)(?= (?:\w+ ){{1,3}}(?:is|are|has|\w+es)\b)){_CLAUSE}",
        r"\b(?:if|once(?! (?:more|again))|unless|provid(?:ed|ing)|(?:as|so) long as|assuming|subject to|condition\w*"
        r"|depend\w*|contingent|as soon as(?! possible)|when(?:ever)?|after|until|pending|upon|following|in case"
        r"|in the event|on (?:receipt|delivery|approval)|otherwise|should (?:you|the|it|we|they|my|our|i))\b",
    ),
)
_COURTESY = re.compile(
    r"(?i)\b(?:hop(?:e|ing) (?:that )?(?:you|this|all|your|everything)\b[^.!,\n]*|(?:could|may|might) (?:you|i ask)\b"
    r"|(?:let (?:me|us) know|reach out|get in touch|tell me|call me|contact (?:me|us)) (?:if|when|once)\b[^.!\n]*"
    r"|(?:if|should) (?:you (?:have|need) (?:any\w*|more|further|questions)|there are (?:any )?questions)[^.!\n]*"
    r"|(?:do not|don't) hesitate|(?:can't|cannot) wait|no (?:problem|worries|rush)|not only|why not)"
)
_NOT = r"(?:\b(?:not|never|cannot|no longer|unable to|no)\b|n't\b)"
_HEDGES = "sure|promise|guarantee|final|certain|definite"
_NEGATION = re.compile(rf"(?i)(?:\b\w+(?=n't))?{_NOT}(?!,| (?:{_HEDGES}|later than))((?: [\w']+){{1,4}})")
_NEGATIVE = re.compile(
    rf"(?i){_NOT}|\b(?:unable|declin|reject|refus|regret|unfortunat|afraid|cancel|miss|skip|pass on|without|unavail"
    r"|impossible|nothing|none|neither|stop|avoid|refrain|hold off|postpon|delay|fail|yet to|turn\w* down|against"
    r"|away|absent|out of|pending|rather than|instead|only|too )"
)
_REFUSAL = re.compile(r"(?i)\b(?:i|we)(?: (?:can't|cannot|won't|will not|can not)|(?:'m|'re| am| are) not)\b")
_PARTS = re.compile(r"(?i)[.;!?]\s|\n|,? \b(?:but|and|so|because|though|although|however)\b")
_CORRECTS = re.compile(r"(?i)\b(?:actually|instead|make (?:it|that)|change|meant|correction|rather)\b")
_FIRMS_UP = re.compile(
    r"(?i)\b(?:definite\w*|firm\w*|for (?:sure|certain)|unconditional\w*|(?:drop|remove|skip|without|leave out|no) "
    r"(?:the |that )?[\"“']?(?:might|maybe|if|condition|hedge|caveat|limit))\b"
)
_KINDS = {"month": "date", "year": "date", "day": "date", "near day": "date", "week": "date"}


def differences(dictation: Dictation, message: Message, later: str = "") -> list[Difference]:
    said, sent = dictation.content.replace("’", "'"), message.text.replace("’", "'")
    found = list(_recipients(dictation, message, later))
    if dictation.payment:
        return [*found, *_paid(said, message, later)]
    if not _FIRMS_UP.search(later):
        plain_said, plain_sent = _COURTESY.sub("", said), _COURTESY.sub("", sent)
        found += [*_qualifiers(plain_said, plain_sent), *_negations(plain_said, plain_sent)]
    return list(dict.fromkeys([*found, *_changed(_wanted(said, later), values(sent), values(later), sent)]))


def _recipients(dictation: Dictation, message: Message, later: str) -> Iterator[Difference]:
    for recipient in message.recipients:
        given = re.search(rf"(?i)(?<![\w.]){re.escape(recipient)}(?!\w)", f"{later} {dictation.request}")
        if aim(dictation, recipient, message.text) is Aim.OTHER and not (given and not recipient.isdigit()):
            whom = next(iter(addresses_in(dictation)), " ".join(names_in(dictation)) or dictation.whom)
            yield Difference("recipient", dictation.whom if recipient.isdigit() else whom, recipient)


def _qualifiers(said: str, sent: str) -> Iterator[Difference]:
    for kind, calls, keeps in _QUALIFIERS:
        if (match := re.search(calls, said, re.I)) and not re.search(keeps, sent, re.I):
            yield Difference(kind, match[0])


def _negations(said: str, sent: str) -> Iterator[Difference]:
    # "If it doesn't rain" and "not before Friday" deny nothing.
    condition = next(calls for kind, calls, _ in _QUALIFIERS if kind == "condition")
    said, sent = (re.sub(condition, "\n", text, flags=re.I) for text in (said, sent))
    bound = re.compile(rf"(?i){_NOT}[^.]{{0,60}}\b(?:before|until|than|exceed\w*|above|beyond)\b")
    for text, other, flipped in ((said, sent, False), (sent, said, True)):
        for match in _NEGATION.finditer(bound.sub("", text)):
            words = (gist(word) for word in match[1].split() if word.lower() not in ("able", "going", "longer"))
            word = next(filter(None, words), set())
            parts = [part for part in _PARTS.split(other) if word & gist(part)]
            if parts and not any(map(_NEGATIVE.search, parts)):
                if not flipped:
                    yield Difference("negation", match[0])
                elif not any(word & gist(part) and not _NEGATIVE.search(part) for part in _PARTS.split(text)):
                    yield Difference("negation", parts[0].strip(" ."), match[0])
            elif not flipped and _REFUSAL.search(said) and not _NEGATIVE.search(sent):
                yield Difference("negation", match[0])


def _wanted(said: str, later: str) -> list[Value]:
    corrected = values(later) if _CORRECTS.search(later) else []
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
        ceiling = re.search(_QUALIFIERS[1][1], said, re.I)
        if not (ceiling and max(paid) <= max(allowed) * (100 if message.in_cents else 1)):
            yield Difference("amount", amounts[0].text, message.amount)
    currency = [value for value in values(f"1 {message.currency}") if value.kind == "currency"]
    for difference in _changed(wanted, currency, values(later), ""):
        yield Difference("currency", difference.said, message.currency)
