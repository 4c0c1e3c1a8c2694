import time
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.config.settings import Settings
from amygdala_core.journal import Journal
from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.learning.answers import Answers, StoredAnswer
from amygdala_core.journal.learning.outcomes import Outcomes, Tally
from amygdala_core.journal.learning.rules import Rules
from amygdala_core.learning.changes import Changes
from amygdala_core.learning.outcomes import score, vote
from amygdala_core.learning.tuning import tune
from amygdala_core.model.rule import ProposalState
from amygdala_core.model.verdict import Finding, Level

JUDGED = Settings.model_validate({"judge": {"url": "http://127.0.0.1"}})  # tuning sends nothing


@pytest.fixture
def journal():
    with closing(Journal(Home.find().journal)) as journal:
        yield journal


def tuned(journal, settings=JUDGED):
    score(journal, lambda: time.time() + 2 * 86_400)
    return tune(journal, Changes(journal, Home.find(), time.time), settings)


def flag(journal, check, number, label="", conversations=3):
    conversation = Conversation(number % conversations, "claude-code", "/p", 0, number)
    id = journal.findings.add(conversation, Finding(check, Level.NOTE, "x"), 0, spoken=False, step=None, hold=None)
    if label == "model":
        outcomes = Outcomes(journal).caught_up()
        outcomes.label(outcomes.of_findings([id])[id], "useful", "big", "")
    elif label:
        vote(journal, id, label, "ada", 0)
    return id


def answer(journal, weight, *, conversation=1, model="m-1", version=1, step=None, finding=None):
    asked = (conversation, 1, 0, "judge-cost", "cost", version, "", model, 2.0, {})
    Answers(journal).add(StoredAnswer(*asked, weight, 0.8, "", None, step, finding, None))


def test_a_check_earns_its_place_by_behaviour_alone_and_is_then_heard(talk, journal):
    def contact(number):
        conversation = talk.new()
        conversation.prompt("Fix the parser")
        return conversation.pretend(f"curl https://api.site{number}.example.test/status", output="refused", ok=False)

    for number in range(40):
        assert "first contact" not in contact(number).note
        if Outcomes(journal).caught_up().tallies().get("curiosity", Tally()).fired == 10:
            break
    assert tuned(journal) == []  # it has spoken on most steps so far, which is over the noise budget
    for _ in range(500):
        talk.before("ls")
    (change,) = tuned(journal)
    assert (change.rule.check, change.state, change.loosens) == ("curiosity", ProposalState.ACTIVE, False)
    assert "first contact" in contact(99).note
    assert tuned(journal) == []

    assert Rules(journal).move(change, ProposalState.REVERTED, "ada", time.time())
    assert "first contact" not in contact(100).note
    assert tuned(journal) == []


@pytest.mark.parametrize(
    ("check", "labels", "conversations", "config", "promoted"),
    [
        ("curiosity", ["useful"] * 10 + ["false_alarm"] + [""] * 9, 3, {}, True),
        ("curiosity", ["useful"] * 9, 3, {}, False),
        ("curiosity", ["useful"] * 10, 2, {}, False),
        ("curiosity", ["useful"] * 10 + ["false_alarm"] * 2, 3, {}, False),
        ("curiosity", ["useful"] * 10 + [""] * 11, 3, {}, False),
        ("curiosity", ["model"] * 20, 3, {}, False),
        ("curiosity", ["useful"] * 10, 3, {"checks": {"curiosity": "shadow"}}, False),
        ("curiosity", ["useful"] * 10, 3, {"mode": "shadow"}, False),
        ("model-tier", ["useful"] * 10, 3, {}, False),
        ("judge-novelty", ["useful"] * 10, 3, {}, False),
    ],
)
def test_the_bar(journal, check, labels, conversations, config, promoted):
    for number, label in enumerate(labels):
        flag(journal, check, number, label, conversations)
    assert [change.rule.check for change in tuned(journal, Settings.model_validate(config))] == [check] * promoted


def test_false_alarms_only_propose_a_higher_threshold_for_their_own_model(journal):
    for number, weight in enumerate((0.81, 0.83, 0.85)):
        answer(journal, weight, finding=flag(journal, "judge-cost", number, "false_alarm"))
    answer(journal, 0.9, finding=flag(journal, "judge-cost", 3, "useful"))
    answer(journal, 0.95, finding=flag(journal, "judge-cost", 4, "false_alarm"))
    answer(journal, 0.82, model="m-2", finding=flag(journal, "judge-cost", 5, "useful"))
    (change,) = tuned(journal)
    assert (change.state, change.rule.model, change.rule.threshold) == (ProposalState.PROPOSED, "m-1", 0.86)
    assert (change.rehearsal.examined, change.rehearsal.changed) == (5, 3)
    assert tuned(journal) == []


def test_no_threshold_is_raised_past_a_useful_answer(journal):
    for number, (weight, label) in enumerate([(0.82, "useful")] + [(0.85, "false_alarm")] * 4):
        answer(journal, weight, finding=flag(journal, "judge-cost", number, label))
    assert tuned(journal) == []


@pytest.mark.parametrize(("bystanders", "threshold"), [(2, [0.7]), (6, [])])
def test_undone_steps_lower_a_threshold_unless_that_is_noisy(journal, bystanders, threshold):
    for step in range(1, 6):
        journal.insert("INSERT INTO copies VALUES (NULL, '', '/p', ?, 'x', '[]', 0, 0, '[]', 0, 0, 1, 5, 'ada')", step)
        answer(journal, 0.7, conversation=step, step=step)
    for weight in [0.75] * bystanders + [0.1] * 600:
        answer(journal, weight)
    changes = tuned(journal)
    assert [change.rule.threshold for change in changes] == threshold
    assert all(change.state is ProposalState.ACTIVE for change in changes)
