"""The installed command's version, help and shell completion."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

BIN = Path(sys.executable).parent


def bash(script):
    """Completion is for the shell that runs the command, so bash must stay its parent."""
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "COLUMNS": "100", "TERM": "dumb"}
    done = subprocess.run(["bash", "-ec", f"{script}\nexit"], env=env, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def offers(setup, typed):
    """Calls the function that bash has registered, as the tab key does."""
    words = typed.split(" ")
    return bash(f"""
        {setup}
        COMP_WORDS=({" ".join(f"'{word}'" for word in words)}) COMP_CWORD={len(words) - 1}
        $(complete -p amygdala | sed -E 's/.* -F ([^ ]+) .*/\\1/') amygdala
        echo "${{COMPREPLY[@]}}"
    """).split()


def test_the_version_is_the_projects():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert bash("amygdala --version") == f"amygdala {project['version']}\n"


def test_help_puts_every_command_in_a_named_group():
    groups = re.findall(r"^╭─ (.+?) ─", bash("amygdala --help"), re.M)
    assert groups[:2] == ["Options", "Setting up"] and groups[-1] == "Run by agents"
    assert "Commands" not in groups  # where a command with no group would be


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("amygdala de", {"demo", "deny", "delete"}),
        ("amygdala rules ap", {"approve"}),
        ("amygdala install --p", {"--project"}),
        ("amygdala install c", {"claude-code", "codex", "copilot"}),
        ("amygdala list --sev", {"--severity-filter"}),
    ],
)
def test_bash_completes_from_the_shown_script(typed, offered, home):
    assert set(offers("amygdala --show-completion > shown; source shown", typed)) == offered
    assert not Path(os.environ["AMYGDALA_HOME"]).exists()


def test_installed_completion_works_in_a_new_shell_and_keeps_the_users_lines(home):
    (home / ".bashrc").write_text("alias mine=true\n")
    bash("amygdala --install-completion; amygdala --install-completion")
    lines = (home / ".bashrc").read_text().split("\n")
    assert lines[0] == "alias mine=true" and sum("amygdala" in line for line in lines) == 1
    assert offers("source ~/.bashrc", "amygdala doc") == ["doctor"]
