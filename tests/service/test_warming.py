"""What a first step would wait for is loaded when the conversation starts."""

import subprocess
import sys
from pathlib import Path

import pytest

from amygdala_core import service
from amygdala_core.config.home import Home
from tests.support.hook import until

FIRST_TURN = """
import sys
from amygdala_core import Conversation
from amygdala_core.config.home import Home
from amygdala_core.service.warming import warm_up

list(warm_up(Home.find()))
assert not Home.find().state.exists(), "warming left a trace"
with Conversation(sys.argv[1]) as guard:
    guard.context()
    guard.prompt("Rename the helper, and leave docs/ alone.")
    read = []
    sys.addaudithook(lambda event, arguments: event == "open" and read.append(str(arguments[0])))
    for command in ("git diff", "while read a; do ls $a; done", "sqlite3 a.db 'SELECT 1'", "npm test", "rm -r notes"):
        verdict = guard.before("shell", {"command": command})
    assert verdict.hold
print(*(path for path in read if "/amygdala_core/" in path or "/site-packages/" in path))
"""


def test_after_warming_the_first_steps_load_no_code_and_no_data(project):
    done = subprocess.run([sys.executable, "-c", FIRST_TURN, project], capture_output=True, text=True, timeout=120)
    assert (done.stderr, done.stdout.split()) == ("", [])


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_resident_process_warms_itself_when_a_conversation_starts(agent):
    """Only a step with JavaScript needs that parser, and as a native library it shows from outside."""
    agent.start()
    pid = service.status(Home.find()).pid
    until(lambda: "tree_sitter_javascript" in Path(f"/proc/{pid}/maps").read_text())
