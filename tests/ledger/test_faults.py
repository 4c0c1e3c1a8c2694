import json
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from amygdala_core.ledger import Ledger
from amygdala_core.model.errors import AmygdalaError


@pytest.fixture
def start():
    """Starts Python processes, and ends those that a test leaves running."""
    started = []

    def start(*arguments):
        command = [sys.executable, *map(str, arguments)]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        if process.returncode is None:
            process.kill()
            process.communicate()


WRITER = Path(__file__).with_name("writer.py")


def ids(ledger):
    return {incident.id for incident in ledger.list(limit=0)}


def test_eight_writers_and_nervous_under_load_lose_nothing(nervous, start):
    before = ids(nervous)
    start("-c", "while True: pass")
    writers = [start(WRITER, nervous.path, 10) for _ in range(8)] + [start(WRITER, nervous.path, 60, "nervous")]
    written = [id for writer in writers for id in writer.communicate()[0].split()]
    assert len(set(written)) == 140
    assert ids(nervous) == before | set(written)


def test_threads_lose_nothing(ledger):
    with ThreadPoolExecutor(4) as pool:
        written = {incident.id for incident in pool.map(ledger.assess, "x" * 20)}
    assert len(written) == 20 and ids(ledger) == written


def test_killed_writers_lose_nothing_that_they_acknowledged(nervous, warnings, start):
    chance, written = random.Random(7), []
    for writer in [start(WRITER, nervous.path, 10**6) for _ in range(4)]:
        written.append(writer.stdout.readline().strip())
        time.sleep(chance.uniform(0, 0.03))
        writer.kill()
        written += writer.stdout.read().split()
    written.append(nervous.assess("after").id)
    assert len(set(written)) == len(written) and set(written) <= ids(nervous)
    assert json.loads(nervous.path.with_suffix(".json.bak").read_bytes()) and warnings == []
    assert {path.suffix for path in nervous.path.parent.iterdir()} <= {"", ".json", ".bak", ".ids", ".queue"}


@pytest.mark.parametrize(("pid", "age"), [(2**22 + 9, 0), (os.getpid(), 31)], ids=["dead", "old"])
def test_a_stale_marker_is_taken_over(nervous, pid, age):
    marker = nervous.path.with_suffix(".json.lock")
    marker.write_text(json.dumps({"pid": pid, "ts": (time.time() - age) * 1000}))
    assert Ledger(nervous.path, wait=0).assess("x").id == "risk-026"
    assert not marker.exists()


def test_a_live_marker_is_respected(nervous):
    marker = nervous.path.with_suffix(".json.lock")
    marker.write_text(json.dumps({"pid": os.getpid(), "ts": time.time() * 1000}))
    with pytest.raises(AmygdalaError, match="locked"):
        Ledger(nervous.path, wait=0.05).assess("x")
    assert marker.exists() and nervous.summary().total == 25


@pytest.mark.parametrize(("mode", "cause"), [("full", "File too large"), ("unprivileged", "Permission denied")])
def test_a_write_that_cannot_be_made_names_the_cause_and_loses_nothing(nervous, home, start, mode, cause):
    before, folder = nervous.path.read_bytes(), nervous.path.parent
    home.parent.chmod(0o755)
    folder.chmod(0o555 if mode == "unprivileged" else 0o755)
    error = start(WRITER, nervous.path, 1, mode).communicate()[1]
    folder.chmod(0o755)
    assert error == f"storage: cannot write {nervous.path}: {cause}\n"
    assert nervous.path.read_bytes() == before and not list(folder.glob("*.tmp"))
    assert nervous.assess("once there is room").id in ids(nervous)
