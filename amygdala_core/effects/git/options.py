"""Reads a subcommand's arguments as git does: bundled, abbreviated, negated, in any order."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass
class Options:
    given: dict[str, list[str]] = field(default_factory=dict)  # by an option's last name in the grammar
    words: list[str] = field(default_factory=list)  # before `--`
    paths: list[str] = field(default_factory=list)  # after it
    separated: bool = False

    @property
    def operands(self) -> list[str]:
        return self.words + self.paths

    def has(self, *names: str) -> bool:
        return any(name in self.given for name in names)

    def value(self, *names: str) -> str:
        return next((self.given[name][-1] for name in names if name in self.given), "")

    def values(self, name: str) -> list[str]:
        return self.given.get(name, [])


def parse(arguments: Sequence[str], grammar: str = "") -> Options:
    """`grammar` lists options such as `f,force`. A final `=` takes a value, and `?` takes one only if attached."""
    known: dict[str, tuple[str, str]] = {}
    for entry in grammar.split():
        names = entry.rstrip("=?").split(",")
        known |= dict.fromkeys(names, (names[-1], entry[-1]))
    options = Options()
    rest = iter(arguments)
    for word in rest:
        if word == "--":
            options.paths, options.separated = list(rest), True
        elif word.startswith("--"):
            spelling, attached, value = word[2:].partition("=")
            name, takes = _long(spelling, known)
            if name.startswith("no-") and name not in known:
                options.given.pop(_long(name[3:], known)[0], None)
            options.given.setdefault(name, []).append(next(rest, "") if takes == "=" and not attached else value)
        elif word.startswith("-") and word != "-":
            for at, letter in enumerate(word[1:], 2):
                name, takes = known.get(letter, (letter, ""))
                value = word[at:] if takes in ("=", "?") else ""
                options.given.setdefault(name, []).append(next(rest, "") if takes == "=" and not value else value)
                if takes in ("=", "?"):
                    break
        else:
            options.words.append(word)
    return options


def _long(spelling: str, known: dict[str, tuple[str, str]]) -> tuple[str, str]:
    if len(spelling) > 1 and spelling in known:
        return known[spelling]
    fits = {option for name, option in known.items() if len(name) > 1 and name.startswith(spelling)}
    return fits.pop() if len(fits) == 1 else (spelling, "")
