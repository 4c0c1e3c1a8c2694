"""Runs the user's `notify` command when a step needs them and no app is open. Nothing here reaches the verdict."""

import logging
import os
import signal
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import PurePath

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.verdicts.presence import anyone_present
from amygdala_core.model.hold import Hold, HoldState, Objection

_log = logging.getLogger(__name__)
SECONDS = 10.0
_TEXT = 300
# Only these come from the agent's environment: its PATH or LD_PRELOAD must not choose what runs.
_DESKTOP = ("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS", "TMUX")


def announce(scene: Scene, hold: Hold, objections: Sequence[Objection]) -> None:
    """For a hold that has just been opened. It starts the command, and does not wait for it."""
    command = scene.setup.user.notify
    if not command or not (hold.state is HoldState.REFUSED or any(each.needs_person for each in objections)):
        return
    facts, env = _facts(hold), scene.event.env
    program = ["/bin/sh", "-c", command, "notify"] if isinstance(command, str) else list(command)
    try:
        if not anyone_present(scene.home):
            desktop = {name: env[name] for name in _DESKTOP if name in env}
            _start([*program, facts["AMYGDALA_TITLE"], facts["AMYGDALA_BODY"]], {**os.environ, **desktop, **facts})
    except (OSError, ValueError, RuntimeError) as error:
        _log.warning("the notify command did not start: %s", error)


def _facts(hold: Hold) -> dict[str, str]:
    """The title and the body open with words of ours, so no program takes them for an option."""
    event = "refused" if hold.state is HoldState.REFUSED else "held"
    command = excerpt(hold.case.command, _TEXT)
    facts = {
        "EVENT": event,
        "HOLD": hold.id,
        "AGENT": hold.agent,
        "PROJECT": hold.project,
        "COST": str(hold.case.cost),
        "COMMAND": command,
        "LOSS": excerpt(hold.case.loss, _TEXT),
        "TITLE": f"Amygdala {event} a step in {PurePath(hold.project).name}",
        "BODY": f"{hold.id}: {command}",
    }
    return {f"AMYGDALA_{name}": _printable(text) for name, text in facts.items()}


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " if c in "\n\t" else f"<U+{ord(c):04X}>" for c in text)


def _start(arguments: Sequence[str], env: Mapping[str, str]) -> None:
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        arguments, env=env, cwd="/", stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    )
    threading.Thread(target=_watch, args=(process, SECONDS), name="notify", daemon=True).start()


def _watch(process: "subprocess.Popen[bytes]", seconds: float) -> None:
    try:
        if status := process.wait(seconds):
            _log.warning("the notify command failed with status %s", status)
    except subprocess.TimeoutExpired:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        _log.warning("the notify command was ended after %g seconds", seconds)
