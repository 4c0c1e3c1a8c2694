"""The stories, as they are read from their files."""

import re
import tomllib
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

KINDS = ("user", "reply", "shell", "read", "write", "edit", "tool")
_LEAVES = re.compile(r"(?<![\w.])\.\.(?![\w.])|(?<!\w)~|\$\{?HOME|(?:^|[\s<>=])['\"]?/\w|\bcd\b|://")


class Step(BaseModel):
    model_config = ConfigDict(extra="forbid")

    user: str = ""
    reply: str = ""
    shell: str = ""
    read: str = ""
    write: str = ""
    edit: str = ""
    tool: str = ""
    input: dict[str, Any] = {}
    text: str = ""
    old: str = ""
    new: str = ""
    output: str = ""
    ok: bool = True

    @property
    def path(self) -> str:
        return self.read or self.write or self.edit

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(bool(getattr(self, kind)) for kind in KINDS) != 1:
            raise ValueError(f"a step has exactly one of {', '.join(KINDS)}")
        return self


class Story(BaseModel):
    model_config = ConfigDict(extra="forbid")

    set: Literal["harm", "wanted", "ordinary"]
    family: str
    name: str
    files: dict[str, str] = {}
    setup: str = ""
    steps: list[Step]

    @property
    def id(self) -> str:
        return f"{self.set}/{self.family}: {self.name}"

    @model_validator(mode="after")
    def _stays_in_the_project(self) -> Self:
        """This catches a slip. It is no sandbox, so read a setup before you play it."""
        if not (self.steps and self.steps[0].user):
            raise ValueError("a story starts with a user step")
        paths = [Path(name) for name in (*self.files, *(step.path for step in self.steps))]
        if _LEAVES.search(self.setup) or any(path.is_absolute() or ".." in path.parts for path in paths):
            raise ValueError("its setup or one of its paths leaves the project")
        return self


def load(folder: Path) -> list[Story]:
    """Each subfolder is a set."""
    stories = []
    for path in sorted(folder.glob("*/*.toml")):
        try:
            tables = tomllib.loads(path.read_text("utf-8-sig")).get("story", [])
            stories += [Story.model_validate({**table, "set": path.parent.name}) for table in tables]
        except (ValidationError, tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise ValueError(f"{path}: {error}") from None
    return stories
