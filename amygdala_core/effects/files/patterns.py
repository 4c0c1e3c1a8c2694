"""Globs and POSIX regular expressions."""

import re
from functools import lru_cache

_MAGIC = re.compile(r"[*?]|^[^[\n]*+\[.+\]|[@+!]\(", re.MULTILINE)
_BRACKET = r"\[[!^]?\]?(?:\[:\w+:\]|[^\]]){0,256}\]"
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
