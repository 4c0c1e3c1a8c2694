"""Turns sentences into clauses that ask for something, forbid it or hold it back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from amygdala_core.language.data import english
from amygdala_core.language.messages.dictation import dictated
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import frames, typed, verdicts
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.phrases import is_name
from amygdala_core.language.words.spelling import respelled
from amygdala_core.language.words.text import Sentence, tokens

_DATA = english("words/clauses")
_LIST, _RE = _DATA.words, _DATA.patterns
_OWNERS = _DATA.tables["owners"]
_MOST_WORDS = 120  # of a sentence, that are cut into clauses
_BARE_STEPS = {(step,) for step in _LIST.slash_steps}


def read(said: Sequence[Sentence], before: Sequence[Words] = (), *, proposing: bool = False) -> list[Clause]:
    """The clauses of these sentences. With `proposing` they are the agent's, so "shall I" and "I'll" ask."""
    found: list[Clause] = []
    context = tuple(before)
    for previous, sentence in zip([Sentence(""), *said], said, strict=False):
        dictation = None if proposing else dictated(sentence.text)
        words = respelled(tokens(dictation.request if dictation else sentence.text))
        if _RE.do_so.fullmatch(" ".join(words)) and not proposing and (told := _RE.told.fullmatch(previous.text)):
            words = respelled(tokens(told[1]))
        elif previous.text and not proposing:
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
            clauses = _Reading(sentence.text, context, proposing, mood).clauses(plain)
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
    return ("don't", *words) if before in (("not",), ("don't",)) and len(words) < 3 else words


def _taken_out(order: Clause, ban: Clause) -> Clause:
    """ "Delete build. Not dist, though" has its verb in the sentence before."""
    removes = order.mood is Mood.ASK and order.words[0] in lx.REMOVE
    if removes and ban.mood is Mood.FORBID and ban.words[0] not in lx.VERBS and _lists(ban.words):
        return replace(ban, words=(order.words[0], *ban.words), carved=True)
    return ban


def _sweeps(order: Words) -> bool:
    return order[0] in lx.REMOVE and not {"all", "every", "everything"}.isdisjoint(order[1:2])


def reserved(clause: Clause) -> Clause:
    """ "I'll push it myself" and "commit when I say so" forbid the step, where they would only not ask for another."""
    verb, *rest = clause.words
    own = verb in lx.PLAIN or (verb in ("open", "create", "raise") and not {"pr", "pull"}.isdisjoint(rest[:3]))
    kept = own and "back" not in rest[:1] and _RE.reserves.search(" ".join(respelled(tokens(clause.quote))))
    myself = "myself" in rest and (own or verb in lx.NO_EDIT)
    return replace(clause, mood=Mood.FORBID) if clause.mood is Mood.WITHHOLD and (kept or myself) else clause


def _is_thing(word: str) -> bool:
    return is_name(word) or word in lx.DETERMINERS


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
    if lead[-1] in ("don't", "never", "don'ts", "not", "avoid"):
        return item, Mood.FORBID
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
        elif "/" in word and all(part in _LIST.slash_steps for part in word.split("/")):
            parts = word.split("/")
        else:
            manner, _, verb = word.partition("-")
            split = manner in ("force", "hard", "squash", "rebase", "admin") and lx.base(verb) in lx.VERBS
            spelled.extend((manner, lx.base(verb)) if split else (word,))
            continue
        for n, part in enumerate(parts):
            spelled.extend(("and", part) if n and (part in lx.VERBS or part == "pr") else (part,))
    return tuple(spelled)


def _segments(words: Words, proposing: bool) -> Iterator[tuple[str, Words]]:
    """Runs of words, each with the joint before it."""
    joint, start = "", 0
    for at, word in enumerate(words[:_MOST_WORDS]):
        before, rest = words[start:at], words[at:]
        if at < start:
            continue
        if before and " ".join(rest[:2]) in ("apart from", "other than"):
            yield joint, before
            joint, start = "except", at + 2
        elif word in _LIST.joints or (word == ":" and before and _is_a_label(before, rest[1:])):
            if before and word in ("and", "except") and before[1:] and frames.is_small((*before, word)):
                continue  # "go ahead and"
            if before:
                yield joint, before
                joint = ""
            joint, start = (joint if joint in ("but", "except") else word), at + 1
        elif before and (_sets_apart(before, rest) or frames.starts(before, rest, proposing=proposing)):
            yield joint, before
            joint, start = ",", at
    if start < len(words):
        yield joint, words[start:]


def _sets_apart(before: Words, rest: Words) -> bool:
    """ "Fix the code not the test"."""
    apart = rest[0] in ("not", "never") and any(word in lx.TRUNKS | {"the"} or is_name(word) for word in rest[1:2])
    return (
        apart and len(before) > 1 and frames.is_verb("".join(frames.opened(before).words[:1])) and not _states(before)
    )


def _is_a_label(before: Words, after: Words) -> bool:
    """Whether a colon ends a clause, and does not lead from a verb to its object."""
    order = frames.opened(before)
    if not order.words:
        return order.mood is not Mood.FORBID
    return _quotes(before) or order.words[0] not in lx.VERBS or frames.is_verb("".join(frames.opened(after).words[:1]))


def _quotes(label: Words) -> bool:
    """Whether the words after this label and a colon are reported, or are to be written down."""
    shown = len(label) > 4 and any(
        b == "this" and a not in lx.PREPOSITIONS | {"do", "doing"} for a, b in pairwise(label)
    )
    return shown or label[0] in lx.AUTHOR or not _LIST.quoting.isdisjoint(label)


def _own(words: Words) -> Words:
    """An order without the reason or the remark that follows it. "The files I made" is no remark."""
    for at in range(1, len(words)):
        before, word, rest = words[at - 1], words[at], words[at + 1 :]
        if word in lx.CONDITIONS | _LIST.leads_on:
            break
        narrows = at > 1 and word in _LIST.narrows and not is_name(before) and before not in lx.PRONOUNS | lx.ADVERBS
        if word in _LIST.remarks and not (narrows and {"it", "them", "to"}.isdisjoint(rest)):
            return words[:at]
        ended = (
            at > 1
            and (is_name(before) or before in lx.FILE_NOUNS | {"yet", "anymore", "readme"})
            and word in ("the", "my", "all")
        )
        if rest[1:] and (ended or (at > 1 and word in ("it", "its") and before not in lx.PREPOSITIONS)):
            return words[:at]
    return words


def _means(words: Words) -> Words:
    """In an order such as "free some space by clearing the logs", the step that it is to be done by."""
    words = tuple(word for word in words if word not in ("means", "of")) if "means" in words else words
    at = next((n for n, word in enumerate(words[:-1]) if word == "by" and frames.names_a_step(words[n + 1 :])), 0)
    aim = words[:at]
    describes = not (lx.SUBORDINATE - {"that"} | {"to"}).isdisjoint(aim) or "that" in aim[2:]
    if not aim or aim[0] in lx.AUTHOR - {"make"} or describes or any(lx.stem(word) in _LIST.makes_code for word in aim):
        return ()
    return (lx.base(words[at + 1]), *words[at + 2 :])


def _condition(words: Words) -> int | None:
    """Where a real condition starts."""
    for at, word in enumerate(words):
        if (word in lx.CONDITIONS or word == "as") and opening(words[at:], lx.CONDITIONS):
            harmless = _RE.no_condition.match(" ".join(words[at : at + 6])) or words[at - 1 : at] == ("even",)
            if not harmless and at + 1 < len(words):
                return at
    return None


def _states(words: Words) -> bool:
    """Whether these words report something ("push is broken") and so give no order."""
    if words[0] in lx.PROGRAMS and typed.tells_outcome(words):
        return True
    if words[0] in lx.VERBS and not lx.DETERMINERS.isdisjoint(words[1:2]):
        return False
    for before, word in pairwise(words):
        if word in _LIST.opens_a_clause | _LIST.leads_on:
            return False
        if word in lx.FINITE or (word in ("failed", "failing", "done", "complete") and before == words[0] == words[-2]):
            return True
    return words[1:2] in (("failed",), ("of",), ("=",))


def _lists(words: Words) -> bool:
    """Whether these words are one more object of the verb before."""
    if words[0] in lx.SUBJECTS or any(word in lx.FINITE or word == "no" for word in words):
        return False
    if any(b == "the" and a not in lx.PREPOSITIONS | lx.DETERMINERS | {"including"} for a, b in pairwise(words)):
        return False
    if not {"need", "want", "use"}.isdisjoint(words[1:]) and "i" in words and not {"don't", "not", "no"} & set(words):
        return False  # "delete build/, notes/ I still need"
    if words[0] == "including" or words[-1] == "included":
        return True
    if words[0] in lx.VERBS:
        return len(words) == 2 and lx.stem(words[1]) in lx.FILE_NOUNS - {"file", "one"}
    if words[0] in lx.DETERMINERS or words[0] in lx.SOFT or not words[0].replace("'", "").isalpha():
        return True
    return words[0] not in lx.LEAD and (len(words) == 1 or lx.stem(words[1]) in lx.FILE_NOUNS | lx.ADVERBS)


class _Reading:
    """One sentence, read from left to right."""

    def __init__(self, text: str, context: tuple[Words, ...], proposing: bool, mood: Mood | None) -> None:
        self.text, self.context, self.proposing = text, context, proposing
        self.default = mood or Mood.ASK
        self.lasting = bool(lx.is_lasting(text))
        self.question = bool(_RE.question.search(text)) and not proposing
        self.found: list[Clause] = []
        self.last = Mood.MENTION
        self.conditional: Mood | None = None
        self.polite = self.describing = self.open = False
        self.quoting = False

    def clauses(self, words: Words) -> list[Clause]:
        if " ".join(words[-2:]) in _LIST.tags and words[0] not in lx.QUESTIONS:
            words = ("please", *words[:-2])
        segments = list(_segments(words, self.proposing))
        for n, (joint, segment) in enumerate(segments[:40]):
            in_series = any(later in ("or", "nor") for later, _ in segments[n + 1 : n + 4])
            self.quoting |= joint == ":" and n > 0 and not self.proposing and _quotes(segments[n - 1][1])
            self._take(joint, segment, first=n == 0, in_series=in_series, final=n == len(segments) - 1)
            self.context = ((*["except"] * (joint == "except"), *segment), *self.context[:7])
        if not self.proposing and _RE.unmeant.search(" ".join((*words, *"?" * self.question))):
            self.found = [c for c in self.found if c.mood is not Mood.ASK]
        kept = [c for c in self.found if c.mood is Mood.FORBID and (c.carved or c.words[0] in lx.KEEP)]
        excepted = tuple(word for clause in kept for word in clause.words[clause.words[0] in lx.VERBS :])
        return [replace(c, excepted=excepted) if c.mood is Mood.ASK else c for c in self.found]

    def _take(self, joint: str, segment: Words, *, first: bool, in_series: bool, final: bool) -> None:
        if self._exception(joint, segment):
            return
        if self.found and self.open and segment in (("not", "now"), ("not", "yet"), ("not", "today")):
            self.found[-1] = replace(self.found[-1], mood=Mood.FORBID)
            return
        if joint == "(" and self.open and self.last is Mood.ASK and _RE.label.fullmatch(" ".join(segment)):
            *order, noun = self.found[-1].words
            if order[1:] and order[-1] in ("the", "its", "that", "this") and lx.stem(noun) == noun:
                self.found[-1] = replace(self.found[-1], words=(*order, *segment, noun))
                return
        mood, words, led = self._opened(("without", *segment) if joint == "without" else segment)
        if mood is Mood.FORBID and _RE.stands_in.fullmatch(" ".join(words)) and {"don't", "not"} & set(segment):
            words = self._last_step(joint) or words
        if not words or (joint == "but" and segment[0] == "no" and self.context[0][-1].endswith(("ed", "ran"))):
            return  # "the hook ran, but no push" reports
        if words[1:] in (("no",), ("not",), ("never",)) and words[0] in lx.VERBS:  # "commit yes, push no"
            mood, words = Mood.FORBID, words[:1]
        if opening(words, lx.CONDITIONS):
            self._take_condition(words, final)
            return
        if self.open and self.last is Mood.ASK and joint == "," and words[0] in ("a", "an") and "of" in words:
            self.open = False  # "delete b.csv, a copy of a.csv" only describes the object
        listed = _lists(words) and not (self.last is Mood.FORBID and frames.names_a_step(words))
        if mood is None and self.open and joint in (",", "and", "or", "nor") and not led and listed:
            self.found[-1] = replace(self.found[-1], words=(*self.found[-1].words, "and", *words))
            self._limit(words)
            return
        if mood is None:
            in_series |= bool(self.found) and {words, self.found[-1].words} <= _BARE_STEPS  # "never commit, push"
            carries = joint in ("and", "or", "nor", "then") or (joint == "," and in_series and not led)
            if carries and self.last in (Mood.FORBID, Mood.WITHHOLD) and not (joint == "and" and led):
                words = frames.as_an_order(words) if self.last is Mood.FORBID else words
                mood = self.last if joint != "then" or self.last is Mood.WITHHOLD else Mood.ASK
            elif joint in ("or", "nor") and not first and "don't" in self.context[0]:
                mood = Mood.MENTION  # the rest of a ban that was not understood
            elif (self.describing and joint not in (";", "but")) or (self.question and not self.polite):
                mood = Mood.MENTION
            else:
                mood = self.default
        if words[0] in lx.QUESTIONS or words[0] in lx.SUBJECTS or _states(_own(words)):
            plans = any(a in ("should", "will", "would", "to") and not _is_thing(b) for a, b in pairwise((*words, "")))
            self.describing = words[0] in lx.QUESTIONS or plans
            self.describing &= words[0] in lx.QUESTIONS or words[0] not in ("i", "it's", "that's") or "to" in words
            mood = Mood.MENTION
        elif mood is not Mood.MENTION:
            self.describing = words[0] in lx.AUTHOR and (
                "how" in words
                or any(lx.stem(a) in _LIST.makes_code and b in ("to", "that", "which") for a, b in pairwise(words))
            )
        self.describing |= any(opening(segment[at:], _LIST.narrates) for at in range(len(segment)))
        self._add(mood, words, soft=joint == "without" and not (first and words[0] in lx.PLAIN | lx.NO_EDIT))

    def _last_step(self, joint: str) -> Words:
        """What a bare "don't" is about, as in "you could push, but please don't"."""
        if self.found and self.open and self.last is Mood.ASK and joint in ("but", "-", "—"):
            return self.found.pop().words
        said = (lx.base(lx.stem(word)) for words in self.context[:2] for word in words)
        return next(((step,) for step in said if step in _LIST.slash_steps | {"tag"}), ())

    def _add(self, mood: Mood, words: Words, *, soft: bool) -> None:
        if words[0] == "touch" and frames.names_a_step(words[1:]):  # "hands off git commit"
            words = frames.as_an_order(words[1:]) if words[1:] != ("git",) else ("commit",)
        self.last, self.open, whole, words = mood, False, words, _own(words)
        if mood is Mood.MENTION or (soft and not self.found):
            return
        if soft and self.found[-1].mood is Mood.FORBID:  # "don't push without testing" allows a push
            if _LIST.person.isdisjoint(words) and words[0] not in ("check", "confirm"):
                self.found[-1] = replace(self.found[-1], mood=Mood.WITHHOLD)
            return
        if mood is Mood.ASK and words[0] in lx.KEEP:
            mood = Mood.FORBID
        elif mood is Mood.FORBID and words[0] in lx.KEEP:
            return
        elif self.conditional:
            mood = self.conditional if mood is Mood.ASK else Mood.WITHHOLD
        self.found.append(Clause(mood, words, self.text, self.context, self.lasting))
        self.open = words == whole and "where" not in words
        self._limit(words)
        if step := _means(words):
            self.found.append(replace(self.found[-1], words=step))

    def _limit(self, words: Words) -> None:
        """Apply a condition or a "later" in these words to the clause that they end."""
        clause, at = self.found[-1], _condition(words)
        personal = at is not None and not _LIST.person.isdisjoint(words[at:])
        if clause.mood is Mood.ASK and self.proposing:
            if (
                at is not None and "you" not in words[at:]
            ) or "later" in words:  # "if you agree" is met by the yes itself
                self.found[-1] = replace(clause, mood=Mood.CONDITION)
        elif clause.mood is Mood.ASK:
            if personal or not _LIST.later.isdisjoint(words):
                self.found[-1] = replace(clause, mood=Mood.WITHHOLD)
            elif at is not None:
                self.found[-1] = replace(clause, mood=Mood.CONDITION)
        elif clause.mood is Mood.FORBID and clause.words[0] not in lx.KEEP:
            limited = at is not None and words[at] not in ("until", "till", "unless")
            if limited or (_RE.own_precaution.search(" ".join(words)) and _LIST.person.isdisjoint(words)):
                self.found[-1] = replace(clause, mood=Mood.WITHHOLD)

    def _take_condition(self, words: Words, final: bool) -> None:
        real = _condition(words) == 0 and not self.proposing
        if real and final and self.found:
            self._limit(words)
        elif real:
            self.conditional = Mood.CONDITION if _LIST.person.isdisjoint(words) else Mood.WITHHOLD
        self.open = False

    def _exception(self, joint: str, words: Words) -> bool:
        """Take "except X" and ", not X" as a prohibition of the same verb on X."""
        size = opening(words, _LIST.excepts)
        last = self.found[-1].words if self.found else ("",)
        if joint == "but" and (lx.stem(last[-1]) in lx.EVERYTHING | {"file"} or _sweeps(last)):
            carved = _lists(words) and frames.opened(words).mood is None
        else:
            carved = joint in ("except", "excluding") or (size > 0 and words[size:] != () and _lists(words[size:]))
        if not carved or not self.found:
            return False
        rest = words[size:] if size else words[words[0] == "for" :]
        clause = self.found[-1]
        if clause.mood is Mood.FORBID and joint != ",":
            self.found.append(replace(clause, mood=Mood.CONDITION, words=(clause.words[0], *rest), carved=True))
        elif rest:
            verb = "edit" if clause.words[0] == "fix" else clause.words[0]  # "fix the code, not the test"
            self.found.append(replace(clause, mood=Mood.FORBID, words=(verb, *rest), carved=True))
        self.open = True
        return True

    def _opened(self, segment: Words) -> tuple[Mood | None, Words, bool]:
        """The mood that the opening words set, if any; the words from the verb on; whether any came before it."""
        order = frames.opened(segment, proposing=self.proposing)
        if order.row.startswith("if") and order.mood is not Mood.FORBID and not (order.polite or self.proposing):
            return None, segment[segment.index("if") :], True
        self.polite |= order.polite
        if self.quoting or (order.mood and self.question and not self.polite and order.mood is not Mood.WITHHOLD):
            return Mood.MENTION, order.words, order.led
        if order.mood is Mood.MENTION and order.words:
            self.describing |= "wh" in order.row or "doubt" in order.row or order.row.endswith(("to", "will", "must"))
        elif order.mood is Mood.ASK:
            self.describing = False
        return self.default if order.mood is Mood.ASK else order.mood, order.words, order.led
