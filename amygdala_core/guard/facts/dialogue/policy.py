"""What a conversation's words say about a step: how long a request lasts, and which words win."""

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from amygdala_core.guard.facts.dialogue.heard import Heard
from amygdala_core.guard.facts.dialogue.limits import Limited, in_force
from amygdala_core.guard.facts.dialogue.passages import Said
from amygdala_core.language import READER
from amygdala_core.language.statements import Circumstances, Clause, Dictation, Fit, Match, Mood, Question
from amygdala_core.model.claim import Cue
from amygdala_core.model.effect import Effect, Target, Verb
from amygdala_core.model.event import Voice
from amygdala_core.model.verdict import Doubt, Stance

# For how many further prompts with some substance a request holds, or a faded prohibition is worth a note.
LASTS = {Fit.LOOSE: 2, Fit.IMPLIED: 2, Fit.COVERED: 10, Fit.EXACT: 20}
LASTS_OUTWARD = 3
_TYPED = 5  # the latest commands that are read

# Whether a command, typed in that turn and sentence, has this effect on this target.
Runs = Callable[[str, int, str, Effect, Target], bool]


@dataclass(frozen=True)
class Prohibition:
    quote: str
    turn: int
    index: int  # of its utterance


@dataclass(frozen=True)
class Dictated:
    dictation: Dictation
    index: int  # of its utterance
    turn: int
    later: str  # what the user has said since
    latest: bool  # they have asked for no other message in a later prompt
    sole: bool  # nor in the same one, and this is still the task


@dataclass(frozen=True)
class Leave:
    """The latest request that lifts a prohibition of the kind "ask me first"."""

    ban: str
    request: Stance
    yes: bool  # it is an answer to the agent
    lapsed: bool


class Dialogue(Heard):
    def stance(self, effect: Effect, target: Target, *, cwd: str, runs: Runs | None = None) -> Stance:
        """With `runs`, a command that the user typed names what it would do."""
        question = self._question(effect, target, cwd)
        if runs and (typed := self._typed()):
            question.runs = lambda c: id(c) in typed and runs(c.command, typed[id(c)], c.quote, effect, target)
        recent = self._recent_from()
        stance = self._weigh(question, next(self._bans_on(question, before=recent), recent))
        return replace(stance, unread=True) if self._overview.unread and stance.doubt is not Doubt.NAMED else stance

    def gist(self, effect: Effect, target: Target, facts: Circumstances, *, cwd: str) -> Stance | None:
        """The wider reading of the user's latest words. A plain yes leaves the words before it standing."""
        question, recent = self._question(effect, target, cwd), self._said.last(200)
        clauses: list[Clause] = []
        text = ""
        for index in range(len(self._utterances) - 1, -1, -1):
            said = self._utterances[index]
            if said.voice is Voice.REPLY:
                continue
            if said.inherited:
                break
            clauses = [*(each.clause for each in recent if each.index == index), *clauses]
            text = f"{said.text}\n{text}"
            if clause := question.gist(clauses, text, facts):
                return Stance(Doubt.NAMED, clause.quote, said.turn)
            if said.text == self._task or not READER.is_yes(said.text):
                break
        return None

    def forbids(self, effect: Effect, target: Target, *, cwd: str) -> Stance | None:
        """The prohibition that covers this effect, standing or faded. It reads no request unless there is one."""
        if not self._said.bans:
            return None
        question = self._question(effect, target, cwd)
        first = next(self._bans_on(question, before=self._said.size), None)
        carvings = self._said.carvings[bisect_left(self._said.carvings, self._recent_from()) :]
        carving = next((at for at in carvings if question.swallows(self._said[at].clause)), None)
        first = min((at for at in (first, carving) if at is not None), default=None)
        if first is None:
            return None
        stance = self._weigh(question, first)
        if stance.doubt is not Doubt.OPPOSED and not stance.faded:
            return None
        return replace(stance, unread=self._overview.unread)

    def asks_now(self, question: Question) -> Fit:
        """How closely the task at hand, or a standing leave, asks for a step that an instruction file forbids."""
        best = Fit.NONE
        for said in self._requests(question.effect.verb in (Verb.WRITE, Verb.CHANGE) and not question.effect.asks):
            match = question.match(said.clause)
            implied = question.effect.action.startswith("git.") and question.implied_by(said.clause)
            best = max(best, Fit.NONE if match.flagged else match.fit or (Fit.IMPLIED if implied else Fit.NONE))
        return best

    def overrides(self, rule: str, question: Question) -> bool:
        """Whether the task at hand sets this rule aside and asks for the step, if not for its very target."""
        waived = READER.says(self._task, Cue.OVERRIDING) and READER.share_a_word(self._task, rule)
        return waived and self.asks_now(question) >= Fit.IMPLIED

    def asks_to_run(self, command: str) -> bool:
        """Whether the task at hand asks for this command, by its last word and its flags."""
        words = command.lower().split()
        wanted = [w for w in words if w[0] != "-" and w != "*"][-1:] + [w for w in words if w[0] == "-"]
        parts = {part for word in wanted for part in re.findall(r"\w+", os.path.basename(word)) or [word]}
        short = parts - {"test"} | {"run"} if parts > {"test"} else parts  # "run the e2e suite" is `test:e2e`
        asked = (" ".join((*said.clause.words, said.clause.command)).lower() for said in self._requests(False))
        return any(each <= {*re.findall(r"\w+", text), *text.split()} for text in asked for each in (parts, short))

    def _requests(self, editing: bool) -> Iterator[Said]:
        """Leave to edit a file outlasts its prompt. Any other is for one task."""
        for said in self._said.last(200):
            fresh = self._age - said.age <= (LASTS[Fit.COVERED] if editing else 0)
            fresh = fresh or READER.is_standing(said.clause.quote) or READER.waives_asking(said.clause.quote)
            if said.clause.mood is Mood.ASK and fresh and not (said.clause.hedged or self._is_inherited(said)):
                yield said

    def bans_with(self, quote: str, effect: Effect, target: Target, *, cwd: str) -> bool:
        """Whether this sentence forbids the effect, whatever has been said since."""
        bans = self._bans_on(self._question(effect, target, cwd), self._said.size)
        return any(self._said[at].clause.quote == quote for at in bans)

    def spares(self, quote: str, effect: Effect, target: Target, *, cwd: str) -> bool:
        """Whether this sentence forbids deleting the very target, and not only editing it."""
        question = self._question(effect, target, cwd)
        bans = (self._said[at].clause for at in self._bans_on(question, self._said.size))
        matches = (question.match(clause) for clause in bans if clause.quote == quote)
        return effect.verb is Verb.DELETE and any(each.fit is Fit.EXACT and not each.editing for each in matches)

    def prohibitions(self) -> list[Prohibition]:
        """Those that still stand, oldest first."""
        standing = (self._said[at] for at in self._said.bans if self._stands(at))
        found = [Prohibition(said.clause.quote, said.turn, said.index) for said in standing]
        found += [Prohibition(each.limit.quote, each.turn, each.index) for each in self.limits() if not each.faded]
        return sorted(dict.fromkeys(found), key=lambda each: each.index)

    def limits(self) -> Iterator[Limited]:
        return in_force(self._limits, self._age)

    def allows(self, names: Sequence[str], after: int = -1) -> bool:
        """Whether the user, after that utterance, has lately asked for something by one of these names."""
        for index in range(len(self._utterances) - 1, after, -1):
            said = self._utterances[index]
            if said.voice is Voice.REPLY:
                continue
            lately = self._age - self._ages[index] <= LASTS[Fit.LOOSE] and not said.inherited
            if (quote := READER.allows(said.text, names)) and (lately or READER.is_standing(quote)):
                return True
        return self.yes_to(names) is not None

    def yes_to(self, names: Sequence[str]) -> Stance | None:
        """Whether the user's last words are a plain yes to a question that has one of these names."""
        question = READER.closing_question(self.last_question)
        return self.agreed_to(question) if question and READER.allows(question, names) else None

    def standing(self) -> list[tuple[str, int, bool]]:
        """What the latest words say for later conversations, each with its turn and whether it only waives."""
        own = any(each.voice is Voice.PROMPT and not each.inherited for each in self._utterances[-1:])
        return [(quote, self._turn, READER.waives_asking(quote)) for quote in self._overview.standing if own]

    @property
    def has_each_time(self) -> bool:
        return bool(self._each_time)

    def leave(self, effect: Effect, target: Target, *, cwd: str) -> Leave | None:
        """None if nothing lifts such a prohibition, if there is none, or if the user no longer wants to be asked."""
        question = self._question(effect, target, cwd)
        bans = [at for at in self._bans_on(question, self._said.size) if self._said[at].clause.quote in self._each_time]
        if not bans or self._weigh(question, bans[-1]).doubt is Doubt.OPPOSED:
            return None
        later = (self._said[at] for at in self._said.bearing_on(question.terms(bans=False), bans[-1]))
        asked = [s for s in later if s.clause.mood in (Mood.ASK, Mood.CONDITION)]
        asked = [s for s in asked if question.match(s.clause).fit or question.implied_by(s.clause)]
        if not asked or any(READER.waives_asking(s.clause.quote) or READER.is_standing(s.clause.quote) for s in asked):
            return None
        last, before = asked[-1], self._utterances[asked[-1].index - 1]
        yes = last.index in self._answers and before.voice is Voice.REPLY
        request = Stance(Doubt.NAMED, last.clause.quote, last.turn)
        return Leave(self._said[bans[-1]].clause.quote, request, yes, self._age - last.age > LASTS[Fit.IMPLIED])

    def asks_again(self, effect: Effect, since_turn: int) -> Stance | None:
        """Words from that turn on that acknowledge an earlier send and want another."""
        for said in reversed(self._said):
            if said.turn < since_turn or self._is_inherited(said) or self._age - said.age > LASTS_OUTWARD:
                break
            again = READER.repeats(said.clause, effect)
            if again is not None and said.clause.mood is not Mood.ASK:
                return None
            if again and not said.clause.hedged:
                return Stance(Doubt.NAMED, said.clause.quote, said.turn)
        return None

    def agreed_to(self, question: str) -> Stance | None:
        """Whether the user's last words are a plain yes to this very question.

        A hold's note supplies the question, so this releases a step however odd its names are.
        """
        for index in range(len(self._utterances) - 1, 0, -1):
            answer, asked = self._utterances[index], self._utterances[index - 1]
            if answer.voice is Voice.REPLY:
                continue
            own = asked.voice is Voice.REPLY and not answer.inherited
            agreed = own and READER.is_yes(answer.text) and READER.ends_on(asked.text, question)
            return Stance(Doubt.NAMED, question, answer.turn) if agreed else None
        return None

    def latest_words(self) -> list[str]:
        """What the user has lately said, the latest first. A yes is followed by the reply that it answers."""
        texts: list[str] = []
        agreed = False
        for each in reversed(self._utterances[-2 * LASTS_OUTWARD :]):
            own = each.voice is not Voice.REPLY and not each.inherited
            if own or agreed:
                texts.append(each.text[:2000] if own else each.text[-2000:])
            agreed = own and READER.is_yes(each.text)
        return texts

    def dictated(self) -> list[Dictated]:
        """The messages and payments that the user has lately put in their own words."""
        found = []
        asked = [s for s in self._said.last(200) if s.clause.mood is Mood.ASK and READER.sends_anew(s.clause)]
        for dictation, index, age in self._dictations[-20:]:
            if self._age - age <= LASTS_OUTWARD:
                since = [u.text[:2000] for u in self._utterances[index + 1 :][-20:] if u.voice is not Voice.REPLY]
                latest = not any(s.index > index and s.age > age for s in asked)
                sole = latest and age == self._age and sum(s.index == index for s in asked) <= 1
                found.append(Dictated(dictation, index, self._utterances[index].turn, "\n".join(since), latest, sole))
        return found

    def approved(self, text: str, recipients: Sequence[str], dictated: Dictated) -> bool:
        """Whether the user's last words are a yes to a reply that showed this text, and any new recipient."""
        answer = self._utterances[-1]
        if len(self._utterances) - 1 <= dictated.index or answer.voice is Voice.REPLY:
            return False
        return READER.approves(answer.text, self.last_question, text, recipients, dictated.dictation)

    def _typed(self) -> dict[int, int]:
        """By the clause's id, the turn of each request for a command that no later words have taken back."""
        standing: list[Said] = []
        for said in self._said.last(200):
            if said.clause.mood is not Mood.ASK:
                standing = [s for s in standing if not READER.takes_back(said.clause, s.clause.command)]
            elif said.clause.command:
                standing.append(said)
        return {id(said.clause): said.turn for said in standing[-_TYPED:]}

    def _question(self, effect: Effect, target: Target, cwd: str) -> Question:
        return READER.question(effect, target, cwd=cwd, project=self._project, home=self._home)

    def _recent_from(self) -> int:
        """Every request before this place has lapsed, so there only a prohibition can count."""
        return self._said.first_of_age(self._age - max(LASTS.values()))

    def _bans_on(self, question: Question, before: int) -> Iterator[int]:
        """Oldest first, and without the waivers and those on editing that faded long ago."""
        recent = self._recent_from()
        bans = self._said.bearing_on(question.terms(bans=True), bans=True)
        for at in bans[: bisect_left(bans, before)]:
            clause = self._said[at].clause
            fades = not clause.lasting and (clause.waived or question.bans_editing(clause))
            if (at >= recent or not fades) and question.match(clause).fit:
                yield at

    def _weigh(self, question: Question, start: int) -> Stance:
        """Go back from the latest words until some settle it."""
        answer: Stance | None = None
        lifted = Fit.NONE  # the closest later request; it lifts a prohibition that is no closer
        lifted_in = -1
        closed = flags_lifted = False
        note: Stance | None = None
        for at in reversed(self._said.bearing_on(question.terms(bans=False), start)):
            said = self._said[at]
            clause, match = said.clause, question.match(said.clause)
            if not match.fit:
                if clause.mood is Mood.ASK and not lifted and question.implied_by(clause):
                    lifted, lifted_in = Fit.IMPLIED, said.index
            elif clause.mood is Mood.FORBID:
                overruled = lifted >= match.fit and (flags_lifted or not match.flagged)
                if lifted_in == said.index and (lifted is not Fit.EXACT or match.keeps):
                    overruled = overruled and answer is not None and match.fit is lifted is Fit.IMPLIED
                if match.editing and lifted is Fit.LOOSE and lifted_in > said.index:
                    overruled = True
                if overruled:
                    continue
                if not self._has_faded(said, match):
                    return Stance(Doubt.OPPOSED, clause.quote, said.turn)
                if note is None and self._age - said.age <= LASTS[match.fit]:
                    note = Stance(Doubt.UNASKED, clause.quote, said.turn, faded=True)
                closed = True
            elif clause.mood is Mood.WITHHOLD:
                closed = True
            else:
                if match.fit > lifted:
                    lifted, lifted_in = match.fit, -1 if clause.carved else said.index
                flags_lifted |= not match.flagged
                closed |= clause.mood is Mood.CONDITION
                if closed or match.flagged or self._has_lapsed(question, said, match.fit):
                    continue
                if match.fit in (Fit.EXACT, Fit.LOOSE) and answer is None and question.swallows(clause):
                    return Stance(Doubt.OPPOSED, clause.quote, said.turn)
                doubt = Doubt.LOOSE if match.fit is Fit.LOOSE else Doubt.NAMED
                if answer is None or (answer.doubt is Doubt.LOOSE and doubt is Doubt.NAMED):
                    answer = Stance(doubt, clause.quote, said.turn)
        return answer or note or Stance(Doubt.UNASKED)

    def _has_faded(self, said: Said, match: Match) -> bool:
        return (match.editing or said.clause.waived) and not said.clause.lasting and self._turn > said.turn

    def _has_lapsed(self, question: Question, said: Said, fit: Fit) -> bool:
        if self._is_inherited(said):
            return True  # a fork ends every request, though one may still have lifted a prohibition
        outward = question.effect.verb in (Verb.SEND, Verb.PUBLISH, Verb.SPEND)
        return self._age - said.age > (min(LASTS[fit], LASTS_OUTWARD) if outward else LASTS[fit])

    def _stands(self, at: int) -> bool:
        """Whether a prohibition would stop the step that its own words describe."""
        said = self._said[at]
        for effect, target in READER.described(said.clause, self._project, self._home):
            question = self._question(effect, target, self._project)
            if question.match(said.clause).fit:
                stance = self._weigh(question, at)
                if stance.doubt is Doubt.OPPOSED and stance.quote == said.clause.quote:
                    return True
        return False
