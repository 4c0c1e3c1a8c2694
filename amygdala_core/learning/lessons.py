"""Turns what people did into changes: undos and denials tighten, and releases lead to a proposal."""

import os
from collections.abc import Sequence

from amygdala_core.guard.holds.coverage import PROOF
from amygdala_core.guard.rules import allows
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.rules import Rules
from amygdala_core.learning import scopes
from amygdala_core.learning.changes import LASTS, LIVE, Changes
from amygdala_core.learning.wording import subject
from amygdala_core.model.effect import Cost, Kind, within
from amygdala_core.model.hold import CITATION, Hold, HoldState, Stake
from amygdala_core.model.rule import GUARD, Proposal, Rule, RuleKind

ENOUGH = 3  # holds of one kind
_Held = tuple[Hold, Stake]


def tighter(rule: Rule) -> str:
    return f"Take more care over {subject(rule)}"


def looser(rule: Rule) -> str:
    return f"Stop asking about {subject(rule)}"


def draw(journal: Journal, changes: Changes, at: float) -> None:
    rules, since = Rules(journal), at - LASTS
    undone = journal.copies.undone(since)
    for copy in undone:
        if not rules.has_lesson(copy.id):
            for deed in copy.deeds:
                cause = f"{copy.undone_by} undid {copy.id}"
                tighten(changes, scopes.costlier(deed, copy.project), cause, GUARD)
            rules.add_lesson(copy.id)
    kinds: dict[tuple[str, str, str], list[_Held]] = {}
    for hold in reversed(journal.holds.latest()):
        for stake in hold.case.stakes if (hold.decided_at or hold.opened_at) >= since else ():
            kinds.setdefault((hold.project, stake.rule, stake.action), []).append((hold, stake))
    regretted, proposals = {hold for copy in undone for hold in copy.holds}, rules.proposals()
    for (project, check, action), held in kinds.items():
        earlier = [each for each in proposals if (each.rule.project, each.rule.action) == (project, action)]
        if denied := [(hold, stake) for hold, stake in held if hold.state is HoldState.DENIED]:
            if check == PROOF:
                _from_denials(rules, changes, denied, [each for each in earlier if not each.loosens])
        elif not any(hold.id in regretted for hold, _ in held):
            _from_releases(rules, changes, held, [each for each in earlier if each.rule.check == check])


def tighten(changes: Changes, choices: Sequence[Rule], cause: str, author: str) -> Proposal | None:
    """The first that is in force already or within the noise budget."""
    for rule in choices:
        if made := changes.submit(rule, title=tighter(rule), cause=cause, author=author):
            return made
        if standing := changes.standing(rule):
            return standing
    return None


def _from_denials(rules: Rules, changes: Changes, denied: Sequence[_Held], earlier: Sequence[Proposal]) -> None:
    """Each denial already guards its own target, so the lesson is about every costly step of the kind."""
    fresh = [(hold, stake) for hold, stake in _since_ended(denied, earlier) if stake.cost is Cost.HIGH]
    if len(ids := _ids(fresh)) >= ENOUGH:
        hold, stake = fresh[0]
        rule = Rule(RuleKind.COST, hold.project, action=stake.action, cost=Cost.SEVERE, verb=stake.verb)
        _offer(rules, changes, rule, tighter(rule), f"denied {len(ids)} times: {', '.join(ids)}")


def _from_releases(rules: Rules, changes: Changes, held: Sequence[_Held], earlier: Sequence[Proposal]) -> None:
    live = [each.rule for each in earlier if each.state in LIVE]
    groups: dict[object, list[_Held]] = {}
    for hold, stake in _since_ended(held, earlier):
        released = hold.state in (HoldState.RELEASED, HoldState.REDEEMED) and hold.vote != "useful"
        released = released and hold.decided_by != CITATION  # loosening takes a person
        if released or hold.vote == "false_alarm":
            traits = rules.traits(stake.fingerprint)
            if not traits.barred and not allows(live, stake, traits):
                groups.setdefault(traits, []).append((hold, stake))
    for group in groups.values():
        for some in _clusters(group):
            hold, stake = some[0]
            rule = scopes.allowing([stake for _, stake in some], rules.traits(stake.fingerprint), hold.project)
            how = "released or voted a false alarm" if any(h.vote == "false_alarm" for h, _ in some) else "released"
            ids = _ids(some)
            _offer(rules, changes, rule, looser(rule), f"{how} {len(ids)} times and never denied: {', '.join(ids)}")


def _clusters(held: Sequence[_Held]) -> list[Sequence[_Held]]:
    """Enough holds in one part of the project make their own proposal, which a stray one elsewhere does not widen."""
    parts: dict[object, list[_Held]] = {}
    for hold, stake in held:
        tops = frozenset(
            os.path.relpath(t.name, hold.project).partition("/")[0]
            if t.kind is Kind.PATH and within(t.name, hold.project)
            else t
            for t in stake.targets
        )
        parts.setdefault(tops, []).append((hold, stake))
    enough: list[Sequence[_Held]] = [part for part in parts.values() if len(_ids(part)) >= ENOUGH]
    return enough or ([held] if len(_ids(held)) >= ENOUGH else [])


def _since_ended(held: Sequence[_Held], earlier: Sequence[Proposal]) -> list[_Held]:
    """What came before a rejection, a revert or an expiry is no new cause."""
    ended = max((each.decided_at or 0 for each in earlier if each.state not in LIVE), default=None)
    return [(hold, stake) for hold, stake in held if ended is None or hold.opened_at > ended]


def _offer(rules: Rules, changes: Changes, rule: Rule, title: str, cause: str) -> None:
    lesson = f"{rule.check} {rule.action} {' '.join(rule.bypass)} {cause}"
    if not rules.has_lesson(lesson):
        changes.submit(rule, title=title, cause=cause, author=GUARD)
        rules.add_lesson(lesson)


def _ids(held: Sequence[_Held]) -> list[str]:
    return list(dict.fromkeys(hold.id for hold, _ in held))
