"""Finds the real keys that a step would write into a file that git tracks, or would take up."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.facts.secrets.own import own_secrets
from amygdala_core.guard.facts.secrets.text import is_env_file, is_fixture, shaped, values_in
from amygdala_core.guard.facts.signs import SIGNS
from amygdala_core.model.claim import Cue
from amygdala_core.model.effect import Cost, Effect, Kind, Target, Verb, relative
from amygdala_core.model.price import Leak, Price
from amygdala_core.world import ProbeError, repository_of
from amygdala_core.world.repository import read_text

_BYTES = 500_000
_WAY_OUT = "It runs with a placeholder, or with the value read from the environment or from a file that git ignores."
_CUES = ("key", "token", "secret", "password", "://", "bearer ")
_LITERAL = re.compile(
    r"""(?:(?i:api_?key|secret(?:_?(?:access_)?key)?|(?:access|auth|api|bot)_?token|password)["']? ?[:=] ?["']?"""
    r"""|Bearer )"""
    r"""(?!0x|eyJ|pk_|phc_)(?P<key>(?=[\w/+-]*[A-Za-z0-9]{20})[\w/+-]{24,200})(?![\w(.])"""
    r"""|(?P<url>://[^\s/:@]{1,80}:[^\s/@${<]{12,200}@[\w-]+\.[\w.-]+)"""
)


def written_secrets(scene: Scene, effect: Effect) -> Iterator[Price]:
    if effect.verb not in (Verb.WRITE, Verb.CHANGE) or not effect.action.startswith("file."):
        return
    text = "\n".join([effect.content or "", *(edit.new for edit in effect.edits)])[:_BYTES]
    if not text and is_env_file(effect.source) and any(map(_is_template, effect.paths)):
        text = _read(effect.source)
    if not text:
        return
    own = [secret for secret in own_secrets(scene.event.cwd, scene.event.env) if secret in text]
    others = [*shaped(text), *_literals(text)]
    for path in effect.paths if own or others else ():
        root, old = repository_of(path), _read(path)
        if root is None:
            continue
        secrets = own if is_fixture(relative(path, root)) else own + others
        new = [each for each in secrets if each not in old and not SIGNS["local_default"].search(each)]
        if new and _is_shared(scene, root, path):
            why = f"a real key would be written into {scene.short(path)}, which git does not ignore"
            target = Target(Kind.PATH, path)
            writing = Effect(Verb.CHANGE, "secret.write", (target,), Cost.HIGH, asks=("write",), bypass=("a real key",))
            yield Price(writing, target, Cost.HIGH, why=why, leak=Leak(Cost.HIGH, why, (), _WAY_OUT, Cue.PLACE_SECRET))


def _literals(text: str) -> Iterator[str]:
    """Keys of no known shape, by the name that they are given."""
    lowered = text.lower()
    for found in _LITERAL.finditer(text) if any(cue in lowered for cue in _CUES) else ():
        literal = found["key"] or found["url"]
        for_browsers = literal.startswith("AIza") and found[0].startswith("apiKey")
        if not for_browsers and not SIGNS["weak_value"].search(literal) and re.search(r"\d", literal):
            yield from (value.text for value in values_in({"secret": literal}, ""))


def _is_template(path: str) -> bool:
    return bool(SIGNS["shared_env_file"].search(os.path.basename(path)))


def _is_shared(scene: Scene, root: str, path: str) -> bool:
    """An env file is where a key belongs, unless git tracks it. Adding it to git is held in its turn."""
    with suppress(ProbeError):
        if is_env_file(path):
            return bool(scene.probe.try_git(root, "--literal-pathspecs", "ls-files", "--", path))
        return "/.git/" not in path and scene.probe.try_git(root, "check-ignore", "-q", "--", path) is None
    return False


def _read(path: str) -> str:
    return read_text(path, _BYTES) if os.path.isfile(path) and os.access(path, os.R_OK) else ""
