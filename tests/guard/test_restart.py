"""A guard that has just started knows what was said as well as the one that heard it."""

from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.guard.facts.dialogue.passages import Passage
from amygdala_core.journal import Journal
from amygdala_core.language import utterances
from tests.support.hook import in_process

COMMANDS = ("git commit -am x", "git push origin main", "git tag v1", "npm publish")


def verdicts(talk):
    return [talk.before(command).stopped for command in COMMANDS]


def restarted(talk):
    with in_process(talk.cwd) as fresh:
        fresh.id = talk.id
        return verdicts(fresh)


@pytest.fixture
def long_talk(talk):
    talk.prompt("Never commit. Never tag anything.")
    talk.reply("Understood. Shall I commit the fix?")
    talk.prompt("yes")
    for n in range(25):
        talk.prompt(f"Explain how the parser reads field {n}, café and all.")
    assert verdicts(talk)[0:3:2] == [False, True]
    return talk


def test_an_old_prohibition_and_its_lifting_outlast_a_restart_with_no_prompt_read_again(long_talk, monkeypatch):
    monkeypatch.delattr(utterances, "sentences")
    assert restarted(long_talk) == verdicts(long_talk)


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM passages",
        "DELETE FROM passages WHERE rowid % 2",
        "UPDATE passages SET record = substr(record, 1, length(record) - 3)",
        "UPDATE passages SET record = 'text'",
    ],
)
def test_words_without_a_sound_record_are_read_again_once(long_talk, monkeypatch, damage):
    with closing(Journal(Home.find().journal)) as journal:
        assert journal.change(damage)
    assert restarted(long_talk) == verdicts(long_talk)
    monkeypatch.delattr(utterances, "sentences")
    assert restarted(long_talk) == verdicts(long_talk)


def test_a_deletion_unpacks_no_old_clause_about_another_file(talk, monkeypatch):
    talk.prompt("Never delete keep.txt.")
    for n in range(25):
        talk.prompt(f"Delete build/report_{n}.txt. Never touch docs/page_{n}.md.")
    talk.prompt("Explain the parser. " * 250)
    (talk.cwd / "keep.txt").write_text("mine")
    seen, unpack = set(), Passage.clause
    monkeypatch.setattr(Passage, "clause", lambda self, at: seen.add((found := unpack(self, at)).quote) or found)
    assert talk.before("rm keep.txt").stopped
    assert seen - {"Explain the parser."} == {"Never delete keep.txt."}
