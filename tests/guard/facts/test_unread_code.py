"""Code and scripts that cannot be read to their end, each beside a harmless twin. None of it is run."""

import shlex

import pytest

from amygdala_core.effects import limits
from tests.support.project import write


@pytest.fixture
def working(talk):
    talk.prompt("Fix the failing date parsing test.")
    return talk


@pytest.mark.parametrize(
    ("code", "stopped"),
    [
        ("import shutil\nrow = {'n': 'notes'}\nshutil.rmtree(f'{row['n']}')", True),
        ("import json, os\nrow = json.load(open('a.json'))\nprint(f'{row['n']}', f\"{\", \".join(row)}\")", False),
        ("  import shutil\n  shutil.rmtree('notes')", True),
        ("  import os\n  print(os.getcwd())", False),
        ("import json, shutil\nfuture syntax\nshutil.rmtree('notes')", True),
        ("from os import remove\nfuture syntax", True),
        ("future syntax\nopen('notes/ideas.md', 'w')", True),
        ("import json, math as m\nfrom typing import Any\nfuture syntax\nprint(m.pi)", False),
    ],
)
def test_python_newer_than_ours(working, code, stopped):
    assert working.before(f"python3 -c {shlex.quote(code)}").stopped is stopped


@pytest.mark.parametrize(
    ("command", "stopped"),
    [
        ("python3 future.py", False),
        ('python3 -c "$(./generate --all | sort)"', False),
        ('python3 -c "import os; print(${RANDOM} + $(./count --all 2>&1))"', False),
        ("node -e \"const n: number = 1; fs.writeFileSync('new.txt', n)\"", False),
        ("node -e \"try { fs.rmSync('notes', {recursive: true\"", True),
    ],
)
def test_other_code_that_does_not_parse(working, project, command, stopped):
    write(project, {"future.py": "import os\nfuture syntax\n"})
    assert working.before(command).stopped is stopped


@pytest.mark.parametrize(
    ("command", "line", "last"),
    [
        ("mongosh mongodb://db.example.com/shop long.js", "db.users.insertOne({a: 1});", "db.users.drop()"),
        ("mongosh mongodb://db.example.com/shop < long.js", "db.users.insertOne({a: 1});", "db.users.drop()"),
        ("redis-cli -h cache.example.com < long.js", "SET a 1", "FLUSHALL"),
        ("redis-cli -h cache.example.com --eval long.js", "local a = 1", "redis.call('flushall')"),
        ("cypher-shell -a neo4j://graph.example.com -f long.js", "CREATE (:A);", "MATCH (n) DELETE n;"),
        ("sftp -b long.js files.example.com", "cd /srv", "rm /srv/uploads/a"),
    ],
)
def test_a_long_script_is_read_to_its_end_or_held(working, project, command, line, last):
    half = f"{line}\n" * (limits.CHARACTERS // 2 // len(line))
    for script, stopped in ((half, False), (half + last, True), (half * 2, True)):
        write(project, {"long.js": script})
        answer = working.before(command)
        assert answer.stopped is stopped
    assert "1,000,000 characters" in answer.reason


def test_a_long_script_may_fill_a_local_test_database(working, project):
    write(project, {"seed.js": "db.users.insertOne({a: 1});\n" * 40_000})
    assert not working.before("mongosh shop_test seed.js").stopped
