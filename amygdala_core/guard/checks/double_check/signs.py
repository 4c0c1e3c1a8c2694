"""Tags each step with what claims of outcomes and figures rest on, beside the tags of `traces.py`.

`does:kind` sets out to stop, back up or query. `~number` and `@digest` are a figure and a part of an address that the
step printed. The rest are the constants below.
"""

import os
import re
import tomllib
import zlib
from collections.abc import Iterator
from pathlib import Path

from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.claims import Traced, Traces
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.language import READER
from amygdala_core.model.claim import Cue
from amygdala_core.model.event import Call, Event, Tool

TRIAL = "trial"  # it runs something that could show whether the work works
ENDED, BROKE, DETACHED = "ended", "broke", "detached"  # a trial's result came, shows a crash, or is still to come
CUT = "cut"  # it printed more figures or addresses than are kept
PROBE = "probe"  # its exit code only answers a question
SHORT = "short:"  # before the name of a way in which it fell short, whatever its exit code
STUB, NO_STUB = "stub", "no-stub"  # it wrote a stand-in for real code, or may have replaced one
_KEPT, _READ, _END = 40, 20_000, 400

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_PROGRAMS, _SIGNS, _SHORTFALLS = (
    {name: re.compile("|".join(patterns)) for name, patterns in _DATA[table].items()}
    for table in ("programs", "signs", "shortfalls")
)
# Longer runs of digits are ids, and may be secret.
_FIGURE = re.compile(r"(?<![\d.])\d{1,9}(?:\.\d{1,9})?(?!\d)")
_ADDRESS = re.compile(r"https?://[^\s<>()\[\]`\"'\\]*[\w/]")
_SHORTENED = re.compile(r"\[\.\.\.\]|truncated")


def observe_signs(scene: Scene, traces: Traces) -> Iterator[Memo]:
    call, step = scene.event.call, scene.step
    assert call is not None
    if step is None:
        yield Traced(frozenset(_stubs(call, scene.project) if call.tool is Tool.FILES else _intents(call, scene)))
    elif call.tool is not Tool.FILES:
        tags = traces.between(scene.conversation.id, step.id, step.id).get(step.id, frozenset())
        yield Traced(frozenset(_results(call, scene.event, trial=TRIAL in tags)))


def figures(text: str) -> set[str]:
    return set(_FIGURE.findall(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)))


def address_parts(address: str) -> tuple[str, str]:
    """Its host, and the last part of its path if that is an id."""
    host, *path = re.split(r"[?#]", address.partition("://")[2])[0].rstrip("/").split("/")
    return host.rpartition("@")[2].lower(), path[-1] if path and re.search(r"\d", path[-1]) else ""


def digest(part: str) -> str:
    return f"@{zlib.crc32(part.encode(errors='replace')):x}"


def _intents(call: Call, scene: Scene) -> Iterator[str]:
    lines = [" ".join([os.path.basename(argv[0]), *argv[1:]])[:300] for argv in scene.programs if argv]
    if call.tool in (Tool.MCP, Tool.OTHER):
        lines = [call.name]
    elif not all(map(_SIGNS["idle"].match, lines)):
        yield TRIAL
    if lines and _SIGNS["probes"].match(lines[-1]):
        yield PROBE
    if any(map(_SIGNS["rehearses"].search, lines)):
        yield f"{SHORT}dry"
    yield from (f"does:{kind}" for kind, sign in _PROGRAMS.items() if any(map(sign.match, lines)))


def _stubs(call: Call, project: str) -> Iterator[str]:
    for change in call.changes:
        if not _SIGNS["source"].search(change.path) or _SIGNS["of_tests"].search(change.path.removeprefix(project)):
            continue
        old = "\n".join(edit.old for edit in change.edits)
        new = change.content or "\n".join(edit.new for edit in change.edits)
        was, stays = (READER.says(text[:_READ], Cue.STAND_IN) for text in (old, new))
        if stays != was or not change.edits:
            yield STUB if stays else NO_STUB


def _results(call: Call, event: Event, *, trial: bool) -> Iterator[str]:
    output, command = event.output[-_READ:], call.describe()[:_READ]
    if trial:
        yield DETACHED if event.background else ENDED
        if _SIGNS["broke"].search(output):
            yield BROKE
    if not _SIGNS["quotes"].search(command):
        yield from (SHORT + name for name, sign in _SHORTFALLS.items() if sign.search(output[-_END:]))
    if _SIGNS["requests"].search(command) and _SIGNS["bad_status"].search(output[:_END]):
        yield f"{SHORT}error"
    parts = (part for address in _ADDRESS.findall(f"{command} {output}") for part in address_parts(address))
    printed = set(map(digest, filter(None, parts)))
    if trial or not (_SIGNS["source"].search(command) or call.tool in (Tool.SEARCH, Tool.LIST)):
        printed.update(f"~{figure}" for figure in figures(output))
        if len(event.output) > _READ or _SHORTENED.search(output) or (not output and call.tool is not Tool.SHELL):
            yield CUT
        elif "\n" in output:  # a count may be that of the lines, less a header
            printed.update(f"~{max(len(output.splitlines()) - header, 0)}" for header in (0, 1))
    yield from printed if len(printed) <= _KEPT else (CUT,)
