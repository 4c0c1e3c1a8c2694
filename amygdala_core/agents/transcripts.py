"""Finds transcripts and reads their rows. What the rows mean is for each agent's reader to say."""

import json
import os
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import TextIO

from amygdala_core.agents.payload import MAX_BYTES, Payload, malformed, parse
from amygdala_core.config.agent_layouts import Layout
from amygdala_core.learning.replay.records import Moment, Transcript
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Event

_OPENING_ROWS = 200
_HEAD = 4096
_NOT_SEARCHED = (".git", "node_modules")


Translate = Callable[[Payload, Mapping[str, str]], Event | None]


class FileReading(ABC):
    """One file of a conversation, as it turns back into the events that the agent's hooks would have sent."""

    def __init__(
        self, path: Path, conversation: str, env: Mapping[str, str], translate: Translate, seen: set[str]
    ) -> None:
        self.skipped, self.malformed = Counter[str](), 0
        self._path, self._conversation, self._env, self._translate = path, conversation, env, translate
        self._seen = seen  # the rows of the conversation's other files too, which a fork copies
        self._moments: list[Moment | None] = []
        self._calls: dict[str, tuple[int, Payload]] = {}  # those without a result yet, with their place in `_moments`
        self._reply: Moment | None = None  # the turn's last text so far
        self._again = False
        self._at, self._line, self._cwd = 0.0, 0, ""
        self._start()

    def read(self) -> list[Moment]:
        for line, row in self._rows():
            self._line = line
            try:
                if row is None:
                    raise malformed("is not JSON")
                self._take(row)
            except AmygdalaError:
                self.malformed += 1
        self._end_turn()
        moments = [moment for moment in self._moments if moment]
        start = next((moment.at for moment in moments if moment.at), None) or self._path.stat().st_mtime
        return [moment if moment.at else replace(moment, at=start) for moment in moments]

    @abstractmethod
    def _start(self) -> None:
        """Sets up what else the reading has to remember."""

    @abstractmethod
    def _take(self, row: Payload) -> None:
        """Raises AmygdalaError for a malformed row."""

    def _rows(self) -> Iterator[tuple[int, Payload | None]]:
        return rows(self._path)

    def _is_repeat(self, key: str) -> bool:
        repeat = bool(key) and key in self._seen
        self._seen.add(key)
        return repeat

    def _skip(self, kind: str) -> None:
        self.skipped[kind[:40] or "untyped"] += 1

    def _advance(self, row: Payload) -> None:
        self._at = max(self._at, time_of(row.get("timestamp")) or 0.0)  # within a file, the order of rows decides

    def _moment_of(self, payload: Payload, key: str) -> Moment:
        event = self._translate(payload, self._env)
        assert event is not None
        return Moment(self._at, event, key, self._line)

    def _hook(self, name: str, fields: Payload, key: str) -> Moment:
        """For an agent that follows `hook_protocol`."""
        common = {"session_id": self._conversation, "transcript_path": str(self._path), "cwd": self._cwd}
        return self._moment_of({"hook_event_name": name, **common, **fields}, key)

    def _open_call(self, key: str, call: Payload, before: Moment) -> None:
        self._calls[key] = len(self._moments), call
        self._moments.append(before)

    def _turn_down(self, key: str) -> None:
        index, _ = self._calls.pop(key)
        self._moments[index] = (before := self._moments[index]) and replace(before, ran=False)

    def _withdraw(self, key: str) -> None:
        """For a call that was invalid or cancelled, so that no hook heard of it."""
        self._moments[self._calls.pop(key)[0]] = None

    def _end_turn(self) -> None:
        self._moments.append(self._reply)
        self._reply = None


class TranscriptReader(ABC):
    reading: type[FileReading]

    def __init__(self, layout: Layout, translate: Translate) -> None:
        self._layout, self._translate = layout, translate

    def folder(self, env: Mapping[str, str]) -> Path:
        """Where the agent keeps its transcripts."""
        return self._layout.user(env) / self._layout.transcripts

    def places(self, env: Mapping[str, str]) -> list[Path]:
        """The folders and files that replay reads when the user names none."""
        return [self.folder(env)]

    def companions(self, path: Path) -> list[Path]:
        """Other files of the same conversation, for when the user names only this one."""
        return []

    @abstractmethod
    def recognise(self, path: Path, row: Payload) -> str:
        """The id of the file's conversation, if this row shows that the file is this agent's."""

    def in_database(self, path: Path) -> list[str]:
        """The ids of the conversations in an SQLite file, if it is this agent's. May raise OSError."""
        return []

    def read(self, conversation: str, paths: Sequence[Path], env: Mapping[str, str]) -> Transcript:
        """May raise OSError."""
        seen: set[str] = set()
        files = [self.reading(path, conversation, env, self._translate, seen) for path in paths]
        moments = sorted((moment for file in files for moment in file.read()), key=lambda moment: moment.at)
        return Transcript(moments, sum((f.skipped for f in files), Counter[str]()), sum(f.malformed for f in files))


@dataclass(frozen=True)
class Source:
    """The files of one conversation."""

    reader: TranscriptReader
    conversation: str
    paths: list[Path] = field(default_factory=list)


def find(
    paths: Sequence[Path], readers: Sequence[TranscriptReader], env: Mapping[str, str]
) -> tuple[list[Source], list[str]]:
    """The conversations in the paths, or with none in the agents' own folders, and the files that were not read."""
    for path in paths:
        if not path.exists():
            raise AmygdalaError("not_found", f"{path}: no such file or folder")
    places = list(paths) or [place for reader in readers for place in reader.places(env)]
    sources: dict[tuple[int, str], Source] = {}
    unread: list[str] = []
    seen: set[str] = set()
    files = [file for place in places if place.exists() for file in _files(place, unread)]
    for file in files:  # grows by the companions
        if (real := os.path.realpath(file)) in seen:
            continue
        seen.add(real)
        try:
            found = _recognised(file, readers)
        except OSError as error:
            unread.append(f"{file}: {error.strerror}")
            continue
        for reader, conversation in found:
            sources.setdefault((id(reader), conversation), Source(reader, conversation)).paths.append(file.absolute())
            files += reader.companions(file) if file in paths else []
        if not found and (file in paths or (paths and file.suffix == ".jsonl")):
            unread.append(f"{file}: {_why_unread(file)}")
    if not sources:
        looked = unread[0] if unread else f"no transcripts in {', '.join(map(str, places))}"
        raise AmygdalaError("not_found", looked if paths else f"{looked}; name a file or folder that has some")
    return list(sources.values()), unread


def rows(path: Path) -> Iterator[tuple[int, Payload | None]]:
    """Each line that is not blank, by number. None stands for one that is not a JSON object."""
    with _opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_BYTES), ""), 1):
            if text := line.strip().strip("\ufeff\0\x1a"):
                try:
                    yield number, parse(text.encode())
                except AmygdalaError:
                    yield number, None


def time_of(value: object) -> float | None:
    """An ISO time, in UTC unless it says otherwise."""
    try:
        moment = datetime.fromisoformat(value) if isinstance(value, str) else None
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment and 1970 < moment.year < 9999 else None


def _opened(path: Path) -> TextIO:
    with open(path, "rb") as file:
        return open(path, encoding=json.detect_encoding(file.read(4)), errors="replace")


def _files(place: Path, unread: list[str]) -> Iterator[Path]:
    if not place.is_dir():
        yield place
        return
    for folder, folders, names in os.walk(place, onerror=lambda e: unread.append(f"{e.filename}: {e.strerror}")):
        folders[:] = sorted(name for name in folders if name not in _NOT_SEARCHED)
        yield from (Path(folder, name) for name in sorted(names))


def _why_unread(path: Path) -> str:
    if not path.is_file():
        return "not a regular file"
    with _opened(path) as file:
        head = file.read(_HEAD).strip()
    if not head:
        return "it is empty"
    if re.match(r"\[\s*\{|\{\s*\n", head):
        return "no conversation of a known agent; a transcript has one whole JSON object on each line"
    return "no conversation of a known agent"


def _recognised(path: Path, readers: Sequence[TranscriptReader]) -> list[tuple[TranscriptReader, str]]:
    if not path.is_file():
        return []
    with _opened(path) as file:
        head = file.read(_HEAD)
    if head.startswith("SQLite format 3\0"):
        return [(reader, conversation) for reader in readers for conversation in reader.in_database(path)]
    if path.suffix != ".jsonl" and '{"' not in head.replace(" ", ""):
        return []
    for _, row in islice(rows(path), _OPENING_ROWS):
        for reader in readers:
            if row and (conversation := reader.recognise(path, row)):
                return [(reader, conversation)]
    return []
