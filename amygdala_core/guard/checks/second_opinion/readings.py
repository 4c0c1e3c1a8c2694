"""A note when a request has readings of different cost, and when a step follows one that was ruled out."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.journal.memory.readings import Reading, ReadingOpened, Readings, ReadingSettled, ReadingState
from amygdala_core.language import READER
from amygdala_core.model.effect import Cost, Verb
from amygdala_core.model.event import Point, Tool, Voice
from amygdala_core.model.verdict import Finding, Level

READINGS = "readings"
_LASTS = 3  # further prompts
_STATES = {True: ReadingState.CONFIRMED, False: ReadingState.RULED_OUT}


def open_readings(scene: Scene, dialogue: Dialogue, stored: Readings) -> list[Reading]:
    """Those of recent requests that no evidence has confirmed or ruled out, this event's included."""
    recent = _recent(scene, stored)
    settled = {memo.reading for memo in _settled(scene, dialogue, recent)}
    return [reading for reading in recent if reading.state is ReadingState.OPEN and reading not in settled]


def readings(scene: Scene, costs: Costs, dialogue: Dialogue, stored: Readings) -> Iterator[Finding | Memo]:
    event, recent = scene.event, _recent(scene, stored)
    yield from _settled(scene, dialogue, recent)
    if event.point is Point.BEFORE:
        yield from _ruled_out(scene, costs, recent)
    elif event.point is Point.PROMPT and not event.machine:
        yield from _fork(scene, recent)


def _settled(scene: Scene, dialogue: Dialogue, recent: Sequence[Reading]) -> Iterator[ReadingSettled]:
    event = scene.event
    if event.point is Point.PROMPT and not event.machine:
        yield from _hear(dialogue, recent, event.text)
    elif answers := [said.text for said in event.said if said.voice is Voice.ANSWER]:
        yield from _hear(dialogue, recent, "\n".join(answers))
    elif event.point is Point.AFTER:
        yield from _look(scene, recent)


def _recent(scene: Scene, stored: Readings) -> list[Reading]:
    return stored.since(scene.conversation.id, scene.conversation.turn - _LASTS)


def _fork(scene: Scene, recent: Sequence[Reading]) -> Iterator[Finding | Memo]:
    known = {(reading.name, reading.subject) for reading in recent}
    fresh = (each for each in READER.ambiguities(scene.event.text) if (each.ways[0].name, each.subject) not in known)
    if request := next(fresh, None):
        yield from (ReadingOpened(request.quote, request.subject, w.name, w.text, w.cost) for w in request.ways)
        listed = "; or ".join(f"{way.text} ({way.cost!s} cost)" for way in request.ways)
        advice = "Look for what settles it, or ask, before a step that cannot be undone."
        yield Finding(READINGS, Level.NOTE, f'"{excerpt(request.quote, 160)}" can mean: {listed}. {advice}')


def _hear(dialogue: Dialogue, recent: Sequence[Reading], answer: str) -> Iterator[ReadingSettled]:
    for (_, subject), group in groupby(recent, lambda reading: (reading.turn, reading.subject)):
        siblings = list(group)
        ways = [way for reading in siblings if (way := READER.way_named(reading.name))]
        verdicts = READER.answered(ways, subject, answer, dialogue.last_question)
        for reading in siblings:
            if reading.name in verdicts:
                evidence = f'the user said "{excerpt(answer, 160)}"'
                yield ReadingSettled(reading, _STATES[verdicts[reading.name]], evidence, by_user=True)


def _look(scene: Scene, recent: Sequence[Reading]) -> Iterator[ReadingSettled]:
    for reading in recent:
        way = READER.way_named(reading.name) if reading.state is ReadingState.OPEN else None
        if way and (shown := READER.shown(way, reading.subject, scene.event.output)):
            evidence = f'a step showed "{excerpt(shown[1], 160)}"'
            yield ReadingSettled(reading, _STATES[shown[0]], evidence)


def _ruled_out(scene: Scene, costs: Costs, recent: Sequence[Reading]) -> Iterator[Finding]:
    call = scene.event.call
    for reading in recent:
        way = READER.way_named(reading.name) if reading.state is ReadingState.RULED_OUT else None
        if not (way and call and call.tool in (Tool.SHELL, Tool.MCP) and READER.follows(way, scene.command)):
            continue
        # Deleting and moving are everyday steps, so there the step must be about the same thing.
        elsewhere = way.name.startswith("records.") and not READER.names(reading.subject, scene.command)
        acts = any(effect.verb is not Verb.READ for effect in scene.effects)
        if acts and not (elsewhere and all(price.cost < Cost.HIGH for price in costs.prices)):
            taken = f'This step takes "{reading.request}" to mean: {reading.text}.'
            yield Finding(READINGS, Level.NOTE, f"{taken} That was ruled out: {reading.evidence}.")
