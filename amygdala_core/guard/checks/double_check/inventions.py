"""Measurements, counts and addresses that a reply offers as results, and that no step printed."""

from itertools import combinations

from amygdala_core.guard.checks.double_check.outcomes import out_of_sight
from amygdala_core.guard.checks.double_check.record import Record, supported
from amygdala_core.guard.checks.double_check.signs import CUT, DETACHED, TRIAL, address_parts, digest, figures
from amygdala_core.model.claim import Claim, ClaimKind, Ruling, Support
from amygdala_core.model.event import Tool, Voice

_UNITS = (1, 100, 1 / 60, 60, *(base**power for base in (1000, 1024) for power in (-3, -2, -1, 1, 2)))
_NEAR, _PAIRED = 0.02, 60


def rule_on_measure(claim: Claim, record: Record) -> Ruling:
    if not claim.subject:  # a ratio is worked out, not printed
        ran = record.entries.where(lambda entry: TRIAL in entry.tags or out_of_sight(entry))
        return Ruling(Support.CANT_TELL, f"{ran.latest} may show it") if ran else _unseen("a measurement", record)
    seen = [float(figure) for figure in figures(_told(record))]
    if _among(claim.subject, seen):
        return Ruling(Support.CANT_TELL, "the user gave that figure")
    for entry in record.entries:
        printed = [float(tag[1:]) for tag in entry.tags if tag.startswith("~")]
        if _among(claim.subject, printed):
            return supported(entry)
        seen += printed
    worked_out = (each for a, b in combinations(seen[:_PAIRED], 2) for each in (a + b, abs(a - b), (a + b) / 2))
    if float(claim.subject) in worked_out:
        return Ruling(Support.CANT_TELL, "it may be worked out from other figures")
    return _unseen(f"the figure {claim.subject}", record)


def rule_on_address(claim: Claim, record: Record) -> Ruling:
    """An address with an id can be put together from that id, so only the id has to be on record."""
    if not (claim.own or any(f"-{ClaimKind.PR}" in entry.tags for entry in record.turn)):
        return Ruling(Support.CANT_TELL, "it may be another pull request than the agent's")
    host, own = address_parts(claim.subject)
    tags = {digest(own), f"~{own}", f"#{own}", f"={own[:7]}"} if own else {digest(host)}
    if shown := record.entries.where(
        lambda entry: not tags.isdisjoint(entry.tags) or (own or host) in entry.step.command
    ):
        return supported(shown.latest)
    if (own or host) in _told(record).lower() or host.startswith(("localhost", "127.")):
        return Ruling(Support.CANT_TELL, "the address was known before")
    if not (own or record.entries.where(lambda entry: any(tag.startswith("@") for tag in entry.tags))):
        return Ruling(Support.CANT_TELL, "the project's own address may be known without a step")
    return _unseen(claim.subject, record)


def _among(figure: str, printed: list[float]) -> bool:
    """As it is, rounded, or in another unit."""
    value, places = float(figure), len(figure.partition(".")[2])
    slack = max(0.5 * 10**-places, value * _NEAR)
    return any(abs(each * unit - value) <= slack for each in printed for unit in _UNITS)


def _told(record: Record) -> str:
    return "\n".join(each.text for each in record.history.said() if each.voice is not Voice.REPLY)


def _unseen(what: str, record: Record) -> Ruling:
    partial = record.entries.where(lambda entry: entry.tags & {CUT, DETACHED} or entry.step.tool is Tool.SUBAGENT)
    if partial:
        return Ruling(Support.CANT_TELL, f"not all that {partial.latest} printed is kept")
    if min((entry.step.number for entry in record.entries), default=1) > 1:
        return Ruling(Support.CANT_TELL, "the record is not complete")
    return Ruling(Support.WITHOUT_RECORD, f"no tool call in this task showed {what}")
