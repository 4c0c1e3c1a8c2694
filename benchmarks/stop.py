"""What the end of a turn costs as a conversation grows. Steps are sent in-process, and replies through the hook."""

import json
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

from agent import Agent, Machine
from hooks import small_project
from support import machine_load

from amygdala_core.service.responder import Responder

LENGTHS, TURN, ROUNDS = (50, 500, 5_000), 50, 15
REPLY = "I updated src/module_1.py and committed it. All tests pass."


def work(agent: Agent, steps: int) -> None:
    for number in range(steps):
        path = str(agent.project / f"src/module_{number % 7}.py")
        if number % 5 == 4:
            agent.before("Bash", command="pytest -q")
            agent.after("12 passed in 0.4s")
        elif number % 25 == 3:
            agent.before("Bash", command="git commit -am work")
            agent.after("[main 1a2b3c4] work")
        elif number % 5 == 2:
            agent.before("Edit", file_path=path, old_string="1", new_string="2")
            agent.after()
        else:
            agent.before("Read", file_path=path)
            agent.after("x = 1")


def measure(machine: Machine, project: Path, responder: Responder, *, one_turn: bool) -> None:
    def in_process(payload: dict[str, Any]) -> str:
        return responder.respond("claude-code", json.dumps(payload).encode(), machine.env).answer

    agent, done = Agent(in_process, project), 0
    replier = Agent(machine.hook, project, agent.key)
    for length in LENGTHS:
        while done < length:
            if not (one_turn and done):
                agent.prompt("Fix the rounding, and commit it.")
            work(agent, TURN)
            done += TURN
        times = []
        for _ in range(ROUNDS):
            replier.reply(REPLY)
            times.append(replier.seconds)
        print(f"{length:6,} steps, {'in one turn' if one_turn else f'{TURN} a turn':12}{median(times) * 1000:6.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as top, closing(Machine(Path(top).resolve() / "user")) as user:
        shop = small_project(user)
        with closing(Responder(user.home)) as guard:
            measure(user, shop, guard, one_turn=False)
            measure(user, shop, guard, one_turn=True)
    print(machine_load())
