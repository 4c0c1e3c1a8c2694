"""A receipt as fields of a detail pane."""

from textual.content import Content

from amygdala_core.model.receipt import Line, Receipt, State, Topic
from amygdala_tui import receipt_words as words
from amygdala_tui.phrases import line, stack
from amygdala_tui.themes import MUTED
from amygdala_tui.widgets.sheet import Field

_STYLES = {State.GOOD: "$success", State.BAD: "bold $error", State.STALE: "$warning"}
_COMMAND = 40


def fields(receipt: Receipt | None, size: str = "") -> list[Field]:
    if receipt is None:
        return []
    head = line(words.heading(receipt), "bold $warning" if receipt.off else MUTED)
    record = [_line(each) for each in receipt.lines if each.topic is not Topic.FILE]
    files = [line(each.text) + line(f"  step {each.step}", MUTED) for each in receipt.lines if each.topic is Topic.FILE]
    body = stack(head, *record, line("" if receipt.lines else words.EMPTY, MUTED))
    return [Field("RECEIPT", body), Field("CHANGED", stack(line(size, "bold"), *files))]


def _line(each: Line) -> Content:
    cited = "" if f"step {each.step} " in each.text else words.citation(each, _COMMAND)
    return (
        line(words.topic(each), _STYLES.get(each.state, MUTED)) + line(each.text) + line(cited and f"  {cited}", MUTED)
    )
