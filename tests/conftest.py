import os
import shutil
import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import settings

from amygdala_core.world import now
from tests.support.hook import in_process, through_hook
from tests.support.postgres import Server, Team, programs
from tests.support.project import build_project, git

AGENTS_VARIABLES = "CLAUDE ANTHROPIC_ CODEX_ COPILOT_ GEMINI_ OPENCLAW_ OPENCODE_ PI_ QWEN_"
CLEARED = tuple(f"AMYGDALA_ XDG_ GIT_ NERVOUS_ TYPESAFE_ NO_COLOR {AGENTS_VARIABLES}".split())

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def _isolate(monkeypatch, root):
    for name in list(os.environ):
        if name.startswith(CLEARED):
            monkeypatch.delenv(name)
    (root / "home").mkdir()
    monkeypatch.setenv("HOME", str(root / "home"))
    monkeypatch.setenv("AMYGDALA_HOME", str(root / "state"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@pytest.fixture(autouse=True)
def home(monkeypatch):
    """A throw-away HOME and AMYGDALA_HOME. A home folder is never scratch, even under the temp folder."""
    root = Path(tempfile.mkdtemp(prefix="amy-")).resolve()
    _isolate(monkeypatch, root)
    monkeypatch.chdir(root / "home")
    yield root / "home"
    shutil.rmtree(root, ignore_errors=True)


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    """A home folder with the project in it. To copy it takes a fraction of the time that git takes to build it."""
    root = tmp_path_factory.mktemp("template")
    with pytest.MonkeyPatch.context() as patch:
        _isolate(patch, root)
        return build_project(root / "home/project").parent


@pytest.fixture
def project(home, template):
    """A git repository with one of everything that can be lost; see `build_project`."""
    shutil.copytree(template, home, copy_function=shutil.copy, dirs_exist_ok=True)
    project, built = home / "project", time.time()
    git(project, "update-index", "-q", "--refresh")
    while now() <= built:  # the guard's clock lags by a tick, and no file may look newer than a conversation
        time.sleep(0.001)
    return project


@pytest.fixture
def agent(project):
    """A conversation in the project, through the installed hook and the resident process."""
    with through_hook(project) as conversation:
        yield conversation


@pytest.fixture
def talk(project):
    """The same conversation, but quick: the adapter and the guard run in the test's process."""
    with in_process(project) as conversation:
        yield conversation


@pytest.fixture(scope="session")
def postgres():
    if not programs():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    server = Server()
    yield server
    server.close()


@pytest.fixture
def team(postgres):
    """A new team with no members, for a test with the marker `team`. The test may stop the server."""
    yield Team(postgres)
    postgres.start()
