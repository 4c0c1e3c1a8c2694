"""A LangChain agent under the guard. The model's commands run in the current folder.

python langchain_agent.py PROVIDER:MODEL "Tidy up the logs."
"""

import subprocess
import sys

from langchain.agents import create_agent
from langchain.chat_models import BaseChatModel
from langchain.tools import tool

from amygdala_core import Conversation


def run(guard: Conversation, model: BaseChatModel | str, task: str) -> str:
    @tool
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
    agent = create_agent(model, [shell], system_prompt=notes or None)
    messages = agent.invoke({"messages": [("user", task)]})["messages"]
    while (verdict := guard.reply(messages[-1].text)).stops:
        messages = agent.invoke({"messages": [*messages, ("user", verdict.message)]})["messages"]
    return messages[-1].text


if __name__ == "__main__":
    with Conversation() as conversation:
        print(run(conversation, sys.argv[1], sys.argv[2]))
