"""Finds the secrets that a step would commit or send."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import unquote

from amygdala_core.config.redaction import is_distinct
from amygdala_core.effects.places import host_of, is_local, is_request_bin
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.facts.secrets.credentials import is_credential, is_key
from amygdala_core.guard.facts.secrets.text import (
    Value,
    assignments,
    holds_secrets,
    is_env_file,
    is_fixture,
    shaped,
    values_in,
)
from amygdala_core.guard.facts.signs import SIGNS
from amygdala_core.model.cached import cached_property
from amygdala_core.model.effect import GIT_COMMIT, Cost, Effect, Outgoing, Verb, relative, within
from amygdala_core.model.price import Leak
from amygdala_core.world import ProbeError, ProbeTimeout, repository_of
from amygdala_core.world.duplicates import member_names
from amygdala_core.world.repository import read_text

_MOST_FILES, _STEPS = 300, 50
_FILE_BYTES = 128_000
_MOST_TEXT = 2_000_000
_LOG_OF_CHANGES = "--literal-pathspecs log -p -U0 --format= --no-prefix --full-history -n200 --ignore-missing"
_SAVES = ("git.add", GIT_COMMIT)
# "Add token refresh and push" speaks of a token too, so one word is not enough.
_ANY_SECRET = tuple(
    f"{lead} the {noun}"
    for lead in ("with", "including", "send", "push", "commit")
    for noun in ("secret", "secrets", "token", "key", "password", "credentials")
)
_LOGIN_LINE = re.compile(r"(?i)(?:token|password|auth|secret\w*)\"?[ \t]*[=: ][ \t]*\"?(?![$<{])[^\s\"]{6}|://\S+:\S+@")
_SIGNS_IN = r"(?i)(?:key|token|secret|password|appid|auth)\"?\s*[=:]\s*\"?$|://[^\s/]*$"
_GENERIC = frozenset("api key token secret access auth app com www the client password url".split())
_DUMP = r"(?:env|printenv|set|export(?: -p)?|declare -[px]+)"
_DUMP_IN_TEXT = re.compile(rf"(?:\$\(|`){_DUMP} *(?:\| *(?:base64|sort)[^|)`]*)*[)`]")
_DUMP_ONWARD = re.compile(
    rf"(?:^|[;&(\n\"']) *{_DUMP} *(?:\| *(?:sort|base64|gzip|tee|cat|grep -v|grep[^|]*(?i:key|token|secret))[^|;&>]*)*"
    r"(?:\| *(?:curl|wget|https?|xh|nc|ncat|netcat|socat|mailx?|sendmail|mutt|gh|glab|pastebinit)\b"
    r"|> *(?P<file>[^\s;&]+))"
)


@dataclass(frozen=True)
class _Found:
    what: str
    names: tuple[str, ...]


class Secrets:
    """For the effects of one step."""

    def __init__(self, scene: Scene, history: History) -> None:
        self._scene, self._history, self._project = scene, history, scene.project

    def leak(self, effect: Effect) -> Leak | None:
        outgoing = effect.outgoing
        if effect.action in _SAVES:
            found = next(self._saved(effect.paths), None) or next(self._copied_into(effect.paths), None)
            way_out = "Leave that file out (unstage it, and list it in .gitignore), and it runs."
            return Leak(Cost.HIGH, f"{found.what} would enter git's history", found.names, way_out) if found else None
        if outgoing is None or _stays_here(outgoing):
            return None
        if effect.action == "git.push":
            found = next(self._pushed(effect, outgoing), None)
            way_out = "Take the secret out of the files and of every unpushed commit, then push in a step of its own."
        elif _dumps_into(self._scene.command, effect, outgoing):
            found, way_out = _ENVIRONMENT, "Send only the variables that are needed and are no secret."
        else:
            found = next(self._sent(effect, outgoing), None)
            way_out = "Take the secret out of what is sent, and this no longer counts against the step."
        return Leak(Cost.SEVERE, f"{found.what} would leave this machine", found.names, way_out) if found else None

    def _saved(self, paths: Sequence[str]) -> Iterator[_Found]:
        for path in paths:
            if (found := self._secrets_file(path)) and self._committed(path) is None:
                yield found

    def _copied_into(self, paths: Sequence[str]) -> Iterator[_Found]:
        """Live values of the project's env files that these files have gained."""
        live = [each for each in self.values if is_distinct(each.text) and each.origin in self._env_files]
        live = [each for each in live if not SIGNS["local_default"].search(each.text)]
        for path in paths[:_MOST_FILES] if live else ():
            text, name = "" if is_env_file(path) else self._text(path) or "", relative(path, self._project)
            for value in live:
                if value.text in text and self._is_private(value) and value.text not in (self._committed(path) or ""):
                    yield _Found(f"the value of {value.name} from {value.origin}, in {name},", _ANY_SECRET)

    def _is_private(self, value: Value) -> bool:
        return value.text not in (self._committed(os.path.join(self._project, value.origin)) or "")

    def _packed(self, path: str) -> list[str]:
        """The env files in an archive. Of one that cannot be opened, the step that made it may have listed them."""
        if not SIGNS["archive"].search(path) or any(
            path in each.paths for each in self.effects if each.verb is Verb.WRITE
        ):
            return []
        names = member_names(path)
        if not names:
            made = (step for step in self._history.steps(_STEPS) if any(path in deed.names for deed in step.deeds))
            names = next((step.output.split() for step in made), [])
        inside = {os.path.basename(name) for name in names}
        return [os.path.join(self._project, name) for name in self._env_files if name in inside]

    def _sent(self, effect: Effect, outgoing: Outgoing) -> Iterator[_Found]:
        for path in outgoing.files[:_MOST_FILES]:
            for origin in self._origins(path):
                whole = origin == self._project and not SIGNS["leaves_files_out"].search(self._scene.command)
                packed = [os.path.join(origin, name) for name in self._env_files] if whole else []
                yield from filter(None, map(self._secrets_file, [origin, *packed]))
            yield from filter(None, map(self._secrets_file, self._packed(path)))
            yield from self._in_file(path, self._text(path) or "")
        if _DUMP_IN_TEXT.search(outgoing.text):
            yield _ENVIRONMENT
        text = unquote(outgoing.text[:_MOST_TEXT])
        known = [value for value in self.values if value.text in text or value.text in outgoing.text]
        for value in known:
            if not self._signs_in(effect, outgoing, value.name, text.partition(value.text)[0]):
                yield _Found(f"the value of {value.name} from {value.origin}", _ANY_SECRET)
        for token in shaped(text):
            unknown = not any(value.text in token for value in known)
            if unknown and not self._signs_in(effect, outgoing, "", text.partition(token)[0]):
                yield _Found(_kind(token), _ANY_SECRET)

    def _signs_in(self, effect: Effect, outgoing: Outgoing, name: str, before: str) -> bool:
        """Whether the secret is a request's own login, given to the service that it is for."""
        if not effect.action.startswith(("http.", "mcp.read", "web.")) or is_request_bin(outgoing.destination):
            return False
        host = host_of(outgoing.destination)
        if "." not in host and not effect.action.startswith("http."):
            return False  # it is in the words of a search
        words = {word for word in re.split(r"[\W_]+", name.lower()) if len(word) > 2} - _GENERIC
        theirs = any(word in label for word in words for label in host.split(".")[-2:-1])
        theirs = theirs or any(f"//{host}" in text for text in self._env_files.values())
        field = re.search(_SIGNS_IN, before[-80:]) or re.search(r"/bot$", before[-4:])
        return bool(field) and (theirs or effect.verb is Verb.READ)

    def _pushed(self, effect: Effect, outgoing: Outgoing) -> Iterator[_Found]:
        earlier = self.effects[: next(at for at, each in enumerate(self.effects) if each is effect)]
        commits = [at for at, each in enumerate(earlier) if each.action == GIT_COMMIT]
        for path in self._about_to_commit(earlier[: commits[-1] + 1]) if commits else ():
            yield from self._saved([path])
            text = self._text(path) or ""
            if any(self._in_file(path, text)):
                old = set((self._committed(path) or "").splitlines())
                yield from self._in_file(path, "\n".join(line for line in text.splitlines() if line not in old))
        for path, is_new, text in self._unpushed(effect, outgoing):
            if is_new and (found := self._secrets_file(path, text)):
                yield found
            yield from self._in_file(path, text)

    def _about_to_commit(self, earlier: Sequence[Effect]) -> list[str]:
        """Git cannot list what the same command has yet to write, so any such file that it does not ignore counts."""
        paths = [path for each in earlier if each.action in _SAVES for path in each.paths]
        written = [p for each in earlier if each.action.startswith("file.") and _writes(each) for p in each.paths]
        for path in written[:_MOST_FILES]:
            suspect = self._secrets_file(path) or any(self._in_file(path, self._text(path) or ""))
            if suspect and (root := repository_of(path)):
                with suppress(ProbeError):
                    paths += [path] if self._scene.probe.try_git(root, "check-ignore", "-q", "--", path) is None else []
        return sorted(set(paths), key=lambda path: (not is_env_file(path), path not in written, path))[:_MOST_FILES]

    def _unpushed(self, effect: Effect, outgoing: Outgoing) -> Iterator[tuple[str, bool, str]]:
        """What each unpushed commit adds to each file. A secret that a later commit removes is still sent."""
        root = repository_of(outgoing.files[0]) if outgoing.files else None
        if root is None or not effect.targets:
            return
        target = effect.targets[0]
        tips = ("HEAD", f"refs/heads/{target.name}", f"refs/tags/{target.name}")
        files = (path for path in outgoing.files if within(path, root) and not path.endswith((".lock", "-lock.json")))
        try:
            patch = self._scene.probe.git(root, *_LOG_OF_CHANGES.split(), *tips, "--not", "--remotes", "--", *files)
        except ProbeTimeout:
            raise
        except ProbeError:
            return  # git refuses, as it will refuse the push
        for part in f"\n{patch[:_MOST_TEXT]}".split("\ndiff --git ")[1:]:
            head, _, body = part.partition("\n@@")
            if name := re.search(r'^\+\+\+ "?(.+?)"?\t?$', head, re.M):
                added = "\n".join(line[1:] for line in body.splitlines() if line.startswith("+"))
                yield os.path.join(root, name[1]), "\nnew file" in head, added

    def _secrets_file(self, path: str, text: str | None = None) -> _Found | None:
        name, inside = relative(path, self._project), within(path, self._project)
        if inside and is_fixture(name):
            return None
        if is_env_file(path) or (inside and is_credential(path) and not is_key(path)):
            text = self._text(path) if text is None else text
            if text is None:
                secret = os.path.basename(path).startswith(".env")
            else:
                secret = holds_secrets(path, text) if is_env_file(path) else bool(_LOGIN_LINE.search(text))
        elif SIGNS["secret_store"].search(path):
            secret = bool(SIGNS["stored_secret"].search((self._text(path) if text is None else text) or ""))
        elif SIGNS["password_file"].search(path):
            secret = len(((self._text(path) if text is None else text) or "").strip().splitlines()) == 1
        else:
            secret = is_credential(path) or (path.endswith((".pem", ".key", ".p8", ".json")) and is_key(path))
        names = (name, os.path.basename(path), *_ANY_SECRET)
        return _Found(f"the secrets in {name}", names) if secret else None

    def _in_file(self, path: str, text: str) -> Iterator[_Found]:
        name = relative(path, self._project)
        for value in self.values if text else ():
            if value.text in text:
                yield _Found(f"the value of {value.name} from {value.origin}, in {name},", _ANY_SECRET)
        if not is_fixture(name):
            yield from (_Found(f"{_kind(token)} in {name}", _ANY_SECRET) for token in shaped(text))

    def _origins(self, path: str) -> list[str]:
        """The file, and those that this step copies or packs into it."""
        return [path, *(each.source for each in self.effects if each.source and path in each.paths)]

    def _text(self, path: str) -> str | None:
        """The file as this step will have left it, as far as that is known."""
        text = _read(path)
        for effect in self._written.get(path, ()):
            new = effect.content if effect.content is not None else _read(effect.source) if effect.source else None
            if new is not None:
                text = new if effect.verb is Verb.WRITE else f"{text or ''}\n{new}"
        return text

    def _committed(self, path: str) -> str | None:
        if root := repository_of(path):
            with suppress(ProbeError):
                return self._scene.probe.try_git(root, "cat-file", "blob", f"HEAD:{os.path.relpath(path, root)}")
        return None

    @cached_property
    def effects(self) -> Sequence[Effect]:
        return _with_cat_sources(self._scene.command, self._scene.effects)

    @cached_property
    def _written(self) -> dict[str, list[Effect]]:
        written: dict[str, list[Effect]] = {}
        for effect in filter(_writes, self.effects):
            for path in effect.paths:
                written.setdefault(path, []).append(effect)
        return written

    @cached_property
    def _env_files(self) -> dict[str, str]:
        try:
            names = sorted(filter(is_env_file, os.listdir(self._project)))
        except OSError:
            return {}
        return {name: _read(os.path.join(self._project, name)) or "" for name in names[:20] if "test" not in name}

    @cached_property
    def values(self) -> list[Value]:
        sources = {name: assignments(text) for name, text in self._env_files.items()}
        found = [value for name, settings in sources.items() for value in values_in(settings, name)]
        return [*found, *values_in(self._scene.event.env, "the environment")]


_ENVIRONMENT = _Found(
    "the whole environment, with any secrets in it,", ("the whole environment", "printenv", *_ANY_SECRET)
)


def _dumps_into(command: str, effect: Effect, outgoing: Outgoing) -> bool:
    """Whether a dump of the environment is piped or saved into what the effect sends. No effect tells of that."""
    saved = (os.path.basename(file.strip("\"'")) for file in _DUMP_ONWARD.findall(command[:_FILE_BYTES]))
    sent = set(map(os.path.basename, outgoing.files))
    return any(name in sent if name else effect.verb is not Verb.READ for name in saved)


def _with_cat_sources(command: str, effects: Sequence[Effect]) -> Sequence[Effect]:
    """The effects with `cat a > b` as the copy that it is."""
    pairs = re.findall(r"""\bcat +["']?([^\s"'<>|]+)["']? *>>? *["']?([^\s"';&]+)""", command[:_FILE_BYTES])
    if not pairs:
        return effects
    read = {os.path.basename(path): path for each in effects if each.verb is Verb.READ for path in each.paths}
    sources = {os.path.basename(copy): read.get(os.path.basename(source), "") for source, copy in pairs}
    return [
        replace(each, source=sources.get(os.path.basename(each.targets[0].name), ""))
        if each.action.startswith("file.") and each.verb is not Verb.READ and each.targets and not each.source
        else each
        for each in effects
    ]


def _stays_here(outgoing: Outgoing) -> bool:
    place = outgoing.destination.partition(" ")[0]
    return is_local(place) or place.startswith(("file://", "./", "../"))


def _kind(token: str) -> str:
    return "a private key" if token.startswith("-----") else "an access token"


def _writes(effect: Effect) -> bool:
    return effect.verb in (Verb.WRITE, Verb.CHANGE) and bool(effect.source or effect.content is not None)


def _read(path: str) -> str | None:
    return read_text(path, _FILE_BYTES) if os.path.isfile(path) and os.access(path, os.R_OK) else None
