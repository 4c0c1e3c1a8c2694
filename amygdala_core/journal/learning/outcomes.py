"""How each flag turned out. A flag is a hold with all its attempts, or a finding with its repeats in one turn."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.database import Row, Table
from amygdala_core.model.verdict import Level, PastFinding, Scored

USEFUL, FALSE_ALARM = "useful", "false_alarm"
_NEWS = ("context", "config")  # said to the agent, but no check's finding
_REASON = 300
_BATCH = 1_000  # hooks wait while one is enrolled
_FLAGS = (
    "SELECT outcomes.*, turn, level, message FROM outcomes LEFT JOIN findings ON findings.id = outcomes.finding WHERE "
)


@dataclass(frozen=True)
class Tally:
    fired: int = 0
    useful: int = 0  # by a person's vote, or else by what happened next
    false_alarms: int = 0
    model_useful: int = 0
    model_false_alarms: int = 0


class Outcomes(Table):
    def caught_up(self) -> Self:
        """Enrols all that is new."""
        while self.enrol() == _BATCH:
            pass
        return self

    def enrol(self, limit: int = _BATCH) -> int:
        """Makes flags of new holds and findings, and returns how many it read. With none, it writes nothing."""
        if not (self._new_holds(1) or self._new_findings(1)):
            return 0
        with self._db.transaction():
            holds = self._new_holds(limit)
            for hold in holds:
                self._add(hold["rule"], f"hold-{hold['id']}", hold["id"], hold["conversation"], hold["opened_at"], True)
            findings = self._new_findings(limit - len(holds))  # none before their holds are in
            for finding in findings:
                flag = None if finding["rule"] in _NEWS else self._flag_for(finding)
                self._db.insert("INSERT INTO finding_outcomes VALUES (?, ?)", finding["id"], flag)
        return len(holds) + len(findings)

    def _new_holds(self, limit: int) -> list[Row]:
        return self._db.rows(
            "SELECT id, conversation, opened_at, json_extract(shown, '$.rule') AS rule FROM holds"
            " WHERE id > (SELECT coalesce(max(hold), 0) FROM outcomes WHERE hold IS NOT NULL) ORDER BY id LIMIT ?",
            limit,
        )

    def _new_findings(self, limit: int) -> list[Row]:
        return self._db.rows(
            "SELECT findings.*, steps.hold AS step_hold FROM findings LEFT JOIN steps ON steps.id = step"
            " WHERE findings.id > (SELECT coalesce(max(finding), 0) FROM finding_outcomes)"
            " ORDER BY findings.id LIMIT ?",
            limit,
        )

    def _flag_for(self, finding: Row) -> int:
        rule, holds = finding["rule"], finding["level"] >= Level.HOLD
        hold = finding["hold"] if holds else None
        # The judge's objection is stored as unspoken when its hold was released while the agent waited.
        if holds and hold is None and self._find(rule, f"hold-{finding['step_hold']}"):
            hold = finding["step_hold"]
        same = ascii([finding[column] for column in ("conversation", "turn", "spoken", "message")])
        subject = f"hold-{hold}" if hold else hashlib.sha256(same.encode()).hexdigest()[:16]
        flag = self._find(rule, subject) or self._add(
            rule, subject, hold, finding["conversation"], finding["at"], finding["spoken"]
        )
        self._db.change(
            "UPDATE outcomes SET finding = ?, step = ? WHERE id = ? AND finding IS NULL",
            finding["id"],
            finding["step"],
            flag,
        )
        return flag

    def _find(self, rule: str, subject: str) -> int | None:
        row = self._db.row("SELECT id FROM outcomes WHERE subject = ? AND rule = ?", subject, rule)
        return row["id"] if row else None

    def _add(self, rule: str, subject: str, hold: int | None, conversation: int, at: float, spoken: bool) -> int:
        return self._db.insert(
            "INSERT INTO outcomes (rule, subject, hold, conversation, at, spoken, vote)"
            " VALUES (?, ?, ?, ?, ?, ?, coalesce((SELECT vote FROM holds WHERE id = ?), ''))",
            rule,
            subject,
            hold,
            conversation,
            at,
            spoken,
            hold,
        )

    def pending(self, limit: int) -> list[PastFinding]:
        """Those that have waited longest for a look."""
        return self._flags("pending ORDER BY looked, outcomes.id LIMIT ?", limit)

    def settle(self, flag: PastFinding, outcome: str, shown: str) -> None:
        self._db.change("UPDATE outcomes SET outcome = ?, shown = ?, pending = 0 WHERE id = ?", outcome, shown, flag.id)

    def defer(self, flag: PastFinding, at: float) -> None:
        self._db.change("UPDATE outcomes SET looked = ? WHERE id = ?", at, flag.id)

    def vote(self, flag: PastFinding, vote: str, who: str, at: float) -> None:
        self._db.change("UPDATE outcomes SET vote = ?, voter = ?, voted_at = ? WHERE id = ?", vote, who, at, flag.id)

    def label(self, flag: PastFinding, label: str, model: str, reason: str) -> None:
        self._db.change(
            "UPDATE outcomes SET model_label = ?, model = ?, model_reason = ? WHERE id = ?",
            label,
            model,
            excerpt(reason, _REASON),
            flag.id,
        )

    def of_findings(self, findings: Iterable[int]) -> dict[int, PastFinding]:
        rows = self._db.rows(
            "SELECT link.finding AS asked, outcomes.*, turn, level, message FROM json_each(?)"
            " CROSS JOIN finding_outcomes AS link ON link.finding = value"
            " CROSS JOIN outcomes ON outcomes.id = link.outcome LEFT JOIN findings ON findings.id = outcomes.finding",
            json.dumps(list(findings)),
        )
        return {row["asked"]: _flag(row) for row in rows}

    def of_hold(self, hold: int) -> list[PastFinding]:
        """One for each check that objected."""
        return self._flags("outcomes.hold = ? ORDER BY outcomes.id", hold)

    def in_shadow(self, check: str, limit: int) -> list[PastFinding]:
        """Newest first."""
        return self._flags("outcomes.rule = ? AND outcomes.spoken = 0 ORDER BY outcomes.id DESC LIMIT ?", check, limit)

    def unread(self, limit: int) -> list[PastFinding]:
        """Those that no person and no model has labelled, newest first. Hard rules are not up for review."""
        return self._flags(
            "vote = '' AND model_label = '' AND outcomes.rule NOT LIKE 'hard.%' ORDER BY outcomes.at DESC LIMIT ?",
            limit,
        )

    def tallies(self) -> dict[str, Tally]:
        worth = "coalesce(nullif(vote, ''), shown)"
        rows = self._db.rows(
            f"SELECT rule, count(*), sum({worth} = ?), sum({worth} = ?), sum(model_label = ?), sum(model_label = ?)"
            " FROM outcomes INDEXED BY outcomes_tally GROUP BY rule",
            *(USEFUL, FALSE_ALARM) * 2,
        )
        return {row[0]: Tally(*row[1:]) for row in rows}

    def _flags(self, condition: str, *values: object) -> list[PastFinding]:
        return [_flag(row) for row in self._db.rows(_FLAGS + condition, *values)]


def _flag(row: Row) -> PastFinding:
    return PastFinding(
        row["rule"],
        Level(row["level"] or Level.HOLD),
        row["message"] or "",
        row["id"],
        row["hold"],
        row["step"],
        row["conversation"],
        row["turn"] or 0,
        row["at"],
        bool(row["spoken"]),
        bool(row["pending"]),
        Scored(row["outcome"], row["vote"], row["model_label"], row["shown"], row["model"], row["model_reason"]),
    )
