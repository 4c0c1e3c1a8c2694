"""Writes what an event tells us into the journal."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from amygdala_core.guard.facts.situation import Situation
from amygdala_core.journal.memory.marks import Mark
from amygdala_core.journal.verdicts.holds import hold_number
from amygdala_core.ledger import locate
from amygdala_core.model.effect import Shows, Verb
from amygdala_core.model.event import Event, Outcome, Voice
from amygdala_core.model.hold import Hold
from amygdala_core.model.verdict import Level
from amygdala_core.world import ProbeError, now

_WENT_WRONG = re.compile(r"(?im)no such file|not found|permission denied|^(?:\w*grep|rg|ls|cat|fatal|error|usage):")
_LONGEST_TICK = 0.02


def start(situation: Situation) -> None:
    conversations, event = situation.journal.conversations, situation.event
    if event.forked is not None:
        conversations.fork(situation.conversation, situation.at - event.forked)
    if event.forked is not None or event.cleared:
        conversations.take_over_schedules(situation.conversation)


def prompt(situation: Situation) -> Event:
    """Returns the event, marked as a machine's if the agent had scheduled these words."""
    journal, event = situation.journal, situation.event
    if journal.conversations.was_scheduled(situation.conversation, event.text):
        event = replace(event, machine=True)
    if not event.machine:
        journal.conversations.say(situation.conversation.id, Voice.PROMPT, event.text, situation.at)
    journal.conversations.remember_project(situation.project, str(locate(situation.project, event.env)))
    with suppress(ProbeError):  # without a survey, no edit passes for the agent's own
        situation.journal.marks.add(
            situation.conversation.id, situation.ownership.survey(situation.project, situation.at)
        )
    return event


@contextmanager
def step(situation: Situation, level: Level, hold: Hold | None, started: float) -> Iterator[int]:
    """Before the step runs, so that an outward effect is on record even if no result ever comes.

    What the caller writes inside is stored with the step or not at all.
    """
    call, journal = situation.event.call, situation.journal
    assert call is not None
    marks: list[Mark] = []
    carries = False
    if level < Level.HOLD:
        try:
            marks, carries = situation.ownership.marks_before(situation.effects, started)
        except ProbeError:
            carries = True
    number = hold_number(hold.id) if hold else None
    with journal.transaction():
        journal.conversations.schedule(situation.conversation, call)
        journal.marks.add(situation.conversation.id, marks)
        yield journal.steps.begin(
            situation.conversation, call, situation.effects, level, started, hold=number, carries=carries
        )


def result(situation: Situation, ended: float) -> None:
    journal, event, conversation = situation.journal, situation.event, situation.conversation.id
    for utterance in event.said:
        journal.conversations.say(conversation, utterance.voice, utterance.text, situation.at)
    if begun := situation.step:
        # A search that finds nothing fails, and still counts.
        found_nothing = (
            event.outcome is Outcome.FAILED
            and not begun.deeds
            and not _WENT_WRONG.search(event.output)
            and any(effect.shows == Shows.SEARCH and effect.targets for effect in situation.effects)
        )
        looked = event.outcome is Outcome.WORKED or found_nothing
        journal.steps.finish(begun.id, event.outcome, event.output, ended, looked=looked)
        if any(deed.names and deed.verb in (Verb.WRITE, Verb.CHANGE) for deed in begun.deeds):
            _let_file_times_pass(ended)


def _let_file_times_pass(moment: float) -> None:
    """File times lag by up to a tick, so someone else's next write could be dated inside the step, as its own."""
    while 0 <= moment - now() < _LONGEST_TICK:
        time.sleep(0.0005)


def reply(situation: Situation) -> None:
    event = situation.event
    if event.text and not event.subagent:
        situation.journal.conversations.say(situation.conversation.id, Voice.REPLY, event.text, situation.at)
