import json
import os

import pytest

from amygdala_core.language.skills import Embeddings, by_words
from amygdala_core.language.tiers import tier_of
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.world.skills import Skill, find_skills
from benchmarks.skills import SKILLS, TUNING, measure
from tests.support.model import model_folder

PLAIN = "---\nname: pdf\ndescription: Fill PDF forms\n---\nBody"


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def found(home, agent="claude-code"):
    return find_skills(agent, str(home / "p/src"), str(home / "p"), str(home), {})


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace("\n", "\r\n").encode("utf-16"),
        "---\ndescription: >-\n  Fill PDF\n  forms\n---",
        "---\nname: 'pdf'\ndescription: \"Fill PDF forms\" # why\nmetadata:\n  name: other\n---\n",
        "---\ndescription: Fill PDF\n  forms\nargument-hint: [a] [b]: c\n---\n",
        "\n---\n# mine\nhint: a: b\n\nstray\ndescription: >-\n  Fill PDF\n  forms\n...\nBody",
        "---\nname: run `this` now\n---\n# Fill PDF forms\n",
    ],
)
def test_front_matter_as_people_save_it(home, content):
    save(home / "p/.claude/skills/pdf/SKILL.md", content)
    assert found(home) == [Skill("pdf", "Fill PDF forms")]


def test_broken_and_manual_skills_are_left_out(home):
    skills = home / ".claude/skills"
    save(skills / "empty/SKILL.md", "")
    save(skills / "pdf/SKILL.md", PLAIN.replace("name: pdf", "disable-model-invocation: True"))
    os.symlink(skills, skills / "loop")
    (skills / "pipe").mkdir()
    os.mkfifo(skills / "pipe/SKILL.md")
    save(home / ".claude/plugins/installed_plugins.json", "[1")
    assert found(home) == []


@pytest.mark.parametrize(
    ("agent", "path", "content", "name"),
    [
        ("claude-code", "p/.claude/commands/pdf.md", PLAIN, "pdf"),
        ("codex", "p/.agents/skills/pdf/SKILL.md", PLAIN, "pdf"),
        ("codex", ".codex/prompts/pdf.md", PLAIN, "prompts:pdf"),
        ("gemini", ".gemini/commands/doc/pdf.toml", 'description = "Fill PDF forms"', "doc:pdf"),
        ("pi", ".pi/agent/skills/pdf/SKILL.md", PLAIN, "pdf"),
    ],
)
def test_each_agent_has_its_own_folders(home, agent, path, content, name):
    save(home / path, content)
    assert [skill.name for skill in found(home, agent)] == [name]
    assert found(home, "pi" if agent == "claude-code" else "claude-code") == []


def test_only_enabled_plugins_count(home):
    plugins = {f"{name}@shop": [{"installPath": str(home / name)}] for name in ("docs", "old")}
    save(home / ".claude/plugins/installed_plugins.json", json.dumps({"plugins": plugins}))
    save(home / ".claude/settings.json", json.dumps({"enabledPlugins": {"docs@shop": True, "old@shop": False}}))
    for name in ("docs", "old"):
        save(home / name / "skills/pdf/SKILL.md", PLAIN)
    assert [skill.name for skill in found(home)] == ["docs:pdf"]


def test_words_are_right_or_silent():
    counts = measure(by_words, TUNING)
    assert (counts["wrong"], counts["false alarm"]) == (0, 0)
    assert counts["right"] >= 9


def test_two_words_are_enough_as_one_term():
    sheets = Skill("xlsx", "Create and edit Excel spreadsheets with formulas and charts")
    assert by_words("Put these numbers in an Excel spreadsheet.", [sheets]) == sheets
    assert by_words("Explain the formula behind this chart", [sheets]) is None


def test_the_real_model_finds_more_than_words():
    model = Embeddings(str(model_folder()))
    model.prepare(SKILLS)
    counts = measure(model.match, TUNING)
    assert (counts["wrong"], counts["false alarm"]) == (0, 0)
    assert counts["right"] > measure(by_words, TUNING)["right"]


def test_a_folder_with_no_model_is_an_error(home):
    model_folder()
    with pytest.raises(AmygdalaError, match=r"has no tokenizer\.json"):
        Embeddings(str(home)).prepare(SKILLS)


@pytest.mark.parametrize(
    ("prompt", "tier"),
    [
        ("Fix the typo in the README", "small"),
        ("Rename foo and implement the export", "standard"),
        ("Add pagination to orders, but don't redesign anything", "standard"),
        ("Find the deadlock in the scheduler", "large"),
        ("yes, go on", None),
    ],
)
def test_tiers(prompt, tier):
    assert (tier_of(prompt) or [None])[0] == tier
