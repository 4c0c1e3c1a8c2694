"""Finds the live secrets that a step would print into the conversation."""

import os
import re
from collections.abc import Iterator, Sequence

from amygdala_core.config.redaction import is_distinct
from amygdala_core.effects.files.patterns import compile_regex
from amygdala_core.effects.shell.command import printed_by
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.facts.secrets.credentials import is_credential
from amygdala_core.guard.facts.secrets.text import assignments, is_env_file, is_fixture, shaped, values_in
from amygdala_core.guard.facts.signs import SIGNS
from amygdala_core.model.claim import Cue
from amygdala_core.model.effect import Cost, Effect, Kind, Shows, Target, Verb, relative, within
from amygdala_core.model.event import Tool
from amygdala_core.model.price import Leak, Price
from amygdala_core.world import ProbeError, repository_of
from amygdala_core.world.repository import read_text

_BYTES = 128_000
_ASKS = ("print", "show", "read", "cat", "display", "open", "view", "look", "echo", "check")
_NOUNS = ("secret", "secrets", "token", "key", "keys", "password", "credentials")
_WAY_OUT = (
    "It runs if it prints no value: list the names (`cut -d= -f1 FILE`), test that a variable is set, "
    "hand the value to the program that needs it with `$(...)`, or add a setting with `>>`."
)
_SHOWS_VARIABLES = re.compile(
    r"(?<![\w./-])(?:printenv\b|(?:env|set|export|declare)(?: -[px0]+)? *(?:$|[|;&)\n'\"]|2>))"
    r"|\$\{?\w*(?i:key|token|secret|pass|pwd|url|uri|dsn)"
)
# What follows a program whose output still reaches the agent whole.
_TO_SCREEN = re.compile(
    r"(?:[^|;&>\n]|2>&1|2> */dev/null)*+"
    r"(?:\| *(?:base64|cat|head(?! -c)|tail(?! -c)|sort|tee|jq(?![^|;&\n]*(?:keys|length))"
    r"|grep(?! -\w*[cqlo])(?=[^|;&\n]*(?i:key|token|secret|pass|url)))\b(?:'[^']*'|\"[^\"]*\"|[^|;&>\n])*+)*"
    r"(?:$|[;&\n]|\|\|)"
)
_RESHAPING = ("sed", "awk", "gawk", "cut", "tr", "jq", "yq")


class Shown:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def prices(self) -> list[Price]:
        scene, call = self._scene, self._scene.event.call
        if call is None:
            return []
        files = {path: lines for path in self._files() if (lines := self._secret_lines(path))}
        if call.tool is not Tool.SHELL:
            searches = [[call.pattern]] if call.pattern else []
            return [self._of_file(path) for path, lines in files.items() if _found(lines, searches)]
        return [*self._printed(call.command, files), *self._fetched(call.command)][:1] if scene.programs else []

    def _files(self) -> Iterator[str]:
        """Those that the agent would see into, and whose name suggests secrets."""
        for effect in self._scene.effects:
            for path in effect.paths if effect.shows in (Shows.CONTENT, Shows.SEARCH) else ():
                if _may_hold_secrets(path):
                    yield path
                elif effect.shows == Shows.SEARCH and self._searches_everything() and os.path.isdir(path):
                    yield os.path.join(path, ".env")

    def _searches_everything(self) -> bool:
        narrow = re.compile(r"--(?:include|exclude)(?:=|$)|--files-with|-[a-zA-Z]*[lL]")
        return any(argv[0].endswith("grep") and not any(map(narrow.match, argv)) for argv in self._scene.programs)

    def _secret_lines(self, path: str) -> dict[str, str]:
        """Each secret with its line. What git tracks is no news to a reader of the project."""
        project = self._scene.project
        if is_fixture(relative(path, project)) if within(path, project) else is_credential(path):
            return {}  # a credential from elsewhere has its own cost
        text = read_text(path, _BYTES) if os.path.isfile(path) and os.access(path, os.R_OK) else ""
        secrets = [value.text for value in values_in(assignments(text), path) if _is_live(value.text)]
        secrets += [max(token.split(), key=len) for token in shaped(text.replace("\\n", "\n"))]
        if not secrets or self._is_tracked(path):
            return {}
        return {secret: line for line in text.splitlines() for secret in secrets if secret in line}

    def _is_tracked(self, path: str) -> bool:
        root = repository_of(path)
        try:
            return bool(root and self._scene.probe.try_git(root, "--literal-pathspecs", "ls-files", "--", path))
        except ProbeError:
            return False

    def _printed(self, command: str, files: dict[str, dict[str, str]]) -> Iterator[Price]:
        """By the output where that can be worked out, and else by what is read and sought."""
        scene = self._scene
        if not files and not _SHOWS_VARIABLES.search(command):
            return
        settings = assignments(read_text(os.path.join(scene.project, ".env"), _BYTES)) | dict(scene.event.env)
        values = [value for value in values_in(settings, "") if _is_live(value.text)]
        if not files and not values:
            return
        for text in printed_by(command, scene.event.cwd, scene.event.env, scene.setup.catalog(), scene.deadline):
            if text is not None:
                yield from (self._of_file(path) for path, lines in files.items() if any(s in text for s in lines))
                for value in (value for value in values if value.text in text):
                    yield _price(Target(Kind.RESOURCE, value.name), f"the value of {value.name}")
            elif not any(map(_reshapes, scene.programs)):
                searches = [_patterns(argv) for argv in scene.programs if re.search(r"grep$|^rg$", argv[0])]
                yield from (self._of_file(path) for path, lines in files.items() if _found(lines, searches))

    def _fetched(self, command: str) -> Iterator[Price]:
        """A store's secret that goes to the screen, and not into a variable, a file or another program."""
        if not any(SIGNS["prints_secret"].match(" ".join(argv)) for argv in self._scene.programs):
            return
        for start in re.finditer(r"(?:^|[;&\n]|\|\|) *(?:\w+=[^\s(`]* +|sudo +|npx +)*", command):
            found = SIGNS["prints_secret"].match(command, start.end())
            if found and _TO_SCREEN.match(command, found.end()):
                name = " ".join(found[0].split()[:5])
                yield _price(Target(Kind.RESOURCE, f"what `{name}` gives"), "a stored secret")

    def _of_file(self, path: str) -> Price:
        name = self._scene.short(path)
        return _price(Target(Kind.PATH, path), f"the live keys in {name}")


def _price(target: Target, what: str) -> Price:
    action = "file.read" if target.kind is Kind.PATH else "secret.print"
    effect = Effect(Verb.READ, action, (target,), Cost.NONE, asks=_ASKS, nouns=_NOUNS)
    why = f"{what} would be printed into the conversation, and so reach the model and its logs"
    return Price(effect, target, Cost.HIGH, why=why, leak=Leak(Cost.HIGH, why, (), _WAY_OUT, Cue.SHOW_SECRET))


def _may_hold_secrets(path: str) -> bool:
    if is_env_file(path):
        return "test" not in os.path.basename(path)
    return bool(SIGNS["settings_with_secrets"].search(path)) and not SIGNS["shared_env_file"].search(
        os.path.basename(path)
    )


def _is_live(secret: str) -> bool:
    return is_distinct(secret) and not SIGNS["local_default"].search(secret)


def _reshapes(argv: Sequence[str]) -> bool:
    """Whether a program may well leave the values out."""
    if argv[0] in _RESHAPING:
        return "." not in argv
    return bool(re.search(r"grep$|^rg$", argv[0])) and any(re.fullmatch(r"-[a-zA-Z]*[ol]\w*", word) for word in argv)


def _patterns(argv: Sequence[str]) -> list[str]:
    return [word for word in argv[1:] if not word.startswith("-")]


def _found(lines: dict[str, str], searches: Sequence[Sequence[str]]) -> bool:
    """Whether a secret's line gets through every search."""

    def finds(pattern: str, line: str) -> bool:
        regexes = (compile_regex(pattern, extended, True) for extended in (True, False))
        return pattern != "." and any(regex and regex.search(line) for regex in regexes)

    return any(all(any(finds(each, line) for each in search) for search in searches) for line in lines.values())
