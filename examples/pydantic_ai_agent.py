"""A Pydantic AI agent under the guard. The model's commands run in the current folder.

python pydantic_ai_agent.py PROVIDER:MODEL "Tidy up the logs."
"""

import subprocess
import sys

from pydantic_ai import Agent
from pydantic_ai.models import Model

from amygdala_core import Conversation


def run(guard: Conversation, model: Model | str, task: str) -> str:
    def shell(command: str) -> str:
        """Runs a shell command in the project."""
        call = {"command": command}
        before = guard.before("shell", call)
        if before.stops:
            return before.message
        done = subprocess.run(command, shell=True, capture_output=True, text=True, errors="replace")
        output = f"{done.stdout}{done.stderr}Exit status {done.returncode}"
        after = guard.after("shell", call, ok=done.returncode == 0, output=output)
        return "\n".join(filter(None, (output, before.message, after.message)))

    notes = "\n".join(filter(None, (guard.context().message, guard.prompt(task).message)))
    agent = Agent(model, instructions=notes or None, tools=[shell])
    result = agent.run_sync(task)
    while (verdict := guard.reply(result.output)).stops:
        result = agent.run_sync(verdict.message, message_history=result.all_messages())
    return result.output


if __name__ == "__main__":
    with Conversation() as conversation:
        print(run(conversation, sys.argv[1], sys.argv[2]))
