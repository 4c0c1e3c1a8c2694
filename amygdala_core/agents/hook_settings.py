"""Our entries in a settings file of the shape `{"hooks": {EVENT: [{"hooks": [HANDLER]}]}}`, which agents share."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from amygdala_core.agents.installed_file import InstalledFile
from amygdala_core.agents.payload import optional, record
from amygdala_core.config import json_text
from amygdala_core.config.text_files import decode, fault
from amygdala_core.model.errors import AmygdalaError

Handler = Mapping[str, object]

_OURS = re.compile(r"amygdala_core/service/client\.py|(?:^|[/\s])amygdala['\"]? hook [a-z]")


@dataclass(frozen=True)
class _Footprint:
    """It has none of the user's settings, which may hold keys."""

    made_file: bool = False
    made_folder: int = 0  # how many of the folders above it
    blank: str | None = None  # the file's text, if that was only white space
    empty: dict[str, str] = field(default_factory=dict)  # containers that were there but empty, and their white space


class HookSettings(InstalledFile):
    """Raises AmygdalaError for a file that it cannot read, which is then never written.

    `comments` says that the agent allows them. `switches` are the keys in "hooks" that name no event.
    """

    def __init__(self, path: Path, footprints: Path, *, comments: bool = False, switches: tuple[str, ...] = ()) -> None:
        super().__init__(path, footprints, os.path.realpath(path))
        data = self.read()
        try:
            # The byte order mark is set aside and written back, so the file keeps its encoding and byte order.
            self._text = decode(data)
            self._mark = data[: len("".encode(json.detect_encoding(data)))] if self._text else b""
            self._codec = json.detect_encoding(data.removeprefix(self._mark))
            loads = json_text.loads if comments else json.loads
            self.values = loads(self._text) if self._text.strip() else {}
        except (ValueError, RecursionError) as error:
            raise AmygdalaError("config", f"{path} is not valid JSON ({fault(error)}); it is unchanged") from None
        if problem := _shape_problem(self.values, switches):
            raise AmygdalaError("config", f"in {path}, {problem}; the file is unchanged")

    def install(self, handlers: Mapping[str, list[Handler]]) -> bool:
        """Returns whether the file changed."""
        hooks = self.values.get("hooks", {})
        ours = _ours(self._text)
        present = [(event, hooks[event][group]) for event, group in {place[:2] for place in ours}]
        if len(present) == len(handlers) and dict(present) == {e: {"hooks": h} for e, h in handlers.items()}:
            return False
        missing = sum(not folder.exists() for folder in self.path.parents)
        earlier = self._read_footprint() if ours else _Footprint(not self.path.exists(), missing)
        text = _without_ours(self._text, earlier)
        blank = earlier.blank if text.strip() else text
        text = text if text.strip() else "{}\n"
        empty = {"/".join(route): json_text.inside(text, route) for route in _empty_containers(text)}
        empty = {route: space for route, space in empty.items() if not space.strip()}  # comments stay in the file
        if "hooks" not in json_text.loads(text):
            text = json_text.append(text, (), {}, "hooks")
        for event, group in handlers.items():
            if event in json_text.loads(text)["hooks"]:
                text = json_text.append(text, ("hooks", event), {"hooks": group})
            else:
                text = json_text.append(text, ("hooks",), [{"hooks": group}], event)
        self._write(text)
        self.keep_footprint(asdict(_Footprint(earlier.made_file, earlier.made_folder, blank, empty)))
        return True

    def uninstall(self) -> bool:
        """Returns whether the file changed."""
        if not _ours(self._text):
            return False
        footprint = self._read_footprint()
        text = _without_ours(self._text, footprint)
        if json_text.loads(text) or json_text.has_comments(text):
            self._write(text)
        elif footprint.made_file:
            self.path.resolve().unlink()
            with suppress(OSError, TypeError):
                for folder in self.path.parents[: footprint.made_folder]:
                    folder.rmdir()
        else:
            self._write(text if footprint.blank is None else footprint.blank)
        self.drop_footprint()
        return True

    def commands(self, event: str) -> list[str]:
        """Our command lines for one event."""
        found = (place for place in _ours(self._text) if place[0] == event)
        return [self.values["hooks"][event][group]["hooks"][index]["command"] for _, group, index in found]

    def _read_footprint(self) -> _Footprint:
        try:
            return _Footprint(**self.footprint())
        except TypeError:
            return _Footprint()

    def _write(self, text: str) -> None:
        self.write(self._mark + text.encode(self._codec))


def _shape_problem(values: Any, switches: tuple[str, ...]) -> str:
    if not isinstance(values, dict):
        return "the settings are not a JSON object"
    hooks = values.get("hooks", {})
    if not isinstance(hooks, dict):
        return '"hooks" is not an object'
    events = (event for event in hooks if event not in switches)
    return next((f'"hooks.{event}" is not a list' for event in events if not isinstance(hooks[event], list)), "")


def _ours(text: str) -> list[tuple[str, int, int]]:
    """The event, the group's index and the handler's index of each hook that runs us."""
    return [
        (event, group_index, index)
        for event, groups in json_text.loads(text.strip() or "{}").get("hooks", {}).items()
        if isinstance(groups, list)
        for group_index, group in enumerate(groups)
        if isinstance(handlers := record(group).get("hooks"), list)
        for index, handler in enumerate(handlers)
        if _OURS.search(optional(record(handler), "command"))
    ]


def _empty_containers(text: str) -> list[tuple[str, ...]]:
    values = json_text.loads(text)
    if "hooks" not in values:
        return [] if values else [()]
    return [("hooks", event) for event, groups in values["hooks"].items() if groups == []] + (
        [] if values["hooks"] else [("hooks",)]
    )


def _without_ours(text: str, footprint: _Footprint) -> str:
    """Also takes out each container that this empties, unless the user had it before."""
    for event, group, index in reversed(_ours(text)):
        route: json_text.Route = ("hooks", event, group, "hooks", index)
        text = json_text.remove(text, route)
        if json_text.inside(text, route[:-1]):
            continue
        text = json_text.remove(text, route[:3])
        for container in ("hooks", event), ("hooks",), ():
            if json_text.inside(text, container):
                break
            space = footprint.empty.get("/".join(container))
            if space is not None or not container:
                text = json_text.with_inside(text, container, space or "")
                break
            text = json_text.remove(text, container)
    return text
