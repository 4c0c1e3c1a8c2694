"""How much of a file's content remains in what takes its place. A new layout or order loses nothing."""

import re
from collections import Counter
from itertools import pairwise

from amygdala_core.journal.row_count import rows_in

Line = tuple[str, ...]  # its words

_WORD = re.compile(r"\w+")
_LAYOUT = re.compile(r"""[\s"',;()]""")
_FEW_LINES, _MANY_LINES, _MANY_WORDS = 3, 5, 40
_MAGIC = 4  # the first bytes of a file tell its format


def lines_of(text: str) -> set[Line]:
    return {words for line in text.lower().splitlines() if (words := tuple(_WORD.findall(line)))}


def living(lines: set[Line], text: str) -> set[Line]:
    """The lines that live on in a text: whole, or with half of their pairs of words.

    Each pair of the text stands for one line only, or a single row would pass for a whole table.
    """
    found, words = lines & lines_of(text), _WORD.findall(text.lower())
    spare = Counter[Line](pairwise(words)) + Counter[Line](zip(words))
    spare.subtract(part for line in found for part in _parts(line))
    for line in sorted(lines - found):
        parts = _parts(line)
        if len(there := [part for part in parts if spare[part] > 0]) * 2 >= len(parts):
            spare.subtract(there)
            found.add(line)
    return found


def _parts(line: Line) -> list[Line]:
    return list(pairwise(line)) or [line]


def is_most(part: set[Line], whole: set[Line]) -> bool:
    return sum(map(len, part)) * 2 > sum(map(len, whole))


def is_much(lines: set[Line]) -> bool:
    """More than an ordinary edit rewords."""
    return len(lines) >= _MANY_LINES or sum(map(len, lines)) >= _MANY_WORDS


def is_gutted(lines: set[Line], old: str, new: str) -> bool:
    """Whether these lines are too many to lose. A text that shrinks to under half has not just been reworded."""
    shrinks = len(_WORD.findall(new)) * 2 < len(_WORD.findall(old))
    return is_much(lines) or (shrinks and len(lines) >= _FEW_LINES)


def same_but_for_layout(first: str, second: str) -> bool:
    """Whether they differ only in what a formatter changes: spacing, quotes, separators and the order of lines."""
    old, new = ([_LAYOUT.sub("", line) for line in text.splitlines()] for text in (first, second))
    return "".join(old) == "".join(new) or "".join(sorted(old)) == "".join(sorted(new))


def binary_replaced(old: bytes, new: bytes) -> bool:
    """Whether a database has lost most of its rows, or other data its format or most of its size."""
    if (before := rows_in(old)) is not None and (after := rows_in(new)) is not None:
        return after * 2 < before
    return old[:_MAGIC] != new[:_MAGIC] or len(new) * 2 < len(old)
