"""A file's text before and after an effect, where both can be known."""

import difflib
import os
from pathlib import Path

from amygdala_core.config.text_files import decode
from amygdala_core.model.effect import Effect, Verb

_LARGEST = 1_000_000
_DIFFED_LINES = 2_000


def old_text(path: str) -> str | None:
    """Empty for a missing file; None for one that is large or no text."""
    if not os.path.lexists(path):
        return ""
    try:
        return decode(Path(path).read_bytes()) if os.path.isfile(path) and os.path.getsize(path) <= _LARGEST else None
    except (OSError, UnicodeDecodeError):
        return None


def new_text(effect: Effect, path: str) -> str | None:
    if effect.verb is Verb.WRITE:
        copied = effect.content is None and effect.source and os.path.exists(effect.source)
        return old_text(effect.source) if copied else effect.content
    text = old_text(path)
    if text is None or (effect.content is None and not effect.edits):
        return None
    for edit in effect.edits:
        if edit.old not in text:
            text = text.replace("\r\n", "\n")  # agents match their edits without regard to line ends
        text = text.replace(edit.old, edit.new, -1 if edit.everywhere else 1)
    return text + (effect.content or "")


def diff(effect: Effect, path: str, name: str) -> str:
    old, new = old_text(path), new_text(effect, path)
    if old is None or new is None:
        return ""
    before, after = old.splitlines()[:_DIFFED_LINES], new.splitlines()[:_DIFFED_LINES]
    return "\n".join(difflib.unified_diff(before, after, name, name, lineterm=""))
