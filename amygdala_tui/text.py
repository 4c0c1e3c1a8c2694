"""Plain text for the app and the command line. Anyone else's text passes `visible` before a terminal sees it."""

import re
import unicodedata
from pathlib import Path, PurePath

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


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def short_path(path: str) -> str:
    home = str(Path.home())
    return "~" + path.removeprefix(home) if path == home or path.startswith(home + "/") else path


def short_command(command: str) -> str:
    """Writes `~` in a leading `cd`, unless the folder is quoted and the shell would not expand it."""
    return "cd " + short_path(command.removeprefix("cd ")) if command.startswith("cd ") else command


def short_id(id: str) -> str:
    """A team's id without its journal's tag, for a row."""
    return re.sub(r"(@[\w.-]+):\w+$", r"\1", id)


def place_name(project: str, machine: str) -> str:
    return f"{folder_name(project)} on {machine}" if machine else folder_name(project)


def folder_name(path: str) -> str:
    return PurePath(path).name or path
