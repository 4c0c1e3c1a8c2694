"""Splits a program's arguments into flags and operands."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import Literal

from amygdala_core.effects.tables import by_name, listed, table

Flag = tuple[str, str | None]  # with its dashes, and its value unless it is a switch
_Known = Mapping[str, tuple[str, str]]  # by spelling: the flag's last name, and the field of `Grammar` that lists it


@dataclass(frozen=True)
class Grammar:
    """Each text lists flags. Those joined by `|` are one flag, which goes by the last of its names.

    Beyond getopt, the style `git` takes `--forc` for `--force` and lets `--no-force` take it back. `loose` is for
    programs whose flags are known only in part: `-n=x` and `--wait false` give values. `single_dash` is loose too, and
    there `-abc` and `--abc` are the same one flag.
    """

    values: str = ""  # these take a value
    attached: str = ""  # these take one only in the same word
    switches: str = ""
    dry_run: str = ""  # conditions, as for `Options.meets`, under which the program changes nothing
    style: Literal["getopt", "git", "loose", "single_dash"] = "getopt"


@cache
def grammar(name: str, file: str = "flags") -> Grammar:
    return Grammar(**table(file)[name])


def loose(*values: str) -> Grammar:
    return Grammar(" ".join(values), style="loose")


@dataclass
class Options:
    """Where a method takes names, one text may list several: `has("-r --recursive")`."""

    grammar: Grammar
    flags: list[Flag] = field(default_factory=list)
    operands: list[str] = field(default_factory=list)
    dashes: int | None = None  # how many operands come before `--`
    after_flag: dict[int, str] = field(default_factory=dict)  # operands that may be the value of an unknown flag

    @property
    def words(self) -> list[str]:
        return self.operands[: self.dashes]

    @property
    def paths(self) -> list[str]:
        """The operands after `--`."""
        return self.operands[len(self.words) :]

    @property
    def dry_run(self) -> bool:
        return any(map(self.meets, self.grammar.dry_run.split()))

    def given(self, *names: str) -> list[Flag]:
        wanted = " ".join(names).split()
        return [flag for flag in self.flags if flag[0] in wanted]

    def has(self, *names: str) -> bool:
        return bool(self.given(*names))

    def has_only(self, *names: str) -> bool:
        return self.given(*names) == self.flags

    def values(self, *names: str) -> list[str]:
        return [value for _, value in self.given(*names) if value is not None]

    def value(self, *names: str, default: str = "") -> str:
        """The last one counts."""
        return (self.values(*names) or [default])[-1]

    def is_on(self, *names: str) -> bool:
        """Whether one of these flags is given and not switched off, as by `--dry-run=false` or `--no-dry-run`."""
        wanted, on = " ".join(names).split(), {}
        for name, value in self.flags:
            if name in wanted:
                on[name] = (value or "").lower() not in ("false", "none", "0", "no")
            elif name.startswith("--no-"):
                on[f"--{name[5:]}"] = False
        return any(on.values())

    def meets(self, condition: str) -> bool:
        """`-v|--volumes` asks for a flag, and `-W|--which=completed|all` for one of its values."""
        names, equals, patterns = condition.partition("=")
        if not equals:
            return self.is_on(*names.split("|"))
        values = self.values(*names.split("|"))
        return any(fnmatchcase(value.lower(), pattern) for value in values for pattern in patterns.lower().split("|"))

    def in_doubt(self, place: int) -> bool:
        """Whether this operand follows a flag that may take a value."""
        return place in self.after_flag and not is_switch(self.after_flag[place])


def is_switch(flag: str) -> bool:
    return flag in listed("programs.switches") or flag.startswith("--no-")


def parse(words: Sequence[str], rules: Grammar | str = "", *, stop: bool = False) -> Options:
    """A text for `rules` lists the flags that take a value. With `stop`, the flags end at the first operand."""
    rules = Grammar(rules) if isinstance(rules, str) else rules
    options, known, rest = Options(rules), _known(rules), iter(words)
    switch = ""  # the word before, if it ended with one
    for word in rest:
        before, switch = switch, ""
        if word == "--":
            options.dashes = len(options.operands)
            options.operands += rest
        elif word.startswith("-") and word != "-":
            for name, value in _flags(word, rest, known, rules.style):
                if rules.style == "git" and name.startswith("--no-") and name not in known:
                    undone = _completed(f"--{name[5:]}", known)[0]
                    options.flags = [flag for flag in options.flags if flag[0] != undone]
                options.flags.append((name, value))
                switch = name if value is None else ""
        elif rules.style == "loose" and before.startswith("--") and word in ("true", "false"):
            options.flags[-1] = before, word
        else:
            if before:
                options.after_flag[len(options.operands)] = before
            options.operands += [word, *rest] if stop else [word]
    return options


@lru_cache(maxsize=1024)
def _known(rules: Grammar) -> _Known:
    groups = [
        (group.split("|"), kind)
        for kind in ("switches", "values", "attached")
        for group in getattr(rules, kind).split()
    ]
    return {name: (names[-1], kind) for names, kind in groups for name in names}


def _flags(word: str, rest: Iterator[str], known: _Known, style: str) -> Iterator[Flag]:
    """The flags in one word. The last may take its value from the rest."""
    name, equals, value = word.partition("=")
    whole = style == "single_dash" or name.startswith("--")
    if name.startswith("--") and (style == "single_dash" or (style == "getopt" and name[1:] in known)):
        name = name[1:]  # npm takes `--c` for `-c`
    if whole or (style == "loose" and name in known):
        name, kind = _completed(name, known) if style == "git" else known.get(name, (name, ""))
        yield name, value if equals or kind == "attached" else next(rest, None) if kind == "values" else None
        return
    for end, letter in enumerate(word[1:], 2):
        name, kind = known.get(f"-{letter}", (f"-{letter}", ""))
        equals = "=" * (style == "loose" and word.startswith("=", end))
        if equals or kind in ("values", "attached"):
            yield name, word[end:].removeprefix(equals) or (next(rest, None) if kind == "values" else "")
            return
        yield name, None


def _completed(start: str, known: _Known) -> tuple[str, str]:
    """The long flag that is meant by an unambiguous start."""
    fits = {flag for name, flag in known.items() if name.startswith(start)}
    return known.get(start) or (fits.pop() if len(fits) == 1 else (start, ""))


def spelled_out(program: str, words: Sequence[str]) -> Sequence[str]:
    """The arguments with `--recur` as `--recursive`, for a program that takes that."""
    if not (flags := by_name("programs.abbreviated").get(program)):
        return words
    known, end = _known(Grammar(switches=flags)), words.index("--") if "--" in words else len(words)
    return [*(re.sub(r"^--[^=]*", lambda name: _completed(name[0], known)[0], w) for w in words[:end]), *words[end:]]


def values_apart(words: Sequence[str]) -> list[str]:
    """With `--name=value` as two words."""
    return [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]
