"""The words before a verb that make it a request, a prohibition or an offer, in whatever order they come.

The lexicon lists the usual phrases. This is the fallback: a run of words that has no content of its own is judged
by what it holds, so "I'd really prefer that you not" needs no entry.
"""

from itertools import pairwise

from amygdala_core.language.data import english
from amygdala_core.language.statements import Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.phrases import is_name

_DATA = english("words/frames")
_LIST, _RE = _DATA.words, _DATA.patterns


def framed(words: Words, *, proposing: bool) -> tuple[bool, Words] | None:
    """Whether the opening words want the verb after them done, and the words from that verb on."""
    first = next((n for n, word in enumerate(words) if word not in _LIST.frame), 0)
    # "Make" and "get" are of the frame in "make sure to push", and are the verb in "I want you to get rid of it".
    sizes = (
        n
        for n in range(first, 0, -1)
        if n == first or ((lx.verb_of(words[n]) or words[n]) in lx.VERBS and not proposing)
    )
    return next(filter(None, (_framed(words, size, proposing) for size in sizes)), None)


def _framed(words: Words, size: int, proposing: bool) -> tuple[bool, Words] | None:
    run = " ".join(words[:size])
    wished = run.endswith(("if you", "rather you")) and lx.verb_of(words[size])  # "it would be great if you deleted it"
    rest = (wished or lx.base(words[size]), *words[size + 1 :])
    if run.endswith("make") or (
        not _is_verb(rest[0]) and (proposing or not run.endswith((" to", " you", "n't", " not")))
    ):
        return None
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


def runs_on(before: Words, words: Words) -> bool:
    """Whether a whole clause ends here and an order follows unmarked: "fix it don't push", "it's junk delete it"."""
    if words[0] == "don't" and before[-1] in ("please", "just", "yes", "ok", "no"):
        return before[0] not in lx.DETERMINERS or before[-1] != "just"  # "the workers just don't push"
    if before[-1] in _LIST.closes and _follows_a_remark(before, words):
        return True
    if words[0] == "i'll" and words[1:] and words[1] in lx.PLAIN | {"stage", "merge"}:
        return before[-1] not in _LIST.embeds | lx.LEAD | lx.QUESTIONS
    forbids = words[0] == "don't" or words[:2] == ("do", "not")
    forbids |= words[0] == "never" and before[-1] in _LIST.closes
    if not forbids and words[0] != "just" and words[0] not in lx.REMOVE | lx.PLAIN | {"get", "merge", "publish"}:
        return False
    while size := opening(before, lx.LEAD):
        before = before[size:]
    clause = before[1:] if forbids and before[1:] and before[0] in lx.CONDITIONS else before
    if not clause or not _LIST.embeds.isdisjoint(clause) or clause[0] in lx.QUESTIONS:
        return False
    if words[0] == "just" and before[0] == "don't" and before[1:] and words[1:] and words[1] in lx.VERBS:
        return True
    last = before[-1]
    if last in lx.SUBJECTS | lx.WITHHOLDS or (
        last.isalpha() and lx.stem(last) != last and last != "this" and len(before) > 2
    ):
        return False  # "old clients don't push"
    stated = not _LIST.states.isdisjoint(before[:-1])
    if forbids:
        subject = not stated and before[0] not in lx.VERBS and (lx.stem(last) != last or last in _LIST.many)
        rest = words[1 + (words[0] == "do") :]
        return not subject and (_is_order(rest) or opening(rest, _LIST.drastic | lx.NO_EDIT | {"stage"}) > 0)
    order = words[words[0] == "just" :]
    ends_on_it = (size := opening(order, lx.VERBS)) > 0 and order[size:] in (("it",), ("them",))
    return stated and ends_on_it and last not in _LIST.frame | lx.FINITE | lx.LEAD | lx.PREPOSITIONS


def _follows_a_remark(before: Words, words: Words) -> bool:
    doubts = _LIST.embeds | lx.QUESTIONS - _LIST.states - {"has"} | {"not", "no", "never"}
    if not before[1:] or before[0] in lx.QUESTIONS or not doubts.isdisjoint(before):
        return False
    if before[0] in lx.VERBS and before[1] != "is":  # "checkout is down" is a remark
        return False
    if before[-2] in lx.DETERMINERS | lx.PREPOSITIONS and " ".join(before[-2:]) not in _LIST.remarks:
        return False  # "the broken push"
    while size := opening(words, _LIST.turns - lx.NEGATIONS | {"so"}):
        words = words[size:]
    size = opening(words, _LIST.drastic)
    after = "".join(words[size : size + 1])
    return size > 0 and (
        not after or is_name(after) or after in lx.DETERMINERS | lx.STAGES | {"it", "them", "and", "please", "to"}
    )


def turns_to_order(before: Words, words: Words) -> bool:
    """Whether an order starts here with no comma before it: "it is junk so delete it"."""
    if words[0] == ":" and opening(words[1:], lx.NEGATIONS) and words[1] not in ("no", "not"):
        return _labels_a_ban(before)
    if words[0] == ":":
        return opening(before, _LIST.headings) > 0 and _LIST.not_a_heading.isdisjoint(before) and _is_order(words[1:])
    if words[0] in _LIST.drastic and before[2:] and _is_preamble(before):
        return _is_order(words)
    if before[0] == "to" and len(before) < 8 and words[0] in ("i", "i'll", "we"):  # "to go on I have to ..."
        return _LIST.reports.isdisjoint(before) and lx.CONDITIONS.isdisjoint(before)
    if words[0] not in ("so", "please") and not opening(before, _LIST.reasons):
        return False
    if not _LIST.reports.isdisjoint(before) or before[-1] in _LIST.frame - {"it", "that", "this", "now"}:
        return False
    return (words[0] == "so" or opening(words, _LIST.turns) > 0) and _is_order(words[words[0] == "so" :])


def _is_preamble(words: Words) -> bool:
    """ "After fixing it", "to free up space"."""
    opens = (words[0] == "after" and lx.base(words[1]) != words[1]) or (words[0] == "to" and words[1] in lx.VERBS)
    ends = words[-1] == "it" or words[-1] not in _LIST.frame | lx.DETERMINERS | lx.PREPOSITIONS
    return opens and ends and not _RE.negation.search(" ".join(words)) and lx.SUBJECTS.isdisjoint(words)


def _labels_a_ban(label: Words) -> bool:
    """Whether the ban after this label is the user's own, and no text that is reported or is to be written."""
    own = (word for before, word in pairwise(("", *label)) if (before, word) != ("for", "this"))
    return _LIST.not_a_heading.isdisjoint(own) and (label[0] not in lx.VERBS or opening(label, _LIST.headings) > 0)


def _is_order(rest: Words) -> bool:
    if rest[:1] in (("i'd",), ("i",), ("you",), ("it's",)) and framed(rest, proposing=False):
        return True
    while size := opening(rest, _LIST.turns):
        rest = rest[size:]
    rest = (lx.base(rest[1]), *rest[2:]) if rest[:1] == ("no",) and rest[1:] else rest
    if not rest or rest[0] not in lx.VERBS:
        return False
    # In "fix it so delete removes the file", the verb is the name of a feature.
    return not rest[1:] or not rest[1].isalpha() or rest[1] in _LIST.after_a_verb


def _is_verb(word: str) -> bool:
    return lx.base(word) in lx.VERBS or word in lx.PROGRAMS or word.startswith("`")
