"""Globs and POSIX regular expressions."""

import os
import re
from functools import lru_cache

from amygdala_core.effects.files.overlay import Overlay

_MAGIC = re.compile(r"[*?]|\[.+\]|[@+!]\(")
_BRACKET = r"\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]"
_GLOB = re.compile(rf"\\.|[?*+@!]\([^()]*\)|\*+|{_BRACKET}|.", re.DOTALL)
_CLASSES = {
    "alpha": "a-zA-Z",
    "digit": "0-9",
    "alnum": "a-zA-Z0-9",
    "upper": "A-Z",
    "lower": "a-z",
    "space": r"\s",
    "blank": r" \t",
    "xdigit": "0-9a-fA-F",
}
_NESTED_REPEAT = re.compile(r"[*+}]\)[*+{]")


def has_magic(pattern: str) -> bool:
    return bool(_MAGIC.search(re.sub(r"\\.", "x", pattern)))


def escape(text: str) -> str:
    return re.sub(r"[][*?\\()]", r"\\\g<0>", text)


def _bracket(source: str) -> str:
    negated = source[1] in "!^"
    inside = re.sub(
        r"\[:(\w+):\]|[][\\&~|^]",
        lambda match: _CLASSES.get(match[1], r"\S") if match[1] else "\\" + match[0],
        source[1 + negated : -1],
    )
    return f"[{'^' * negated}{inside}]" if inside else re.escape(source)


def _translate(pattern: str) -> str:
    tokens, regex = _GLOB.findall(pattern), ""
    for place, token in enumerate(tokens):
        if len(token) > 2 and token[1] == "(" and token[0] != "[":
            choices = "|".join(map(_translate, token[2:-1].split("|")))
            if token[0] == "!":
                return rf"{regex}(?!(?:{choices}){(rest := _translate(''.join(tokens[place + 1 :])))}\Z).*{rest}"
            regex += f"(?:{choices}){token[0].strip('@')}"
        elif token[0] == "[" and len(token) > 1:
            regex += _bracket(token)
        else:
            regex += {"*": "\0", "?": "."}.get(token[0]) or re.escape(token[-1])
    # Inner stars never give back what they matched, or a pattern with many would take exponential time.
    first, *starred = regex.split("\0")
    return first + "".join(f"(?>.*?{piece})" for piece in starred[:-1]) + "".join(f".*{each}" for each in starred[-1:])


@lru_cache(maxsize=512)
def compile_glob(pattern: str, ignore_case: bool = False) -> re.Pattern[str]:
    try:
        return re.compile(_translate(pattern), re.DOTALL | (re.IGNORECASE if ignore_case else 0))
    except re.error:
        return re.compile(re.escape(pattern))


def compile_regex(pattern: str, extended: bool, ignore_case: bool = False) -> re.Pattern[str] | None:
    """None for one that Python cannot read, or that could run past any deadline."""

    def convert(match: re.Match[str]) -> str:
        token = match[0]
        if token[0] == "[":
            return _bracket(token.replace("[!", "[\0")).replace("\0", "!")
        if token in (r"\<", r"\>"):
            return r"\b"
        if extended or token[-1] not in "(){}|+?":
            return token
        return token[1:] or "\\" + token

    regex = re.sub(rf"\\.|{_BRACKET}|[(){{}}|+?]", convert, pattern)
    regex = re.sub(r"^(\^?)\*", r"\1\\*", regex)
    try:
        return None if _NESTED_REPEAT.search(regex) else re.compile(regex, re.IGNORECASE if ignore_case else 0)
    except (re.error, OverflowError):
        return None


def glob(disk: Overlay, cwd: str, pattern: str, *, hidden: bool = False, deep: bool = False) -> list[str]:
    """The matching paths, spelled as the pattern spells them."""

    def real(word: str) -> str:
        return disk.real(os.path.join(cwd, word), follow=True)

    found = [""]
    parts = pattern.split("/")
    for number, part in enumerate(parts, 1):
        end = "" if number == len(parts) else "/"
        if part == "**" and deep:
            below = [
                word + end
                for start in found
                for word, path in disk.walk(start, real(start), lambda name: hidden or name[0] != ".")
                if not end or disk.is_dir(path)
            ]
            found = found + below if end else below
        elif has_magic(part):
            regex, dots = compile_glob(part), hidden or part.startswith(".")
            names = [(start, name) for start in found for name in disk.names(real(start))]
            found = [start + name + end for start, name in names if regex.fullmatch(name) and (dots or name[0] != ".")]
        else:
            found = [start + re.sub(r"\\(.)", r"\1", part) + end for start in found]
    if has_magic(parts[-1]):
        return found
    exists = disk.exists if parts[-1] else disk.is_dir
    return [word for word in found if word and exists(disk.real(os.path.join(cwd, word)))]
