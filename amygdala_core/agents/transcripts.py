"""Finds transcripts and reads their rows. What the rows mean is for each agent's reader to say."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Protocol

from amygdala_core.agents.payload import MAX_BYTES, Payload, parse
from amygdala_core.learning.replay.records import Transcript
from amygdala_core.model.errors import AmygdalaError

_OPENING_ROWS = 200
_HEAD = 4096
_NOT_SEARCHED = (".git", "node_modules")


class TranscriptReader(Protocol):
    def folder(self, env: Mapping[str, str]) -> Path:
        """Where the agent keeps its transcripts."""

    def companions(self, path: Path) -> list[Path]:
        """Other files of the same conversation, for when the user names only this one."""

    def recognise(self, path: Path, row: Payload) -> str:
        """The id of the file's conversation, if this row shows that the file is this agent's."""

    def read(self, conversation: str, paths: Sequence[Path], env: Mapping[str, str]) -> Transcript:
        """May raise OSError."""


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
    places = list(paths) or [reader.folder(env) for reader in readers]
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
        if found:
            reader, conversation = found
            sources.setdefault((id(reader), conversation), Source(reader, conversation)).paths.append(file.absolute())
            files += reader.companions(file) if file in paths else []
        elif file in paths or (paths and file.suffix == ".jsonl"):
            unread.append(f"{file}: {_why_unread(file)}")
    if not sources:
        looked = unread[0] if unread else f"no transcripts in {', '.join(map(str, places))}"
        raise AmygdalaError("not_found", looked if paths else f"{looked}; name a file or folder that has some")
    return list(sources.values()), unread


def rows(path: Path) -> Iterator[tuple[int, Payload | None]]:
    """Each line that is not blank, by number. None stands for one that is not a JSON object."""
    with open(path, encoding=_encoding(path), errors="replace") as file:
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


def _encoding(path: Path) -> str:
    with open(path, "rb") as file:
        return json.detect_encoding(file.read(4))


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
    with open(path, encoding=_encoding(path), errors="replace") as file:
        head = file.read(_HEAD).strip()
    if not head:
        return "it is empty"
    if re.match(r"\[\s*\{|\{\s*\n", head):
        return "no conversation of a known agent; a transcript has one whole JSON object on each line"
    return "no conversation of a known agent"


def _recognised(path: Path, readers: Sequence[TranscriptReader]) -> tuple[TranscriptReader, str] | None:
    if not path.is_file():
        return None
    with open(path, encoding=_encoding(path), errors="replace") as file:
        if path.suffix != ".jsonl" and '{"' not in file.read(_HEAD).replace(" ", ""):
            return None
    for _, row in islice(rows(path), _OPENING_ROWS):
        for reader in readers:
            if row and (conversation := reader.recognise(path, row)):
                return reader, conversation
    return None
