"""`errors.log`: the newest tracebacks and warnings of processes whose stderr nobody reads."""

import fcntl
import logging
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from amygdala_core.config.home import Home
from amygdala_core.config.redaction import redact

LOG_BYTES = 256_000
_ENTRY_CHARACTERS = 20_000
_REPEAT_SECONDS = 60
_TIME = "%Y-%m-%d %H:%M:%S"
_STAMP = re.compile(r"^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) ", re.MULTILINE)


def path_of(home: Home) -> Path:
    return home.state / "errors.log"


def append(home: Home, text: str) -> None:
    entry = f"{time.strftime(_TIME)} {redact(text)[-_ENTRY_CHARACTERS:]}\n".encode(errors="replace")
    with suppress(OSError):
        home.state.mkdir(0o700, parents=True, exist_ok=True)
        with open(os.open(path_of(home), os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            kept = (file.read() + entry)[-LOG_BYTES:]
            file.seek(0)
            file.write(kept)
            file.truncate()


def since(home: Home, at: float) -> list[tuple[str, str]]:
    """The time and the last line of each entry, oldest first. A traceback's last line names its cause."""
    try:
        parts = _STAMP.split(path_of(home).read_bytes()[-LOG_BYTES:].decode(errors="replace"))
    except OSError:
        return []
    oldest = time.strftime(_TIME, time.localtime(at))
    entries = zip(parts[1::2], parts[2::2], strict=True)
    return [(stamp, text.strip().rpartition("\n")[2]) for stamp, text in entries if stamp >= oldest]


@contextmanager
def taking_warnings(home: Home) -> Iterator[None]:
    handler = _Handler(home)
    loggers = [logging.getLogger(name) for name in ("amygdala", "amygdala_core")]
    for logger in loggers:
        logger.addHandler(handler)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)


class _Handler(logging.Handler):
    """Trouble that every step meets is written once a minute, so that it does not push out the rest."""

    def __init__(self, home: Home) -> None:
        super().__init__(logging.WARNING)
        self._home = home
        self._written: dict[str, float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        text, now = self.format(record), time.monotonic()
        self._written = {each: at for each, at in self._written.items() if now - at < _REPEAT_SECONDS}
        if text not in self._written:
            self._written[text] = now
            append(self._home, text)
