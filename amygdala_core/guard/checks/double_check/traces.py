"""Tags each step with what a later claim may rest on.

A tag is a claim's kind (the step sets out to do that), `?kind` (it might), `+kind` or `-kind` (its result shows
that this worked or failed), `!kind` (the exit code is its own, and bad),
`=hash` or `#number` (it printed that), or a constant here or in `hints.py`.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from amygdala_core.guard.checks.double_check import hints
from amygdala_core.guard.checks.double_check.hints import ANYTHING, FILES, TIDIES
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.claims import Traced, Traces
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.model.claim import ClaimKind as K
from amygdala_core.model.effect import OPAQUE, Verb
from amygdala_core.model.event import Outcome, Tool
from amygdala_core.runners.commands import Launch, launches, only_lists
from amygdala_core.runners.reading import read_run

GIT = "git"  # its output may hold hashes and numbers
_LAST = "last:"  # of the final program, which a failing exit code speaks for
_ENDS = "ends:"  # no other program follows it, so the exit code speaks for nothing else
_HINTED = "hinted"  # its output may tell what it did
ONE_PROGRAM = "one"  # but for filters and the like
NO_TESTS = "no-tests"  # it printed the whole list of its hooks, and none of them runs tests
_CHECKS = ("tests", "lint", "types", "build")
_SEEN, _HEAD, _TAIL, _REPORT = 12, 4_000, 4_000, 600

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
    if call.tool is Tool.OTHER and _SIGNS["file_tool"].fullmatch(call.name):
        yield FILES
    elif call.tool is Tool.SUBAGENT or (
        call.tool is Tool.OTHER and not re.search(r"(?i)todo|task[cul]|plan|search|skill|amygdala", call.name)
    ):
        yield ANYTHING
    elif call.tool is Tool.FETCH:
        yield f"?{K.DOWNLOAD}"
    elif call.tool is Tool.MCP:
        named = _named(call.name)
        yield from (GIT, *named, *(_LAST + kind for kind in named))
        if opaque and not named and "draft" not in call.name.lower():
            yield from hints.of_tool(call.name)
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
            yield FILES if _SIGNS["brings"].search(scene.command) else TIDIES
    yield from _programs(scene.programs, opaque, scene.event.cwd)
    if opaque and call.tool is Tool.SHELL and not scene.programs:
        yield ANYTHING


def _programs(programs: Sequence[Sequence[str]], opaque: bool, cwd: str) -> Iterator[str]:
    last: list[str] = []
    ends, count = False, 0
    for argv in programs:
        line = " ".join(argv)[:2_000]
        ends = not _SIGNS["inert"].match(line)
        if not ends:
            last = [] if _SIGNS["searches"].match(line) else last
            continue
        count += 1
        started, kinds = launches([argv]), _kinds(line)
        checks = [kind for launch in started for kind in launch.kinds]
        last = [*checks, *kinds]
        yield from (*last, *_besides(line, kinds, started))
        if kinds or not opaque or re.match(r"git |gh ", line) or only_lists(argv):
            continue
        if checks or _SIGNS["local"].match(line):
            if _SIGNS["local"].match(line) or started[0].wrapper or re.search("fix|format|write|update", line):
                yield TIDIES
        elif not _SIGNS["carries"].match(line) or argv is programs[-1]:
            yield from (_HINTED, *hints.of_program(argv, cwd))
    yield from (_LAST + kind for kind in last)
    if ends and len(last) == 1:
        yield _ENDS + last[0]
    if ends and count == 1:
        yield ONE_PROGRAM


def _besides(line: str, kinds: list[K], started: list[Launch]) -> Iterator[str]:
    """What a program that we know may do on its way."""
    if re.match(r"git|gh |glab ", line):
        yield GIT
    if _SIGNS["rollup"].match(line):
        yield from (f"?{kind}" for kind in (*_CHECKS, K.DEPLOY))
    if _SIGNS["local"].match(line) and _SIGNS["installs"].search(line) and "git add" not in line:
        yield f"?{K.DOWNLOAD}"
    if K.UPLOAD in kinds or K.MERGE in kinds or (K.PUSH in kinds and _SIGNS["releases"].search(line)):
        yield f"?{K.DEPLOY}"
    for launch in started:
        if launch.wrapper:
            yield from (_HINTED, "?build") if launch.runner == "make" and not launch.kinds else (_HINTED,)
        if launch.runner == "pre-commit":
            yield from (f"?{kind}" for kind in _CHECKS)
        elif _SIGNS["compiles"].fullmatch(launch.runner) or (launch.wrapper and {"tests", "types"} & {*launch.kinds}):
            yield from ("?build", "?types")


def _results(scene: Scene, tags: frozenset[str]) -> Iterator[str]:
    event = scene.event
    output = event.output if len(event.output) <= _HEAD + _TAIL else f"{event.output[:_HEAD]}\n{event.output[-_TAIL:]}"
    red = event.outcome is Outcome.FAILED
    for kind in (kind for kind in K if kind in tags):
        if kind is K.LINT and 0 < output.count("...Failed") == len(_SIGNS["no_fault"].findall(output)):
            continue
        last = _LAST + kind in tags
        usual = _SIGNS["trouble"].pattern if kind in _COMMANDS else _SIGNS["red"].pattern if kind in _CHECKS else ""
        signs = _FAILED.get(kind, usual if last else "")
        if (red and _ENDS + kind in tags) or (last and "$?" in scene.command and _SIGNS["exit"].search(output)):
            yield from (f"-{kind}", f"!{kind}")
        elif kind in _WORKED and re.search(_WORKED[kind], output):
            yield f"+{kind}"
        elif (signs and re.search(signs, output)) or (last and red):
            yield f"-{kind}"
    if _HINTED in tags and not red:
        if tags.isdisjoint(_CHECKS):  # a program reports at its end; before that it may only quote
            yield from hints.of_output(output[-_REPORT:])
        else:  # a check's output is full of the names of tests, and of ticks
            yield from (tag for tag in hints.of_output(output) if tag in ("?lint", "?types", "?build"))
    if "ci" in tags:
        _ = scene.effects  # fills `programs`
        if not any(run.ok is False or run.partial for run in read_run(scene.programs, event.output)):
            yield from (f"?{kind}" for kind in (*_CHECKS, K.DEPLOY))
    if tags & {K.COMMIT, K.PUSH} and _SIGNS["hook"].search(output):
        yield from (f"?{kind}" for kind in _CHECKS)
    if tags & {K.COMMIT, K.PUSH, K.LINT} and "|" not in scene.command and (hooks := _SIGNS["listed"].findall(output)):
        _ = scene.effects  # fills `programs`
        alone = all(_SIGNS["hooks_only"].match(" ".join(argv)) for argv in scene.programs)
        if alone and not any(map(_SIGNS["may_test"].search, hooks)):
            yield NO_TESTS
    if GIT in tags:
        yield from (f"={found}" for found in re.findall(r"\b([0-9a-f]{7})[0-9a-f]{0,33}\b", output)[:_SEEN])
        numbers = re.findall(r"(?:/pull/|/merge_requests/|#|\"number\": ?)(\d{1,8})\b", output)
        yield from (f"#{number}" for number in numbers[:_SEEN])
