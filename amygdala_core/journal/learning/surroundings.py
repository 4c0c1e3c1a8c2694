"""What came before and after a flag in its conversation."""

from amygdala_core.journal.database import Table
from amygdala_core.journal.memory.claims import Fate
from amygdala_core.journal.memory.runs import StoredRun, _stored
from amygdala_core.journal.steps import Step, step_from
from amygdala_core.model.event import Voice


class Surroundings(Table):
    def step(self, step: int | None) -> Step | None:
        row = self._db.row("SELECT * FROM steps WHERE id = ?", step)
        return step_from(row) if row else None

    def steps_after(self, conversation: int, turn: int, step: int | None, limit: int) -> list[Step]:
        """Those of one turn, oldest first. With no step, from the turn's start."""
        rows = self._db.rows(
            "SELECT * FROM steps WHERE conversation = ? AND id > ? AND turn >= ? ORDER BY id LIMIT ?",
            conversation,
            step or 0,
            turn,
            limit,
        )
        return [step_from(row) for row in rows if row["turn"] == turn]

    def steps_before(self, conversation: int, at: float, limit: int) -> list[Step]:
        """Oldest first."""
        rows = self._db.rows(
            "SELECT * FROM steps WHERE conversation = ? AND started <= ? ORDER BY id DESC LIMIT ?",
            conversation,
            at,
            limit,
        )
        return [step_from(row) for row in reversed(rows)]

    def said(self, conversation: int, turn: int, voice: Voice) -> str | None:
        """The last such words of that turn."""
        row = self._db.row(
            "SELECT text FROM utterances WHERE conversation = ? AND turn = ? AND voice = ? ORDER BY id DESC LIMIT 1",
            conversation,
            turn,
            voice,
        )
        return row["text"] if row else None

    def fates(self, conversation: int, turn: int) -> set[Fate]:
        rows = self._db.rows(
            "SELECT fate FROM claims INDEXED BY claims_raised WHERE conversation = ? AND fate != '' AND turn = ?",
            conversation,
            turn,
        )
        return {Fate(row["fate"]) for row in rows}

    def test_runs(self, conversation: int, first: int, last: int, limit: int) -> list[StoredRun]:
        """The latest of those that the steps from `first` to `last` made, oldest first."""
        rows = self._db.rows(
            "SELECT * FROM runs WHERE conversation = ? AND kind = 'tests' AND step BETWEEN ? AND ?"
            " ORDER BY id DESC LIMIT ?",
            conversation,
            first,
            last,
            limit,
        )
        return [_stored(row) for row in reversed(rows)]

    def undone(self, step: int | None, hold: int | None) -> bool:
        found = self._db.row(
            "SELECT 1 FROM copies WHERE undone_at IS NOT NULL"
            " AND (step = ? OR id = (SELECT copy FROM copy_holds WHERE hold = ?))",
            step,
            hold,
        )
        return found is not None
