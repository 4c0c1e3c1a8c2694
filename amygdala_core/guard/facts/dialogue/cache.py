"""Keeps each conversation's words parsed between events. The journal stays the only source."""

import threading
from dataclasses import dataclass, field

from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.journal import Journal
from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.passages import Passages

_KEPT = 32


@dataclass
class _Kept:
    dialogue: Dialogue
    last: int = 0  # the id of the last utterance that it has
    lock: threading.Lock = field(default_factory=threading.Lock)  # a long read delays no other conversation


class Dialogues:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._lock = threading.Lock()
        self._kept: dict[tuple[object, ...], _Kept] = {}

    def of(self, conversation: Conversation, project: str, home: str) -> Dialogue:
        """Reads, and stores, whatever has not been read yet."""
        revision = self._journal.conversations.revision(conversation.id)
        key = (conversation.id, conversation.started, project, home, revision)
        with self._lock:
            kept = self._kept.pop(key, None)
            kept = self._kept[key] = kept or _Kept(Dialogue(project=project, home=home, store=Passages(self._journal)))
            if len(self._kept) > _KEPT:
                del self._kept[next(iter(self._kept))]
        with kept.lock:
            for id, utterance in self._journal.conversations.utterances(conversation.id, kept.last).items():
                kept.dialogue.add(utterance)
                kept.last = id
        return kept.dialogue
