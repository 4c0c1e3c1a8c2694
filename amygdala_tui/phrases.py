"""Text, times and paths as the screens show them."""

import time

from textual.content import Content

from amygdala_tui.text import visible
from amygdala_tui.themes import MUTED

_DIFF_STYLES = (("+++", MUTED), ("---", MUTED), ("@@", "$primary"), ("+", "$success"), ("-", "$error"))


def line(text: str, style: str = "") -> Content:
    """Anyone's text on one line, never read as markup."""
    return Content.styled(visible(text), style) if style else Content(visible(text))


def block(text: str, style: str = "") -> Content:
    """Anyone's text with its line breaks, never read as markup."""
    shown = visible(text, lines=True)
    return Content.styled(shown, style) if style else Content(shown)


def stack(*parts: Content) -> Content:
    return Content("\n").join(part for part in parts if part)


def dotted(*parts: Content | str) -> Content:
    shown = (part if isinstance(part, Content) else line(part, MUTED) for part in parts if part)
    return line(" · ", MUTED).join(shown)


def diff(unified: str, *, headers: bool = True) -> Content:
    """Without `headers`, only the lines that change."""

    def styled(text: str) -> Content:
        return block(text or " ", next((style for start, style in _DIFF_STYLES if text.startswith(start)), ""))

    lines = unified.rstrip("\n").split("\n") if unified else []
    if not headers:
        body = lines[2:] if unified.startswith("--- ") else lines
        lines = [text for text in body if text.startswith(("+", "-"))]
    return stack(*map(styled, lines))


def age(seconds: float) -> str:
    """At most three characters."""
    for unit, length in (("y", 365 * 86400), ("w", 7 * 86400), ("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= length:
            return f"{min(int(seconds // length), 99)}{unit}"
    return "now"


def span(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{int(seconds // length)} {unit}"
    return f"{max(0, int(seconds))} s"


def countdown(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(max(0, int(seconds)), 60))


def moment(at: float, now: float) -> str:
    """The local time, with the date unless it is today's."""
    then = time.localtime(at)
    return time.strftime("%H:%M" if then[:3] == time.localtime(now)[:3] else "%Y-%m-%d %H:%M", then)
