"""What the Line API widgets share."""

from textual.content import Content
from textual.strip import Strip
from textual.style import Style


def fit(content: Content, width: int) -> Content:
    return content.truncate(max(width, 1), ellipsis=True, pad=True)


def strip(content: Content, width: int, base: Style) -> Strip:
    return Strip(content.render_segments(base)).adjust_cell_length(width, base.rich_style)
