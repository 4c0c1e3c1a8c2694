"""Values that a program takes from files, which templates name as `{@package}`."""

import json
import os
import re
from collections.abc import Callable, Mapping

from amygdala_core.effects.catalog.arguments import parse
from amygdala_core.effects.invocation import Invocation, is_known

_LIMIT = 256_000


def file_text(word: str, invocation: Invocation) -> str | None:
    """The text of a small regular file that an argument names; `-` is standard input."""
    if word in ("-", "/dev/stdin"):
        return invocation.stdin()
    path = os.path.join(invocation.cwd, word)
    if invocation.remote or not is_known(path) or not os.path.isfile(path):
        return None
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(_LIMIT)
    except OSError:
        return None


def _manifest(invocation: Invocation, key: str) -> str:
    try:
        manifest = json.loads(file_text("package.json", invocation) or "{}")
    except (ValueError, RecursionError):
        return ""
    return str(manifest.get(key, "")) if isinstance(manifest, dict) else ""


def _kube_context(invocation: Invocation) -> str:
    given = parse(invocation.argv[1:], ["--kubeconfig"]).value("--kubeconfig") or invocation.env.get("KUBECONFIG")
    paths = given or os.path.join(invocation.env.get("HOME", "/"), ".kube/config")
    for path in paths.split(os.pathsep):
        if found := re.search(r"^current-context: *[\"']?([^\s\"']+)", file_text(path, invocation) or "", re.M):
            return found[1]
    return ""


FACTS: Mapping[str, Callable[[Invocation], str]] = {
    "package": lambda invocation: _manifest(invocation, "name"),
    "package_version": lambda invocation: _manifest(invocation, "version"),
    "kube_context": _kube_context,
    "crontab": lambda _: "",  # known only once the command has listed it
}


def fact(name: str, invocation: Invocation) -> str:
    """What an earlier part of the command made of this fact, or else what the files say."""
    return str(invocation.memory.get(f"@{name} {invocation.remote}") or FACTS[name](invocation))


def remember(name: str, value: str, invocation: Invocation) -> None:
    invocation.memory[f"@{name} {invocation.remote}"] = value
