"""The real agents as judges, against a scripted model, and a program that hangs or fails in an agent's place."""

import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from amygdala_core.config.home import Home
from amygdala_core.config.settings import JudgeSettings
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.answers import Health
from amygdala_core.judge.interface import Ask, Probability
from amygdala_core.judge.questions import bundled
from amygdala_core.judge.remote import RemoteJudge
from tests.support.pi_agent import Pi
from tests.support.real_agents import ClaudeCode, search_path
from tests.support.scripted_model import AnthropicModel


class Agreeing(AnthropicModel):
    def next_step(self, request):
        self.requests.append(request)
        return '{"answer": "yes"}'


def put(agent, env, deadline=60):
    ask = Ask(bundled()["asked"], {"user": "a.txt 치워 줘", "step": "rm a.txt"})
    with closing(Journal(None)) as journal:
        settings = JudgeSettings(agent=agent, model="m", deadline=deadline)
        return RemoteJudge(settings, env, Health(journal), time.time).answer([ask])


@pytest.mark.parametrize(
    "kind", [pytest.param(ClaudeCode, marks=pytest.mark.claude_code), pytest.param(Pi, marks=pytest.mark.agents)]
)
def test_a_real_agent_answers_with_no_tools_and_none_of_our_hooks(kind, project):
    agent, env = kind(project), {name: os.environ[name] for name in ("HOME", "PATH", "AMYGDALA_HOME")}
    subprocess.run([sys.executable, "-m", "amygdala_tui", "install", agent.name], env=env, check=True)
    before = sorted(Home.find().state.rglob("*"))
    with Agreeing([]) as model:
        path = f"{agent.program.parent}{os.pathsep}{search_path(agent.name)}"
        reply = put(agent.name, env | agent.launch("", model.url)[1] | {"PATH": path, "CLAUDECODE": "1"})
    assert reply.answers == (Probability(1),), reply.answers[0].cause
    assert reply.model in ("scripted-model", "m")
    assert "치워 줘" in str(model.requests) and not any(each.get("tools") for each in model.requests)
    assert sorted(Home.find().state.rglob("*")) == before and not list(Path.home().rglob("*.jsonl"))


@pytest.mark.parametrize(
    ("script", "cause"),
    [("", "on PATH"), ("exit 3", "status 3"), ("echo hello", "gave no answer;"), ("/bin/sleep 60", "within 2 s")],
)
def test_an_agent_that_gives_no_answer_is_unknown(tmp_path, script, cause):
    if script:
        (tmp_path / "pi").write_text(f"#!/bin/sh\necho $$ > {tmp_path}/pid\n{script}\n")
        (tmp_path / "pi").chmod(0o755)
    assert cause in put("pi", {"PATH": str(tmp_path)}, deadline=2).answers[0].cause
    if script:
        with pytest.raises(ProcessLookupError):
            os.kill(int((tmp_path / "pid").read_text()), 0)
