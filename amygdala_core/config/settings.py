"""The user's `config.toml`, and a project's `.amygdala.toml`, which can only tighten it."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar
from urllib.parse import urlsplit

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.config.home import Home
from amygdala_core.config.redaction import tokens_in
from amygdala_core.config.skills import Skills
from amygdala_core.config.text_files import decode, fault
from amygdala_core.model.errors import AmygdalaError

PROJECT_FILE = ".amygdala.toml"


class Mode(StrEnum):
    """From lax to strict."""

    OFF = "off"
    SHADOW = "shadow"
    ON = "on"

    def stricter(self, other: "Mode") -> "Mode":
        return other if self is Mode.OFF or other is Mode.ON else self


def _folded(value: object) -> object:
    if isinstance(value, bool):
        return "on" if value else "off"
    return value.strip().lower() if isinstance(value, str) else value


_AnyCase = BeforeValidator(_folded)


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Forbid(_Table):
    """A command, or a change to a path. Nothing lifts `[[forbid]]`, and `[[ask]]` waits for a person."""

    command: str = ""
    path: str = ""
    reason: str = ""

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if bool(self.command.strip()) == bool(self.path.strip()):
            raise ValueError("give either `command` or `path`")
        return self


class DoneSettings(_Table):
    """The commands that must pass after a change."""

    checks: tuple[str, ...] = ()

    @field_validator("checks", mode="before")
    @classmethod
    def _are_commands(cls, checks: object) -> tuple[str, ...]:
        if not isinstance(checks, list | tuple) or not all(isinstance(each, str) and each.strip() for each in checks):
            raise ValueError('give a list of commands, such as ["make check"]')
        if len(checks) > 20 or any(len(each) > 500 for each in checks):
            raise ValueError("give at most 20 commands, each of at most 500 characters")
        return tuple(dict.fromkeys(each.strip() for each in checks))


class Copies(_Table):
    step_mb: float = Field(default=200, ge=0)
    total_mb: float = Field(default=2000, ge=0)
    days: float = Field(default=7, gt=0)


class _Server(_Table):
    """The address has no default, so nothing is sent to a place that the user did not name."""

    url: str
    key_variable: str = ""  # empty for a server that needs no key

    @field_validator("url")
    @classmethod
    def _is_base_address(cls, url: str) -> str:
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("give an address that starts with http:// or https://")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("give the address alone, with no login or query")
        return parts.geturl().rstrip("/")

    @field_validator("key_variable")
    @classmethod
    def _is_a_name(cls, name: str) -> str:
        if name and (not name.isidentifier() or tokens_in(name)):
            raise ValueError("give the name of an environment variable, not the key")
        return name

    def key_in(self, env: Mapping[str, str]) -> str | None:
        """Empty if none is needed, and None if the variable holds none."""
        key = env.get(self.key_variable, "").strip()
        return key if not self.key_variable or re.fullmatch(r"[!-~]+", key) else None


class JudgeSettings(_Server):
    """A server at `url`, or the headless command of an `agent`."""

    url: str = ""
    api: Annotated[Literal["jev", "openai", "anthropic"], _AnyCase] = "jev"
    agent: Annotated[str, _AnyCase] = ""
    model: str = Field(min_length=1, max_length=200)
    deadline: float = Field(default=20, gt=0, le=60)  # seconds
    may_release: bool = False

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        if "agent" in given:
            if clash := {"url", "api", "key_variable"}.intersection(given):
                raise ValueError(f"an agent uses its own login, so give no `{min(clash)}` beside `agent`")
            return given
        if _folded(given.get("api", "jev")) != "jev":
            return {"url": ""} | given
        url = re.sub(r"/v1(/systemone)?/*$", "", str(given.get("url", "")).strip())  # the SDK adds these
        return {"model": "jev-latest", "key_variable": "TYPESAFE_API_KEY", "deadline": 2} | given | {"url": url}

    @field_validator("agent")
    @classmethod
    def _runs_headless(cls, agent: str) -> str:
        if agent not in (able := [name for name, each in LAYOUTS.items() if each.headless]):
            raise ValueError(f"give {' or '.join(able)}")
        return agent

    @property
    def is_jev(self) -> bool:
        return self.api == "jev" and not self.agent

    @property
    def place(self) -> str:
        return self.url or self.agent


class SecondReaderSettings(_Server):
    """A stronger model behind a chat endpoint."""

    api: Annotated[Literal["openai", "anthropic"], _AnyCase] = "openai"
    model: str = Field(min_length=1, max_length=200)
    daily_cap: int = Field(default=50, ge=0)  # requests
    deadline: float = Field(default=60, gt=0, le=600)  # seconds


class NtfySettings(_Server):
    topic: str
    key_variable: str = Field(default="", validation_alias=AliasChoices("token_variable", "key_variable"))
    release_severe: bool = False
    answer_minutes: float = Field(default=720, gt=0, le=10_080)

    @field_validator("topic")
    @classmethod
    def _is_a_topic(cls, topic: str) -> str:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,56}", topic := topic.strip()):  # ntfy takes 64, for `answers` too
            raise ValueError("give the topic's name alone: up to 56 letters, digits, - and _")
        return topic

    @property
    def answers(self) -> str:
        """The topic that buttons post to."""
        return f"{self.topic}-answers"


class ProjectSettings(_Table):
    version: Literal[1] = 1
    checks: dict[str, Annotated[Mode, _AnyCase]] = {}
    forbid: tuple[Forbid, ...] = ()
    catalog: tuple[dict[str, Any], ...] = ()
    done: DoneSettings = DoneSettings()
    asking: tuple[Forbid, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _with_asking(cls, given: object) -> object:
        """`[[ask]]` shares its name with the switch `ask`. A file that has the switch writes `[[asking]]`."""
        if isinstance(given, dict) and isinstance(given.get("ask"), list | dict):
            rules = [*_tables(given["ask"]), *_tables(given.get("asking"))]
            return {key: value for key, value in given.items() if key != "ask"} | {"asking": rules or given["ask"]}
        return given


class Settings(ProjectSettings):
    mode: Annotated[Literal["on", "shadow"], _AnyCase] = "on"
    wait_seconds: float = Field(default=120, ge=0, le=3600)
    ask: bool = False
    copies: Copies = Copies()
    skills: Skills = Skills()
    judge: JudgeSettings | None = None
    second_reader: SecondReaderSettings | None = None
    theme: Annotated[str, _AnyCase] = "dark"
    bell: bool = True
    notify: str | tuple[str, ...] = ""
    ntfy: NtfySettings | None = None
    away_minutes: float = Field(default=3, ge=0)
    keys: dict[str, str] = {}

    @field_validator("done")
    @classmethod
    def _is_for_projects(cls, done: DoneSettings) -> DoneSettings:
        if done.checks:
            raise ValueError(f"this belongs in a project's {PROJECT_FILE}")
        return done


def user_settings(home: Home) -> Settings:
    return _load(home.settings, Settings)


def project_settings(project: str) -> ProjectSettings:
    return _load(Path(project, PROJECT_FILE), ProjectSettings)


def sound_rules(path: Path) -> ProjectSettings:
    """The prohibitions and catalog entries that can still be read from a broken file."""
    rules: dict[str, list[Forbid]] = {"forbid": [], "ask": [], "asking": []}
    catalog = []
    for part in _sound_parts(path):
        catalog += _tables(part.get("catalog"))
        for kind, table in ((name, each) for name in rules for each in _tables(part.get(name))):
            with suppress(ValidationError):
                rules[kind].append(Forbid.model_validate({k: table[k] for k in Forbid.model_fields if k in table}))
    asking = (*rules["ask"], *rules["asking"])
    return ProjectSettings(forbid=tuple(rules["forbid"]), asking=asking, catalog=tuple(catalog))


def _sound_parts(path: Path) -> Iterator[dict[str, Any]]:
    """The whole file if it is TOML, or else each of its tables that is."""
    with suppress(OSError, UnicodeDecodeError, RecursionError):
        text = _text(path)
        try:
            yield tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            for part in re.split(r"(?m)^(?=[ \t]*\[(?!\[?catalog\.)|```)", text):
                with suppress(tomllib.TOMLDecodeError):
                    yield tomllib.loads(part)


def _tables(value: object) -> list[dict[str, Any]]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _text(path: Path) -> str:
    return re.sub(r"\r+\n?", "\n", decode(path.read_bytes()))


_Shape = TypeVar("_Shape", bound=ProjectSettings)


def _load(path: Path, shape: type[_Shape]) -> _Shape:
    try:
        status = os.stat(path)
        loaded = _parse(path, shape, (status.st_ino, status.st_ctime_ns, status.st_size))
    except (FileNotFoundError, NotADirectoryError):
        loaded = _defaults(shape)
    except OSError as error:
        raise AmygdalaError("config", f"{path}: {error.strerror}") from None
    assert isinstance(loaded, shape)
    return loaded


@lru_cache
def _defaults(shape: type[ProjectSettings]) -> ProjectSettings:
    return shape()


@lru_cache(maxsize=64)
def _parse(path: Path, shape: type[ProjectSettings], _version: object) -> ProjectSettings:
    try:
        text = _text(path)
        return shape.model_validate(tomllib.loads(text))
    except UnicodeDecodeError as error:
        cause = fault(error)
    except tomllib.TOMLDecodeError as error:
        cause = f"not valid TOML: {fault(error, text)}"
    except RecursionError:
        cause = "it is nested too deeply"
    except ValidationError as error:
        first = error.errors()[0]
        key, cause = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        if first["type"] == "extra_forbidden":
            personal = key in Settings.model_fields
            cause = "a project can only tighten, so this belongs in config.toml" if personal else "unknown setting"
        if entry := re.fullmatch(r"(forbid|catalog|ask)(?:ing)?\.(\d+)\.?(.*)", key):
            key = f"[[{entry[1]}]] entry {int(entry[2]) + 1}: {entry[3]}".removesuffix(": ")
        cause = f"{key}: {cause}"
    raise AmygdalaError("config", f"{path}: {cause}")
