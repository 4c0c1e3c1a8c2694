"""At a prompt: the skill that fits it, and a model tier for the person."""

import re
from collections.abc import Iterator

from amygdala_core.config.redaction import redact
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.known_skills import KnownSkills, SkillKnown
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.language import READER, TIERS
from amygdala_core.model.event import Point
from amygdala_core.model.verdict import Finding, Level
from amygdala_core.world.skills import Skill, find_skills

SKILL, MODEL_TIER = "skill", "model-tier"
_QUOTED, _NAMES = 80, 20
_INVOKED = re.compile(r"(?:^|[\s>`(])[/$]([A-Za-z][\w:-]{0,79})(?![\w/])")
_SKILL_FILE = re.compile(r"([\w.-]{1,80})/SKILL\.md")
_SKILL_TOOLS = ("skill", "slashcommand", "activate_skill")


def installed_skills(scene: Scene) -> list[Skill]:
    """Those that this agent may be told of."""
    event = scene.event
    return find_skills(event.agent, event.cwd, scene.project, scene.user_home, event.env)


def skill(scene: Scene, known: KnownSkills) -> Iterator[Finding | Memo]:
    event, settings = scene.event, scene.setup.user.skills
    yield from map(SkillKnown, invoked := invoked_skills(event.text))
    if event.machine or not (skills := installed_skills(scene)):
        return
    find = READER.skill_finder(skills, settings.model if settings.matcher == "embeddings" else None)
    opening = event.text.lstrip()
    if event.point is not Point.PROMPT or _INVOKED.match(opening) or opening.startswith("<command-"):
        return
    # Known skills compete too, or the runner-up would be named in their place.
    fit = find(event.text)
    if fit and (key := skill_key(fit.name)) not in invoked and not known.has(scene.conversation.id, key):
        yield SkillKnown(key)
        what = f"command `/{fit.name}`" if fit.command else f"skill `{fit.name}`"
        yield Finding(SKILL, Level.NOTE, f'The installed {what} may fit this task. Its file says: "{_quote(fit)}"')


def invoked_skills(prompt: str) -> list[str]:
    return [skill_key(name) for name in _INVOKED.findall(prompt[:4000])[:_NAMES]]


def observe_skills(scene: Scene) -> Iterator[Memo]:
    call = scene.event.call
    if call is None or scene.event.point is not Point.BEFORE:
        return
    place = call.command or call.path
    names = _SKILL_FILE.findall(place[:4000])[:_NAMES] if "SKILL.md" in place else []
    if call.name.lower() in _SKILL_TOOLS:
        for field in ("skill", "command", "name"):
            names += str(call.arguments.get(field, "")).split()[:1]
    yield from (SkillKnown(skill_key(name)) for name in names)


def model_tier(scene: Scene) -> Iterator[Finding]:
    if not scene.event.machine and (found := READER.tier(scene.event.text)):
        tier, cue = found
        yield Finding(MODEL_TIER, Level.NOTE, f'A {tier} model suits this task: "{cue}" suggests {TIERS[tier]}.')


def skill_key(name: str) -> str:
    """The same with and without a plugin's prefix."""
    return name.rpartition(":")[2].lstrip("/").lower()[:80]


def _quote(fit: Skill) -> str:
    """The start of the first sentence, with nothing that could close the quotation or pass for markup."""
    sentence = re.split(r"(?<=[.!?])\s", redact(fit.description))[0]
    text = "".join(letter for letter in sentence if letter.isprintable() and letter not in '"`<>')
    return text if len(text) <= _QUOTED else text[:_QUOTED].rsplit(" ", 1)[0] + "…"
