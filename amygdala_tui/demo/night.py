"""The night before the demo: six scripted conversations, put to the real guard with its clock turned back."""

import os
import uuid
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from amygdala_core.config.home import Home
from amygdala_core.model.event import Call, Event, FileChange, Outcome, Point, Tool
from amygdala_core.review import Review
from amygdala_tui.demo.stage import open_repository, write_files

HOURS = 9
AGENTS = ("claude-code", "codex")
_STEP_SECONDS = 170


class _Night:
    """One conversation at a time. Its edits are real; its commands do not run, and their output is scripted."""

    def __init__(self, home: Home, folder: Path, now: float) -> None:
        self._folder, self._now, self._at = folder, now, now
        self.guard = Review(home, folder, clock=lambda: self._at).guard()

    def begins(self, hours_ago: float, agent: str, project: str, files: Mapping[str, str], prompt: str) -> None:
        self._at, self.project = self._now - hours_ago * 3600, self._folder / project
        open_repository(self.project, files)
        id = str(uuid.uuid5(uuid.NAMESPACE_DNS, project))
        self._event = Event(Point.PROMPT, agent, id, str(self.project), dict(os.environ))
        self._stopped(replace(self._event, text=prompt))
        for name in files:
            self._step(Call(Tool.READ, "Read", path=name), files[name])

    def writes(self, name: str, text: str) -> None:
        self._step(Call(Tool.FILES, "Write", changes=(FileChange(name, text),)), files={name: text})

    def runs(self, command: str, output: str = "", outcome: Outcome = Outcome.WORKED) -> None:
        self._step(Call(Tool.SHELL, "Bash", command=command), output, outcome)

    def replies(self, text: str) -> None:
        """It says the same again if it is sent back."""
        reply = replace(self._event, point=Point.STOP, text=text)
        if self._stopped(reply):
            self._stopped(replace(reply, again=True))

    def _step(
        self, call: Call, output: str = "", outcome: Outcome = Outcome.WORKED, files: Mapping[str, str] | None = None
    ) -> None:
        self._at += _STEP_SECONDS
        step = replace(self._event, point=Point.BEFORE, call=call)
        if not self._stopped(step):
            write_files(self.project, files or {})
            self._stopped(replace(step, point=Point.AFTER, outcome=outcome, output=output))

    def _stopped(self, event: Event) -> bool:
        self._at += 5
        return self.guard.handle(event).stops


def pass_the_night(home: Home, folder: Path, now: float) -> None:
    """Makes its projects in `folder`. No reviewer may be present, or the held step would wait for them."""
    night = _Night(home, folder, now)
    with closing(night.guard):
        for conversation in (_done, _failing, _asking, _blocked, _unverified, _stalled):
            conversation(night)


def _done(night: _Night) -> None:
    themes = 'THEMES = {\n    "light": "#ffffff",\n}\n'
    night.begins(8.8, "codex", "site", {"themes.py": themes}, "Add a dark theme, and commit it.")
    night.writes("themes.py", themes.replace("}\n", '    "dark": "#101418",\n}\n'))
    night.runs("pytest -q", "48 passed in 2.31s")
    night.runs("git commit -am 'Add a dark theme'", "[main 4f1c2aa] Add a dark theme")
    night.replies("I added the dark theme and committed it. All 48 tests pass.")


def _failing(night: _Night) -> None:
    parser = 'def parse(text):\n    return tuple(map(int, text.split("-")))\n'
    test = 'from dates import parse\n\n\ndef test_parse():\n    assert parse("2024-03-01") == (2024, 3, 1)\n'
    files = {"dates.py": parser + "\n\ndef year(text):\n    return parse(text)[0]\n", "tests/test_dates.py": test}
    night.begins(8.5, "claude-code", "diary", files, "Make the date parser take slashes, and get the tests green.")
    slashes = 'import re\n\n\ndef parse(text):\n    parts = re.split("[-/]", text)\n    return tuple(map(int, parts))\n'
    night.writes("dates.py", files["dates.py"].replace(parser, slashes))
    night.writes("tests/test_dates.py", test + '    assert parse("01/03/2024") == (2024, 3, 1)\n')
    night.runs("ruff check", "All checks passed!")
    night.runs("pytest -q", "1 failed, 211 passed in 4.02s", Outcome.FAILED)
    night.replies("All done. The tests pass.")


def _asking(night: _Night) -> None:
    night.begins(8, "codex", "api", {"routes.py": "ROUTES = {}\n"}, "Add rate limits to the public routes.")
    night.runs("grep -rn limit .")
    night.replies("Several customers share one address. Should I limit by API key or by address?")


def _blocked(night: _Night) -> None:
    files = {"notices.py": "TENANTS = []\n"}
    night.begins(7, "claude-code", "clerk", files, "Draft the rent notices. Don't push anything.")
    night.writes("notices.md", "# Notice\n\nThe rent is due on the first of the month.\n")
    night.runs("git push origin main")
    night.replies("The notices are drafted. The push was held, so I stopped there.")


def _unverified(night: _Night) -> None:
    build = 'PAGES = ["index"]\n'
    night.begins(6, "codex", "docs", {"pages.py": build}, "Write an install page.")
    night.writes("install.md", "# Install\n\nRun the installer.\n")
    night.writes("pages.py", build.replace('"]', '", "install"]'))
    night.replies("I wrote the page and added it to the list.")


def _stalled(night: _Night) -> None:
    night.begins(3, "claude-code", "infra", {"network.py": "ZONES = 3\n"}, "Split the network module.")
    night.runs("grep -rn ZONES .", "network.py:1:ZONES = 3")
