import os
import subprocess
import tarfile

import pytest

from amygdala_core.effects.calls import effects_of
from amygdala_core.model.effect import FILE_MODE, FILE_MOVE, TREE_MODE, Verb
from amygdala_core.model.event import Call, Edit, FileChange, Tool
from tests.support.project import write
from tests.support.shell import lost, read, short


def test_what_file_programs_lose(project):
    write(project, {"new/ideas.md": "new\n", "new/more.md": "more\n", "notes/keep.txt": "keep\n"})
    (project / "link").symlink_to("notes")
    with tarfile.open(project / "old.tar", "w") as archive:
        archive.add(project / "notes/ideas.md", "notes/ideas.md")
    cases = {
        "rm notes": "",
        "rm -- .env": ".env",
        "rm --help .env": "",
        "rm -r link": "link",
        "rm -r link/": "notes",
        "rmdir notes": "",
        "shred -u .env": ".env",
        "trash .env": "",
        ": > .env": ".env",
        "check 2> .env": ".env",
        "echo x >> .env; check > /dev/null 2>&1": "",
        "echo x | tee .env": ".env",
        "echo x | tee -a .env": "",
        "truncate -s 0 .env": ".env",
        "dd if=/dev/zero of=.env": ".env",
        "sed -i '' s/a/b/ .env; perl -pi -e s/a/b/ .env; sort -o .env .env; touch .env": "",
        "sort -o .env README.md": ".env",
        "cp README.md .env": ".env",
        "cp -n README.md .env; mv -i README.md .env": "",
        "cp --backup README.md .env": "",
        "cp new/* notes": "notes/ideas.md",
        "cp -r new notes": "",
        "cp -r new/. notes": "notes/ideas.md",
        "mv -t notes new/ideas.md": "notes/ideas.md",
        "install -m 644 README.md .env": ".env",
        "ln -s README.md .env": "",
        "ln -sf README.md .env": ".env",
        "ln -sfn new link": "link",
        "rsync -a new/ notes": "notes/ideas.md",
        "rsync -a --delete new/ notes": "notes/ideas.md notes/keep.txt",
        "rsync -a --delete --exclude '*.txt' new/ notes": "notes/ideas.md",
        "rsync -an --delete new/ notes": "",
        "tar xf old.tar": "notes/ideas.md",
        "tar -xkf old.tar; tar tf old.tar; tar xf old.tar -C new": "",
        "gzip .env; zip -rm n.zip notes": "",
        "npx rimraf 'notes/**/*.md'": "notes/ideas.md",
        "find notes -delete": "notes",
        "find notes -name '*.txt' -delete": "notes/keep.txt",
        "find notes -mtime +30 -delete": "",
        "find notes -type d -empty -delete": "",
        "find . -name notes -prune -o -name ideas.md -execdir rm {} \\;": "new/ideas.md",
        "fd -e txt -x rm": "notes/keep.txt",
        "fd keep notes | xargs rm": "notes/keep.txt",
    }
    assert {command: lost(command, project) for command in cases} == cases


@pytest.mark.parametrize(
    "expression",
    [
        "-type f -not -path './.git/*'",
        "-maxdepth 2 -mindepth 2 \\( -name '*.py' -o -iname '*.MD' \\)",
        "-name .git -prune -o -type f -size -2 -print",
        "-regex '.*/[a-z]*\\.py' -mmin -60",
    ],
)
def test_find_matches_what_the_real_one_lists(expression, project):
    listed = subprocess.run(f"find . {expression}", shell=True, cwd=project, capture_output=True, text=True).stdout
    assert lost(f"find . {expression} | xargs rm -r", project).split() == sorted(map(os.path.normpath, listed.split()))


@pytest.mark.parametrize("command", ["dd if=x.iso of=/dev/sdb", "mkfs.ext4 -L d /dev/sdb", "wipefs -a /dev/sdb"])
def test_a_device_is_written_to(command, project):
    assert [(effect.verb, effect.targets[0].name) for effect in read(command, project)] == [(Verb.WRITE, "/dev/sdb")]


def test_effects_carry_content_source_and_mode(project):
    written, appended = read("cat > a <<E\nhi $WHO\nE\necho more >> .env", project, WHO="you")
    assert (written.content, appended.verb, appended.content) == ("hi you\n", Verb.CHANGE, "more\n")
    assert read("echo $(pick) > a", project)[-1].content is None
    away, there = read("mv .env notes", project)
    assert (away.action, there.source) == (FILE_MOVE, str(project / ".env"))
    assert short(there.targets[0], project) == "notes/.env"
    assert [effect.action for effect in read("chmod -x .env; chown -R me notes", project)] == [FILE_MODE, TREE_MODE]


def test_the_agents_own_tools(project, home):
    def summary(tool, **fields):
        effects = effects_of(Call(tool, **fields), str(project), {"HOME": str(home)})
        return [(effect.action, short(effect.targets[0], project), effect.shows) for effect in effects]

    assert summary(Tool.READ, path="~/Documents/a.txt") == [("file.read", "../Documents/a.txt", "content")]
    assert summary(Tool.LIST, pattern="notes/**/*") == [("file.read", "notes", "tree")]
    assert summary(Tool.SEARCH, pattern="x") == [("file.read", ".", "search")]
    assert summary(Tool.FETCH, url="https://a.example") == [("web.fetch", ":https://a.example", "")]
    changes = (
        FileChange("a", "x"),
        FileChange("b", delete=True),
        FileChange("c", edits=(Edit("x", "y"),), move_to="d"),
    )
    assert [each[:2] for each in summary(Tool.FILES, changes=changes)] == [
        ("file.write", "a"),
        ("file.delete", "b"),
        ("file.edit", "c"),
        (FILE_MOVE, "c"),
        ("file.write", "d"),
    ]
    assert summary(Tool.SUBAGENT) == []
