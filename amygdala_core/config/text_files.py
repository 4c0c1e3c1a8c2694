"""Reads text as people save it, and writes it so that a crash leaves the old file or the new."""

import json
import os
import re
import tempfile
from pathlib import Path

HALF_PAIR = re.compile("[\ud800-\udfff]")  # what JavaScript leaves when it cuts a string; UTF-8 cannot hold it


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark. A legacy code page is never guessed at."""
    return data.decode(json.detect_encoding(data), errors)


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
