"""Holds and verdicts as JSON for programs. These shapes are public: add fields, never change one."""

from datetime import UTC, datetime

from amygdala_core.ledger.times import format_time
from amygdala_core.model.hold import Hold
from amygdala_core.model.verdict import Verdict


def timestamp(moment: float | None) -> str | None:
    return None if moment is None else format_time(datetime.fromtimestamp(moment, UTC))


def hold_json(hold: Hold) -> dict[str, object]:
    case = hold.case
    return {
        "id": hold.id,
        "revision": hold.revision,
        "state": str(hold.state),
        "project": hold.project,
        "agent": hold.agent,
        "rule": case.rule,
        "command": case.command,
        "cwd": case.cwd,
        "cost": str(case.cost),
        "doubt": str(case.doubt),
        "loss": case.loss,
        "targets": [target.name for stake in case.stakes for target in stake.targets],
        "requirements": [
            {
                "evidence": str(each.evidence),
                "met": each.met,
                "text": each.text,
                "detail": each.detail,
                "hint": each.hint,
            }
            for each in case.requirements
        ],
        "attempts": [{"at": timestamp(each.at), "command": each.command} for each in hold.attempts],
        "waiting": hold.waiting_until is not None,
        "opened_at": timestamp(hold.opened_at),
        "decided_at": timestamp(hold.decided_at),
        "decided_by": hold.decided_by or None,
        "reason": hold.reason or None,
        "citation": case.citation or None,
        "question": hold.question or None,
        "incident": hold.incident or None,
        "machine": hold.machine or None,
    }


def verdict_json(verdict: Verdict) -> dict[str, object]:
    return {
        "verdict": str(verdict.level),
        "message": verdict.message,
        "findings": [
            {"check": each.check, "verdict": str(each.level), "message": each.message} for each in verdict.findings
        ],
    }
