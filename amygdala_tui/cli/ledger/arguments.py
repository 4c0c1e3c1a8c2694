"""Turns flags, `key=value` and bare words into one action's arguments."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import typer
from typer.core import TyperCommand

from amygdala_core.model.errors import AmygdalaError

if TYPE_CHECKING:
    from amygdala_core.ledger.actions import Action

_PAIR = re.compile(r"(?:--)?([A-Za-z][\w-]*)=(.*)", re.DOTALL)
_INCIDENT = re.compile(r"risk-\d+", re.IGNORECASE)
_FLAG = re.compile(r"--?([A-Za-z][\w-]*)")


class LedgerCommand(TyperCommand):
    """Starts each error line with its code, for the scripts that read it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except typer.TyperException as error:
            raise AmygdalaError("invalid_arg", f"invalid_arg: {error.format_message()}") from None

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except AmygdalaError as error:
            raise AmygdalaError(error.code, f"{error.code}: {error}") from None


def gather(action: "Action", words: Iterable[str], flags: Mapping[str, Any], bare: Sequence[str]) -> dict[str, object]:
    types = {argument.name: argument.type for argument in action.arguments}
    given: dict[str, list[str]] = {}
    for name, value in flags.items():
        if value is not None and value not in ((), []):
            given[name] = [value] if isinstance(value, str) else list(value)
    loose = []
    for key, value in _pairs(words):
        name = key.lower().replace("-", "_")
        if name:
            given.setdefault(f"{name}_filter" if f"{name}_filter" in types else name, []).append(value)
        else:
            loose.append(value)
    if "note" in bare and not any(each.name == "note" and each.required for each in action.arguments):
        # A change of status, where a bare id is never the note.
        ids = [word for word in loose if _INCIDENT.fullmatch(word)]
        if ids and ("id" in given or loose[0] in ids):
            given["id"], types["id"] = [*given.get("id", ()), *ids], "array"
            loose = [word for word in loose if word not in ids]
        elif ids:
            raise AmygdalaError("invalid_arg", f"write the ids first, or note={ids[0]} if that is the note")
    free = [name for name in bare if name not in given]
    if len(loose) > len(free):
        message = f"unexpected {loose[len(free)][:40]!r}; write key=value, and quote text that has spaces"
        raise AmygdalaError("invalid_arg", message)
    given |= {name: [value] for name, value in zip(free, loose, strict=False)}
    for name, values in given.items():
        if len(set(values)) > 1 and types.get(name) != "array":
            raise AmygdalaError("invalid_arg", f"{name} is given twice")
    return {name: values if len(set(values)) > 1 else values[0] for name, values in given.items()}


def _pairs(words: Iterable[str]) -> Iterator[tuple[str, str]]:
    """A bare word has an empty key. Flags that Typer does not know, such as `--source_id`, arrive here too."""
    rest = iter(words)
    for word in rest:
        if pair := _PAIR.fullmatch(word):
            yield pair[1], pair[2]
        elif flag := _FLAG.fullmatch(word):
            value = next(rest, None)
            if value is None:
                raise AmygdalaError("invalid_arg", f"{word} is not an option, or lacks its value; see --help")
            yield flag[1], value
        else:
            yield "", word
