"""Written procedures: the steps that a skill spells out, and what a script's name says that it does."""

import re
from collections.abc import Iterator, Sequence

from amygdala_core.language.data import english
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words import typed
from amygdala_core.language.words.text import sentences

_DATA = english("procedures")
_LIST, _RE = _DATA.words, _DATA.patterns
_MOST_COMMANDS = 60


def commands(text: str) -> list[str]:
    """In code blocks and in sentences, without those that the text warns of or leaves to a person."""
    return list(dict.fromkeys(_commands(text)))[:_MOST_COMMANDS]


def _commands(text: str) -> Iterator[str]:
    heading = intro = ""
    fenced = False
    for line in map(str.strip, text.replace("\\\n", " ").splitlines()):
        if line.startswith(("```", "~~~")):
            fenced = not fenced
        elif line.startswith("#"):
            heading, intro = (heading, f"{intro} {line}") if fenced else (line, "")
        elif line and not _RE.wary.search(heading):
            listed = fenced or line[0] in "-*+" or line[0].isdigit()
            if not (listed and _RE.wary.search(intro)):
                yield from _in_code(line) if fenced else _in_prose(line)
            if not listed or (not fenced and line.endswith(":")):
                intro = line


def _in_code(line: str) -> Iterator[str]:
    if not _RE.wary.search(line.partition(" #")[2]):
        yield line.removeprefix("$ ")


def _in_prose(line: str) -> Iterator[str]:
    for sentence in sentences(line):
        if not _RE.wary.search(re.sub(r"`[^`]*`", "", sentence.text)):
            yield from (command for _, command in typed.commands(sentence.text, alone=False) if " " in command)


def invokes(opening: str) -> bool:
    return bool(_RE.invoking.fullmatch(opening[-200:])) and not _RE.wary.search(opening)


def script_verbs(name: str) -> tuple[str, ...]:
    own = [word for word in _pieces(name) if word in _LIST.ships]
    return (*own, *_LIST.runs, *(_LIST.deploys if "deploy" in own else ()))


def names_script(request: str, name: str) -> bool:
    said = {lx.stem(word) for word in _pieces(request)}
    if said & _LIST.deploys:
        said.add("deploy")
    wanted = [word for word in _pieces(name) if word not in _LIST.plain]
    if not wanted or not all(lx.stem(word) in said for word in wanted):
        return False
    return not _LIST.ships.isdisjoint(wanted) or name.lower() in request.lower().split() or bool(said & _LIST.scripts)


def given_arguments(request: str, arguments: Sequence[str]) -> list[str]:
    allowed = {*_pieces(request), *_LIST.plain}
    return [word for word in arguments if allowed.issuperset(_pieces(word))]


def _pieces(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())
