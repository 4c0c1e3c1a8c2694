"""A turn's receipt, and the one line that the person is shown when something on it is off. Nothing here writes."""

from collections.abc import Sequence

from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.receipts import checks, events
from amygdala_core.model.receipt import Line, Receipt, Topic

_PARTS = (
    checks.required,
    checks.checks,
    events.weakenings,
    events.losses,
    events.claims,
    events.holds,
    events.deeds,
    events.jobs,
    events.files,
)
_CITE = (Topic.CLAIM, Topic.DONE)  # their texts name the step
_TOLD, _TEXT = 3, 140


def draw_up(facts: Facts) -> Receipt:
    lines = sorted((line for part in _PARTS for line in facts.give(part)), key=lambda line: [*Topic].index(line.topic))
    return Receipt(facts.conversation.id, facts.conversation.turn, facts.at, tuple(lines))


def warning(receipt: Receipt, earlier: Sequence[Receipt]) -> str:
    """Empty unless something is off that the person has not been told of."""
    known = {_identity(line) for each in earlier for line in each.off}
    new = list(dict.fromkeys(_brief(line) for line in receipt.off if _identity(line) not in known))
    if not new:
        return ""
    more = f"; and {len(new) - _TOLD} more" if len(new) > _TOLD else ""
    command = f"amygdala receipt {receipt.conversation} --turn {receipt.turn}"
    return f"Amygdala: {'; '.join(new[:_TOLD])}{more}. See `{command}`."


def _identity(line: Line) -> tuple[object, ...]:
    return line.topic, line.state, line.step or line.text


def _brief(line: Line) -> str:
    text = " ".join("".join(each if each.isprintable() else " " for each in line.text).split())
    text = text if len(text) <= _TEXT else text[:_TEXT] + "…"
    return f"{line.topic}: {text}" + (f" (step {line.step})" if line.step and line.topic not in _CITE else "")
