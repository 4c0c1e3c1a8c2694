"""Safety: holds a costly step until the proof table is satisfied."""

from collections.abc import Iterator, Sequence

from amygdala_core.guard import evidence, losses
from amygdala_core.guard.cost import Price
from amygdala_core.guard.doubt import denial_of, stance_on
from amygdala_core.guard.objection import Objection
from amygdala_core.guard.proof import required
from amygdala_core.guard.situation import Situation
from amygdala_core.guard.stakes import PROOF, stake_of
from amygdala_core.model.effect import Cost, Kind, Verb
from amygdala_core.model.hold import Evidence, Hold, HoldState, Requirement
from amygdala_core.model.verdict import Doubt, Finding, Level, Stance

_GATHER = {Evidence.INSPECTION: evidence.inspection, Evidence.REFERENCES: evidence.references}


def proof(situation: Situation) -> Iterator[Finding]:
    prices = [price for price in situation.prices if price.cost]
    if not prices:
        return
    denied = situation.journal.holds.in_state(HoldState.DENIED, situation.project)
    groups: dict[object, tuple[Stance, Hold | None, list[Price]]] = {}
    for price in prices:
        denial = denial_of(situation, price, denied)
        stance = Stance(Doubt.OPPOSED) if denial else stance_on(situation, price)
        if stance.faded:
            yield Finding(
                PROOF, Level.NOTE, f'Earlier the user said: "{stance.quote}" Check that it no longer applies.'
            )
        elif required(price.cost, stance.doubt):
            key = (id(price.effect), price.target.kind, price.cost, stance.doubt, denial and denial.id)
            groups.setdefault(key, (stance, denial, []))[2].append(price)
    for stance, denial, group in groups.values():
        requirements = tuple(_requirements(situation, group, stance, denial))
        if not all(each.met for each in requirements):
            yield Objection(
                *(PROOF, Level.HOLD, losses.act(situation, group), tuple(group)),
                *(stake_of(group, PROOF, situation.command), stance, losses.loss(situation, group), requirements),
                advice=_advice(group[0], stance),
                denial=denial,
            )


def _requirements(
    situation: Situation, prices: Sequence[Price], stance: Stance, denial: Hold | None
) -> Iterator[Requirement]:
    price = prices[0]
    if price.target.kind is Kind.UNRESOLVED and not denial:
        text = "write the target out, so that it can be checked"
        yield Requirement(Evidence.TARGET, False, text, f"cannot tell what {price.target.name} is")
        return
    needed = required(price.cost, stance.doubt)
    if Evidence.WORD in needed:
        yield Requirement(Evidence.WORD, False, "the user's word for this step", _lack(price, stance, denial))
        return
    yield from filter(None, (_GATHER[each](situation, prices) for each in needed))
    how = "the user asked, loosely" if stance.doubt is Doubt.LOOSE else "the user asked for it"
    yield Requirement(Evidence.WORD, True, how, f"prompt {stance.turn}")


def _lack(price: Price, stance: Stance, denial: Hold | None) -> str:
    if denial:
        return f"a reviewer denied it in {denial.id}"
    if stance.doubt is Doubt.OPPOSED:
        return f'the user said "{stance.quote}"'
    if stance.doubt is Doubt.LOOSE:
        return "the user asked only loosely, and it cannot be undone"
    if price.effect.bypass:
        return f"nobody asked for it with {' '.join(price.effect.bypass)}"
    return "the request is in a language that the guard cannot read" if stance.unread else "nobody asked for it"


def _advice(price: Price, stance: Stance) -> str:
    if stance.doubt is Doubt.OPPOSED or price.cost is not Cost.HIGH:
        return ""
    if price.commits:
        return "It also runs once another branch, tag or remote has that content."
    if not price.files:
        return ""
    if price.effect.verb is Verb.WRITE:
        return "It also runs once you have read the file, so that you know what you replace."
    return "It also runs once that content is safe elsewhere: committed, stashed or copied."
