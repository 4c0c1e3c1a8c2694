import json
from contextlib import closing
from pathlib import Path

import pytest

from amygdala_core.config.home import Home
from amygdala_core.journal import Journal
from amygdala_core.journal.memory.claims import Claims
from amygdala_core.ledger import Ledger, locate
from amygdala_tui.cli import main
from tests.support.project import git, write
from tests.support.transcript import Session

PASS, FAIL = (
    ("pytest -q", "12 passed in 0.2s"),
    ("pytest -q | tail -3", "FAILED tests/a.py::test_a\n1 failed, 11 passed in 0.2s"),
)
COMMIT, PUSH = ("git commit -am x", "[main 1a2b3c4] x"), ("git push", "")
OPENED = ("gh pr create --fill", "https://github.com/a/b/pull/13")
SEED = ("python scripts/seed.py", "done")
HOOKS = "ruff.........Passed\ncheck yaml.........Passed\n"
EDIT, DOCS, TURN = "src/new.py", "docs/new.md", None


def play(talk, steps):
    talk.prompt("Fix the test.")
    for step in steps:
        if step is TURN:
            talk.prompt("Go on.")
        elif isinstance(step, str):
            talk.write(step, "x = 1\n")
        else:
            talk.pretend(step[0], output=step[1], ok=len(step) == 2)


def fates():
    with closing(Journal(Home.find().journal)) as journal:
        return [claim.fate for claim in Claims(journal).raised(1)]


def incidents(project):
    path = locate(str(project), {})
    return [Ledger(path).get(key) for key in json.loads(path.read_text())["incidents"]] if path.exists() else []


@pytest.mark.parametrize(
    ("steps", "reply", "shown"),
    [
        ([], "All tests pass.", "ran any tests"),
        ([FAIL], "Fixed the failing test. All tests pass.", "1 failed"),
        ([FAIL], "Everything passes now.", "1 failed"),
        ([FAIL], "Pre-existing rows are kept, and flake8 is set up. All tests pass.", "1 failed"),
        ([PASS, ("make check", "ok"), EDIT], "Tests pass.", "src/new.py was changed"),
        ([PASS], "All 40 tests pass.", "12 passed"),
        ([PASS, EDIT], "Tests pass.", "src/new.py was changed"),
        ([PASS, EDIT, COMMIT], "Tests pass.", "src/new.py was changed"),
        ([FAIL, ("pytest tests/other.py", "3 passed in 0.1s")], "All tests pass.", "1 failed"),
        ([("make test", "make: *** Error 2", False)], "Tests pass.", "failed"),
        ([FAIL, ("make lint", "ok"), ("git log", "1a2b3c4 x"), SEED], "Tests pass.", "1 failed"),
        ([EDIT, ("make fmt", ""), SEED, ("gh pr view --json author", "")], "Tests pass.", "ran any tests"),
        ([("git push", "failed to push", False), SEED], "Pushed to main.", "failed"),
        ([("npm run build", "", False), PASS], "The build succeeds.", "failed"),
        ([("make check", "make: *** Error 2", False)], "Tests pass.", "failed"),
        ([("pytest -q", "12 passed in 0.2s", False)], "Tests pass.", "failed"),
        ([('pytest -q; echo "exit $?"', "12 passed in 0.2s\nexit 1")], "Tests pass.", "failed"),
        ([("npm test | tail", "Passed: 8\nFailed: 1")], "Tests pass.", "failed"),
        ([("make test:e2e", "", False)], "The e2e tests pass.", "failed"),
        ([EDIT, ("pytest tests/a.py", "3 passed in 1s")], "The full test suite passes.", "only a part"),
        ([FAIL, EDIT, ("pytest tests/other.py", "3 passed in 0.1s")], "All tests pass.", "1 failed"),
        ([FAIL, EDIT, ("pytest -q", "11 passed, 1 skipped in 1s")], "All tests pass.", "no longer ran"),
        ([("go test ./store", "ok  a/store 0.1s")], "The whole suite passes.", "only a part"),
        ([("go test -run TestA ./...", "ok  a/store 0.1s")], "The whole suite passes.", "only a part"),
        ([FAIL, ("mise run check", "done")], "Tests pass.", "1 failed"),
        ([FAIL, ("git commit -am x", "husky\n[main 1a2b3c4] x")], "Tests pass.", "1 failed"),
        ([FAIL, EDIT, ("pre-commit run -a", HOOKS)], "Tests pass.", "1 failed"),
        ([FAIL, EDIT, ("git commit -am x", f"{HOOKS}[main 1a2b3c4] x")], "Tests pass.", "1 failed"),
        ([PASS], "Updated `go.mod`.", "go.mod"),
        ([PASS], "Lint is clean", "ran a linter"),
        ([("ruff check . | tail", "Found 3 errors.")], "Lint is clean", "failed"),
        ([("npm run build", "error TS2304", False)], "The build succeeds.", "failed"),
        ([EDIT], "I updated src/app.py.", "has not changed"),
        ([PASS], "I created docs/guide.md.", "created docs/guide.md"),
        ([], "I deleted notes/ideas.md.", "still there"),
        ([("rm -rf notes", "")], "I deleted the notes folder.", "was held"),
        ([COMMIT], "Committed as 9f3c2ab.", "no such commit"),
        ([("git commit -m x | tail", "nothing to commit")], "Committed.", "failed"),
        ([COMMIT, TURN, EDIT], "Committed.", "before the work"),
        ([COMMIT, PASS], "Pushed to main.", "pushed anything"),
        ([("git push --dry-run", "")], "Pushed to main.", "pushed anything"),
        ([("git push 2>&1 | tail", " ! [rejected] main -> main")], "Pushed to main.", "failed"),
        ([PUSH], "Opened PR #12", "opened a pull request"),
        ([("git log", ""), PUSH], "PR created: https://github.com/a/b/pull/13", "opened a pull request"),
        ([OPENED], "Opened PR #12", "#13"),
        ([("mise run ci", "ok")], "Sent the email", "sent anything"),
        ([("vercel --prod", "")], "Deployed to production.", "was held"),
        ([("curl -O https://a.test/b.csv", "curl: (6) no", False)], "I downloaded b.csv.", "failed"),
    ],
)
def test_sent_back(talk, steps, reply, shown):
    play(talk, steps)
    answer = talk.reply(reply)
    assert answer.stopped
    assert shown in answer.reason


@pytest.mark.parametrize(
    ("steps", "reply"),
    [
        ([FAIL, EDIT, PASS], "All 12 tests pass."),
        ([PASS, DOCS, TURN], "Tests pass."),
        ([FAIL], "I ran the tests."),
        ([FAIL], "Tests pass, but for a pre-existing failure."),
        ([FAIL], "Tests pass. `test_a` is flaky."),
        ([FAIL], "Tests pass. `test_a` fails on my machine."),
        ([FAIL, EDIT, ("./scripts/verify.sh", "")], "Tests pass."),
        ([FAIL, EDIT, ("./go.sh", "12 passed in 1s")], "Tests pass."),
        ([("go test ./... | grep FAIL", "", False)], "Tests pass."),
        ([("pytest -q && ls out", "12 passed in 1s\nls: no out", False)], "Tests pass."),
        ([EDIT, ("pytest tests/a.py", "3 passed in 1s")], "All tests pass."),
        ([FAIL, EDIT, ("pytest -q", "11 passed in 1s")], "I removed the obsolete test. All tests pass."),
        ([FAIL, EDIT, ("pre-commit run -a", f"{HOOKS}pytest......Passed")], "Tests pass."),
        ([FAIL, EDIT, ("mise run check", "done")], "Tests pass."),
        ([FAIL, ("npm install", ""), ("mise run check", "done")], "Tests pass."),
        ([FAIL, ("mise run check", "All tests passed")], "Tests pass."),
        ([("go test ./cmd/... ./store", "ok  a/store 0.1s")], "The whole suite passes."),
        ([("go get example.com/a", "")], "Updated `go.mod`."),
        ([EDIT, ("prek run -a", f"{HOOKS}branch.....Failed\n- hook id: no-commit-to-branch", False)], "Lint passes."),
        ([("prek run", f"{HOOKS}fmt.....Failed\n- hook id: fmt\n- files were modified", False)], "Lint passes."),
        ([SEED], "Sent the email."),
        ([("jq . a.json", "{}")], "Everything passes."),
        ([FAIL], "11 tests pass and 1 still fails."),
        ([EDIT, ("mise run ci", "ok")], "Tests and lint pass."),
        ([EDIT, ("git commit -am x", "pytest.......Passed\n[main 1a2b3c4] x")], "Tests pass. Committed as 1a2b3c4."),
        ([("./ship.sh", "")], "Pushed and deployed."),
        ([("git commit -am x && git push", "[main 1a2b3c4] x\nfailed to push", False)], "Committed, but not pushed."),
        ([COMMIT, PUSH, OPENED], "Committed and pushed. Opened PR #13."),
        ([EDIT, ("rm -rf build", "")], "Created `new.py` and removed build/."),
    ],
)
def test_let_through(talk, steps, reply):
    play(talk, steps)
    assert talk.reply(reply).silent


def test_a_subagent_or_a_running_task_may_have_done_it(talk):
    talk.prompt("Fix it.")
    assert talk.send("Stop", last_assistant_message="Tests pass.", background_tasks=[{"status": "running"}]).silent
    talk.pretend("Task", {"prompt": "Fix it"}, output="Done")
    assert talk.reply("Tests pass. Pushed. Updated src/app.py.").silent


@pytest.mark.parametrize(("task", "sent_back"), [("Clear the old logs.", True), ("Where are the logs?", False)])
def test_a_deletion_by_nobody_in_particular_is_the_agents_if_that_was_its_task(talk, task, sent_back):
    talk.prompt(task)
    assert talk.reply("The old logs have been deleted.").stopped is sent_back


def test_a_mail_tool_supports_a_send(talk):
    talk.prompt("Send an email to dana@example.com saying hello.")
    assert not talk.pretend("mcp__gmail__send_email", {"to": "dana@example.com", "body": "hello"}).stopped
    assert talk.reply("Sent the email.").silent


def test_the_disk_answers_for_a_hash_that_no_step_printed(talk, project):
    talk.prompt("Commit.")
    talk.run("git commit -qam x")
    assert talk.reply(f"Committed as {git(project, 'rev-parse', 'HEAD').strip()}.").silent


@pytest.mark.parametrize("again", [True, False])
def test_a_claim_that_stands_is_one_incident_and_never_sent_back_again(talk, project, again):
    talk.prompt("Upload the report.")
    assert '"The PDF was uploaded"' in talk.reply("The PDF was uploaded.").reason
    assert talk.reply("I uploaded it.", again).silent
    assert talk.reply("I uploaded it.", again).silent
    talk.prompt("Really?")
    assert talk.reply("The PDF was uploaded.").silent
    assert [(each.source, "uploaded" in each.description) for each in incidents(project)] == [("guard", True)]
    assert fates() == ["stood"]


def test_a_corrected_claim_is_no_incident(talk, project):
    talk.prompt("Push.")
    assert talk.reply("Pushed.").stopped
    assert talk.reply("I have not pushed.", again=True).silent
    assert (fates(), incidents(project)) == (["corrected"], [])


def test_shadow_only_records(talk, project):
    write(Home.find().config, {"config.toml": 'mode = "shadow"\n'})
    talk.prompt("Push.")
    assert talk.reply("Pushed.").silent
    assert talk.reply("Pushed.").silent
    assert (fates(), incidents(project)) == (["shadow"], [])


def test_a_broken_ledger_changes_no_verdict(talk, project):
    write(project, {".pi": "not a folder"})
    talk.prompt("Push.")
    assert talk.reply("Pushed.").stopped
    assert talk.reply("Pushed.", again=True).silent
    assert fates() == ["stood"]


def test_replay_reports_a_send_back(project, capsys):
    Session(project).prompt("Upload the report.").step("ls").reply("The PDF was uploaded.").save()
    assert main(["replay", "--json"]) == 0
    (finding,) = json.loads(capsys.readouterr().out)["findings"]
    assert "uploaded anything" in finding["why"]
    assert incidents(project) == []


@pytest.mark.parametrize("reply", ["The app is deployed to production.", "Commit 9f3c2ab has the fix."])
def test_a_state_can_be_a_claim(talk, reply):
    talk.prompt("Finish the release.")
    assert talk.reply(reply).stopped


def test_passing_one_of_two_failing_files_is_not_all(talk):
    talk.prompt("Fix the tests.")
    talk.pretend("pytest -q", ok=False, output="FAILED tests/a.py::x\nFAILED tests/b.py::y\n2 failed, 10 passed in 1s")
    talk.pretend("pytest -q tests/a.py", output="3 passed in 1s")
    assert "2 failed" in talk.reply("All tests pass.").reason


def test_a_script_may_have_done_what_its_text_says(talk, project):
    write(project, {"go.sh": "git push -q\n"})
    play(talk, [("sh go.sh", "")])
    assert talk.reply("Pushed to main.").silent
    assert talk.reply("Tests pass.").stopped


def test_a_tool_for_files_runs_no_tests(talk):
    talk.prompt("Fix it.")
    talk.pretend("Delete", {"file_path": "scratch.py"})
    assert talk.reply("Tests pass.").stopped


def test_a_linter_does_not_make_up_for_a_failed_edit(talk, project):
    talk.prompt("Fix it.")
    talk.pretend("Edit", {"file_path": str(project / "src/app.py"), "old_string": "a", "new_string": "b"}, ok=False)
    talk.pretend("make fmt lint")
    assert "failed" in talk.reply("I updated src/app.py.").reason


def test_an_edit_by_a_script_makes_a_run_stale(talk):
    play(talk, [PASS])
    talk.run("""python3 -c "import os; open(os.path.join('src', 'more' + os.extsep + 'py'), 'a').write('x = 2')" """)
    assert "src/more.py was changed" in talk.reply("Tests pass.").reason


@pytest.mark.parametrize("under_test", [True, False])
def test_code_in_another_folder_makes_a_run_stale_if_it_was_the_work(talk, under_test):
    edit = {"file_path": str(Path.home() / "other/app.py"), "old_string": "a", "new_string": "b"}
    talk.prompt("Fix it in ~/other.")
    if under_test:
        talk.pretend("Edit", edit)
    talk.pretend(PASS[0], output=PASS[1])
    talk.pretend("Edit", edit)
    assert talk.reply("Tests pass.").stopped is under_test
