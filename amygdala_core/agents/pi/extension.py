"""Writes and removes our extension. A file of that name which is not ours is never touched."""

import hashlib
import json
import os
import re
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from amygdala_core.agents.adapter import Setup
from amygdala_core.agents.pi.settings import extension_path
from amygdala_core.config.text_files import write_atomically
from amygdala_core.model.errors import AmygdalaError

_MARK = "// Amygdala's bridge for pi."
_SETUP = re.compile(r"^const SETUP = (.*);\r?$", re.MULTILINE)
# -E and -P keep the project's own modules from standing in for ours.
_LEDGER = (sys.executable, "-E", "-P", "-m", "amygdala_tui.cli.pi_tool")


def install(setup: Setup, hook: Sequence[str]) -> bool:
    """Returns whether the file changed."""
    from amygdala_core.agents.pi.tool import definition

    path = extension_path(setup)
    values = json.dumps({"hook": list(hook), "ledger": _LEDGER, "tool": definition()})
    text = _SETUP.sub(lambda _: f"const SETUP = {values};", Path(__file__).with_name("bridge.js").read_text("utf-8"))
    old = _read(path)
    if old == text:
        return False
    if old.strip() and _MARK not in old:
        raise AmygdalaError("conflict", f"{path} is another extension; rename it and install again")
    made = sum(not folder.exists() for folder in path.parents)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o600
        if not mode & stat.S_IWUSR:
            raise AmygdalaError("storage", f"{path} is read-only; it is unchanged")
        write_atomically(path, text.encode(), mode)
    except OSError as error:
        raise AmygdalaError("storage", f"cannot write {path}: {error.strerror}") from None
    if made:
        with suppress(OSError):  # without a receipt, uninstall only leaves empty folders behind
            for folder in setup.receipts.parent, setup.receipts:
                folder.mkdir(0o700, parents=True, exist_ok=True)
            write_atomically(_receipt(setup), json.dumps({"made_folders": made}).encode())
    return True


def uninstall(setup: Setup) -> bool:
    """Returns whether there was a file of ours. Folders that the installation made go too, if they are empty."""
    path = extension_path(setup)
    if _MARK not in _read(path):
        return False
    try:
        path.unlink()
    except OSError as error:
        raise AmygdalaError("storage", f"cannot remove {path}: {error.strerror}") from None
    with suppress(OSError, ValueError, KeyError, TypeError):
        made = json.loads(_receipt(setup).read_bytes())["made_folders"]
        _receipt(setup).unlink()
        for folder in path.parents[:made]:
            folder.rmdir()
    return True


def hook(setup: Setup) -> list[str]:
    """The command line that the installed extension runs; empty if there is none."""
    path = extension_path(setup)
    text = _read(path)
    if _MARK not in text:
        return []
    try:
        return [str(word) for word in json.loads(_SETUP.findall(text)[0])["hook"]]
    except (ValueError, LookupError, TypeError):
        raise AmygdalaError("config", f"{path} is damaged; install it again") from None


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace") if path.exists() else ""
    except OSError as error:
        raise AmygdalaError("storage", f"cannot read {path}: {error.strerror}") from None


def _receipt(setup: Setup) -> Path:
    digest = hashlib.sha256(os.fsencode(extension_path(setup))).hexdigest()
    return setup.receipts / f"{digest[:16]}.json"
