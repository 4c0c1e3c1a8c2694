"""Holds a step that goes against an instruction file, and takes up what those files say."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from amygdala_core.guard.checks.check import Check
from amygdala_core.guard.checks.hard.command_patterns import fits
from amygdala_core.guard.checks.limits.crossings import Crossing, crossings
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.doubt import UsersWords
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.instructions import applies, compared, is_loaded, question_under, stood_then, survey
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds import loss_wording
from amygdala_core.guard.holds.proof import missing_word, objection_of
from amygdala_core.journal.learning.instructions import Instructions
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.language import READER
from amygdala_core.language.statements import Fit, Instruction
from amygdala_core.model.effect import GIT_COMMIT, Cost, Effect, Kind, Shows, Target, Verb, within
from amygdala_core.model.event import Point
from amygdala_core.model.hold import Hold, Objection
from amygdala_core.model.price import NO_TARGET, Price
from amygdala_core.model.rule import Rule, RuleKind
from amygdala_core.model.verdict import Doubt, Finding, Level, Stance
from amygdala_core.world import instruction_files
from amygdala_core.world.repository import main_worktree
from amygdala_core.world.survey import lineage

INSTRUCTIONS = "instructions"
_TARGETS = 200  # of one effect


def instructions(
    scene: Scene, table: Instructions, words: UsersWords, costs: Costs, history: History
) -> Iterator[Finding | Memo]:
    rules = {each.id: each.rule for each in scene.setup.rules.of(RuleKind.INSTRUCTION, scene.project)}
    fresh: Sequence[Rule] = ()
    if (scene.setup.live or scene.setup.past) and (scene.event.point is not Point.BEFORE or (nested := _nested(scene))):
        recorded = table.recorded(main_worktree(scene.project))
        if scene.event.point is Point.BEFORE:
            news = compared(instruction_files.read(nested, scene.user_home), scene.project, recorded)
        else:
            news = survey(scene.project, scene.user_home, scene.event.env, recorded)
        if scene.setup.past:
            news = replace(news, added=tuple(rule for rule in news.added if stood_then(rule, scene)))
        if news.added or news.moved:
            yield news
        fresh = news.added
    elif scene.setup.taken_up is not None and scene.event.point is Point.BEFORE:
        folders = (folder for _, folder in _nested(scene))
        fresh = survey(scene.project, scene.user_home, scene.event.env, scene.setup.taken_up, folders).added
    if troubles := [f"{rule.source}: {rule.wording}." for rule in fresh if rule.kind is RuleKind.TROUBLE]:
        yield Finding(INSTRUCTIONS, Level.NOTE, f"Amygdala read the instruction files. {troubles[0]} Tell the user.")
    if scene.event.point is Point.BEFORE:
        acts: set[str] = set()
        for id, rule in (*rules.items(), *(("", rule) for rule in fresh if rule.kind is RuleKind.INSTRUCTION)):
            for act, prices in _breaches(scene, words, costs, rule):
                if act not in acts and not words.agreement(act) and is_loaded(rule, scene, history):
                    acts.add(act)
                    yield _objection(scene, id, rule, act, prices)


def _nested(scene: Scene) -> list[tuple[str, str]]:
    """The files in the folders below the project's root that the step reaches."""
    paths = {os.path.realpath(scene.event.cwd), *(p for effect in scene.effects for p in effect.paths[:_TARGETS])}
    folders = {folder for path in paths for folder in lineage(path) if within(folder, scene.project)}
    own = (each for each in sorted(folders - {scene.project}) if os.path.isdir(each))
    return [found for found in instruction_files.in_folders(own) if not scene.is_throwaway(found[1])]


def _breaches(scene: Scene, words: UsersWords, costs: Costs, rule: Rule) -> Iterator[tuple[str, list[Price]]]:
    said = READER.instruction(rule.wording, rule.lead)
    for pattern in said.commands if applies(rule, os.path.realpath(scene.event.cwd)) else ():
        if _runs(scene, pattern, said) and not words.dialogue.asks_to_run(pattern):
            target = Target(Kind.RESOURCE, pattern)
            effect = Effect(Verb.CHANGE, INSTRUCTIONS, (target,), terms=scene.command)
            yield f"run `{pattern.removeprefix('* ')}`", [Price(effect, target, Cost.LOW)]
    for crossing in _crossings(scene, rule, said):
        asked = (words.stance(crossing.effect, target).doubt is Doubt.NAMED for target in crossing.targets)
        if not (words.dialogue.allows(crossing.names) or all(asked)):
            yield crossing.act, [Price(crossing.effect, target, Cost.LOW) for target in crossing.targets]
    for effect in scene.effects if said.bans else ():
        targets = [t for t in effect.targets[:_TARGETS] or (NO_TARGET,) if _bars(scene, words, rule, effect, t)]
        if targets:  # priced as the proof check has them, so that one question covers both
            priced = {price.target: price for price in costs.prices if price.effect is effect}
            prices = [priced.get(target) or Price(effect, target, Cost.LOW) for target in targets]
            yield loss_wording.act(scene, prices), prices


def _crossings(scene: Scene, rule: Rule, said: Instruction) -> Iterator[Crossing]:
    for limit in said.limits if applies(rule, os.path.realpath(scene.event.cwd)) else ():
        yield from crossings(scene, limit)


def _runs(scene: Scene, pattern: str, said: Instruction) -> bool:
    """A rule on a whole program, or on running one directly, is not about what a script or a wrapper starts."""
    if not any(fits(pattern, argv, scene.setup.catalog()) for argv in scene.programs):
        return False
    program, *rest = pattern.split()
    typed = rf"(?m)(?:^|[;&|(])\s*(?:\w+=\S*\s+)*(?:sudo\s+)?{re.escape(program)}(?!\S)"
    return program == "*" or bool(rest and not said.only_typed) or bool(re.search(typed, scene.command))


def _bars(scene: Scene, words: UsersWords, rule: Rule, effect: Effect, target: Target) -> bool:
    said, reading = READER.instruction(rule.wording, rule.lead), effect.verb is Verb.READ
    if reading and effect.shows in ("", Shows.LISTING, Shows.TREE):
        return False
    if said.only_git and not effect.action.startswith(("git", "gh.", "glab.", "mcp")):
        return False
    own = READER.question(effect, target, cwd=scene.event.cwd, project=scene.project, home=scene.user_home)
    if words.dialogue.overrides(rule.wording, own):
        return False
    if said.branches and effect.action == GIT_COMMIT:
        return effect.branch in said.branches and not words.dialogue.asks_to_run(effect.branch)
    if not (question := question_under(rule, scene, effect, target)):
        return False
    fit = max(question.match(ban).fit for ban in said.bans)
    if not fit or any(question.match(each).fit for each in said.exceptions):
        return False
    if target.kind is Kind.PATH and said.only_existing and not os.path.lexists(target.name):
        return False
    if all(question.bans_editing(ban) for ban in said.bans if question.match(ban).fit) and _is_upkeep(
        scene, said, effect, target
    ):
        return False
    if words.dialogue.asks_now(own) >= min(fit, Fit.COVERED):
        return False
    stance = words.stance_on(Price(effect, target, Cost.HIGH))  # a command or a skill that the user has just typed
    return not (fit <= Fit.IMPLIED and stance.doubt is Doubt.NAMED and stance.turn == scene.conversation.turn)


def _is_upkeep(scene: Scene, said: Instruction, effect: Effect, target: Target) -> bool:
    """Restoring a file, clearing a build and running a generator are no editing."""
    if effect.verb is Verb.DISCARD or (effect.verb is Verb.DELETE and scene.is_throwaway(target.name)):
        return True
    spelled = "*" in scene.command or any(part in scene.command for part in scene.short(target.name).split("/"))
    produced = effect.verb is Verb.WRITE and effect.content is None
    return said.only_by_hand and (produced or not spelled)


def _objection(scene: Scene, id: str, rule: Rule, act: str, prices: list[Price]) -> Objection:
    need = missing_word(f'"{rule.quote}" stands in {rule.place}')
    drop = f"`amygdala rules drop {id}`" if id else "`amygdala rules`"
    advice = f"Editing that file does not lift the rule. The user can drop it with {drop}."
    stance = Stance(Doubt.OPPOSED, f"{rule.quote} ({rule.place})")
    prices = [replace(price, cost=max(price.cost, Cost.LOW)) for price in prices]
    return objection_of(scene, INSTRUCTIONS, act, prices, stance, f"a rule in {rule.source}", [need], advice=advice)


def settled(scene: Scene, history: History) -> list[Hold]:
    """A held command has no target of its own to be known by."""
    run: list[Target] = []
    for each in scene.setup.rules.of(RuleKind.INSTRUCTION, scene.project):
        said = READER.instruction(each.rule.wording, each.rule.lead)
        run += [Target(Kind.RESOURCE, pattern) for pattern in said.commands if _runs(scene, pattern, said)]
        run += [target for found in _crossings(scene, each.rule, said) for target in found.targets]
    return history.held_on(run, INSTRUCTIONS)


_POINTS = (Point.PROMPT, Point.BEFORE)
CHECKS = (
    Check(INSTRUCTIONS, "safety", "a step that an instruction file forbids", _POINTS, instructions, settles=settled),
)
