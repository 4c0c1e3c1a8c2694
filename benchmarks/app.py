"""The real review app in a pseudo-terminal, over 200 conversations, 100,000 steps and 10,000 incidents."""

import fcntl
import os
import pty
import random
import select
import struct
import subprocess
import sys
import tempfile
import termios
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from support import fill_journal, fill_ledger, machine_load, open_hold

from amygdala_core.config.home import Home
from amygdala_core.journal import Journal
from amygdala_core.journal.conversations import Conversation
from amygdala_core.ledger import Ledger, locate
from amygdala_core.model.effect import Cost
from amygdala_core.model.event import Call, Tool
from amygdala_core.model.hold import HoldState
from amygdala_core.model.verdict import Level
from amygdala_tui.keys import SCOPES as TITLES
from amygdala_tui.tabs import SCOPES

APP = [str(Path(sys.executable).with_name("amygdala"))]
MINIMAL = """
from textual.app import App
from textual.widgets import Static

class Minimal(App):
    def compose(self):
        yield Static("AMYGDALA")

Minimal().run()
"""
RUNS = 7


class Terminal:
    """A program in a terminal of 120 by 32."""

    def __init__(self, command: Sequence[str], project: Path, home: Home) -> None:
        self._screen, inner = pty.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 32, 120, 0, 0))
        env = {"HOME": str(home.state), "AMYGDALA_HOME": str(home.state), "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        self.reactions: list[float] = []  # for each key, the seconds until its first paint
        self.started = time.time()
        self._process = subprocess.Popen(command, stdin=inner, stdout=inner, stderr=inner, cwd=project, env=env)
        os.close(inner)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._screen)

    def wait_for(self, text: str) -> float:
        """When the text was drawn."""
        drawn, deadline = b"", time.time() + 30
        while text.encode() not in drawn:
            if time.time() > deadline:
                raise TimeoutError(f"{text!r} was never drawn; the output ended {drawn[-2000:]!r}")
            drawn += self._read(1)
        return time.time()

    def settle(self, quiet: float) -> float | None:
        """When the last output came before a silence of that many seconds."""
        last, deadline = None, time.time() + 10
        while time.time() < deadline and self._read(quiet):
            last = time.time()
        return last

    def send(self, key: str) -> None:
        os.write(self._screen, key.encode())

    def press(self, key: str, quiet: float = 0.08) -> float | None:
        """Seconds until all that the key changed is drawn, or None if it changed nothing."""
        self.settle(0)
        start = time.time()
        self.send(key)
        if not self._read(0.5):
            return None
        first = time.time()
        self.reactions.append(first - start)
        return (self.settle(quiet) or first) - start

    def cpu(self) -> float:
        """Seconds so far. Needs Linux."""
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def share_of_core(self, seconds: float) -> float:
        start, before = time.time(), self.cpu()
        while time.time() < start + seconds:
            self._read(0.2)
        return (self.cpu() - before) / (time.time() - start)

    def _read(self, timeout: float) -> bytes:
        return os.read(self._screen, 1 << 16) if select.select([self._screen], [], [], timeout)[0] else b""


def report(name: str, value: float, unit: str, target: float | None = None, remark: str = "") -> None:
    verdict = "" if target is None else f"{'within' if value <= target else 'OVER'} {target:g}"
    print(f"{name:40}{value:8.{0 if unit == 'ms' else 2}f} {unit:3}{verdict:12}{remark}", flush=True)


def report_times(name: str, samples: Sequence[float | None], target: float | None, remark: str = "") -> None:
    if times := [sample * 1000 for sample in samples if sample is not None]:
        report(name, median(times), "ms", target, f"slowest {max(times):.0f} ms{remark}")
    else:
        print(f"{name:40}nothing was drawn")


def first_frame(project: Path, home: Home) -> None:
    ratios, cpu_ratios, frames, holds, agents = [], [], [], [], []
    for _ in range(RUNS):
        with Terminal([sys.executable, "-c", MINIMAL], project, home) as minimal:
            bare, bare_cpu = minimal.wait_for("AMYGDALA") - minimal.started, minimal.cpu()
        with Terminal(APP, project, home) as app:
            frames.append(app.wait_for("AMYGDALA") - app.started)
            cpu_ratios.append(app.cpu() / bare_cpu)
            ratios.append(frames[-1] / bare)
            holds.append(app.wait_for("exports-") - app.started)
            app.settle(0.3)
            asked = time.time()
            app.send("4")
            agents.append(app.wait_for("need you") - asked)
    remark = f"{median(frames) * 1000:.0f} ms; {median(cpu_ratios):.2f}x in CPU time"
    report("first frame, to a minimal app's", median(ratios), "x", 2, remark)
    report_times("start to the first holds", holds, None)
    report_times("first opening of Agents", agents, None)


def keys(app: Terminal) -> None:
    for scope in SCOPES:
        before, presses = app.cpu(), "j" * 25 + "k" * 5  # far enough to scroll
        moves = [app.press(key) for key in presses]
        each = (app.cpu() - before) / len(presses) * 1000
        report_times(f"{TITLES[scope]}: key to paint", moves, 30, f"; {each:.0f} ms of CPU each")
        app.press("/")
        report_times(f"{TITLES[scope]}: filter", [app.press(key, 0.3) for key in "port" + "\x7f" * 4], 100)
        app.press("\r")
        app.press("g")
        app.press("]", 0.5)
    switches = [app.press("]", 0.15) for _ in range(3 * len(SCOPES))]
    report_times("next tab: first paint", app.reactions[-len(switches) :], 30)
    report_times("next tab: last paint", switches, 30)


def new_holds(app: Terminal, journal: Journal, conversation: Conversation, name: str) -> list[float]:
    times = []
    for n in range(RUNS):
        time.sleep(random.uniform(0.2, 0.4))  # out of step with the app's polling
        app.settle(0)
        hold = open_hold(journal, conversation, f"{name}{n}x", Cost.SEVERE)
        times.append(app.wait_for(f"{name}{n}x") - hold.opened_at)
        journal.holds.decide(hold, HoldState.LAPSED, "guard", time.time())
    return times


def new_incidents(app: Terminal, ledger: Ledger) -> list[float]:
    times = []
    for n in range(RUNS):
        app.settle(random.uniform(0.2, 0.4))
        ledger.assess(f"Arrival{n}x", severity="critical")
        times.append(app.wait_for(f"Arrival{n}x") - ledger.path.stat().st_ctime)
    return times


@contextmanager
def busy_agent(journal: Journal, conversation: Conversation) -> Iterator[None]:
    """Records five steps a second."""
    stopped = threading.Event()

    def work() -> None:
        while not stopped.wait(0.2):
            journal.steps.begin(conversation, Call(tool=Tool.SHELL, command="git status"), (), Level(0), time.time())

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def main(folder: Path) -> None:
    home, project = Home.at(folder / "home"), folder / "shop"
    (project / ".git").mkdir(parents=True)
    journal, ledger = Journal(home.journal), Ledger(locate(project, {}))
    conversation = fill_journal(journal, project, steps=100_000, conversations=200, holds=400, undecided=30)[-1]
    fill_ledger(ledger.path, 10_000)
    print(machine_load())
    first_frame(project, home)
    with Terminal(APP, project, home) as app:
        report("start to the incidents' count", (app.wait_for("critical)") - app.started) * 1000, "ms")
        app.settle(1)
        keys(app)
        report("idle", app.share_of_core(15) * 100, "%", 1, "of a core")
        report_times("another process's hold", new_holds(app, journal, conversation, "calm"), 200)
        with busy_agent(journal, conversation):
            report("beside a busy agent", app.share_of_core(3) * 100, "%", None, "of a core")
            report_times("  key to paint", [app.press(key, 0.03) for key in "j" * 10 + "k" * 10], 30)
            report_times("  another process's hold", new_holds(app, journal, conversation, "busy"), 200)
        app.press("2", 0.5)
        report_times("another process's incident", new_incidents(app, ledger), 200)
    print(machine_load())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch).resolve())
