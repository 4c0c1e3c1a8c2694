"""Text that passes through pipes and files."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from amygdala_core.effects.invocation import unknown

Lazy = Callable[[], str | None]  # text that is worked out on demand; None if it cannot be

# In a pipe NUL separates names, so there a private character marks an unknown part.
_MARK = "\U0010fffd"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "v": "\v"}
_ESCAPE = re.compile(r"\\(?:(0[0-7]{0,3}|[0-7]{1,3})|x([0-9a-fA-F]{1,2})|u([0-9a-cA-C][0-9a-fA-F]{3})|(.))", re.DOTALL)
_FIELD = re.compile(r"(%[-0 #+]*\d{0,3}(?:\.\d{0,3})?.)")


def nothing_known() -> None:
    return None


def joined(texts: Sequence[Lazy]) -> Lazy:
    def whole() -> str | None:
        pieces = []
        for text in texts:
            if (piece := text()) is None:
                return None
            pieces.append(piece)
        return "".join(pieces)

    return whole


def to_stream(word: str) -> str:
    return word.replace(unknown(""), _MARK)


def from_stream(text: str) -> str:
    return text.replace(_MARK, unknown(""))


def known_text(text: str | None) -> str | None:
    return None if text is None or _MARK in text else text


def as_settings(variables: Mapping[str, str]) -> Lazy:
    """What `env` prints."""
    return lambda: as_text(f"{name}={to_stream(value)}" for name, value in variables.items())


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def as_text(lines: Iterable[str], end: str = "\n") -> str:
    return "".join(line + end for line in lines)


def unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        if match[4] is None:
            return chr(int(match[1], 8) if match[1] else int(match[2] or match[3], 16))
        return match[4] if match[4] in "\\'\"" else _ESCAPES.get(match[4], match[0])

    return _ESCAPE.sub(character, text)


def formatted(template: str, words: Sequence[str]) -> str | None:
    """What `printf` prints."""
    pieces, rest, output = _FIELD.split(to_stream(template)), [to_stream(word) for word in reversed(words)], []
    while True:
        count = len(rest)
        for number, piece in enumerate(pieces):
            if not number % 2 or piece == "%%":
                output.append("%" if piece == "%%" else unescape(piece))
                continue
            value = rest.pop() if rest else ""
            if piece[-1] in "sb":
                output.append((piece[:-1] + "s") % (unescape(value) if piece[-1] == "b" else value))
            elif piece[-1] in "di" and re.fullmatch(r"-?\d{1,18}", value):
                output.append(piece % int(value))
            else:
                return None
        if len(rest) in (0, count):
            return "".join(output)
