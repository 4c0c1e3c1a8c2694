"""Safety: holds a costly step until the proof table is satisfied."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from amygdala_core.effects.limits import UNREADABLE
from amygdala_core.guard.checks.check import Check
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.doubt import UNASKED, UsersWords
from amygdala_core.guard.facts.evidence import Looks
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.losses.moving import Moves
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds import loss_wording
from amygdala_core.guard.holds.coverage import PROOF
from amygdala_core.guard.holds.proof import missing_word, objection_of, required, requirements
from amygdala_core.language import READER
from amygdala_core.model.claim import Cue
from amygdala_core.model.effect import Cost, Kind, Target, Verb
from amygdala_core.model.event import Point
from amygdala_core.model.hold import Evidence, Hold, HoldState, Requirement
from amygdala_core.model.price import Leak, Price
from amygdala_core.model.verdict import Doubt, Finding, Level, Stance


def proof(
    scene: Scene, costs: Costs, words: UsersWords, looks: Looks, history: History, moves: Moves
) -> Iterator[Finding]:
    prices = [price for price in costs.prices if price.cost]
    if not prices:
        return
    denied = history.holds_about(HoldState.DENIED, (p.target for p in prices))
    groups: dict[object, tuple[Stance, Hold | None, list[Price]]] = {}
    for price in prices:
        denial = words.denial_of(price, denied)
        stance = Stance(Doubt.OPPOSED) if denial else _stance(words, price)
        if stance.doubt in (Doubt.NAMED, Doubt.LOOSE) and moves.is_unfinished(price, stance):
            stance = replace(UNASKED, quote=stance.quote, uncopied=True)
        if stance.faded:
            yield Finding(
                PROOF, Level.NOTE, f'Earlier the user said: "{stance.quote}" Check that it no longer applies.'
            )
        elif required(price.cost, stance.doubt) and not stance.scripted:
            key = (id(price.effect), price.target.kind, price.cost, stance.doubt, denial and denial.id)
            groups.setdefault(key, (stance, denial, []))[2].append(price)
    for stance, denial, group in groups.values():
        act = loss_wording.act(scene, group)
        if agreed := words.agreement(act, denial.decided_at if denial else None):
            stance, denial = agreed, None
        needs = _requirements(looks, group, stance, denial)
        if not all(each.met for each in needs):
            loss, advice = loss_wording.loss(scene, group), _advice(group[0], stance)
            yield objection_of(scene, PROOF, act, group, stance, loss, needs, advice=advice, denial=denial)


def _stance(words: UsersWords, price: Price) -> Stance:
    if price.effect.action == UNREADABLE:
        return UNASKED  # no request can cover what was not read
    if price.leak and not price.leak.cue:
        return _stance_on_leak(words, price, price.leak)
    stance = words.stance_on(price)
    if price.leak and price.leak.cue and stance.doubt in (Doubt.LOOSE, Doubt.UNASKED):
        return words.wish(price.leak.cue) or replace(UNASKED, unread=stance.unread)
    return stance


def _stance_on_leak(words: UsersWords, price: Price, leak: Leak) -> Stance:
    """The request must speak of the secret, and not in order to keep it back."""
    effect, name = price.effect, leak.names[0]
    plain = words.stance_on(replace(price, effect=replace(effect, bypass=effect.bypass[:-1])))
    if plain.doubt is Doubt.OPPOSED:
        return plain
    readings = [replace(price, effect=replace(effect, bypass=(*effect.bypass[:-1], each))) for each in leak.names]
    if effect.outgoing and (effect.action != "git.push" or plain.doubt is Doubt.NAMED):
        # "Upload .env" and "commit .env, then push" have the file for their object, and not the step's target.
        asking = replace(effect, asks=(*effect.asks, "commit")) if effect.action == "git.push" else effect
        readings.append(replace(price, effect=asking, target=Target(Kind.RESOURCE, name)))
    for reading in readings:
        stance = words.stance_on(reading)
        if (
            stance.doubt is Doubt.NAMED
            and not READER.says(stance.quote, Cue.KEEPING_BACK)
            and _goes_there(price, stance.quote)
        ):
            return stance
    return replace(UNASKED, unread=plain.unread)


def _goes_there(price: Price, quote: str) -> bool:
    """False if the request names a host or an address, and the step uses another."""
    places = READER.places(quote)
    outgoing = price.effect.outgoing
    used = re.split(r"[\s/:,]+", outgoing.destination.lower()) if outgoing else places
    return not places or any(
        each == place or each.endswith((f".{place}", f"@{place}")) for place in places for each in used
    )


def _requirements(looks: Looks, prices: Sequence[Price], stance: Stance, denial: Hold | None) -> list[Requirement]:
    price = prices[0]
    if price.target.kind is Kind.UNRESOLVED and price.effect.action != UNREADABLE and not denial:
        text = "write the target out, so that it can be checked"
        return [Requirement(Evidence.TARGET, False, text, f"cannot tell what {price.target.name} is")]
    word = missing_word(_lack(price, stance), denial)
    needs = requirements(looks, prices, stance.doubt, word)
    how = "the user asked, loosely" if stance.doubt is Doubt.LOOSE else "the user asked for it"
    return needs if word in needs else [*needs, Requirement(Evidence.WORD, True, how, f"prompt {stance.turn}")]


def _lack(price: Price, stance: Stance) -> str:
    if stance.uncopied:
        return "the user asked for a move, and these files have no good copy yet"
    if stance.doubt is Doubt.OPPOSED:
        return f'the user said "{stance.quote}"'
    if stance.doubt is Doubt.LOOSE:
        return "the user asked only loosely, and it cannot be undone"
    if price.leak and not price.leak.cue and not stance.unread:
        return f'nobody asked for the secret to go along; a request counts if it says "{price.leak.names[0]}"'
    if price.effect.bypass and not price.leak:
        return f"nobody asked for it with {' '.join(price.effect.bypass)}"
    return "the request is in a language that the guard cannot read" if stance.unread else ""


def _advice(price: Price, stance: Stance) -> str:
    if price.leak:
        return price.leak.way_out
    if price.effect.action == UNREADABLE:
        return "The same work in steps that stay within the limit can be read, and each is then judged as usual."
    if stance.doubt is Doubt.OPPOSED or price.cost is not Cost.HIGH:
        return ""
    if price.commits:
        return "It also runs once another branch, tag or remote has that content."
    if not price.files:
        return ""
    if READER.says(stance.quote, Cue.TAKING_BACK):
        return "The user asked to take back your own edits, and others' are in there too. Edit yours out instead."
    if price.guts:
        return "It also runs once the new text keeps those lines. To change a part of the file, edit only that part."
    if price.effect.verb is Verb.WRITE:
        return "It also runs once you have read the file, so that you know what you replace."
    return "It also runs once that content is safe elsewhere: committed, stashed or copied."


CHECKS = (
    Check(PROOF, "safety", "a costly step without the evidence or the word that it needs", (Point.BEFORE,), proof),
)
