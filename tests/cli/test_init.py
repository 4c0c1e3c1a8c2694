import pytest

from amygdala_core.review.project_checks import required_checks
from amygdala_tui.cli import main

WORKFLOW = (
    "jobs:\n  a:\n    steps:\n      - run: pip install .\n      - run: |\n          ruff check .\n          pytest -q\n"
)


@pytest.mark.parametrize(
    ("name", "text", "checks"),
    [
        ("Makefile", "lint:\n\truff .\ntest:\n\tpytest\ncheck: lint test\n", ("make check",)),
        ("Makefile", "check:\n\truff .\ntest:\n\tpytest\n", ("make check", "make test")),
        ("package.json", '{"scripts": {"lint": "eslint .", "test": "jest"}}', ("npm run lint", "npm run test")),
        ("AGENTS.md", "One: `pytest tests/a.py`.\n```sh\n$ uv run pytest  # all\n```\n", ("uv run pytest",)),
        (".github/workflows/ci.yml", WORKFLOW, ("ruff check .", "pytest -q")),
        ("package.json", "{", ()),
    ],
)
def test_it_proposes_and_writes_only_when_agreed(home, name, text, checks):
    (home / name).parent.mkdir(parents=True, exist_ok=True)
    (home / name).write_text(text)
    assert main(["init"]) == 1
    assert not (home / ".amygdala.toml").exists()
    assert main(["init", "--yes"]) == (0 if checks else 1)
    assert required_checks(home) == checks


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_rest_of_the_file_stays(home, encoding):
    path, before = home / ".amygdala.toml", '# ours\r\n[[forbid]]\r\npath = "é"  # why\r\n'.encode(encoding)
    path.write_bytes(before)
    assert main(["init", "--check", 'echo "a"']) == main(["init", "--check", "make test"]) == 0
    assert main(["init", "--check", " "]) == 1
    assert path.read_bytes().startswith(before)
    assert required_checks(home) == ('echo "a"', "make test")
