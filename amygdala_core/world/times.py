"""When a file was born, and the clock to compare that with."""

import ctypes
import functools
import os
import struct
import sys
import time
from collections.abc import Callable

_CLOCK_REALTIME_COARSE = 5
_AT_FDCWD = -100
_AT_SYMLINK_NOFOLLOW = 0x100
_STATX_BTIME = 0x800
_STATX_SIZE = 256
_BTIME_OFFSET = 80


def now() -> float:
    """The clock that stamps files. On Linux it lags `time.time()` by up to a tick."""
    return time.clock_gettime(_CLOCK_REALTIME_COARSE) if sys.platform == "linux" else time.time()


def birth_time(path: str) -> float | None:
    """None where the path is missing or its file system does not say."""
    statx = _statx()
    if statx is None:
        try:
            return getattr(os.lstat(path), "st_birthtime", None)
        except OSError:
            return None
    record = ctypes.create_string_buffer(_STATX_SIZE)
    if statx(_AT_FDCWD, os.fsencode(path), _AT_SYMLINK_NOFOLLOW, _STATX_BTIME, record) != 0:
        return None
    (filled,) = struct.unpack_from("I", record)
    seconds, nanoseconds = struct.unpack_from("qI", record, _BTIME_OFFSET)
    if not filled & _STATX_BTIME or not seconds:
        return None
    return float(seconds + nanoseconds * 1e-9)


@functools.cache
def _statx() -> Callable[..., int] | None:
    return getattr(ctypes.CDLL(None), "statx", None) if sys.platform == "linux" else None
