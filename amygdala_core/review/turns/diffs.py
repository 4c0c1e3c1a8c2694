"""An agent's changes to files as unified diffs, without anybody else's."""

import difflib
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from amygdala_core.model.change import Change, Version
from amygdala_core.model.effect import relative
from amygdala_core.review.turns.reversal import Contents, State, by_path, rewind

_LARGEST = 1 << 20


@dataclass(frozen=True)
class FileDiff:
    name: str
    status: str  # added, deleted or modified
    added: int
    removed: int
    patch: str  # empty if `note` says why the lines are not shown
    note: str
    shared: bool  # somebody else may have made it


def diffs(changes: Iterable[Change], project: str, contents: Contents) -> Iterator[FileDiff]:
    """One for each file. Where somebody else changed the same lines in between, one for each run of changes."""
    for runs in by_path(changes):
        last = State(runs[-1].after)
        first, *apart = rewind(last, [replace(each, shared=False) for each in runs], contents)
        if apart:
            yield from (_diff([each], State(each.before), State(each.after), project, contents) for each in runs)
        elif not first.version.same(last.version):
            yield _diff(runs, first, last, project, contents)


def _diff(changes: Sequence[Change], old: State, new: State, project: str, contents: Contents) -> FileDiff:
    name, root = relative(changes[0].path, project), changes[0].root
    status = "added" if not old.version.exists else "modified" if new.version.exists else "deleted"
    found = FileDiff(name, status, 0, 0, "", "", any(each.shared for each in changes))
    if max(old.version.size, new.version.size) > _LARGEST:
        return replace(found, note="too large to show")
    before, after = (contents.read(each, root) if each.version.exists else b"" for each in (old, new))
    if before is None or after is None:
        return replace(found, note="its content was not kept, or has expired")
    if b"\0" in before or b"\0" in after:
        return replace(found, note="binary")
    hunks = list(difflib.unified_diff(_lines(before), _lines(after)))[2:]
    body = "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in hunks)
    added, removed = (sum(line.startswith(sign) for line in hunks) for sign in "+-")
    patch = "".join(f"{line}\n" for line in _header(name, old.version, new.version, bool(body))) + body
    return replace(found, added=added, removed=removed, patch=patch)


def _header(name: str, old: Version, new: Version, has_lines: bool) -> Iterator[str]:
    a, b = (f"{side}/{name}" if name.isprintable() else json.dumps(f"{side}/{name}") for side in "ab")
    yield f"diff --git {a} {b}"
    if not old.exists:
        yield f"new file mode {new.mode:o}"
    elif not new.exists:
        yield f"deleted file mode {old.mode:o}"
    elif old.mode != new.mode:
        yield from (f"old mode {old.mode:o}", f"new mode {new.mode:o}")
    if has_lines:
        yield from (f"--- {a if old.exists else '/dev/null'}", f"+++ {b if new.exists else '/dev/null'}")


def _lines(data: bytes) -> list[str]:
    return [line.decode(errors="surrogateescape") for line in io.BytesIO(data)]
