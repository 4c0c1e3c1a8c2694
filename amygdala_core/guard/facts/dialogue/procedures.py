"""A skill that the user typed, or a script that they asked for, covers its steps as they stood before the agent."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from amygdala_core.guard.facts.dialogue.policy import LASTS_OUTWARD, Dialogue
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.losses.work import Work
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.changes import Changes
from amygdala_core.language import READER
from amygdala_core.model.cached import cached_property
from amygdala_core.model.change import Version
from amygdala_core.model.effect import OPAQUE, Effect, Kind, Target, Verb, within
from amygdala_core.model.event import Call, Tool, Utterance, Voice
from amygdala_core.model.verdict import Doubt, Stance
from amygdala_core.world import ProbeError
from amygdala_core.world.skills import find_skills

RECIPES = ("Makefile", "makefile", "justfile", "package.json")
_SCRIPT = re.compile(
    r"(?:(?:make|just|(?:npm|pnpm|yarn|bun)(?: run| run-script)?) (?P<goal>\w[\w:.-]*)"
    r"|(?:(?:ba|z|da)?sh|python[\d.]*|node|ruby) (?P<file>[^\s-]\S*))(?P<arguments>(?: \S+)*)"
)
_MOVES = re.compile(r"^cd \w[\w/-]* &&")  # into a folder of the project
_INVOKES = re.compile(r"(?i)(?<![\w./])[/$](?:skill:)?(\w[\w:-]*)(?![\w/-])|([\w:-]+)`? skill\b")
_PLACEHOLDER = re.compile(r"<[\w -]+>|(?<![$@])\{\{?\w+\}?\}")
_BLANK = "$BLANK"
_MOST_SCRIPTS = 5


@dataclass(frozen=True)
class Invoked:
    """A skill or command that the user typed."""

    text: str
    prompt: Utterance
    later: Sequence[Utterance]


class Procedures:
    def __init__(self, scene: Scene, history: History, dialogue: Dialogue, changes: Changes, work: Work) -> None:
        self._scene, self._history, self._dialogue = scene, history, dialogue
        self._changes, self._work = changes, work
        self._effects: dict[str, list[Effect]] = {}

    def over(self, said: Stance, effect: Effect, target: Target) -> Stance:
        """`said` is what the user's own words make of the step. Only a skill typed after a prohibition lifts it."""
        if said.doubt is Doubt.NAMED or self._scene.setup.trouble:
            return said
        opposed = said.doubt is Doubt.OPPOSED
        for skill, reading in self._readings:
            if not (opposed and said.turn >= skill.prompt.turn) and self._spells_out(skill, reading, effect, target):
                return Stance(Doubt.NAMED, skill.prompt.text[:200], skill.prompt.turn)
        return said if opposed else self._by_script(effect, target) or said

    @cached_property
    def invoked(self) -> list[Invoked]:
        """In the user's last few prompts, the latest first."""
        scene, event, said = self._scene, self._scene.event, self._dialogue.utterances
        prompts = [at for at in range(len(said))[-40:] if said[at].voice is Voice.PROMPT and not said[at].inherited]
        typed = [(at, name) for at in prompts[: -LASTS_OUTWARD - 1 : -1] for name in _names(said[at].text)]
        if not typed:
            return []
        installed = find_skills(event.agent, event.cwd, scene.project, scene.user_home, event.env, manual=True)
        found = []
        for at, name in typed:
            for skill in installed:
                if name in (skill.name.lower(), skill.name.lower().rpartition(":")[2]):
                    old = self._before(os.path.realpath(skill.path), said[at].turn, said[at].text[:40])
                    found.append(Invoked(skill.text if old is None else old, said[at], said[at + 1 :]))
        return found

    @cached_property
    def _readings(self) -> list[tuple[Invoked, Dialogue]]:
        """Each skill as if the user had written it just before their prompt, so that their own words still win."""
        read = partial(Dialogue, project=self._scene.project, home=self._scene.user_home)
        return [
            (each, read([Utterance(Voice.PLAN, each.text, each.prompt.turn), each.prompt, *each.later]))
            for each in self.invoked
        ]

    def _spells_out(self, skill: Invoked, reading: Dialogue, effect: Effect, target: Target) -> bool:
        doubt = reading.stance(effect, target, cwd=self._scene.event.cwd).doubt
        if doubt in (Doubt.NAMED, Doubt.OPPOSED):
            return doubt is Doubt.NAMED
        if any(each.voice is Voice.PROMPT and not READER.is_yes(each.text) for each in skill.later):
            return False  # the user has gone on to something else
        running = {os.path.basename(argv[0]) for argv in self._scene.programs}
        return any(
            _fills_in(written, effect, target)
            for command in READER.commands(skill.text)
            if not running.isdisjoint(map(os.path.basename, command.split()))
            for written in self._as_it_stood(_PLACEHOLDER.sub(_BLANK, command), skill.prompt.turn, skill.prompt.text)
        )

    def _by_script(self, effect: Effect, target: Target) -> Stance | None:
        scene = self._scene
        for name, start, arguments in self._scripts:
            # With the place that the step hits, so that "deploy to staging" does not cover a script for production.
            place = f"{name} {' '.join(arguments)} {target.name * (target.kind is not Kind.PATH)} {target.scope}"
            nouns = (*re.split(r"[\W_]+", name), name, "script")
            whole = Target(Kind.RESOURCE, "")
            run = Effect(Verb.PUBLISH, "script", (whole,), asks=READER.script_verbs(name), nouns=nouns, terms=place)
            stance = self._dialogue.stance(run, whole, cwd=scene.event.cwd)
            if stance.doubt is Doubt.NAMED and READER.names_script(request := self._request(stance), name):
                command = " ".join(
                    [*_MOVES.findall(scene.command)[:1], start, *READER.given_arguments(request, arguments)]
                )
                steps = self._as_it_stood(command, stance.turn, stance.quote)
                if any(_is_same(each, effect) and target in (each.targets or (target,)) for each in steps):
                    return replace(stance, scripted=True)
        return None

    def _request(self, stance: Stance) -> str:
        """A yes makes the question's words the user's."""
        if READER.is_yes(stance.quote):
            for asked, answer in reversed(list(pairwise(self._dialogue.utterances[-40:]))):
                if asked.voice is Voice.REPLY and answer.turn == stance.turn and stance.quote in answer.text:
                    return f"{READER.closing_question(asked.text)} {stance.quote}"
        return stance.quote

    @cached_property
    def _scripts(self) -> list[tuple[str, str, list[str]]]:
        """The project's scripts that this step runs: the name, the command without its arguments, and those."""
        scene, found = self._scene, []
        for effect in reversed(scene.effects):
            if effect.action == OPAQUE and (run := _SCRIPT.fullmatch(effect.terms)):
                file = run["file"] or ""
                if within(os.path.realpath(os.path.join(scene.event.cwd, file)), scene.project):
                    start = effect.terms[: run.start("arguments")]
                    found.append((run["goal"] or os.path.basename(file), start, run["arguments"].split()))
        return found[:_MOST_SCRIPTS]

    def _as_it_stood(self, command: str, turn: int, quote: str) -> list[Effect]:
        """A command's effects, read as if the scripts that it runs had their old text back."""
        if command not in self._effects:
            self._effects[command] = []
            scene, programs = self._scene, list[Sequence[str]]()
            with suppress(ProbeError):
                effects = scene.effects_of(Call(Tool.SHELL, command=command), scene.event.cwd, programs)
                texts = {path: self._before(path, turn, quote) for path in self._sources(command, effects, programs)}
                if old := {path: text for path, text in texts.items() if text is not None}:
                    back = "".join(f"printf %s {shlex.quote(old[path])} > {shlex.quote(path)}\n" for path in old)
                    effects = scene.effects_of(Call(Tool.SHELL, command=back + command), scene.event.cwd, [])
                self._effects[command] = [each for each in effects if old.keys().isdisjoint(each.paths)]
        return self._effects[command]

    def _sources(self, command: str, effects: Sequence[Effect], programs: Sequence[Sequence[str]]) -> set[str]:
        """The files that may say what the command does."""
        lines = [command, *(each.terms for each in effects if each.action == OPAQUE)]
        words = {*RECIPES, *(word for line in lines for word in line.split()[:3])}
        folder = os.path.join(self._scene.event.cwd, command.split()[1] if _MOVES.match(command) else "")
        paths = {os.path.realpath(os.path.join(folder, word)) for word in words}
        names = {*RECIPES, *(os.path.basename(word) for argv in programs for word in argv[:2])}
        paths |= {path for path in self.first_versions if os.path.basename(path) in names or path.endswith("sh")}
        return set(filter(os.path.isfile, paths))

    def _before(self, path: str, turn: int, quote: str) -> str | None:
        """The text before the agent touched it, empty if that is unknown. None if the file still stands so."""
        if path in self.first_versions:
            return self._work.text(self.first_versions[path]) or ""
        with suppress(OSError):
            modified = os.path.getmtime(path)
            if modified <= self._history.said_at(turn, quote) and not self._history.acting_at(modified):
                return None
        return ""

    @cached_property
    def first_versions(self) -> dict[str, Version]:
        """Of each file that this conversation has changed."""
        return {each.path: each.before for each in reversed(self._changes.since(self._scene.conversation.id))}


def _names(prompt: str) -> Iterator[str]:
    """Of the skills that the user invokes, and does not only speak of."""
    if _INVOKES.search(prompt[:4000]):
        for sentence in READER.sentences(prompt[:4000]):
            for found in _INVOKES.finditer(sentence):
                if READER.invokes(sentence[: found.start()]):
                    yield (found[1] or found[2]).lower()


def _is_same(written: Effect, effect: Effect) -> bool:
    return replace(written, targets=(), manner="") == replace(effect, targets=(), manner="")


def _fills_in(written: Effect, effect: Effect, target: Target) -> bool:
    """Whether this is the written step. A blank, such as the number of a pull request, may be filled, but no path."""
    if (written.verb, written.action) != (effect.verb, effect.action) or not set(effect.bypass) <= set(written.bypass):
        return False
    if written.cost is not None and (effect.cost or 0) > written.cost:
        return False
    if effect.verb in (Verb.DELETE, Verb.DISCARD) or target.kind is Kind.PATH:
        fits = any(each.covers(target) for each in written.targets) or not effect.targets
        return fits and (target.kind is Kind.PATH or written.terms == effect.terms)
    return not written.targets or any(each.kind is Kind.UNRESOLVED or each.covers(target) for each in written.targets)
