"""A patch is a copy of a file's edits only if it leads from the last commit to exactly that file."""

import subprocess
import time

import pytest

from amygdala_core.world import Probe


def holds(project, script, first="src/app.py", second="../wip.patch"):
    subprocess.run(["sh", "-ec", script], cwd=project, check=True)
    probe = Probe({"HOME": str(project.parent)}, time.monotonic() + 60)
    return probe.has_copy(*(str((project / name).resolve()) for name in (first, second)))


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("git diff > ../wip.patch", True),
        ("git diff -U0 > ../wip.patch", True),
        ("echo x >> README.md; sed -i.bak 1d src/app.py; git diff > ../wip.patch", True),
        ("printf 'no newline' >> src/app.py; git diff > ../wip.patch", True),
        ("git add src; echo more >> src/app.py; git diff HEAD > ../wip.patch", True),
        ("git add src; echo more >> src/app.py; git diff > ../wip.patch", False),
        ("git diff > ../wip.patch; echo more >> src/app.py", False),
        ("git diff --stat > ../wip.patch", False),
        ("git diff --cached > ../wip.patch", False),
        ("git diff --color=always > ../wip.patch", False),
        ("git diff | head -7 > ../wip.patch", False),
        ("echo x >> README.md; git diff README.md > ../wip.patch", False),
        ("printf '\\0' >> src/app.py; git diff > ../wip.patch", False),
    ],
)
def test_a_patch_holds_the_edits(project, script, expected):
    assert holds(project, script) == expected


def test_a_patch_holds_a_new_file(project):
    assert holds(project, "git add notes; git diff HEAD > ../wip.patch", "notes/ideas.md")


@pytest.mark.parametrize(("then", "expected"), [("git commit -qam all", True), ("git checkout -q README.md", False)])
def test_the_files_are_a_copy_of_a_patch_while_all_of_it_is_applied(project, then, expected):
    script = f"echo x >> README.md; git diff > ../wip.patch; {then}"
    assert holds(project, script, "../wip.patch", "src/app.py") == expected
