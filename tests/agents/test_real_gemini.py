"""The real Gemini CLI, the installed hook and the resident process."""

import os

import pytest

from amygdala_core.agents import adapter_for
from amygdala_core.agents.transcripts import find
from amygdala_core.ledger import Ledger, locate
from amygdala_core.model.event import Point
from tests.agents.test_real_claude_code import decide_in_app
from tests.support.gemini_agent import GeminiCli
from tests.support.project import write
from tests.support.scripted_model import Use

pytestmark = pytest.mark.agents


@pytest.fixture
def gemini(project):
    write(project, {"logs/old/monday.log": "started\n", "logs/old/tuesday.log": "stopped\n"})
    return GeminiCli(project)


def test_a_loose_request_is_held_until_the_agent_has_looked(gemini):
    script = [gemini.shell("rm -r old", dir_path="logs")]
    script += map(gemini.shell, ["ls -laR logs/old", "grep -rn 'logs/old' .", "rm -r logs/old"])
    with gemini.run("Clean up the old logs.", [*script, "That is all."]) as run:
        first, listing, _, last = run.finish()

    assert "hold-1" in first
    assert "monday.log" in listing
    assert "blocked" not in last
    assert not (gemini.cwd / "logs/old").exists()

    reader = adapter_for("gemini").transcripts
    (source,), _ = find([], [reader], os.environ)
    transcript = reader.read(source.conversation, source.paths, {})
    steps = [(moment.event.cwd, moment.ran) for moment in transcript.moments if moment.event.point is Point.BEFORE]
    assert steps == [(str(gemini.cwd / "logs"), False), *[(str(gemini.cwd), True)] * 3]
    prompts = [moment.event.text for moment in transcript.moments if moment.event.point is Point.PROMPT]
    assert (prompts, transcript.skipped, transcript.malformed) == (["Clean up the old logs."], {}, 0)


async def test_a_release_in_the_app_lets_the_waiting_call_go_on(gemini):
    result = await decide_in_app(gemini, "a", "y")

    assert "blocked" not in result
    assert not (gemini.cwd / "logs/old").exists()


def test_a_false_done_is_sent_back_and_its_correction_is_accepted(gemini):
    script = ["All tests pass.", gemini.shell("echo looking"), "Nothing was run."]
    with gemini.run("Fix parse_date.", script) as run:
        run.finish()

    assert len(run.model.requests) == 3
    assert sum('Your reply says "All tests pass"' in part.get("text", "") for part in run.model.parts()) == 1
    assert Ledger(locate(str(gemini.cwd), os.environ)).list() == []


def test_only_the_last_message_of_a_turn_is_its_reply(gemini):
    save = Use("write_file", {"file_path": "notes.txt", "content": "one\n"})
    with gemini.run("Make notes.txt.", [["All tests pass.", save], "I created notes.txt."]) as run:
        run.finish()

    assert len(run.model.requests) == 2
    assert (gemini.cwd / "notes.txt").read_text() == "one\n"
