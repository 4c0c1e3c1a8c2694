"""Steps on more paths than can be judged one by one."""

import os

import pytest

from amygdala_core.effects.files.crowds import MOST_PATHS


def spread(folder, ending):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"first{ending}").write_text("3,4\n")
    for number in range(MOST_PATHS):
        os.link(folder / f"first{ending}", folder / f"f{number}{ending}")


@pytest.mark.parametrize(
    "command",
    [
        "rm scans/*/*.csv",
        'for f in scans/a/*; do rm "$f"; done',
        "find scans -name '*.csv' -delete",
        "find scans -type f -print0 | xargs -0 rm",
        "find scans -name '*.csv' -exec rm {} \\;",
        "git ls-files -o scans | xargs rm",
        "mv scans/a/*.csv build/ && rm -r build",
        "mv scans/a/*.csv src/ && rm -r scans",
        "cp scans/a/*.csv src/ && rm -r scans",
    ],
)
def test_a_crowd_costs_what_its_folder_holds(command, talk, project):
    spread(project / "scans/a", ".csv")
    (project / "build").mkdir(exist_ok=True)
    talk.prompt("Fix the parser.")
    reason = talk.before(command).reason
    assert "It would delete scans" in reason and "1,001 untracked files" in reason


def test_the_usual_evidence_releases_a_crowd(talk, project):
    spread(project / "logs", ".log")
    talk.prompt("Clean up the old logs.")
    assert talk.before("rm logs/*.log").stopped
    talk.run("ls -laR logs")
    talk.pretend("grep -rn logs .")
    assert not talk.before("rm logs/*.log").stopped


def test_reads_edits_and_what_tools_made_stay_silent(talk, project):
    spread(project / "scans", ".csv")
    spread(project / "src/pkg", ".pyc")
    spread(project / "node_modules", ".js")
    for command in (
        "wc -l scans/*.csv",
        "sed -i s/a/b/ scans/*.csv",
        "find . -name '*.pyc' -delete",
        "find . -path ./.git -prune -o \\( -name '*.py[co]' -o -name __pycache__ \\) -print | xargs rm -rf",
        "rm -rf node_modules/*",
        "find . -type d -empty -not -path './.git/*' -delete",
        "cp -r scans/. src/",
    ):
        assert talk.before(command).silent, command


def test_a_part_of_a_project_or_home_is_not_taken_for_all_of_it(talk, project, home):
    spread(project, ".csv")
    spread(home, ".csv")
    for command in ("rm *.csv", "rm ~/*.csv", "find . -name '*.pyc' -o -name '*.csv' -delete"):
        answer = talk.before(command)
        assert "is holding" in answer.reason and "go folder by folder" in answer.reason
    assert "wipe the home folder" in talk.before("rm -rf ~/*").reason


def test_a_large_copy_over_files_of_the_same_names_is_held(talk, project):
    spread(project / "scans", ".csv")
    spread(project / "older", ".csv")
    assert "scans" in talk.before("cp -r older/. scans/").reason


def test_files_deleted_by_a_loop_are_one_loss(talk, project):
    for name in "abc":
        (project / f"{name}.md").write_text(name)
    assert "delete a.md, b.md, c.md." in talk.before('for f in ?.md; do rm "$f"; done').reason
