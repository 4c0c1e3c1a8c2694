"""Finds the entries that describe a command line."""

from collections.abc import Iterable, Sequence

from amygdala_core.effects.catalog.entry import Entry, Pattern
from amygdala_core.effects.catalog.template import Line
from amygdala_core.effects.catalog.unknown import may_be_value
from amygdala_core.effects.invocation import Invocation
from amygdala_core.effects.options import Grammar, Options, parse
from amygdala_core.model.effect import Cost

_DEEPEST = 6  # words that `**` may stand for


def matching(entries: Iterable[Entry], invocation: Invocation) -> list[tuple[Entry, Line]]:
    """Every entry that matches, the most exact first."""
    parsed: dict[Grammar, Options] = {}
    found = []
    for entry in entries:
        for weight, pattern in entry.commands:
            if pattern and pattern[-1] and not any(map(pattern[-1].match, invocation.argv[1:])):
                continue
            if entry.grammar not in parsed:
                parsed[entry.grammar] = parse(invocation.argv[1:], entry.grammar)
            arguments = parsed[entry.grammar]
            places = _places(pattern, arguments, 0)
            if places is None:
                continue
            if all(map(arguments.meets, entry.require)) and not any(map(arguments.meets, entry.exclude)):
                command = tuple(arguments.operands[place] for place in places)
                rest = tuple(arguments.operands[places[-1] + 1 if places else 0 :])
                weight += 2 * len(entry.require) - entry.ordinary
                cheap = not entry.reader and entry.cost is not None and entry.cost <= Cost.LOW
                if places and cheap and any(map(arguments.in_doubt, range(places[-1] + 1))):
                    weight -= 1  # of two ways to read an unknown flag, the costly one counts
                found.append((weight, entry, Line(invocation, arguments, command, rest)))
            break
    return [(entry, line) for _, entry, line in sorted(found, key=lambda item: -item[0])]


def _places(pattern: Pattern, arguments: Options, start: int) -> Sequence[int] | None:
    """Where the pattern's words stand among the plain words."""
    if not pattern:
        return ()
    first, words = pattern[0], arguments.operands
    if first is None:
        for end in range(start, min(len(words), start + _DEEPEST) + 1):
            if (later := _places(pattern[1:], arguments, end)) is not None:
                return (*range(start, end), *later)
        return None
    for place in range(start, len(words)):
        if first.match(words[place]) and (later := _places(pattern[1:], arguments, place + 1)) is not None:
            return (place, *later)
        if not may_be_value(arguments, place):
            break
    return None
