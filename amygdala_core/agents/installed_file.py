"""A file that an installer changes, and its footprint: what the file itself cannot tell us at uninstall."""

import hashlib
import json
import os
import stat
from contextlib import suppress
from pathlib import Path

from amygdala_core.agents.payload import Payload, decoded
from amygdala_core.config.text_files import write_atomically
from amygdala_core.model.errors import AmygdalaError


class InstalledFile:
    def __init__(self, path: Path, footprints: Path, known_as: str | Path) -> None:
        self.path = path
        self._footprint = footprints / f"{hashlib.sha256(os.fsencode(known_as)).hexdigest()[:16]}.json"

    def read(self) -> bytes:
        try:
            return self.path.read_bytes() if self.path.exists() else b""
        except OSError as error:
            raise AmygdalaError("storage", f"cannot read {self.path}: {error.strerror}") from None

    def write(self, data: bytes) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            mode = stat.S_IMODE(self.path.stat().st_mode) if self.path.exists() else 0o600
            if not mode & stat.S_IWUSR:
                raise AmygdalaError("storage", f"{self.path} is read-only; it is unchanged")
            write_atomically(self.path, data, mode)
        except OSError as error:
            raise AmygdalaError("storage", f"cannot write {self.path}: {error.strerror}") from None

    def footprint(self) -> Payload:
        with suppress(OSError):
            return decoded(self._footprint.read_bytes())
        return {}

    def keep_footprint(self, values: Payload) -> None:
        with suppress(OSError):  # without a footprint, uninstall only leaves an empty file or folder behind
            for folder in self._footprint.parent.parent, self._footprint.parent:
                folder.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(self._footprint, json.dumps(values).encode())

    def drop_footprint(self) -> None:
        with suppress(OSError):
            self._footprint.unlink()
