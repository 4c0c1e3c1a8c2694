"""Reads one sentence from left to right: how each clause's mood follows from its words and from the clause before."""

from dataclasses import replace
from itertools import pairwise, takewhile

from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import frames, typed
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.phrases import is_name
from amygdala_core.language.words.segments import quotes, segments

_DATA = english("words/sentence")
_LIST, _RE = _DATA.words, _DATA.patterns
_BARE_STEPS = {(step,) for step in lx.STEPS}
_MOST_CLAUSES = 40


class Reading:
    """One sentence, read from left to right."""

    def __init__(self, text: str, context: tuple[Words, ...], proposing: bool, mood: Mood | None) -> None:
        self.text, self.context, self.proposing = text, context, proposing
        self.default = mood or Mood.ASK
        self.lasting = bool(lx.is_lasting(text))
        self.question = bool(_RE.question.search(text)) and not proposing
        self.found: list[Clause] = []
        self.last = Mood.MENTION  # of the clause before
        self.conditional: Mood | None = None  # what a condition at the start makes of the requests after it
        self.polite = False  # "can you" makes a request of a question
        self.describing = False  # the verbs that follow are what somebody or some code does
        self.quoting = False  # the rest is not the user's own
        self.open = False  # the last clause can take one more object
        self.denied = False  # a "don't" has not met its verb yet

    def clauses(self, words: Words) -> list[Clause]:
        if " ".join(words[-2:]) in _LIST.tags and words[0] not in lx.QUESTIONS:
            words = ("please", *words[:-2])
        cut = list(segments(words, proposing=self.proposing))
        self.polite = bool(cut[1:]) and words[0] not in lx.QUESTIONS and frames.opened(cut[-1][1]).polite
        for n, (joint, segment) in enumerate(cut[:_MOST_CLAUSES]):
            in_series = any(later in ("or", "nor") for later, _ in cut[n + 1 :]) or ":" in cut[0][1][1:3]
            in_series |= bool(self.found) and ":" in self.found[-1].words
            self.denied |= joint == ":" and rules_out(tuple(word for _, each in cut[:n] for word in each))
            self.quoting |= joint == ":" and n > 0 and not self.proposing and quotes(cut[n - 1][1])
            if not (self._exception(joint, segment) or self._amends(joint, segment)):
                self._take(joint, segment, first=n == 0, in_series=in_series, final=n == len(cut) - 1)
            self.context = (("except", *segment) if joint == "except" else segment, *self.context[:7])
        if not self.proposing and _RE.unmeant.search(" ".join((*words, *"?" * self.question))):
            self.found = [c for c in self.found if c.mood is not Mood.ASK]
        self._share_objects()
        kept = [c for c in self.found if c.mood is Mood.FORBID and (c.carved or c.words[0] in lx.KEEP)]
        excepted = tuple(word for clause in kept for word in clause.words[clause.words[0] in lx.VERBS :])
        return [replace(c, excepted=excepted) if c.mood is Mood.ASK else c for c in self.found]

    def _share_objects(self) -> None:
        """In "do not restart, scale or delete anything in production", each verb has the last one's object."""
        for at in reversed(range(len(self.found) - 1)):
            clause, following = self.found[at : at + 2]
            bare = not clause.words[1:] and clause.words[0] in lx.VERBS - lx.STEPS and " or " in self.text
            if bare and clause.mood is following.mood is Mood.FORBID:
                self.found[at] = replace(clause, words=(*clause.words, *following.words[1:]))

    def _amends(self, joint: str, segment: Words) -> bool:
        """Take "not now", or a name in brackets, as a part of the clause before."""
        if not (self.found and self.open):
            return False
        *order, noun = (clause := self.found[-1]).words
        definite = order[1:] and {"the", "its", "that", "this"} & set(order[-2:]) and lx.stem(noun) == noun
        if segment in (("not", "now"), ("not", "yet"), ("not", "today")):
            self.found[-1] = replace(clause, mood=Mood.FORBID)
        elif joint == "(" and definite and self.last is Mood.ASK and _RE.label.fullmatch(" ".join(segment)):
            self.found[-1] = replace(clause, words=(*order, *segment, noun))
        return self.found[-1] is not clause

    def _take(self, joint: str, segment: Words, *, first: bool, in_series: bool, final: bool) -> None:
        mood, words, led = self._opened(joint, segment)
        if self.denied and mood is None and not frames.is_verb(lx.word_at(words, 0)):
            return  # an aside, as in "do not, for any reason, push"
        if self.denied and mood is None and (not led or frames.class_of(segment[0]) == "run"):
            mood = Mood.FORBID
        self.denied = not words and mood is Mood.FORBID and segment[-1] in ("don't", "not", "never")
        if not words:
            return
        if opening(words, lx.LATER) == len(words) and not final:
            self.conditional = Mood.WITHHOLD
        elif opening(words, lx.CONDITIONS):
            self._take_condition(words, final)
        elif mood is None and not led and self._is_one_more(joint, words):
            self.found[-1] = replace(self.found[-1], words=(*self.found[-1].words, "and", *words))
            self._limit(words)
        else:
            if mood is None:
                mood = self._carried(joint, words, led=led, in_series=in_series)
                words = frames.as_an_order(words) if mood is self.last is Mood.FORBID else words
            soft = joint == "without" and not (first and words[0] in lx.PLAIN | lx.NO_EDIT)
            self._add(self._unless_told(mood, words, segment), words, soft=soft)

    def _is_one_more(self, joint: str, words: Words) -> bool:
        """Whether these words are one more object of the clause before."""
        if self.last is Mood.ASK and joint == "," and words[0] in ("a", "an") and "of" in words:
            self.open = False  # "delete b.csv, a copy of a.csv" only describes the object
        step = self.last is Mood.FORBID and frames.names_a_step(words)  # "no commits or pushes"
        folder = words == ("build",) and joint == "," and self.open and self.found[-1].words[0] in lx.REMOVE
        return self.open and joint in (",", "and", "or", "nor") and (folder or is_listed(words)) and not step

    def _carried(self, joint: str, words: Words, *, led: bool, in_series: bool) -> Mood:
        """The mood of a clause whose own words set none."""
        in_series |= bool(self.found) and {words, self.found[-1].words} <= _BARE_STEPS  # "never commit, push"
        turns = joint == "then" or (joint == "and" and led)
        if turns and self.last is Mood.FORBID and "," not in self.text and self.context[0][-1:] != ("ask",):
            return Mood.MENTION  # "don't commit and then push"
        carries = joint in ("or", "nor") or (not led and (joint == "and" or (joint == "," and in_series)))
        if (carries and self.last is Mood.FORBID) or ((carries or joint == "then") and self.last is Mood.WITHHOLD):
            return self.last
        if joint in ("or", "nor") and self.context and "don't" in self.context[0]:
            return Mood.MENTION  # the rest of a ban that was not understood
        compares = joint == "and" and self.last is Mood.MENTION and any(words[0] in each for each in self.context[:1])
        describes = (self.describing and joint not in (";", "but", ":")) or (compares and not led)
        return Mood.MENTION if describes or (self.question and not self.polite) else self.default

    def _unless_told(self, mood: Mood, words: Words, segment: Words) -> Mood:
        """A statement is no order. It also notes whether the clauses after this one only describe."""
        kept = words[1:] in (("i'll", "handle"), ("i'll", "do"))  # "upload I'll handle"
        if words[0] in lx.QUESTIONS or words[0] in lx.SUBJECTS or kept or _states(_own(words)):
            plans = any(a in ("should", "will", "would", "to") and not _is_thing(b) for a, b in pairwise((*words, "")))
            own = words[0] in ("i", "it's", "that's") and "to" not in words
            self.describing, mood = words[0] in lx.QUESTIONS or (plans and not own), Mood.MENTION
        elif mood is not Mood.MENTION:
            code = any(lx.stem(a) in _LIST.makes_code and b in ("to", "that", "which") for a, b in pairwise(words))
            self.describing = words[0] in lx.AUTHOR and (code or "how" in words or frames.names_a_step(words[1:2]))
        self.describing |= any(opening(segment[at:], _LIST.narrates) for at in range(len(segment)))
        return mood

    def _last_step(self, joint: str) -> Words:
        """What a bare "don't" is about, as in "you could push, but please don't"."""
        if self.found and self.open and self.last is Mood.ASK and joint in ("but", "-", "—"):
            return self.found.pop().words
        said = (lx.base(lx.stem(word)) for words in self.context[:2] for word in words)
        return next(((step,) for step in said if step in lx.STEPS | {"tag"}), ())

    def _add(self, mood: Mood, words: Words, *, soft: bool) -> None:
        if words[0] == "touch" and frames.names_a_step(words[1:]):  # "hands off git commit"
            words = frames.as_an_order(words[1:]) if words[1:] != ("git",) else ("commit",)
        if mood is Mood.FORBID and words[1:2] == ("there",):
            there = [word for word in next(iter(self.context), ()) if is_name(word) or word in lx.TRUNKS]
            if len(there) == 1:
                words = (words[0], *(("to",) if words[0] in lx.STEPS else ()), *there)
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
            waits = at is not None and "you" not in words[at:]  # "if you agree" is met by the yes itself
            if waits or "later" in words:
                self.found[-1] = replace(clause, mood=Mood.CONDITION)
        elif clause.mood is Mood.ASK:
            if personal or _RE.later.match(" ".join(takewhile(lambda word: word not in lx.SUBJECTS, words))):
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
        size, words = opening(words, _LIST.excepts), (words[0], *takewhile(lambda word: word != "even", words[1:]))
        last = self.found[-1].words if self.found else ("",)
        if joint == "but" and (lx.stem(last[-1]) in lx.EVERYTHING | {"file"} or _sweeps(last)):
            carved = is_listed(words) and frames.opened(words).mood is None
        else:
            carved = joint in ("except", "excluding") or (size > 0 and words[size:] != () and is_listed(words[size:]))
        rest = words[size:] if size else words[words[0] == "for" :]
        if joint in ("except", "excluding") and (lx.word_at(rest, 0) == "git" or "--hard" in rest):
            self._add(Mood.FORBID, rest, soft=False)  # a step, and no thing
            return True
        if not carved or not self.found:
            return False
        clause = self.found[-1]
        if clause.mood is Mood.FORBID and joint != ",":
            self.found.append(replace(clause, mood=Mood.CONDITION, words=(clause.words[0], *rest), carved=True))
        elif rest:
            verb = "edit" if clause.words[0] == "fix" else clause.words[0]  # "fix the code, not the test"
            self.found.append(replace(clause, mood=Mood.FORBID, words=(verb, *rest), carved=True))
        self.open = True
        return True

    def _opened(self, joint: str, segment: Words) -> tuple[Mood | None, Words, bool]:
        """The mood that the opening words set, if any; the words from the verb on; whether any came before it."""
        order = frames.opened(("without", *segment) if joint == "without" else segment, proposing=self.proposing)
        if order.row.startswith("if") and order.mood is not Mood.FORBID and not (order.polite or self.proposing):
            return None, segment[segment.index("if") :], True
        self.polite |= order.polite
        if self.quoting or (order.mood and self.question and not self.polite and order.mood is not Mood.WITHHOLD):
            return Mood.MENTION, order.words, order.led
        if order.mood is Mood.MENTION and order.words:
            self.describing |= "wh" in order.row or "doubt" in order.row or order.row.endswith(("to", "will", "must"))
        elif order.mood is Mood.ASK:
            self.describing = False
        verdict = frames.opened(order.words[1:])  # "commit yes, push no"
        if (verdict.mood, verdict.words) == (Mood.FORBID, ()) and order.words[-1] in ("no", "not", "never"):
            return Mood.FORBID, order.words[:1], order.led
        bare = _RE.stands_in.fullmatch(" ".join(order.words)) and (joint == ":" or {"don't", "not"} & set(segment))
        if order.mood is Mood.FORBID and bare:
            return order.mood, self._last_step(joint) or order.words, order.led
        return self.default if order.mood is Mood.ASK else order.mood, order.words, order.led


def rules_out(lead: Words) -> bool:
    """Whether these words leave open what is not to be done: "what you must never run"."""
    return (
        lx.base(lx.word_at(lead, len(lead) - 1)) in ("do", "run")
        and not {"you", "we're"}.isdisjoint(lead)
        and not {"not", "never"}.isdisjoint(lead)
    )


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
        if rest[1:] and (ended or (at > 1 and word in ("it", "its") and before not in _LIST.particles)):
            return words[:at]
    return words


def _means(words: Words) -> Words:
    """In an order such as "free some space by clearing the logs", the step that it is to be done by."""
    words = tuple(word for word in words if word not in ("means", "of")) if "means" in words else words
    at = next((n for n, word in enumerate(words[:-1]) if word == "by" and frames.names_a_step(words[n + 1 :])), 0)
    aim = words[:at]
    describes = not (lx.SUBORDINATE - {"that"} | lx.QUESTIONS | {"to"}).isdisjoint(aim) or "that" in aim[2:]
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
    return words[0] != "dispose" and words[1:2] in (("failed",), ("of",), ("=",))


def is_listed(words: Words) -> bool:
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


def _sweeps(order: Words) -> bool:
    return order[0] in lx.REMOVE and not {"all", "every", "everything"}.isdisjoint(order[1:2])


def _is_thing(word: str) -> bool:
    return is_name(word) or word in lx.DETERMINERS
