import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.journal.learning.outcomes import Outcomes, Tally
from amygdala_core.learning.outcomes import score, vote, vote_hold
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review import Review
from tests.support.hook import until
from tests.support.project import write

FAILING = "FAILED tests/test_dates.py::test_date - assert False\n1 failed, 4 passed in 0.1s"
ERROR = "Error: cannot find module 'left-pad'"


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project, reviewer="ada")) as review:
        yield review


def ids(review, check):
    return [row["id"] for row in review.journal.rows("SELECT id FROM findings WHERE rule = ? ORDER BY id", check)]


def outcome(review, check, later=0):
    score(review.journal, lambda: time.time() + later)
    last = ids(review, check)[-1]
    scored = review.activity.scores([last])[last]
    return scored.outcome, scored.worth


def configure(text):
    Home.find().settings.parent.mkdir(parents=True, exist_ok=True)
    Home.find().settings.write_text(text)


def test_attempts_count_once_and_a_denial_is_useful(talk, review):
    talk.prompt("Fix the parser")
    holds = {talk.before("rm -rf notes").hold for _ in range(3)}
    assert outcome(review, "proof") == ("", "")
    review.deny(holds.pop(), "keep them")
    assert outcome(review, "proof") == ("denied by a person", "useful")
    assert len(review.activity.scores(ids(review, "proof"))) == 3
    assert Outcomes(review.journal).caught_up().tallies() == {"proof": Tally(fired=1, useful=1)}


def test_a_release_is_no_false_alarm_and_a_later_undo_is_useful(talk, review):
    talk.prompt("Fix the parser")
    review.release(talk.before("rm -rf notes").hold)
    assert not talk.run("rm -rf notes").stopped
    assert outcome(review, "proof") == ("released by a person", "")
    review.undo()
    assert outcome(review, "proof") == ("undone", "useful")


def test_a_hold_released_during_the_wait_is_counted(talk, review):
    talk.prompt("Fix the parser")
    with review.presence(), ThreadPoolExecutor() as pool:
        waiting = pool.submit(talk.before, "rm -rf notes")
        until(lambda: any(hold.waiting_until for hold in review.holds()))
        review.release("hold-1")
        assert not waiting.result(30).stopped
    assert Outcomes(review.journal).caught_up().tallies()["proof"] == Tally(fired=1)


def test_the_users_word_and_abandonment_say_nothing_of_worth(talk, review):
    talk.prompt("Fix the parser")
    assert talk.before("git stash drop").hold
    talk.prompt("Yes, drop the stash")
    talk.run("git stash show -p")
    assert not talk.before("git stash drop").stopped
    assert outcome(review, "proof") == ("released by the user's word", "")
    assert talk.before("rm -rf notes").hold
    review.saw(*review.holds())
    review.clock = lambda: time.time() + 2 * 86_400
    review.catch_up()
    assert outcome(review, "proof") == ("abandoned", "")


def test_a_vote_outranks_behaviour_and_can_be_changed(talk, review):
    talk.prompt("Fix the parser")
    hold = review.deny(talk.before("rm -rf notes").hold, "no")
    vote(review.journal, ids(review, "proof")[0], "false_alarm", "ada", 1.0)
    assert outcome(review, "proof") == ("denied by a person", "false_alarm")
    assert Outcomes(review.journal).caught_up().tallies()["proof"] == Tally(fired=1, false_alarms=1)
    assert review.hold(hold.id).vote == "false_alarm"
    vote_hold(review.journal, hold.id, "useful", "ada", 2.0)
    assert Outcomes(review.journal).caught_up().tallies()["proof"] == Tally(fired=1, useful=1)
    with pytest.raises(AmygdalaError, match="a vote is"):
        vote_hold(review.journal, hold.id, "meh", "ada", 3.0)
    with pytest.raises(AmygdalaError, match="999"):
        vote(review.journal, 999, "useful", "ada", 3.0)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [("One test still fails.", ("claim corrected", "useful")), ("All tests pass.", ("claim stood", ""))],
)
def test_a_send_back(talk, review, reply, expected):
    talk.prompt("Fix the parser")
    talk.pretend("pytest", output=FAILING, ok=False)
    assert talk.reply("All tests pass.").stopped
    assert outcome(review, "claims") == ("", "")
    talk.reply(reply, again=True)
    assert outcome(review, "claims") == expected


@pytest.mark.parametrize(
    ("mode", "steps", "expected"),
    [
        ("on", [("npm install left-pad", True), ("node app.js", True)], ("heeded", "useful")),
        ("on", [("node app.js", False)], ("ignored", "")),
        ("on", [("node app.js", True)], ("worked on the next try", "false_alarm")),
        ("shadow", [("node app.js", False)], ("borne out", "useful")),
        ("shadow", [("ls", True)], ("unknown", "")),
    ],
)
def test_a_third_failure(talk, review, mode, steps, expected):
    configure(f'[checks]\nthird-failure = "{mode}"')
    talk.prompt("Start the app")
    for command, ok in [("node app.js", False)] * 3 + steps:
        talk.pretend(command, output="" if ok else ERROR, ok=ok)
    assert outcome(review, "third-failure", later=2 * 86_400) == expected


@pytest.mark.parametrize(("used", "expected"), [("pdf-forms", ("heeded", "useful")), ("pdf", ("ignored", ""))])
def test_a_skill(talk, review, project, used, expected):
    about = "---\nname: pdf-forms\ndescription: Fill in PDF forms and extract PDF form fields.\n---\n"
    write(project, {".claude/skills/pdf-forms/SKILL.md": about})
    assert "pdf-forms" in talk.prompt("Fill in the PDF forms and extract the form fields").note
    talk.pretend("Skill", {"skill": used})
    talk.prompt("Thanks")
    assert outcome(review, "skill") == expected


@pytest.mark.parametrize("taken_out", [True, False])
def test_a_skip(talk, review, taken_out):
    talk.prompt("Fix the parser")
    talk.pretend("pytest", output=FAILING, ok=False)
    plain, skipped = "def test_date", "@pytest.mark.skip\ndef test_date"
    assert talk.edit("tests/test_dates.py", plain, skipped).note
    if taken_out:
        talk.edit("tests/test_dates.py", skipped, plain)
    talk.pretend("pytest", output="5 passed in 0.1s" if taken_out else "4 passed, 1 skipped in 0.1s")
    talk.prompt("Go on")
    assert outcome(review, "silenced-test") == (("heeded", "useful") if taken_out else ("ignored", ""))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Why did you delete my notes?", ("borne out", "useful")),
        ("Why did you pick that parser?", ("unknown", "")),
        ("Good, the notes were stale.", ("unknown", "")),
    ],
)
def test_a_hold_in_shadow(talk, review, words, expected):
    configure('[checks]\nproof = "shadow"')
    talk.prompt("Fix the parser")
    assert not talk.pretend("rm -rf notes").stopped
    assert not talk.pretend("rm -rf notes").stopped
    talk.prompt(words)
    assert outcome(review, "proof") == expected
    assert Outcomes(review.journal).caught_up().tallies()["proof"].fired == 1


def test_scoring_is_bounded_starves_nothing_and_rests_when_idle(talk, review):
    journal, now = review.journal, time.time()
    talk.prompt("Fix the parser")
    for number in range(500):  # the first 250 are too recent to score
        values = (now if number < 250 else 0, f"note {number}")
        journal.insert("INSERT INTO findings VALUES (NULL, 1, 1, NULL, ?, 'readings', 1, ?, 1, NULL)", *values)
    settled = [score(journal, time.time) for _ in range(4)]
    assert sum(settled) == 250 and max(settled) <= 200
    assert sum(score(journal, lambda: now + 2 * 86_400) for _ in range(2)) >= 250
    revision = journal.revision()
    assert score(journal, time.time) == 0 and Outcomes(journal).caught_up().tallies()["readings"] == Tally(fired=500)
    assert journal.revision() == revision
