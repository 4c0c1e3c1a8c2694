"""The review app with a narrator, and the thread that plays the scenes."""

import asyncio
import os
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial

from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from amygdala_core.agents import adapter_for
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review import Review
from amygdala_core.review.hook_setup import hook_setup
from amygdala_tui.app import ReviewApp
from amygdala_tui.demo.agent import Over, ScriptedAgent
from amygdala_tui.demo.night import AGENTS, HOURS, pass_the_night
from amygdala_tui.demo.play import Play
from amygdala_tui.demo.scenes import SCENES
from amygdala_tui.demo.stage import Stage, staged
from amygdala_tui.phrases import line, stack
from amygdala_tui.tabs.activity import ActivityTab
from amygdala_tui.themes import KEY, MUTED


class DemoApp(ReviewApp):
    CSS_PATH = "../app.tcss"

    @dataclass
    class Told(Message):
        scene: int
        story: str
        cue: str

    @dataclass
    class Pointed(Message):
        conversation: int

    def __init__(self, review: Review, stage: Stage, pace: float) -> None:
        super().__init__(review)
        self._stage = stage
        self._pace = pace
        self._over = threading.Event()
        self._player = threading.Thread(target=self._play, name="demo", daemon=True)

    def banner(self) -> Static:
        self._narration = Static(id="narration")
        return self._narration

    def on_mount(self) -> None:
        if not self.is_headless:  # a closed terminal must still remove the scratch files
            for number in (signal.SIGHUP, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, self.exit)
        self.call_after_refresh(self._open)

    def on_unmount(self) -> None:
        self._over.set()

    def on_demo_app_told(self, told: Told) -> None:
        parts = re.split(r"\{([\w.]+)\}", told.cue)
        cue = (line(self.keymap[part], KEY) if odd % 2 else line(part, MUTED) for odd, part in enumerate(parts))
        story = line(f"Demo {told.scene}/{len(SCENES)}  ", "bold $accent") + line(told.story)
        self._narration.update(stack(story, Content().join(cue)))

    def on_demo_app_pointed(self, pointed: Pointed) -> None:
        self.main.query_one(ActivityTab).point_at(pointed.conversation)

    def end_play(self) -> None:
        """A call that waits for the reviewer ends by itself once the app has closed."""
        self._over.set()
        if self._player.is_alive():
            self._player.join(timeout=30)

    async def _open(self) -> None:
        await self.main.action_activity()
        self._player.start()

    def _point(self) -> None:
        latest = self.review.activity.conversations(limit=1)[0]
        self.post_message(self.Pointed(latest.id))

    def _play(self) -> None:
        number = 1
        try:
            agent = ScriptedAgent(self._stage, self._over)
            for number, scene in enumerate(SCENES, 1):
                tell = partial(self._tell, number)
                scene(
                    Play(
                        agent,
                        self.review,
                        self._stage,
                        tell,
                        self._point,
                        lambda: self.main.tab.SCOPE,
                        self._over,
                        self._pace,
                    )
                )
        except Over:
            return
        except (AmygdalaError, OSError) as error:
            self._tell(number, f"The demo cannot go on: {error}", "Press {app.quit} to quit.")

    def _tell(self, scene: int, story: str, cue: str) -> None:
        self.post_message(self.Told(scene, story, cue))


@contextmanager
def demo_app(pace: float = 1) -> Iterator[DemoApp]:
    """`pace` scales the pauses that give a person time to read."""
    with staged() as stage, closing(Review(stage.home, stage.project)) as review:
        for agent in AGENTS:
            adapter_for(agent).install(hook_setup(stage.home, None, os.environ))
        now = review.clock()
        pass_the_night(stage.home, stage.project.parent, now)
        review.left = now - HOURS * 3600
        app = DemoApp(review, stage, pace)
        try:
            yield app
        finally:
            app.end_play()


def run_demo() -> int:
    with demo_app() as app:
        app.run()
    return app.return_code or 0
