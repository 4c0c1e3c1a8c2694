"""Codex: its answers and its settings."""

import subprocess
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from amygdala_core.agents.adapter import Obstacle, Setup
from amygdala_core.agents.codex import events, exit_codes, trust
from amygdala_core.agents.codex.transcript import CodexTranscripts
from amygdala_core.agents.hook_protocol import HookAdapter
from amygdala_core.agents.hook_settings import Handler, HookSettings
from amygdala_core.agents.payload import Payload
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Event, Outcome

_QUEUE_SECONDS = 15  # less than the silence after which the hook asks again


class Codex(HookAdapter):
    longest_message = 8_000  # Codex cuts a hook's text at 2,500 tokens
    transcripts = CodexTranscripts(events.LAYOUT, partial(events.event, shell_outcome=lambda _: Outcome.UNKNOWN))

    def event(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        return events.event(payload, env, exit_codes.recorded_outcome)

    def wake(self, stop: Event, words: str) -> str:
        """A queued message arrives as a prompt. Its tag is what keeps it from passing for the user's."""
        message = f"<amygdala_wake>\n{words}\n</amygdala_wake>"
        command = [self.layout.program, "queue", f"--thread={stop.conversation}", f"--message={message}"]
        done = subprocess.run(command, env=stop.env, input=b"", capture_output=True, timeout=_QUEUE_SECONDS)
        if done.returncode:
            raise AmygdalaError("conflict", f"`codex queue` failed: {done.stderr.decode(errors='replace').strip()}")
        return ""

    def obstacles(self, setup: Setup, cwd: Path) -> list[Obstacle]:
        return list(trust.obstacles(setup, cwd))

    def _notes(self, setup: Setup, settings: HookSettings, handlers: Mapping[str, Handler]) -> list[str]:
        return [*map(str, self.obstacles(setup, setup.project or Path.home())), "Restart any Codex that is running."]


ADAPTER = Codex(events.LAYOUT)
