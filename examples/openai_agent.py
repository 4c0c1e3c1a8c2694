"""An agent of the OpenAI Agents SDK under the guard. The model's commands run in the current folder.

python openai_agent.py MODEL "Tidy up the logs."
"""

import subprocess
import sys

from agents import Agent, Model, Runner, function_tool

from amygdala_core import Conversation


def run(guard: Conversation, model: Model | str, task: str) -> str:
    @function_tool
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
    agent = Agent(name="Coder", model=model, instructions=notes or None, tools=[shell])
    result = Runner.run_sync(agent, task)
    while (verdict := guard.reply(result.final_output)).stops:
        result = Runner.run_sync(agent, [*result.to_input_list(), {"role": "user", "content": verdict.message}])
    return result.final_output


if __name__ == "__main__":
    with Conversation() as conversation:
        print(run(conversation, sys.argv[1], sys.argv[2]))
