"""Every key of the app. Bindings, the footer, the help and the palette are all made from `keys.toml`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from textual.binding import Binding, BindingType
from textual.keys import key_to_character


@dataclass(frozen=True)
class Action:
    id: str  # `scope.name`, as the settings spell it
    keys: str
    label: str  # for the footer
    help: str
    palette: bool = True

    @property
    def scope(self) -> str:
        return self.id.partition(".")[0]

    @property
    def name(self) -> str:
        """The widget that binds its scope has an `action_` method of this name."""
        return self.id.partition(".")[2]


_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
SCOPES: dict[str, str] = {scope: table["title"] for scope, table in _TABLE.items()}
ACTIONS = [Action(f"{scope}.{name}", **each) for scope in _TABLE for name, each in _TABLE[scope]["actions"].items()]
BY_ID = {action.id: action for action in ACTIONS}

_SHORT = {
    "escape": "esc",
    "down": "↓",
    "up": "↑",
    "left": "←",
    "right": "→",
    "pagedown": "pgdn",
    "pageup": "pgup",
    "space": "space",
}


def binding(action_id: str, action: str = "", *, priority: bool = True) -> Binding:
    """Priority keeps keys in order, so that what is typed right after `x` reaches the dialog that `x` opens."""
    known = BY_ID[action_id]
    return Binding(known.keys, action or known.name, known.help, show=False, priority=priority, id=known.id)


def bindings(scope: str) -> list[BindingType]:
    return [binding(action.id) for action in ACTIONS if action.scope == scope]


class Keymap:
    """The table with the user's changes. One that cannot apply is left out, and named in `problems`."""

    def __init__(self, wanted: Mapping[str, str]) -> None:
        self.changes: dict[str, str] = {}
        self.problems: list[str] = []
        for action_id, keys in wanted.items():
            names = [key.strip() for key in keys.split(",")]
            if action_id not in BY_ID:
                self.problems.append(f"keys: no action is called {action_id}; the help lists the ids")
            elif not all(names):
                self.problems.append(f"keys: {action_id} has an empty key")
            elif action_id == "dialog.confirm" and {"enter", "ctrl+m", "return"} & set(names):
                self.problems.append("keys: dialog.confirm cannot be Enter, which is too easy to press by accident")
            else:
                self.changes[action_id] = ",".join(names)

    def all(self, action_id: str) -> list[str]:
        """An action's keys, as a person reads them."""
        keys = self.changes.get(action_id, BY_ID[action_id].keys).split(",")
        return [_SHORT.get(key) or _printable(key) for key in keys]

    def __getitem__(self, action_id: str) -> str:
        return self.all(action_id)[0]


def _printable(key: str) -> str:
    character = key_to_character(key)
    return character if character and character.isprintable() else key
