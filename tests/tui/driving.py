"""Drives the real app by keyboard, and reads what a person would see."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from amygdala_tui.app import ReviewApp


class Reviewer:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def tab(self):
        return self.app.main.tab

    @property
    def cursor(self):
        row = self.tab.rows.current
        return row and row.key.rpartition("#")[2]

    @property
    def in_dialog(self):
        return self.app.screen is not self.app.main

    @property
    def toasts(self):
        return " ".join(toast.message for toast in self.app._notifications)

    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        """All at once, as a fast typist or a paste without brackets does."""
        for character in text:
            key = "enter" if character == "\r" else _character_to_key(character)
            self.app.post_message(events.Key(key, character))
        await self.pilot.pause()
        await self.settle()

    async def settle(self):
        await self.until(lambda: all(worker.is_finished for worker in self.app.workers))

    async def loaded(self):
        await self.until(lambda: all(tab.loaded for tab in self.app.main.tabs))
        await self.settle()

    async def sees(self, text):
        await self.until(lambda: text in self.screen())

    async def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, f"still waiting, with this on the screen:\n{self.screen()}"
            await asyncio.sleep(0.01)
        await self.pilot.pause(0)


@asynccontextmanager
async def reviewing(review, size=(120, 32), app=None, **options):
    async with (app or ReviewApp(review)).run_test(size=size, **options) as pilot:
        reviewer = Reviewer(pilot)
        await reviewer.loaded()
        yield reviewer
