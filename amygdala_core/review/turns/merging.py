"""A three-way merge of text, in which changes to neighbouring lines do not conflict."""

import difflib
import io
import os
import tempfile
from itertools import pairwise
from pathlib import Path

from amygdala_core.world.git_process import Git

_MOST_LINES = 10_000  # difflib can take quadratic time

_Edit = tuple[int, int, tuple[bytes, ...]]  # a span of the base's lines, and what takes its place


def merge(ours: bytes, base: bytes, theirs: bytes, git: Git) -> bytes | None:
    """None for a conflict, or for what is no text."""
    sides = {"ours": ours, "base": base, "theirs": theirs}
    if any(b"\0" in data for data in sides.values()):
        return None
    with tempfile.TemporaryDirectory(prefix="amygdala-") as folder:
        for name, data in sides.items():
            Path(folder, name).write_bytes(data)
        merged = git.attempt(folder, "merge-file", "--stdout", *sides)
    return _line_by_line(ours, base, theirs) if merged is None else os.fsencode(merged)


def _line_by_line(ours: bytes, base: bytes, theirs: bytes) -> bytes | None:
    """Git wants an unchanged line between two changes. This only wants their order to be clear."""
    if max(data.count(b"\n") for data in (ours, base, theirs)) > _MOST_LINES:
        return None
    lines = list(io.BytesIO(base))
    edits = sorted(_edits(lines, ours) | _edits(lines, theirs))
    if any(second[0] < first[1] or first[:2] == second[:2] for first, second in pairwise(edits)):
        return None
    for start, end, new in reversed(edits):
        lines[start:end] = new
    return b"".join(lines) if all(line.endswith(b"\n") for line in lines[:-1]) else None


def _edits(base: list[bytes], data: bytes) -> set[_Edit]:
    lines = list(io.BytesIO(data))
    spans = difflib.SequenceMatcher(None, base, lines).get_opcodes()
    return {(start, end, tuple(lines[first:last])) for kind, start, end, first, last in spans if kind != "equal"}
