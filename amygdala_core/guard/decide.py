"""From findings to a decision: releases overrule objections, and of the rest the strictest wins. It only reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from amygdala_core.guard.checking import Found, settled_by_checks
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.holds import briefing, endings
from amygdala_core.guard.holds.endings import Ending
from amygdala_core.guard.holds.releases import Cover, cover
from amygdala_core.model.event import Point
from amygdala_core.model.hold import Hold, Objection
from amygdala_core.model.verdict import Finding, Level, Verdict


@dataclass(frozen=True)
class Decision:
    facts: Facts
    found: Found
    verdict: Verdict  # of a stopped step, it lacks the message, which names a hold that is yet to be filed
    cover: Cover | None = None  # how releases bear on the objections, if there are any
    endings: Sequence[Ending] = ()  # of the holds about a step that now runs
    told: Sequence[Hold] = ()  # those of which the verdict brings news


def decide(facts: Facts, found: Found, resent: float | None) -> Decision:
    objections = [each for each in found.spoken if isinstance(each, Objection)]
    covered = cover(facts, objections, resent) if objections else None
    if covered and (standing := covered.standing):
        return Decision(facts, found, Verdict(max(each.level for each in standing), findings=standing), covered)
    ended = endings.by_running(facts, covered, settled_by_checks(facts)) if facts.event.point is Point.BEFORE else []
    decision = Decision(facts, found, Verdict(), covered, ended)
    if backs := [each for each in found.spoken if each.level is Level.SEND_BACK]:
        return replace(decision, verdict=sent_back(backs))
    if facts.event.point is Point.STOP or facts.setup.user.mode == "shadow":
        return decision
    over = {hold.id for hold in (*(each.hold for each in ended), *(covered.releases if covered else ()))}
    told = [hold for hold in facts.journal.holds.untold(facts.conversation.id) if hold.id not in over]
    return replace(decision, verdict=noted([*briefing.news(facts, told), *_one_note(facts, found)]), told=told)


def sent_back(findings: Sequence[Finding]) -> Verdict:
    return Verdict(Level.SEND_BACK, "\n".join(each.message for each in findings), findings=tuple(findings))


def noted(notes: Sequence[Finding]) -> Verdict:
    if not notes:
        return Verdict()
    return Verdict(Level.NOTE, "Amygdala: " + "\n".join(note.message for note in notes), findings=tuple(notes))


def _one_note(facts: Facts, found: Found) -> list[Finding]:
    """Never the same twice in a turn."""
    notes = [each for each in found.spoken if not isinstance(each, Objection)]
    if facts.setup.trouble and facts.event.point is Point.PROMPT:
        trouble = f"Costly steps are held until the user mends {facts.setup.trouble}"
        notes.insert(0, Finding("config", Level.NOTE, trouble))
    conversation, said = facts.conversation, facts.journal.findings.was_said
    return [note for note in notes if not said(conversation.id, note.message, conversation.turn)][:1]
