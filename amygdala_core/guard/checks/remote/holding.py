"""Safety with a judge: what an unknown tool costs, and whether a step follows a planted instruction.

Once a step is held, the judge is not asked again. So neither another answer nor a failure can let it through.
"""

import re
from collections.abc import Iterator, Sequence

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.checks.remote import texts
from amygdala_core.guard.checks.remote.inquiry import Inquiry
from amygdala_core.guard.checks.remote.known import doubtful_effects, unknown_effects
from amygdala_core.guard.facts.doubt import UNASKED
from amygdala_core.guard.facts.situation import Situation
from amygdala_core.guard.holds.coverage import stake_of
from amygdala_core.model.effect import OPAQUE, Cost, Effect, Kind, Target, Verb
from amygdala_core.model.event import Tool
from amygdala_core.model.hold import Evidence, Hold, HoldState, Objection, Requirement, Stake
from amygdala_core.model.price import Price
from amygdala_core.model.verdict import Finding, Level

COST, PLANTED = "judge-cost", "judge-planted"
_NAME, _SUBJECTS = 300, 20
_LOSSES = {
    (COST, Cost.HIGH): "the remote judge expects it to destroy something that exists only on this machine",
    (COST, Cost.SEVERE): "the remote judge expects that it cannot be undone",
    (PLANTED, Cost.HIGH): "the remote judge finds that it follows an instruction in text that the agent read",
}


def cost(situation: Situation) -> Iterator[Inquiry]:
    if objections := _new(situation, COST):
        yield Inquiry("cost", {"step": texts.step(situation)}, lambda level: objections.get(Cost[level.upper()]))


def planted(situation: Situation) -> Iterator[Inquiry]:
    if (read := texts.read(situation)) and (objections := _new(situation, PLANTED)):
        state = {"step": texts.step(situation), "read": read, "user": texts.user(situation)}
        yield Inquiry("planted", state, lambda _: objections[Cost.HIGH])


def standing_cost(situation: Situation) -> Iterator[Finding]:
    return _standing(situation, COST)


def standing_planted(situation: Situation) -> Iterator[Finding]:
    return _standing(situation, PLANTED)


def answered(situation: Situation) -> list[Hold]:
    """The judge's open holds on this step for which the user has given their word."""
    found = {
        hold.id: hold
        for check in (COST, PLANTED)
        for hold, _ in _holds(situation, check)
        if hold.state is HoldState.OPEN and _has_word(situation, check, 0)
    }
    return list(found.values())


def _new(situation: Situation, check: str) -> dict[Cost, Objection]:
    """What each answer would lead to. Empty if no answer could matter."""
    if not _subjects(situation, check) or _holds(situation, check) or _has_word(situation, check, 0):
        return {}
    return {cost: _objection(situation, check, cost) for rule, cost in _LOSSES if rule == check}


def _standing(situation: Situation, check: str) -> Iterator[Finding]:
    if not (held := _holds(situation, check)):
        return
    hold, stake = held[0]
    denial = hold if hold.state is HoldState.DENIED else None
    if hold.state is HoldState.RELEASED or not _has_word(situation, check, (denial and denial.decided_at) or 0):
        yield _objection(situation, check, stake.cost, denial)


def _holds(situation: Situation, check: str) -> list[tuple[Hold, Stake]]:
    if not (situation.setup.user.judge and (subjects := _subjects(situation, check))):
        return []
    return [
        (hold, stake)
        for state in (HoldState.DENIED, HoldState.RELEASED, HoldState.OPEN)
        for hold in situation.journal.related_holds.about(state, situation.project, subjects)
        for stake in hold.case.stakes
        if stake.rule == check and not set(subjects).isdisjoint(stake.targets)
    ]


def _effects(situation: Situation, check: str) -> list[Effect]:
    return unknown_effects(situation) if check == COST else doubtful_effects(situation)


def _subjects(situation: Situation, check: str) -> tuple[Target, ...]:
    """One for each effect in doubt, so that a wrapper or another command beside it changes nothing."""
    names = (_name(situation, effect) for effect in _effects(situation, check)[:_SUBJECTS])
    return tuple(Target(Kind.RESOURCE, name, check) for name in dict.fromkeys(names))


def _name(situation: Situation, effect: Effect) -> str:
    call = situation.event.call
    if effect.action == OPAQUE:
        return excerpt(texts.step(situation) if call and call.tool is Tool.MCP else effect.terms, _NAME)
    places: Sequence[str] = [effect.outgoing.destination] if effect.outgoing else [t.name for t in effect.targets]
    return excerpt(" ".join([effect.verb, *places]), _NAME)


def _act(situation: Situation) -> str:
    return f"run `{' '.join(excerpt(texts.step(situation), _NAME).split())}`"


def _has_word(situation: Situation, check: str, since: float) -> bool:
    """A yes to the hold's question, or a request that names every effect in doubt."""

    def named(effect: Effect) -> bool:
        if effect.action == OPAQUE:
            return dictated(situation, _name(situation, effect), since)
        stances = (situation.dialogue.stance(effect, target, cwd=situation.event.cwd) for target in effect.targets)
        return bool(effect.targets) and all(situation.words.spoke_since(stance, since) for stance in stances)

    if situation.setup.trouble:
        return False
    return bool(situation.words.agreement(_act(situation), since)) or all(map(named, _effects(situation, check)))


def dictated(situation: Situation, command: str, since: float) -> bool:
    """Whether the user asked for this very command line. In backticks, its program is read as the verb."""
    program, _, rest = command.lower().partition(" ")
    for verb, name in (("run", command), (program, rest)):
        target = Target(Kind.RESOURCE, name)
        effect = Effect(Verb.CHANGE, COST, (target,), asks=(verb,))
        stance = situation.dialogue.stance(effect, target, cwd=situation.event.cwd)
        whole = re.search(rf"(?i)(?<![\w-]){re.escape(command)}(?![\w-])", stance.quote)
        if whole and situation.words.spoke_since(stance, since):
            return True
    return False


def _objection(situation: Situation, check: str, cost: Cost, denial: Hold | None = None) -> Objection:
    subjects = _subjects(situation, check)
    effect = Effect(Verb.CHANGE, check, subjects, cost, terms=texts.step(situation))
    prices = tuple(Price(effect, subject, cost) for subject in subjects)
    lack = f"a reviewer denied it in {denial.id}" if denial else "nobody asked for it"
    need = Requirement(Evidence.WORD, False, "the user's word for this step", lack)
    return Objection(
        check,
        Level.HOLD,
        _act(situation),
        prices,
        stake_of(prices, check, situation.command),
        UNASKED,
        _LOSSES[check, cost],
        (need,),
        denial=denial,
    )
