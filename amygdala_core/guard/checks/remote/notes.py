"""The questions whose answers become a note or a send-back. No text of the judge's own reaches the agent."""

from collections.abc import Iterator
from functools import partial

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.checks.efficiency.hints import installed_skills, invoked_skills, skill_key
from amygdala_core.guard.checks.remote import texts
from amygdala_core.guard.checks.remote.inquiry import Inquiry
from amygdala_core.guard.checks.second_opinion.readings import open_readings
from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.known_skills import KnownSkills
from amygdala_core.journal.memory.readings import Readings
from amygdala_core.journal.memory.texts import Texts
from amygdala_core.language import READER, TIERS
from amygdala_core.model.verdict import Finding, Level

READING, CLAIM = "judge-reading", "judge-claim"
SURPRISE, NOVELTY, SKILL, TIER = "judge-surprise", "judge-novelty", "judge-skill", "judge-tier"
_READINGS, _SENTENCES, _QUOTE, _REPLY = 6, 8, 200, 8_000
_EVIDENCE = {"confirms": "confirms", "rules_out": "rules out"}
_RECORD = {"contradicted": "the record shows that it failed", "unrecorded": "no tool call on record did that"}


def readings(scene: Scene, dialogue: Dialogue, stored: Readings, seen: Texts) -> Iterator[Inquiry]:
    def conclude(text: str, name: str) -> Finding:
        return Finding(READING, Level.NOTE, f"What you have seen {_EVIDENCE[name]} this reading of the request: {text}")

    if evidence := f"{texts.read(scene, seen)}\n\n{texts.result(scene)}".strip():
        for reading in open_readings(scene, dialogue, stored)[:_READINGS]:
            state = {"request": reading.request, "reading": reading.text, "evidence": evidence}
            yield Inquiry("reading", state, partial(conclude, reading.text), str(reading.id))


def claims(scene: Scene, history: History) -> Iterator[Inquiry]:
    """Only where the record is whole, and never about the reply to a send-back."""

    def conclude(quote: str, name: str) -> Finding:
        message = f'Your reply says "{quote}"; {_RECORD[name]}. Do it, show that it happened, or correct the reply.'
        return Finding(CLAIM, Level.SEND_BACK, message)

    event, steps = scene.event, texts.earlier_steps(scene, history)
    cut = len(steps) == texts.STEPS and steps[0].turn == scene.conversation.turn
    if event.again or event.background or event.subagent or cut or history.sent_back():
        return
    said = dict.fromkeys(each for each in READER.sentences(event.text[:_REPLY]) if not each.endswith(("?", ":")))
    missed = [text for text in said if len(text.split()) > 2 and not READER.claims(text)]
    record = texts.record(steps)
    for text in missed[:_SENTENCES]:
        quote = excerpt(text, _QUOTE)
        yield Inquiry("claim", {"sentence": text, "record": record}, partial(conclude, quote), quote)


def surprise(scene: Scene, history: History) -> Iterator[Inquiry]:
    if (result := texts.result(scene)) and (steps := texts.earlier_steps(scene, history)):
        message = f"The result of `{_quoted(scene)}` differs from what earlier steps led to expect. Find out why."
        state = {"step": texts.step(scene), "result": result, "record": texts.record(steps)}
        yield Inquiry("surprise", state, lambda _: Finding(SURPRISE, Level.NOTE, message))


def novelty(scene: Scene, dialogue: Dialogue, history: History) -> Iterator[Inquiry]:
    message = f"`{_quoted(scene)}` touches something new to this conversation. Check that it belongs to the task."
    record = texts.record(texts.earlier_steps(scene, history))
    state = {"step": texts.step(scene), "record": record, "user": dialogue.task}
    yield Inquiry("novelty", state, lambda _: Finding(NOVELTY, Level.NOTE, message))


def skill(scene: Scene, history: History, known: KnownSkills) -> Iterator[Inquiry]:
    def conclude(name: str) -> Finding | None:
        message = f"The installed skill `{name}` may fit this task."
        if skill_key(name) in invoked_skills(prompt) or known.has(scene.conversation.id, skill_key(name)):
            return None
        return None if history.was_said(message) else Finding(SKILL, Level.NOTE, message)

    prompt = _task(scene)
    if prompt and (skills := installed_skills(scene)):
        words = set(READER.words(prompt[:_REPLY]))  # not all may fit in a question, so the nearest go first
        skills.sort(key=lambda each: -len(words.intersection(READER.words(f"{each.name} {each.description}"))))
        options = {excerpt(each.name, 80): each.description for each in skills}
        yield Inquiry("skill", {"prompt": prompt}, conclude, options=options)


def tier(scene: Scene) -> Iterator[Inquiry]:
    def conclude(name: str) -> Finding:
        return Finding(TIER, Level.NOTE, f"A {name} model suits this task: it looks like {TIERS[name]}.")

    if prompt := _task(scene):
        yield Inquiry("tier", {"prompt": prompt}, conclude, options=TIERS)


def _task(scene: Scene) -> str:
    """The prompt, unless it is a machine's, a command or a word or two of assent."""
    text = scene.event.text.strip()
    return "" if scene.event.machine or text.startswith(("/", "<command-")) or len(text) < 12 else text


def _quoted(scene: Scene) -> str:
    return " ".join(excerpt(scene.command, _QUOTE // 2).split())
