"""Fills in an entry's templates, such as `{-n|--namespace|$NAMESPACE|=default}`, from a command line."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, product

from amygdala_core.effects.catalog import aws_looks, cloud_words
from amygdala_core.effects.catalog.facts import FACTS, fact
from amygdala_core.effects.invocation import Invocation, is_known, spelled
from amygdala_core.effects.options import Options
from amygdala_core.effects.places import host_of

_SLOT = re.compile(r"\{([^{}\s]+)\}")
_SOURCE = re.compile(
    r"-[\w.-]+|\$\w+|=.*|[1-9]\d*(\.\.)?|word[1-9]|args|last|but_last|cwd|stdin|program|name|scope|where"
    r"|group|group_id|operands|kinds|objects|ids|aws_look"
)
_MOST = 500

_FILTERS: Mapping[str, Callable[[str], str]] = {
    "host": host_of,
    "base": lambda value: os.path.basename(value.rstrip("/")),
    "head": lambda value: value.split("://", 1)[-1].split("/")[0],
    "number": lambda value: found[1] if (found := re.search(r"(?:^#?|/(?:pull|issues)/)(\d+)\b", value)) else value,
    "things": cloud_words.things,
    "lower": str.lower,
    "path": str,  # needs the folder, so `Line` applies it
}


def _split(slot: str) -> tuple[list[str], list[str]]:
    sources, *filters = slot.split("!")
    return sources.split("|"), filters


def sources_in(template: str) -> Iterator[str]:
    for slot in _SLOT.findall(template):
        yield from _split(slot)[0]


def fault_in(template: str) -> str:
    """The first source or filter that does not exist, if any."""
    for slot in _SLOT.findall(template):
        sources, filters = _split(slot)
        faults = [s for s in sources if not _SOURCE.fullmatch(s) and not (s[:1] == "@" and s[1:] in FACTS)]
        if faults := faults + [name for name in filters if name not in _FILTERS]:
            return faults[0] or slot
    return ""


@dataclass(frozen=True)
class Line:
    """A command line that an entry has matched."""

    invocation: Invocation
    arguments: Options
    command: tuple[str, ...]  # the words of the subcommand
    rest: tuple[str, ...]  # the plain words after it
    known: Mapping[str, list[str]] = field(default_factory=dict)  # name, scope and where, once they are known

    @property
    def wants_help(self) -> bool:
        """`-h` counts only at the end, since it often names a host."""
        return self.arguments.is_on("--help -help") or self.invocation.argv[-1] == "-h"

    def each(self, template: str) -> list[str]:
        """One text for each value of a slot that has several."""
        parts = _SLOT.split(template)
        choices = [(self._slot(part) or [""]) if index % 2 else [part] for index, part in enumerate(parts)]
        texts = ("".join(choice).strip() for choice in islice(product(*choices), _MOST))
        return [text for text in dict.fromkeys(texts) if text]

    def text(self, template: str) -> str:
        return _SLOT.sub(lambda slot: " ".join(self._slot(slot[1])), template).strip()

    def shell(self, template: str) -> str:
        """A command, with the values quoted. A flag such as `--app={-a}` is given once for each value, if any."""
        words = []
        for word in template.split():
            if flag := re.fullmatch(rf"(-[\w-]+=){_SLOT.pattern}", word):
                words += [flag[1] + value for value in self._quoted(flag[2])]
            else:
                words.append(_SLOT.sub(lambda slot: " ".join(self._quoted(slot[1])), word))
        return " ".join(filter(None, words))

    def _quoted(self, slot: str) -> list[str]:
        if slot == "aws_look":
            return [aws_looks.look_for(self.command, self.invocation.argv)]
        return [shlex.quote(spelled(value)) for value in self._slot(slot)]

    def _slot(self, slot: str) -> list[str]:
        sources, filters = _split(slot)
        values = next(filter(None, ([value for value in self._source(s) if value] for s in sources)), [])
        for name in filters:
            change = self._absolute if name == "path" else _FILTERS[name]
            values = [change(value) if is_known(value) else value for value in values]
        return values

    def _absolute(self, word: str) -> str:
        return os.path.normpath(os.path.join(self.invocation.cwd, word))

    def _source(self, source: str) -> list[str]:
        match source[0]:
            case "-":
                return self.arguments.values(source)
            case "$":
                return [self.invocation.env.get(source[1:], "")]
            case "=":
                return [source[1:]]
            case "@":
                return [fact(source[1:], self.invocation)]
        if source[0].isdigit():
            start = int(source.rstrip("."))
            return list(self.rest[start - 1 : None if source.endswith(".") else start])
        if source.startswith("word"):
            return list(self.command[int(source[4]) - 1 :][:1])
        match source:
            case "args":
                return list(self.rest)
            case "last":
                return list(self.rest[-1:])
            case "but_last":
                return list(self.rest[:-1])
            case "group":
                return list(self.command[:-1])
            case "group_id":
                return [".".join(self.command[:-1])]
            case "operands":
                first = len(self.arguments.operands) - len(self.rest)
                return [word for at, word in enumerate(self.rest, first) if at not in self.arguments.after_flag]
            case "kinds":
                return cloud_words.kinds(self.rest)
            case "objects":
                return cloud_words.objects(self.rest)
            case "ids":
                return cloud_words.ids(self.invocation.argv, "-".join(self.command[-1:]))
            case "cwd":
                return [self.invocation.cwd]
            case "stdin":
                return [self.invocation.stdin() or ""]
            case "program":
                return [self.invocation.argv[0]]
        return self.known.get(source, [])
