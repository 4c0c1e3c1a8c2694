"""Writes and removes our extension. A file of that name which is not ours is never touched."""

import json
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from amygdala_core.agents.adapter import Setup
from amygdala_core.agents.installed_file import InstalledFile
from amygdala_core.agents.pi.settings import extension_path
from amygdala_core.model.errors import AmygdalaError

_MARK = "// Amygdala's bridge for pi."
_SETUP = re.compile(r"^const SETUP = (.*);\r?$", re.MULTILINE)
# -E and -P keep the project's own modules from standing in for ours.
_LEDGER = (sys.executable, "-E", "-P", "-m", "amygdala_tui.cli.pi_tool")


def install(setup: Setup, hook: Sequence[str]) -> bool:
    """Returns whether the file changed."""
    from amygdala_core.agents.pi.tool import definition

    file = _file(setup)
    values = json.dumps({"hook": list(hook), "ledger": _LEDGER, "tool": definition()})
    text = _SETUP.sub(lambda _: f"const SETUP = {values};", Path(__file__).with_name("bridge.js").read_text("utf-8"))
    old = file.read().decode(errors="replace")
    if old == text:
        return False
    if old.strip() and _MARK not in old:
        raise AmygdalaError("conflict", f"{file.path} is another extension; rename it and install again")
    made = sum(not folder.exists() for folder in file.path.parents)
    file.write(text.encode())
    if made:
        file.keep_footprint({"made_folders": made})
    return True


def uninstall(setup: Setup) -> bool:
    """Returns whether there was a file of ours. Folders that the installation made go too, if they are empty."""
    file = _file(setup)
    if _MARK.encode() not in file.read():
        return False
    try:
        file.path.unlink()
    except OSError as error:
        raise AmygdalaError("storage", f"cannot remove {file.path}: {error.strerror}") from None
    with suppress(OSError, TypeError):
        made = file.footprint().get("made_folders", 0)
        file.drop_footprint()
        for folder in file.path.parents[:made]:
            folder.rmdir()
    return True


def hook(setup: Setup) -> list[str]:
    """The command line that the installed extension runs; empty if there is none."""
    text = _file(setup).read().decode(errors="replace")
    if _MARK not in text:
        return []
    try:
        return [str(word) for word in json.loads(_SETUP.findall(text)[0])["hook"]]
    except (ValueError, LookupError, TypeError):
        raise AmygdalaError("config", f"{extension_path(setup)} is damaged; install it again") from None


def wakes(setup: Setup) -> bool:
    return b"triggerTurn" in _file(setup).read()


def _file(setup: Setup) -> InstalledFile:
    return InstalledFile(extension_path(setup), setup.footprints, extension_path(setup))
