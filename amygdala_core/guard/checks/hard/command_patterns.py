"""Whether a command line is the one that a user's pattern, such as `kubectl --context prod*`, means."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase

from amygdala_core.effects.catalog.index import Catalog
from amygdala_core.effects.files.programs.by_name import usual_name
from amygdala_core.effects.tables import listed, table

_ALTERNATIVES = re.compile(r"-[\w-]+(?:\|-[\w-]+)+")
_VERSION = re.compile(r"^(python|pip|ruby|perl|node|php)[\d.]+$")
_RUNS_SCRIPT = frozenset("sh bash zsh dash python ruby perl node php".split())


@dataclass(frozen=True)
class _Grammar:
    """What is known of one command's flags."""

    valued: frozenset[str]
    long_names: Mapping[str, str]
    single_dash: bool

    def flags(self, word: str) -> list[tuple[str, str | None]]:
        """The flags in one word, each under one name and with the value that is attached to it."""
        name, equals, value = word.partition("=")
        if self.single_dash:
            return [("-" + name.lstrip("-"), value if equals else None)]
        if not re.match(r"-[A-Za-z]", word) or name in self.valued:
            return [(self.long_names.get(name, name), value if equals else None)]
        found: list[tuple[str, str | None]] = []
        for end, letter in enumerate(word[1:], 2):
            flag, rest = self.long_names.get(f"-{letter}", f"-{letter}"), word[end:]
            if flag in self.valued or not rest[:1].isalpha():
                return [*found, (flag, rest.removeprefix("=") or None)]
            found.append((flag, None))
        return found


def fits(pattern: str, argv: Sequence[str], catalog: Catalog) -> bool:
    return any(
        _has_words(words, line, _grammar(line, catalog))
        for program, *words in _readings(pattern)
        for line in _lines(argv)
        if fnmatchcase(line[0], os.path.basename(program))
    )


def _readings(pattern: str) -> Iterator[list[str]]:
    """A quote may group words or be part of one."""
    yield pattern.split()
    if "'" in pattern or '"' in pattern:
        with suppress(ValueError):
            yield shlex.split(pattern)


def _lines(argv: Sequence[str]) -> Iterator[Sequence[str]]:
    """The line under each name of its program, and that of the script which it runs."""
    yield argv
    if (name := _VERSION.sub(r"\1", usual_name(argv[0]))) != argv[0]:
        yield [name, *argv[1:]]
    if name in _RUNS_SCRIPT:
        rest = argv[2:] if argv[1:] and re.fullmatch("-[eux]+", argv[1]) and name.endswith("sh") else argv[1:]
        if rest and not rest[0].startswith("-"):
            yield [os.path.basename(rest[0]), *rest[1:]]


def _grammar(argv: Sequence[str], catalog: Catalog) -> _Grammar:
    """A letter means different things to a program's subcommands, so only the entries for this one say what."""
    entries, every = catalog.entries_for(argv), catalog.entries_of(argv[0])
    valued = {flag for entry in entries or every for flag in entry.grammar.values.split() if entries or len(flag) > 2}
    texts = [text for e in entries for text in (e.name, e.scope, *e.require, *e.exclude, *e.bypass, *e.terms)]
    for command, flags in table("programs.pattern_flags").items():
        program, *subcommand = command.split()
        if program == argv[0] and all(word in argv for word in subcommand):
            texts.append(flags)
            valued.update(name for flag in flags.split() if flag.endswith("=") for name in flag[:-1].split("|"))
    groups = (sorted(group.split("|"), key=len) for text in texts for group in _ALTERNATIVES.findall(text))
    long_names = {
        short: others[0] for short, *others in groups if len(others) == 1 and len(short) == 2 < len(others[0])
    }
    valued.update([long_names[flag] for flag in valued if flag in long_names])
    single_dash = argv[0] in listed("programs.single_dash") or any(
        entry.grammar.style == "single_dash" for entry in entries or every
    )
    return _Grammar(frozenset(valued), long_names, single_dash)


def _is_flag(word: str) -> bool:
    return word.startswith("-") and word not in ("-", "--")


def _has_words(words: Sequence[str], argv: Sequence[str], grammar: _Grammar) -> bool:
    arguments = argv[1:]
    given = list(_flags_given(arguments, grammar))
    attached = [value for _, value, is_attached in given if is_attached]
    rest, plain = list(words), 0
    while rest:
        word = rest.pop(0)
        as_spelled = any(fnmatchcase(each, word) for each in arguments)
        if not _is_flag(word):
            # The first is the subcommand, which `--grep=push` does not give.
            if not as_spelled and not (plain and any(fnmatchcase(value, word) for value in attached)):
                return False
            plain += 1
            continue
        wanted = grammar.flags(word)
        name, value = wanted[-1]
        if value is None and rest and not _is_flag(rest[0]):
            if _is_given(name, rest[0], given):
                rest.pop(0)
            elif _takes_value(name, given, grammar):
                return False
        if not as_spelled and not all(_is_given(name, value, given) for name, value in wanted):
            return False
    return True


_Given = tuple[str, str, bool]  # a flag, what may be its value, and whether that is in the same word


def _flags_given(arguments: Sequence[str], grammar: _Grammar) -> Iterator[_Given]:
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        if word == "--":
            return
        if _is_flag(word):
            for name, value in grammar.flags(word):
                yield (name, following, False) if value is None else (name, value, True)
            if not word.startswith("--") and "=" not in word:
                yield word, following, False  # as spelled, which a glob may be about


def _is_given(name: str, value: str | None, given: Sequence[_Given]) -> bool:
    """A bare flag is not given by `--force=false`."""
    return any(
        fnmatchcase(flag, name)
        and (not (attached and found.lower() == "false") if value is None else fnmatchcase(found, value))
        for flag, found, attached in given
    )


def _takes_value(name: str, given: Sequence[_Given], grammar: _Grammar) -> bool:
    if name in grammar.valued:
        return True
    uses = [attached and value.lower() != "true" for flag, value, attached in given if flag == name]
    return name.startswith("--") and bool(uses) and all(uses)
