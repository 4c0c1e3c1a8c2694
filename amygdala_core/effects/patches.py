"""The patch format of `apply_patch`."""

import re

from amygdala_core.effects.files.text import as_text
from amygdala_core.model.event import Edit, FileChange

_HEADER = re.compile(r"\*\*\* (Add|Delete|Update) File: (.+)")
_MOVE = "*** Move to: "


def read_patch(text: str) -> tuple[FileChange, ...]:
    """More lenient than `apply_patch`, so that no patch which it accepts goes unread."""
    sections: list[tuple[str, str, list[str]]] = []
    for line in text.replace("\r\n", "\n").split("\n"):
        # A header may be indented, except inside an update, where that makes it a line of context.
        in_update = bool(sections) and sections[-1][0] == "Update"
        if header := _HEADER.fullmatch(line.rstrip() if in_update else line.strip()):
            sections.append((header[1], header[2].strip(), []))
        elif sections:
            sections[-1][2].append(line)
    return tuple(_change(*section) for section in sections)


def _change(kind: str, path: str, lines: list[str]) -> FileChange:
    if kind == "Delete":
        return FileChange(path, delete=True)
    if kind == "Add":
        return FileChange(path, content=as_text(line[1:] for line in lines if line.startswith("+")))
    hunks: list[list[str]] = [[]]
    move_to = ""
    for line in lines:
        if line.startswith(_MOVE):
            move_to = line.removeprefix(_MOVE).strip()
        elif line.startswith(("@@", "***")):
            hunks.append([])
        else:
            hunks[-1].append(line or " ")
    edits = (Edit(_side(hunk, " -"), _side(hunk, " +")) for hunk in hunks)
    return FileChange(path, edits=tuple(edit for edit in edits if edit.old != edit.new), move_to=move_to)


def _side(hunk: list[str], marks: str) -> str:
    return as_text(line[1:] for line in hunk if line[0] in marks)
