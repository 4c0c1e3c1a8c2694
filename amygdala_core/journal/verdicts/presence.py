"""Whether a reviewer has the app open. A file lock says so, because it ends with its process however that ends."""

import fcntl
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from amygdala_core.config.home import Home

_LOCAL, _REMOTE = ".seat", ".remote"


def _folder(home: Home) -> Path:
    return home.state / "reviewers"


@contextmanager
def present(home: Home, *, remote: bool = False) -> Iterator[None]:
    """A reviewer on another machine keeps calls waiting too, but holds back no notice."""
    home.state.mkdir(mode=0o700, parents=True, exist_ok=True)
    _folder(home).mkdir(exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=_folder(home))
    seat = Path(draft + (_REMOTE if remote else _LOCAL))
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        os.rename(draft, seat)  # only now, or it could be cleared away as abandoned
        yield
    finally:
        seat.unlink(missing_ok=True)
        os.close(handle)


def touch(home: Home) -> None:
    """A person has just used an app."""
    for seat in _folder(home).glob(f"*{_LOCAL}"):
        with suppress(OSError):
            os.utime(seat, (time.time(),) * 2)


def last_touch(home: Home, kind: str = _LOCAL) -> float | None:
    """When an open app was last used or started. None if none is open."""
    touches = []
    for seat in _folder(home).glob(f"*{kind}"):
        with suppress(OSError), seat.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                touches.append(seat.stat().st_mtime)
            else:
                seat.unlink()
    return max(touches, default=None)


def anyone_present(home: Home) -> bool:
    return any(last_touch(home, kind) is not None for kind in (_LOCAL, _REMOTE))
