import time
from contextlib import closing

from amygdala_core.config.home import Home
from amygdala_core.journal import Journal
from amygdala_core.learning import learn

DAY = 86_400


def test_old_ordinary_steps_go_and_all_that_guards_stays(talk):
    talk.prompt("Fix the test, but never push.")
    talk.run("ls src")
    talk.before("rm -rf notes")
    with closing(Journal(Home.find().journal)) as journal:
        learn(journal, Home.find(), lambda: time.time() + 29 * DAY)
        assert len(journal.steps.recent(1, 10)) == 2
        learn(journal, Home.find(), lambda: time.time() + 31 * DAY)
        assert [step.command for step in journal.steps.recent(1, 10)] == ["rm -rf notes"]
        assert journal.holds.get("hold-1").case.command == "rm -rf notes"
    assert "never push" in talk.before("git push").reason
