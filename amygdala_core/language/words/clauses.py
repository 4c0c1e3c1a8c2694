"""Turns sentences into clauses that ask for something, forbid it or hold it back."""

import re
from collections.abc import Sequence
from dataclasses import replace

from amygdala_core.language.data import english
from amygdala_core.language.messages.dictation import dictated
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import frames, typed, verdicts
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.segments import JOINTS
from amygdala_core.language.words.sentence import Reading, is_listed, rules_out
from amygdala_core.language.words.spelling import respelled
from amygdala_core.language.words.text import Sentence, tokens

_DATA = english("words/clauses")
_LIST, _RE = _DATA.words, _DATA.patterns
_OWNERS = _DATA.tables["owners"]


def read(said: Sequence[Sentence], before: Sequence[Words] = (), *, proposing: bool = False) -> list[Clause]:
    """The clauses of these sentences. With `proposing` they are the agent's, so "shall I" and "I'll" ask."""
    found: list[Clause] = []
    context = tuple(before)
    for previous, sentence in zip([Sentence(""), *said], said, strict=False):
        dictation = None if proposing else dictated(sentence.text)
        words = respelled(tokens(dictation.request if dictation else sentence.text))
        if previous.text and not proposing:
            words = _completed(context[0], words, question=previous.text.endswith("?"))
        if proposing:
            words = tuple(
                _OWNERS.get(word, word) if _is_work(words[n + 1 : n + 4]) else word for n, word in enumerate(words)
            )
        mood: Mood | None = None
        if sentence.intro:
            words, mood = _under(respelled(tokens(sentence.intro)), sentence.intro, words, proposing)
        if mood is not Mood.MENTION:
            plain = verdicts.direct(_slash(words), proposing=proposing)
            clauses = Reading(sentence.text, context, proposing, mood).clauses(plain)
            clauses = _with_commands(clauses, sentence.text, alone=len(said) == 1)
            clauses = [
                c for c in clauses if c.words[1:] != (":",) or not sentence.text.endswith(":")
            ]  # its list follows
            if words[:1] == ("not",) and clauses and found and found[-1].quote == previous.text:
                clauses[0] = _taken_out(found[-1], clauses[0])
            if sentence.intro.endswith(":") and lx.is_lasting(sentence.intro):
                clauses = [replace(c, lasting=True) if c.mood is Mood.FORBID else c for c in clauses]
            sending = next((clause for clause in clauses if clause.words[0] in lx.SENDING), None)
            found.extend(replace(c, dictation=dictation) if dictation and c is sending else c for c in clauses)
        context = (verdicts.idioms(words), *context[:5])
    return found


def _completed(before: Words, words: Words, *, question: bool) -> Words:
    """A sentence that only ends the one before it: "Push? No.", "Do. Not. Push."."""
    if question and len(before) < 4 and len(words) < 3 and frames.opened(words)[:2] == (Mood.FORBID, ()):
        return ("don't", *before)
    return (
        ("don't", *words)
        if (question and rules_out(before)) or (before in (("not",), ("don't",)) and len(words) < 3)
        else words
    )


def _taken_out(order: Clause, ban: Clause) -> Clause:
    """ "Delete build. Not dist, though" has its verb in the sentence before."""
    removes = order.mood is Mood.ASK and order.words[0] in lx.REMOVE
    if removes and ban.mood is Mood.FORBID and ban.words[0] not in lx.VERBS and is_listed(ban.words):
        return replace(ban, words=(order.words[0], *ban.words), carved=True)
    return ban


def reserved(clause: Clause) -> Clause:
    """ "I'll push it myself" and "commit when I say so" forbid the step, where they would only not ask for another."""
    verb, *rest = clause.words
    own = verb in lx.PLAIN or (verb in ("open", "create", "raise") and not {"pr", "pull"}.isdisjoint(rest[:3]))
    kept = own and "back" not in rest[:1] and _RE.reserves.search(" ".join(respelled(tokens(clause.quote))))
    myself = "myself" in rest and (own or verb in lx.NO_EDIT)
    return replace(clause, mood=Mood.FORBID) if clause.mood is Mood.WITHHOLD and (kept or myself) else clause


def _is_work(words: Words) -> bool:
    return lx.stem(next((word for word in words if word not in lx.LOCAL and word != "own"), "")) in lx.WORK


def _with_commands(clauses: list[Clause], text: str, *, alone: bool) -> list[Clause]:
    for first, command in typed.commands(text, alone=alone) if clauses else ():
        at = next((n for n, c in enumerate(clauses) if not c.command and typed.opens(c.words, first)), None)
        if at is not None:
            clauses[at] = replace(clauses[at], command=command)
    return clauses


def _under(intro: Words, text: str, item: Words, proposing: bool) -> tuple[Words, Mood | None]:
    """A list item, completed by the line that leads into the list."""
    lead = tuple(word for word in intro if word not in (":", "#", "##", "###"))
    if not lead or not item:
        return item, None
    last = lead[max((at + 1 for at, word in enumerate(lead[:-1]) if word in JOINTS), default=0) :]
    bars = (lx.NEGATIONS | _LIST.bars).intersection(last) or last[-2:] == ("before", "you")
    if bars and (frames.is_verb(item[0]) or frames.is_small(last)):
        forbids = frames.opened(last).mood is Mood.FORBID or last[-1] in ("do", "don'ts")
        return item, Mood.FORBID if forbids else Mood.MENTION
    if (
        item[0] not in lx.VERBS
        and frames.opened(item).mood is not Mood.FORBID
        and text.rstrip("*").endswith((":", "?"))
    ):
        while lead and (lead[-1] in _LIST.list_nouns or lead[-1].isdigit()):
            lead = lead[:-1]
        if any(lx.base(word) in lx.VERBS for word in lead[-2:]) or (len(lead) < 8 and len(item) < 3):
            return (*lead, *item), None
    if not proposing and text.startswith("#") and not _RE.no_plan.search(text):
        return item, None
    heads = text.endswith(":") or text.startswith("#") or len(lead) < 4
    steps = proposing or not (heads and _RE.not_steps.search(text.lower()))
    return item, None if steps else Mood.MENTION


def _slash(words: Words) -> Words:
    """Spell out `/commit-push-pr` and `commit/push`."""
    spelled: list[str] = []
    for at, word in enumerate(words):
        if at == 0 and re.fullmatch(r"/[a-z][\w:-]*", word):
            parts = re.split(r"[-_]", word[1:].rpartition(":")[2])
        elif "/" in word and all(part in lx.STEPS for part in word.split("/")):
            parts = word.split("/")
        else:
            manner, _, verb = word.partition("-")
            split = manner in ("force", "hard", "squash", "rebase", "admin") and lx.base(verb) in lx.VERBS
            spelled.extend((manner, lx.base(verb)) if split else (word,))
            continue
        for n, part in enumerate(parts):
            spelled.extend(("and", part) if n and (part in lx.VERBS or part == "pr") else (part,))
    return tuple(spelled)
