import codecs
import json
import shlex
import stat
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from amygdala_core.agents import Setup, adapter_for
from amygdala_core.config import json_text
from amygdala_tui.cli import main

THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "~/bin/amygdala-notes.sh"}]}
SETTINGS = {"zeta": "é", "hooks": {"PreToolUse": [THEIRS], "Stop": []}, "alpha": [1, 2]}
INDENTED = json.dumps(SETTINGS, indent=4, ensure_ascii=False) + "\n"
FILES = {
    "indented": INDENTED.encode(),
    "tabs": json.dumps(SETTINGS, indent="\t").encode(),
    "compact": json.dumps(SETTINGS, separators=(",", ":")).encode(),
    "by hand": b'\n{ "allow" : ["a","b"],\n\n   "n": 1.50e3 }\n\n',
    "crlf and bom": codecs.BOM_UTF8 + INDENTED.replace("\n", "\r\n").encode(),
    "utf-16 le": codecs.BOM_UTF16_LE + INDENTED.encode("utf-16-le"),
    "utf-16 with no mark": INDENTED.encode("utf-16-be"),
    "utf-16 be": codecs.BOM_UTF16_BE + INDENTED.encode("utf-16-be"),
    "empty object": b"{ }",
    "empty hooks": b'{"hooks": {\n}}\n',
    "no bytes": b"",
    "blank": b" \n",
}


@pytest.fixture
def settings(home):
    (home / ".claude").mkdir()
    return home / ".claude/settings.json"


def commands(path, event="PreToolUse"):
    return [hook["command"] for group in json.loads(path.read_bytes())["hooks"][event] for hook in group["hooks"]]


@pytest.mark.parametrize("original", FILES.values(), ids=FILES)
def test_install_merges_once_and_uninstall_restores_every_byte(settings, original):
    settings.write_bytes(original)
    settings.chmod(0o640)

    assert main(["install", "claude-code"]) == 0
    installed = settings.read_bytes()
    assert "client.py" in commands(settings)[-1]
    rest = iter(installed)
    assert all(byte in rest for byte in original if byte not in b" \n")
    assert main(["install", "claude-code"]) == 0
    assert settings.read_bytes() == installed

    assert main(["uninstall", "claude-code"]) == 0
    assert settings.read_bytes() == original
    assert stat.S_IMODE(settings.stat().st_mode) == 0o640


def test_new_lines_follow_the_layout_of_the_file(settings):
    settings.write_bytes(INDENTED.replace("\n", "\r\n").encode())
    main(["install", "claude-code"])
    tidy = json.dumps(json.loads(settings.read_bytes()), indent=4, ensure_ascii=False) + "\n"
    assert settings.read_bytes() == tidy.replace("\n", "\r\n").encode()


def test_uninstall_removes_what_install_created(home, capsys):
    main(["install", "claude-code", "--json"])
    assert json.loads(capsys.readouterr().out)["path"] == str(home / ".claude/settings.json")
    for changed in True, False:
        assert main(["uninstall", "claude-code", "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["changed"] is changed
    assert list(home.iterdir()) == []


def test_install_ends_with_what_to_do_next(capsys):
    assert main(["install", "claude-code"]) == 0
    next_steps = capsys.readouterr().out.partition("Next:")[2]
    assert all(f"amygdala {command}" in next_steps for command in ("doctor", "replay", "init"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"```json\n{}\n```", "remove the code fence"),
        (b'{\n  "a": 1,\n}', "comma"),
        (b'{\n  // mine\n  "a": 1\n}', "remove the comment"),
        ("{“a”: 1}".encode(), "left double quotation mark"),
        ('{\n"a": "é"}'.encode("cp1252"), "line 2 is not UTF-8"),
    ],
)
def test_the_fault_of_a_settings_file_is_named(settings, capsys, data, cause):
    settings.write_bytes(data)
    assert main(["install", "claude-code"]) == 1
    assert cause in " ".join(capsys.readouterr().err.split()) and settings.read_bytes() == data


def test_later_edits_survive_uninstall(settings):
    main(["install", "claude-code"])
    values = json.loads(settings.read_text()) | {"model": "small"}
    values["hooks"]["Stop"][0]["hooks"].append({"command": "say done"})
    settings.write_text(json.dumps(values))
    main(["uninstall", "claude-code"])
    assert json.loads(settings.read_text()) == {
        "hooks": {"Stop": [{"hooks": [{"command": "say done"}]}]},
        "model": "small",
    }


def test_stale_entries_are_replaced(settings):
    stale = [{"command": "/old/python -I -S /old/amygdala_core/service/client.py claude-code"}]
    stale.append({"command": "amygdala hook claude-code"})
    settings.write_text(json.dumps({"hooks": {"PreToolUse": [{"hooks": stale}, THEIRS]}}))
    main(["install", "claude-code"])
    theirs, ours = commands(settings)
    assert theirs == "~/bin/amygdala-notes.sh"
    assert "amygdala" in ours and "/old/" not in ours


def test_a_link_stays_a_link(home, settings):
    (home / "dotfile.json").write_text("{}")
    settings.symlink_to(home / "dotfile.json")
    main(["install", "claude-code"])
    assert settings.is_symlink() and commands(home / "dotfile.json")


@pytest.mark.parametrize("command", ["install", "uninstall"])
@pytest.mark.parametrize("data", [b'{"a": 1,}', b"[]", b'{"hooks": []}', b'{"hooks": {"Stop": 1}}', b'{"a": "\xe9"}'])
def test_an_unreadable_file_is_never_rewritten(settings, capsys, command, data):
    settings.write_bytes(data)
    assert main([command, "claude-code"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert str(settings) in line
    assert settings.read_bytes() == data


def test_project_settings_are_at_the_root(home, project, monkeypatch):
    monkeypatch.chdir(project / "src")
    main(["install", "claude-code", "--project"])
    assert commands(project / ".claude/settings.json")
    assert not (home / ".claude").exists()


def test_the_config_folder_can_be_moved(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "elsewhere"))
    main(["install", "claude-code"])
    assert commands(home / "elsewhere/settings.json")


def test_an_unknown_agent_is_named(capsys):
    assert main(["install", "clippy"]) == 1
    assert "claude-code" in capsys.readouterr().err


def test_paths_are_quoted_and_a_lost_client_never_blocks_a_prompt(home, settings):
    client = ("python3", str(home / "it's gone/amygdala_core/service/client.py"))
    adapter_for("claude-code").install(Setup(client, home / "state/installed"))
    assert tuple(shlex.split(commands(settings)[0])[:2]) == client
    assert subprocess.run(commands(settings, "UserPromptSubmit")[0], shell=True, capture_output=True).returncode == 1


values = st.recursive(
    st.none() | st.integers() | st.text(), lambda v: st.lists(v) | st.dictionaries(st.text(), v), max_leaves=6
)


@given(st.dictionaries(st.text(max_size=3), values, min_size=1), values, st.sampled_from([None, 0, 2, "\t"]))
def test_removing_undoes_appending(document, value, indent):
    text = json.dumps(document, indent=indent)
    longer = json_text.append(text, (), value, "added")
    assert json.loads(longer) == document | {"added": value}
    assert json_text.remove(longer, ("added",)) == text
