"""Which holds a step ends by running, and how each of them ends. It only reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from amygdala_core.config.redaction import excerpt
from amygdala_core.config.settings import Mode
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.holds.coverage import PROOF, carried_out, prints
from amygdala_core.guard.holds.releases import Cover
from amygdala_core.guard.rules import allows
from amygdala_core.journal.learning.rules import Rules
from amygdala_core.journal.verdicts.resent import ticket
from amygdala_core.model.hold import Case, Evidence, Hold, HoldState
from amygdala_core.model.rule import RuleKind


@dataclass(frozen=True)
class Ending:
    hold: Hold
    state: HoldState
    who: str = "guard"
    reason: str = ""
    shown: Case | None = None  # with the evidence that came after the hold
    ticket: str = ""  # names the call that redeems a release


def by_running(facts: Facts, cover: Cover | None, recognised: Sequence[Hold]) -> list[Ending]:
    """`recognised` are the holds that their own checks know the step to be about.

    A release is no proof, so the hold of another agent that came too late for it stands.
    """
    holds, prices = list(recognised), facts.get(Costs).prices
    for state in (HoldState.OPEN, HoldState.RELEASED) if prices else ():
        for hold in facts.journal.related_holds.about(state, facts.project, (price.target for price in prices)):
            reworded = any(each.evidence is Evidence.REWORDING for each in hold.case.requirements)
            if not reworded and all(carried_out(stake, prices) for stake in hold.case.stakes):
                holds.append(hold)
    spent = {each.stake.fingerprint for each in cover.objections} if cover and cover.redeemed else set()
    release = (cover.redeemed or next(iter(cover.grants), None)) if cover else None
    return [_ending(facts, hold, release) for hold in holds if spent.isdisjoint(prints(hold.case))]


def by_dialog(facts: Facts) -> list[Ending]:
    """A held step that has a result was allowed in the agent's own dialog, even if a reviewer denied it meanwhile."""
    asked = facts.journal.holds.of_step(facts.step.id) if facts.step and facts.setup.user.ask else []
    return [
        Ending(hold, HoldState.REDEEMED, "the user at the agent")
        for hold in asked
        if hold.state is not HoldState.REDEEMED
    ]


def redemption(facts: Facts, hold: Hold) -> Ending:
    return Ending(hold, HoldState.REDEEMED, hold.decided_by, ticket=ticket(facts.conversation.id, facts.event.call))


def lapsing(hold: Hold, why: str) -> Ending:
    return Ending(hold, HoldState.LAPSED, reason=why)


def _ending(facts: Facts, hold: Hold, release: Hold | None) -> Ending:
    case = hold.case
    if hold.state is HoldState.RELEASED:
        return redemption(facts, hold)
    if release:
        return lapsing(hold, f"a step that {release.decided_by} released in {release.id} did the same")
    if facts.setup.mode(case.rule, Mode.ON) is not Mode.ON:
        return lapsing(hold, "its step ran while the settings let it")
    if _allowed(facts, case):
        return Ending(hold, HoldState.PROVEN, "an approved rule")
    if case.rule == PROOF and all(price.cost < case.cost for price in facts.get(Costs).prices):
        return Ending(hold, HoldState.PROVEN, "evidence")
    by_word = any(each.evidence is Evidence.WORD and not each.met for each in case.requirements)
    met = (
        each if each.met else replace(each, met=True, detail="supplied after the hold") for each in case.requirements
    )
    shown = replace(case, requirements=tuple(met), command=excerpt(facts.command, 20_000))
    return Ending(hold, HoldState.PROVEN, "the user's word" if by_word else "evidence", shown=shown)


def _allowed(facts: Facts, case: Case) -> bool:
    """Whether approved rules cover all that a hold was about."""
    rules = [each.rule for each in facts.setup.rules.of(RuleKind.ALLOW, facts.project)]
    traits = Rules(facts.journal).traits
    return bool(rules) and all(allows(rules, stake, traits(stake.fingerprint)) for stake in case.stakes)
