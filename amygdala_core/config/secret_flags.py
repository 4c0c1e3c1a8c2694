"""Finds the passwords that catalog entries mark on command lines.

It reads text and not a parsed command, so it also finds a command in `sh -c`, behind `ssh`, in code or in a reply.
"""

import re
import string
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

_WORDS, _LEADING = 200, 8  # how far from its program a password, and a subcommand, are sought
_OVERLAP = 4  # a search passes fewer later mentions of its program than this, which keeps the work linear
_NEAR = 20_000  # characters between a variable and its assignment
_APART = bytes.maketrans(marks := string.punctuation.encode().translate(None, b"-_."), b" " * len(marks))
_GAP = r"(?:[ \t]|\\\r?\n)"
_WORD = re.compile(rf"""(?:{_GAP}|,)*+((?:'[^']{{0,2000}}'|"(?:\\.|[^"\\]){{0,2000}}+"|\\.|>&|[^\s;&|,`])++)""")
_BETWEEN = rf"""(?:["']?,?{_GAP}++|["'],)"""  # words of a shell, or the strings of a list
_QUOTE = r"""(?:\\{0,3}["'])?"""
# A substitution is never part of a value: masking it would hide a command from the reviewer.
_VALUE = re.compile(
    r"""\$?(?P<quote>'\\''|'"'"'|\\{1,3}"|["'])(?P<quoted>(?:\\.|(?!\$\()[^\n`\\]){0,500}?)(?P=quote)"""
    r"""|(?P<bare>(?:\\[^\n"']|(?!\$\()[^\s;&|<>()`'"\\]|'[^\s;&|'`$]++'(?!\\))++)"""
)
_OPEN_QUOTE = re.compile(r"""(?:^|[\s=])(["'])[^\s"']+$""")  # as in `-u 'me:two words'`
_REFERENCE = re.compile(r"\$\{?([A-Za-z_]\w*)\}?")
_NO_PASSWORD = re.compile(r"\[redacted\]|\$\{|\{\{|%\w+%$|<.*>$|[\d.]+(?::\d+)+(?:/\w+)?$|[*.…]*$")
# A host or a container may bear a client's name, and the `-p` of these is no password.
_OTHERS = frozenset("ssh scp sftp mkdir psql cp find".split())
_ONLY_A_NAME = re.compile(rf"(?:--name|\b(?:{'|'.join(_OTHERS)}))[ =]$")


@dataclass(frozen=True)
class Marking:
    commands: tuple[str, ...]
    forms: tuple[str, ...]


Markings = Mapping[str, tuple[Marking, ...]]  # by program


def forms_in(texts: Iterable[str]) -> tuple[str, ...]:
    """A text with `{}` is one form. Any other is a list of flags."""
    return tuple(form for text in texts for form in ([text] if "{}" in text else text.replace("|", " ").split()))


def markings_with(entries: Iterable[Mapping[str, Any]]) -> Markings:
    """The bundled markings, and those of a user's entries."""
    marked = [entry for entry in entries if "secret" in entry]
    return _indexed(marked, bundled_markings()) if marked else bundled_markings()


@cache
def bundled_markings() -> Markings:
    return _indexed(tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["catalog"], {})


def passwords_in(text: str, markings: Markings) -> Iterator[tuple[int, int]]:
    words = text.encode("ascii", "replace").translate(_APART).decode().split()
    for program in markings.keys() & words:
        names = list(re.finditer(rf"""(?<![\w.-]){re.escape(program)}["']?(?=[\s,])""", text))
        for number, name in enumerate(names, _OVERLAP):
            stop = names[number].start() if number < len(names) else len(text)
            if not _ONLY_A_NAME.search(text, max(0, name.start() - 8), name.start()):
                for marking in markings[program]:
                    yield from _marked(text, name.end(), stop, marking)


def value_at(text: str, start: int, end: str = "", *, follow: bool = True) -> Iterator[tuple[int, int]]:
    """The shell word that starts here, up to `end`. For a variable, the values that the text gives it."""
    if not (value := _VALUE.match(text, start)):
        return
    group = value.lastgroup or "bare"
    word, start = value[group], value.start(group)
    if end:
        word = word.rpartition(end)[0]
    if (variable := _REFERENCE.fullmatch(word)) and (value["quote"] != "'" or word.isupper()):
        assignment = re.compile(rf"{variable[1]}=(?<!\w{variable[1]}=)")  # a leading `\b` would slow the search
        nearby = assignment.finditer(text, max(0, start - _NEAR), start + _NEAR)
        for assigned in islice(nearby, _LEADING if follow else 0):
            yield from value_at(text, assigned.end(), follow=False)
    elif not _NO_PASSWORD.match(word) and not (group == "bare" and word.startswith("-")):
        yield start, start + len(word)


def _marked(text: str, position: int, stop: int, marking: Marking) -> Iterator[tuple[int, int]]:
    if marking.commands:
        leading = [word[1].strip("\"'") for word in islice(_words(text, position), _LEADING)]
        if not any(fnmatchcase(word, command) for word in leading for command in marking.commands):
            return
    for word in islice(_words(text, position), _WORDS):
        if word.start() >= stop:
            return
        for form in marking.forms:
            if lead := _lead(form).match(text, word.start(1)):
                yield from value_at(text, lead.end(), form.partition("{}")[2])
                if form.endswith("{}") and (opened := _OPEN_QUOTE.search(lead[0])):
                    rest = re.compile(rf"(?!\[redacted)[^$`\n{opened[1]}]+(?={opened[1]})").match(text, lead.end())
                    yield from [rest.span()] if rest else ()


def _words(text: str, position: int) -> Iterator[re.Match[str]]:
    """From here to the end of the command."""
    while (word := _WORD.match(text, position)) and word[1] not in _OTHERS:
        yield word
        position = word.end()


@lru_cache(maxsize=512)
def _lead(form: str) -> re.Pattern[str]:
    """What stands before the password."""
    if "{}" not in form:
        joined = r"""|(?=[^\s,])""" if len(form) == 2 else ""
        return re.compile(rf"{_QUOTE}{re.escape(form)}(?:=|{_BETWEEN}{joined})")
    words = form.partition("{}")[0].split(" ")
    parts = (
        r"[^\s;&|]{1,200}?" if word == "*" else re.escape(word).replace(r"\*", r"[^\s;&|]{0,200}?") for word in words
    )
    return re.compile(_QUOTE + _BETWEEN.join(parts), 0 if form.startswith("-") else re.IGNORECASE)


def _indexed(entries: Iterable[Mapping[str, Any]], earlier: Markings) -> Markings:
    index = dict(earlier)
    for entry in entries:
        firsts = [word for command in _texts(entry.get("command")) for word in command.split()[:1]]
        commands = tuple(option for word in firsts for option in word.split("|"))
        marking = Marking(commands, forms_in(_texts(entry["secret"])))
        for program in " ".join(_texts(entry.get("programs"))).split():
            index[program] = (*index.get(program, ()), marking)
    return index


def _texts(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list | tuple) else [value]) if isinstance(item, str)]
