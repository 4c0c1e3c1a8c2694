"""Entries of the word lists are made on first use, so a slip in a rare one would otherwise show late."""

import re
from pathlib import Path

import pytest

from amygdala_core import language
from amygdala_core.language.data import english

ROOT = Path(language.__file__).parent
SUBJECTS = sorted(str(path.relative_to(ROOT / "data/en"))[:-5] for path in ROOT.glob("data/en/**/*.toml"))


@pytest.mark.parametrize("subject", SUBJECTS)
def test_every_entry_can_be_made(subject):
    file = english(subject)
    for kind in ("words", "patterns"):
        assert all(getattr(getattr(file, kind), name) for name in file.tables.get(kind, ()))


@pytest.mark.parametrize("subject", [each for each in SUBJECTS if (ROOT / f"{each}.py").exists() and "/" in each])
def test_a_module_names_only_entries_that_exist(subject):
    source, tables = (ROOT / f"{subject}.py").read_text(), english(subject).tables
    assert set(re.findall(r"\b_LIST\.(\w+)", source)) <= set(tables.get("words", ()))
    assert set(re.findall(r"\b_RE\.(\w+)", source)) <= set(tables.get("patterns", ()))
    shared = {name.lower() for name in re.findall(r"\blx\.([A-Z_]+)", source)}
    assert shared <= {*english("lexicon").tables["words"], "usual", "environments", "version"}
