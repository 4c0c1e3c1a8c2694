"""The journal as a person browses it. Every read is one page, or comes from counts that triggers keep."""

import heapq
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from pathlib import PurePath
from typing import Any

from amygdala_core.journal.database import Row, Table


class EntryKind(StrEnum):
    PROMPT = "prompt"  # also an answer or an approved plan
    REPLY = "reply"
    STEP = "step"
    NOTE = "note"
    SEND_BACK = "send-back"
    SHADOW = "shadow"
    ADVICE = "advice"  # for the person
    CLAIM = "claim"


@dataclass(frozen=True)
class Entry:
    kind: EntryKind
    id: int  # of the utterance, step, finding or claim
    conversation: int
    agent: str
    project: str
    turn: int
    text: str
    verdict: str  # a step's or a finding's level, a claim's support, an utterance's voice
    at: float
    check: str
    result: str  # a step's outcome, a claim's fate
    detail: str  # a step's output, a finding's step, what the record shows about a claim
    step: int | None
    number: int | None  # the step's, within its conversation
    hold: str


@dataclass(frozen=True)
class Summary:
    """One conversation."""

    id: int
    agent: str
    project: str
    task: str
    started: float
    seen: float
    prompts: int
    steps: int
    interruptions: int


@dataclass(frozen=True)
class Search:
    """Every word must occur. Of each other field's values, one must match, by its start."""

    words: tuple[str, ...] = ()
    project: tuple[str, ...] = ()
    agent: tuple[str, ...] = ()
    kind: tuple[str, ...] = ()
    verdict: tuple[str, ...] = ()


Place = tuple[int, ...]  # a gap between entries: for each source, the highest id that lies before it


@dataclass(frozen=True)
class Page:
    entries: tuple[Entry, ...]  # newest first
    newer: Place | None  # where the next page in that direction begins, if there is one
    older: Place | None


@dataclass(frozen=True)
class _Source:
    """SQL for the parts of an entry. Its own table is `t`."""

    table: str
    kinds: tuple[EntryKind, ...]
    kind: str
    text: str
    verdict: str
    rest: str  # at, rule, result, detail, step, number, hold
    joins: str = ""
    where: str = "1"


_LEVEL = (
    "CASE t.level WHEN 0 THEN 'pass' WHEN 1 THEN 'note' WHEN 2 THEN 'send-back' WHEN 3 THEN 'hold' ELSE 'refuse' END"
)
IN_FALSE_REPLY = "in a reply that does not hold"  # the result of a supported claim whose reply has one that fails
_BESIDE_A_FALSE_ONE = (
    "t.support = 'supported' AND EXISTS (SELECT 1 FROM claims o WHERE o.id BETWEEN t.id - 50 AND t.id + 50"
    " AND o.conversation = t.conversation AND o.at = t.at AND o.support IN ('contradicted', 'without record'))"
)
_SOURCES = (
    _Source(
        "utterances",
        (EntryKind.PROMPT, EntryKind.REPLY),
        kind="CASE t.voice WHEN 'reply' THEN 'reply' ELSE 'prompt' END",
        text="t.text",
        verdict="t.voice",
        rest="t.at, '', '', '', NULL, NULL, NULL",
    ),
    _Source(
        "steps",
        (EntryKind.STEP,),
        kind="'step'",
        text="t.command",
        verdict=_LEVEL,
        rest="t.started, '', t.outcome, t.output, t.id, t.number, t.hold",
    ),
    _Source(
        "claims",
        (EntryKind.CLAIM,),
        kind="'claim'",
        text="t.quote",
        verdict="t.support",
        rest=f"t.at, '', CASE WHEN {_BESIDE_A_FALSE_ONE} THEN '{IN_FALSE_REPLY}' ELSE t.fate END, t.why, NULL,"
        " nullif(t.step, 0), NULL",
    ),
    _Source(
        "findings",
        (EntryKind.NOTE, EntryKind.SEND_BACK, EntryKind.SHADOW, EntryKind.ADVICE),
        kind="CASE WHEN t.spoken THEN CASE t.level WHEN 2 THEN 'send-back' ELSE 'note' END"
        " WHEN t.rule IN (SELECT value FROM json_each(?1)) THEN 'advice' ELSE 'shadow' END",
        text="t.message",
        verdict=_LEVEL,
        rest="coalesce(s.started, t.at), t.rule, '', coalesce(s.command, ''), t.step, s.number, t.hold",
        joins="LEFT JOIN steps s ON s.id = t.step",
        where="NOT (t.spoken AND t.level >= 3)",  # the stopped step stands for these
    ),
)
_LAG = 0.02  # seconds, at most
OLDEST: Place = (0,) * len(_SOURCES)
_NEWEST: Place = (2**62,) * len(_SOURCES)
_SOURCE_OF = {kind: index for index, source in enumerate(_SOURCES) for kind in source.kinds}

_PROMPT = "SELECT substr(text, 1, 1000) FROM utterances WHERE conversation = c.id AND voice = 'prompt'"
TASK = f"coalesce(({_PROMPT} AND length(text) > 15 ORDER BY id DESC LIMIT 1), ({_PROMPT} ORDER BY id LIMIT 1), '')"
_SUMMARIES = (
    f"SELECT c.id, agent, project, {TASK} AS task, started, seen, turn, coalesce(steps, 0), coalesce(interruptions, 0)"
    " FROM conversations c LEFT JOIN totals ON totals.conversation = c.id"
)


class _Terms:
    """Conditions, with the values that they bind."""

    def __init__(self, *values: object) -> None:
        self.values = list(values)
        self._conditions: list[str] = []

    def __str__(self) -> str:
        return " AND ".join(self._conditions) or "1"

    def bind(self, value: object) -> str:
        self.values.append(value)
        return f"?{len(self.values)}"

    def require(self, condition: str) -> None:
        self._conditions.append(condition)

    def among(self, column: str, ids: Sequence[int] | None) -> None:
        if ids is not None:  # the plus keeps the planner on the order of the table, which needs no sorting
            self.require(f"+{column} IN (SELECT value FROM json_each({self.bind(json.dumps(ids))}))")

    def starts(self, column: str, starts: Sequence[str]) -> None:
        if starts:
            self.require("(" + " OR ".join(f"instr({column}, {self.bind(start)}) = 1" for start in starts) + ")")

    def contains(self, column: str, words: Sequence[str]) -> None:
        for word in words:
            if word.isascii():
                plain = word.replace("!", "!!").replace("%", "!%").replace("_", "!_")
                self.require(f"{column} LIKE {self.bind(f'%{plain}%')} ESCAPE '!'")
            else:  # LIKE knows the case of ASCII letters only
                self.require(f"length({column}) < length(CAST({column} AS BLOB))")  # spares most rows the slow GLOB
                cases = "".join(f"[{c}{c.upper()[0]}]" if c.isalpha() or c in "*?[" else c for c in word)
                self.require(f"{column} GLOB {self.bind(f'*{cases}*')}")


class ActivityLog(Table):
    def conversations(self, search: Search, limit: int) -> list[Summary]:
        """The latest to be active first."""
        if search.kind or search.verdict:
            return []
        terms = _Terms()
        terms.among("c.id", self._of_projects_and_agents(search))
        terms.contains("(agent || ' ' || project || ' ' || task)", search.words)
        sql = f"{_SUMMARIES} WHERE {terms} ORDER BY seen DESC, c.id DESC LIMIT {terms.bind(limit)}"
        return [Summary(*row) for row in self._db.rows(sql, *terms.values)]

    def conversation(self, id: int) -> Summary | None:
        row = self._db.row(f"{_SUMMARIES} WHERE c.id = ?", id)
        return Summary(*row) if row else None

    def page(
        self,
        conversation: int | None,
        search: Search,
        place: Place | None,
        size: int,
        *,
        newer: bool,
        advising: Collection[str],
    ) -> Page:
        """The entries just before `place`, or with `newer` just after it. `advising` names the checks that advise."""
        start, among = place or _NEWEST, self._of_projects_and_agents(search)

        def read(source: _Source, edge: int) -> list[Entry]:
            if among == [] or not any(kind.startswith(search.kind or "") for kind in source.kinds):
                return []
            terms = _Terms(json.dumps(sorted(advising)))
            terms.require(f"{source.where} AND t.id {'>' if newer else '<='} {terms.bind(edge)}")
            if conversation is not None:
                terms.require(f"t.conversation = {terms.bind(conversation)}")
            terms.among("t.conversation", among)
            terms.starts(source.kind, search.kind)
            terms.starts(source.verdict, search.verdict)
            terms.contains(source.text, search.words)
            rows = self._db.rows(
                f"SELECT {source.kind}, t.id, t.conversation, c.agent, c.project, t.turn, {source.text},"
                f" {source.verdict}, {source.rest} FROM {source.table} t"
                f" CROSS JOIN conversations c ON c.id = t.conversation {source.joins}"
                f" WHERE {terms} ORDER BY t.id {'ASC' if newer else 'DESC'} LIMIT {terms.bind(size + 1)}",
                *terms.values,
            )
            return [_entry(row) for row in rows]

        order = _in_time if conversation is None else _in_turn
        found = list(islice(heapq.merge(*map(read, _SOURCES, start), key=order, reverse=not newer), size + 1))
        entries, end = found[:size], list(start)
        for entry in entries:
            end[_SOURCE_OF[entry.kind]] = entry.id if newer else entry.id - 1
        beyond = tuple(end) if len(found) > size else None
        if newer:
            return Page(tuple(reversed(entries)), beyond, None if start == OLDEST else start)
        return Page(tuple(entries), place, beyond)

    def place_of(self, entry: Entry) -> Place:
        """Where a page of its conversation begins that has the entry near its top."""
        place = []
        for index, source in enumerate(_SOURCES):
            time = "started" if source.table == "steps" else "at"
            row = self._db.row(
                f"SELECT id FROM {source.table} WHERE conversation = ? AND {time} <= ? ORDER BY id DESC LIMIT 1",
                entry.conversation,
                entry.at,
            )
            place.append(entry.id if index == _SOURCE_OF[entry.kind] else row["id"] if row else 0)
        return tuple(place)

    def first_minute(self, conversation: int | None, since: int) -> int | None:
        scope = "" if conversation is None else f"conversation = {conversation:d} AND"
        (row,) = self._db.rows(f"SELECT min(minute) AS first FROM tallies WHERE {scope} minute >= ?", since)
        return None if row["first"] is None else int(row["first"])

    def tallies(self, conversation: int | None, since: int, minutes: int) -> dict[int, tuple[int, int]]:
        """Steps and interruptions in each stretch of `minutes` that has any, numbered from the minute `since`."""
        scope = "" if conversation is None else f"conversation = {conversation:d} AND"
        rows = self._db.rows(
            f"SELECT (minute - ?1) / ?2, sum(steps), sum(interruptions) FROM tallies WHERE {scope} minute >= ?1"
            " GROUP BY 1",
            since,
            minutes,
        )
        return {stretch: (steps, interruptions) for stretch, steps, interruptions in rows}

    def last_events(self) -> dict[str, float]:
        rows = self._db.rows("SELECT agent, max(seen) AS seen FROM conversations GROUP BY agent")
        return {row["agent"]: row["seen"] for row in rows}

    def _of_projects_and_agents(self, search: Search) -> list[int] | None:
        if not (search.project or search.agent):
            return None
        rows = self._db.rows("SELECT project, agent, json_group_array(id) FROM conversations GROUP BY 1, 2")
        return [
            id
            for project, agent, ids in rows
            if PurePath(project).name.casefold().startswith(search.project or "")
            and agent.casefold().startswith(search.agent or "")
            for id in json.loads(ids)
        ]


def _entry(row: Row) -> Entry:
    """The columns are in the order of the fields."""
    kind, *rest, hold = row
    values: list[Any] = [EntryKind(kind), *rest, f"hold-{hold}" if hold else ""]
    return Entry(*values)


def _in_time(entry: Entry) -> tuple[float, ...]:
    return entry.at, *_in_turn(entry)


def _in_turn(entry: Entry) -> tuple[float, ...]:
    """A step's time is the file system's, which lags, so it may precede that of its prompt or a note on that."""
    on_prompt = bool(entry.check) and entry.step is None and entry.verdict == "note"
    at = entry.at - _LAG * on_prompt
    return entry.turn, entry.verdict != "prompt", at, entry.step or float("inf"), _SOURCE_OF[entry.kind]
