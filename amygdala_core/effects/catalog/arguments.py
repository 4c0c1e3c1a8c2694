"""Splits a command line into flags and plain words."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

_OFF = frozenset({"false", "none", "0", "no"})
# Whichever program has these, they take no value.
_SWITCH = re.compile(
    r"-[yq]|--(yes|force|quiet|silent|verbose|debug|json|all|global|recursive|offline|locked|frozen|dry-run|no-.*)"
)


def is_switch(flag: str) -> bool:
    return bool(_SWITCH.fullmatch(flag))


@dataclass(frozen=True)
class Arguments:
    words: tuple[str, ...]
    flags: tuple[tuple[str, str | None], ...]  # in order, each with its value if it has one
    after_flag: Mapping[int, str] = field(
        default_factory=dict
    )  # words that may be an unknown flag's value, and the flag

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.flags if name in names and value is not None]

    def value(self, *names: str) -> str:
        """The last value of any of these flags, or nothing."""
        return next(reversed(self.values(*names)), "")

    def has(self, *names: str) -> bool:
        """Whether one of these flags is given and not switched off, as by `--dry-run=false` or `--no-dry-run`."""
        on = {}
        for name, value in self.flags:
            if name in names:
                on[name] = (value or "").lower() not in _OFF
            elif name.startswith("--no-"):
                on[f"--{name[5:]}"] = False
        return any(on.values())

    def in_doubt(self, place: int) -> bool:
        """Whether this word follows a flag that may take a value."""
        return place in self.after_flag and not is_switch(self.after_flag[place])

    def meets(self, condition: str) -> bool:
        """`-v|--volumes` asks for a flag, and `-W|--which=completed|all` for one of its values."""
        names, equals, patterns = condition.partition("=")
        if not equals:
            return self.has(*names.split("|"))
        return any(
            fnmatchcase(value.lower(), pattern)
            for value in self.values(*names.split("|"))
            for pattern in patterns.lower().split("|")
        )


def parse(argv: Sequence[str], valued: Collection[str], single_dash: bool = False) -> Arguments:
    """`valued` are the flags that take a value. With `single_dash`, `-abc` is one flag and `--abc` is the same one."""
    words: list[str] = []
    flags: list[tuple[str, str | None]] = []
    after_flag = {}
    rest = iter(argv)
    open_flag = False
    for word in rest:
        if word == "--":
            words.extend(rest)
        elif open_flag and word in ("true", "false") and flags[-1][0].startswith("--"):
            flags[-1], open_flag = (flags[-1][0], word), False
        elif word == "-" or not word.startswith("-"):
            if open_flag:
                after_flag[len(words)] = flags[-1][0]
            words.append(word)
            open_flag = False
        else:
            name, equals, value = word.partition("=")
            if single_dash and name.startswith("--"):
                name = name[1:]
            if single_dash or name.startswith("--") or name in valued:
                flags.append((name, value if equals else next(rest, None) if name in valued else None))
            else:
                for end, letter in enumerate(word[1:], 2):
                    if f"-{letter}" in valued:
                        flags.append((f"-{letter}", word[end:].removeprefix("=") or next(rest, None)))
                        break
                    if word[end : end + 1] == "=":
                        flags.append((f"-{letter}", word[end + 1 :]))
                        break
                    flags.append((f"-{letter}", None))
            open_flag = flags[-1][1] is None
    return Arguments(tuple(words), tuple(flags), after_flag)
