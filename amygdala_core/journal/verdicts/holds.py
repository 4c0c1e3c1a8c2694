"""Holds, their attempts, and who decided what. This table alone decides a release."""

import dataclasses
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.database import REPAIR, Database, JournalError, Row
from amygdala_core.model.effect import Cost, Kind, Target, Verb
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import Attempt, Case, Evidence, Hold, HoldState, PastStep, Requirement, Stake
from amygdala_core.model.verdict import Doubt

_ATTEMPTS_SHOWN = 20
_TEXT = 2_000
_RECENT = 200


def hold_number(hold: str) -> int:
    match = re.fullmatch(r"(?:hold-?)?(\d{1,15})", hold.strip().lower())
    if not match:
        raise AmygdalaError("invalid_arg", f"{hold!r} is not a hold's id, which looks like hold-12")
    return int(match[1])


class Holds:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, hold: str) -> Hold:
        found = self._select("id = ?", hold_number(hold))
        if not found:
            raise AmygdalaError(
                "not_found", f"there is no hold-{hold_number(hold)}; `amygdala holds` lists the open ones"
            )
        return found[0]

    def in_state(self, state: HoldState, project: str | None = None) -> list[Hold]:
        if project is None:
            return self._select("state = ? ORDER BY id", state)
        return self._select("state = ? AND project = ? ORDER BY id", state, project)

    def decided(self, limit: int) -> list[Hold]:
        return self._select(
            "decided_at IS NOT NULL AND +state NOT IN ('open', 'released') ORDER BY decided_at DESC, id DESC LIMIT ?",
            limit,
        )

    def latest(self, limit: int = 500) -> list[Hold]:
        return self._select("1 ORDER BY id DESC LIMIT ?", limit)

    def granted(self, conversation: int) -> list[Hold]:
        """Those released for the rest of this conversation."""
        return self._select(
            "for_conversation = 1 AND coalesce(opener, conversation) = ? AND +state != 'denied'", conversation
        )

    def untold(self, conversation: int) -> list[Hold]:
        """Those with a reviewer's decision or question that the agent has not heard."""
        return self._select("told = 0 AND conversation = ?", conversation)

    def of_step(self, step: int) -> list[Hold]:
        return self._select("id = (SELECT hold FROM steps WHERE id = ?)", step)

    def open_for(self, conversation: int) -> set[str]:
        """The ids of the open holds that it ran into, even if another conversation has since."""
        rows = self._db.rows(
            "SELECT id FROM holds WHERE state = 'open'"
            " AND (conversation = ?1 OR id IN (SELECT hold FROM findings WHERE conversation = ?1))",
            conversation,
        )
        return {f"hold-{row['id']}" for row in rows}

    def last_tried_in(self, hold: Hold) -> int:
        """The conversation of its latest attempt."""
        return int(self._db.rows("SELECT conversation FROM holds WHERE id = ?", hold_number(hold.id))[0][0])

    def whereabouts(self, hold: Hold) -> tuple[str, str, str] | None:
        """The agent of its latest attempt, that agent's own id for the conversation, and where that began."""
        sql = "SELECT c.agent, c.key, c.project FROM holds h JOIN conversations c ON c.id = conversation WHERE h.id = ?"
        row = self._db.row(sql, hold_number(hold.id))
        return (row["agent"], row["key"], row["project"]) if row else None

    def untouched_since(self, moment: float, *, seen: bool) -> list[Hold]:
        return self._select(
            "id IN (SELECT id FROM holds INDEXED BY holds_by_touch WHERE state IN ('open', 'released')"
            " AND seen = ? AND touched_at < ?)",
            seen,
            moment,
        )

    def revisions(self, since: float, project: str | None) -> set[tuple[str, int, float]]:
        """The id, revision and opening time of those that were decided lately, or are open without an incident."""
        rows = self._db.rows(
            "SELECT id, revision, opened_at FROM holds WHERE id IN ("
            " SELECT id FROM (SELECT id FROM holds WHERE decided_at >= ? ORDER BY decided_at DESC LIMIT ?)"
            " UNION SELECT id FROM holds INDEXED BY holds_without_incident"
            " WHERE state = 'open' AND incident = '' AND ledger != ''"
            ") AND ledger != '' AND project = coalesce(?, project)",
            since,
            _RECENT,
            project,
        )
        return {(f"hold-{row['id']}", row["revision"], row["opened_at"]) for row in rows}

    def redeemed_by(self, ticket: str, since: float) -> list[Hold]:
        return self._select(
            "decided_at >= ? AND +state = 'redeemed' AND id IN (SELECT hold FROM"
            " (SELECT * FROM decisions ORDER BY rowid DESC LIMIT ?) WHERE what = 'redeemed' AND reason = ?)",
            since,
            _RECENT,
            ticket,
        )

    def open(self, conversation: Conversation, project: str, case: Case, state: HoldState, at: float) -> Hold:
        with self._db.transaction():
            number = self._db.insert(
                "INSERT INTO holds (state, project, conversation, agent, shown, opened_at, touched_at, decided_at)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                state,
                project,
                conversation.id,
                conversation.agent,
                _encode(case),
                at,
                at,
                None if state is HoldState.OPEN else at,
            )
            self.attempt(number, case.command, at)
            return self.get(str(number))

    def join(self, hold: Hold, conversation: Conversation, case: Case, at: float) -> Hold:
        """One more attempt at the same effects. Only the opener's attempts renew what is shown of the evidence."""
        number, shown = hold_number(hold.id), hold.case
        renewed = dataclasses.replace(case, command=shown.command, cwd=shown.cwd, stakes=shown.stakes)
        with self._db.transaction():
            self._db.change(
                "UPDATE holds SET shown = iif(coalesce(opener, conversation) = ?1, ?2, shown),"
                " opener = coalesce(opener, conversation), conversation = ?1, touched_at = ?3 WHERE id = ?4",
                conversation.id,
                _encode(renewed),
                at,
                number,
            )
            self.attempt(number, case.command, at)
            return self.get(hold.id)

    def attempt(self, number: int, command: str, at: float) -> None:
        self._db.insert("INSERT INTO attempts VALUES (?, ?, ?)", number, at, excerpt(command, _TEXT))

    def show(self, hold: Hold, case: Case) -> None:
        """Updates what is shown of the evidence, which changes nothing about what a release allows."""
        self._db.change("UPDATE holds SET shown = ? WHERE id = ?", _encode(case), hold_number(hold.id))

    def decide(
        self,
        hold: Hold,
        state: HoldState,
        who: str,
        at: float,
        *,
        reason: str = "",
        for_conversation: bool = False,
        ticket: str = "",
    ) -> Hold | None:
        """None if the hold is no longer as the caller saw it. `ticket` names the call that redeems a release."""
        number, reason = hold_number(hold.id), excerpt(reason, _TEXT)
        told = state not in (HoldState.RELEASED, HoldState.DENIED)
        with self._db.transaction():
            if not self._db.change(
                "UPDATE holds SET state = ?, revision = revision + 1, decided_by = ?, reason = ?, decided_at = ?,"
                " seen = 1, touched_at = ?, for_conversation = ?, told = ? WHERE id = ? AND revision = ?",
                state,
                who,
                reason,
                at,
                at,
                for_conversation,
                told,
                number,
                hold.revision,
            ):
                return None
            self._log(number, at, who, state, ticket or reason)
            return self.get(hold.id)

    def ask(self, hold: Hold, question: str, who: str, at: float) -> None:
        number, question = hold_number(hold.id), excerpt(question, _TEXT)
        with self._db.transaction():
            self._db.change("UPDATE holds SET question = ?, asked_at = ?, told = 0 WHERE id = ?", question, at, number)
            self._log(number, at, who, "asked", question)

    def vote(self, hold: Hold, vote: str, who: str, at: float) -> None:
        with self._db.transaction():
            self._db.change("UPDATE holds SET vote = ? WHERE id = ?", vote, hold_number(hold.id))
            self._log(hold_number(hold.id), at, who, vote, "")

    def mark_seen(self, holds: Iterable[Hold], at: float) -> None:
        """Only the first sight counts, so a hold that is looked at and left does lapse."""
        numbers = json.dumps([hold_number(hold.id) for hold in holds])
        self._db.change(
            "UPDATE holds SET seen = 1, touched_at = ? WHERE id IN (SELECT value FROM json_each(?))"
            " AND +state = 'open' AND NOT seen",
            at,
            numbers,
        )

    def mark_told(self, hold: Hold) -> None:
        """Unless a reviewer has done more since the caller read it."""
        self._db.change(
            "UPDATE holds SET told = 1 WHERE id = ? AND revision = ? AND asked_at IS ? AND told = 0",
            hold_number(hold.id),
            hold.revision,
            hold.asked_at,
        )

    def link(self, hold: Hold, ledger: str, incident: str) -> None:
        self._db.change(
            "UPDATE holds SET ledger = ?, incident = ? WHERE id = ?", ledger, incident, hold_number(hold.id)
        )

    @contextmanager
    def waiting(self, hold: Hold, until: float) -> Iterator[None]:
        """Shows reviewers that an agent's call waits on this hold."""
        wait = self._db.insert(
            "INSERT INTO waits (hold, pid, until) VALUES (?, ?, ?)", hold_number(hold.id), os.getpid(), until
        )
        try:
            yield
        finally:
            self._db.change("DELETE FROM waits WHERE id = ? OR until < ?", wait, until - 86_400)

    def _log(self, number: int, at: float, who: str, what: str, reason: str) -> None:
        self._db.insert("INSERT INTO decisions VALUES (?, ?, ?, ?, ?)", number, at, who, what, reason)

    def _select(self, condition: str, *values: object) -> list[Hold]:
        rows = self._db.rows(f"SELECT * FROM holds WHERE {condition}", *values)
        try:
            return [self._hold(row) for row in rows]
        except (ValueError, LookupError, TypeError) as error:  # SQLite does not notice damage inside a value
            raise JournalError(self._db.path, f"it is corrupt (a hold is damaged); {REPAIR}") from error

    def _hold(self, row: Row) -> Hold:
        attempts = self._db.rows(
            "SELECT at, command FROM attempts WHERE hold = ? ORDER BY rowid DESC LIMIT ?", row["id"], _ATTEMPTS_SHOWN
        )
        waits = self._db.rows("SELECT * FROM waits WHERE hold = ?", row["id"]) if row["state"] == "open" else []
        copied = ("revision", "project", "agent", "opened_at", "decided_at", "decided_by", "reason", "question")
        return Hold(
            id=f"hold-{row['id']}",
            state=HoldState(row["state"]),
            case=_decode(row["shown"]),
            attempts=tuple(Attempt(*attempt) for attempt in reversed(attempts)),
            waiting_until=max((wait["until"] for wait in waits if _alive(wait["pid"])), default=None),
            in_dialog=row["state"] in ("open", "denied") and self._in_dialog(row),
            for_conversation=bool(row["for_conversation"]),
            **{name: row[name] for name in (*copied, "asked_at", "ledger", "incident", "vote")},
        )

    def _in_dialog(self, row: Row) -> bool:
        """A step that was stopped is over at once, so one that has not ended was left to the dialog."""
        last = "SELECT max(id) FROM steps WHERE conversation = ?"
        query = f"SELECT 1 FROM steps WHERE id = ({last}) AND hold = ? AND ended IS NULL"
        return self._db.row(query, row["conversation"], row["id"]) is not None


def _alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True


def _encode(case: Case) -> str:
    return json.dumps(dataclasses.asdict(case), separators=(",", ":"))


@lru_cache(maxsize=1024)
def _decode(text: str) -> Case:
    fields = json.loads(text)
    fields.update(
        cost=Cost(fields["cost"]),
        doubt=Doubt(fields["doubt"]),
        files=tuple(fields["files"]),
        steps=tuple(PastStep(**each) for each in fields.get("steps", ())),
        stakes=tuple(map(_stake, fields["stakes"])),
        requirements=tuple(
            Requirement(**{**each, "evidence": Evidence(each["evidence"])}) for each in fields["requirements"]
        ),
    )
    return Case(**fields)


def _stake(fields: dict[str, Any]) -> Stake:
    targets = tuple(Target(**{**each, "kind": Kind(each["kind"])}) for each in fields["targets"])
    return Stake(**{**fields, "verb": Verb(fields["verb"]), "cost": Cost(fields["cost"]), "targets": targets})
