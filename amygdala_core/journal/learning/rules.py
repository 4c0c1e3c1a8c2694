"""Proposals, the versions of the rules, and the past that a change is rehearsed over."""

import dataclasses
import json
import re
from dataclasses import dataclass

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.database import Row, Table
from amygdala_core.journal.steps import deeds_of
from amygdala_core.model.effect import Cost, Deed, Kind, Target, Verb
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Tool
from amygdala_core.model.rule import PastStep, Proposal, ProposalState, Rehearsal, Rule, RuleKind, Traits, Version
from amygdala_core.model.verdict import Level

_TEXT = 1_000
_WINDOW = 5_000  # how far back a rehearsal looks, in steps and in findings
_DONE = (
    "SELECT steps.*, coalesce(copies.project, conversations.project) AS project, copies.id AS copy FROM steps"
    " CROSS JOIN conversations ON conversations.id = conversation LEFT JOIN copies ON copies.step = steps.id"
)


@dataclass(frozen=True)
class Done:
    """A past step."""

    id: int
    project: str
    at: float
    tool: Tool
    command: str
    deeds: tuple[Deed, ...]
    stopped: bool
    lost: bool  # something that git could not restore


def proposal_number(id: str) -> int:
    match = re.fullmatch(r"(?:proposal-?)?(\d{1,15})", id.strip().lower())
    if not match:
        raise AmygdalaError("invalid_arg", f"{id!r} is not a proposal's id, which looks like proposal-3")
    return int(match[1])


class Rules(Table):
    def get(self, id: str) -> Proposal:
        if found := self._select("id = ?", proposal_number(id)):
            return found[0]
        raise AmygdalaError("not_found", f"there is no {id}; `amygdala rules` lists them")

    def proposals(self) -> list[Proposal]:
        """Newest first."""
        return self._select("1 ORDER BY id DESC")

    def active(self) -> list[Proposal]:
        """In the order in which they took effect. Some may be past their expiry."""
        return self._select("state = 'active' ORDER BY version")

    def stamp(self) -> tuple[object, ...]:
        """Differs whenever the active rules do."""
        return tuple(self._db.row("SELECT version, at FROM rule_versions ORDER BY version DESC LIMIT 1") or ())

    def versions(self, id: str) -> list[Version]:
        rows = self._db.rows("SELECT * FROM rule_versions WHERE proposal = ? ORDER BY version", proposal_number(id))
        return [Version(row["version"], ProposalState(row["state"]), row["who"], row["at"]) for row in rows]

    def add(self, draft: Proposal) -> Proposal:
        """As proposed, under a new id."""
        number = self._db.insert(
            "INSERT INTO proposals (rule, loosens, state, title, cause, diff, rehearsal, author, created_at,"
            " expires_at) VALUES (?, ?, 'proposed', ?, ?, ?, ?, ?, ?, ?)",
            json.dumps(dataclasses.asdict(draft.rule)),
            draft.loosens,
            excerpt(draft.title, _TEXT),
            stored_cause(draft.cause),
            draft.diff,
            json.dumps(dataclasses.asdict(draft.rehearsal)),
            draft.author,
            draft.created_at,
            draft.expires_at,
        )
        return self.get(str(number))

    def move(self, proposal: Proposal, state: ProposalState, who: str, at: float) -> Proposal | None:
        """None if it is no longer as the caller saw it. Entering or leaving force makes a version."""
        number = proposal_number(proposal.id)
        with self._db.transaction():
            if not self._db.change(
                "UPDATE proposals SET state = ?, decided_by = ?, decided_at = ? WHERE id = ? AND state = ?",
                state,
                who,
                at,
                number,
                proposal.state,
            ):
                return None
            if ProposalState.ACTIVE in (state, proposal.state):
                version = self._db.insert("INSERT INTO rule_versions VALUES (NULL, ?, ?, ?, ?)", number, state, who, at)
                self._db.change("UPDATE proposals SET version = ? WHERE id = ? AND version = 0", version, number)
            return self.get(proposal.id)

    def expire(self, at: float) -> None:
        for proposal in self._select("state IN ('proposed', 'active') AND expires_at <= ?", at):
            self.move(proposal, ProposalState.EXPIRED, "guard", proposal.expires_at or at)

    def has_lesson(self, name: str) -> bool:
        return self._db.row("SELECT 1 FROM lessons WHERE name = ?", name) is not None

    def add_lesson(self, name: str) -> None:
        """Marks a cause as weighed, so that it is not rehearsed again."""
        self._db.insert("INSERT OR IGNORE INTO lessons VALUES (?)", name)

    def keep_traits(self, fingerprint: str, traits: Traits) -> None:
        if traits != self.traits(fingerprint):
            self._db.insert(
                "INSERT OR REPLACE INTO stake_traits VALUES (?, ?, ?, ?)",
                fingerprint,
                json.dumps(traits.bypass),
                traits.destination,
                traits.barred,
            )

    def traits(self, fingerprint: str) -> Traits:
        row = self._db.row("SELECT * FROM stake_traits WHERE fingerprint = ?", fingerprint)
        return Traits(tuple(json.loads(row["bypass"])), row["destination"], row["barred"]) if row else Traits()

    def step(self, id: int) -> Done:
        row = self._db.row(f"{_DONE} WHERE steps.id = ?", id) if 0 < id < 2**63 else None
        if row is None:
            raise AmygdalaError("not_found", f"there is no step {id} on record")
        return _done(row)

    def past_steps(self, project: str) -> list[Done]:
        """The latest, newest first; of every project if `project` is empty."""
        rows = self._db.rows(
            f"{_DONE} WHERE steps.id > (SELECT max(id) FROM steps) - ? ORDER BY steps.id DESC", _WINDOW
        )
        return [_done(row) for row in rows if project in ("", row["project"])]

    def past_findings(self, check: str, project: str, *, spoken: bool) -> list[PastStep]:
        rows = self._db.rows(
            "SELECT at, coalesce(command, message) FROM findings"
            " CROSS JOIN conversations ON conversations.id = findings.conversation LEFT JOIN steps ON steps.id = step"
            " WHERE findings.id > (SELECT max(id) FROM findings) - ? AND rule = ? AND spoken = ?"
            " AND ? IN ('', project) ORDER BY findings.id DESC",
            _WINDOW,
            check,
            spoken,
            project,
        )
        return [PastStep(*row) for row in rows]

    def _select(self, condition: str, *values: object) -> list[Proposal]:
        return [_proposal(row) for row in self._db.rows(f"SELECT * FROM proposals WHERE {condition}", *values)]


def stored_cause(cause: str) -> str:
    return excerpt(cause, _TEXT)


def _done(row: Row) -> Done:
    return Done(
        row["id"],
        row["project"],
        row["started"],
        Tool(row["tool"]),
        row["command"],
        deeds_of(row),
        row["level"] >= Level.HOLD,
        row["copy"] is not None,
    )


def _proposal(row: Row) -> Proposal:
    rule, rehearsal = json.loads(row["rule"]), json.loads(row["rehearsal"])
    rule.update(
        kind=RuleKind(rule["kind"]),
        targets=tuple(Target(**each | {"kind": Kind(each["kind"])}) for each in rule["targets"]),
        cost=None if rule["cost"] is None else Cost(rule["cost"]),
        verb=rule["verb"] and Verb(rule["verb"]),
        bypass=tuple(rule["bypass"]),
        paths=tuple(rule.get("paths", ())),
    )
    rehearsal.update(
        examples=tuple(PastStep(**each) for each in rehearsal["examples"]),
        must_catch=tuple(rehearsal["must_catch"]),
        lost=tuple(rehearsal["lost"]),
    )
    copied = ("title", "cause", "diff", "author", "created_at", "expires_at", "version", "decided_by", "decided_at")
    return Proposal(
        id=f"proposal-{row['id']}",
        rule=Rule(**rule),
        loosens=bool(row["loosens"]),
        state=ProposalState(row["state"]),
        rehearsal=Rehearsal(**rehearsal),
        **{name: row[name] for name in copied},
    )
