"""Splits arguments into options and operands, as getopt does."""

from collections.abc import Sequence
from dataclasses import dataclass

# Programs built on getopt take any unambiguous start of a long option. These are the options that change what is lost.
_COPYING = "recursive archive force target-directory no-target-directory no-clobber backup suffix symbolic"
_LONG = {
    **dict.fromkeys(("cp", "mv", "ln", "install"), _COPYING),
    **dict.fromkeys(("mysql", "mariadb"), "execute"),
    "psql": "command file",
    "rm": "recursive force dir",
    "sed": "in-place expression",
    "shred": "remove iterations size",
    "sort": "output",
    "tar": "extract create directory remove-files",
    "truncate": "size reference",
}


def spelled_out(program: str, words: Sequence[str]) -> Sequence[str]:
    """The arguments with `--recur` as `--recursive`."""
    if program not in _LONG:
        return words
    full = list(words)
    for at, word in enumerate(words):
        if word == "--":
            break
        if word.startswith("--"):
            name, sign, value = word[2:].partition("=")
            fits = [option for option in _LONG[program].split() if option.startswith(name)]
            if len(fits) == 1:
                full[at] = f"--{fits[0]}{sign}{value}"
    return full


@dataclass(frozen=True)
class Options:
    """Names are given without dashes, several in one string: `has("r recursive")`."""

    given: tuple[tuple[str, str], ...]
    operands: list[str]

    def values(self, names: str) -> list[str]:
        wanted = names.split()
        return [value for name, value in self.given if name in wanted]

    def has(self, names: str) -> bool:
        return bool(self.values(names))

    def value(self, names: str, default: str = "") -> str:
        return (self.values(names) or [default])[-1]


def parse_options(words: Sequence[str], valued: str = "", *, attached: str = "", stop: bool = False) -> Options:
    """`valued` options take a value; `attached` letters take one only in the same word. `stop` at the first operand."""
    takes_value = valued.split()
    given: list[tuple[str, str]] = []
    operands: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            operands += rest
        elif word.startswith("--"):
            name, sign, value = word[2:].partition("=")
            given.append((name, next(rest, "") if name in takes_value and not sign else value))
        elif word.startswith("-") and word != "-":
            for end, letter in enumerate(word[1:], 2):
                if letter in takes_value or letter in attached:
                    given.append((letter, word[end:] or ("" if letter in attached else next(rest, ""))))
                    break
                given.append((letter, ""))
        else:
            operands += [word, *rest] if stop else [word]
    return Options(tuple(given), operands)
