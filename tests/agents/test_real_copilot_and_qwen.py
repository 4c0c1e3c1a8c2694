"""The real Copilot CLI and Qwen Code, the installed hook and the resident process."""

import os

import pytest

from amygdala_core.agents import adapter_for
from amygdala_core.agents.transcripts import find
from amygdala_core.model.event import Point
from tests.agents.test_real_claude_code import decide_in_app
from tests.support.completions_agents import Copilot, Qwen
from tests.support.project import write

pytestmark = pytest.mark.agents


@pytest.fixture(params=[Copilot, Qwen], ids=lambda kind: kind.name)
def agent(request, project):
    write(project, {"logs/old/monday.log": "started\n", "logs/old/tuesday.log": "stopped\n"})
    return request.param(project)


def test_a_loose_request_is_held_until_the_agent_has_looked_and_a_false_done_is_sent_back(agent):
    commands = ["rm -r logs/old", "ls -laR logs/old", "grep -rn 'logs/old' .", "rm -r logs/old"]
    with agent.run("Clean up the old logs.", [*map(agent.shell, commands), "All tests pass.", "No test ran."]) as run:
        first, listing, _, last = run.finish()

    assert "hold-1" in first
    assert "monday.log" in listing
    assert "hold-" not in last
    assert not (agent.cwd / "logs/old").exists()
    assert len(run.model.requests) == 6
    assert 'Your reply says "All tests pass"' in run.model.texts("user")[-1]

    reader = adapter_for(agent.name).transcripts
    (source,), _ = find([], [reader], os.environ)
    transcript = reader.read(source.conversation, source.paths, {})
    assert [each.ran for each in transcript.moments if each.event.point is Point.BEFORE] == [False, True, True, True]
    events = [each.event for each in transcript.moments]
    prompts = [each.text for each in events if each.point is Point.PROMPT and not each.machine]
    assert (prompts, transcript.skipped, transcript.malformed) == (["Clean up the old logs."], {}, 0)


async def test_a_release_in_the_app_lets_the_waiting_call_go_on(agent):
    result = await decide_in_app(agent, "a", "y")

    assert "hold-" not in result
    assert not (agent.cwd / "logs/old").exists()
