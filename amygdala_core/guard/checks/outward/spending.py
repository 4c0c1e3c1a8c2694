"""Holds an order whose count or size goes beyond what the user asked for."""

import re
from collections.abc import Iterator

from amygdala_core.effects.tables import listed, table
from amygdala_core.guard.facts.doubt import UNASKED, UsersWords
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds.proof import missing_word, objection_of
from amygdala_core.language import READER
from amygdala_core.model.claim import Cue
from amygdala_core.model.effect import Cost, Effect, Verb
from amygdala_core.model.event import Outcome
from amygdala_core.model.price import priced
from amygdala_core.model.verdict import Finding

SPENDING = "spending"
_MACHINES, _CALLS = 10, 100  # as many as pass where the user gave no number
_STEPS = 50


def spending(scene: Scene, history: History, words: UsersWords) -> Iterator[Finding]:
    machines = [effect for effect in scene.effects if effect.billed and effect.cost is Cost.SEVERE]
    orders = machines or [effect for effect in scene.effects if _is_metered(effect)]
    if not orders:
        return
    counts = [effect.count for effect in orders if effect.count is not None]
    total = None if len(counts) < len(orders) else sum(counts)
    if orders[0].verb is Verb.CHANGE and total:
        total = max(counts)  # scaling sets a number, and adds none
    if not machines and total == 1:
        return
    texts = words.dialogue.latest_words()
    asked = next(filter(None, (READER.amount(text, machines=bool(machines)) for text in texts)), None)
    size = next((each.size for each in orders if _is_oversized(each.size.lower(), " ".join(texts))), "")
    if size:
        lack = f"nobody asked for the size {size}"
    elif total is None:
        lack = "how many is only worked out when the command runs" if machines or asked else ""
    elif not asked:
        lack = f"nobody asked for {total:,}" if total > (_MACHINES if machines else _CALLS) else ""
    else:
        earlier = _ordered_already(scene, history, orders[0])
        lack = f"the user asked for {asked:,}, and this makes {total + earlier:,}" if total + earlier > asked else ""
    many = "an open number of" if total is None else f"{total:,}"
    things = "paid request" if not machines else f"{size} machine".strip()
    act = f"order {many} {things}{'s' * (total != 1)}"
    if lack and not words.agreement(act):
        prices = [price for effect in orders[:1] for price in priced(effect, Cost.SEVERE)]
        advice = "An order within what the user asked for is judged as usual."
        needs = [missing_word(lack, about="for this amount")]
        yield objection_of(scene, SPENDING, act, prices, UNASKED, "money, for each of them", needs, advice=advice)


def _is_metered(effect: Effect) -> bool:
    return bool(effect.outgoing and effect.outgoing.destination.partition("/")[0] in listed("spending.metered"))


def _is_oversized(size: str, said: str) -> bool:
    if not size or size in said.lower():
        return False
    patterns = table("spending")
    models, named = (set(re.findall(patterns["gpu_model"], text)) for text in (size, said.lower()))
    if models and named and models.isdisjoint(named):
        return True
    if re.search(patterns["huge"], size):
        return not READER.says(said, Cue.BIG_MACHINE)
    return bool(models or re.search(patterns["gpu"], size)) and not (named or READER.says(said, Cue.GPU_WORK))


def _ordered_already(scene: Scene, history: History, order: Effect) -> int:
    """In this turn, and since anything was last taken down."""
    count = 0
    for step in history.steps(_STEPS) if order.verb is Verb.SPEND else ():
        if step.turn != scene.conversation.turn or any(deed.verb in (Verb.DELETE, Verb.STOP) for deed in step.deeds):
            break
        # One action covers all that a cloud creates, so the subcommand must be the same too.
        same = step.command.split()[:3] == scene.command.split()[:3]
        count += same and step.outcome is Outcome.WORKED and any(deed.action == order.action for deed in step.deeds)
    return count
