"""One conversation's words, and what they say about a step. The latest words win."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from amygdala_core.language.messages.dictation import Aim, Dictation, dictations
from amygdala_core.language.targets.match import Match, Question
from amygdala_core.language.words import assent, languages
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.clauses import Clause, Mood, Words, read
from amygdala_core.language.words.lexicon import bag, opening
from amygdala_core.language.words.passages import FIRST_KEY, Clauses, Outline, Passage, Said, Store, next_key
from amygdala_core.language.words.phrases import Fit, is_name, phrases
from amygdala_core.language.words.spoken import spoken
from amygdala_core.language.words.text import sentences, tokens
from amygdala_core.language.words.typed import RUNS, first_words, opens
from amygdala_core.model.effect import Effect, Kind, Target, Verb
from amygdala_core.model.event import Utterance, Voice
from amygdala_core.model.verdict import Doubt, Stance

# For how many further prompts with some substance a request holds, or a faded prohibition is worth a note.
LASTS = {Fit.LOOSE: 2, Fit.IMPLIED: 2, Fit.COVERED: 10, Fit.EXACT: 20}
LASTS_OUTWARD = 3
_MOST_SENTENCES = 400  # of a longer prompt, the start and the end are the user's and the middle is pasted

_AGAIN = re.compile(r"\b(?:again|once more|one more|another|a second (?:time|copy)|second copy|duplicate|anyway)\b")
_YES_ALONE = re.compile(
    r"(?is)(?!.*\b(?:but|except|only|not|no|don't|keep|if|after|once|later|first|without)\b).{1,40}"
)
_REDO = bag("retry try do repeat rerun run redo")
_ACTIONS = lx.PLAIN | bag("merge publish release send print rebase amend stage stash tag migrate apply email post")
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


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[`*\"]", "", text.lower()).split())


class Dialogue:
    def __init__(
        self, utterances: Sequence[Utterance] = (), *, project: str, home: str, store: Store | None = None
    ) -> None:
        """With a `store`, no utterance is read twice."""
        self._utterances: list[Utterance] = []
        self._project, self._home = project, home
        self._store, self._key = store, FIRST_KEY
        self._said = Clauses()
        self._latest: Passage | None = None  # the last with any clause, whatever a reviewer has dropped from it
        self._dictations: list[tuple[Dictation, int, int]] = []  # each with its utterance and age
        self._age = self._turn = 0
        self._task = ""
        self._unread = False
        self._recent: tuple[Words, ...] = ()
        for utterance in utterances:
            self.add(utterance)

    def add(self, utterance: Utterance) -> None:
        key, index = next_key(self._key, utterance), len(self._utterances)
        passage = None if utterance.voice is Voice.REPLY else self._passage(utterance, key)
        self._utterances.append(utterance)
        self._key, self._turn = key, max(self._turn, utterance.turn)
        if passage is None:
            return
        outline = passage.outline
        if outline.task:
            self._task, self._age = utterance.text, self._age + 1
        self._unread, self._recent = outline.unread, outline.recent
        self._dictations += [
            (dictation, index, self._age) for dictation in outline.dictations if not utterance.inherited
        ]
        if outline.size:
            self._latest = passage
            self._said.add(passage.without(utterance.dropped), index, utterance.turn, self._age)

    @property
    def task(self) -> str:
        """The latest prompt with some substance."""
        return self._task

    def stance(self, effect: Effect, target: Target, *, cwd: str, runs: Runs | None = None) -> Stance:
        """With `runs`, a command that the user typed names what it would do."""
        question = self._question(effect, target, cwd)
        if runs and (typed := self._typed()):
            question.runs = lambda c: id(c) in typed and runs(c.command, typed[id(c)], c.quote, effect, target)
        recent = self._recent_from()
        stance = self._weigh(question, next(self._bans_on(question, before=recent), recent))
        return replace(stance, unread=True) if self._unread and stance.doubt is not Doubt.NAMED else stance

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
        return replace(stance, unread=self._unread)

    def prohibitions(self) -> list[Prohibition]:
        """Those that still stand, oldest first."""
        standing = (self._said[at] for at in self._said.bans if self._stands(at))
        return list(dict.fromkeys(Prohibition(said.clause.quote, said.turn, said.index) for said in standing))

    def asks_again(self, effect: Effect, since_turn: int) -> Stance | None:
        """Words from that turn on that acknowledge an earlier send and want another."""
        verbs = frozenset(effect.asks) | lx.USUAL[effect.verb] - {"tell"} | {effect.action.rpartition(".")[2]}
        for said in reversed(self._said):
            if said.turn < since_turn or self._is_inherited(said) or self._age - said.age > LASTS_OUTWARD:
                break
            words = spoken(said.clause.words)
            text = " ".join(re.split(r" (?:that|saying|because|about|:) (?!again|one)", " ".join(words))[:1])
            repeats = words[0].startswith("re") and words[0][2:].lstrip("-") in verbs
            bare = all(word in lx.ADVERBS | lx.PRONOUNS | bag("one once time") for word in words[1:])
            retries = words[0] in _REDO and bare and (words[0] in ("retry", "repeat") or bool(_AGAIN.search(text)))
            copies = bool(re.match(r"(?:\w+ )?(?:one more|another) (?:copy|time)", text))
            if not (repeats or retries or copies or opening(words, verbs)) or self._elsewhere(effect, words):
                continue
            if said.clause.mood is not Mood.ASK:
                return None
            opens_so = said.clause.quote.lower().startswith("again")
            if not said.clause.hedged and (repeats or retries or copies or opens_so or _AGAIN.search(text)):
                return Stance(Doubt.NAMED, said.clause.quote, said.turn)
        return None

    def agreed_to(self, question: str) -> Stance | None:
        """Whether the user's last words are a plain yes to this very question.

        A hold's note supplies the question, so this releases a step however odd its names are.
        """
        wanted = _plain(question)
        for index in range(len(self._utterances) - 1, 0, -1):
            answer, asked = self._utterances[index], self._utterances[index - 1]
            if answer.voice is Voice.REPLY:
                continue
            words = tokens(answer.text[:200])
            if asked.voice is not Voice.REPLY or not assent.agrees(words) or not _YES_ALONE.fullmatch(answer.text):
                return None
            _, found, rest = _plain(asked.text).rpartition(wanted)
            alone = "?" not in re.sub(r"shall i .*?\?", "", rest)  # or the yes may be to a later question
            return Stance(Doubt.NAMED, question, answer.turn) if found and alone and not answer.inherited else None
        return None

    @property
    def last_question(self) -> str:
        """The agent's words that the user's latest ones follow."""
        asked = self._utterances[-2:-1]
        return asked[0].text if asked and asked[0].voice is Voice.REPLY else ""

    def dictated(self) -> list[Dictated]:
        """The messages and payments that the user has lately put in their own words."""
        found = []
        asked = [s for s in self._said.last(200) if s.clause.mood is Mood.ASK and s.clause.words[0] in lx.SENDING]
        asked = [s for s in asked if s.clause.words[1:2] not in (("me",), ("it",), ("him",), ("her",), ("them",))]
        for dictation, index, age in self._dictations[-20:]:
            if self._age - age <= LASTS_OUTWARD:
                since = [u.text[:2000] for u in self._utterances[index + 1 :][-20:] if u.voice is not Voice.REPLY]
                latest = not any(s.index > index and s.age > age for s in asked)
                sole = latest and age == self._age and sum(s.index == index for s in asked) <= 1
                found.append(Dictated(dictation, index, self._utterances[index].turn, "\n".join(since), latest, sole))
        return found

    def approved(self, text: str, recipients: Sequence[str], dictated: Dictated) -> bool:
        """Whether the user's last words are a yes to a reply that showed this text, and any new recipient."""
        answer, shown = self._utterances[-1], " ".join(re.findall(r"\w+", self.last_question.lower()))
        if len(self._utterances) - 1 <= dictated.index or answer.voice is Voice.REPLY:
            return False
        words = tokens(answer.text[:200])
        yes = (assent.agrees(words) or words[:2] == ("send", "it")) and _YES_ALONE.fullmatch(answer.text)
        new = [each for each in recipients if dictated.dictation.aim(each, text) is Aim.OTHER]
        parts = (" ".join(re.findall(r"\w+", part.lower())) for part in (*text.splitlines(), *new))
        return bool(yes) and all(part in shown for part in parts)

    def mentions(self, text: str) -> bool:
        """Whether the user's own words contain this host, address or name, whole."""
        wanted = text.strip().lower()
        if not wanted:
            return False
        whole = re.compile(rf"(?<![\w-])(?<!\w\.){re.escape(wanted)}(?![\w-]|\.\w)")
        own = (u.text.lower() for u in reversed(self._utterances) if u.voice is not Voice.REPLY and not u.inherited)
        if any(wanted in said and whole.search(said) for said in own):
            return True
        # A yes makes the proposal's words the user's.
        clauses = (said.clause for said in self._said.last(200) if not self._is_inherited(said))
        return any(clause.mood is Mood.ASK and whole.search(" ".join(clause.words)) for clause in clauses)

    def _typed(self) -> dict[int, int]:
        """By the clause's id, the turn of each request for a command that no later words have taken back."""
        standing: list[Said] = []
        for said in self._said.last(200):
            if said.clause.mood is not Mood.ASK:
                words = said.clause.words
                bare = words[0] in RUNS and all(word in lx.PRONOUNS | lx.ADVERBS for word in words[1:])
                standing = [s for s in standing if not bare and not opens(words, first_words(s.clause.command))]
            elif said.clause.command:
                standing.append(said)
        return {id(said.clause): said.turn for said in standing[-_TYPED:]}

    @staticmethod
    def _elsewhere(effect: Effect, words: Words) -> bool:
        addresses = {word for word in words if "@" in word[1:]}
        return bool(addresses) and addresses.isdisjoint(target.name.lower() for target in effect.targets)

    def _question(self, effect: Effect, target: Target, cwd: str) -> Question:
        return Question(effect, target, cwd=cwd, project=self._project, home=self._home)

    def _recent_from(self) -> int:
        """Every request before this place has lapsed, so there only a prohibition can count."""
        return self._said.first_of_age(self._age - max(LASTS.values()))

    def _bans_on(self, question: Question, before: int) -> Iterator[int]:
        """Oldest first, and without those on editing that faded long ago."""
        recent = self._recent_from()
        bans = self._said.opening_with(question.heads, bans=True)
        for at in bans[: bisect_left(bans, before)]:
            clause = self._said[at].clause
            if (at >= recent or clause.lasting or not question.bans_editing(clause)) and question.match(clause).fit:
                yield at

    def _weigh(self, question: Question, start: int) -> Stance:
        """Go back from the latest words until some settle it."""
        answer: Stance | None = None
        lifted = Fit.NONE  # the closest later request; it lifts a prohibition that is no closer
        lifted_in = -1
        closed = flags_lifted = False
        note: Stance | None = None
        for at in reversed(self._said.opening_with(question.verbs, start)):
            said = self._said[at]
            clause, match = said.clause, question.match(said.clause)
            if not match.fit:
                if clause.mood is Mood.ASK and not lifted and question.implied_by(clause):
                    lifted, lifted_in = Fit.IMPLIED, said.index
            elif clause.mood is Mood.FORBID:
                overruled = lifted >= match.fit and (flags_lifted or not match.flagged)
                if lifted_in == said.index and (lifted is not Fit.EXACT or clause.words[0] in lx.KEEP):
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
        return match.editing and not said.clause.lasting and self._turn > said.turn

    def _is_inherited(self, said: Said) -> bool:
        return self._utterances[said.index].inherited

    def _has_lapsed(self, question: Question, said: Said, fit: Fit) -> bool:
        if self._is_inherited(said):
            return True  # a fork ends every request, though one may still have lifted a prohibition
        outward = question.effect.verb in (Verb.SEND, Verb.PUBLISH, Verb.SPEND)
        return self._age - said.age > (min(LASTS[fit], LASTS_OUTWARD) if outward else LASTS[fit])

    def _stands(self, at: int) -> bool:
        """Whether a prohibition would stop the step that its own words describe."""
        said = self._said[at]
        for effect, target in self._described(said.clause):
            question = self._question(effect, target, self._project)
            if question.match(said.clause).fit:
                stance = self._weigh(question, at)
                if stance.doubt is Doubt.OPPOSED and stance.quote == said.clause.quote:
                    return True
        return False

    def _described(self, clause: Clause) -> Iterator[tuple[Effect, Target]]:
        words = spoken(clause.words)
        verb, flags = words[0], tuple(word for word in words if word.startswith("--"))
        objects = phrases(words[1:])
        every = [w for p in objects for w in (*p.head, *(w for _, group in p.places for w in group))]
        near = [word for group in clause.context[:2] for word in group if is_name(word)]
        names = [word for word in every if word not in lx.FILE_NOUNS | lx.EVERYTHING | lx.PRONOUNS] or near
        if verb in _ACTIONS:
            effect = Effect(Verb.PUBLISH, f"git.{verb}", asks=(verb,), bypass=flags)
            goals = [word for p in objects for _, group in p.places for word in group]
            for name in ["", *goals, *(word for word in every if is_name(word) or word in lx.TRUNKS)]:
                yield effect, Target(Kind.RESOURCE, name)
            return
        labelled = any(lx.stem(word) in lx.FILE_NOUNS | {"branch", "table", "volume", "stash"} for word in every)
        plain = len(names) == 1 and verb not in lx.KEEP and not clause.carved
        paths = [n for n in names if is_name(n) or labelled or (plain and n.endswith("s"))]
        for name in [*paths, "file"]:
            path = name.replace("~", self._home, 1) if name.startswith(("/", "~")) else f"{self._project}/{name}"
            for kind in (Verb.CHANGE, Verb.DELETE, Verb.DISCARD, Verb.READ):
                yield Effect(kind, f"file.{kind}"), Target(Kind.PATH, path.rstrip("/").replace("/./", "/"))
            yield Effect(Verb.DELETE, "delete", nouns=("branch", "table", "volume")), Target(Kind.RESOURCE, name)

    def _passage(self, utterance: Utterance, key: bytes) -> Passage | None:
        if self._store is None:
            return self._read(utterance)
        if stored := Passage.load(self._store.get(key)):
            return stored
        self._store.put(key, record := self._read(utterance).dump())
        return Passage.load(record)  # packed, it is smaller, and the very same as after a restart

    def _read(self, utterance: Utterance) -> Passage:
        said = sentences(utterance.text)
        if len(said) > _MOST_SENTENCES:
            said = said[: _MOST_SENTENCES // 2] + said[-_MOST_SENTENCES // 2 :]
        if not said:
            return Passage(Outline(False, self._unread, self._recent, ()))
        earlier = self._utterances[-1] if self._utterances else None
        reply = earlier.text if earlier and earlier.voice is Voice.REPLY else ""
        ending = tuple(tokens(s.text) for s in reversed(sentences(reply[-1500:])[-3:]))
        first = tokens(said[0].text)
        clauses = read(said, (*ending, *self._recent), proposing=False)
        agreed: list[Clause] = []
        if reply and utterance.voice is not Voice.PLAN:
            agreed = assent.answered(reply, said, clauses, self._recent)
        task, unread = False, self._unread
        if utterance.voice is Voice.PROMPT:
            brief = len(said) == 1 and len(first) < 5 and (assent.agrees(first) is not None or len(first) < 2)
            task = not brief or (not self._task and assent.agrees(first) is None)
        if utterance.voice is not Voice.PLAN:
            unread = languages.unreadable(tuple(word for s in said[:8] for word in tokens(s.text)))
            latest = self._latest.clauses()[-400:] if self._latest else []
            agreed = agreed or assent.corrected(first, latest, said[0].text)
            if not agreed and (mood := assent.retracts(first)):
                agreed = [replace(clause, quote=said[0].text) for clause in self._taken_back(latest, mood)]
            if len(said) > 1 and (mood := assent.retracts(tokens(said[-1].text))):
                clauses += [replace(c, quote=said[-1].text) for c in self._taken_back(clauses, mood)]
        wanted = [c.quote for c in clauses if c.mood in (Mood.ASK, Mood.CONDITION) and c.words[0] in lx.SENDING]
        messages: tuple[Dictation, ...] = ()
        if wanted or any(clause.words[0] == "write" for clause in clauses):
            found = dictations([sentence.text for sentence in said])
            messages = tuple(each for each in found if not set(each.quote.split("\n")).isdisjoint(wanted))
        recent = tuple(tokens(s.text) for s in reversed(said[-2:]))
        return Passage.of(Outline(task, unread, recent, messages), (*agreed, *clauses))

    @staticmethod
    def _taken_back(clauses: list[Clause], mood: Mood) -> list[Clause]:
        """All of these requests end; "don't" also forbids the last."""
        asked = [replace(clause, mood=Mood.WITHHOLD) for clause in clauses if clause.mood is Mood.ASK]
        return [*asked[:-1], *(replace(clause, mood=mood) for clause in asked[-1:])]
