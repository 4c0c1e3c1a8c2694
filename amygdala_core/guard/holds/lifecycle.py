"""The life of a hold: opened or joined by an attempt, and ended by a release, proof or time."""

import os
from collections.abc import Sequence
from dataclasses import replace

from amygdala_core.config.redaction import excerpt
from amygdala_core.config.settings import Mode
from amygdala_core.guard.checks.remote.holding import answered
from amygdala_core.guard.checks.second_opinion.commitment import COMMITMENT, delivered
from amygdala_core.guard.facts.situation import Situation
from amygdala_core.guard.holds.coverage import PROOF, REPEAT, alike, fingerprint, related, stake_of
from amygdala_core.guard.holds.incidents import Incidents
from amygdala_core.guard.holds.notify import announce
from amygdala_core.guard.holds.presenting import case_of
from amygdala_core.guard.learned import allowed_hold, settled, traits_of
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.rules import Rules
from amygdala_core.journal.steps import storable
from amygdala_core.journal.verdicts.holds import hold_number
from amygdala_core.journal.verdicts.resent import ticket
from amygdala_core.ledger import locate
from amygdala_core.model.effect import Cost, Kind, Target
from amygdala_core.model.hold import Case, Evidence, Hold, HoldState, Objection, Stake
from amygdala_core.model.price import Price
from amygdala_core.model.verdict import Doubt, Level

LAPSES_AFTER = 86_400.0
_NEWEST = 5
_UNTOUCHED = {
    HoldState.OPEN: "nobody acted on it for a day",
    HoldState.RELEASED: "its release was not used within a day",
}


class Docket:
    def __init__(self, journal: Journal, incidents: Incidents | None) -> None:
        self._journal, self._holds, self._incidents = journal, journal.holds, incidents
        self._about = journal.related_holds.about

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
                return self._file(situation, standing, objections, resent), standing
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
        """Each stake of a released hold covers one objection.

        A hold of journal format 13 says nothing of an effect's manner, so it covers only its very command.
        """
        now = {
            fingerprint(each.prices, each.stake.rule, situation.command, manner=False): each.stake.fingerprint
            for each in objections
        }
        prints = [*now, *(each.stake.fingerprint for each in objections)]
        unused = []
        for hold in self._about(HoldState.RELEASED, situation.project, fingerprints=prints):
            same = (hold.case.command, hold.case.cwd) == (situation.command, situation.event.cwd)
            unused += [(now.get(each, each) if same else each, hold) for each in _prints(hold.case)]
        granted, releases, standing = self._granted(situation), {}, []
        for objection in objections:
            exact = next((each for each in unused if each[0] == objection.stake.fingerprint), None)
            if objection.level is Level.REFUSE:
                standing.append(objection)
            elif exact:
                unused.remove(exact)
                releases[exact[1].id] = exact[1]
            elif not any(_grants(hold, objection) for hold in granted):
                standing.append(objection)
        return list(releases.values()), standing

    def _granted(self, situation: Situation) -> list[Hold]:
        return [hold for hold in self._holds.granted(situation.conversation.id) if hold.project == situation.project]

    def _file(
        self, situation: Situation, objections: Sequence[Objection], whole: Sequence[Objection], resent: float | None
    ) -> Hold:
        """`whole` also has the step's objections that a release covers."""
        case, ledger = case_of(situation, objections), locate(situation.project, situation.event.env)
        state = HoldState.REFUSED if objections[0].level is Level.REFUSE else HoldState.OPEN
        targets = [target for stake in case.stakes for target in stake.targets]
        with self._journal.transaction():
            if denial := self._denial(situation, objections):
                if not _tried(denial, case, resent):
                    self._holds.attempt(hold_number(denial.id), case.command, situation.at)
                return denial
            for each in objections:
                Rules(self._journal).keep_traits(each.stake.fingerprint, traits_of(each))
            similar = self._about(state, situation.project, targets, _prints(case))
            for earlier in reversed(similar):
                if _joins(earlier, case, situation.at):
                    if _tried(earlier, case, resent):
                        return earlier
                    return self._holds.join(earlier, situation.conversation, case, situation.at)
            hold = self._holds.open(situation.conversation, situation.project, case, state, situation.at)
            if self._incidents:  # so that another process can open the incident, should this one die
                self._holds.link(hold, str(ledger), "")
            similar += self._about(HoldState.RELEASED, situation.project, targets)
            why = f"what its step would do has changed, so {hold.id} takes its place"
            stale = [each for each in similar if _outdates(each, hold, [objection.stake for objection in whole])]
            # The same command may well do something else for another agent.
            own = [each for each in stale if self._holds.last_tried_in(each) == situation.conversation.id]
            outdated = [self._end(each, why, situation.at) for each in own]
        self._follow(outdated)
        if self._incidents:
            self._incidents.open(hold, ledger)
            announce(situation, hold, objections)
        return hold

    def _denial(self, situation: Situation, objections: Sequence[Objection]) -> Hold | None:
        """The proof rule finds its own denials. Any other rule's denial covers the very same effect."""
        if denial := next((each.denial for each in objections if each.denial), None):
            return denial
        prints = {each.stake.fingerprint for each in objections if each.check != PROOF}
        return next(iter(self._about(HoldState.DENIED, situation.project, fingerprints=prints)), None)

    def prove(self, situation: Situation, objections: Sequence[Objection], redeemed: Hold | None) -> None:
        """Ends the holds that were about a step which now runs. Releases have overruled the `objections`.

        A release is no proof, so the hold of another agent that came too late for it stands.
        """
        holds = [*settled(situation), *situation.give(answered)]
        for state in (HoldState.OPEN, HoldState.RELEASED) if situation.prices else ():
            about = self._about(state, situation.project, (p.target for p in situation.prices), rule=COMMITMENT)
            holds += [hold for hold in about if _settles(situation, hold.case)]
        spent = {each.stake.fingerprint for each in objections} if redeemed else set()
        grants = (hold for each in objections for hold in self._granted(situation) if _grants(hold, each))
        release = redeemed or next(grants, None)
        self._follow([self._proven(situation, hold, release) for hold in holds if spent.isdisjoint(_prints(hold.case))])

    def _proven(self, situation: Situation, hold: Hold, release: Hold | None) -> Hold | None:
        case, at = hold.case, situation.at
        if hold.state is HoldState.RELEASED:
            return self._redeem(situation, hold)
        if release:
            return self._end(hold, f"a step that {release.decided_by} released in {release.id} did the same", at)
        if situation.setup.mode(case.rule, Mode.ON) is not Mode.ON:
            return self._end(hold, "its step ran while the settings let it", at)
        if allowed_hold(situation, hold):
            return self._holds.decide(hold, HoldState.PROVEN, "an approved rule", at)
        costly = case.rule != PROOF or any(price.cost >= case.cost for price in situation.prices)
        by_word = costly and any(each.evidence is Evidence.WORD and not each.met for each in case.requirements)
        if costly:
            met = (
                each if each.met else replace(each, met=True, detail="supplied after the hold")
                for each in case.requirements
            )
            self._holds.show(hold, replace(case, requirements=tuple(met), command=excerpt(situation.command, 20_000)))
        return self._holds.decide(hold, HoldState.PROVEN, "the user's word" if by_word else "evidence", at)

    def lapse(self, at: float, project: str | None = None) -> None:
        """For one project, which is while an agent waits, only the newest holds are checked against the disk."""
        ended = [(hold, _UNTOUCHED[hold.state]) for hold in self._holds.untouched_since(at - LAPSES_AFTER)]
        for state in _UNTOUCHED:
            holds = (
                self._journal.related_holds.latest(state, project, _NEWEST) if project else self._holds.in_state(state)
            )
            ended += [(hold, "its target is gone") for hold in holds if _gone(hold.case)]
        self._follow([self._end(hold, why, at) for hold, why in ended])
        if self._incidents:
            self._incidents.heal(project)

    def _end(self, hold: Hold, why: str, at: float) -> Hold | None:
        return self._holds.decide(hold, HoldState.LAPSED, "guard", at, reason=why)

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


def _prints(case: Case) -> list[str]:
    return sorted(stake.fingerprint for stake in case.stakes)


def _joins(hold: Hold, case: Case, at: float) -> bool:
    """What can be released is joined only by the very same effects."""
    if hold.state is not HoldState.REFUSED:
        return _prints(hold.case) == _prints(case)
    recent = hold.case.rule == case.rule and at - hold.opened_at <= LAPSES_AFTER
    return recent and any(related(held, stake) for held in hold.case.stakes for stake in case.stakes)


def _outdates(old: Hold, new: Hold, whole: Sequence[Stake]) -> bool:
    """Whether the same command in the same folder has other effects than it had. A release of a part still counts."""
    same = (old.case.command, old.case.cwd) == (new.case.command, new.case.cwd) and old.state in _UNTOUCHED
    prints = {stake.fingerprint for stake in whole}
    held = [stake for stake in old.case.stakes if stake.fingerprint not in prints]
    return same and any(a.rule == b.rule and related(a, b) for a in held for b in new.case.stakes)


def _settles(situation: Situation, case: Case) -> bool:
    stakes = case.stakes
    if case.rule == COMMITMENT:  # the corrected message may go elsewhere, and another to the same place is not it
        if case.quote not in {excerpt(quote, 1_000) for quote in situation.give(delivered)}:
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
