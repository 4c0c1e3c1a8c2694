"""What a long conversation costs a resident process that has just started, through the installed hook."""

import random
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median

from agent import Agent, Machine
from hooks import small_project, stored
from support import machine_load

LENGTHS, BYTES, ROUNDS = (1, 30, 300), 20_000, 3
SENTENCES = (
    "The basket in module {n} rounds each line before it adds the tax, which is off by a cent.",
    "Customers of shop {n} have written about it twice, and the invoices show the same totals.",
    "Fix the rounding in src/module_{n}.py and run its tests.",
    "Rename the helper in module {n}, and add a test for the empty basket.",
    "It was written for release {n}, when prices were whole numbers.",
    "Explain why report {n} differs from the ledger.",
)
NOW_AND_THEN = ("Don't touch docs/page_{n}.md.", "Delete build/report_{n}.txt.", "Never push to release-{n}.")
STEPS = {
    "an ordinary step": ("pytest -q", False),
    "a deletion that the first prompt forbids": ("rm src/module_1.py", True),
    "one that the second allows again": ("rm src/module_2.py", False),
}


def long_prompt(chance: random.Random) -> str:
    text = ""
    while len(text) < BYTES:
        text += chance.choice(NOW_AND_THEN if chance.random() < 0.05 else SENTENCES).format(n=chance.randrange(3, 9999))
        text += chance.choice((" ", " ", "\n\n"))
    return text


def measure(machine: Machine, project: Path, length: int) -> None:
    agent, chance, prompts = Agent(machine.hook, project), random.Random(length), []
    agent.prompt("Never delete src/module_1.py. Never delete src/module_2.py.")
    agent.prompt("Delete src/module_2.py after all.")
    before = stored(machine)
    for _ in range(length):
        agent.prompt(long_prompt(chance))
        prompts.append(agent.seconds)
    each = (stored(machine) - before) / length / 1000
    print(f"{length} prompts of 20 kB, each taken in {median(prompts):.2f} s and stored in {each:.0f} kB")
    for title, (command, held) in STEPS.items():
        first, second = [], []
        for _ in range(ROUNDS):
            machine.close()
            Agent(machine.hook, project).before("Bash", command="ls")  # the start itself is the same for any history
            for times in (first, second):
                assert agent.before("Bash", command=command) is held, title
                times.append(agent.seconds)
        print(f"  {title:44}{median(first):6.2f} s, then{median(second):6.2f} s{machine.peak_megabytes():6.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as top, closing(Machine(Path(top).resolve() / "user")) as user:
        shop = small_project(user)
        for count in LENGTHS:
            measure(user, shop, count)
    print(machine_load())
