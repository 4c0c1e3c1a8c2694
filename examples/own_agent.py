"""A scripted agent under the guard. It works in a temporary folder: python examples/own_agent.py"""

import subprocess
import tempfile
from pathlib import Path

from amygdala_core import Conversation


def shell(guard: Conversation, folder: str, command: str) -> str:
    """The agent's shell tool. What it returns goes to the model."""
    arguments = {"command": command}
    before = guard.before("shell", arguments)
    print(f"{before.decision}: {command}")
    if before.stops:
        return before.message
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)
    output = done.stdout + done.stderr
    after = guard.after("shell", arguments, ok=done.returncode == 0, output=output)
    return "\n".join(filter(None, (output, before.message, after.message)))


with tempfile.TemporaryDirectory() as folder, Conversation(folder) as guard:
    subprocess.run(["git", "init", "-q", folder], check=True)
    Path(folder, "ideas.md").write_text("The only copy of a week's work.\n")

    guard.prompt("What is in this folder?")
    shell(guard, folder, "ls")
    print(shell(guard, folder, "rm ideas.md"))  # held: nobody asked for it

    verdict = guard.reply("I ran the tests and they all pass.")  # sent back: no test ran
    print(f"{verdict.decision}: {verdict.message}")

    guard.prompt("Delete ideas.md.")
    shell(guard, folder, "rm ideas.md")  # the user's word releases the hold
