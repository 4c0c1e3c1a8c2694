import os
import pty
import subprocess
import sys
import threading
from contextlib import closing, suppress

import pytest

from amygdala_core.config.home import Home
from amygdala_core.review import Review


@pytest.fixture
def start():
    """Starts Python processes, and ends those that a test leaves running."""
    started = []

    def start(*arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(subprocess.Popen([sys.executable, *map(str, arguments)], text=True, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project)) as review:
        yield review


class App:
    """The real app on a terminal of its own."""

    def __init__(self, start, cwd, wrapper):
        self.terminal, theirs = pty.openpty()
        env = os.environ | {"TERM": "xterm-256color", "COLUMNS": "250", "LINES": "50"}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self.process = start(*wrapper, "-m", "amygdala_tui", cwd=cwd, env=env, **streams)
        os.close(theirs)
        self.drawn = b""
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self):
        with suppress(OSError):
            while data := os.read(self.terminal, 65536):
                self.drawn += data

    def shows(self, text):
        assert b"Traceback" not in self.drawn, self.drawn[-4000:].decode(errors="replace")
        return text.encode() in self.drawn

    def press(self, keys):
        os.write(self.terminal, keys.encode())


@pytest.fixture
def open_app(start, project):
    apps = []

    def open_app(*wrapper):
        apps.append(App(start, project, wrapper))
        return apps[-1]

    yield open_app
    for app in apps:
        app.process.kill()
        app.reader.join(30)
        os.close(app.terminal)
