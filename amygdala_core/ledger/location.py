"""Where ledgers are. Nothing here creates a file."""

import os
from collections.abc import Mapping
from pathlib import Path

IN_PROJECT = Path(".pi", "amygdala", "amygdala.json")


def locate(cwd: str | Path, env: Mapping[str, str]) -> Path:
    """`AMYGDALA_PATH`, else the nearest ledger up to the git root, else where a new one would go.

    A linked worktree that has no ledger of its own uses that of the main one.
    """
    start = Path(os.path.abspath(cwd))
    if named := env.get("AMYGDALA_PATH", "").strip():
        return Path(os.path.abspath(start / _expand(named, env)))
    for folder in (start, *start.parents):
        if os.path.exists(folder / IN_PROJECT) or os.path.isdir(folder / ".git"):
            return folder / IN_PROJECT
        if os.path.exists(folder / ".git"):  # a linked worktree or a submodule
            from amygdala_core.world.repository import main_worktree  # the package takes a moment to import

            return main_worktree(str(folder)) / IN_PROJECT
    return start / IN_PROJECT


def nervous_ledgers(env: Mapping[str, str]) -> list[Path]:
    """The ledgers that newer NERVous releases keep outside their projects."""
    root = _expand(env.get("NERVOUS_STATE_ROOT", "").strip() or "~/.pi/nervous", env)
    try:
        return sorted(path for path in root.absolute().glob("*/*/amygdala/amygdala.json") if os.path.isfile(path))
    except OSError:
        return []


def _expand(path: str, env: Mapping[str, str]) -> Path:
    """`~` is the caller's home, which need not be this process's."""
    if env.get("HOME") and (path == "~" or path.startswith("~/")):
        return Path(env["HOME"] + path[1:])
    return Path(os.path.expanduser(path))
