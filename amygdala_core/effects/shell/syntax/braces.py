"""Brace expansion: `a{b,c}` and `{1..9}`."""

import re

from amygdala_core.effects import limits
from amygdala_core.effects.shell.syntax.tree import Part, Text, Word, word_of

_OPEN, _COMMA, _CLOSE = Text("{"), Text(","), Text("}")
_RANGE = re.compile(r"(-?\d{1,18}|[A-Za-z])\.\.(-?\d{1,18}|[A-Za-z])(?:\.\.-?(\d{1,18}))?")


def expand_braces(word: Word) -> list[Word]:
    if not any(isinstance(part, Text) and not part.quoted and "{" in part.value for part in word):
        return [word]
    atoms: list[Part] = []
    for part in word:
        if isinstance(part, Text) and not part.quoted:
            atoms += [Text(piece) for piece in re.split(r"([{},])", part.value) if piece]
        else:
            atoms.append(part)
    return [word_of(each) for each in _expand(atoms)]


def _expand(atoms: list[Part]) -> list[list[Part]]:
    for start in _closed(atoms):
        if group := _group(atoms, start):
            choices, end = group
            middles, ends = [each for choice in choices for each in _expand(choice)], _expand(atoms[end + 1 :])
            _check(len(middles) * len(ends))
            return [atoms[:start] + middle + rest for middle in middles for rest in ends]
    return [atoms]


def _closed(atoms: list[Part]) -> list[int]:
    """Where the braces open that are closed again."""
    opened: list[int] = []
    closed = []
    for place, atom in enumerate(atoms):
        if atom == _OPEN:
            opened.append(place)
        elif atom == _CLOSE and opened:
            closed.append(opened.pop())
    if len(closed) > limits.ROUNDS:
        raise limits.Unreadable(f"has a word with more than {limits.ROUNDS:,} pairs of braces")
    return sorted(closed)


def _group(atoms: list[Part], start: int) -> tuple[list[list[Part]], int] | None:
    choices: list[list[Part]] = [[]]
    depth = 0
    for end in range(start + 1, len(atoms)):
        atom = atoms[end]
        if atom == _CLOSE and not depth:
            found = choices if choices[1:] else _sequence(choices[0])
            return (found, end) if found else None
        depth += (atom == _OPEN) - (atom == _CLOSE)
        if atom == _COMMA and not depth:
            choices.append([])
        else:
            choices[-1].append(atom)
    return None


def _sequence(atoms: list[Part]) -> list[list[Part]]:
    match = _RANGE.fullmatch(atoms[0].value) if len(atoms) == 1 and isinstance(atoms[0], Text) else None
    if not match or match[1].isalpha() != match[2].isalpha():
        return []
    ends, letters = (match[1], match[2]), match[1].isalpha()
    first, last = (ord(end) if letters else int(end) for end in ends)
    sign = 1 if first <= last else -1
    numbers = range(first, last + sign, sign * (int(match[3] or 1) or 1))
    _check(len(numbers))
    width = max(map(len, ends)) if any(re.match(r"0\d", end) for end in ends) else 0
    return [[Text(chr(number) if letters else str(number).zfill(width))] for number in numbers]


def _check(count: int) -> None:
    if count > limits.WORDS:
        raise limits.Unreadable(f"expands to more than {limits.WORDS:,} words")
