"""The doctor, on real files and through the real hook."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from amygdala_core import service
from amygdala_core.agents import ADAPTERS, Setup
from amygdala_core.agents.claude_code.obstacles import obstacles
from amygdala_core.config.agent_layouts import INSTALLABLE, LAYOUTS
from amygdala_core.config.home import Home
from amygdala_core.config.settings import user_settings
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.answers import Health
from amygdala_core.service import error_log
from amygdala_core.service.rescue import is_tool_call
from amygdala_tui.cli import main
from tests.support.hook import until
from tests.support.project import write

AGENTS = {name: LAYOUTS[name].program for name in INSTALLABLE}
LEDGER = ".pi/amygdala/amygdala.json"


@pytest.fixture(autouse=True)
def programs(home, project, monkeypatch):
    """A PATH with no agent on it, and the project as the working folder."""
    folder = home / "bin"
    folder.mkdir()
    for name in "sh", "git", "cat":
        (folder / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(folder))
    for name in "CODEX_HOME", "GEMINI_CLI_HOME", "PI_CODING_AGENT_DIR":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(project)
    yield folder
    service.stop(Home.find())


@pytest.fixture
def doctor(capsys):
    def run(*options, state="problem", topic=None):
        capsys.readouterr()
        status = main(["doctor", "--json", *options])
        report = json.loads(capsys.readouterr().out)
        assert status == (not report["ok"]) == any(each["state"] == "problem" for each in report["results"])
        assert all(each["cure"] for each in report["results"] if each["state"] == "problem")
        chosen = [each for each in report["results"] if each["state"] == state and topic in (None, each["topic"])]
        return "\n".join(f"{each['message']} {each['cure']}" for each in chosen)

    return run


def install(client=None, project=None):
    setup = Setup(client or service.client_command(), Home.find().state / "installed", project, os.environ)
    return ADAPTERS["claude-code"].install(setup).path


def rewrite_hook(path, wrapper):
    settings = json.loads(path.read_text())
    hook = settings["hooks"]["PreToolUse"][0]["hooks"][0]
    hook["command"] = wrapper.format(hook["command"])
    path.write_text(json.dumps(settings))


def files(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_a_sound_installation_passes_and_no_file_changes(doctor, talk, home, project):
    talk.prompt("Look around")
    talk.before("ls")  # waits for the checkpoint that the prompt began
    install(), install(project=project)
    before = {path: data for path, data in files(home.parent).items() if not path.name.endswith("-shm")}
    assert doctor() == ""
    answers = doctor(state="ok")
    assert "user hook" in answers and "project hook" in answers and "Intact" in answers and "is running" in answers
    assert {path: data for path, data in files(home.parent).items() if not path.name.endswith("-shm")} == before


@pytest.mark.parametrize("name", AGENTS)
def test_each_agents_hooks_answer_and_no_journal_appears(name, doctor):
    assert main(["install", name]) == main(["install", name, "--project"]) == 0
    assert doctor(state="ok", topic=name).count("The guard answered") == 2
    assert not Home.find().journal.exists()


def test_no_hooks_is_a_problem_and_nothing_is_created(doctor):
    assert "amygdala install" in doctor()
    assert not Home.find().state.exists()


@pytest.mark.parametrize(
    ("wrapper", "finding"),
    [
        ("true # {}", "empty answer"),
        ("cat # {}", "not this guard's"),
        ("echo debug; {}", "not this guard's"),
        ("{}; exit 3", "exit status 3"),
    ],
)
def test_only_the_guards_own_answer_counts(wrapper, finding, doctor):
    rewrite_hook(install(), wrapper)
    assert finding in doctor()


def test_a_projects_own_command_is_not_run(doctor, project):
    rewrite_hook(install(project=project), "echo > ran; {}")
    assert "was not run" in doctor()
    assert not (project / "ran").exists()


def test_moved_and_foreign_installations(doctor, home):
    python, *flags, script = service.client_command()
    install((str(home / "gone/python"), *flags, script))
    assert "interpreter that has moved" in doctor()
    other = "other/amygdala_core/service/client.py"
    install((python, *flags, str(home / other)))
    assert "package that has moved" in doctor()
    write(home, {other: ""})
    assert "another installation" in doctor()


@pytest.mark.parametrize(
    ("name", "text", "finding"),
    [
        ("project/.claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("project/.claude/settings.local.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("project/.claude/settings.local.json", "{", "is invalid"),
        (".claude/settings.json", "{", "not valid JSON"),
        (".claude.json", '{"projects": {"/elsewhere": {"hasTrustDialogAccepted": true}}}', "not a trusted folder"),
    ],
)
def test_what_turns_claude_codes_hooks_off(name, text, finding, doctor, home):
    install()
    write(home, {name: text})
    assert finding in doctor()


def test_managed_settings_and_a_trusted_parent(home, project):
    trusted = json.dumps({"projects": {str(project): {"hasTrustDialogAccepted": True}}})
    write(home, {"etc/managed-settings.json": '{"disableAllHooks": true}', ".claude.json": trusted})
    (found,) = obstacles({}, None, project / "src", home / "etc")
    assert "disableAllHooks" in found.cause and "administrator" in found.cure


@pytest.mark.parametrize(
    ("age", "folder", "for_project", "unheard"),
    [(600, "project", False, True), (9000, "project", False, False), (600, "other", True, False)],
)
def test_work_that_the_guard_never_heard_of(age, folder, for_project, unheard, doctor, talk, home, project):
    install(project=project if for_project else None)
    for footprint in (Home.find().state / "installed").iterdir():
        os.utime(footprint, (time.time() - 3600,) * 2)
    at = datetime.fromtimestamp(time.time() - age, UTC).isoformat()
    row = {"type": "user", "sessionId": "s", "uuid": "u", "cwd": str(home / folder), "timestamp": at}
    write(home, {".claude/projects/p/s.jsonl": json.dumps(row | {"message": {"role": "user", "content": "Hello"}})})
    assert ("--bare" in doctor()) is unheard
    talk.prompt("Hello again")
    assert doctor() == ""


@pytest.mark.parametrize(
    ("user", "local", "findings"),
    [
        ('mode = "shadow"', "", ["Shadow mode"]),
        ('checks.proof = "off"', "", ["`proof` is set to off"]),
        ('checks.prof = "on"', "", ["checks.prof"]),
        ("mode =", "wait_seconds = 1", ["config.toml: not valid TOML", ".amygdala.toml: wait_seconds"]),
    ],
)
def test_settings(user, local, findings, doctor, project):
    write(Home.find().config, {"config.toml": user})
    write(project, {".amygdala.toml": local})
    report = doctor(topic="config")
    assert all(finding in report for finding in findings)


def test_a_failing_judge(doctor):
    home = Home.find()
    write(home.config, {"config.toml": 'judge.url = "http://judge.invalid"'})
    assert "not been asked" in doctor(state="ok")
    with closing(Journal(home.journal)) as journal:
        Health(journal).failed(user_settings(home).judge, "it timed out", time.time())
    assert "it timed out" in doctor()


def test_a_corrupt_or_read_only_ledger(doctor, project):
    write(project, {LEDGER: '{"incidents": {'})
    assert "corrupt" in doctor(topic="ledger")
    write(project, {LEDGER: '{"incidents": {}}'})
    assert "0 incidents" in doctor(state="ok")
    (project / LEDGER).chmod(0o444)
    assert "read-only" in doctor(topic="ledger")


@pytest.mark.parametrize("offset", [0, 100, 8192])
def test_repair_keeps_a_corrupt_journal_and_the_guard_works_again(offset, doctor, agent):
    home = Home.find()
    agent.prompt("Look around")
    service.stop(home)
    sound = home.journal.read_bytes()
    home.journal.write_bytes(damaged := sound[:offset] + b"\xff" * 4096 + sound[offset + 4096 :])
    write(home.copies, {"1/notes.txt": "kept"})
    assert "--repair" in doctor()
    assert home.journal.read_bytes() == damaged
    assert doctor("--repair") == ""
    assert [kept.read_bytes() for kept in home.state.glob("journal.db.corrupt-*[0-9]")] == [damaged]
    assert [kept.read_text() for kept in home.state.glob("copies.corrupt-*/1/notes.txt")] == ["kept"]
    assert agent.prompt("Look again").silent


def test_repair_leaves_a_newer_or_read_only_journal_alone(doctor):
    home = Home.find()
    home.state.mkdir()
    with closing(sqlite3.connect(home.journal)) as connection:
        connection.execute("PRAGMA user_version = 999")
    assert "Upgrade" in doctor("--repair")
    home.journal.chmod(0o400)
    assert "read-only" in doctor("--repair")
    assert [path.name for path in home.state.iterdir()] == ["journal.db"]


def test_the_residents_warnings_reach_the_log_once(doctor, agent):
    home = Home.find()
    home.journal.write_text("not a database" * 100)
    agent.before("ls"), agent.before("ls")
    until(error_log.path_of(home).exists)
    assert error_log.path_of(home).read_text().count("cannot be used") == 1
    assert "cannot be used" in doctor(state="note", topic="errors")


def test_the_report_fits_80_columns(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    error_log.append(Home.find(), "\x1b[2J token=ghp_" + "a1B2" * 9 + " long" * 50)
    assert main(["doctor"]) == 1
    printed = capsys.readouterr().out
    assert max(map(len, printed.splitlines())) <= 80
    assert "1 problem found" in printed and "\x1b" not in printed and "a1B2a1B2" not in printed


def test_install_and_uninstall_take_every_agent_and_go_on_past_a_failure(programs, home, capsys):
    assert main(["install"]) == 1
    assert "no agent found" in capsys.readouterr().err
    for program in AGENTS.values():
        (programs / program).touch(0o755)
    write(home, {".claude/settings.json": "{"})
    assert main(["install", "--json"]) == 1
    failed, *done = json.loads(capsys.readouterr().out)
    assert "not valid JSON" in failed["error"]
    assert {each["agent"] for each in done if each["changed"] and each["notes"]} == AGENTS.keys() - {"claude-code"}
    write(home, {".claude/settings.json": "{}"})
    assert main(["install"]) == main(["uninstall"]) == 0
    assert not any(each.commands(Setup((), home, None, os.environ)) for each in ADAPTERS.values())


@pytest.mark.parametrize("name", [*AGENTS, "generic"])
def test_the_last_resort_denial_has_each_agents_shape(name, home):
    """The client is copied without the rest of its package, so no guard can load."""
    folder = home / "broken/amygdala_core/service"
    shutil.copytree(Path(service.__file__).parent, folder)
    (folder.parent / "__init__.py").write_text("raise ImportError('lost')")
    payload = json.dumps(ADAPTERS[name].shell_payload("ls", str(home)))
    command = [sys.executable, "-I", "-S", folder / "client.py", name, "before"]
    undeclared = subprocess.run(command, input=payload, capture_output=True, text=True, timeout=60)
    assert undeclared.returncode == 2 and "amygdala doctor" in undeclared.stderr
    shutil.copytree(Path(service.__file__).parents[1] / "agents", folder.parent / "agents")
    answer = json.loads(subprocess.run(command, input=payload, capture_output=True, text=True, timeout=60).stdout)
    if name in ("claude-code", "codex", "copilot", "qwen"):
        assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    else:
        assert answer["decision"] == "deny" and "amygdala doctor" in answer["reason"]


@pytest.mark.parametrize("name", [*AGENTS, "generic"])
def test_a_tool_call_is_known_even_when_cut_short(name):
    assert is_tool_call(name, json.dumps(ADAPTERS[name].shell_payload("ls", "/")).encode()[:-5], before=False)
    assert is_tool_call(name, b"", before=True)
    assert not is_tool_call(name, b'{"hook_event_name": "Stop", "type": "input", "event": "reply"', before=False)


@pytest.mark.parametrize(("locked", "off"), [(True, True), (["skills", "hooks"], True), (["mcp"], False)])
def test_a_policy_that_allows_only_plugins(locked, off, home, project):
    write(home, {"etc/managed-settings.json": json.dumps({"strictPluginOnlyCustomization": locked})})
    assert ["strictPlugin" in each.cause for each in obstacles({}, None, project, home / "etc")] == [True] * off


def test_safe_mode(doctor, monkeypatch):
    install()
    monkeypatch.setenv("CLAUDE_CODE_SAFE_MODE", "1")
    assert "CLAUDE_CODE_SAFE_MODE" in doctor()


@pytest.mark.parametrize(("version", "old"), [("2.9.5", True), ("2.30.2", True), ("2.31.0 (Apple Git-1)", False)])
def test_git_must_be_there_and_new_enough(version, old, doctor, programs):
    (programs / "git").unlink()
    assert "cannot be run" in doctor(topic="git")
    (programs / "git").write_text(f"#!/bin/sh\necho 'git version {version}'\n")
    (programs / "git").chmod(0o755)
    assert ("2.31 or later" in doctor(topic="git")) == old


def test_the_doctor_says_how_the_resident_process_follows_a_project(doctor, monkeypatch):
    watched = (("/shop", "", []), ("/nas", "/nas is a network disk (nfs)", []), ("/big", "", list("abcde")))
    monkeypatch.setattr(service, "status", lambda home: service.Status(True, 1, watched))
    assert "/shop is watched" in doctor(state="ok", topic="watching")
    notes = doctor(state="note", topic="watching")
    assert "/nas is scanned" in notes and "(nfs)" in notes and "a, b, c and 2 more" in notes
