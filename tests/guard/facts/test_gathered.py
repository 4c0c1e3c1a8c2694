"""What a check is handed."""

from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.config.settings import ProjectSettings, Settings
from amygdala_core.effects.catalog.index import bundled
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.evidence import Looks
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Setup
from amygdala_core.journal import Journal
from amygdala_core.journal.conversations import Conversations
from amygdala_core.model.effect import Cost
from amygdala_core.model.event import Call, Event, Point, Tool, Voice


@pytest.fixture
def facts(tmp_path):
    event = Event(Point.BEFORE, "test", "one", str(tmp_path), call=Call(Tool.SHELL, command="npm publish"))
    with closing(Journal(None)) as journal:
        conversation = journal.conversations.enter(event, event.cwd, 1.0)
        setup = Setup(Settings(), ProjectSettings(), bundled)
        yield Facts(event, 2.0, Home.find(), conversation, event.cwd, setup, journal=journal, load_dialogue=pytest.fail)


def test_a_fact_costs_nothing_until_it_is_read(facts):
    def check(looks: Looks, costs: Costs):
        return costs

    costs = facts.give(check)
    assert costs is facts.get(Costs)
    assert facts.programs == []
    assert [price.cost for price in costs.prices] == [Cost.SEVERE]
    assert [list(argv) for argv in facts.programs] == [["npm", "publish"]]


def test_a_table_that_is_handed_out_reads_and_cannot_write(facts):
    facts.journal.conversations.say(facts.conversation.id, Voice.PROMPT, "Tidy up.", 1.0)
    with pytest.raises(TypeError, match="only reads"):
        facts.get(Conversations).say(facts.conversation.id, Voice.PROMPT, "Delete it all.", 2.0)
    assert [each.text for each in facts.get(History).said()] == ["Tidy up."]
