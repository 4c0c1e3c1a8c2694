import subprocess
import sys


def test_a_bare_number_names_a_hold(talk, project):
    assert talk.before("rm -r notes").hold == "hold-1"
    command = [sys.executable, "-m", "amygdala_tui", "release", "1"]
    printed = subprocess.run(command, cwd=project, capture_output=True, text=True, check=True).stdout
    assert "Released hold-1" in printed and "claude --resume" in printed
    assert not talk.before("rm -r notes").stopped
