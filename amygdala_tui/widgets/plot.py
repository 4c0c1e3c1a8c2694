"""Steps as bars and interruptions as digits under them, so that neither depends on colour."""

import math
import time
from typing import TYPE_CHECKING

from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from amygdala_tui.phrases import line
from amygdala_tui.themes import FAINT, MUTED
from amygdala_tui.widgets.lines import fit, strip

if TYPE_CHECKING:
    from amygdala_core.review.activity import Series

_BLOCKS = " ▁▂▃▄▅▆▇█"
_LABEL = 22
_OTHER_LINES = 3  # the interruptions, the axis and the caption


class Plot(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Plot { dock: top; height: 6; padding: 0 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Series, Content] | None = None
        self._lines: list[Content] = []

    def show(self, series: "Series", caption: Content) -> None:
        if (series, caption) != self._shown:
            self._shown = series, caption
            self._draw()

    def on_resize(self) -> None:
        self._draw()

    def render_line(self, y: int) -> Strip:
        y += len(self._lines) - self.size.height  # from the bottom, since a new height is painted before it is reported
        content = self._lines[y] if 0 <= y < len(self._lines) else Content()
        return strip(fit(content, self.size.width), self.size.width, self.visual_style)

    def _draw(self) -> None:
        if self._shown and self.size.width:
            series, caption = self._shown
            bars = self.size.height - _OTHER_LINES
            self._lines = [*(_lines(series, self.size.width, bars) if bars > 0 else ()), caption]
            self.refresh()


def _lines(series: "Series", width: int, height: int) -> list[Content]:
    each = max(1, (width - _LABEL) // len(series.steps))
    peak = max(series.steps)
    eighths = [math.ceil(steps * height * 8 / (peak or 1)) for steps in series.steps]
    lines = []
    for level in reversed(range(height)):
        bars = "".join(_BLOCKS[max(0, min(8, tall - level * 8))] * each for tall in eighths)
        scale = f"{peak:,} ┤" if level == height - 1 and peak else "│"
        label = line(scale.rjust(_LABEL), MUTED) if level else _label(sum(series.steps), "step")
        lines.append(label + line(bars, "$primary"))
    marks = Content().join(_mark(number, each) for number in series.interruptions)
    axis = line(_axis(series, each * len(series.steps)), MUTED)
    return [*lines, _label(sum(series.interruptions), "interruption") + marks, Content(" " * _LABEL) + axis]


def _label(total: int, noun: str) -> Content:
    return fit(line(f"{total:,} ", "bold") + line(noun + "s" * (total != 1), MUTED), _LABEL - 1) + line("│", MUTED)


def _mark(number: int, width: int) -> Content:
    if not number:
        return line("·".ljust(width), FAINT)
    return line((str(number) if number < 10 else "+").ljust(width), "bold $warning")


def _axis(series: "Series", width: int) -> str:
    span, minutes = series.seconds * len(series.steps), series.seconds // 60
    form = "%a %H:%M" if span >= 86_400 else "%H:%M"
    start, end = (time.strftime(form, time.localtime(at)) for at in (series.start, series.start + span))
    scale = f"{minutes} min" if minutes < 60 else f"{minutes // 60} h"
    return start + f"each bar {scale}".center(width - len(start) - len(end)) + end
