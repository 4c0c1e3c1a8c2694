"""Every bundled entry against its own examples, through the shell reader."""

import os

import pytest

from amygdala_core.effects.calls import effects_of
from amygdala_core.effects.catalog.index import bundled
from amygdala_core.model.effect import Cost, Kind, Verb
from amygdala_core.model.event import Call, Tool

ENTRIES = [pytest.param(entry, id=f"{entry.origin}:{entry.id}") for entry in bundled().entries]


def effects(command, home):
    return effects_of(Call(Tool.SHELL, command=command), str(home), {"HOME": str(home), "PATH": os.defpath})


@pytest.mark.parametrize("entry", ENTRIES)
def test_an_entry_does_what_its_examples_say(entry, home):
    assert entry.matches, "an entry needs an example"
    for command in entry.misses:
        assert entry.id not in [effect.action for effect in effects(command, home)], command
    for command in entry.matches:
        found = effects(command, home)
        if entry.ordinary:
            assert all((effect.cost or Cost.NONE) <= Cost.LOW for effect in found), command
            continue
        own = [effect for effect in found if effect.action == entry.id]
        assert own, command
        for effect in own:
            assert effect.loss or (effect.cost or Cost.NONE) <= Cost.LOW, f"{command} does not say what is lost"
            if effect.needs:
                looks = [look for look in effects(effect.hint, home) if look.shows in effect.needs]
                assert looks, f"{effect.hint} does not show {effect.needs}"
                for target in effect.targets:
                    covered = any(seen.covers(target) for look in looks for seen in look.targets)
                    assert covered or target.kind is Kind.UNRESOLVED, f"{effect.hint} does not cover {target}"
            if effect.outgoing and effect.outgoing.history:
                looks = effects(effect.outgoing.history_hint, home)
                assert effect.outgoing.history in [look.shows for look in looks if look.verb is Verb.READ], command
