"""The one sanitiser. Every text from an agent, a user or a file passes through it before a terminal sees it."""

import unicodedata

_HIDDEN = frozenset({"Cc", "Cf", "Cs", "Co", "Cn", "Zl", "Zp"})
_BLANKS = frozenset("\u115f\u1160\u2800\u3164\uffa0")  # letters and symbols that draw nothing


def visible(text: str, *, lines: bool = False) -> str:
    """Turns control and format characters into code points that can be seen. The result is never markup."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(_shown(character, lines) for character in text)


def _shown(character: str, lines: bool) -> str:
    if character == "\n":
        return "\n" if lines else "⏎"
    if character == "\t":
        return "    " if lines else " "
    if character in _BLANKS or unicodedata.category(character) in _HIDDEN:
        return f"<U+{ord(character):04X}>"
    return character
