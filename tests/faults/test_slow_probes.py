"""A git that does not answer."""

import os
import shutil

import pytest

from amygdala_core import service
from amygdala_core.config.home import Home
from tests.support.hook import until


@pytest.fixture
def stuck(agent, home, monkeypatch):
    """A file that exists once `git status` or `git log` has begun. That hangs until the file is removed."""
    flag, git = home / "stuck", home / "bin/git"
    git.parent.mkdir()
    git.write_text(
        f'#!/bin/sh\ncase " $* " in *" status "*|*" log "*) touch "{flag}"\n'
        f'while [ -e "{flag}" ]; do sleep 0.05; done >/dev/null 2>&1;; esac\n'
        f'exec {shutil.which("git")} "$@"\n'
    )
    git.chmod(0o755)
    service.stop(Home.find())
    monkeypatch.setenv("PATH", f"{git.parent}:{os.environ['PATH']}")
    yield flag
    flag.unlink(missing_ok=True)


def test_another_agent_is_answered_meanwhile(agent, stuck):
    slow = agent.begin("rm README.md")
    until(stuck.exists)
    other = agent.new()
    assert other.before("pytest -q").silent
    assert other.before("npm publish").stopped
    stuck.unlink()
    assert not agent.finish(slow).stopped  # it would be held, had its time run out first


def test_a_probe_that_runs_out_of_time_means_a_hold(agent, stuck):
    delete, push = agent.begin("rm README.md"), agent.begin("git push origin feature/x")
    assert "git status took too long" in agent.finish(delete).reason
    assert "could not be searched for secrets in time" in agent.finish(push).reason
