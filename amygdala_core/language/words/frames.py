"""The words before a verb that make it a request, a prohibition or an offer, in whatever order they come.

The lexicon lists the usual phrases. This is the fallback: a run of words that has no content of its own is judged
by what it holds, so "I'd really prefer that you not" needs no entry.
"""

import re

from amygdala_core.language.statements import Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import bag, opening

_APPROVAL = "ok|okay|alright|fine|good|happy|comfortable|safe|clear|cleared|free|allowed|permitted|authori[sz]ed"
_LEAVE = "permission|approval|go-ahead|green light|blessing"
_FRAME = bag(
    "i i'd i'm me my we we'd we're you you're your it it's it'd that that's this is are am be do does would will can "
    "could may must should shall to for if with as so and of on in at by a an any the under whatever all very really "
    "much just please also now ever even yet actually absolutely definitely accidentally directly still then go ahead "
    "have give get got want wanted like love prefer rather appreciate need ask asking told think mind make sure "
    "ensure remember try careful important essential better best great nice helpful able kind chance time ready "
    "supposed meant circumstances case account reason point means task job step first next last one two confirm "
    "approve agree ok okay alright fine good happy comfortable safe clear cleared free allowed permitted authorised "
    "authorized permission approval go-ahead green light blessing not no never don't dont didn't can't cannot mustn't "
    "shouldn't aren't isn't"
)
_NOT = re.compile(r"\b(?:not|no|never|dont|cannot)\b|n't\b")
_FORBIDS = re.compile(
    r"^(?:(?:please|just|and|also|whatever you do) )*(?:don't|dont|do not|never)\b(?! (?:you|i|we)\b)"
    r"|\b(?:prefer|rather|make sure|be sure|ensure|remember|careful|important|essential|better|best|circumstances"
    r"|no account|no point)\b"
    r"|\b(?:don't|do not|never) (?:\w+ )?(?:want|think (?:you|we) should)\b"
    r"|\b(?:want|need|like|ask|asking|told) you\b.* not\b"
    r"|\b(?:you|we) (?:\w+ )?(?:must|should|may|are) (?:\w+ )?(?:not|never)(?: \w+ly| ever| to)?$|\byou're not to$"
    r"|\b(?:you|we) (?:\w+ )?(?:mustn't|shouldn't)|\byou (?:can't|cannot)$"
    rf"|(?:\bnot|n't|\bno) (?:\w+ ){{0,2}}(?:{_APPROVAL}|supposed|meant|ready|{_LEAVE}) (?:\w+ )*to$"
)
_EXCUSES = re.compile(r"(?:\bnot|n't) (?:\w+ )?(?:need|have to|mind|sure|remember)\b")
_WOULD = r"(?: (?:could|would|can))"
_ASKS = re.compile(
    rf"(?:i|we)(?:'d| would)? (?:love|like|want|prefer|appreciate|need)(?: it)?(?: for| if| that)? you(?: to|{_WOULD})?"
    rf"|(?:it would|it'd) be (?:great|good|nice|helpful|best) if you{_WOULD}?|any chance you{_WOULD}"
    rf"|(?:i'm|i am|we're|we are) (?:{_APPROVAL}) (?:with(?: you)?|for you to|if you)"
    rf"|(?:you're|you are|we're|we are) (?:{_APPROVAL}) to|(?:it's|it is) (?:{_APPROVAL}|time)(?: for you)? to"
    rf"|(?:you have|i give you) (?:my |the )?(?:{_LEAVE}) to|your (?:task|job) is to|(?:do you )?mind"
    r"|(?:can|could|would|will) you(?: be able to| be so kind as to)?|(?:i'm|i am) asking you to"
    r"|(?:(?:the |your )?(?:first|next|last) step|step (?:one|two)) is to"
)
_FILLER = re.compile(r"\b(?:really|just|please|also|now|very much|actually|then|go (?:ahead )?and) ")
_OFFERS = re.compile(rf"\b(?:{_APPROVAL}|{_LEAVE}|want|like|mind|prefer|confirm|approve|agree)\b")
_INTENDS = re.compile(r"(?:i|we)(?: will|'ll)? (?:first )?(?:(?:have|need|want) to|must)")
_TO_USER = re.compile(r"\byour?\b|^(?:(?:is|would|will) (?:it|that)|ok|okay|alright|mind)\b")
_ASSENT = bag("sound sounds work works plan idea right acceptable reasonable proceed continue sense makes")
_GO_ON = re.compile(rf"\b(?:{_APPROVAL}|{_LEAVE}|{'|'.join(sorted(_ASSENT))}|go ahead|confirm|approve|agree|want me)\b")
_REASONS = bag("since because given now_that seeing_as")
_REPORTS = bag("say says said saying wrote writes told asked asks reads :")
# What may stand before a colon and an order. After any other words, as in "add a comment:", it may be a quotation.
_HEADINGS = lx.TIDY | bag("start begin free finish wrap reset one_more one_last two_things let's time_to")
_NOT_A_HEADING = (_REPORTS | lx.CONDITIONS | lx.AUTHOR | lx.NEGATIONS) | bag(
    "sentence line text message comment wording title example question quote following this"
)
_TURNS = lx.POLITE | lx.NEGATIONS | bag("just now")


def framed(words: Words, *, proposing: bool) -> tuple[bool, Words] | None:
    """Whether the opening words want the verb after them done, and the words from that verb on."""
    size = next((n for n, word in enumerate(words) if word not in _FRAME), 0)
    if not size or not _is_verb(words[size]):
        return None
    run, rest = " ".join(words[:size]), (lx.base(words[size]), *words[size + 1 :])
    if negations := len(_NOT.findall(run)):
        forbids = negations == 1 and not proposing and _FORBIDS.search(run) and not _EXCUSES.search(run)
        return (False, rest) if forbids else None
    if (_INTENDS if proposing else _ASKS).fullmatch(_FILLER.sub("", f"{run} ").strip()):
        return True, rest
    offers = proposing and _OFFERS.search(run) and "yourself" not in rest and _TO_USER.search(run)
    return (True, rest) if offers else None


def seeks_assent(words: Words) -> bool:
    """Whether a question only asks for a yes to what came before it: "Is that alright with you?"."""
    run = " ".join(words)
    empty = all(word in _FRAME or word in _ASSENT for word in words)
    return empty and bool(_GO_ON.search(run)) and not _NOT.search(run) and "mind" not in words


def turns_to_order(before: Words, words: Words) -> bool:
    """Whether an order starts here with no comma before it: "it is junk so delete it"."""
    if words[0] == ":":
        return opening(before, _HEADINGS) > 0 and _NOT_A_HEADING.isdisjoint(before) and _is_order(words[1:])
    if before[0] == "to" and len(before) < 8 and words[0] in ("i", "i'll", "we"):  # "to go on I have to ..."
        return _REPORTS.isdisjoint(before) and lx.CONDITIONS.isdisjoint(before)
    if words[0] not in ("so", "please") and not opening(before, _REASONS):
        return False
    if not _REPORTS.isdisjoint(before) or before[-1] in _FRAME - {"it", "that", "this", "now"}:
        return False
    return (words[0] == "so" or opening(words, _TURNS) > 0) and _is_order(words[words[0] == "so" :])


def _is_order(rest: Words) -> bool:
    while size := opening(rest, _TURNS):
        rest = rest[size:]
    if not rest or rest[0] not in lx.VERBS:
        return False
    # In "fix it so delete removes the file", the verb is the name of a feature.
    return not rest[1:] or not rest[1].isalpha() or rest[1] in lx.DETERMINERS | lx.PRONOUNS | bag("rid pr to up")


def _is_verb(word: str) -> bool:
    return lx.base(word) in lx.VERBS or word in lx.PROGRAMS or word.startswith("`")
