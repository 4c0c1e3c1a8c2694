"""What the Agents tab reads in the background, beside its rows: the count in the bar, and the size of a turn."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.receipt import Receipt, Topic
from amygdala_core.model.status import Status
from amygdala_tui import turn_words
from amygdala_tui.tabs import agent_view
from amygdala_tui.tabs.activity_loading import news
from amygdala_tui.tabs.base import Tab
from amygdala_tui.text import counted

_COUNT_SECONDS = 3


class Count:
    """How many conversations need a person. Busy agents change the journal all the time, so it lags a little."""

    def __init__(self, tab: Tab[Any]) -> None:
        self._tab = tab
        self.needing = 0
        self._outdated = False

    def start(self) -> None:
        self._tab.run_worker(self._read)  # type: ignore[arg-type]

    def outdate(self) -> None:
        if not self._outdated:
            self._outdated = True
            self._tab.set_timer(_COUNT_SECONDS, self.start)

    def take(self, statuses: Iterable[Status]) -> None:
        now, left = self._tab.review.clock(), self._tab.review.left
        if (needing := sum(agent_view.needs_you(each, now, left) for each in statuses)) != self.needing:
            self.needing = needing
            self._tab.post_message(Tab.Changed())

    async def _read(self) -> None:
        await self._tab.after_open_tab()
        self._outdated = False
        with suppress(AmygdalaError, OSError):  # the open tab reports what is wrong with the journal
            self.take(await asyncio.to_thread(news, self._tab.review))


class Sizes:
    """The lines that a turn added and removed. A diff reads files, so it is made once, when its receipt is shown."""

    def __init__(self, tab: Tab[Any]) -> None:
        self._tab = tab
        self._known: dict[Receipt, str] = {}
        self._busy = False

    def of(self, receipt: Receipt | None) -> str:
        """Empty until it is known. The tab is then drawn again."""
        if receipt is None or not any(each.topic is Topic.FILE for each in receipt.lines):
            return ""
        if receipt not in self._known and not self._busy:
            self._busy = True
            self._tab.run_worker(partial(self._read, receipt))  # type: ignore[arg-type]
        return self._known.get(receipt, "")

    async def _read(self, receipt: Receipt) -> None:
        self._known[receipt] = ""
        with suppress(AmygdalaError, OSError):  # the diff's own key says why there is none
            diff = await asyncio.to_thread(self._tab.review.turns.diff, str(receipt.conversation), receipt.turn)
            commits = f" · {counted(len(diff.commits), 'commit')}" if diff.commits else ""
            self._known[receipt] = turn_words.totals(diff) + commits if diff.files else ""
        self._busy = False
        if self._tab.app.is_running:
            self._tab.redraw()
