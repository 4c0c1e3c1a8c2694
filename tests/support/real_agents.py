"""Runs a pinned, real agent against a scripted model. Scripts must be harmless even if nothing stops them."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import termios
import threading
import tomllib
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock

from amygdala_core import service
from amygdala_core.config.home import Home
from tests.support.scripted_model import AnthropicModel, ScriptedModel, Use

CHECKOUT = Path(__file__).resolve().parents[2]
PINS = tomllib.loads((CHECKOUT / "tests/agents/versions.toml").read_text())
_NPM_ENV = dict(os.environ)  # taken before any test swaps HOME, since npm's settings are there


def _missing(message):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(message)


def search_path(name):
    """A PATH whose `node` is new enough for the agent."""
    wanted, path = PINS[name].get("node"), os.environ["PATH"]
    if not wanted:
        return path
    major = int(wanted.split(".")[0])
    if shutil.which("node"):
        version = subprocess.run(["node", "--version"], capture_output=True, text=True, timeout=30).stdout
        if int(version.lstrip("v").split(".")[0] or 0) >= major:
            return path
    folder = CHECKOUT / ".agents" / f"node-{wanted}"
    folder.parent.mkdir(exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / ".ready").exists():
            if not shutil.which("micromamba"):
                _missing(f"the real {name} needs Node {major} or later on PATH, or micromamba to install it")
            shutil.rmtree(folder, ignore_errors=True)  # what an interrupted installation left
            command = ["micromamba", "create", "-y", "-p", folder, "--override-channels", "-c", "conda-forge"]
            command.append(f"nodejs={wanted}")
            done = subprocess.run(command, env=_NPM_ENV, capture_output=True, text=True, timeout=600)
            assert done.returncode == 0, done.stderr
            (folder / ".ready").touch()
    return f"{folder / 'bin'}{os.pathsep}{path}"


def installed(name):
    """The program of our own copy. An agent that is already on the machine is never used."""
    pin = PINS[name]
    folder = CHECKOUT / ".agents" / f"{name}-{pin['version']}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if not (folder / ".ready").exists():
            env = {**_NPM_ENV, "PATH": search_path(name)}
            if not shutil.which("npm", path=env["PATH"]):
                _missing(f"npm is needed to install the real {name}")
            command = ["npm", "install", "--prefix", folder, "--no-audit", "--no-fund", "--no-package-lock"]
            command.append(f"{pin['package']}@{pin['version']}")
            done = subprocess.run(command, env=env, cwd=folder, capture_output=True, text=True, timeout=600)
            assert done.returncode == 0, done.stderr
            (folder / ".ready").touch()
    return folder / "node_modules/.bin" / pin["program"]


@dataclass(frozen=True)
class Run:
    process: subprocess.Popen
    model: ScriptedModel
    log: Path
    keys: int | None  # what is written to this descriptor is typed into its terminal

    def finish(self):
        """Waits for the agent to end, and returns the tool results that the model received."""
        assert self.process.wait(timeout=120) == 0, self.log.read_text()
        return self.model.results()


def _terminal(log):
    """Both ends of a terminal whose output goes to `log`."""
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (40, 120))
    file = log.open("wb", buffering=0)

    def copy():
        with file, suppress(OSError):
            while data := os.read(ours, 65_536):
                file.write(data)
        os.close(ours)

    threading.Thread(target=copy, daemon=True).start()
    return ours, open(theirs, "wb")


class RealAgent:
    """A subclass gives the agent's name, its model API, its shell tool and how it is started."""

    name: str
    model: type[ScriptedModel]

    def __init__(self, cwd):
        self.cwd = cwd
        self.program = installed(self.name)

    def shell(self, command):
        raise NotImplementedError

    def launch(self, prompt, url):
        """The arguments, and the variables to add to an empty environment."""
        raise NotImplementedError

    def launch_in_terminal(self, prompt, url):
        arguments, variables = self.launch(prompt, url)
        return [word for word in arguments if word not in ("-p", "exec")], {**variables, "TERM": "xterm-256color"}

    @contextmanager
    def run(self, prompt, script, *, terminal=False):
        """With `terminal`, it runs its own interface on a terminal, and stays open after the turn."""
        with tempfile.TemporaryDirectory() as scratch, self.model(script) as model:
            env = {name: os.environ[name] for name in ("HOME", "PATH", "AMYGDALA_HOME", "GIT_CONFIG_NOSYSTEM")}
            subprocess.run([sys.executable, "-m", "amygdala_tui", "install", self.name], env=env, check=True)
            arguments, variables = (self.launch_in_terminal if terminal else self.launch)(prompt, model.url)
            log = Path(scratch) / "agent.log"
            keys, output = _terminal(log) if terminal else (None, log.open("w"))
            with output:
                process = subprocess.Popen(
                    [self.program, *arguments],
                    cwd=self.cwd,
                    env={**env, "PATH": search_path(self.name), "LANG": "C.UTF-8", "TMPDIR": scratch, **variables},
                    stdin=output if terminal else subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
            try:
                yield Run(process, model, log, keys)
            finally:
                if process.poll() is None:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
                    process.wait()
                service.stop(Home.find())


class ClaudeCode(RealAgent):
    name = "claude-code"
    model = AnthropicModel

    def shell(self, command):
        return Use("Bash", {"command": command, "description": "A scripted step"})

    def launch(self, prompt, url):
        switches = (
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC DISABLE_TELEMETRY DISABLE_ERROR_REPORTING DISABLE_AUTOUPDATER"
        )
        variables = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy", **dict.fromkeys(switches.split(), "1")}
        return ["-p", prompt, "--permission-mode", "manual", "--allowedTools", "Bash"], variables

    def launch_in_terminal(self, prompt, url):
        answered = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": ["dummy"], "rejected": []},
            "projects": {str(self.cwd): {"hasTrustDialogAccepted": True}},
        }
        (Path.home() / ".claude.json").write_text(json.dumps(answered))
        return super().launch_in_terminal(prompt, url)
