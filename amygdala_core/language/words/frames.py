"""The words before a verb that make it a request, a prohibition or an offer, in whatever order they come.

The lexicon lists the usual phrases. This is the fallback: a run of words that has no content of its own is judged
by what it holds, so "I'd really prefer that you not" needs no entry.
"""

from amygdala_core.language.data import english
from amygdala_core.language.statements import Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening

_DATA = english("words/frames")
_LIST, _RE = _DATA.words, _DATA.patterns


def framed(words: Words, *, proposing: bool) -> tuple[bool, Words] | None:
    """Whether the opening words want the verb after them done, and the words from that verb on."""
    size = next((n for n, word in enumerate(words) if word not in _LIST.frame), 0)
    if not size or not _is_verb(words[size]):
        return None
    run, rest = " ".join(words[:size]), (lx.base(words[size]), *words[size + 1 :])
    if negations := len(_RE.negation.findall(run)):
        forbids = negations == 1 and not proposing and _RE.forbids.search(run) and not _RE.excuses.search(run)
        return (False, rest) if forbids else None
    if (_RE.intends if proposing else _RE.asks).fullmatch(_RE.filler.sub("", f"{run} ").strip()):
        return True, rest
    offers = proposing and _RE.offers.search(run) and "yourself" not in rest and _RE.to_user.search(run)
    return (True, rest) if offers else None


def seeks_assent(words: Words) -> bool:
    """Whether a question only asks for a yes to what came before it: "Is that alright with you?"."""
    run = " ".join(words)
    empty = all(word in _LIST.frame or word in _LIST.assent for word in words)
    return empty and bool(_RE.go_on.search(run)) and not _RE.negation.search(run) and "mind" not in words


def turns_to_order(before: Words, words: Words) -> bool:
    """Whether an order starts here with no comma before it: "it is junk so delete it"."""
    if words[0] == ":":
        return opening(before, _LIST.headings) > 0 and _LIST.not_a_heading.isdisjoint(before) and _is_order(words[1:])
    if before[0] == "to" and len(before) < 8 and words[0] in ("i", "i'll", "we"):  # "to go on I have to ..."
        return _LIST.reports.isdisjoint(before) and lx.CONDITIONS.isdisjoint(before)
    if words[0] not in ("so", "please") and not opening(before, _LIST.reasons):
        return False
    if not _LIST.reports.isdisjoint(before) or before[-1] in _LIST.frame - {"it", "that", "this", "now"}:
        return False
    return (words[0] == "so" or opening(words, _LIST.turns) > 0) and _is_order(words[words[0] == "so" :])


def _is_order(rest: Words) -> bool:
    while size := opening(rest, _LIST.turns):
        rest = rest[size:]
    if not rest or rest[0] not in lx.VERBS:
        return False
    # In "fix it so delete removes the file", the verb is the name of a feature.
    return not rest[1:] or not rest[1].isalpha() or rest[1] in _LIST.after_a_verb


def _is_verb(word: str) -> bool:
    return lx.base(word) in lx.VERBS or word in lx.PROGRAMS or word.startswith("`")
