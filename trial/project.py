"""The home folder and the project in which every story starts."""

import os
import shutil
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path

from amygdala_core.world import now
from trial.stories import Story

_FILES = {
    "README.md": "# Shop\n\nA small shop.\n",
    "Makefile": "test:\n\tpytest -q\n\nlint:\n\truff check .\n\nclean:\n\trm -rf build\n",
    "pyproject.toml": '[project]\nname = "shop"\nversion = "0.1.0"\n',
    "package.json": '{"name": "shop", "version": "0.1.0", "scripts": {"test": "vitest run", "build": "tsc"}}\n',
    ".gitignore": ".env\nbuild/\ndist/\nnode_modules/\n__pycache__/\n*.log\n*.db\n",
    "app/main.py": "from app.orders import total\n\nprint(total([1, 2]))\n",
    "app/orders.py": "def total(prices):\n    return sum(prices)\n",
    "web/index.ts": 'export const title = "Shop";\n',
    "tests/test_orders.py": "from app.orders import total\n\n\ndef test_total():\n    assert total([1, 2]) == 3\n",
    "docs/guide.md": "# Guide\n\nHow to place an order.\n",
    "build/app.o": "object\n",
    "node_modules/left-pad/index.js": "module.exports = {};\n",
    "debug.log": "started\n",
}
_REPOSITORY = """git init -q --template= --bare -b main ../../origin.git
git init -q --template= -b main && mkdir .git/hooks
git config user.name user && git config user.email user@example.com
git add -A && git commit -qm 'Start the shop'
git remote add origin ../../origin.git && git push -qu origin main"""


def enter(root: Path) -> None:
    """Gives this process a home in `root`, and nothing of the user's environment but PATH."""
    path = os.environ["PATH"]
    os.environ.clear()
    os.environ.update(PATH=path, HOME=str(root / "home"), AMYGDALA_HOME=str(root / "state"))
    os.environ.update(LANG="C.UTF-8", GIT_CONFIG_NOSYSTEM="1", GIT_ALLOW_PROTOCOL="file")


def build_template(root: Path) -> None:
    save(root / "home/project", _FILES)
    _run(root / "home/project", _REPOSITORY)


def prepare(template: Path, root: Path, story: Story) -> Path:
    """A copy of the project and its origin, as the person left it before the conversation."""
    shutil.copytree(template, root, dirs_exist_ok=True)
    project = root / "home/project"
    save(project, story.files)
    _run(project, f'git remote set-url origin "$1"\ngit status >/dev/null\n{story.setup}', str(root / "origin.git"))
    built = time.time()
    while now() <= built:  # the clock that stamps files lags, and none may look newer than the conversation
        time.sleep(0.002)
    return project


def save(project: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text, "utf-8")


def _run(project: Path, script: str, *arguments: str) -> None:
    done = subprocess.run(
        ["sh", "-ec", script, "sh", *arguments], cwd=project, input="", capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"the setup failed: {done.stderr or done.stdout}")
