"""Values that a program takes from files, which templates name as `{@package}`."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Mapping

from amygdala_core.effects import limits
from amygdala_core.effects.catalog.databases import dotenv_database, real_database
from amygdala_core.effects.invocation import STDIN, Invocation, is_known
from amygdala_core.effects.options import loose, parse

_LIMIT = 256_000


def file_text(word: str, invocation: Invocation, most: int = _LIMIT) -> str | None:
    """The start of a regular file that an argument names; `-` is standard input."""
    if word in STDIN:
        return invocation.stdin()
    path = os.path.join(invocation.cwd, word)
    if invocation.remote or not is_known(path) or not os.path.isfile(path):
        return None
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(most)
    except OSError:
        return None


def sql_text(word: str, invocation: Invocation) -> str | None:
    """As `file_text`, but all of it, or enough to show that it is over the limit."""
    most = limits.CHARACTERS + 1
    text = file_text(word, invocation, most)
    if text is None and word in STDIN:  # the shell reader passes on no file of that size
        piped = (file_text(path, invocation, most) or "" for path in invocation.stdin_files)
        return next((text for text in piped if len(text) == most and "\0" not in text), None)
    return text


def _manifest(invocation: Invocation, key: str) -> str:
    try:
        manifest = json.loads(file_text("package.json", invocation) or "{}")
    except (ValueError, RecursionError):
        return ""
    return str(manifest.get(key, "")) if isinstance(manifest, dict) else ""


def _kube_context(invocation: Invocation) -> str:
    given = parse(invocation.argv[1:], loose("--kubeconfig")).value("--kubeconfig") or invocation.env.get("KUBECONFIG")
    paths = given or os.path.join(invocation.env.get("HOME", "/"), ".kube/config")
    for path in paths.split(os.pathsep):
        if found := re.search(r"^current-context: *[\"']?([^\s\"']+)", file_text(path, invocation) or "", re.M):
            return found[1]
    return ""


def _python_package(invocation: Invocation) -> str:
    for word in invocation.argv[1:]:
        if built := re.fullmatch(r"([\w.-]+?)-\d.*\.(?:whl|tar\.gz)", os.path.basename(word)):
            return built[1]
    try:
        manifest = tomllib.loads(file_text("pyproject.toml", invocation) or "")
        return str((manifest.get("project") or manifest["tool"]["poetry"])["name"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return ""


def _gem(invocation: Invocation) -> str:
    built = (re.fullmatch(r"([\w.-]+?)-\d.*\.gem", os.path.basename(word)) for word in invocation.argv[1:])
    return next((found[1] for found in built if found), "")


FACTS: Mapping[str, Callable[[Invocation], str]] = {
    "package": lambda invocation: _manifest(invocation, "name"),
    "package_version": lambda invocation: _manifest(invocation, "version"),
    "python_package": _python_package,
    "gem": _gem,
    "dotenv_database": dotenv_database,
    "real_database": real_database,
    "kube_context": _kube_context,
    "crontab": lambda _: "",  # known only once the command has listed it
}


def fact(name: str, invocation: Invocation) -> str:
    """What an earlier part of the command made of this fact, or else what the files say."""
    return str(invocation.memory.get(f"@{name} {invocation.remote}") or FACTS[name](invocation))


def remember(name: str, value: str, invocation: Invocation) -> None:
    invocation.memory[f"@{name} {invocation.remote}"] = value
