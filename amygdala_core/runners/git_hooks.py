"""The ways round git's hooks, and what a commit or a push prints when one fails."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from amygdala_core.effects.options import Grammar, parse
from amygdala_core.runners.data import compiled, load

_DATA = load("git_hooks")
_PATTERNS = compiled(_DATA["patterns"])
HOOKS: dict[str, list[str]] = _DATA["hooks"]
_FLAGS = Grammar(values="-m|--message -F|--file -C -c -t -o", attached="-u -S", switches="-n --no-verify", style="git")


@dataclass(frozen=True)
class Bypass:
    how: str
    subcommand: str  # empty if the hooks are switched off for all
    terms: str  # the program's whole command line


def bypass_in(command: str, programs: Sequence[Sequence[str]]) -> Bypass | None:
    for argv in programs:
        if argv[0] not in _DATA["programs"]:
            continue
        line = " ".join(argv)
        if _PATTERNS["switches_off"].match(line):
            return Bypass(f"`{line[:100]}`", "", line)
        if argv[0] == "git" and (at := _subcommand(argv)) and (how := _how(command, argv, at)):
            return Bypass(how, argv[at], line)
    return None


def is_bypassed(command: str) -> bool:
    """Of a command on record, whose programs are no longer known."""
    return any(_PATTERNS[name].search(_unquoted(command)) for name in ("flag", "variable", "setting"))


def shows_failed_hook(output: str) -> bool:
    return bool(_PATTERNS["failed"].search(output)) and not _PATTERNS["on_server"].search(output)


def shows_other_cause(output: str) -> bool:
    return bool(_PATTERNS["other_cause"].search(output) or _PATTERNS["on_server"].search(output))


def _subcommand(argv: Sequence[str]) -> int:
    """Its place, or 0 if it runs no hooks."""
    at = 1
    while at < len(argv) and argv[at].startswith("-"):
        at += 2 if argv[at] in ("-c", "-C", "--git-dir", "--work-tree") else 1
    return at if at < len(argv) and argv[at] in HOOKS else 0


def _how(command: str, argv: Sequence[str], at: int) -> str:
    options = parse(argv[at + 1 :], _FLAGS)
    if options.has("--no-verify") or (argv[at] == "commit" and options.has("-n")):
        return "--no-verify"
    found = _PATTERNS["setting"].search(" ".join(argv[:at])) or _PATTERNS["variable"].search(_unquoted(command))
    return found[0] if found else ""


def _unquoted(command: str) -> str:
    """Without quoted prose and here-documents, since a commit's message may speak of these things."""
    bare = re.sub(r"(?s)<<-?\s*['\"]?(\w+).*?\n\s*\1\b", "", command)
    return re.sub(r""""[^"]*"|'[^']*'""", lambda text: "" if " " in text[0] else text[0][1:-1], bare)
