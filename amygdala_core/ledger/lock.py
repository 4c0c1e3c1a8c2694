"""One writer at a time, NERVous included.

Our writers queue on a kernel lock, which dies with its owner. The one at the front then takes the marker file that
NERVous uses. A kernel lock on the marker itself would lose writes, since NERVous only asks whether the file exists.
"""

import errno
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from amygdala_core.model.errors import AmygdalaError

_STALE_SECONDS = 30
_UNWRITTEN_SECONDS = 5  # NERVous creates its marker first and fills it a moment later
_POLL_SECONDS = 0.005


def beside(ledger: Path, suffix: str) -> Path:
    return ledger.with_name(f"{ledger.name}.{suffix}")


@contextmanager
def locked(ledger: Path, wait: float) -> Iterator[None]:
    from filelock import FileLock, Timeout  # slow to import, and readers never need it

    deadline = time.monotonic() + wait
    queue = FileLock(beside(ledger, "queue"), mode=0o600)
    try:
        queue.acquire(timeout=wait, poll_interval=_POLL_SECONDS)
    except Timeout:
        raise _busy(ledger) from None
    try:
        with _marked(ledger, deadline):
            yield
    finally:
        queue.release()


@contextmanager
def _marked(ledger: Path, deadline: float) -> Iterator[None]:
    marker, claim = beside(ledger, "lock"), beside(ledger, "claim")
    _remove_own(marker, claim)  # we are at the front of the queue, so whoever left a claim is dead
    try:
        while not _take(marker, claim):
            if not _remove_stale(marker):
                if time.monotonic() > deadline:
                    raise _busy(ledger)
                time.sleep(_POLL_SECONDS)
        yield
    finally:
        _remove_own(marker, claim)


def _take(marker: Path, claim: Path) -> bool:
    """Links the marker to a finished file, so that nobody ever sees it empty."""
    content = json.dumps({"pid": os.getpid(), "ts": int(time.time() * 1000)}).encode()
    claim.write_bytes(content)
    try:
        try:
            os.link(claim, marker)
        except OSError as error:
            if error.errno not in (errno.EPERM, errno.ENOTSUP, errno.ENOSYS):
                raise
            with marker.open("xb") as file:  # a file system with no hard links
                file.write(content)
    except FileExistsError:
        return False
    return True


def _remove_own(marker: Path, claim: Path) -> None:
    with suppress(FileNotFoundError):
        if marker.read_bytes() == claim.read_bytes():
            marker.unlink()
    claim.unlink(missing_ok=True)


def _remove_stale(marker: Path) -> bool:
    try:
        content = marker.read_bytes()
        # Its owner may have finished and left since, and another taken its place.
        if _stale(content, marker.stat().st_mtime) and marker.read_bytes() == content:
            marker.unlink()
            return True
    except FileNotFoundError:
        pass
    return False


def _stale(content: bytes, modified: float) -> bool:
    try:
        owner = json.loads(content)
        pid, taken = int(owner["pid"]), float(owner["ts"]) / 1000
        if pid <= 0 or abs(time.time() - taken) > _STALE_SECONDS:
            return True
        os.kill(pid, 0)
    except (ValueError, KeyError, TypeError, OverflowError):
        return abs(time.time() - modified) > _UNWRITTEN_SECONDS
    except ProcessLookupError:
        return True
    except PermissionError:
        pass  # alive, and another user's
    return False


def _busy(ledger: Path) -> AmygdalaError:
    return AmygdalaError("storage", f"another process keeps {ledger} locked; nothing was written, so try again")
