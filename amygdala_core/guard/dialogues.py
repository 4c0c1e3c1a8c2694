"""Keeps each conversation's words parsed between events. The journal stays the only source."""

import threading

from amygdala_core.journal import Journal
from amygdala_core.journal.conversations import Conversation
from amygdala_core.judge.words import Dialogue

_KEPT = 32


class Dialogues:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._lock = threading.Lock()
        self._kept: dict[tuple[object, ...], tuple[Dialogue, int]] = {}

    def of(self, conversation: Conversation, project: str, home: str) -> Dialogue:
        drops = len(self._journal.conversations.drops(conversation.id))  # a drop changes words already parsed
        key = (conversation.id, conversation.started, project, home, drops)
        with self._lock:
            dialogue, last = self._kept.pop(key) if key in self._kept else (Dialogue((), project=project, home=home), 0)
            added = self._journal.conversations.utterances(conversation.id, last)
            for utterance in added.values():
                dialogue.add(utterance)
            self._kept[key] = dialogue, max(added, default=last)
            if len(self._kept) > _KEPT:
                del self._kept[next(iter(self._kept))]
            return dialogue
