"""Runs the user's `notify` command."""

import logging
import os
import signal
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress

from amygdala_core.away.notices import Notice, printable

_log = logging.getLogger(__name__)
SECONDS = 10.0
# Only these come from the agent's environment: its PATH or LD_PRELOAD must not choose what runs.
DESKTOP = ("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS", "TMUX")


def run(command: str | Sequence[str], notice: Notice, desktop: Mapping[str, str]) -> None:
    """It starts the command, and does not wait for it."""
    program = ["/bin/sh", "-c", command, "notify"] if isinstance(command, str) else list(command)
    try:
        _start([*program, notice.title, notice.body], {**os.environ, **desktop, **_variables(notice)})
    except (OSError, ValueError, RuntimeError) as error:
        _log.warning("the notify command did not start: %s", error)


def _variables(notice: Notice) -> dict[str, str]:
    return {
        "AMYGDALA_EVENT": notice.event,
        "AMYGDALA_HOLD": notice.hold.id if notice.hold else "",
        "AMYGDALA_AGENT": printable(notice.agent),
        "AMYGDALA_PROJECT": printable(notice.project),
        "AMYGDALA_COST": str(notice.hold.case.cost) if notice.hold else "",
        "AMYGDALA_COMMAND": notice.command,
        "AMYGDALA_LOSS": notice.loss,
        "AMYGDALA_TITLE": notice.title,
        "AMYGDALA_BODY": notice.body,
        "AMYGDALA_COUNT": str(notice.count),
    }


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
