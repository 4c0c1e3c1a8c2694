"""Watching where events arrive late, as on macOS."""

import os
import threading
import uuid

from watchdog.events import DirModifiedEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from amygdala_core.world.watch.sources import CannotWatch, Source, explained

_COOKIE = ".amygdala-cookie-"
_WAIT_SECONDS = 1.0
_BURST = 1000  # the system may drop events in a burst, and watchdog does not pass that on
_MOST_MISSES = 3


class Cookies(Source, FileSystemEventHandler):
    """The sync point is an empty file that is made and removed at once: when its event is in, so are all before it."""

    def __init__(self, root: str) -> None:
        self._git = os.path.join(root, ".git", "")
        self._jar = self._git if os.path.isdir(self._git) and not os.path.islink(self._git[:-1]) else root
        self._cookie = ""
        self._misses = 0
        self._arrived = threading.Event()
        self._lock = threading.Lock()
        self._touched: set[str] = set()
        self._observer = Observer()
        with explained():
            self._observer.schedule(self, root, recursive=True)
            self._observer.start()

    def on_any_event(self, event: FileSystemEvent) -> None:
        if isinstance(event, DirModifiedEvent) or event.event_type in ("opened", "closed_no_write"):
            return
        for path in map(os.fsdecode, filter(None, (event.src_path, event.dest_path))):
            if path == self._cookie:
                self._arrived.set()
            elif _COOKIE not in path and not path.startswith(self._git):
                with self._lock:
                    if len(self._touched) < _BURST:
                        self._touched.add(path)

    def drain(self) -> set[str] | None:
        self._cookie = os.path.join(self._jar, _COOKIE + uuid.uuid4().hex)
        self._arrived.clear()
        with explained():
            os.close(os.open(self._cookie, os.O_CREAT | os.O_EXCL, 0o600))
            os.unlink(self._cookie)
        self._misses = 0 if self._arrived.wait(_WAIT_SECONDS) else self._misses + 1
        if self._misses >= _MOST_MISSES:
            raise CannotWatch("the system does not report changes in time")
        with self._lock:
            touched, self._touched = self._touched, set()
        return None if self._misses or len(touched) >= _BURST else touched

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()
