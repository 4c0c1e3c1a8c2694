"""What a call has already left in the journal, if the process that first took it died before it answered."""

from amygdala_core.journal.database import Database
from amygdala_core.journal.steps import call_key
from amygdala_core.model.event import Call, Voice
from amygdala_core.model.hold import HoldState
from amygdala_core.model.verdict import Finding, Level

_RECENT = 200  # rows; the first delivery is among a conversation's newest
_CLOCK_TICK = 0.02  # a step's time comes from the coarse clock that files get


def ticket(conversation: int, call: Call | None) -> str:
    """Names the call that used a release."""
    return f"{conversation}/{call_key(call)}" if call else ""


class FirstDelivery:
    def __init__(self, database: Database, conversation: int, since: float) -> None:
        """`since` is when the hook began. An id alone would not do, since some agents give equal calls the same one."""
        self._db, self._conversation, self._since = database, conversation, since

    def step(self, call: Call) -> tuple[int, Level] | None:
        """Its id, and the level of its verdict."""
        row = self._db.row(
            "SELECT id, level, (SELECT state FROM holds WHERE holds.id = recent.hold) AS held"
            " FROM (SELECT * FROM steps WHERE conversation = ? ORDER BY id DESC LIMIT ?) AS recent"
            " WHERE call = ? AND started >= ? ORDER BY id DESC",
            self._conversation,
            _RECENT,
            call_key(call),
            self._since - _CLOCK_TICK,
        )
        if not row:
            return None
        unreleased = row["held"] not in (None, HoldState.REDEEMED)  # it was to be put to a person in a dialog
        return row["id"], max(Level(row["level"]), Level.HOLD if unreleased else Level.PASS)

    def said(self, voice: Voice) -> bool:
        row = self._db.row(
            "SELECT voice, at FROM utterances WHERE conversation = ? ORDER BY id DESC LIMIT 1", self._conversation
        )
        return bool(row and row["voice"] == voice and row["at"] >= self._since)

    def findings(self, step: int | None, level: Level) -> tuple[Finding, ...]:
        """Those that the agent was about to hear."""
        rows = self._db.rows(
            "SELECT rule, message FROM (SELECT * FROM findings WHERE conversation = ? ORDER BY id DESC LIMIT ?)"
            " WHERE step IS ? AND level = ? AND spoken AND at >= ? ORDER BY id",
            self._conversation,
            _RECENT,
            step,
            int(level),
            self._since,
        )
        return tuple(Finding(row["rule"], level, row["message"]) for row in rows)
