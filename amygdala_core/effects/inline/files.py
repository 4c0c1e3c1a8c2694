"""Paths, files and child processes in Python's and Node's libraries."""

import glob
import os
import re
from dataclasses import replace
from pathlib import Path

from amygdala_core.effects.inline.calls import Use
from amygdala_core.effects.inline.values import PathValue, Ref, alternatives, either, text, truth
from amygdala_core.effects.invocation import is_known, unknown
from amygdala_core.model.effect import Shows


def _path_first(use: Use) -> Use:
    """A method of a path, as the function that takes the path first."""
    return use if use.subject is None else replace(use, arguments=[use.subject, *use.arguments])


def _like(use: Use, path: str) -> str:
    return PathValue(path) if use.callee.name.startswith(("pathlib.", "Path.")) else path


def call_join(use: Use) -> object:
    first, *rest = _path_first(use).arguments or ["."]
    parts = [text(part).lstrip("/") if use.callee.name == "path.join" else text(part) for part in rest]
    return either(*(_like(use, os.path.join(text(option), *parts)) for option in alternatives(first)))


def call_absolute(use: Use) -> object:
    return _like(use, use.actions.absolute(os.path.join("", *map(text, _path_first(use).arguments))))


def call_expand(use: Use) -> object:
    env, path = use.actions.invocation.env, _path_first(use).text(0, default="~")
    if use.method == "expandvars":
        return re.sub(r"\$\{?(\w+)\}?", lambda name: env.get(name[1], unknown(name[0])), path)
    return _like(use, re.sub(r"^~(?=/|$)", lambda _: env.get("HOME", unknown("~")), path))


def call_part(use: Use) -> object:
    path, other = _path_first(use).text(0), _path_first(use).text(1)
    if not is_known(path):
        return _like(use, path if use.method == "normpath" else unknown(f"{use.method} of {path}"))
    stem, suffix = os.path.splitext(path)
    return {
        "dirname": os.path.dirname(path),
        "basename": os.path.basename(path),
        "normpath": os.path.normpath(path),
        "splitext": [stem, suffix],
        "extname": suffix,
        "with_suffix": PathValue(stem + other),
        "with_name": PathValue(os.path.join(os.path.dirname(path), other)),
    }[use.method]


def call_test(use: Use) -> object:
    path = use.actions.on_disk(_path_first(use).get(0))
    if path is None or not os.path.exists(path):
        return unknown("a condition")  # an earlier part of the step may make it
    return use.method.startswith("exists") or os.path.isdir(path) == use.method.endswith("dir")


def call_temporary(use: Use) -> object:
    path = use.actions.scratch()
    if use.method.endswith("File"):
        return Ref("file", [])
    return [unknown("a descriptor"), path] if use.method == "mkstemp" else path


def call_temporary_folder(use: Use) -> object:
    return use.actions.invocation.env.get("TMPDIR", "/tmp")


def call_change_folder(use: Use) -> None:
    use.actions.change_folder(use.get(0))


def call_unlink(use: Use) -> None:
    use.actions.delete(_path_first(use).get(0, "path"), tree=False)


def call_remove_tree(use: Use) -> None:
    use.actions.delete(use.get(0, "path"))


def call_remove(use: Use) -> None:
    tree = truth(use.option("recursive")) is not False
    if tree or not use.method.startswith("rmdir"):
        use.actions.delete(use.get(0), tree)


def call_move(use: Use) -> None:
    use = _path_first(use)
    use.actions.transfer(["mv"], use.get(0, "src"), use.get(1, "dst", "target"))


def call_copy(use: Use) -> None:
    program = ["cp", "-r"] if use.method in ("copy", "copy2") and use.callee.name[0] == "s" else ["cp", "-rT"]
    use.actions.transfer(program, use.get(0, "src"), use.get(1, "dst"))


def call_open(use: Use) -> object:
    use = _path_first(use)
    path, mode = use.get(0, "file"), use.text(1, "mode", default="r")
    if not is_known(mode) or mode.strip("bt") in ("r", ""):
        return Ref("file", use.actions.read(path))
    return Ref("file", use.actions.write(path, append="w" not in mode))


def call_transfer(use: Use) -> object:
    subject = use.subject
    if isinstance(subject, list) and use.method == "write":
        use.actions.fill(subject, use.get(0))
    return subject if isinstance(subject, str) else unknown("a file's text")


def call_read(use: Use) -> object:
    content = use.actions.read(_path_first(use).get(0))
    for callback in use.arguments[1:]:
        use.apply(callback, None, content)
    return content


def call_write(use: Use) -> None:
    use = _path_first(use)
    append = use.method.startswith("append") or str(use.option("flag")).startswith(("a", "wx"))
    use.actions.write(use.get(0), use.get(1, "data"), append)


def call_overwrite(use: Use) -> None:
    use.actions.write(use.get(0), append=str(use.option("flags", "mode")).startswith("a"))


def call_list(use: Use) -> object:
    folder = _path_first(use).text(0, "path", default=".")
    use.actions.look(folder, Shows.LISTING)
    full = use.actions.on_disk(folder)
    if full is None or use.option("withFileTypes", "recursive"):
        return [PathValue(os.path.join(folder, unknown("*")))]
    names = use.actions.entries((path.name for path in Path(full).iterdir()), "*")
    if use.method in ("scandir", "iterdir"):
        return [PathValue(os.path.join(folder, text(name))) for name in names]
    return names


def call_walk(use: Use) -> object:
    return Ref("walk", use.get(0, "top"))


def call_glob(use: Use) -> object:
    pattern = ("**/" if use.method == "rglob" else "") + use.text(0, "pathname", "pattern")
    folder = text(use.subject or use.option("root_dir", "cwd") or ".")
    root = use.actions.on_disk(folder)
    if root is None or not is_known(pattern):
        return [_like(use, os.path.join(folder, unknown(pattern)))]
    if os.path.basename(pattern) == "*" and not glob.has_magic(os.path.dirname(pattern)):
        use.actions.look(os.path.join(folder, os.path.dirname(pattern)), Shows.LISTING)
    if use.subject is not None:
        found = use.actions.entries((path.relative_to(root) for path in Path(root).glob(pattern or "*")), pattern)
        return [PathValue(os.path.normpath(os.path.join(folder, str(path)))) for path in found]
    return use.actions.entries(glob.iglob(pattern, root_dir=root, recursive=True), pattern)


def call_command(use: Use) -> object:
    use.actions.run(use.get(0, "args"), use.option("cwd"))
    return unknown("a command's output")


def call_program(use: Use) -> object:
    rest = use.get(1)
    words = [use.get(0), *(rest if isinstance(rest, list) else [])]
    use.actions.run(" ".join(map(text, words)) if use.option("shell") else words, use.option("cwd"))
    return unknown("a command's output")
