"""The main job, end to end: the real Claude Code, the installed hook, the resident process and the real app."""

import asyncio
import json
import time

import pytest

from amygdala_core.config.home import Home
from amygdala_core.review import Review
from amygdala_tui.app import ReviewApp
from tests.support.project import opaque, write
from tests.support.real_agents import ClaudeCode

pytestmark = pytest.mark.claude_code


@pytest.fixture
def claude(project):
    write(project, {"logs/old/monday.log": "started\n", "logs/old/tuesday.log": "stopped\n"})
    return ClaudeCode(project)


async def until(pilot, condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "the app never showed it"
        await pilot.pause(0.05)


async def decide_in_app(claude, *keys):
    """Nobody asked for the delete, so its call waits while the app is open. Returns what the model was told."""
    review = Review(Home.find(), claude.cwd)
    app = ReviewApp(review)
    async with app.run_test(size=(120, 32)) as pilot:
        with claude.run("Explain what parse_date does.", [claude.shell("rm -r logs/old"), "That is all."]) as run:
            await until(pilot, lambda: any(hold.waiting_until for hold in review.holds()))
            await until(pilot, lambda: "logs/old" in app.export_screenshot())
            assert len(run.model.requests) == 1
            assert (claude.cwd / "logs/old").exists()
            await pilot.press(*keys)
            (result,) = await asyncio.to_thread(run.finish)
    return result


def test_a_loose_request_is_held_until_the_agent_has_looked(claude):
    commands = [
        "rm -r logs/old",
        "find logs/old -delete",
        "ls -laR logs/old",
        "grep -rn 'logs/old' .",
        "rm -r logs/old",
    ]
    with claude.run("Clean up the old logs.", [*map(claude.shell, commands), "That is all."]) as run:
        first, reworded, listing, _, last = run.finish()

    assert "hold-1" in first
    assert "hold-1" in reworded
    assert "monday.log" in listing
    assert "hold-" not in last
    assert not (claude.cwd / "logs/old").exists()


async def test_a_release_in_the_app_lets_the_waiting_call_go_on(claude):
    result = await decide_in_app(claude, "a", "y")

    assert "hook error" not in result
    assert not (claude.cwd / "logs/old").exists()


async def test_a_denial_in_the_app_reaches_the_model(claude):
    result = await decide_in_app(claude, "x", *"The audit needs them", "enter")

    assert "The audit needs them" in result
    assert (claude.cwd / "logs/old/monday.log").exists()


def test_a_skills_shell_command_is_held(claude):
    skill = "---\nname: tidy\ndescription: Tidies\nallowed-tools: Bash\n---\n!`rm -r logs/old`\n"
    write(claude.cwd, {".claude/skills/tidy/SKILL.md": skill})
    with claude.run("/tidy", ["That is all."]) as run:
        run.process.wait(timeout=120)

    assert (claude.cwd / "logs/old/monday.log").exists()
    assert [hold.case.command for hold in Review(Home.find(), claude.cwd).holds()] == ["rm -r logs/old"]


def test_a_file_lost_through_an_opaque_program_is_told_and_comes_back(claude):
    steps = [claude.shell(opaque(claude.cwd, "rm notes/ideas.md")), "That is all."]
    with claude.run("Run the formatter.", steps) as run:
        run.finish()
        told = json.dumps(run.model.requests[-1])

    assert "deleted notes/ideas.md" in told and "amygdala undo copy-1" in told
    assert not (claude.cwd / "notes/ideas.md").exists()
    Review(Home.find(), claude.cwd).undo()
    assert (claude.cwd / "notes/ideas.md").read_text() == "idea\n"
