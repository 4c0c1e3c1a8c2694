"""Steps: what each did, what it showed the agent, and how it ended."""

import hashlib
import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from amygdala_core.config.redaction import excerpt, redact
from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.database import Row, Table
from amygdala_core.model.effect import Deed, Effect, Kind, Target, Verb
from amygdala_core.model.event import Call, Outcome, Tool
from amygdala_core.model.verdict import Level

# These bounds keep an ordinary step under 1 kB.
_COMMAND, _OUTPUT = 300, 200
_DEEDS, DEED_NAMES, _LOOKS = 40, 20, 200
_OVERLAPPING = 32  # how many steps of one conversation may run at once
_SOUGHT, _SEEKS = 50, "instr(lower(replace(pattern, '\\', '')), ?)"


@dataclass(frozen=True)
class Step:
    id: int
    number: int  # within its conversation
    turn: int
    tool: Tool
    command: str
    deeds: tuple[Deed, ...]
    level: Level
    carries: bool  # it put someone else's uncommitted work into a commit or a stash
    started: float
    outcome: Outcome
    output: str


@dataclass(frozen=True)
class Look:
    """Something that a finished step showed the agent."""

    shows: str
    target: Target
    pattern: str
    at: float
    step: int  # its number
    command: str


class Steps(Table):
    def begin(
        self,
        conversation: Conversation,
        call: Call,
        effects: Sequence[Effect],
        level: Level,
        at: float,
        *,
        hold: int | None = None,
        carries: bool = False,
    ) -> int:
        """A stopped step is recorded as over at once, with no deeds and no looks."""
        stopped = level >= Level.HOLD
        effects = () if stopped else effects
        command, deeds = excerpt(call.describe(), _COMMAND), _deeds(effects)
        with self._db.transaction():
            last = self._db.row(
                "SELECT number FROM steps WHERE conversation = ? ORDER BY id DESC LIMIT 1", conversation.id
            )
            step = self._db.insert(
                "INSERT INTO steps (conversation, number, turn, call, tool, command, deeds, level, hold, carries,"
                " started, ended) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                conversation.id,
                last["number"] + 1 if last else 1,
                conversation.turn,
                call_key(call),
                call.tool,
                command,
                deeds,
                int(level),
                hold,
                carries,
                at,
                at if stopped else None,
            )
            seen = [(effect, target) for effect in effects if effect.shows for target in effect.targets]
            for effect, target in seen[:_LOOKS]:
                target = storable(target)
                self._db.insert(
                    "INSERT OR IGNORE INTO looks VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    conversation.id,
                    effect.shows,
                    target.name,
                    target.scope,
                    excerpt(effect.pattern, _COMMAND),
                    step,
                    target.kind,
                    target.ref,
                )
        return step

    def running(self, conversation: int, call: Call) -> Step | None:
        """The step that a result belongs to. Of equal calls with no id, the latest: some never get a result."""
        row = self._db.row(
            "SELECT * FROM steps INDEXED BY steps_running WHERE conversation = ? AND call = ? AND ended IS NULL"
            " ORDER BY id DESC LIMIT 1",
            conversation,
            call_key(call),
        )
        return step_from(row) if row else None

    def finish(self, step: int, outcome: Outcome, output: str, at: float, *, looked: bool) -> None:
        self._db.change(
            "UPDATE steps SET ended = ?, outcome = ?, output = ?, looked = ?, call = '' WHERE id = ?",
            at,
            outcome,
            excerpt(output, _OUTPUT),
            looked,
            step,
        )

    def acting_at(self, conversation: int, moment: float, slack: float = 0.0) -> list[Step]:
        """The finished steps that could have changed something between `moment` and `slack` seconds later."""
        rows = self._db.rows(
            "SELECT * FROM (SELECT * FROM steps INDEXED BY steps_by_end WHERE conversation = ? AND ended >= ?"
            " AND deeds != '[]' ORDER BY ended LIMIT ?) WHERE started <= ?",
            conversation,
            moment,
            _OVERLAPPING,
            moment + slack,
        )
        return [step_from(row) for row in rows]

    def recent(self, conversation: int, limit: int, before: int = sys.maxsize) -> list[Step]:
        """Newest first, of those with an id below `before`."""
        sql = "SELECT * FROM steps WHERE conversation = ? AND id < ? ORDER BY id DESC LIMIT ?"
        return [step_from(row) for row in self._db.rows(sql, conversation, before, limit)]

    def since_same(self, conversation: int, step: Step, limit: int) -> list[Step] | None:
        """The steps since the last one with this command in this turn; None if it is not among the last `limit`."""
        row = self._db.row(
            "SELECT number FROM (SELECT number, turn, command FROM steps WHERE conversation = ? AND id < ?"
            " ORDER BY id DESC LIMIT ?) WHERE command = ? AND turn = ? ORDER BY number DESC",
            *(conversation, step.id, limit, step.command, step.turn),
        )
        return self.recent(conversation, step.number - row["number"] - 1, step.id) if row else None

    def that_did(self, conversation: int, actions: Sequence[str], after: int, limit: int) -> list[Step]:
        """Newest first, of those with an id above `after` that worked and had one of these actions."""
        did = " OR ".join(["instr(deeds, ?)"] * len(actions))
        sql = f"SELECT * FROM steps WHERE conversation = ? AND id > ? AND outcome = 'worked' AND ({did})"
        rows = self._db.rows(f"{sql} ORDER BY id DESC LIMIT ?", conversation, after, *map(json.dumps, actions), limit)
        return [step_from(row) for row in rows]

    def looks(
        self, conversation: int, shows: Iterable[str], names: Iterable[str] | None = None, seeking: Iterable[str] = ()
    ) -> list[Look]:
        """Newest first, and of equal looks only the last.

        With `names`, only the looks at targets of those names. With `seeking`, looks may be left out whose pattern
        has none of those words, apart from case and backslashes.
        """
        values, conditions = [json.dumps(list(shows))], ""
        if names is not None:
            values.append(json.dumps(list(names)))
            conditions += " AND name IN (SELECT value FROM json_each(?))"
        words = {word.lower().replace("\\", "") for word in seeking}
        if 0 < len(words) <= _SOUGHT and all(map(str.isascii, words)):  # SQLite knows the case of no other letter
            values += words
            conditions += f" AND ({' OR '.join([_SEEKS] * len(words))})"
        rows = self._db.rows(
            "SELECT looks.*, max(ended) AS ended, number, command FROM looks CROSS JOIN steps ON steps.id = step"
            f" WHERE looks.conversation = ? AND shows IN (SELECT value FROM json_each(?)){conditions} AND looked"
            " GROUP BY shows, name, scope, pattern, kind, ref ORDER BY step DESC LIMIT 2000",
            conversation,
            *values,
        )
        return [
            Look(
                row["shows"],
                Target(Kind(row["kind"]), row["name"], row["scope"], row["ref"]),
                row["pattern"],
                row["ended"],
                row["number"],
                row["command"],
            )
            for row in rows
        ]


def storable(target: Target) -> Target:
    """An address or a resource's name may hold a password."""
    if target.kind is Kind.PATH:
        return target
    return Target(target.kind, redact(target.name), redact(target.scope), target.ref)


def call_key(call: Call) -> str:
    return call.id or hashlib.sha256(call.describe().encode(errors="replace")).hexdigest()[:16]


def _deeds(effects: Sequence[Effect]) -> str:
    names: dict[tuple[Verb, str], dict[str, None]] = {}
    for effect in effects:
        if effect.verb is not Verb.READ:
            known = names.setdefault((effect.verb, effect.action), {})
            known.update(dict.fromkeys(storable(target).name for target in effect.targets[:DEED_NAMES]))
    deeds = [[verb, action, list(known)[:DEED_NAMES]] for (verb, action), known in names.items()]
    return json.dumps(deeds[:_DEEDS], separators=(",", ":"))


def deeds_of(row: Row) -> tuple[Deed, ...]:
    return tuple(Deed(Verb(verb), action, tuple(names)) for verb, action, names in json.loads(row["deeds"]))


def step_from(row: Row) -> Step:
    return Step(
        row["id"],
        row["number"],
        row["turn"],
        Tool(row["tool"]),
        row["command"],
        deeds_of(row),
        Level(row["level"]),
        bool(row["carries"]),
        row["started"],
        Outcome(row["outcome"]),
        row["output"],
    )
