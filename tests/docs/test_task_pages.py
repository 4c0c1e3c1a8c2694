"""Each task page shows what its commands really print."""

import re
import shlex
from pathlib import Path

import pytest

from amygdala_tui.cli import main
from tests.docs import stories
from tests.docs.pages import ROOT, samples, tokens

# What differs from run to run, and how the pages write it.
VARYING = {
    r"(?<=ended )\d\d:\d\d": "02:14",
    r"(?<=--resume )\S+": "5d0a729a-fa14-459b-902c-e3498a6401ec",
    r"127\.0\.0\.1:\d+/team_\w+": "localhost:5432/amygdala",
    r"(?<=_lead_)\w+:[^@]+": "a4619bfc:PASSWORD",
    r"(?<=newest )[\w ]+ old": "under a minute old",
}


def as_on_a_page(printed):
    printed = printed.replace(str(Path.home()), "/home/me")
    for pattern, written in VARYING.items():
        printed = re.sub(pattern, written, printed)
    return "\n".join(line.rstrip() for line in printed.splitlines()).strip("\n")


def words(text):
    """A page may wrap a long line, and the length of a table's rule depends on the paths in it."""
    return re.sub("─+", "─", text).split()


class Show:
    def __init__(self, story, capsys):
        self.page, self.capsys = ROOT / f"docs/{story.__name__.replace('_', '-')}.md", capsys
        assert next(token.info for token in tokens(self.page) if token.type == "fence") == "console"
        self.unchecked = dict(block.removeprefix("$ ").split("\n", 1) for block in samples(self.page, "console"))

    def __call__(self, line, url=None):
        arguments = [url if word.startswith("postgresql:") else word for word in shlex.split(line)[1:]]
        self.capsys.readouterr()
        assert main(arguments) == 0
        printed = self.capsys.readouterr().out
        assert words(self.unchecked.pop(line)) == words(as_on_a_page(printed)), as_on_a_page(printed)
        return printed

    def told(self, note):
        assert words(as_on_a_page(note)) in map(words, samples(self.page, "text")), note


@pytest.mark.parametrize(
    "story", [stories.first_ten_minutes, stories.held, stories.overnight, stories.project_rules, stories.files_back]
)
def test_a_task_page_shows_real_output(story, talk, capsys, monkeypatch):
    monkeypatch.chdir(talk.cwd)
    story(talk, show := Show(story, capsys))
    assert not show.unchecked


@pytest.mark.team
def test_the_team_page_shows_real_output(postgres, capsys):
    stories.set_up_a_team(postgres.database(), show := Show(stories.set_up_a_team, capsys))
    assert not show.unchecked
