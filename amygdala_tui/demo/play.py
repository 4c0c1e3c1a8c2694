"""What a scene has to work with."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from amygdala_core.review import Review
from amygdala_tui.demo.agent import Over, ScriptedAgent
from amygdala_tui.demo.stage import Stage


@dataclass(frozen=True)
class Play:
    agent: ScriptedAgent
    review: Review
    stage: Stage
    narrate: Callable[[str, str], object]
    point: Callable[[], object]  # puts the cursor of the Agents tab on the latest conversation
    open_tab: Callable[[], str]
    over: threading.Event
    pace: float

    def tell(self, story: str, cue: str = "", *, seconds: float = 0) -> None:
        """Says what is happening and what to press. In the cue, `{held.deny}` stands for that action's key."""
        self.narrate(story, cue)
        self._sleep(seconds * self.pace)

    def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._sleep(0.1)

    def _sleep(self, seconds: float) -> None:
        if self.over.wait(seconds):
            raise Over
