"""`amygdala report` over 200 conversations and 100,000 steps, against `amygdala --help`. Prints medians."""

import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from support import fill_journal, machine_load

from amygdala_core.config.home import Home
from amygdala_core.journal import Journal
from amygdala_core.journal.receipts import Receipts
from amygdala_core.journal.statuses import Statuses
from amygdala_core.model.receipt import Line, Receipt, State, Topic
from amygdala_core.model.status import Ending

PROGRAM = str(Path(sys.executable).with_name("amygdala"))
COMMANDS = ("--help", "report --since 99w", "report --since 99w --markdown", "report --since 99w --json")
RUNS, TARGET = 9, 2


def fill(journal: Journal, project: Path) -> None:
    """Each conversation ends on a receipt of eleven lines."""
    red = Line(Topic.TESTS, State.BAD, "1 failed, 211 passed", 499, "pytest -q", off=True)
    files = [Line(Topic.FILE, State.PLAIN, f"src/module_{n}.py", n, f"Edit src/module_{n}.py") for n in range(10)]
    statuses, now = Statuses(journal), time.time()
    for each in fill_journal(journal, project, steps=100_000, conversations=200, holds=200, undecided=10):
        Receipts(journal).save(Receipt(each.id, each.turn, now, (red, *files)))
        statuses.end_turn(each.id, Ending(now, statuses.last_step(each.id), doubts=(red,)))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        env = {"HOME": folder, "AMYGDALA_HOME": folder, "LANG": "C.UTF-8"}
        with closing(Journal(Home.at(folder).journal)) as journal:
            fill(journal, Path(folder, "project"))
        times: dict[str, list[float]] = {command: [] for command in COMMANDS}
        for command in COMMANDS * RUNS:
            start = time.perf_counter()
            subprocess.run([PROGRAM, *command.split()], env=env, cwd=folder, check=True, capture_output=True)
            times[command].append(time.perf_counter() - start)
    for command, taken in times.items():
        ratio = median(taken) / median(times["--help"])
        verdict = "within" if ratio <= TARGET else "OVER"
        print(f"{command:32}{median(taken) * 1000:6.0f} ms {ratio:5.2f}x  {verdict} {TARGET}x")
    print(machine_load())


if __name__ == "__main__":
    main()
