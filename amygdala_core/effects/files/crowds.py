"""More paths than can be judged one by one are carried as a single word, and judged by the folder that holds them."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from amygdala_core.effects.files.overlay import Crowd, Overlay
from amygdala_core.effects.invocation import is_known, unknown
from amygdala_core.model.effect import Cost, Effect, Kind, Target, within
from amygdala_core.world.rebuildable import Folder, folder_kind, is_artifact
from amygdala_core.world.repository import is_worktree

MOST_PATHS = 1_000
_SYSTEM = re.compile(r"/[^/]*$|/(usr|lib\w*|System|var/lib)(/|$)")


def crowd(disk: Overlay, cwd: str, start: str, rest: str, names: Sequence[str] = (), whole: bool = False) -> str:
    """The word for the paths below `start`. Each has a name that fits one of `names`, if any are given.

    `whole` says that they are all that is there.
    """
    head = re.split(r"[][*?(\\]", rest, maxsplit=1)[0]
    word = os.path.join(start, head + unknown(rest[len(head) :]))
    disposable = bool(names) and all(map(_is_disposable, names))
    disk.crowds[os.path.join(cwd, word)] = Crowd(disk.real(os.path.join(cwd, start), follow=True), whole, disposable)
    return word


def gathered(disk: Overlay, cwd: str, words: list[str]) -> list[str]:
    """The words, or one for all of them if they are too many paths."""
    if len(words) <= MOST_PATHS or not is_known(cwd + "".join(words)):
        return words
    folders = {os.path.normpath(os.path.join(cwd, folder)) for folder in set(map(os.path.dirname, words))}
    if not disk.exists(disk.real(os.path.join(cwd, words[0]))):
        return words
    return [crowd(disk, cwd, os.path.commonpath(list(folders)), "**")]


def deleting(crowd: Crowd, unresolved: Effect, home: str) -> Effect:
    """Takes the folder to be lost, unless it is so wide that its loss would be another kind of step."""
    folder = crowd.folder
    system = not within(folder, home) and (within(home, folder) or bool(_SYSTEM.match(folder)))
    if crowd.disposable and not system:
        return replace(unresolved, cost=Cost.LOW)
    settings = os.path.dirname(folder) == home and os.path.basename(folder).startswith(".")
    if crowd.whole or not (system or settings or folder == home or is_worktree(folder)):
        return replace(unresolved, targets=(Target(Kind.PATH, folder),), cost=None)
    return replace(unresolved, loss=f"unknown, because it takes more than {MOST_PATHS:,} paths; go folder by folder")


def _is_disposable(pattern: str) -> bool:
    path = "/" + re.sub(r"[*?]", "x", re.sub(r"\[(\w)\w*\]", r"\1", pattern))
    return is_artifact(path) or folder_kind(path) is Folder.GENERATED
