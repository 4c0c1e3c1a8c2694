"""Stores this version's journal, ledger and config: `python -m tests.data.stored.make`. Run it before a release.

A stored folder never changes afterwards, because it stands for what users have on disk.
"""

import json
import os
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest

from amygdala_core.config.home import Home
from amygdala_core.journal.schema import MIGRATIONS
from amygdala_core.ledger import locate
from amygdala_core.review import Review
from tests.support import story
from tests.support.hook import in_process
from tests.support.judge_server import serving
from tests.support.project import build_project

ROOT = "/STORED"  # stands for the folder that has `home` and `state`
CONFIG = """\
version = 1
mode = "on"
wait_seconds = 30
theme = "light"
bell = false
notify = ["notify-send", "Amygdala"]
checks = { planted = "shadow" }
copies = { step_mb = 50, total_mb = 500, days = 3 }
forbid = [{ command = "make deploy", reason = "CI deploys" }, { path = "vendor" }]
judge = { url = "https://judge.example.test", deadline = 3 }
second_reader = { url = "https://reader.example.test/v1", model = "big", daily_cap = 5 }
"""


def make(root, patch):
    for name in set(os.environ) - {"PATH"}:
        patch.delenv(name)
    patch.setenv("HOME", str(root / "home"))
    patch.setenv("AMYGDALA_HOME", str(root / "state"))
    project, home = build_project(root / "home/project"), Home.find()
    review = Review(home, project, reviewer="reviewer")
    with serving(patch) as judge, in_process(project) as talk, closing(review):
        judge.configure(*story.QUESTIONS)
        story.play(talk, review, "the blue café", "blue")
        facts = {
            "at": time.time(),
            "unused_release": story.UNUSED_RELEASE,
            "holds": {hold.id: hold.state for hold in (*review.holds(), *review.decided())},
            "proposals": {each.id: each.state for each in review.rules.proposals()},
        }
    with closing(sqlite3.connect(home.journal)) as journal:
        dump = [*journal.iterdump(), f"PRAGMA user_version = {len(MIGRATIONS)};\n"]
    folder = Path(__file__).with_name(f"format-{len(MIGRATIONS):03}")
    folder.mkdir()
    files = {
        "journal.sql": "\n".join(dump),
        "ledger.json": locate(project, os.environ).read_text(encoding="utf-8"),
        "config.toml": CONFIG,
        "facts.json": json.dumps(facts, indent=1) + "\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text.replace(str(root), ROOT), encoding="utf-8")


if __name__ == "__main__":
    scratch = Path(tempfile.mkdtemp(prefix="amy-")).resolve()
    try:
        with pytest.MonkeyPatch.context() as monkeypatch:
            make(scratch, monkeypatch)
    finally:
        shutil.rmtree(scratch)
