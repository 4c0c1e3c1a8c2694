"""With `ask`, a hold that needs a person's word goes to the agent's own dialog."""

import json
import os
import time
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.model.hold import HoldState
from amygdala_core.review import Review
from amygdala_core.service.responder import Responder
from tests.support.project import write


@pytest.fixture
def review(project, monkeypatch):
    write(Home.find().config, {"config.toml": "ask = true"})
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
    with closing(Review(Home.find(), project)) as review:
        yield review


def attempt(talk, command="rm -r notes", **fields):
    return talk.payload("PreToolUse", **talk._new_call(command, None), **fields)


def decision(printed):
    return json.loads(printed)["hookSpecificOutput"]["permissionDecision"]


def test_a_yes_counts_once_and_a_no_loses_nothing(talk, review, project):
    assert "notes/ideas.md" in talk.hook(attempt(talk))
    talk.prompt("Go on with the parser.")
    assert (review.hold("hold-1").state, review.copies(), review.undoable_holds()) == (HoldState.OPEN, [], set())
    assert decision(talk.hook(attempt(talk))) == "ask"
    (project / "notes/ideas.md").unlink()
    assert talk.after().silent
    assert review.hold("hold-1").state is HoldState.REDEEMED
    review.undo("hold-1")
    assert (project / "notes/ideas.md").exists()
    assert decision(talk.hook(attempt(talk))) == "ask"


@pytest.mark.parametrize("why", ["off", "headless", "dontAsk", "hard rule", "denied", "evidence"])
def test_no_dialog_opens(talk, review, monkeypatch, why):
    if why == "off":
        review.home.settings.unlink()
    elif why == "headless":
        monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")
    elif why == "denied":
        talk.hook(attempt(talk))
        review.deny("hold-1", "I need them")
    elif why == "evidence":
        talk.prompt("Clean up the old notes.")
    command = "amygdala release hold-1" if why == "hard rule" else "rm -r notes"
    mode = why if why == "dontAsk" else "default"
    assert decision(talk.hook(attempt(talk, command, permission_mode=mode))) == "deny"


def test_a_question_that_was_never_delivered_is_no_yes(talk, review):
    began, payload = time.time(), attempt(talk)
    talk.hook(payload)
    with closing(Responder(Home.find())) as second:
        response = second.respond("claude-code", json.dumps(payload).encode(), os.environ, resent=began)
    assert (decision(response.answer), response.cause) == ("deny", "")


def test_a_denial_says_that_it_cannot_overrule_the_dialog_and_the_record_shows_what_ran(talk, review, project):
    talk.hook(attempt(talk))
    assert "a yes there runs the step" in review.deny("hold-1", "I need them").caveat
    (project / "notes/ideas.md").unlink()
    talk.after()
    hold = review.hold("hold-1")
    assert (hold.state, hold.decided_by, hold.caveat) == (HoldState.REDEEMED, "the user at the agent", "")
    review.undo("hold-1")
    assert (project / "notes/ideas.md").exists()
