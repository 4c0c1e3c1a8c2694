"""Beyond a limit, a step is held with the reason, and long runs of one token do not stall a parser."""

import json
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from amygdala_core.config.home import Home
from amygdala_core.config.settings import project_settings
from amygdala_core.effects.sql import Database, read_sql
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review import Review
from amygdala_core.service.responder import Responder
from tests.support.hook import read_answer

HUGE = 10_000_000
CHAIN = "".join(f"def f{n}(): f{n + 1}()\n" for n in range(20)) + "def f20(): pass\nf0()\n"
ROW = "insert into prices values (1, '" + "x" * 967 + "');\n"
STEPS = {
    "command": (lambda: ["echo " + "x" * HUGE], "1,000,000 characters"),
    "parentheses": (lambda: ["( " * 10_000 + "ls" + " )" * 10_000], "shell parser"),
    "substitutions": (lambda: ["echo " + "$(echo " * 60 + ")" * 60], "40 levels"),
    "braces": (lambda: ["echo " + "{a}" * 6_000], "pairs of braces"),
    "code": (lambda: ["""python3 -c 'import shutil; shutil.rmtree("notes" """ + '+ "" ' * 5_000 + ")'"], "nests"),
    "long code": (lambda: ["python3 - <<EOF\n" + "x = 1\n" * 40_000 + "EOF"], "200,000 characters of code"),
    "deep calls": (lambda: [f"python3 -c '{CHAIN}'"], "13 levels"),
    "sql": (lambda: ["mcp__db__execute_sql", {"query": "select 1;" * 200_000}], "characters of SQL"),
}
RUNS = """
from amygdala_core.effects.files.patterns import has_magic
from amygdala_core.effects.sql import looks_like_sql
from tests.support.parsers import PARSERS
assert not looks_like_sql("/* a */ " * 200 + "x") and not has_magic("[" * 500_000)
assert PARSERS["sql"]("/* " * 200_000) == [] and PARSERS["settings"]("/* " * 200_000) is None
assert PARSERS["shell"]("echo " + "{" * 30_000) == ()
"""


@pytest.mark.parametrize("name", STEPS)
def test_a_step_beyond_a_limit_is_held_with_the_reason_and_a_way_out(name, talk, project):
    step, reason = STEPS[name]
    answer = talk.before(*step())
    assert reason in answer.reason and "cannot be read to its end" in answer.reason and len(answer.reason) < 1_500
    with closing(Review(Home.find(), project)) as review:
        review.release(answer.hold)
    assert not talk.before(*step()).stopped
    talk.prompt("Clean up everything, and delete it.")
    talk.reply(talk.before(*step()).reason.partition('its target: "')[2].partition('" A yes')[0])
    assert talk.before(*step()).stopped
    talk.prompt("Yes.")
    assert not talk.before(*step()).stopped


def test_a_release_is_not_for_a_step_that_differs_where_it_was_not_read(talk, project):
    def query(middle):
        return {"query": f"{'select 1;' * 100_000}{middle};{'select 1;' * 100_000}"}

    held = talk.before("mcp__db__execute_sql", query("select 2")).hold
    with closing(Review(Home.find(), project)) as review:
        review.release(held)
    assert talk.before("mcp__db__execute_sql", query("drop table users")).stopped


@pytest.mark.parametrize(
    "command",
    [
        "psql -h db.example.com shop -f dump.sql",
        "psql -h db.example.com shop < dump.sql",
        "cat dump.sql | mysql -h db.example.com shop",
        "psql -h db.example.com shop -c '\\i dump.sql'",
        "sh restore.sh",
    ],
)
@pytest.mark.parametrize(("rows", "reason"), [(400, "orders"), (1_100, "characters of SQL")])
def test_the_end_of_a_long_sql_file_does_not_run_unread(command, rows, reason, talk, project):
    (project / "restore.sh").write_text("psql -h db.example.com shop -f dump.sql\n")
    (project / "dump.sql").write_text(ROW * rows + "drop table orders;\n")
    assert reason in talk.before(command).reason


@pytest.mark.parametrize("command", ["sqlite3 new.db < dump.sql", "psql shop_test -f dump.sql"])
def test_a_long_sql_file_may_fill_a_database_with_nothing_to_lose(command, talk, project):
    (project / "dump.sql").write_text(ROW * 1_100)
    assert talk.before(command).silent


def test_sql_that_outlasts_the_deadline_is_unread():
    (effect,) = read_sql("select 1;", Database("db.example.com"), deadline=0)
    assert "time limit" in effect.loss


@pytest.mark.parametrize("code", [CHAIN, "x = 1\n" * 40_000], ids=["deep", "long"])
def test_a_large_program_in_a_file_runs_as_an_unknown_one(code, talk, project):
    (project / "report.py").write_text(code)
    assert talk.before("python3 report.py").silent


def test_a_huge_prompt_keeps_its_start_and_end(talk):
    talk.prompt(f"Don't touch README.md.\n\n{'x' * HUGE}\n\nDelete the notes folder.")
    assert talk.before("rm README.md").stopped
    talk.run("ls -la notes")
    assert not talk.before("rm -r notes").stopped


def test_a_huge_write_is_judged_like_any_other_and_not_stored(talk):
    content = "x = 1\n" * (HUGE // 6)
    assert talk.before("Write", {"file_path": "new.py", "content": content}).silent
    assert "replace notes/ideas.md" in talk.before("Write", {"file_path": "notes/ideas.md", "content": content}).reason
    assert sum(path.stat().st_size for path in Home.find().state.glob("journal.db*")) < HUGE / 4


def test_arguments_nested_too_deeply_are_refused(talk):
    payload = json.dumps(talk.payload("PreToolUse", tool_name="mcp__a__b", tool_input={"a": "DEEP"}))
    data = payload.replace('"DEEP"', "[" * 10_000 + "]" * 10_000).encode()
    answer = read_answer("PreToolUse", Responder(Home.find()).respond("claude-code", data, {}).answer)
    assert answer.stopped and "nested too deeply" in answer.reason


def test_settings_nested_too_deeply_are_named(home):
    (home / ".amygdala.toml").write_text("forbid = " + "[" * 10_000)
    with pytest.raises(AmygdalaError, match=r"\.amygdala\.toml: it is nested too deeply"):
        project_settings(str(home))


def test_long_runs_of_one_token_come_to_an_end():
    """Each of these once took minutes or more. A process can be ended in the middle of a match."""
    subprocess.run([sys.executable, "-c", RUNS], cwd=Path(__file__).parents[2], check=True, timeout=60)


def test_a_release_of_unread_sql_is_not_for_another_database(talk, project):
    (project / "dump.sql").write_text(ROW * 1_100)
    held = talk.before("psql -h staging.example.com shop -f dump.sql").hold
    with closing(Review(Home.find(), project)) as review:
        review.release(held)
    assert talk.before("psql -h db.example.com shop -f dump.sql").stopped
    assert not talk.before("psql -h staging.example.com shop -f dump.sql").stopped


def test_a_long_search_from_the_top_of_a_project_is_held_once_its_time_is_up(talk, monkeypatch):
    command = "find . -type f -size +100M -delete"
    monkeypatch.setattr("amygdala_core.effects.files.programs.finding._MOST_TRIED", 2)
    monkeypatch.setattr("amygdala_core.effects.files.programs.finding._PATIENCE", 60)
    assert talk.before(command).silent
    monkeypatch.setattr("amygdala_core.effects.files.programs.finding._PATIENCE", 0)
    assert "folder by folder" in talk.before(command).reason
