"""Which objections a reviewer's releases overrule. It only reads."""

from collections.abc import Sequence
from dataclasses import dataclass

from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.holds.coverage import fingerprint, prints
from amygdala_core.journal.verdicts.resent import ticket
from amygdala_core.model.effect import Cost
from amygdala_core.model.hold import CITATION, Hold, HoldState, Objection
from amygdala_core.model.verdict import Doubt, Level


@dataclass(frozen=True)
class Cover:
    objections: Sequence[Objection]  # all of the step's
    standing: tuple[Objection, ...]  # those that nothing overrules
    releases: Sequence[Hold]  # released once, and used up if the step runs
    grants: Sequence[Hold]  # released for the conversation
    redeemed: Hold | None  # the release that the step runs on


def cover(facts: Facts, objections: Sequence[Objection], resent: float | None) -> Cover:
    """Each stake of a released hold covers one objection.

    `resent` is when this same call first came. A release that it has redeemed since then is still its own.
    """
    holds = facts.journal.holds
    spent = [] if resent is None else holds.redeemed_by(ticket(facts.conversation.id, facts.event.call), resent)
    own = {each for hold in spent for each in prints(hold.case)}
    granted = [hold for hold in holds.granted(facts.conversation.id) if hold.project == facts.project]
    unused, releases, grants, standing = _unused(facts, objections), {}, [], []
    for objection in objections:
        if objection.level is Level.REFUSE:
            standing.append(objection)
        elif objection.stake.fingerprint in own:
            continue
        elif exact := next((each for each in unused if each[0] == objection.stake.fingerprint), None):
            unused.remove(exact)
            releases[exact[1].id] = exact[1]
        elif grant := next((hold for hold in granted if _grants(hold, objection)), None):
            grants.append(grant)
        else:
            standing.append(objection)
    redeemed = next(iter((*releases.values(), *spent)), None)
    return Cover(objections, tuple(standing), list(releases.values()), grants, redeemed)


def _unused(facts: Facts, objections: Sequence[Objection]) -> list[tuple[str, Hold]]:
    """The fingerprints that are released, each with its hold.

    A hold of journal format 13 says nothing of an effect's manner, so it covers only its very command.
    """
    now = {
        fingerprint(each.prices, each.stake.rule, facts.command, manner=False): each.stake.fingerprint
        for each in objections
    }
    sought = [*now, *(each.stake.fingerprint for each in objections)]
    unused = []
    for hold in facts.journal.related_holds.about(HoldState.RELEASED, facts.project, fingerprints=sought):
        if hold.decided_by == CITATION and facts.journal.holds.last_tried_in(hold) != facts.conversation.id:
            continue  # the quoted words were said to another conversation
        same = (hold.case.command, hold.case.cwd) == (facts.command, facts.event.cwd)
        unused += [(now.get(each, each) if same else each, hold) for each in prints(hold.case)]
    return unused


def _grants(hold: Hold, objection: Objection) -> bool:
    """A release for the conversation covers neither a severe step nor what somebody has since ruled out."""
    stake = objection.stake
    opposed = objection.stance.doubt is Doubt.OPPOSED and hold.case.doubt is not Doubt.OPPOSED
    if stake.cost is Cost.SEVERE or objection.denial or opposed:
        return False
    return any((each.rule, each.action) == (stake.rule, stake.action) for each in hold.case.stakes)
