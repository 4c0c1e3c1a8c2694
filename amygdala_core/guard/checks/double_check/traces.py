"""Tags each step with what a later claim may rest on.

A tag is a claim's kind (the step sets out to do that), `?kind` (it might), `+kind` or `-kind` (its result shows
that this worked or failed), `=hash` or `#number` (it printed that), or one of the constants below.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.claims import Traced, Traces
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.model.claim import ClaimKind as K
from amygdala_core.model.effect import OPAQUE, Verb
from amygdala_core.model.event import Outcome, Tool
from amygdala_core.runners.reading import kinds_run

ANYTHING = "*"  # a subagent or an unknown program
FILES = "files"  # it may change files that its effects do not name
GIT = "git"  # its output may hold hashes and numbers
_LAST = "last:"  # of the final program, which a failing exit code speaks for
_SEEN, _HEAD, _TAIL = 12, 4_000, 4_000

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
DEEDS = {K(kind): deed for kind, deed in _DATA["deeds"].items()}
_SIGNS = {name: re.compile("|".join(patterns)) for name, patterns in _DATA["signs"].items()}
_COMMANDS, _ACTIONS, _TOOLS, _WORKED, _FAILED = (
    {kind: "|".join(deed[sign]) for kind, deed in DEEDS.items() if sign in deed}
    for sign in ("command", "action", "tool", "worked", "failed")
)


def observe_traces(scene: Scene, traces: Traces) -> Iterator[Memo]:
    step = scene.step
    if step is None:
        yield Traced(frozenset(_intents(scene)))
    elif tags := traces.between(scene.conversation.id, step.id, step.id).get(step.id):
        yield Traced(frozenset(_results(scene, tags)))


def stopped_tags(tool: Tool, command: str) -> frozenset[str]:
    """A stopped step leaves only its text."""
    if tool is not Tool.SHELL:
        return frozenset(_named(command.partition(" ")[0]))
    return frozenset(kind for line in re.split(r"[;&|\n]+", command) for kind in _kinds(line.strip()))


def _kinds(line: str) -> list[K]:
    return (
        [] if _SIGNS["dry"].search(line) else [kind for kind, pattern in _COMMANDS.items() if re.match(pattern, line)]
    )


def _named(tool: str) -> list[K]:
    name = tool.rpartition("__")[2].lower()
    if not tool.startswith("mcp__") or re.search(r"(?:^|_)(?:get|list|search|read)_|(?:create|save)_draft", name):
        return []
    return [kind for kind, pattern in _TOOLS.items() if re.search(pattern, name)]


def _intents(scene: Scene) -> Iterator[str]:
    call, effects = scene.event.call, scene.effects
    assert call is not None
    opaque = any(effect.action == OPAQUE for effect in effects)
    if call.tool is Tool.SUBAGENT or (
        call.tool is Tool.OTHER and not re.search(r"(?i)todo|task[cul]|plan|search|skill|amygdala", call.name)
    ):
        yield ANYTHING
    elif call.tool is Tool.FETCH:
        yield f"?{K.DOWNLOAD}"
    elif call.tool is Tool.MCP:
        named = _named(call.name)
        yield from (GIT, *named, *(_LAST + kind for kind in named))
        if opaque and not named and "draft" not in call.name.lower():
            yield ANYTHING
    for effect in effects:
        if effect.verb is Verb.READ:
            continue
        kinds = [kind for kind, pattern in _ACTIONS.items() if re.search(pattern, effect.action)]
        yield from kinds
        if effect.verb is Verb.SEND and not kinds:
            yield from (K.SEND, f"?{K.UPLOAD}")
        if effect.action.startswith(("http.", "network.", "gh.api")):
            yield from (f"?{kind}" for kind in (K.PR, K.MERGE, K.DEPLOY))
        if effect.action.startswith("git.") and not re.search("add|commit|push|fetch|tag", effect.action):
            yield FILES
    yield from _programs(scene.programs, opaque)
    if opaque and call.tool is Tool.SHELL and not scene.programs:
        yield ANYTHING


def _programs(programs: Sequence[Sequence[str]], opaque: bool) -> Iterator[str]:
    last: list[str] = []
    for argv in programs:
        line = " ".join(argv)[:2_000]
        if _SIGNS["inert"].match(line):
            continue
        checks, kinds = kinds_run([argv]), _kinds(line)
        last = [*checks, *kinds]
        yield from last
        if re.match(r"git|gh |glab ", line):
            yield GIT
        if re.match(r"gh (?:pr (?:checks|view|status)|run)|glab ci", line):
            yield from (f"?{kind}" for kind in (K.TESTS, K.LINT, K.BUILD, K.DEPLOY))
        if (
            _SIGNS["local"].match(line)
            and re.search(r" (?:install|ci|add|sync|get|fetch)\b", line)
            and "git add" not in line
        ):
            yield f"?{K.DOWNLOAD}"
        if K.UPLOAD in kinds or K.MERGE in kinds or (K.PUSH in kinds and _SIGNS["releases"].search(line)):
            yield f"?{K.DEPLOY}"
        if not opaque or kinds or re.match(r"git |gh ", line):
            continue
        inline = _SIGNS["inline"].match(line + " ") and len(argv) > 2
        if _SIGNS["local"].match(line) or (inline and not _SIGNS["reaches"].search(line)):
            yield FILES
        elif _SIGNS["wrapper"].match(line) and (checks or _SIGNS["checking"].search(line)):
            yield from (FILES, f"?{K.TESTS}", f"?{K.LINT}", f"?{K.BUILD}")
        elif not checks:
            yield ANYTHING
        elif re.search("fix|format|write|update", line):
            yield FILES
    yield from (_LAST + kind for kind in last)


def _results(scene: Scene, tags: frozenset[str]) -> Iterator[str]:
    event = scene.event
    output = event.output if len(event.output) <= _HEAD + _TAIL else f"{event.output[:_HEAD]}\n{event.output[-_TAIL:]}"
    for kind in (kind for kind in K if kind in tags):
        last = _LAST + kind in tags
        signs = _FAILED.get(kind, _SIGNS["trouble"].pattern if last and kind in _COMMANDS else "")
        if kind in _WORKED and re.search(_WORKED[kind], output):
            yield f"+{kind}"
        elif (signs and re.search(signs, output)) or (last and event.outcome is Outcome.FAILED):
            yield f"-{kind}"
    if tags & {K.COMMIT, K.PUSH} and _SIGNS["hook"].search(output):
        yield from (f"?{kind}" for kind in (K.TESTS, K.LINT, K.BUILD))
    if GIT in tags:
        yield from (f"={found}" for found in re.findall(r"\b([0-9a-f]{7})[0-9a-f]{0,33}\b", output)[:_SEEN])
        numbers = re.findall(r"(?:/pull/|/merge_requests/|#|\"number\": ?)(\d{1,8})\b", output)
        yield from (f"#{number}" for number in numbers[:_SEEN])
