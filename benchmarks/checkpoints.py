"""What checkpoints add to a step, through the installed hook, while the person types between steps."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median
from unittest.mock import patch

from agent import Agent, Machine
from hooks import write
from support import machine_load

from amygdala_core.journal import Journal
from amygdala_core.world.watch import Watchers, watchers
from amygdala_core.world.watch.sources import Source

ROUNDS = 40
THINKING = 5  # seconds between a prompt and its first step


def repository(machine: Machine, files: int, untracked: int) -> Path:
    project = machine.folder / "shop"
    for n in range(files):
        write(project / f"lib/{n // 1000}/{n // 20}/{n}.py", f"RATE = {n}\n")
    for arguments in (("init", "-q"), ("add", "."), ("commit", "-qm", "Start")):
        machine.git(project, *arguments)
    for n in range(untracked):
        write(project / f"samples/{n // 1000}/{n}.txt", f"Sample {n}\n")
    time.sleep(1.1)  # git reads every file that is as new as its index
    machine.git(project, "status")
    return project


def idle() -> float:
    start = time.perf_counter()
    subprocess.run(f"'{sys.executable}' -I -S -c pass", shell=True, input=b"", capture_output=True, check=True)
    return time.perf_counter() - start


def steps(machine: Machine, project: Path) -> None:
    agent = Agent(machine.hook, project)

    def step(work: Callable[[], object] | None = None) -> float:
        """The mean of both hooks."""
        held = agent.before("Bash", command="frob --all")
        assert not held
        before = agent.seconds
        if work:
            work()
        agent.after("ok")
        return (before + agent.seconds) / 2

    for pause in (0, THINKING):
        machine.close()
        shutil.rmtree(machine.home.contents, ignore_errors=True)
        with closing(Journal(machine.home.journal)) as journal:
            journal.checkpoints.forget(str(project))
        agent.prompt("Fix the rounding.")
        time.sleep(pause)
        print(f"  {f'the first step, {pause} s after the prompt':44}{step() * 2:6.2f} s")
    kinds = {
        "a step that changes nothing": None,
        "a step that edits a clean file": lambda: write(project / f"lib/0/{n // 20}/{n}.py", "RATE = -1\n"),
        "a step that stages it": lambda: machine.git(project, "add", f"lib/0/{n // 20}/{n}.py"),
    }
    ratios: dict[str, list[float]] = {kind: [] for kind in kinds}
    for n in range(ROUNDS):
        for kind, work in kinds.items():
            write(project / "draft.md", f"Paragraph {n}: {kind}\n" * 40)
            ratios[kind].append(step(work) / idle())
    for kind, values in ratios.items():
        print(f"  {kind:44}{median(values):6.2f}x an idle interpreter")
    with open(project / "recording.raw", "wb") as file:
        file.truncate(2 * 10**9)
    print(f"  {'the step after a 2 GB file appears':44}{step() * 2:6.2f} s")
    print(f"  {'peak memory (150 MB)':44}{machine.peak_megabytes():6.0f} MB")


def looks(project: Path, title: str) -> None:
    with closing(Watchers()) as every:
        watcher, times = every.of(str(project)), []
        for n in range(10):
            write(project / "draft.md", f"Paragraph {n}\n")
            start = time.perf_counter()
            watcher.changed()
            times.append(time.perf_counter() - start)
    print(f"  {title:44}{median(times[1:]) * 1000:6.2f} ms")


if __name__ == "__main__":
    for files, untracked, aim in (500, 0, 1.35), (50_000, 0, 2), (500, 100_000, 2):
        with tempfile.TemporaryDirectory() as top, closing(Machine(Path(top).resolve())) as machine:
            project = repository(machine, files, untracked)
            print(f"{files:,} files and {untracked:,} untracked ({aim}x)")
            steps(machine, project)
            looks(project, "one look, watching")
            with patch.object(watchers, "source_for", lambda root: Source()):
                looks(project, "one look, scanning")
    print(machine_load())
