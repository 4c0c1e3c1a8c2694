"""A note when a request has readings of different cost, and when a step follows one that was ruled out."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.facts.situation import Situation
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.journal.memory.readings import Reading, ReadingOpened, Readings, ReadingSettled, ReadingState
from amygdala_core.language import READER
from amygdala_core.model.effect import Cost, Verb
from amygdala_core.model.event import Point, Tool, Voice
from amygdala_core.model.verdict import Finding, Level

READINGS = "readings"
_LASTS = 3  # further prompts
_STATES = {True: ReadingState.CONFIRMED, False: ReadingState.RULED_OUT}


def open_readings(situation: Situation) -> list[Reading]:
    """Those of recent requests that no evidence has confirmed or ruled out, this event's included."""
    recent = _recent(situation)
    settled = {memo.reading for memo in _settled(situation, recent)}
    return [reading for reading in recent if reading.state is ReadingState.OPEN and reading not in settled]


def readings(situation: Situation) -> Iterator[Finding | Memo]:
    event, recent = situation.event, _recent(situation)
    yield from _settled(situation, recent)
    if event.point is Point.BEFORE:
        yield from _ruled_out(situation, recent)
    elif event.point is Point.PROMPT and not event.machine:
        yield from _fork(situation, recent)


def _settled(situation: Situation, recent: Sequence[Reading]) -> Iterator[ReadingSettled]:
    event = situation.event
    if event.point is Point.PROMPT and not event.machine:
        yield from _hear(situation, recent, event.text)
    elif answers := [said.text for said in event.said if said.voice is Voice.ANSWER]:
        yield from _hear(situation, recent, "\n".join(answers))
    elif event.point is Point.AFTER:
        yield from _look(situation, recent)


def _recent(situation: Situation) -> list[Reading]:
    return Readings(situation.journal).since(situation.conversation.id, situation.conversation.turn - _LASTS)


def _fork(situation: Situation, recent: Sequence[Reading]) -> Iterator[Finding | Memo]:
    known = {(reading.name, reading.subject) for reading in recent}
    fresh = (
        each for each in READER.ambiguities(situation.event.text) if (each.ways[0].name, each.subject) not in known
    )
    if request := next(fresh, None):
        yield from (ReadingOpened(request.quote, request.subject, w.name, w.text, w.cost) for w in request.ways)
        listed = "; or ".join(f"{way.text} ({way.cost!s} cost)" for way in request.ways)
        advice = "Look for what settles it, or ask, before a step that cannot be undone."
        yield Finding(READINGS, Level.NOTE, f'"{excerpt(request.quote, 160)}" can mean: {listed}. {advice}')


def _hear(situation: Situation, recent: Sequence[Reading], answer: str) -> Iterator[ReadingSettled]:
    for (_, subject), group in groupby(recent, lambda reading: (reading.turn, reading.subject)):
        siblings = list(group)
        ways = [way for reading in siblings if (way := READER.way_named(reading.name))]
        verdicts = READER.answered(ways, subject, answer, situation.dialogue.last_question)
        for reading in siblings:
            if reading.name in verdicts:
                evidence = f'the user said "{excerpt(answer, 160)}"'
                yield ReadingSettled(reading, _STATES[verdicts[reading.name]], evidence, by_user=True)


def _look(situation: Situation, recent: Sequence[Reading]) -> Iterator[ReadingSettled]:
    for reading in recent:
        way = READER.way_named(reading.name) if reading.state is ReadingState.OPEN else None
        if way and (shown := READER.shown(way, reading.subject, situation.event.output)):
            evidence = f'a step showed "{excerpt(shown[1], 160)}"'
            yield ReadingSettled(reading, _STATES[shown[0]], evidence)


def _ruled_out(situation: Situation, recent: Sequence[Reading]) -> Iterator[Finding]:
    call = situation.event.call
    for reading in recent:
        way = READER.way_named(reading.name) if reading.state is ReadingState.RULED_OUT else None
        if not (way and call and call.tool in (Tool.SHELL, Tool.MCP) and READER.follows(way, situation.command)):
            continue
        # Deleting and moving are everyday steps, so there the step must be about the same thing.
        elsewhere = way.name.startswith("records.") and not READER.names(reading.subject, situation.command)
        acts = any(effect.verb is not Verb.READ for effect in situation.effects)
        if acts and not (elsewhere and all(price.cost < Cost.HIGH for price in situation.prices)):
            taken = f'This step takes "{reading.request}" to mean: {reading.text}.'
            yield Finding(READINGS, Level.NOTE, f"{taken} That was ruled out: {reading.evidence}.")
