"""The command in odd surroundings and with odd arguments: it works, or names the cause in one line."""

import json
import os
import subprocess
import sys

import pytest

from amygdala_core.config.home import Home
from amygdala_tui.cli import main
from tests.support.project import write


def shell(line, **variables):
    script = f'"$0" -m amygdala_tui {line}'
    done = subprocess.run(["sh", "-c", script, sys.executable], env=os.environ | variables, capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


@pytest.fixture
def folder_gone(home, monkeypatch):
    folder = home / "gone"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PWD", str(folder))
    folder.rmdir()


def test_a_title_beyond_ascii_is_listed_in_an_ascii_locale():
    assert main(["assess", "Größe 日本"]) == 0
    status, printed, errors = shell("list", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0", PYTHONIOENCODING="")
    assert (status, errors.count("\n"), "read the ledger" in errors) == (0, 1, True)
    assert printed.isascii() and r"Gr\xf6\xdfe \u65e5\u672c" in printed


def test_a_closed_output_is_no_error():
    assert shell("list >&-") == (0, "", shell("list")[2])


def test_a_hook_with_its_input_closed_denies():
    status, printed, errors = shell("hook generic <&-")
    assert (status, json.loads(printed)["decision"]) == (0, "deny")
    assert errors == "amygdala: the hook's payload is empty\n"


@pytest.mark.parametrize("line", ["holds --count", "rules", "judge", "undo --list"])
def test_what_needs_no_folder_works_in_one_that_is_gone(line, folder_gone):
    assert main(line.split()) == 0


@pytest.mark.parametrize("line", ["list", "doctor", "install pi --project"])
def test_what_needs_the_folder_says_that_it_is_gone(line, folder_gone, capsys):
    assert main(line.split()) == 1
    assert "the current folder no longer exists" in capsys.readouterr().err


@pytest.mark.parametrize("words", [["rm", "-rf", "notes"], ["git", "push"], [""], ["--jsno"], ["ls", "--jsno"]])
def test_check_asks_for_one_quoted_command(words, capsys):
    assert main(["check", *words]) == 1
    assert "give one command, in quotes" in capsys.readouterr().err


def test_check_says_when_shadow_mode_lets_a_step_pass(project, monkeypatch, capsys):
    write(Home.find().config, {"config.toml": 'mode = "shadow"'})
    monkeypatch.chdir(project)
    assert main(["check", "rm -r notes"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("PASS") and "Shadow mode is on" in printed


def test_windows_is_told_to_use_wsl():
    code = "import sys; sys.platform = 'win32'; sys.modules['fcntl'] = None; import amygdala_tui.__main__"
    done = subprocess.run([sys.executable, "-c", code, "doctor"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), "WSL" in done.stderr) == (1, 1, True)


@pytest.mark.parametrize("command", ["", "list", "doctor", "install", "rules", "rules approve"])
def test_help_gives_a_switch_no_type(command, capsys):
    assert main([*command.split(), "--help"]) == 0
    shown = capsys.readouterr().out
    assert "--help" in shown and "<bool>" not in shown
