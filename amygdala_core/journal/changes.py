"""What steps did to files and to HEAD, and what checkpoints do not cover. Paths are bytes, so that any name fits."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from amygdala_core.journal.database import Row, Table
from amygdala_core.model.change import Change, Kept, Standing, Version


@dataclass(frozen=True)
class HeadMove:
    step: int
    root: str
    before: str  # a commit, or empty if there was none
    after: str


@dataclass(frozen=True)
class Touch:
    """A change without its versions."""

    path: str
    step: int
    number: int  # the step's
    turn: int
    ignored: bool  # by git


class Changes(Table):
    """Lists come oldest first."""

    def add(self, conversation: int, changes: Iterable[Change]) -> None:
        """A step has one change for each path: a second extends the first."""
        with self._db.transaction():
            for each in changes:
                self._db.insert(
                    "INSERT INTO changes (conversation, turn, step, at, root, path, old, new, standing, committed,"
                    " shared) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (step, path)"
                    " DO UPDATE SET new = excluded.new, at = excluded.at, shared = max(shared, excluded.shared)",
                    conversation,
                    each.turn,
                    each.step,
                    each.at,
                    os.fsencode(each.root),
                    os.fsencode(each.path),
                    version_text(each.before),
                    version_text(each.after),
                    each.standing,
                    each.committed,
                    each.shared,
                )

    def share(self, step: int) -> None:
        """No result came for it, so nobody knows whether it ran."""
        self._db.change("UPDATE changes SET shared = 1 WHERE step = ?", step)

    def of_step(self, step: int) -> list[Change]:
        return self._select("step = ?", step)

    def of_turn(self, conversation: int, turn: int) -> list[Change]:
        return self._select("conversation = ? AND turn = ?", conversation, turn)

    def since(self, conversation: int, step: int = 0) -> list[Change]:
        """Those of the steps with a higher id."""
        return self._select("conversation = ? AND step > ?", conversation, step)

    def latest(self, conversation: int, step: int, limit: int) -> list[Touch]:
        """Newest first, of the steps with a higher id."""
        rows = self._db.rows(
            "SELECT path, step, number, changes.turn, standing FROM changes CROSS JOIN steps ON steps.id = step"
            " WHERE changes.conversation = ? AND step > ? ORDER BY step DESC LIMIT ?",
            conversation,
            step,
            limit,
        )
        return [Touch(os.fsdecode(row[0]), row[1], row[2], row[3], row[4] == Standing.IGNORED) for row in rows]

    def recent(self, conversation: int, limit: int) -> list[Change]:
        latest = "SELECT id FROM changes WHERE conversation = ? ORDER BY step DESC LIMIT ?"
        return self._select(f"id IN ({latest})", conversation, limit)

    def last_to(self, conversation: int, path: str) -> Change | None:
        latest = "SELECT max(id) FROM changes WHERE path = ? AND conversation = ?"
        return next(iter(self._select(f"id = ({latest})", os.fsencode(path), conversation)), None)

    def last_by_anyone(self, path: str) -> tuple[Change, bool] | None:
        """With whether its conversation has replied since."""
        row = self._db.row(
            "SELECT *, EXISTS (SELECT 1 FROM utterances AS said WHERE said.conversation = changes.conversation"
            " AND voice = 'reply' AND said.at >= changes.at) AS replied FROM changes WHERE path = ?"
            " ORDER BY id DESC LIMIT 1",
            os.fsencode(path),
        )
        return (_change(row), bool(row["replied"])) if row else None

    def any_of(self, paths: Iterable[str]) -> bool:
        """Whether a step of any conversation changed one of these files."""
        return any(self._db.row("SELECT 1 FROM changes WHERE path = ?", os.fsencode(path)) for path in paths)

    def last_step(self, conversation: int) -> int:
        """The id of the latest step that changed a file, or 0."""
        (row,) = self._db.rows("SELECT max(step) FROM changes WHERE conversation = ?", conversation)
        return row[0] or 0

    def turns(self, root: str) -> list[tuple[int, int]]:
        """Each conversation and turn that changed files in a project."""
        query = "SELECT conversation, turn FROM changes WHERE root = ? GROUP BY conversation, turn ORDER BY max(id)"
        return [(row["conversation"], row["turn"]) for row in self._db.rows(query, os.fsencode(root))]

    def add_move(self, conversation: int, turn: int, move: HeadMove) -> None:
        self._db.insert(
            "INSERT INTO head_moves VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (step) DO UPDATE SET new = excluded.new",
            move.step,
            conversation,
            turn,
            os.fsencode(move.root),
            move.before,
            move.after,
        )

    def moves(self, conversation: int, turn: int | None) -> list[HeadMove]:
        """Of one turn, or of all."""
        query = "SELECT * FROM head_moves WHERE conversation = ? AND turn = coalesce(?, turn) ORDER BY step"
        rows = self._db.rows(query, conversation, turn)
        return [HeadMove(row["step"], os.fsdecode(row["root"]), row["old"], row["new"]) for row in rows]

    def set_gaps(self, root: str, gaps: Mapping[str, str], at: float) -> None:
        self._db.insert("INSERT OR REPLACE INTO gaps VALUES (?, ?, ?)", os.fsencode(root), at, json.dumps(gaps))

    def gaps(self, root: str) -> dict[str, str]:
        """The files and folders that a project's latest checkpoint does not cover, each with the reason."""
        row = self._db.row("SELECT gaps FROM gaps WHERE root = ?", os.fsencode(root))
        return json.loads(row["gaps"]) if row else {}

    def _select(self, condition: str, *values: object) -> list[Change]:
        return [_change(row) for row in self._db.rows(f"SELECT * FROM changes WHERE {condition} ORDER BY id", *values)]


def _change(row: Row) -> Change:
    return Change(
        os.fsdecode(row["path"]),
        version_from(row["old"]),
        version_from(row["new"]),
        Standing(row["standing"]),
        row["committed"],
        bool(row["shared"]),
        os.fsdecode(row["root"]),
        row["step"],
        row["turn"],
        row["at"],
    )


def version_text(each: Version) -> str:
    return json.dumps([each.kept, each.digest, each.mode, each.size, each.modified, each.link, each.log])


def version_from(text: str) -> Version:
    kept, *rest = json.loads(text)
    return Version(Kept(kept), *rest)
