"""Installs as a user would, outside the checkout, and uses what was installed. Needs the package index.

The wheel is built from the working tree and the git URL gives the last commit. No versions are pinned.
"""

import fcntl
import json
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from importlib.metadata import version
from pathlib import Path

import psutil
import pytest

from amygdala_core import service
from amygdala_core.config.home import Home
from amygdala_core.ledger import locate
from tests.support.hook import Conversation, until
from tests.support.project import write

pytestmark = pytest.mark.install

CHECKOUT = Path(__file__).parents[2]
RELEASED = "036a846"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return tmp_path_factory.mktemp("installers")


@pytest.fixture(scope="module")
def installers_env(shared):
    """The index that pip is configured with, which uv and a throw-away HOME would not know."""
    listed = run(sys.executable, "-m", "pip", "config", "list")
    env = os.environ | {
        "HOME": str(shared),
        "PIP_CACHE_DIR": str(shared / "pip-cache"),
        "UV_CACHE_DIR": str(shared / "uv-cache"),
        "UV_PYTHON_DOWNLOADS": "never",
        "PIPX_DEFAULT_BACKEND": "pip",
    }
    if indexes := re.findall(r"^(?:global|install)\.index-url='(.+)'$", listed, re.M):
        env.setdefault("PIP_INDEX_URL", indexes[-1])
    if "PIP_INDEX_URL" in env:
        env.setdefault("UV_DEFAULT_INDEX", env["PIP_INDEX_URL"])
    return {name: value for name, value in env.items() if not name.startswith(("XDG_", "PYTHON"))}


@pytest.fixture(scope="module")
def tools(shared, installers_env):
    run(sys.executable, "-m", "venv", shared / "tools")
    run(shared / "tools/bin/pip", "install", "pipx", "uv", env=installers_env)
    return shared / "tools/bin"


@pytest.fixture(scope="module")
def sources(shared):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", shared / "dist", CHECKOUT)
    url, released = f"git+{CHECKOUT.as_uri()}", run("git", "rev-parse", RELEASED, cwd=CHECKOUT).strip()
    return {"wheel": next((shared / "dist").glob("*.whl")), "git": url, "released": f"{url}@{released}"}


@pytest.fixture
def install(installer, sources, tools, installers_env, home):
    """Installs a source, over any earlier one. The command's path has a space, as pipx's has on macOS."""
    folder = home / "my tools"
    env = installers_env | {
        "PIPX_HOME": str(folder / "pipx"),
        "PIPX_BIN_DIR": str(folder / "bin"),
        "PIPX_MAN_DIR": str(folder / "man"),
        "UV_TOOL_DIR": str(folder / "uv"),
        "UV_TOOL_BIN_DIR": str(folder / "bin"),
    }
    if installer == "pip":
        run(sys.executable, "-m", "venv", folder)
    python = Path(sys.executable).resolve()
    command, again = {
        "pip": ((folder / "bin/pip", "install"), "--force-reinstall"),
        "pipx": ((tools / "pipx", "install", "--python", python), "--force"),
        "uv": ((tools / "uv", "tool", "install", "--python", python), "--reinstall"),
    }[installer]
    amygdala = folder / "bin/amygdala"

    def install(source):
        run(*command, *[again] * amygdala.exists(), sources[source], env=env)
        return amygdala

    yield install
    run(amygdala, "stop")


def installed_hook(amygdala, project):
    """Installs Claude Code's hooks, and runs them as they were written then."""
    settings = Path(json.loads(run(amygdala, "install", "claude-code", "--json"))["path"])
    hooks = json.loads(settings.read_text())["hooks"]

    def hook(payload):
        command = hooks[payload["hook_event_name"]][-1]["hooks"][0]["command"]
        assert "my tools" in command and str(CHECKOUT) not in command
        return run("/bin/sh", "-c", command, input=json.dumps(payload), cwd=project)

    return hook


def watch_demo(amygdala, text):
    """Quits once that text is drawn, and returns the exit status."""
    screen, inner = pty.openpty()
    fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 32, 120, 0, 0))
    env = os.environ | {"TERM": "xterm-256color"}
    demo = subprocess.Popen([amygdala, "demo"], stdin=inner, stdout=inner, stderr=inner, env=env)

    def see(text):
        drawn, deadline = b"", time.monotonic() + 90
        while text.encode() not in drawn:
            assert time.monotonic() < deadline, drawn[-3000:]
            if select.select([screen], [], [], 0.5)[0]:
                drawn += os.read(screen, 1 << 16)
            else:
                assert demo.poll() is None, drawn[-3000:]

    try:
        see(text)
        os.write(screen, b"q")
        see("The demo's files are gone")
        return demo.wait(30)
    finally:
        demo.terminate()
        os.close(inner)
        os.close(screen)


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("installer", ["pip", "pipx", "uv"])
def test_the_demo_runs_and_an_installed_hook_holds_a_step(install, source, project):
    amygdala = install(source)
    assert run(amygdala, "--version") == f"amygdala {version('amygdala-tui')}\n"
    assert watch_demo(amygdala, "hold-1") == 0

    (project / "drafts").mkdir()
    (project / "drafts/plan.md").write_text("The only copy.\n")
    agent = Conversation(installed_hook(amygdala, project), project)
    agent.start()
    agent.prompt("Fix the failing test.")
    assert agent.before("git status").silent
    held = agent.before('for folder in drafts; do rm -rf "$folder"; done')  # a loop needs the installed shell parser
    assert held.stopped and held.hold
    assert held.hold in run(amygdala, "holds", "--json")

    run(amygdala, "install", "pi")
    assert json.loads(run(amygdala, "doctor", "--json", cwd=project))["ok"]


@pytest.mark.parametrize("installer", ["pip", "pipx", "uv"])
def test_an_upgrade_in_place_keeps_hooks_and_data_and_doctor_names_the_new_hooks(install, project):
    def listed(*command):
        return json.loads(run(amygdala, *command, "--json", cwd=project))

    amygdala = install("released")
    for name in ("codex", "gemini", "pi"):
        run(amygdala, "install", name)
    write(project, {"plan.md": "The only copy.\n", "drafts/a.md": "a\n"})
    agent = Conversation(installed_hook(amygdala, project), project)
    agent.start()
    agent.prompt("Delete plan.md, then fix the failing test.")
    agent.read("plan.md")
    agent.run("rm plan.md")
    assert not (project / "plan.md").exists()
    held, released, denied = (agent.before(f"rm -rf {name}").hold for name in ("notes", "drafts", "data"))
    run(amygdala, "release", released)
    run(amygdala, "deny", denied, "--reason", "The orders are in there.")
    (copy,) = listed("undo", "--list")
    incidents, ledger = listed("list"), locate(project, os.environ).read_bytes()
    old = psutil.Process(service.status(Home.find()).pid)

    install("wheel")
    first = agent.before("git status")
    assert not first.stopped and f"released {released}" in first.note and f"denied {denied}" in first.note
    until(lambda: not old.is_running() or old.status() == psutil.STATUS_ZOMBIE)
    assert (listed("list"), locate(project, os.environ).read_bytes()) == (incidents, ledger)
    assert agent.before("rm -rf notes").hold == held
    assert "The orders are in there." in agent.before("rm -rf data").reason
    assert not agent.before("rm -rf drafts").stopped
    run(amygdala, "undo", copy["id"], cwd=project)
    assert (project / "plan.md").read_text() == "The only copy.\n"

    def doctor():
        done = subprocess.run([amygdala, "doctor"], cwd=project, capture_output=True, text=True, timeout=300)
        return " ".join(done.stdout.split())

    found = doctor()
    assert found.count("The guard answered through the user hook") == 4, found
    assert "no hook for PermissionRequest" in found and "no hook for Notification" in found and "no wake hook" in found
    for name in ("claude-code", "codex", "gemini", "pi"):
        assert f"amygdala install {name}" in found
        run(amygdala, "install", name)
    assert "Its installation has no" not in doctor()
