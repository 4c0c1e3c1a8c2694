"""The life of a hold: opened or joined by an attempt, and ended by a release, proof or time."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.case import case_of
from amygdala_core.guard.cost import Price
from amygdala_core.guard.families.second_opinion.commitment import COMMITMENT, delivered
from amygdala_core.guard.incidents import Incidents
from amygdala_core.guard.learned import allowed_hold, traits_of
from amygdala_core.guard.notify import announce
from amygdala_core.guard.objection import Objection
from amygdala_core.guard.situation import Situation
from amygdala_core.guard.stakes import PROOF, REPEAT, alike, related, stake_of
from amygdala_core.journal import Journal
from amygdala_core.journal.holds import hold_number
from amygdala_core.journal.resent import ticket
from amygdala_core.journal.rules import Rules
from amygdala_core.journal.steps import storable
from amygdala_core.ledger import locate
from amygdala_core.model.effect import Cost, Kind, Target
from amygdala_core.model.hold import Case, Evidence, Hold, HoldState, Stake
from amygdala_core.model.verdict import Doubt, Level

LAPSES_AFTER = 86_400.0


class Docket:
    def __init__(self, journal: Journal, incidents: Incidents | None) -> None:
        self._journal, self._holds, self._incidents = journal, journal.holds, incidents

    def settle(
        self, situation: Situation, objections: Sequence[Objection], resent: float | None = None
    ) -> tuple[Hold | None, list[Objection]]:
        """Lets the step go on if releases cover every objection. Otherwise files the rest, and returns their hold.

        `resent` is when this same call first came. A release that it has redeemed since then is still its own.
        """
        self.lapse(situation.at, situation.project)
        spent = [] if resent is None else self._holds.redeemed_by(_ticket(situation), resent)
        prints = {stake.fingerprint for hold in spent for stake in hold.case.stakes}
        objections = [each for each in objections if each.level is Level.REFUSE or each.stake.fingerprint not in prints]
        while True:
            releases, standing = self._cover(situation, objections)
            if standing:
                return self._file(situation, standing, resent), standing
            with self._journal.transaction():
                if any(self._holds.get(hold.id).revision != hold.revision for hold in releases):
                    continue  # another agent took one first
                used = [self._redeem(situation, hold) for hold in releases]
            self._follow(used)
            return next(filter(None, (*used, *spent)), None), []

    def _redeem(self, situation: Situation, hold: Hold) -> Hold | None:
        return self._holds.decide(
            hold,
            HoldState.REDEEMED,
            hold.decided_by,
            situation.at,
            for_conversation=hold.for_conversation,
            ticket=_ticket(situation),
        )

    def _cover(self, situation: Situation, objections: Sequence[Objection]) -> tuple[list[Hold], list[Objection]]:
        released = self._holds.in_state(HoldState.RELEASED, situation.project)
        granted = [hold for hold in self._holds.granted(situation.conversation.id) if hold.project == situation.project]
        releases, standing = {}, []
        for objection in objections:
            exact = [h for h in released if any(s.fingerprint == objection.stake.fingerprint for s in h.case.stakes)]
            if objection.level is Level.REFUSE:
                standing.append(objection)
            elif exact:
                releases[exact[0].id] = exact[0]
            elif not any(_grants(hold, objection) for hold in granted):
                standing.append(objection)
        return list(releases.values()), standing

    def _file(self, situation: Situation, objections: Sequence[Objection], resent: float | None) -> Hold:
        case, ledger = case_of(situation, objections), locate(situation.project, situation.event.env)
        state = HoldState.REFUSED if objections[0].level is Level.REFUSE else HoldState.OPEN
        with self._journal.transaction():
            if denial := self._denial(situation, objections):
                if not _tried(denial, case, resent):
                    self._holds.attempt(hold_number(denial.id), case.command, situation.at)
                return denial
            for each in objections:
                Rules(self._journal).keep_traits(each.stake.fingerprint, traits_of(each))
            for earlier in reversed(self._holds.in_state(state, situation.project)):
                if _joins(earlier, case, situation.at):
                    if _tried(earlier, case, resent) and earlier.case.stakes == case.stakes:
                        return earlier
                    return self._holds.join(earlier, situation.conversation, case, situation.at)
            hold = self._holds.open(situation.conversation, situation.project, case, state, situation.at)
            if self._incidents:  # so that another process can open the incident, should this one die
                self._holds.link(hold, str(ledger), "")
        if self._incidents:
            self._incidents.open(hold, ledger)
            announce(situation, hold, objections)
        return hold

    def _denial(self, situation: Situation, objections: Sequence[Objection]) -> Hold | None:
        """The proof rule finds its own denials. Any other rule's denial covers the very same effect."""
        if denial := next((each.denial for each in objections if each.denial), None):
            return denial
        prints = {each.stake.fingerprint for each in objections if each.check != PROOF}
        denied = self._holds.in_state(HoldState.DENIED, situation.project) if prints else []
        return next((hold for hold in denied if any(s.fingerprint in prints for s in hold.case.stakes)), None)

    def prove(self, situation: Situation, provable: Callable[[Hold], bool]) -> None:
        """Ends the holds that were about a step which now runs."""
        if not situation.prices:
            return
        for state in (HoldState.OPEN, HoldState.RELEASED):
            for hold in self._holds.in_state(state, situation.project):
                if provable(hold) and _settles(situation, hold.case):
                    self._follow([self._proven(situation, hold)])

    def _proven(self, situation: Situation, hold: Hold) -> Hold | None:
        if hold.state is HoldState.RELEASED:
            return self._redeem(situation, hold)
        if allowed_hold(situation, hold):
            return self._holds.decide(hold, HoldState.PROVEN, "an approved rule", situation.at)
        requirements = hold.case.requirements
        costly = any(price.cost >= hold.case.cost for price in situation.prices)
        by_word = costly and any(each.evidence is Evidence.WORD and not each.met for each in requirements)
        if costly or hold.case.rule != PROOF:
            met = [
                each if each.met else replace(each, met=True, detail="supplied after the hold") for each in requirements
            ]
            ran = excerpt(situation.command, 20_000)
            self._holds.show(hold, replace(hold.case, requirements=tuple(met), command=ran))
        return self._holds.decide(hold, HoldState.PROVEN, "the user's word" if by_word else "evidence", situation.at)

    def lapse(self, at: float, project: str | None = None) -> None:
        ended = [(hold, "nobody acted on it for a day") for hold in self._holds.untouched_since(at - LAPSES_AFTER)]
        for state in (HoldState.OPEN, HoldState.RELEASED):
            ended += [(hold, "its target is gone") for hold in self._holds.in_state(state, project) if _gone(hold.case)]
        self._follow([self._holds.decide(hold, HoldState.LAPSED, "guard", at, reason=why) for hold, why in ended])
        if self._incidents:
            self._incidents.heal(project)

    def _follow(self, holds: Sequence[Hold | None]) -> None:
        for hold in holds:
            if hold and self._incidents:
                self._incidents.follow(hold)


def _ticket(situation: Situation) -> str:
    return ticket(situation.conversation.id, situation.event.call) if situation.event.call else ""


def _tried(hold: Hold, case: Case, since: float | None) -> bool:
    command = excerpt(case.command, 2_000)
    return since is not None and any(each.at >= since and each.command == command for each in hold.attempts)


def _grants(hold: Hold, objection: Objection) -> bool:
    """A release for the conversation covers neither a severe step nor what somebody has since ruled out."""
    stake = objection.stake
    opposed = objection.stance.doubt is Doubt.OPPOSED and hold.case.doubt is not Doubt.OPPOSED
    if stake.cost is Cost.SEVERE or objection.denial or opposed:
        return False
    return any((each.rule, each.action) == (stake.rule, stake.action) for each in hold.case.stakes)


def _joins(hold: Hold, case: Case, at: float) -> bool:
    if hold.state is HoldState.REFUSED and (hold.case.rule != case.rule or at - hold.opened_at > LAPSES_AFTER):
        return False
    return any(related(held, stake) for held in hold.case.stakes for stake in case.stakes)


def _settles(situation: Situation, case: Case) -> bool:
    stakes = case.stakes
    if case.rule == COMMITMENT:  # the corrected message may go elsewhere, and another to the same place is not it
        if case.quote not in {excerpt(quote, 1_000) for quote in delivered(situation)}:
            return False
        held = {stake.action for stake in stakes if stake.rule == COMMITMENT}
        stakes = tuple(stake for stake in stakes if stake.action not in held)
    return all(_carried_out(stake, situation.prices) for stake in stakes)


def _carried_out(stake: Stake, prices: Sequence[Price]) -> bool:
    def takes(price: Price, target: Target) -> bool:
        if target not in alike(stake, price.effect.verb, price.effect.action, price.target):
            return False
        if price.effect.cost is not None:
            return price.cost >= stake.cost or stake.rule != PROOF
        return price.cost >= Cost.HIGH or storable(price.target).covers(target)

    if stake.rule == REPEAT:  # another message to the same place settles nothing
        effects = {id(price.effect): price.effect for price in prices}.values()
        prints = (stake_of([p for p in prices if p.effect is effect], REPEAT, "").fingerprint for effect in effects)
        return stake.fingerprint in prints
    return all(any(takes(price, target) for price in prices) for target in stake.targets)


def _gone(case: Case) -> bool:
    targets = [target for stake in case.stakes for target in stake.targets]
    return bool(case.files and targets) and all(t.kind is Kind.PATH and not os.path.lexists(t.name) for t in targets)
