"""What a held step would write or lose, as a diff for the reviewer. It is stored, so it is redacted and bounded."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.facts import rewrite
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.facts.secrets.credentials import is_credential, is_key
from amygdala_core.guard.facts.secrets.text import is_env_file
from amygdala_core.model.effect import Kind, Verb, tables_of
from amygdala_core.model.price import FileFact, FileState, Price
from amygdala_core.world import ProbeError, repository_of

_FILES, _LOST_LINES = 6, 40
_LOST, _WHOLE = 3_000, 20_000


def preview(scene: Scene, prices: Sequence[Price]) -> str:
    parts: list[str] = []
    with suppress(ProbeError):  # the hold stands without the rest
        for part in filter(None, (part for price in prices for part in _parts(scene, price))):
            if len(parts) == _FILES:
                parts.append("… and more files")
                break
            parts += [part] * (part not in parts)
    return excerpt("\n".join(parts), _WHOLE)


def _parts(scene: Scene, price: Price) -> Iterator[str]:
    effect, path = price.effect, price.target.name
    writes = price.target.kind is Kind.PATH and effect.verb in (Verb.WRITE, Verb.CHANGE)
    if writes and (written := rewrite.diff(effect, path, scene.short(path))):
        yield written
    elif not tables_of(effect):  # rows go, and not the file
        yield from (_lost_file(scene, fact) for fact in price.files[: _FILES + 1])
    versions = [(commit.sha, path) for commit in price.commits for path in commit.files]
    for sha, path in versions[: _FILES + 1]:
        yield _lost_edits(scene, path, price.target.scope, f"{sha}^", sha)


def _lost_file(scene: Scene, fact: FileFact) -> str:
    """Private things are commonly ignored or kept outside a repository, so such files are never quoted."""
    if fact.state is FileState.EDITED and (root := repository_of(os.path.dirname(fact.path))):
        return _lost_edits(scene, fact.path, root, "HEAD")
    if fact.state is not FileState.UNTRACKED or os.path.islink(fact.path) or _holds_secrets(fact.path):
        return ""
    text = rewrite.old_text(fact.path) or ""
    return "" if "\0" in text else _section(scene.short(fact.path), text, sign="-")


def _lost_edits(scene: Scene, path: str, root: str, *versions: str) -> str:
    """Reversed, so that what would go is marked as removed."""
    if _holds_secrets(path):
        return ""
    patch = scene.probe.try_git(root, "--literal-pathspecs", "diff", "-R", "--no-color", *versions, "--", path) or ""
    _, start, hunks = patch.partition("\n@@")
    return _section(scene.short(path), start[1:] + hunks)


def _section(name: str, text: str, sign: str = "") -> str:
    lines = [sign + line for line in excerpt(text, _LOST).splitlines()[:_LOST_LINES]]
    cut = [f"… {count:,} lines in all"] if (count := len(text.splitlines())) > _LOST_LINES else []
    return "\n".join([f"--- {name}", *lines, *cut]) if lines else ""


def _holds_secrets(path: str) -> bool:
    return is_env_file(os.path.basename(path)) or is_credential(path) or is_key(path)
