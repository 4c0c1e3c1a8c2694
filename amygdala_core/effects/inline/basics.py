"""Imports, strings and lists in Python's and Node's libraries."""

import fnmatch
import re
import shlex
from contextlib import suppress

from amygdala_core.effects.inline.calls import Use
from amygdala_core.effects.inline.values import Function, Ref, is_plain, text, truth
from amygdala_core.effects.invocation import is_known, unknown

EXIT = Ref("the end of the script")

SAME = {"fs.promises": "fs", "fs-extra": "fs", "posixpath": "os.path", "path.posix": "path", "Deno": "fs"}
_STRING_METHODS = {"startsWith": "startswith", "endsWith": "endswith", "trim": "strip", "includes": "__contains__"}
_STRING_METHODS |= {"toLowerCase": "lower", "toUpperCase": "upper"}


def unknown_call(use: Use) -> object:
    """It may call any function that it is given, and its result may hold any file's text that it was given."""
    for value in (*use.arguments, *use.options.values()):
        if isinstance(value, Function):
            use.apply(value)
    given = (use.subject, *use.arguments)
    carried = [value for value in given if isinstance(value, str) and "\0<" in value]
    return unknown(f"{use.callee.name.removeprefix('str.')}({''.join(carried)[:1000]})")


def call_import(use: Use) -> object:
    name = use.text(0).removeprefix("node:").replace("/promises", "")
    return Ref(SAME.get(name, name))


def call_exit(use: Use) -> object:
    return EXIT


def call_variable(use: Use) -> object:
    name, default = use.text(0), use.get(1, "default")
    return use.actions.invocation.env.get(name, unknown(f"${name}") if default is None else default)


def call_string(use: Use) -> object:
    return text(use.subject or use.get(0))


def call_same(use: Use) -> object:
    value = use.get(0) if use.arguments else []
    return list(value) if isinstance(value, list) else value


def call_length(use: Use) -> object:
    value = use.get(0)
    return len(value) if isinstance(value, list | str) and is_plain(value) else unknown("a length")


def call_range(use: Use) -> object:
    ends = [end for end in use.arguments if isinstance(end, int) and abs(end) <= 200]
    with suppress(TypeError, ValueError):
        if len(ends) == len(use.arguments):
            return list(range(*ends))
    return [unknown("a number")]


def call_enumerate(use: Use) -> object:
    items = use.get(0)
    return [[unknown("a number"), item] for item in items] if isinstance(items, list) else items


def call_each(use: Use) -> object:
    function, items = use.get(0), use.get(1) if use.subject is None else use.subject
    items = list(items) if isinstance(items, list) else [unknown("an item")]
    results = [use.apply(function, item) for item in items]
    if use.method == "filter":
        return [item for item, kept in zip(items, results, strict=True) if truth(kept) is not False]
    return results


def call_list(use: Use) -> object:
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


def call_dict(use: Use) -> object:
    table = use.subject if isinstance(use.subject, dict) else {}
    if use.method == "get":
        return table.get(use.text(0), unknown("an item"))
    return [list(item) if use.method == "items" else item for item in getattr(table, use.method)()]


def call_build(use: Use) -> object:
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


def call_string_method(use: Use) -> object:
    with suppress(TypeError, ValueError):
        if isinstance(use.subject, str) and all(map(is_plain, (use.subject, *use.arguments))):
            arguments = [tuple(value) if isinstance(value, list) else value for value in use.arguments]
            return getattr(text(use.subject), _STRING_METHODS.get(use.method, use.method))(*arguments)
    return unknown_call(use)


def call_words(use: Use) -> object:
    first, second = use.text(0), use.text(1)
    if use.method == "fnmatch":
        return fnmatch.fnmatch(first, second) if is_known(first + second) else unknown("a condition")
    with suppress(ValueError):
        return shlex.split(first) if use.method == "split" else shlex.quote(first)
    return unknown("a command")
