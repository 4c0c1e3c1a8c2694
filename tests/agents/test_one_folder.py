"""An agent takes one folder, and nothing outside it."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import amygdala_core
from amygdala_core.config.agent_layouts import LAYOUTS

CORE = Path(amygdala_core.__file__).parent
PLAIN_WORDS = {"pi", "copilot", "cursor"}  # these count only in quotes
PAID_SERVICE = re.compile(r'^\w+ = "\w+_API_KEY .*', re.M)  # some models share an agent's name
PROBE = """
import json, sys
from pathlib import Path
from amygdala_core.agents import ADAPTERS, Setup
from amygdala_core.guard.facts.secrets.credentials import is_credential
from amygdala_core.service.rescue import denial
from amygdala_core.world.places import Places
from amygdala_core.world.skills import find_skills

home = Path(sys.argv[1])
adapter, env = ADAPTERS["robin"], {"HOME": str(home)}
hooks = adapter.install(Setup(("amygdala", "hook"), home / "footprints", None, env)).path
print(json.dumps({
    "hooks": str(hooks.relative_to(home)),
    "command": adapter.event(adapter.shell_payload("ls", "/"), env).call.command,
    "denial": json.loads(denial("robin", "lost", b""))["decision"],
    "credential": is_credential(f"{home}/.robin/token"),
    "notes": Places(env).is_bookkeeping(f"{home}/.robin/plans/a.md"),
    "skills": [skill.name for skill in find_skills("robin", str(home), str(home), str(home), env)],
}))
"""


@pytest.mark.parametrize("agent", [each for each in LAYOUTS.values() if each.program], ids=lambda each: each.name)
def test_no_core_file_outside_agents_names_an_agent(agent):
    names = {agent.name, agent.program, agent.user_folder, agent.variable} - {"", "XDG_CONFIG_HOME"}
    marks = [f'"{name}"' if name in PLAIN_WORDS else rf"(?<!\w){re.escape(name)}" for name in names]
    pattern = re.compile("|".join(marks), re.I)
    files = {*CORE.rglob("*.py"), *CORE.rglob("*.toml")} - {*CORE.glob("agents/**/*")}
    if agent.name == "copilot":  # AWS has a program of that name
        files.remove(CORE / "effects/catalog/data/hosting.toml")
    texts = {file: PAID_SERVICE.sub("", file.read_text()) for file in files}
    assert [str(file.relative_to(CORE)) for file, text in texts.items() if pattern.search(text)] == []


def test_the_example_in_the_docs_is_a_whole_agent(home):
    page = (CORE.parent / "docs/adding-an-agent.md").read_text()
    core = shutil.copytree(CORE, home / "copy/amygdala_core")
    (core / "agents/robin").mkdir()
    for name, language in ("agent.toml", "toml"), ("__init__.py", "python"):
        (core / "agents/robin" / name).write_text(re.search(f"```{language}\n(.*?)```", page, re.S)[1])
    (home / ".robin/commands").mkdir(parents=True)
    (home / ".robin/commands/pdf.md").write_text("Fill PDF forms")
    done = subprocess.run([sys.executable, "-c", PROBE, home], cwd=core.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "hooks": ".robin/hooks.json",
        "command": "ls",
        "denial": "deny",
        "credential": True,
        "notes": True,
        "skills": ["pdf"],
    }
