"""Reads text as people save it, and writes it so that a crash leaves the old file or the new."""

import json
import os
import re
import tempfile
import unicodedata
from pathlib import Path

HALF_PAIR = re.compile("[\ud800-\udfff]")  # what JavaScript leaves when it cuts a string; UTF-8 cannot hold it


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark. A legacy code page is never guessed at."""
    return data.decode(json.detect_encoding(data), errors)


def fault(error: Exception, text: str = "") -> str:
    """Why a file could not be read, with what typing or pasting left at that place of its text, if that shows.

    A JSON error has the text itself.
    """
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if isinstance(error, UnicodeDecodeError):
        line = error.object.count(b"\n", 0, error.start) + 1
        return f"line {line} is not UTF-8 text; save it as UTF-8"
    if not (place := re.search(r"line (\d+),? column (\d+)", str(error))):
        return str(error)
    lines, line, column = getattr(error, "doc", text).split("\n"), int(place[1]) - 1, int(place[2]) - 1
    rest = "".join(lines[line : line + 1])[column:]
    before = "".join(lines[:line]) + "".join(lines[line : line + 1])[:column]
    if rest.startswith("```"):
        return f"{error}; remove the code fence"
    if rest.startswith(("//", "/*")):
        return f"{error}; remove the comment"
    if rest.startswith(("}", "]")) and before.rstrip().endswith(","):
        return f"{error}; remove the comma after the last item"
    if not rest[:1].isascii():
        return f"{error}; it has a {unicodedata.name(rest[0], 'strange character').lower()} there"
    return str(error)


def write_atomically(path: Path, data: bytes, mode: int = 0o600) -> None:
    """Replaces the file that `path` leads to, so a link stays a link."""
    path = Path(os.path.realpath(path))
    handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".tmp")
    try:
        with os.fdopen(handle, "wb") as file:
            os.fchmod(handle, mode)
            file.write(data)
            file.flush()
            os.fsync(handle)
        os.replace(temporary, path)
    except BaseException:
        Path(temporary).unlink(missing_ok=True)
        raise
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
