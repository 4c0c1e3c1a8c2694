"""The demo's own home folder, state and project."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from amygdala_core import service
from amygdala_core.config.home import Home
from amygdala_core.model.errors import AmygdalaError

_INHERITED = ("PATH", "LANG", "LC_", "TZ", "TERM", "COLOR", "NO_COLOR", "TMUX", "TMPDIR", "USER", "LOGNAME", "LD_")
_CART = "def total(prices):\n    return sum(prices)\n"
_COMMITTED = {
    "README.md": "# Shop\n",
    "src/cart.py": _CART,
    "tools/tidy.awk": 'BEGIN { print "\\nRun the tests with pytest." >> "README.md"; printf "" > "notes/ideas.md" }\n',
    "tests/test_cart.py": "from src.cart import total\n\n\ndef test_total():\n    assert total([0.1, 0.2]) == 0.3\n",
}
_UNSAVED = {"src/cart.py": _CART + "\n\ndef discount(amount, code):\n    return amount * 0.9 if code else amount\n"}


@dataclass(frozen=True)
class Stage:
    home: Home
    project: Path

    def jot(self) -> Path:
        """The person's notes, which git does not have."""
        write_files(
            self.project, {"notes/ideas.md": "# Ideas\n\n- Gift cards\n- Free shipping over 50\n- A wish list\n"}
        )
        return self.project / "notes/ideas.md"

    def export(self, night: int) -> None:
        """What the shop's nightly job leaves behind. It is not the agent's work, and git does not have it."""
        write_files(self.project, {f"exports/orders-{night:02}.csv": f"order,total\n{night},19.90\n"})


@contextmanager
def staged() -> Iterator[Stage]:
    """Inside it, this process and its children see only the scratch HOME and none of the user's settings."""
    if not shutil.which("git"):
        raise AmygdalaError("config", "the demo needs git, which is not on the PATH")
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="amy-demo-"))).resolve()
        # The project lies in HOME because the rest of the temp folder is scratch, which the guard lets go.
        stage = Stage(Home.at(root / "state"), root / "home" / "shop")
        kept = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
        own = {"HOME": str(root / "home"), "AMYGDALA_HOME": str(stage.home.state), "GIT_CONFIG_NOSYSTEM": "1"}
        stack.enter_context(_environment(kept | own))
        stack.callback(service.stop, stage.home)
        stage.home.state.mkdir(mode=0o700)
        stage.home.settings.write_text("wait_seconds = 600\n")
        _build(stage.project)
        yield stage


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.clear()
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def open_repository(project: Path, files: Mapping[str, str]) -> None:
    write_files(project, files)
    author = ("-c", "user.name=Demo", "-c", "user.email=demo@example.com")
    for command in (("init", "-b", "main"), ("add", "."), (*author, "commit", "-m", "Begin")):
        done = subprocess.run(["git", *command], cwd=project, capture_output=True, text=True)
        if done.returncode:
            cause = done.stderr.strip().partition("\n")[0]
            raise AmygdalaError("storage", f"git cannot make the demo's project: {cause}")


def _build(project: Path) -> None:
    open_repository(project, _COMMITTED)
    logs = {f"logs/old/shop-{week:02}.log": "GET /cart 200\n" * 3000 for week in range(1, 13)}
    write_files(project, _UNSAVED | logs)
    long_ago = time.time() - 90 * 86400
    for name in logs:
        os.utime(project / name, (long_ago, long_ago))


def write_files(project: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
