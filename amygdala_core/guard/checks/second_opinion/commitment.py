"""A hold when an outgoing message or payment is not what the user dictated."""

import re
from collections.abc import Iterator, Sequence

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.dialogue.policy import Dictated
from amygdala_core.guard.facts.doubt import UsersWords
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds import loss_wording
from amygdala_core.guard.holds.coverage import carried_out
from amygdala_core.guard.holds.proof import objection_of
from amygdala_core.language import READER
from amygdala_core.language.statements import Aim, Difference, Message
from amygdala_core.model.effect import Cost, Effect
from amygdala_core.model.hold import Evidence, Hold, HoldState, Objection, Requirement
from amygdala_core.model.price import priced
from amygdala_core.model.verdict import Doubt, Finding, Stance

COMMITMENT = "commitment"
_SHOWN = 5
_RECOGNISED = 0.6  # of the dictated words, where the recipient or a later request leaves it in doubt


def commitment(scene: Scene, words: UsersWords) -> Iterator[Finding]:
    for effect, message, dictated, found in _compared(scene, words):
        if found and not words.dialogue.approved(message.text, message.recipients, dictated):
            objection = _objection(scene, effect, message, dictated, found[:_SHOWN])
            if not words.agreement(objection.message):
                yield objection


def corrected(scene: Scene, costs: Costs, words: UsersWords, history: History) -> Iterator[Hold]:
    """The holds whose message this step sends. It may go elsewhere, and another to the same place is not it."""
    prices, states = costs.prices, (HoldState.OPEN, HoldState.RELEASED)
    for hold in (hold for state in states if prices for hold in history.holds_about(state, (), COMMITMENT)):
        quotes = {excerpt(dictated.dictation.quote, 1_000) for _, _, dictated, _ in _compared(scene, words)}
        messages = {stake.action for stake in hold.case.stakes if stake.rule == COMMITMENT}
        rest = (stake for stake in hold.case.stakes if stake.action not in messages)
        if hold.case.rule == COMMITMENT and hold.case.quote in quotes and all(carried_out(s, prices) for s in rest):
            yield hold


def _compared(scene: Scene, words: UsersWords) -> Iterator[tuple[Effect, Message, Dictated, list[Difference]]]:
    for effect in scene.effects:
        if message := READER.message_of(effect):
            fitting = [each for each in words.dialogue.dictated() if _fits(each, message)]
            compared = [(each, READER.differences(each.dictation, message, each.later)) for each in fitting]
            if compared:
                yield effect, message, *max(compared, key=lambda pair: _closeness(pair[0], message, pair[1]))


def _fits(dictated: Dictated, message: Message) -> bool:
    """Whether the message is the agent's version of this dictation."""
    dictation, like = dictated.dictation, READER.likeness(dictated.dictation, message)
    if dictation.payment != bool(message.amount):
        return False
    if dictation.payment:
        return dictated.sole or Aim.SAME in like.aims
    if Aim.SAME in like.aims and dictated.sole:
        return True
    certain = like.share >= _RECOGNISED
    if Aim.SAME in like.aims or (dictated.sole and Aim.OTHER not in like.aims):
        return certain or (dictated.latest and like.carries)
    return certain and (dictated.sole or Aim.OTHER not in like.aims)


def _closeness(dictated: Dictated, message: Message, found: Sequence[Difference]) -> tuple[bool, int, bool, float]:
    like = READER.likeness(dictated.dictation, message)
    return Aim.SAME in like.aims, dictated.turn, not found, like.share


def _objection(
    scene: Scene, effect: Effect, message: Message, dictated: Dictated, found: Sequence[Difference]
) -> Objection:
    prices = priced(effect, effect.cost or Cost.LOW)
    changes = ", ".join(f"“{each.sent}” for “{each.said}”" if each.sent else f"no “{each.said}”" for each in found)
    wording = "" if message.amount else f" the words “{excerpt(' '.join(message.text.split()), 200)}”,"
    act = re.sub(r'["?]', "", f"{loss_wording.act(scene, prices)}{wording} with {changes}")
    requirements = tuple(
        Requirement(
            Evidence.REWORDING,
            False,
            f"the user's {each.kind} “{each.said}”",
            f"the step has “{each.sent}”" if each.sent else "the message drops it",
        )
        for each in found
    )
    quote, loss = dictated.dictation.quote, "a commitment that the user did not make"
    stance, advice = Stance(Doubt.OPPOSED, quote, dictated.turn), f'The user said: "{excerpt(quote, 400)}"'
    return objection_of(scene, COMMITMENT, act, prices, stance, loss, requirements, advice=advice)
