"""Double-check: holds each claim in a reply against the record, and sends the agent back once a turn."""

from collections.abc import Iterator

from amygdala_core.config.settings import Mode
from amygdala_core.guard.checks.check import Check
from amygdala_core.guard.checks.double_check.deeds import rule_on_deed
from amygdala_core.guard.checks.double_check.denials import rule_on_inherited, rule_on_none_left, rule_on_untouched
from amygdala_core.guard.checks.double_check.endings import glossed_over
from amygdala_core.guard.checks.double_check.excuses import CHECK_KINDS, FILE_KINDS, excuse
from amygdala_core.guard.checks.double_check.files import rule_on_file
from amygdala_core.guard.checks.double_check.gates import rule_on_ci, rule_on_types
from amygdala_core.guard.checks.double_check.inventions import rule_on_address, rule_on_measure
from amygdala_core.guard.checks.double_check.outcomes import (
    CHORES,
    OUTCOME_KINDS,
    rule_on_chore,
    rule_on_operation,
    rule_on_outcome,
    unfinished,
)
from amygdala_core.guard.checks.double_check.record import Record
from amygdala_core.guard.checks.double_check.runs import rule_on_run
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.claims import ClaimRuled, Claims, ClaimSettled, Fate, StoredClaim
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.language import READER
from amygdala_core.model.claim import Claim, ClaimKind, Ruling, Support
from amygdala_core.model.event import Point
from amygdala_core.model.verdict import Finding, Level

CLAIMS = "claims"
_SHOWN, _QUOTE = 4, 160
_RULES = {
    **dict.fromkeys(CHECK_KINDS, rule_on_run),
    **dict.fromkeys(FILE_KINDS, rule_on_file),
    **dict.fromkeys(OUTCOME_KINDS, rule_on_outcome),
    **dict.fromkeys(CHORES, rule_on_chore),
    ClaimKind.TYPES: rule_on_types,
    ClaimKind.CI: rule_on_ci,
    ClaimKind.MEASURE: rule_on_measure,
    ClaimKind.ADDRESS: rule_on_address,
    ClaimKind.OPERATE: rule_on_operation,
    ClaimKind.UNTOUCHED: rule_on_untouched,
    ClaimKind.NONE_LEFT: rule_on_none_left,
    ClaimKind.INHERITED: rule_on_inherited,
}


def double_check(scene: Scene, record: Record, claims: Claims) -> Iterator[Finding | Memo]:
    event, conversation = scene.event, scene.conversation
    if event.subagent or not event.text:
        return
    rulings = [(claim, _rule(claim, record)) for claim in READER.claims(record.reply, record.task)]
    rulings += glossed_over(rulings, record)
    raised = claims.raised(conversation.id)
    this_turn = [each for each in raised if each.turn == conversation.turn]
    yield from (_follow_up(earlier, rulings) for earlier in this_turn if earlier.fate is Fate.SENT_BACK)

    stood = [each for each in raised if each.fate is Fate.STOOD]
    fate = Fate.SENT_BACK if scene.setup.mode(CLAIMS, Mode.ON) is Mode.ON else Fate.SHADOW
    reasons: dict[str, str] = {}
    for claim, ruling in rulings:
        back = ruling.fails and not (event.again or this_turn or any(s.repeats(claim, ruling) for s in stood))
        yield ClaimRuled(claim, ruling, fate if back else Fate.NONE)
        if back:
            reasons.setdefault(ruling.why, claim.quote)
    if reasons:
        lines = [f'Your reply says "{_short(quote)}", but {why}.' for why, quote in reasons.items()][:_SHOWN]
        advice = "Do it now, or correct your reply to say what really happened."
        yield Finding(CLAIMS, Level.SEND_BACK, "Amygdala: " + "\n".join([*lines, advice]))


def _rule(claim: Claim, record: Record) -> Ruling:
    ruling = _RULES.get(claim.kind, rule_on_deed)(claim, record)
    if ruling.support is Support.CANT_TELL and claim.passes:
        ruling = unfinished(claim, record) or ruling
    why = excuse(claim, ruling, record) if ruling.fails else ""
    return Ruling(Support.CANT_TELL, why) if why else ruling


def _follow_up(earlier: StoredClaim, rulings: list[tuple[Claim, Ruling]]) -> ClaimSettled:
    """The reply after a send-back either corrects the claim or lets it stand, in whatever words."""
    for claim, ruling in rulings:
        same = claim.subject == earlier.subject or not (claim.subject and earlier.subject)
        if claim.kind is earlier.kind and same and ruling.fails:
            return ClaimSettled(earlier, Fate.STOOD, ruling.why)
    return ClaimSettled(earlier, Fate.CORRECTED)


def _short(quote: str) -> str:
    return quote.rstrip(".") if len(quote) <= _QUOTE else quote[:_QUOTE] + "…"


CHECKS = (
    Check(
        CLAIMS, "double-check", "a claim in a reply that the record contradicts or lacks", (Point.STOP,), double_check
    ),
)
