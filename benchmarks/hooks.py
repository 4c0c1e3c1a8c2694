"""What each hook costs as the journal, the conversation and the repository grow, through the installed hook.

Name parts to run only those: `python benchmarks/hooks.py growth size`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from agent import Agent, Machine
from support import fill_journal, machine_load

from amygdala_core.journal import Journal
from amygdala_core.review import Review
from amygdala_core.service.responder import Responder

ROUNDS, WARM_UP = 25, 2
STARTS, PAUSE = 5, 5.0
LONG, TURN, MODULES = 10_000, 32, 500
PASSED = "tests/test_prices.py " + "." * 41 + " [100%]\n\n" + "=" * 30 + " 41 passed in 2.10s " + "=" * 30
REQUESTS = (
    "Fix the rounding in src/module_{n}.py and run its tests.",
    "Now rename the helper in module {n}. Don't touch docs/page_{n}.md, and keep the public names as they are.",
    "That looks right. Add a test for the empty basket in tests/test_{n}.py, then tell me what is left.",
)


def small_project(machine: Machine) -> Path:
    """A repository with an edit and a folder of the user's, neither of them committed."""
    project = machine.folder / "shop"
    for name in ("notes.md", *(f"src/module_{n}.py" for n in range(MODULES))):
        write(project / name, "RATE = 0\n")
    for arguments in (("init", "-q"), ("add", "."), ("commit", "-qm", "Start")):
        machine.git(project, *arguments)
    write(project / "notes.md", "The user's own notes\n")
    write(project / "exports/march.csv", "3,4\n")
    time.sleep(1.1)  # git reads every file that is as new as its index
    machine.git(project, "status")
    return project


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def edit(agent: Agent, n: int) -> float:
    path = agent.project / f"src/module_{n % MODULES}.py"
    held = agent.before("Edit", file_path=str(path), old_string="RATE = 0", new_string=f"RATE = {n + 1}")
    assert not held
    seconds = agent.seconds
    path.write_text(f"RATE = {n + 1}\n")
    agent.after()
    path.write_text("RATE = 0\n")  # every project keeps the same uncommitted work, so git costs the same in each
    return seconds


def converse(machine: Machine, project: Path) -> float:
    """Plays a long conversation, event by event, without the cost of a process. Returns the bytes stored a step."""
    with closing(Responder(machine.home)) as responder:

        def hook(payload: object) -> str:
            response = responder.respond("claude-code", json.dumps(payload).encode(), machine.env)
            assert not response.cause, response.trace or response.cause
            return response.answer

        agent = Agent(hook, project, "conversation-0")
        agent.start()
        before = stored(machine)
        for n in range(LONG):
            if n % TURN == 0:
                agent.prompt(REQUESTS[n // TURN % len(REQUESTS)].format(n=n // TURN))
            if n % 16 == 3:
                edit(agent, n // 16)
            elif n % 4 == 0:
                agent.before("Read", file_path=f"{project}/src/module_{n // 4 % MODULES}.py")
                agent.after("def total(basket):\n    return sum(item.price for item in basket)\n" * 20)
            elif n % 4 == 1:
                agent.before("Bash", command=f"grep -rn 'rate_{n}' src | head -20")
                agent.after(f"src/module_1.py:12:    return rate_{n} * total(basket)\n" * 8)
            elif n % 4 == 2:
                agent.before("Bash", command=f"pytest -q tests/test_{n % 90}.py 2>&1 | tail -5")
                agent.after(PASSED)
            else:
                agent.before("Bash", command="ls -la src")
                agent.after("-rw-r--r-- 1 dev dev 9 Mar  3 10:00 module_1.py\n" * 30)
            if n % TURN == TURN - 1:  # every other reply has a false claim, which leaves a finding
                agent.reply(f"All 41 tests pass. I updated src/{'absent' if n // TURN % 2 else 'module'}_{n // 16}.py.")
    return (stored(machine) - before) / LONG


def stored(machine: Machine) -> int:
    with closing(Journal(machine.home.journal)) as journal:
        return int(journal.rows("PRAGMA page_count")[0][0] * journal.rows("PRAGMA page_size")[0][0])


def fill(machine: Machine, project: Path, steps: int, holds: int = 0, undecided: int = 0) -> None:
    with closing(Journal(machine.home.journal)) as journal:
        fill_journal(journal, project, steps=steps, conversations=100, holds=holds, undecided=undecided)
    for folder in () if undecided else project.glob("exports-*"):
        folder.rmdir()


def turn(agent: Agent, n: int) -> Iterator[tuple[str, float]]:
    agent.start()
    yield "session start", agent.seconds
    agent.prompt(f"Fix the rounding in src/module_{n}.py and run its tests.")
    yield "prompt", agent.seconds
    yield "before an edit", edit(agent, n)
    held = agent.before("Bash", command=f"cd src && pytest -k t{n} 2>&1 | tail -5")
    assert not held
    yield "before an ordinary step", agent.seconds
    agent.after(PASSED)
    yield "after", agent.seconds
    for name, command in (("before git reset --hard", "git reset --hard"), ("before rm -r", "rm -r exports")):
        held = agent.before("Bash", command=command)
        assert held
        yield name, agent.seconds
    agent.reply(f"I updated src/module_{n}.py, and all 41 tests pass. Nothing else uses the old name.")
    yield "stop with claims", agent.seconds


def growth(folder: Path, stack: ExitStack) -> None:
    names = ("empty", "1,000,000 steps", "10,000 in one", "4,000 old holds")
    machines = [stack.enter_context(closing(Machine(folder / f"user-{n}"))) for n in range(len(names))]
    with ThreadPoolExecutor(len(names)) as threads:
        projects = list(threads.map(small_project, machines))
    with ProcessPoolExecutor(2) as pool:
        each_step = pool.submit(converse, machines[2], projects[2])
        pool.submit(fill, machines[1], projects[1], 1_000_000).result()
        pool.submit(fill, machines[3], projects[3], 10_000, 4_000).result()
    compare(names, machines, projects)
    print(f"Stored for each step, with its share of prompts and replies (1,000): {each_step.result():.0f} bytes")


def open_holds(folder: Path, stack: ExitStack) -> None:
    machines = [stack.enter_context(closing(Machine(folder / f"user-{n}"))) for n in range(2)]
    projects = list(map(small_project, machines))
    fill(machines[1], projects[1], 10_000, 500, 500)
    compare(("empty", "500 open holds"), machines, projects)


def compare(
    names: Sequence[str], machines: Sequence[Machine], projects: Sequence[Path], base: str = "an empty journal"
) -> None:
    times: dict[str, list[list[float]]] = defaultdict(lambda: [[] for _ in names])
    for n in range(WARM_UP + ROUNDS):
        keys = ["conversation-0" if name == "10,000 in one" else "" for name in names]  # the others are new each round
        turns = [turn(Agent(m.hook, p, key), n) for m, p, key in zip(machines, projects, keys, strict=True)]
        order = [(n + shift) % len(names) for shift in range(len(names))]
        for results in zip(*(turns[column] for column in order), strict=True):
            for column, (hook, seconds) in zip(order, results, strict=True):
                times[hook][column] += [seconds] * (n >= WARM_UP)
    print(f"{f'Median, against {base} (1.2x)':40}" + "".join(f"{name:>17}" for name in names))
    for hook, (empty, *others) in times.items():
        ratios = (median(a / b for a, b in zip(other, empty, strict=True)) for other in others)
        print(f"  {hook:38}{median(empty) * 1000:14.1f} ms" + "".join(f"{ratio:16.2f}x" for ratio in ratios))
    print(f"  {'peak memory (100 MB)':38}" + "".join(f"{m.peak_megabytes():14.0f} MB" for m in machines))


def first_calls(folder: Path, stack: ExitStack) -> None:
    """The pause stands for the time that a person takes to write and a model to answer."""
    machine = stack.enter_context(closing(Machine(folder / "user")))
    project = small_project(machine)
    commands = (
        "pytest -q | tail -5",
        "for f in src/module_1.py; do wc $f; done",
        "psql -c 'SELECT 1'",
        "rm -r exports",
    )
    times: dict[str, list[list[float]]] = defaultdict(lambda: [[], [], []])
    idle = []
    for _ in range(STARTS):
        for column, pause in enumerate((0, PAUSE, None)):
            if pause is not None:
                machine.close()
            agent = Agent(machine.hook, project)
            agent.start()
            times["session start"][column].append(agent.seconds)
            time.sleep(pause or 0)
            agent.prompt(REQUESTS[1].format(n=1))
            times["prompt"][column].append(agent.seconds)
            for command in commands:
                agent.before("Bash", command=command)
                times[command][column].append(agent.seconds)
                start = time.perf_counter()
                subprocess.run([sys.executable, "-I", "-S", "-c", "pass"], check=True)
                idle.append(time.perf_counter() - start)
    titles = "".join(f"{title:>13}" for title in ("new, at once", f"new, {PAUSE:.0f} s", "used"))
    print(f"{f'Median, against an idle interpreter ({median(idle) * 1000:.0f} ms)':46}{titles}")
    for hook, columns in times.items():
        print(f"  {hook:44}" + "".join(f"{median(column) / median(idle):12.1f}x" for column in columns))
    print(f"Peak memory (100 MB): {machine.peak_megabytes():.0f} MB")


def large_project(machine: Machine) -> Path:
    """50,000 tracked files, and beside the repository a folder of 200,000."""
    project = machine.folder / "large"
    spread(project / "src", 50_000, ".py")
    spread(machine.folder / "scans", 200_000, ".csv")
    write(project / ".gitignore", "node_modules/\ndata/\n")
    write(project / "package.json", "{}\n")
    for arguments in (("init", "-q"), ("add", "."), ("commit", "-qm", "Start")):
        machine.git(project, *arguments)
    write(project / "src/part_0/notes.py", "# The user's own notes\n")
    machine.git(project, "add", "src/part_0/notes.py")
    return project


def spread(top: Path, count: int, suffix: str) -> None:
    """The files of one folder are hard links to each other, which are much quicker to make."""
    for n in range(count // 200):
        write(first := top / f"part_{n}/file_0{suffix}", f"PART = {n}\n")
        for number in range(1, 200):
            os.link(first, f"{first.parent}/file_{number}{suffix}")


def size(folder: Path, stack: ExitStack) -> None:
    machine = stack.enter_context(closing(Machine(folder / "user")))
    project, scans = large_project(machine), machine.folder / "scans"
    Agent(machine.hook, machine.folder).prompt("Hello")

    def measure(title: str, command: str = "", request: str = "Fix the rounding.", look: str = "") -> None:
        times, verdicts = [], set()
        for _ in range(3):
            agent = Agent(machine.hook, project)
            agent.prompt(request)
            if look:
                agent.before("Bash", command=look)
                agent.after("part_0\n")
            if command:
                verdicts.add("held" if agent.before("Bash", command=command) else "runs")
            times.append(agent.seconds)
        print(f"  {title:52}{median(times):6.2f} s{max(times):6.2f} s  {', '.join(verdicts)}")

    print(f"{'A repository of 50,000 files (1 s)':54}  median   worst")
    measure("prompt")
    for command in ("git reset --hard", "rm -rf src", "sed -i s/a/b/ src/part_1/*.py", "git commit -am Round"):
        measure(command, command)
    measure("find src -name '*.py' -delete", "find src -name '*.py' -delete")
    measure("git reset --hard, asked for", "git reset --hard", "Discard all my changes with git reset --hard.")
    print("A target of 200,000 files (1 s)")
    measure("rm -rf, outside the repository", "rm -rf ~/scans")
    for name, kind in (("scans", "untracked"), ("data", "ignored"), ("node_modules", "rebuildable")):
        scans = scans.rename(project / name)
        measure(f"rm -rf, {kind}", f"rm -rf {name}")
        if name == "scans":
            measure("prompt, with them untracked")
            measure("git clean -fd", "git clean -fd")
            measure("find -delete", "find scans -name '*.csv' -delete")
            measure("rm with a glob", "rm scans/*/*.csv")
            measure("find -mtime, which reads every file's time", "find scans -mtime +30 -delete")
            measure("the same from the project's top", "find . -mtime +30 -delete")
            measure("rsync --delete", "rsync -a --delete src/ scans/")
            measure("git add -A", "git add -A")
            measure("mv", "mv scans old-scans")
            measure("rm -rf, asked for and copied", "rm -rf scans", "Delete the scans folder.", "ls -R scans")
    print(f"Peak memory (100 MB): {machine.peak_megabytes():.0f} MB")

    scans.rename(project / "scans")
    slow = Agent(machine.hook, project)
    print("Another agent's ordinary step, against its cost alone (median, worst)")
    other = Agent(machine.hook, small_project(machine))
    other.prompt("Fix the rounding.")
    beside("a probe of 200,000 files", other, lambda: slow.before("Bash", command="rm -rf scans"))
    beside("a glob of 200,000 files", other, lambda: slow.before("Bash", command="rm scans/*/*.csv"))
    write(machine.home.settings, "wait_seconds = 1\n")
    with closing(Review(machine.home, project)) as review, review.presence():
        beside("a call that waits for a reviewer", other, lambda: slow.before("Bash", command="rm -rf ~/shop"))
        assert slow.seconds > 1, "the call did not wait"


def beside(title: str, agent: Agent, slow: Callable[[], object]) -> None:
    def step() -> float:
        agent.before("Bash", command="pytest -q 2>&1 | tail -5")
        return agent.seconds

    alone, together = [], []
    with ThreadPoolExecutor(1) as thread:
        for _ in range(3):
            alone += [step() for _ in range(10)]
            call = thread.submit(slow)
            while not call.done():
                together.append(step())
            call.result()
    print(f"  {'beside ' + title:52}{median(together) / median(alone):7.2f}x{max(together) / median(alone):7.2f}x")


if __name__ == "__main__":
    parts = {"growth": growth, "holds": open_holds, "first": first_calls, "size": size}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as top, ExitStack() as stack:
            parts[part](Path(top).resolve(), stack)
    print(machine_load())
