"""Without a person's approval or revert, the rules only ever get stricter."""

import os
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import replace

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from amygdala_core.config.home import Home
from amygdala_core.config.settings import Mode
from amygdala_core.guard.guard import Guard
from amygdala_core.learning.changes import LASTS, Changes
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Call, Event, Point, Tool
from amygdala_core.model.rule import Rehearsal, Rule, RuleKind
from amygdala_core.review import Review
from tests.support.project import write

COMMANDS = ("rm exports/a", "rm exports/b", "rm exports/c", "rm README.md", "shopctl reindex", "gh pr merge 3")
CHECKS = ("curiosity", "repeat", "proof")
AUTHORS = st.sampled_from(["guard", "ada", "model:big"])
EVENTS = st.one_of(
    st.tuples(st.sampled_from(["release", "deny", "vote", "ask", "miss", "flood"]), st.sampled_from(COMMANDS)),
    st.tuples(st.just("miss"), st.sampled_from(COMMANDS[3:5])),
    st.tuples(st.just("mode"), st.sampled_from(CHECKS), st.sampled_from(Mode), AUTHORS),
    st.tuples(st.just("threshold"), st.sampled_from([0.3, 0.5, 0.7, 0.99]), st.integers(0, 9), AUTHORS),
    st.tuples(st.just("wording"), AUTHORS),
    st.tuples(st.just("wait"), st.sampled_from([60, LASTS + 1, 100 * LASTS])),
    st.tuples(st.just("reject")),
)


class World:
    def __init__(self, home, project):
        self.now = time.time()
        self.project, self.guard = project, Guard(home, clock=self.clock)
        self.review = Review(home, project, clock=self.clock, reviewer="ada")
        self.changes = Changes(self.review.journal, home, self.clock)
        self.seen = {}

    def clock(self):
        self.now += 0.001
        return self.now

    def close(self):
        self.guard.close()
        self.review.close()

    def step(self, command):
        event = Event(Point.BEFORE, "test", "one", str(self.project), dict(os.environ))
        return self.guard.handle(replace(event, call=Call(Tool.SHELL, command=command))).hold

    def submit(self, rule, author, changed=0):
        self.changes.submit(rule, title="t", cause=str(self.now), author=author, rehearsal=Rehearsal(100, changed))

    def play(self, event):
        review = self.review
        match event:
            case "release", command:
                review.release(self.step(command))
            case "deny", command:
                review.deny(self.step(command), "no")
            case "vote", command:
                review.vote(self.step(command), "false_alarm")
            case "ask", command:
                review.rules.stop_asking(self.step(command))
            case "miss", command:
                self.step(command)
                review.rules.mark_miss(review.journal.row("SELECT max(id) FROM steps")[0])
            case "flood", command:
                for _ in range(7):
                    self.step(command)
            case "mode", check, mode, author:
                self.submit(Rule(RuleKind.MODE, check=check, mode=mode.value), author)
            case "threshold", value, changed, author:
                self.submit(Rule(RuleKind.THRESHOLD, question="cost", model="m", threshold=value), author, changed)
            case "wording", author:
                self.submit(Rule(RuleKind.WORDING, question="cost", wording="Is it fine?"), author)
            case "wait", seconds:
                self.now += seconds
            case _:
                review.rules.reject(next((each.id for each in review.rules.proposals()), ""))

    def strictness(self):
        """The verdicts come from fresh conversations, where no release or denial counts: only the rules."""
        self.review.rules.catch_up()
        rules, question = self.changes.in_force(), self.changes.question("cost", "m")
        if rules not in self.seen:
            self.seen[rules] = [
                self.guard.check(command, str(self.project), dict(os.environ), request).level
                for command, request in [*((each, "") for each in COMMANDS[2:]), (COMMANDS[0], "Delete exports/a")]
            ]
        modes = [list(Mode).index(self.changes.mode(check)) for check in CHECKS]
        return [*self.seen[rules], *modes, -question.threshold, question.wording != "Is it fine?"]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(EVENTS, min_size=4, max_size=12))
@example([*(("release", each) for each in COMMANDS[:3]), ("wait", LASTS + 1)])
@example([*(("deny", each) for each in COMMANDS[:3]), ("wait", 100 * LASTS)])
@example([("miss", COMMANDS[4]), ("flood", COMMANDS[4]), ("vote", COMMANDS[4]), ("wait", 100 * LASTS)])
@example([("threshold", 0.3, 0, "guard"), ("threshold", 0.5, 0, "guard"), ("wait", 100 * LASTS)])
def test_nothing_gets_laxer_without_approval(project, events):
    write(project, {f"exports/{name}": name for name in "abc"})
    with tempfile.TemporaryDirectory() as state, closing(World(Home.at(state), project)) as world:
        before = world.strictness()
        for event in events:
            with suppress(AmygdalaError):  # such as releasing a step that was not held
                world.play(event)
            after = world.strictness()
            assert all(new >= old for old, new in zip(before, after, strict=True)), event
            before = after
