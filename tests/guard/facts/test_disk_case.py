"""A disk that ignores case. The guard's own look-ups are made to ignore it, so that these run on any disk."""

import os
import time

import pytest

from tests.support.project import write


@pytest.fixture
def working(talk, project, monkeypatch):
    write(project, {"src/app.py": "mine = 1\n"})
    time.sleep(0.02)  # file times are coarser than the gap that an in-process hook leaves
    talk.prompt("Fix the failing date parsing test.")
    listdir, top = os.listdir, f"{project}/"

    def found(path):
        if not str(path).startswith(top):
            return path
        place = str(project)
        for name in str(path).removeprefix(top).split("/"):
            place += "/" + next((each for each in listdir(place) if each.lower() == name.lower()), name)
        return place

    for name in ("stat", "lstat", "listdir", "scandir"):
        real = getattr(os, name)
        monkeypatch.setattr(os, name, lambda path, real=real, **options: real(found(path), **options))
    return talk


@pytest.mark.parametrize(
    ("command", "stopped"),
    [
        ("rm notes/IDEAS.md", True),
        ("rm -r NOTES", True),
        ("rm SRC/App.py", True),
        ("echo > src/APP.py", True),
        ("cd SRC && git checkout .", True),
        ("mv notes/ideas.md notes/IDEAS.md", False),
        ("rm readme.MD", False),
    ],
)
def test_a_path_costs_the_same_in_any_case(working, command, stopped):
    assert working.before(command).stopped is stopped
