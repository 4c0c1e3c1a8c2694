"""Turns sentences into clauses that ask for something, forbid it or hold it back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from amygdala_core.language.data import english
from amygdala_core.language.messages.dictation import dictated
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import frames, indirect, markers, typed
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.phrases import is_name
from amygdala_core.language.words.spelling import respelled
from amygdala_core.language.words.text import Sentence, tokens

_DATA = english("words/clauses")
_LIST, _RE = _DATA.words, _DATA.patterns
_OWNERS = _DATA.tables["owners"]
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
            words = markers.joined(context[0], words, question=previous.text.endswith("?"))
        if proposing:
            words = tuple(
                _OWNERS.get(word, word) if _is_work(words[n + 1 : n + 4]) else word for n, word in enumerate(words)
            )
        mood: Mood | None = None
        if sentence.intro:
            words, mood = _under(respelled(tokens(sentence.intro)), sentence.intro, words, proposing)
        if mood is not Mood.MENTION:
            clauses = _Reading(sentence.text, context, proposing, mood).clauses(indirect.direct(_slash(words)))
            clauses = _with_commands(clauses, sentence.text, alone=len(said) == 1)
            if words[:1] == ("not",) and clauses and found and found[-1].quote == previous.text:
                clauses[0] = _taken_out(found[-1], clauses[0])
            if sentence.intro.endswith(":") and lx.is_lasting(sentence.intro):
                clauses = [replace(c, lasting=True) if c.mood is Mood.FORBID else c for c in clauses]
            sending = next((clause for clause in clauses if clause.words[0] in lx.SENDING), None)
            found.extend(replace(c, dictation=dictation) if dictation and c is sending else c for c in clauses)
        context = (words, *context[:3])
    return found


def _taken_out(order: Clause, ban: Clause) -> Clause:
    """ "Delete build. Not dist, though" has its verb in the sentence before."""
    removes = order.mood is Mood.ASK and order.words[0] in lx.REMOVE
    if removes and ban.mood is Mood.FORBID and ban.words[0] not in lx.VERBS and _lists(ban.words):
        return replace(ban, words=(order.words[0], *ban.words), carved=True)
    return ban


def _is_nothing(words: Words) -> bool:
    return words[:1] == ("nothing",) and words[1:2] not in (("else",), ("other",), ("outside",))


def _sweeps(order: Words) -> bool:
    return order[0] in lx.REMOVE and not {"all", "every", "everything"}.isdisjoint(order[1:2])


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
    if opening(lead[-2:], lx.NEGATIONS) == len(lead[-2:]) or lead[-1] in ("don't", "never", "don'ts"):
        return item, Mood.FORBID
    if item[0] not in lx.VERBS and not opening(item, lx.NEGATIONS) and text.rstrip("*").endswith((":", "?")):
        while lead and (lead[-1] in _LIST.list_nouns or lead[-1].isdigit()):
            lead = lead[:-1]
        if any(lx.base(word) in lx.VERBS for word in lead[-2:]) or (len(lead) < 8 and len(item) < 3):
            return (*lead, *item), None
    if not proposing and text.startswith("#") and not _RE.no_plan.search(text):
        return item, None
    steps = proposing or not (text.endswith(":") or text.startswith("#")) or not _RE.not_steps.search(text.lower())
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


def _segments(words: Words) -> Iterator[tuple[str, Words]]:
    """Runs of words, each with the joint before it."""
    joint, start = "", 0
    for at, word in enumerate(words):
        rest = words[at:]
        if at > start and " ".join(rest[:2]) in ("apart from", "other than"):
            yield joint, words[start:at]
            joint, start = "except", at + 2
        elif at > start + 1 and rest[:2] == ("not", "the") and words[start] in lx.VERBS and not _states(words[start:]):
            yield joint, words[start:at]
            joint, start = ",", at
        elif at > start and (frames.runs_on(words[start:at], rest) or frames.turns_to_order(words[start:at], rest)):
            yield joint, words[start:at]
            joint, start = ",", at + (word == ":")
        elif word in _LIST.joints or (word == ":" and at - start < 3 and words[start] not in lx.VERBS):
            if " ".join(words[max(at - 1, 0) : at + 1]) == "ahead and":
                continue
            if at > start:
                yield joint, words[start:at]
                joint = ""
            joint, start = (joint if joint in ("but", "except") else word), at + 1
    if start < len(words):
        yield joint, words[start:]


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
    for before, word in pairwise(words):
        if word in _LIST.opens_a_clause:
            return False
        if word in lx.FINITE or (word in ("failed", "failing", "done", "complete") and before == words[0] == words[-2]):
            return True
    return words[1:2] in (("failed",), ("of",), ("=",))


def _lists(words: Words) -> bool:
    """Whether these words are one more object of the verb before."""
    if words[0] in lx.SUBJECTS or words[0] in lx.NEGATIONS or any(word in lx.FINITE for word in words):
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
        self.question = text.rstrip("*) ").endswith("?") and not proposing
        self.found: list[Clause] = []
        self.last = Mood.MENTION
        self.conditional: Mood | None = None
        self.polite = self.describing = self.open = False

    def clauses(self, words: Words) -> list[Clause]:
        segments = list(_segments(words))
        for n, (joint, segment) in enumerate(segments[:40]):
            in_series = any(later in ("or", "nor") for later, _ in segments[n + 1 : n + 4])
            self._take(joint, segment, first=n == 0, in_series=in_series, final=n == len(segments) - 1)
            self.context = (segment, *self.context[:5])
        if not self.proposing and markers.wonders(words, question=self.question):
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
        if not words:
            if final and self.found and segment[-1] == "don't" and joint != "or":  # "you could push, but please don't"
                self.found[-1] = replace(self.found[-1], mood=Mood.FORBID)
            return
        if words[1:] in (("no",), ("not",), ("never",)) and words[0] in lx.VERBS:  # "commit yes, push no"
            mood, words = Mood.FORBID, words[:1]
        if opening(words, lx.CONDITIONS):
            self._take_condition(words, final)
            return
        if self.open and self.last is Mood.ASK and joint == "," and words[0] in ("a", "an") and "of" in words:
            self.open = False  # "delete b.csv, a copy of a.csv" only describes the object
        if mood is None and self.open and joint in (",", "and", "or", "nor") and not led and _lists(words):
            self.found[-1] = replace(self.found[-1], words=(*self.found[-1].words, "and", *words))
            self._limit(words)
            return
        if mood is None:
            in_series |= bool(self.found) and {words, self.found[-1].words} <= _BARE_STEPS  # "never commit, push"
            carries = joint in ("and", "or", "nor", "then") or (joint == "," and in_series and not led)
            if carries and self.last in (Mood.FORBID, Mood.WITHHOLD) and not (joint == "and" and led):
                mood = self.last if joint != "then" or self.last is Mood.WITHHOLD else Mood.ASK
            elif joint in ("or", "nor") and not first and "don't" in self.context[0]:
                mood = Mood.MENTION  # the rest of a ban that was not understood
            elif (self.describing and joint not in (";", "but")) or (self.question and not self.polite):
                mood = Mood.MENTION
            else:
                mood = self.default
        if words[0] in lx.QUESTIONS or words[0] in lx.SUBJECTS or _states(words):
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

    def _add(self, mood: Mood, words: Words, *, soft: bool) -> None:
        self.last, self.open = mood, False
        if mood is Mood.MENTION or (soft and not self.found):
            return
        if soft and self.found[-1].mood is Mood.FORBID:  # "don't push without testing" allows a push
            if _LIST.person.isdisjoint(words) and words[0] not in ("check", "confirm"):
                self.found[-1] = replace(self.found[-1], mood=Mood.WITHHOLD)
            return
        if mood is Mood.ASK and (words[0] in lx.KEEP or (words[0] in lx.PLAIN and _is_nothing(words[1:]))):
            mood = Mood.FORBID
        elif mood is Mood.FORBID and words[0] in lx.KEEP:
            return
        elif self.conditional:
            mood = self.conditional if mood is Mood.ASK else Mood.WITHHOLD
        self.found.append(Clause(mood, words, self.text, self.context, self.lasting))
        self.open = True
        self._limit(words)
        if step := indirect.means(words):
            self.found.append(replace(self.found[-1], words=step))

    def _limit(self, words: Words) -> None:
        """Apply a condition or a "later" in these words to the clause that they end."""
        clause, at = self.found[-1], _condition(words)
        personal = at is not None and not _LIST.person.isdisjoint(words[at:])
        if clause.mood is Mood.ASK and self.proposing:
            if at is not None and "you" not in words[at:]:  # "if you agree" is met by the yes itself
                self.found[-1] = replace(clause, mood=Mood.CONDITION)
        elif clause.mood is Mood.ASK:
            if personal or not _LIST.later.isdisjoint(words):
                self.found[-1] = replace(clause, mood=Mood.WITHHOLD)
            elif at is not None:
                self.found[-1] = replace(clause, mood=Mood.CONDITION)
        elif clause.mood is Mood.FORBID and clause.words[0] not in lx.KEEP:
            limited = at is not None and words[at] not in ("until", "till", "unless")
            if limited or ("before" in words and _LIST.person.isdisjoint(words)):
                self.found[-1] = replace(clause, mood=Mood.WITHHOLD)

    def _take_condition(self, words: Words, final: bool) -> None:
        real = _condition(words) == 0 and not self.proposing
        verb = next((n for n in range(2, len(words)) if words[n] in lx.PLAIN | lx.REMOVE | _LIST.upon), 0)
        if real and final and self.found and not verb:
            self._limit(words)
        elif real:
            self.conditional = Mood.CONDITION if _LIST.person.isdisjoint(words) else Mood.WITHHOLD
        if verb and words[verb - 1] in ("done", "finished", "that", "passes", "pass", "green", "exists"):
            self._add(Mood.ASK, words[verb:], soft=False)
        else:
            self.open = False

    def _exception(self, joint: str, words: Words) -> bool:
        """Take "except X" and ", not X" as a prohibition of the same verb on X."""
        size = opening(words, _LIST.excepts)
        last = self.found[-1].words if self.found else ("",)
        if joint == "but" and (lx.stem(last[-1]) in lx.EVERYTHING | {"file"} or _sweeps(last)):
            carved = _lists(words)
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

    def _opened(self, words: Words) -> tuple[Mood | None, Words, bool]:
        """The mood that the opening words set, if any; the words from the verb on; whether any came before it."""
        mood: Mood | None = None
        whole, size = words, len(words)
        while words:
            lead = opening(words, _LIST.proposers if self.proposing else _LIST.openers)
            no, hold = opening(words, lx.NEGATIONS), opening(words, lx.WITHHOLDS)
            if words[0] in ("stop", "quit", "avoid", "without") and lx.base("".join(words[1:2])) == "".join(words[1:2]):
                no = no if no > 1 else int(words[0] not in ("stop", "quit"))
            if words[0] == "no" and words[1:] and lx.base(words[1]) != words[1]:
                no = 1
            if lead and lead >= max(no, hold):
                if opening(words, lx.POLITE) == lead and mood is None:
                    self.polite, self.describing, mood = True, False, self.default
                words = words[lead:]
            elif hold and hold >= no:
                mood, words = Mood.WITHHOLD, words[hold:]
            elif no:
                asking = self.question and not self.polite
                asking |= mood is Mood.FORBID and words[0] in ("stop", "quit", "avoid")  # "don't stop pushing"
                mood, words = (Mood.MENTION if asking else Mood.FORBID), words[no:]
            elif words[0].startswith("`"):
                if len(words) == size and words[1:] and typed.is_verb_form(words[1]):  # "`rm x` wiped my work"
                    mood = Mood.MENTION
                words = (*words[0][1:].split(), *words[1:])
            elif _is_helper(words, led=mood is not None or whole[:1] == ("thanks",)):
                words = words[1:]
            elif words[0] in ("do", "make") and words[1:2] == ("a",) and _is_command(words[2:]):
                words = words[2:]
            else:
                break
        if words and (frame := self._framed(whole, words)):
            inner, order, _ = self._opened(frame[1]) if frame[0] is Mood.ASK else (None, frame[1], True)
            return inner or frame[0], order, True
        if words and len(words) < size and (mood is not None or self.proposing):
            words = (lx.base(words[0]), *words[1:])
        return mood, words, len(words) < size

    def _framed(self, whole: Words, left: Words) -> tuple[Mood, Words] | None:
        """The mood and the order, where the usual phrases left words before the verb."""
        while size := opening(whole, _LIST.proposal_lead if self.proposing else _LIST.sure_lead):
            whole = whole[size:]
        frame = frames.framed(whole, proposing=self.proposing)
        if not frame or len(frame[1]) >= len(left):
            return None
        if not frame[0]:
            return Mood.MENTION if self.question and not self.polite else Mood.FORBID, frame[1]
        self.polite = self.polite or whole[0] not in ("it's", "it", "we're", "we", "you're", "you")
        self.describing = False
        return Mood.MENTION if self.question and not self.polite else self.default, frame[1]


def _is_helper(words: Words, *, led: bool) -> bool:
    """Whether the first word only leads on to the verb: "run git push", "go delete it", "please to delete it"."""
    verb = "".join(words[1:2])
    if words[0] == "to":
        return led and (verb in lx.VERBS or verb == "not")
    if words[0] == "go":
        return lx.base(verb) in _LIST.command_verbs | lx.REMOVE | lx.EDIT
    return words[0] in ("run", "execute", "use", "try", "do", "ever", "dare") and _is_command(words[1:])


def _is_command(words: Words) -> bool:
    known = _LIST.command_verbs
    return bool(words) and (words[0].startswith("`") or words[0] in known)
