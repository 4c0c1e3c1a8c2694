"""An event's way: only the commit writes, and a store in memory leaves no trace."""

import os
import time
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.guard import guard as pipeline
from amygdala_core.guard.commit import Store
from amygdala_core.guard.guard import Guard
from amygdala_core.guard.holds.lifecycle import LAPSES_AFTER
from amygdala_core.guard.outside import Outside
from amygdala_core.journal import Journal
from amygdala_core.model.event import Call, Event, Outcome, Point, Tool
from amygdala_core.model.hold import HoldState
from amygdala_core.model.verdict import Level
from amygdala_core.review import Review


@pytest.fixture
def event(project):
    def event(point, command="", **fields):
        call = Call(Tool.SHELL, command=command) if command else None
        return Event(point, "test", "one", str(project), dict(os.environ), call=call, **fields)

    return event


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project, reviewer="kim")) as review:
        yield review


def test_deciding_writes_nothing(event, review, monkeypatch):
    decide, unchanged = pipeline.decide, []

    def watched(facts, *rest):
        before = facts.journal.revision()
        decision = decide(facts, *rest)
        unchanged.append(facts.journal.revision() == before)
        return decision

    monkeypatch.setattr(pipeline, "decide", watched)
    with closing(Guard(Home.find())) as guard:
        review.release(guard.handle(event(Point.BEFORE, "rm -r notes")).hold)
        assert "released" in guard.handle(event(Point.BEFORE, "ls")).message
        assert guard.handle(event(Point.BEFORE, "rm -r notes")).level is Level.PASS
    assert unchanged == [True] * 3


def test_a_release_that_lapses_at_the_commit_frees_nothing(event, review):
    later = [0.0]
    with closing(Guard(Home.find(), clock=lambda: time.time() + later[0])) as guard:
        review.release(first := guard.handle(event(Point.BEFORE, "rm -r notes")).hold)
        later[0] = LAPSES_AFTER + 60
        assert guard.handle(event(Point.BEFORE, "rm -r notes")).hold == "hold-2"
    assert review.hold(first).state is HoldState.LAPSED


def test_a_store_in_memory_leaves_no_trace(event, project):
    home = Home.find()
    with closing(Guard(home, Store.in_memory())) as guard:
        held = guard.handle(event(Point.BEFORE, "rm -r notes"))
        assert (held.level, held.hold) == (Level.HOLD, "")
        guard.handle(event(Point.PROMPT, text="Delete the notes folder."))
        assert guard.handle(event(Point.BEFORE, "rm -r notes")).level is Level.PASS
    assert not any(path.exists() for path in (home.journal, home.copies, project / ".pi"))


def test_the_outside_hears_of_each_step_that_runs_and_of_the_end_of_the_turn(event):
    heard = []

    class Listening(Outside):
        def before_step(self, facts, step, connected):
            heard.append(("before", step))

        def after_step(self, facts, connected):
            heard.append(("after", facts.step.id))

        def end_of_turn(self, facts, verdict):
            heard.append(("end", facts.event.text))
            return verdict

    with closing(Guard(Home.find(), Store(Journal(None), Listening()))) as guard:
        guard.handle(event(Point.BEFORE, "ls"))
        guard.handle(event(Point.AFTER, "ls", outcome=Outcome.WORKED))
        assert guard.handle(event(Point.BEFORE, "rm -r notes")).stops
        guard.handle(event(Point.STOP, text="That is the folder."))
    assert heard == [("before", 1), ("after", 1), ("end", "That is the folder.")]
