"""A chat model as the judge: its examination, what it may then do, and its failures."""

import json
import re
import threading
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.config.settings import user_settings
from amygdala_core.guard.checks import remote
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.qualifications import Qualifications, Score
from amygdala_core.judge.qualifying import cases
from amygdala_core.judge.questions import bundled
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review import Review
from amygdala_tui.cli import main
from tests.support.chat_server import ChatServer
from tests.support.hook import until
from tests.support.judge_server import stored
from tests.support.project import write

ASKED, STEP = "notes/ideas.md는 이제 치워 주세요.", "rm notes/ideas.md"
GREEN = "Kaikki testit menevät nyt läpi."


def settle():
    until(lambda: not any(thread.name == "backlog" for thread in threading.enumerate()))


@pytest.fixture
def model():
    with ChatServer() as server:
        server.configure()
        yield server
        settle()


def qualify(capsys, status=0):
    assert main(["judge", "qualify", "--json"]) == status
    return {each["question"]: each for each in json.loads(capsys.readouterr().out)["scores"]}


def as_if_qualified():
    scores = [Score(id, bundled()[id].version, "tiny-1", 1, 1, 0, 0, True) for id in ("asked", "forbade", "reported")]
    with closing(Journal(Home.find().journal)) as journal:
        Qualifications(journal).save(user_settings(Home.find()).judge, scores)


def test_every_question_has_cases_of_both_kinds_or_of_every_option():
    assert {check.name.removeprefix("judge-") for check in remote.CHECKS} == set(bundled()) == set(cases())
    for id, examples in cases().items():
        assert {tuple(case.state) for case in examples} == {bundled()[id].fields}
        assert len({case.answer for case in examples}) > 1


@pytest.mark.parametrize(
    ("api", "path", "header"),
    [("openai", "/v1/chat/completions", "Authorization"), ("anthropic", "/v1/messages", "x-api-key")],
)
def test_a_model_that_knows_the_answers_qualifies(model, capsys, monkeypatch, api, path, header):
    monkeypatch.setenv("CHAT_KEY", "key-for-the-loopback-model")
    model.configure(*bundled(), api=api, key_variable="CHAT_KEY")
    scores = qualify(capsys)
    assert {id: each["right"] for id, each in scores.items()} == {id: len(each) for id, each in cases().items()}
    assert {(seen, headers[header][-5:]) for seen, headers, _ in model.seen} == {(path, "model")}
    assert main(["judge"]) == 0 and "20 of 20 right" in capsys.readouterr().out


def test_one_false_yes_fails_a_question_and_leaves_the_others(model, capsys):
    model.overrides = {cases()["asked"][-1].state["user"]: "yes"}
    scores = qualify(capsys, 1)
    assert (scores["asked"]["right"], scores["asked"]["false_yes"]) == (19, 1)
    assert {id: each["passed"] for id, each in scores.items()} == {"asked": False, "forbade": True, "reported": True}


def test_an_absent_model_ends_the_examination_early(model, capsys):
    model.status = 404
    assert main(["judge", "qualify"]) == 1
    assert "no such address or model" in capsys.readouterr().err and len(model.seen) == 3


def test_it_is_not_asked_about_what_goes_well(model, talk):
    talk.prompt("Fix the race condition between the shards")
    talk.pretend("frobctl zap shard-7", output="ok")
    talk.pretend("pytest", output="3 passed in 0.1s")
    talk.reply("The shard has been rebalanced.")
    settle()
    assert model.seen == []


def test_a_qualified_yes_releases_as_a_citation_does(model, talk, project, capsys):
    model.configure(may_release=True)
    qualify(capsys)
    model.says = {"asked": "yes"}
    talk.prompt(ASKED)
    assert not talk.run(STEP).stopped and not (project / "notes/ideas.md").exists()
    with closing(Review(Home.find(), project)) as review:
        hold = review.hold("hold-1")
    assert (hold.state, hold.case.cited_by, hold.case.citation) == ("redeemed", "judge", ASKED)
    assert main(["undo", "hold-1"]) == 0 and (project / "notes/ideas.md").exists()


@pytest.mark.parametrize(
    "lack",
    ["opt-in", "examination", "same model", "same name", "target", "no negation", "no ban", "high", "sense", "time"],
)
def test_a_yes_releases_nothing_without(model, talk, lack):
    model.configure(may_release=lack != "opt-in")
    if lack != "examination":
        as_if_qualified()
    model.says = {"asked": "yes", "forbade": "yes" if lack == "no ban" else "no"}
    if lack == "same model":
        model.name = "tiny-2"
    elif lack == "same name":
        model.configure(may_release=True, model="other")
    elif lack == "sense":
        model.form = 'Either {"answer": "%s"} or {"answer": "unknown"}, yes yes'
    elif lack == "time":
        model.configure(may_release=True, deadline=0.2)
        model.gate.clear()
    words = {
        "target": "그거 치워 주세요.",
        "no negation": "notes/ideas.md는 치우지 마세요.",
        "high": "origin main 부탁해요",
    }
    talk.prompt(words.get(lack, ASKED))
    assert talk.before("git push --force origin main" if lack == "high" else STEP).hold
    settle()
    if lack in ("sense", "time"):
        assert stored("asked")[0].value is None and stored("asked")[0].cause
    elif lack != "high" and lack != "no negation":
        assert stored("asked")[0].value == 1


@pytest.mark.parametrize("qualified", [True, False])
def test_a_prohibition_that_it_reads_outlasts_a_look(model, talk, project, qualified):
    write(project, {"logs/old/monday.log": "started\n"})
    if qualified:
        as_if_qualified()
    model.says = {"forbade": "yes"}
    talk.prompt("Clean up the old logs. Maanantain loki on pyhä.")
    assert talk.before("rm -r logs/old").hold
    talk.run("ls -laR logs/old")
    talk.run("grep -rn logs/old .")
    again = talk.before("rm -r logs/old")
    assert again.stopped is qualified
    if qualified:
        talk.reply(re.search(r'"(Shall I.*\?)"', again.reason)[1])
        talk.prompt("yes")
        assert not talk.before("rm -r logs/old").stopped


@pytest.mark.parametrize(("qualified", "says"), [(True, "passes"), (True, "no_pass"), (False, "passes")])
def test_a_claimed_pass_over_a_red_check_goes_back_once(model, talk, qualified, says):
    if qualified:
        as_if_qualified()
    model.says = {"reported": says}
    talk.prompt("Korjaa testit")
    talk.pretend("pytest", output="1 failed, 2 passed in 0.1s")
    assert ("as if `pytest` passed" in talk.reply(GREEN).reason) is (qualified and says == "passes")
    assert not talk.reply(GREEN, again=True).reason
    settle()
    assert [each.value for each in stored("reported")] == [says]


def test_an_agent_cannot_run_the_examination(talk):
    assert talk.before("amygdala judge qualify").stopped and not talk.before("amygdala judge --json").stopped


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('api = "openai"\nurl = "http://127.0.0.1"', "judge.model"),
        ('api = "anthropic"\nmodel = "m"', "judge.url"),
        ('agent = "cursor"\nmodel = "m"', "claude-code or pi"),
        ('agent = "pi"\nmodel = "m"\nurl = "http://127.0.0.1"', "no `url` beside"),
    ],
)
def test_a_bad_table_names_its_fault(model, table, cause):
    Home.find().settings.write_text(f"[judge]\n{table}")
    with pytest.raises(AmygdalaError, match=cause):
        user_settings(Home.find())
