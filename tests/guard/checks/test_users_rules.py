"""The user's own `[[forbid]]` and `[[catalog]]` entries, through the real hook."""

import json

import pytest

from amygdala_core.config.home import Home
from tests.support.project import write

# A pattern, the commands that it refuses, and their harmless twins.
PATTERNS = [
    (
        "kubectl --context prod*",
        [
            "kubectl --context=prod get pods",
            "kubectl get pods --context prod-eu",
            "kubectl --context=prod frobnicate",
            "sudo env A=1 /usr/local/bin/kubectl --context=prod get pods",
            "echo pods | xargs kubectl --context=prod get",
        ],
        ["kubectl --context staging get pods -n prod-mirror", "kubectl --context=staging get pods -n prod"],
    ),
    (
        "kubectl get --namespace=live",
        ["kubectl -n live get pods", "kubectl get pods -nlive", "kubectl get pods --namespace live"],
        ["kubectl -n test get pod live"],
    ),
    ("shopctl --env prod", ["shopctl show --env=prod", "shopctl prod --env"], ["shopctl --env=dev show prod"]),
    ("git push", ["git -C src push"], ["git log --grep=push", "echo git push"]),
    (
        "git push --force* main",
        ["git push --force origin main", "git push origin main -uf", "git push --force-with-lease=x origin main"],
        ["git push origin main", "git push -f origin topic"],
    ),
    ("git commit --no-verify", ["git commit -anm x"], ["git commit -mnew", "git commit -am x"]),
    ("rm -rf out", ["rm -fr out", "rm -R a out --force", "rm -rf a out"], ["rm -f out", "rm -rf other"]),
    ("find -delete", ["find out -delete"], ["find out -depth -type l"]),
    ("terraform plan -destroy", ["terraform plan --destroy"], ["terraform plan -destroy=false"]),
    ("/usr/bin/pip install", ["pip install six", "pip3 install six"], ["pip list"]),
    ("./ship.sh prod", ["./ship.sh prod", "bash -e ship.sh prod"], ["bash -n ship.sh prod", "cat ship.sh prod"]),
    ("shopctl --say 'good bye'", ["shopctl --say='good bye'"], ["shopctl --say good"]),
]
README = '[[forbid]]\npath = "README.md"\nreason = "Legal reads this"\n'
RAISED = '[[catalog]]\nprograms = "{}"\ncommand = "{}"\nverb = "publish"\ncost = "severe"\nloss = "the night build"\n'


@pytest.mark.parametrize(("pattern", "refused", "twins"), PATTERNS, ids=[row[0] for row in PATTERNS])
def test_a_command_is_forbidden_by_meaning(talk, project, pattern, refused, twins):
    write(project, {".amygdala.toml": f"[[forbid]]\ncommand = {json.dumps(pattern)}"})
    assert [each for each in refused + twins if ".toml forbid" in (talk.before(each).reason or "")] == refused


def test_a_refusal_says_whose_rule_it_is(talk, project):
    write(project, {".amygdala.toml": README})
    write(Home.find().config, {"config.toml": '[[forbid]]\ncommand = "make deploy"'})
    assert "the project's settings in .amygdala.toml forbid changing README.md" in talk.before("rm README.md").reason
    assert "the user's settings forbid `make deploy`" in talk.before("make deploy").reason


@pytest.mark.parametrize("personal", [True, False])
@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ('[[forbid]]\ncomand = "make drop"\n', "[[forbid]] entry 1: comand: unknown setting"),
        ('[[forbid]]\ncommand = "make drop\n', "line 2"),
        ('[[catalog]]\nprograms = "x"\nverb = "delete"\ncost = "huge"\n', "catalog entry 1: cost"),
        ('[checks]\nprof = "on"\n', "checks.prof"),
        ("colour = 1\n", "colour: unknown setting"),
    ],
)
def test_one_mistake_leaves_the_other_entries_in_force(talk, project, personal, mistake, cause):
    files = [(Home.find().config, "config.toml"), (project, ".amygdala.toml")]
    (folder, name), (other_folder, other_name) = files if personal else reversed(files)
    write(folder, {name: mistake + README + RAISED.format("shopctl", "sync")})
    write(other_folder, {other_name: '[[forbid]]\ncommand = "make deploy"\nreason = "CI deploys"'})
    assert "Legal reads this" in talk.edit("README.md", "# Project", "# Dates").reason
    assert "CI deploys" in talk.before("make deploy").reason
    held = talk.before("shopctl sync").reason
    assert "the night build" in held and str(folder / name) in held and cause in held
    assert talk.before("ls").silent


def test_a_rule_that_is_broken_by_an_edit_stays_in_force(talk, project):
    write(project, {".amygdala.toml": README})
    assert talk.before("ls").silent
    write(project, {".amygdala.toml": README.replace("path", "pth")})
    assert "Legal reads this" in talk.edit("README.md", "# Project", "# Dates").reason


@pytest.mark.parametrize(
    ("program", "words", "command", "twin"),
    [
        ("git", "push", "git push origin topic", "git status"),
        ("git", "push", "git -C src -c a.b=c push", "git -C push status"),
        ("touch", "go", "touch go", "touch other"),
        ("make", "night", "make night", "make day"),
        ("npm", "run night", "npm run night", "npm run day"),
        ("python", "night.py", "python3 night.py", "python3 day.py"),
        ("night.sh", "go", "./night.sh go", "./night.sh look"),
        ("uv", "run night", "uv run night", "uv run day"),
    ],
)
def test_an_entry_raises_a_program_that_code_reads(talk, project, program, words, command, twin):
    write(project, {".amygdala.toml": RAISED.format(program, words), "night.sh": "#!/bin/sh\necho $1\n"})
    talk.prompt("Fix the date bug.")
    assert "the night build" in talk.before(command).reason
    assert talk.before(twin).silent
