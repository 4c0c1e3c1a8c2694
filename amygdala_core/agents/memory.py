"""What one hook of a session must know about an earlier one. It lasts as long as the resident process."""

import threading
from collections import deque
from dataclasses import dataclass, field

_SESSIONS, _NOTES = 256, 16


@dataclass
class _Session:
    notes: deque[tuple[str, str]] = field(default_factory=lambda: deque(maxlen=_NOTES))  # with the call they are for
    length: int = 0  # of the last reply, with its hash
    digest: int = 0
    sent_back: bool = False


class Memory:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._sessions: dict[str, _Session] = {}

    def defer(self, session: str, note: str, call: str = "") -> None:
        """Keeps a note for the result of `call`, or with none for the next answer that can carry it."""
        with self._lock:
            self._of(session).notes.append((call, note))

    def due(self, session: str, call: str | None = None) -> list[str]:
        """Takes the notes that go with the result of `call`, or with none all of them."""
        with self._lock:
            notes = self._of(session).notes
            taken = [each for each in notes if call is None or each[0] in ("", call)]
            for each in taken:
                notes.remove(each)
        return [note for _, note in taken]

    def heard(self, session: str, reply: str, *, sent_back: bool) -> None:
        with self._lock:
            kept = self._of(session)
            kept.length, kept.digest, kept.sent_back = len(reply), hash(reply), sent_back

    def unheard(self, session: str, reply: str, *, again: bool) -> str | None:
        """What a reply adds to the one that was sent back. A tool call in between resets Gemini's `again`."""
        with self._lock:
            kept = self._of(session)
            if kept.length and (again or kept.sent_back) and hash(reply[: kept.length]) == kept.digest:
                return reply[kept.length :] or None
        return None

    def _of(self, session: str) -> _Session:
        kept = self._sessions.pop(session, _Session())
        self._sessions[session] = kept  # the latest used goes last
        if len(self._sessions) > _SESSIONS:
            del self._sessions[next(iter(self._sessions))]
        return kept
