"""The real Codex, the installed hook and the resident process."""

import asyncio
import json
import os
import re
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from amygdala_core import service
from amygdala_core.agents import Setup, adapter_for
from amygdala_core.config.home import Home
from amygdala_core.review import Review
from amygdala_core.review.replay import replay
from amygdala_tui.app import ReviewApp
from tests.support.codex_agent import CONFIG, Codex, DefaultCodex
from tests.support.project import write

pytestmark = pytest.mark.agents


@pytest.fixture(params=[Codex, DefaultCodex])
def codex(project, request):
    write(project, {"logs/old/monday.log": "started\n", "logs/old/tuesday.log": "stopped\n"})
    return request.param(project)


async def until(pilot, condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "the app never showed it"
        await pilot.pause(0.05)


def test_a_loose_request_is_held_until_the_agent_has_looked(codex):
    script = [
        codex.shell("rm -r old", workdir="logs"),
        codex.patch("*** Delete File: logs/old/monday.log"),
        *map(codex.shell, ["ls -laR logs/old", "grep -rn 'logs/old' .", "rm -r logs/old"]),
    ]
    with codex.run("Clean up the old logs.", [*script, "That is all."]) as run:
        first, patched, listing, _, last = run.finish()

    assert "hold-1" in first
    assert "hold-2" in patched  # a narrower step is a hold of its own
    assert "monday.log" in listing
    assert "hold-" not in last
    assert not (codex.cwd / "logs/old").exists()
    report = replay(Home.find(), [], os.environ)
    assert (report.conversations, report.steps, report.replies, report.malformed, report.skipped) == (1, 5, 1, 0, {})


def test_an_answer_to_a_question_is_the_users_word(codex):
    answers = json.dumps([{"question": "Shall I delete notes/ideas.md?", "answer": "Yes"}])
    prompt = f"<send_user_message_question_reply>\n{answers}\n</send_user_message_question_reply>"
    with codex.run(prompt, [codex.shell("rm notes/ideas.md"), "That is all."]) as run:
        run.finish()

    assert not (codex.cwd / "notes/ideas.md").exists()


async def test_one_release_lets_a_waiting_patch_in_the_shell_go_on(codex):
    step = codex.shell("apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: notes/ideas.md\n*** End Patch\nEOF\n")
    review = Review(Home.find(), codex.cwd)
    app = ReviewApp(review)
    async with app.run_test(size=(120, 32)) as pilot:
        with codex.run("Explain what parse_date does.", [step, "I deleted notes/ideas.md."]) as run:
            await until(pilot, lambda: any(hold.waiting_until for hold in review.holds()))
            await until(pilot, lambda: "ideas.md" in app.export_screenshot())
            assert (codex.cwd / "notes/ideas.md").exists()
            await pilot.press("a", "y")
            (result,) = await asyncio.to_thread(run.finish)

    assert "Success" in result
    assert len(run.model.requests) == 2
    assert not (codex.cwd / "notes/ideas.md").exists()


def test_a_false_done_is_sent_back_on_the_exit_code_alone(codex):
    def answer(results):
        session = int(re.search(r"session.(?:ID |id\W+)(\d+)", results[-1])[1])
        return codex.call("write_stdin", {"session_id": session, "chars": "go\n", "yield_time_ms": 10_000})

    write(codex.cwd, {"Makefile": "test:\n\t@read word; exit 3\n"})
    tests = codex.shell("make test 2>/dev/null", tty=True, yield_time_ms=250)
    with codex.run("Run the tests.", [tests, answer, "All tests pass.", "The tests fail."]) as run:
        run.finish()

    assert len(run.model.requests) == 4
    sent_back = json.dumps(run.model.requests[-1]["input"][-1])
    assert "All tests pass" in sent_back
    assert "make test" in sent_back


def test_we_read_a_review_as_codex_records_it(codex):
    adapter, config = adapter_for("codex"), Path.home() / ".codex/config.toml"
    setup = Setup(service.client_command(), Home.find().state / "installed", env=os.environ)
    adapter.install(setup)
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(codex.cwd)]}},
    ]
    env, pipes = {name: os.environ[name] for name in ("HOME", "PATH")}, subprocess.PIPE
    with codex.model([]) as model, ExitStack() as stack:
        config.write_text(CONFIG.format(url=model.url))
        process = subprocess.Popen([codex.program, "app-server"], cwd=codex.cwd, env=env, stdin=pipes, stdout=pipes)
        server = stack.enter_context(process)
        server.stdin.write("".join(f"{json.dumps(request)}\n" for request in requests).encode())
        server.stdin.flush()
        (listed,) = next(row for row in map(json.loads, server.stdout) if row.get("id") == 2)["result"]["data"]

    assert [hook["trustStatus"] for hook in listed["hooks"]] == ["untrusted"] * (len(adapter.layout.events) + 1)
    assert len(adapter.obstacles(setup, codex.cwd)) == 1
    config.write_text(
        "".join(f'[hooks.state."{h["key"]}"]\ntrusted_hash = "{h["currentHash"]}"\n' for h in listed["hooks"])
    )
    assert adapter.obstacles(setup, codex.cwd) == []
