"""Safety copies: which step each belongs to, and who undid it. Their contents are in the state folder."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.database import Row, Table
from amygdala_core.journal.steps import deeds_of
from amygdala_core.journal.verdicts.holds import hold_number
from amygdala_core.model.effect import Deed

_COMMAND, _NAMES = 2_000, 12


@dataclass(frozen=True)
class Copy:
    id: str  # copy-N
    folder: str  # its name in the folder of copies; empty once it has expired
    project: str
    step: int | None  # None: it holds what an undo replaced
    holds: tuple[str, ...]
    command: str
    deeds: tuple[Deed, ...]  # the actions that caused the loss, with their targets
    at: float
    size: int
    names: tuple[str, ...]  # the first few things that it holds
    count: int  # how many there are
    partial: bool  # some of the loss did not fit
    settled: bool  # the step's result came, and the loss did happen
    undone_at: float | None
    undone_by: str

    @property
    def number(self) -> int:
        return int(self.id.removeprefix("copy-"))


class Copies(Table):
    def add(
        self,
        folder: str,
        project: str,
        step: int | None,
        command: str,
        deeds: Iterable[Deed],
        at: float,
        *,
        size: int,
        names: Sequence[str],
        partial: bool = False,
    ) -> Copy:
        """Also links the holds that ended because this step went on, which they did at the same moment."""
        done = json.dumps([[deed.verb, deed.action, deed.names] for deed in deeds])
        with self._db.transaction():
            number = self._db.insert(
                "INSERT INTO copies (folder, project, step, command, deeds, at, size, names, count, partial)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                folder,
                project,
                step,
                excerpt(command, _COMMAND),
                done,
                at,
                size,
                json.dumps(names[:_NAMES]),
                len(names),
                partial,
            )
            if step is not None:
                self._db.change(
                    "INSERT OR IGNORE INTO copy_holds SELECT id, ? FROM holds"
                    " WHERE decided_at = ? AND +project = ? AND +state IN ('redeemed', 'proven')",
                    number,
                    at,
                    project,
                )
            return self._select("id = ?", number)[0]

    def link_hold(self, step: int) -> None:
        """For a step whose hold ended only after its copy was made."""
        self._db.change(
            "INSERT OR IGNORE INTO copy_holds SELECT hold, copies.id FROM copies JOIN steps ON steps.id = step"
            " WHERE step = ? AND hold IS NOT NULL",
            step,
        )

    def get(self, number: int) -> Copy | None:
        return next(iter(self._select("id = ?", number)), None)

    def of_step(self, step: int) -> Copy | None:
        return next(iter(self._select("step = ?", step)), None)

    def of_hold(self, hold: str) -> Copy | None:
        return next(iter(self._select("id = (SELECT copy FROM copy_holds WHERE hold = ?)", hold_number(hold))), None)

    def undoable_holds(self) -> list[str]:
        query = "SELECT hold FROM copy_holds JOIN copies ON copies.id = copy WHERE folder != '' AND undone_at IS NULL"
        return [f"hold-{row['hold']}" for row in self._db.rows(query)]

    def on_disk(self) -> list[Copy]:
        """Newest first."""
        return self._select("folder != '' ORDER BY id DESC")

    def undone(self, since: float = 0.0) -> list[Copy]:
        """The losses that somebody took back, oldest first. They stay on record after their contents expire."""
        return self._select("undone_at >= ? AND step IS NOT NULL ORDER BY undone_at, id", since)

    def settle(self, copy: Copy, size: int, names: Sequence[str]) -> None:
        self._db.change(
            "UPDATE copies SET settled = 1, size = ?, names = ?, count = ? WHERE id = ?",
            size,
            json.dumps(names[:_NAMES]),
            len(names),
            copy.number,
        )

    def remove(self, copy: Copy) -> None:
        with self._db.transaction():
            self._db.change("DELETE FROM copies WHERE id = ?", copy.number)
            self._db.change("DELETE FROM copy_holds WHERE copy = ?", copy.number)

    def expire(self, before: float, room: float) -> None:
        """Gives up those older than `before`, and the oldest of those that need more than `room` together."""
        over = self._db.rows(
            "SELECT id FROM (SELECT id, at, sum(size) OVER (ORDER BY id DESC) AS total FROM copies WHERE folder != '')"
            " WHERE at < ? OR total > ?",
            before,
            room,
        )
        for row in over:
            self._db.change("UPDATE copies SET folder = '' WHERE id = ?", row["id"])

    def folders(self) -> set[str]:
        return {row["folder"] for row in self._db.rows("SELECT folder FROM copies WHERE folder != ''")}

    def mark_undone(self, copy: Copy, who: str, at: float) -> None:
        self._db.change("UPDATE copies SET undone_at = ?, undone_by = ? WHERE id = ?", at, who, copy.number)

    def mark_restored(self, paths: Iterable[str], at: float) -> None:
        with self._db.transaction():
            for path in paths:
                self._db.insert("INSERT OR REPLACE INTO restored VALUES (?, ?)", path, at)

    def restored(self, paths: Iterable[str]) -> dict[str, float]:
        """When undo last put each of these back."""
        query = "SELECT * FROM restored WHERE path IN (SELECT value FROM json_each(?))"
        storable = [path.encode(errors="backslashreplace").decode() for path in paths]
        return {row["path"]: row["at"] for row in self._db.rows(query, json.dumps(storable))}

    def _select(self, condition: str, *values: object) -> list[Copy]:
        holds = "SELECT json_group_array(hold) FROM copy_holds WHERE copy = copies.id"
        return [
            _copy(row) for row in self._db.rows(f"SELECT *, ({holds}) AS holds FROM copies WHERE {condition}", *values)
        ]


def _copy(row: Row) -> Copy:
    return Copy(
        id=f"copy-{row['id']}",
        holds=tuple(f"hold-{number}" for number in json.loads(row["holds"])),
        deeds=deeds_of(row),
        names=tuple(json.loads(row["names"])),
        partial=bool(row["partial"]),
        settled=bool(row["settled"]),
        **{
            n: row[n] for n in ("folder", "project", "step", "command", "at", "size", "count", "undone_at", "undone_by")
        },
    )
