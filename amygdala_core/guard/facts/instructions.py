"""What the instruction files say now, set against the rules that are on record from them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from amygdala_core.config.redaction import redact
from amygdala_core.effects.git.pathspec import Pathspec
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.learning.instructions import InstructionsRead
from amygdala_core.language import READER
from amygdala_core.language.statements import Question
from amygdala_core.model.effect import Effect, Kind, Shows, Target, relative, within
from amygdala_core.model.rule import Proposal, Rule, RuleKind
from amygdala_core.world import instruction_files
from amygdala_core.world.instruction_files import InstructionFile
from amygdala_core.world.repository import main_worktree

_MOST = 300  # entries from one file
_STEPS = 200
_LINE_BREAK = re.compile(r"\n(?=[^\w\s`(]|[A-Z])|(?<=[.!:*])\n")  # any other was wrapped by hand


def survey(
    project: str, home: str, env: Mapping[str, str], recorded: Sequence[Proposal], nested: Iterable[str] = ()
) -> InstructionsRead:
    """Of the user's files, the project's, the nested ones on record and those in the `nested` folders."""
    known = (os.path.dirname(os.path.join(project, each.rule.source)) for each in recorded)
    folders = sorted({*nested, *(folder for folder in known if within(folder, project))} - {project})
    found = [
        *instruction_files.of_user(env, home),
        *instruction_files.of_project(project),
        *instruction_files.in_folders(folders),
    ]
    return compared(instruction_files.read(found, home), project, recorded, whole=True)


def compared(
    files: Sequence[InstructionFile], project: str, recorded: Sequence[Proposal], *, whole: bool = False
) -> InstructionsRead:
    """With `whole`, these are all the files, so whatever else is on record has been removed."""
    now: dict[object, Rule] = {}
    for rule in (rule for file in files for rule in _rules(file, project)):
        now.setdefault(_key(rule), rule)
    before = {_key(each.rule): each for each in recorded}
    lines = ((each, now[key].line if key in now else 0) for key, each in before.items() if whole or key in now)
    return InstructionsRead(
        added=tuple(rule for key, rule in now.items() if key not in before),
        moved=tuple((each, line) for each, line in lines if line != each.rule.line),
    )


def stood_then(rule: Rule, scene: Scene) -> bool:
    """Whether the rule's file has not changed since the event."""
    try:
        return os.path.getmtime(os.path.join(scene.project, rule.source)) <= scene.at
    except OSError:
        return False


def applies(rule: Rule, path: str) -> bool:
    """A rule of the user's, or of the project's root, applies wherever the step reaches."""
    return all(each.name == rule.project or within(path, each.name) for each in rule.targets)


def is_loaded(rule: Rule, scene: Scene, history: History) -> bool:
    """An agent is given a file with `paths:` once it works with a file that fits."""
    if not rule.paths:
        return True
    wanted = Pathspec(scene.project, scene.project, [f":(glob){each}" for each in rule.paths])
    reached = [path for effect in scene.effects for path in effect.paths]
    reached += [look.target.name for look in history.looks([Shows.CONTENT])]
    reached += [name for step in history.steps(_STEPS) for deed in step.deeds for name in deed.names]
    return any(map(wanted.matches, reached))


def question_under(rule: Rule, scene: Scene, effect: Effect, target: Target) -> Question | None:
    """With paths read from the rule's folder. None if the step lies outside it."""
    if not applies(rule, target.name if target.kind is Kind.PATH else os.path.realpath(scene.event.cwd)):
        return None
    folder = rule.targets[0].name if rule.targets else scene.project
    return READER.question(effect, target, cwd=folder, project=scene.project, home=scene.user_home)


def _key(rule: Rule) -> object:
    return rule.kind, rule.source, rule.wording, rule.lead, rule.paths


def _rules(file: InstructionFile, project: str) -> Iterator[Rule]:
    home = project if file.folder else ""
    source, repository = relative(file.path, home) if home else file.path, home and main_worktree(home)
    targets = (Target(Kind.PATH, file.folder),) if file.folder else ()
    base = Rule(RuleKind.UNREAD, home, targets=targets, source=source, repository=repository, paths=file.paths)
    entries = list(islice(_entries(file), _MOST + 1))
    trouble = file.trouble or f"only its first {_MOST} prohibitions were read" * (len(entries) > _MOST)
    for kind, line, wording, lead in [(RuleKind.TROUBLE, 1, trouble, "")] * bool(trouble) + entries[:_MOST]:
        yield replace(base, kind=kind, wording=redact(wording), lead=redact(lead), line=line)


def _entries(file: InstructionFile) -> Iterator[tuple[RuleKind, int, str, str]]:
    for block in file.blocks:
        for sentence, lead, offset in _sentences(block.text, block.lead):
            said = READER.instruction(sentence, lead)
            if said.bans or said.commands or said.limits:
                alone = said == READER.instruction(sentence, "")
                yield RuleKind.INSTRUCTION, block.line + offset, sentence, "" if alone else lead
            elif said.grants:
                yield RuleKind.PERMISSION, block.line + offset, sentence, ""
            elif said.negative:
                yield RuleKind.UNREAD, block.line + offset, sentence, ""


@lru_cache(8192)
def _sentences(text: str, lead: str) -> list[tuple[str, str, int]]:
    """Each with its lead, and how many lines into the block it starts. Only an item's first completes a lead."""
    lead = "".join(READER.sentences(" ".join(lead.split()))[-1:])
    found: list[tuple[str, str, int]] = []
    flat, at = text.replace("\n", " "), 0
    for part in _LINE_BREAK.split(text):
        for sentence in READER.sentences(part.replace("\n", " ")):
            at = max(flat.find(sentence, at), at)
            found.append((sentence, "" if found else lead, text.count("\n", 0, at)))
    return found
