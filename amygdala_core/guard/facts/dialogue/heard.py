"""What has been said in a conversation, with each of the user's utterances read once."""

import logging
import re
from collections import deque
from collections.abc import Sequence

from amygdala_core.guard.facts.dialogue.limits import Limited, joined
from amygdala_core.guard.facts.dialogue.passages import FIRST_KEY, Clauses, Passage, Said, Store, next_key
from amygdala_core.language import READER
from amygdala_core.language.statements import Clause, Dictation, Mood, Overview
from amygdala_core.model.event import Utterance, Voice

_log = logging.getLogger(__name__)
_OPEN = 3  # the latest prompts with any clause, whose requests can still be taken back


class Heard:
    def __init__(
        self, utterances: Sequence[Utterance] = (), *, project: str, home: str, store: Store | None = None
    ) -> None:
        """With a `store`, no utterance is read twice."""
        self._utterances: list[Utterance] = []
        self._project, self._home = project, home
        self._store, self._key = store, FIRST_KEY
        self._said = Clauses()
        self._latest: deque[Passage] = deque(maxlen=_OPEN)  # whatever a reviewer has dropped from them
        self._dictations: list[tuple[Dictation, int, int]] = []  # each with its utterance and age
        self._limits: list[Limited] = []
        self._each_time: set[str] = set()
        self._ages: list[int] = []  # by utterance
        self._answers: set[int] = set()  # the utterances that open with a yes or a no
        self._age = self._turn = 0
        self._task = ""
        self._overview = Overview()  # of the latest words that are the user's
        for utterance in utterances:
            self.add(utterance)

    def add(self, utterance: Utterance) -> None:
        key, index = next_key(self._key, utterance), len(self._utterances)
        passage = None if utterance.voice is Voice.REPLY else self._passage(utterance, key)
        self._utterances.append(utterance)
        self._key, self._turn = key, max(self._turn, utterance.turn)
        self._ages.append(self._age)
        if passage is None:
            return
        self._overview = overview = passage.outline.overview
        if utterance.voice is Voice.PROMPT and not (overview.brief and (self._task or overview.answer)):
            self._task, self._age = utterance.text, self._age + 1
        self._dictations += [(each, index, self._age) for each in overview.dictations if not utterance.inherited]
        self._ages[index] = self._age
        self._answers.update([index] if overview.answer else [])
        self._each_time.update(overview.each_time)
        limits = (each for each in overview.limits if each.quote not in utterance.dropped)
        self._limits = joined(self._limits, [Limited(each, index, utterance.turn, self._age) for each in limits])
        if passage.outline.size:
            self._latest.append(passage)
            self._said.add(passage.without(utterance.dropped), index, utterance.turn, self._age)

    @property
    def task(self) -> str:
        """The latest prompt with some substance."""
        return self._task

    @property
    def utterances(self) -> Sequence[Utterance]:
        return self._utterances

    @property
    def last_question(self) -> str:
        """The agent's words that the user's latest ones follow."""
        asked = self._utterances[-2:-1]
        return asked[0].text if asked and asked[0].voice is Voice.REPLY else ""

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

    def _is_inherited(self, said: Said) -> bool:
        return self._utterances[said.index].inherited

    def _passage(self, utterance: Utterance, key: bytes) -> Passage | None:
        if self._store is None:
            return self._read(utterance)
        if stored := Passage.load(self._store.get(key)):
            return stored
        try:
            record = self._read(utterance).dump()
        except Exception:  # or one prompt would stop every later step of its conversation
            _log.exception("a prompt could not be read")
            return Passage.of(Overview(unread=True), [])
        self._store.put(key, record)
        return Passage.load(record)  # packed, it is smaller, and the very same as after a restart

    def _read(self, utterance: Utterance) -> Passage:
        reply = "".join(each.text for each in self._utterances[-1:] if each.voice is Voice.REPLY)
        return Passage.of(*READER.stated(utterance, reply, self._overview, self._latest_clauses))

    def _latest_clauses(self) -> list[list[Clause]]:
        return [passage.clauses() for passage in self._latest]
