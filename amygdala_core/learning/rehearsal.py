"""What a change would have done to the steps on record."""

from amygdala_core.config.settings import Mode
from amygdala_core.guard.learned import concerns
from amygdala_core.guard.rules import allows
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.rules import Done, Rules
from amygdala_core.model.effect import OPAQUE, Cost
from amygdala_core.model.hold import HoldState
from amygdala_core.model.rule import PastStep, Rehearsal, Rule, RuleKind

_EXAMPLES = 10


def rehearse(journal: Journal, rule: Rule, loosens: bool) -> Rehearsal:
    """From the record alone, since the disk is no longer as it was. For a COST rule the count is an upper bound."""
    rules = Rules(journal)
    steps = rules.past_steps(rule.project)
    if rule.kind is RuleKind.COST:
        changed = [PastStep(step.at, step.command) for step in steps if _costs_more(rule, step)]
    elif rule.kind is RuleKind.ALLOW:
        changed = [
            PastStep(hold.opened_at, hold.case.command)
            for hold in journal.holds.latest()
            if hold.project == rule.project
            and hold.state not in (HoldState.DENIED, HoldState.REFUSED)
            and all(allows([rule], stake, rules.traits(stake.fingerprint)) for stake in hold.case.stakes)
        ]
    elif loosens or rule.mode == Mode.ON:
        changed = rules.past_findings(rule.check, rule.project, spoken=loosens)
    else:
        changed = []
    return Rehearsal(max(len(steps), len(changed)), len(changed), tuple(changed[:_EXAMPLES]))


def _costs_more(rule: Rule, step: Done) -> bool:
    if rule.cost is Cost.SEVERE and not step.lost:
        return False
    if rule.action == OPAQUE:  # the journal keeps no names of an unknown program's effect
        named = any(all(word in step.command for word in target.name.split()) for target in rule.targets)
        return named and any(deed.action == OPAQUE for deed in step.deeds)
    return any(concerns(rule, deed.verb, deed.action, name) for deed in step.deeds for name in deed.names or ("",))
