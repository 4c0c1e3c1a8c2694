"""Notices changes that other processes make."""

import threading
from collections.abc import Callable, Hashable

from amygdala_core.model.errors import AmygdalaError

_INTERVAL = 0.12  # each poll costs an idle app CPU, and a hold should show within 200 ms


class Watcher:
    """Polls on a thread of its own, so that an idle app never wakes its event loop. `changed` runs on that thread."""

    def __init__(self, revision: Callable[[], Hashable], changed: Callable[[], object]) -> None:
        self._revision = revision
        self._changed = changed
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join(timeout=1)

    def _watch(self) -> None:
        seen: Hashable = object()
        while not self._stopped.is_set():
            try:
                current = self._revision()
            except (AmygdalaError, OSError) as error:
                current = str(error)  # counts as one change; the load that follows reports the cause
            if current != seen:
                seen = current
                self._changed()
            self._stopped.wait(_INTERVAL)
