"""What the names of Python's and Node's libraries stand for."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from amygdala_core.effects.inline import basics, files, services
from amygdala_core.effects.inline.actions import Actions
from amygdala_core.effects.inline.calls import Use
from amygdala_core.effects.inline.values import PathValue, Ref, is_plain, text
from amygdala_core.effects.invocation import is_known, spelled, unknown
from amygdala_core.effects.tables import functions
from amygdala_core.model.effect import Shows


def _handlers() -> Mapping[str, Callable[[Use], object]]:
    return functions("library", basics, files, services)


def named(name: str, stars: Sequence[str], actions: Actions) -> object:
    """A name that the script does not define."""
    if name in ("__file__", "__filename", "__dirname"):
        script = actions.on_disk(actions.invocation.argv[0])
        if script and os.path.isfile(script):
            return os.path.dirname(script) if name == "__dirname" else script
        return actions.invocation.cwd if name == "__dirname" else unknown(name)
    for module in stars:
        if f"{module}.{name}" in _handlers():
            return Ref(f"{module}.{name}")
    return Ref(basics.SAME.get(name, name))


def member(owner: object, name: str, actions: Actions) -> object:
    invocation = actions.invocation
    if isinstance(owner, Ref):
        full = f"{owner.name}.{name}"
        if owner.name in ("os.environ", "process.env") and name not in ("get", "copy"):
            return invocation.env.get(name, unknown(f"${name}"))
        if full in ("sys.argv", "process.argv"):
            from_file = full == "process.argv" and os.path.isfile(actions.on_disk(invocation.argv[0]) or "")
            return [*(["node"] if from_file else []), *invocation.argv]
        if full == "sys.executable":
            return "python"
        if owner.name == "file" and name == "name":
            return actions.scratch() if isinstance(owner.subject, list) else unknown("a file's name")
        return owner if name == "default" else Ref(basics.SAME.get(full, full), owner.subject)
    if isinstance(owner, PathValue):
        return _part(owner, name)
    if isinstance(owner, dict):
        return (
            owner[name]
            if name in owner and name not in ("get", "items", "keys", "values")
            else Ref(f"dict.{name}", owner)
        )
    if isinstance(owner, list):
        return len(owner) if name == "length" and is_plain(owner) else Ref(f"list.{name}", owner)
    return Ref(f"str.{name}", owner)


def _part(path: PathValue, name: str) -> object:
    if name not in ("parent", "parents", "name", "stem", "suffix", "parts", "path"):
        return Ref(f"Path.{name}", path)
    if not is_known(path):
        return PathValue(unknown(f"{spelled(path)}.{name}"))
    pure = PurePosixPath(path)
    if name == "parents":
        return [PathValue(parent) for parent in pure.parents]
    if name in ("parent", "path"):
        return PathValue(pure.parent if name == "parent" else pure)
    return list(pure.parts) if name == "parts" else getattr(pure, name)


def call(use: Use) -> object:
    name = use.callee.name
    name = name.removesuffix("Sync") if name.startswith(("fs.", "child_process.", "glob.", "rimraf.")) else name
    handlers = _handlers()
    handler = handlers.get(name) or handlers.get(f"{name.partition('.')[0]}.*") or handlers.get(f"*.{use.method}")
    return (handler or basics.unknown_call)(use)


def walk(actions: Actions, top: object) -> Iterator[object]:
    """`os.walk`, whose caller may prune the list of folders."""
    actions.look(top, Shows.TREE)
    if actions.on_disk(top) is None:
        yield [text(top), [unknown("a folder")], [unknown("a file")]]
        return
    start = actions.absolute(top)
    for folder, folders, names in os.walk(start):
        yield [text(top) + folder[len(start) :], folders, names]
        folders[:] = [name for name in folders if isinstance(name, str) and is_known(name)]
