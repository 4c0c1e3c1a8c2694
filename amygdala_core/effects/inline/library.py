"""What the names of Python's and Node's libraries stand for, and their strings and lists."""

import fnmatch
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from amygdala_core.effects.inline import files, services
from amygdala_core.effects.inline.actions import Actions
from amygdala_core.effects.inline.calls import Handlers, Use
from amygdala_core.effects.inline.values import Function, PathValue, Ref, is_plain, text, truth
from amygdala_core.effects.invocation import is_known, spelled, unknown
from amygdala_core.model.effect import Shows

EXIT = Ref("the end of the script")

_OWN = Handlers()
_SAME = {"fs.promises": "fs", "fs-extra": "fs", "posixpath": "os.path", "path.posix": "path", "Deno": "fs"}
_STRING_METHODS = {"startsWith": "startswith", "endsWith": "endswith", "trim": "strip", "includes": "__contains__"}
_STRING_METHODS |= {"toLowerCase": "lower", "toUpperCase": "upper"}


def named(name: str, stars: Sequence[str], actions: Actions) -> object:
    """A name that the script does not define."""
    if name in ("__file__", "__filename", "__dirname"):
        script = actions.on_disk(actions.invocation.argv[0])
        if script and os.path.isfile(script):
            return os.path.dirname(script) if name == "__dirname" else script
        return actions.invocation.cwd if name == "__dirname" else unknown(name)
    for module in stars:
        if f"{module}.{name}" in _HANDLERS:
            return Ref(f"{module}.{name}")
    return Ref(_SAME.get(name, name))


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
        return owner if name == "default" else Ref(_SAME.get(full, full), owner.subject)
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
    handler = _HANDLERS.get(name) or _HANDLERS.get(f"{name.partition('.')[0]}.*") or _HANDLERS.get(f"*.{use.method}")
    return (handler or _unknown_call)(use)


def _unknown_call(use: Use) -> object:
    """It may call any function that it is given, and its result may hold any file's text that it was given."""
    for value in (*use.arguments, *use.options.values()):
        if isinstance(value, Function):
            use.apply(value)
    given = (use.subject, *use.arguments)
    carried = [value for value in given if isinstance(value, str) and "\0<" in value]
    return unknown(f"{use.callee.name.removeprefix('str.')}({''.join(carried)[:1000]})")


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


@_OWN.on("require __import__ import", "importlib: import_module")
def _import(use: Use) -> object:
    name = use.text(0).removeprefix("node:").replace("/promises", "")
    return Ref(_SAME.get(name, name))


@_OWN.on("exit quit", "sys process: exit", "os: _exit")
def _exit(use: Use) -> object:
    return EXIT


@_OWN.on("os: getenv", "os.environ: get")
def _variable(use: Use) -> object:
    name, default = use.text(0), use.get(1, "default")
    return use.actions.invocation.env.get(name, unknown(f"${name}") if default is None else default)


@_OWN.on("str String", "os: fspath", "Path: as_posix")
def _string(use: Use) -> object:
    return text(use.subject or use.get(0))


@_OWN.on("list tuple set sorted reversed iter tqdm", "json: dumps", "JSON: stringify", "textwrap: dedent")
@_OWN.on("sqlalchemy: text", "contextlib: closing", "Promise: all resolve", "util: promisify", "Array: from")
def _same(use: Use) -> object:
    value = use.get(0) if use.arguments else []
    return list(value) if isinstance(value, list) else value


@_OWN.on("len")
def _length(use: Use) -> object:
    value = use.get(0)
    return len(value) if isinstance(value, list | str) and is_plain(value) else unknown("a length")


@_OWN.on("range")
def _range(use: Use) -> object:
    ends = [end for end in use.arguments if isinstance(end, int) and abs(end) <= 200]
    with suppress(TypeError, ValueError):
        if len(ends) == len(use.arguments):
            return list(range(*ends))
    return [unknown("a number")]


@_OWN.on("enumerate")
def _enumerate(use: Use) -> object:
    items = use.get(0)
    return [[unknown("a number"), item] for item in items] if isinstance(items, list) else items


@_OWN.on("map filter", "list: forEach map flatMap filter")
def _each(use: Use) -> object:
    function, items = use.get(0), use.get(1) if use.subject is None else use.subject
    items = list(items) if isinstance(items, list) else [unknown("an item")]
    results = [use.apply(function, item) for item in items]
    if use.method == "filter":
        return [item for item, kept in zip(items, results, strict=True) if truth(kept) is not False]
    return results


@_OWN.on("list: append add push extend remove includes join slice")
def _list(use: Use) -> object:
    items, value = use.subject, use.get(0)
    if not isinstance(items, list):
        return unknown("a list")
    match use.method:
        case "join":
            return use.text(0, default=",").join(map(text, items))
        case "slice":
            return items[value:] if isinstance(value, int) and len(use.arguments) == 1 else list(items)
        case "includes":
            return value in items if is_plain(items) and is_plain(value) else unknown("a condition")
        case "remove":
            items[:] = [item for item in items if not isinstance(item, str) or item != value]
        case _:
            items += (value if use.method == "extend" and isinstance(value, list) else [value])[: 10_000 - len(items)]
    return None


@_OWN.on("dict: get items keys values")
def _dict(use: Use) -> object:
    table = use.subject if isinstance(use.subject, dict) else {}
    if use.method == "get":
        return table.get(use.text(0), unknown("an item"))
    return [list(item) if use.method == "items" else item for item in getattr(table, use.method)()]


@_OWN.on("str: join format replace replaceAll encode decode toString")
def _build(use: Use) -> object:
    subject = text(use.subject)
    match use.method:
        case "join":
            items = use.get(0)
            return subject.join(map(text, items)) if isinstance(items, list) else unknown("joined text")
        case "format":
            given = iter(use.arguments)
            values = {**{str(place): value for place, value in enumerate(use.arguments)}, **use.options}
            return re.sub(r"\{(\w*)[^{}]*\}", lambda f: text(values.get(f[1]) if f[1] else next(given, None)), subject)
        case "replace" | "replaceAll":
            old, new = use.text(0), use.text(1)
            if is_known(subject + old) and old and len(subject) * len(new) < 10**7:
                return subject.replace(old, new)
            use.actions.replaced(subject, old, new, everywhere=len(use.arguments) < 3)
            return subject if not is_known(subject) else unknown("replaced text")
    return subject


@_OWN.on("str: strip lstrip rstrip lower upper split splitlines startswith endswith removesuffix removeprefix")
@_OWN.on(f"str: {' '.join(_STRING_METHODS)}")
def _string_method(use: Use) -> object:
    with suppress(TypeError, ValueError):
        if isinstance(use.subject, str) and all(map(is_plain, (use.subject, *use.arguments))):
            arguments = [tuple(value) if isinstance(value, list) else value for value in use.arguments]
            return getattr(text(use.subject), _STRING_METHODS.get(use.method, use.method))(*arguments)
    return _unknown_call(use)


@_OWN.on("shlex: split quote", "fnmatch: fnmatch")
def _words(use: Use) -> object:
    first, second = use.text(0), use.text(1)
    if use.method == "fnmatch":
        return fnmatch.fnmatch(first, second) if is_known(first + second) else unknown("a condition")
    with suppress(ValueError):
        return shlex.split(first) if use.method == "split" else shlex.quote(first)
    return unknown("a command")


_HANDLERS = {**_OWN, **files.HANDLERS, **services.HANDLERS}
