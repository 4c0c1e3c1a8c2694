"""The part of a prompt that asks for something."""

import re

from amygdala_core.language.data import english

_READ, _KEPT = 4000, 400
_PASTED = re.compile(r"```.*?(?:```|\Z)|<([\w-]+)>.*?</\1>|https?://\S+|^>[^\n]*", re.S | re.M)
_FOLDERS = re.compile(r"(?<!\S)\S{0,200}/(?=\S)")


def request_in(prompt: str) -> str:
    """Its opening, without pasted text, folder names and what the user declines."""
    text = _FOLDERS.sub("", english("skills").patterns.declined.sub(" ", _PASTED.sub(" ", prompt[:_READ])))
    return " ".join(text.split())[:_KEPT].encode(errors="replace").decode()
