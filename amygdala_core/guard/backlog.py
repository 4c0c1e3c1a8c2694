"""Work that no agent waits for."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from contextvars import copy_context
from functools import partial

from amygdala_core.journal import JournalError

_log = logging.getLogger(__name__)
WAITING = 32


class Backlog:
    """Runs jobs in order, on a thread that lives while there are any. When it is full, the oldest is dropped."""

    def __init__(self) -> None:
        self._jobs: deque[Callable[[], None]] = deque(maxlen=WAITING)
        self._lock = threading.Lock()
        self._working = False

    def add(self, job: Callable[[], None]) -> None:
        with self._lock:
            self._jobs.append(partial(copy_context().run, job))  # it redacts what the event's thread would
            if not self._working:
                threading.Thread(target=self._work, name="backlog", daemon=True).start()
                self._working = True

    def clear(self) -> None:
        """Does not wait for the job that is running."""
        with self._lock:
            self._jobs.clear()

    def _work(self) -> None:
        while job := self._next():
            try:
                job()
            except JournalError as error:
                _log.warning("%s", error)
            except Exception:  # the jobs behind it must still run
                _log.exception("a background job failed")

    def _next(self) -> Callable[[], None] | None:
        with self._lock:
            self._working = bool(self._jobs)
            return self._jobs.popleft() if self._jobs else None
