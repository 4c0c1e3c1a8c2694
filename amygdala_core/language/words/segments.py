"""Cuts a sentence where one clause ends and the next begins, with or without a mark."""

from collections.abc import Iterator
from itertools import pairwise

from amygdala_core.language.data import english
from amygdala_core.language.statements import Mood, Words
from amygdala_core.language.words import frames, typed
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.frames import Opened
from amygdala_core.language.words.lexicon import opening, word_at
from amygdala_core.language.words.phrases import is_name

_DATA = english("words/segments")
_LIST, _RE = _DATA.words, _DATA.patterns
JOINTS = _LIST.joints
_MOST_WORDS = 120  # the rest of a longer sentence stays in one piece
_AHEAD = 28  # words that show whether an order starts


def segments(words: Words, *, proposing: bool) -> Iterator[tuple[str, Words]]:
    """Runs of words, each with the joint before it."""
    joint, start = "", 0
    for at, word in enumerate(words[:_MOST_WORDS]):
        before, rest = words[start:at], words[at:]
        if at < start or (word in ("and", "except") and before[1:] and frames.is_small((*before, word))):
            continue  # "go ahead and"
        if at and (size := opening(rest, _LIST.excepts) or int(word == "bar" and "all" in before)):
            if before:
                yield joint, before
            joint, start = "except", at + size
        elif word in JOINTS or (word == ":" and before and _is_a_label(before, rest[1:])):
            if before:
                yield joint, before
                joint = ""
            joint, start = (joint if joint in ("but", "except") and word != "without" else word), at + 1
        elif before and (_sets_apart(before, rest) or _starts(before, rest[:_AHEAD], proposing)):
            yield joint, before
            joint, start = ",", at
    if start < len(words):
        yield joint, words[start:]


def quotes(label: Words) -> bool:
    """Whether the words after this label and a colon are reported, or are to be written down."""
    shown = len(label) > 4 and any(
        b == "this" and a not in lx.PREPOSITIONS | {"do", "doing"} for a, b in pairwise(label)
    )
    return shown or label[0] in lx.AUTHOR or not _LIST.quoting.isdisjoint(label)


def _is_a_label(before: Words, after: Words) -> bool:
    """Whether a colon ends a clause, and does not lead from a verb to its object."""
    label = frames.opened(before)
    if not label.words:
        return label.mood is not Mood.FORBID
    return quotes(before) or before[-1] in ("it", "them") or label.words[0] not in lx.VERBS or _has_a_verb(after)


def _sets_apart(before: Words, rest: Words) -> bool:
    """ "Fix the code not the test"."""
    thing = word_at(rest, 1)
    apart = rest[0] in ("not", "never") and (thing in lx.TRUNKS | {"the"} or is_name(thing))
    return apart and len(before) > 1 and _has_a_verb(before) and lx.FINITE.isdisjoint(before)


def _starts(before: Words, words: Words, proposing: bool) -> bool:
    """Whether another order begins here with no mark before it: "fix it don't push", "it's junk delete it"."""
    if not frames.may_open(words) or before[-1] in ("before", "case") or (before[0], words[0]) == ("get", "ready"):
        return False
    order, earlier = frames.opened(words, proposing=proposing), frames.opened(before, proposing=proposing)
    if not order.words:
        return order.mood is Mood.FORBID and words[0] == "so"
    if not frames.is_verb(order.words[0]) or order.mood is Mood.MENTION:
        return False
    if frames.is_small(before) and not (
        words[0] in ("so", "just") and before[1:] and before[-1] in _LIST.ends_a_remark
    ):
        return False
    embeds = _LIST.embeds.intersection(earlier.words or before) | _LIST.causes.intersection(earlier.words[:1])
    if embeds and not _RE.binds.match(order.row) and (embeds & lx.REPORTS or not order.row.startswith("do not")):
        return False
    if order.mood is not Mood.FORBID and words[0] not in lx.LEAD | {"please"} and _is_denied(before):
        return False
    if _RE.opener.match(order.row):
        return _opens(before, words, order)
    denied = earlier.mood is Mood.FORBID and words[0] != "just"
    return not (order.row or denied or _is_its_subject(before)) and _runs_on(before, words[0], order.words)


def _opens(before: Words, words: Words, order: Opened) -> bool:
    """Whether "don't", "no", "please" or a subject starts a clause, and does not go on with the last word."""
    last = before[-1]
    if last in lx.FINITE:
        return False
    if order.row.startswith(("do not", "not")):
        return not (_is_its_subject(before) or last in lx.SUBJECTS or words[0].startswith("does"))
    if order.row.startswith(("no", "shun")):
        return last not in lx.PREPOSITIONS | lx.SUBJECTS | {"see", "have", "got"} and _is_whole(before)
    if order.mood is not Mood.ASK:
        return last not in lx.CONDITIONS | lx.DETERMINERS - lx.PRONOUNS
    urged = words[0] in ("please", "so") and not typed.is_verb_form(word_at(order.words, 1))
    return (urged or frames.has_object(order.words)) and last not in lx.CONDITIONS | lx.PREPOSITIONS - {"in", "on"}


def _runs_on(before: Words, first: str, order: Words) -> bool:
    """Whether a bare verb is an order. It is none after a word that needs it, nor in a description of some code."""
    last, turns = before[-1], first in ("just", "now", "then")
    if first == "just" and last not in lx.SUBJECTS | lx.FINITE | {"to", "can", "not"}:
        return True
    if last in _LIST.needs_a_verb or frames.class_of(last) not in ("", "it", "filler", "ok", "no"):
        return False
    asks = last in lx.PRONOUNS and word_at(before, len(before) - 2) in lx.QUESTIONS  # "does that delete it"
    governs = lx.NEGATIONS.intersection(before) or any(opening(before[at:], lx.LATER) for at in range(2))
    if asks or before[0] in lx.AUTHOR or (governs and not _is_whole(before)):
        return False
    if order[0] in lx.PROGRAMS:
        return turns and bool(order[1:])
    pointed = word_at(order, 1) in lx.PRONOUNS or is_name(word_at(order, 1))
    if order[0] in _LIST.also_nouns and not lx.DETERMINERS.isdisjoint(before[-3:]) and not pointed:
        return turns  # "the wrong commit a minute ago"
    led_up_to = turns or opening(before, lx.CONDITIONS) > 0
    return opening(order, _LIST.weighty) > 0 and (led_up_to or frames.has_object(order))


def _is_denied(before: Words) -> bool:
    """Whether a negation may still reach what follows: "I am not giving | permission to delete"."""
    return (
        not lx.NEGATIONS.isdisjoint(before[-3:])
        and before[-1] not in lx.PRONOUNS | lx.ADVERBS
        and not is_name(before[-1])
    )


def _is_its_subject(before: Words) -> bool:
    """ "The workers don't push", "hooks that delete files"."""
    noun = next((word for word in reversed(before) if word not in ("just", "that", "which", "who")), "")
    plural = noun in _LIST.many or (noun.isalpha() and lx.stem(noun) != noun and not frames.class_of(noun))
    return plural and (before[-1] in ("that", "which", "who") or not _is_whole(before))


def _has_a_verb(words: Words) -> bool:
    return frames.is_verb(word_at(frames.opened(words).words, 0))


def _is_whole(words: Words) -> bool:
    """Whether these words have a verb already, so that their last is not the subject of the next."""
    return _has_a_verb(words) or not (lx.FINITE | lx.SUBJECTS).isdisjoint(words)
