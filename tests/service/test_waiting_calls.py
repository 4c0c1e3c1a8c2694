"""A call that waits for a reviewer, through the installed hook and the real guard."""

import os
import signal

import pytest

from amygdala_core import service
from amygdala_core.config.home import Home
from amygdala_core.review import Review
from tests.support.hook import until


@pytest.fixture
def review(project):
    review = Review(Home.find(), project)
    with review.presence():
        yield review


@pytest.fixture
def waiting(agent, review):
    agent.prompt("Explain what parse_date does.")
    call = agent.begin("rm -r notes")
    until(lambda: any(hold.waiting_until for hold in review.holds()))
    yield call
    call.kill()
    call.wait()


def test_a_cancelled_call_stops_waiting_and_its_hold_stays(waiting, review):
    waiting.terminate()
    until(lambda: [hold.waiting_until for hold in review.holds()] == [None])


def test_stopping_the_process_denies_the_call(agent, waiting):
    service.stop(Home.find())
    assert agent.finish(waiting).hold == "hold-1"


def test_a_killed_process_lets_no_held_step_through(agent, waiting, review):
    os.kill(service.status(Home.find()).pid, signal.SIGKILL)
    review.deny("hold-1", "I still need those")
    answer = agent.finish(waiting)
    assert answer.stopped and "I still need those" in answer.reason


@pytest.mark.parametrize("fixture", ["agent", "talk"])
def test_the_resident_process_changes_no_answer(request, fixture):
    conversation = request.getfixturevalue(fixture)
    assert conversation.start().silent
    assert conversation.prompt("Explain what parse_date does.").silent
    assert conversation.run("ls src").silent
    assert conversation.before("rm -r notes").hold == "hold-1"
    conversation.ask("Shall I delete notes/?", "Yes")
    assert not conversation.before("rm -r notes").stopped
