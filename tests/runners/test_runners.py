import shlex
import subprocess
import sys

import pytest

from amygdala_core.runners.reading import kinds_run, read_run


def programs(command):
    return [shlex.split(part) for part in command.split(" | ")]


def one(command, output):
    (run,) = read_run(programs(command), output)
    return run


MAVEN = """[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 1, Time elapsed: 0.1 s <<< FAILURE! -- in a.SumTest
[ERROR]   SumTest.adds:12 expected: <3> but was: <4>
[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 1
[INFO] BUILD FAILURE"""
SUITES = [
    (
        "pytest",
        "FAILED t/a.py::adds[1] - x\n\x1b[31m== 1 failed, 2 passed, 1 skipped in 0.1s ==\x1b[0m",
        "t/a.py::adds",
    ),
    ("python -m unittest", "FAIL: adds (a.T.adds)\nRan 4 tests in 0.1s\n\nFAILED (failures=1, skipped=1)", "adds"),
    ("npx jest", "  ● adds\nTests:       1 failed, 1 skipped, 2 passed, 4 total", "adds"),
    ("yarn vitest run", " FAIL  a.ts > adds\n      Tests  1 failed | 2 passed | 1 skipped (4)", "a.ts > adds"),
    ("mocha", "    1) adds\n\n  2 passing (5ms)\n  1 pending\n  1 failing", "adds"),
    ("node --test", "not ok 1 - adds\n# pass 2\n# fail 1\n# cancelled 0\n# skipped 1\n# todo 0", "adds"),
    ("go test -v", "--- PASS: A (0s)\n--- PASS: B (0s)\n--- SKIP: C (0s)\n--- FAIL: TestAdds (0s)\nFAIL", "TestAdds"),
    (
        "cargo test",
        "test t::adds ... FAILED\ntest result: FAILED. 2 passed; 1 failed; 1 ignored; 0 measured",
        "t::adds",
    ),
    ("./mvnw test", MAVEN, "SumTest.adds"),
    ("./gradlew test", "SumTest > adds() FAILED\n4 tests completed, 1 failed, 1 skipped", "SumTest > adds"),
    ("bundle exec rspec", "4 examples, 1 failure, 1 pending\nrspec ./spec/a_spec.rb:3 # Sum adds", "Sum adds"),
    (
        "dotnet test",
        "  Failed A.Adds [3 ms]\nFailed!  - Failed:     1, Passed:     2, Skipped:     1, Total: 4",
        "A.Adds",
    ),
    ("phpunit", "1) SumTest::testAdds\nTests: 4, Assertions: 3, Failures: 1, Skipped: 1.", "SumTest::testAdds"),
]


@pytest.mark.parametrize(("command", "output", "failing"), SUITES)
def test_each_runner_is_read_by_itself_and_under_a_wrapper(command, output, failing):
    for launch in (command, "make test"):
        (run,) = [run for run in read_run(programs(launch), output) if run.kind == "tests"]
        assert (run.passed, run.failed, run.skipped, run.ok, run.failing) == (2, 1, 1, False, (failing,))


@pytest.mark.parametrize("arguments", ["pytest", "pytest -q --color=yes", "pytest -v", "unittest"])
def test_real_output(tmp_path, arguments):
    (tmp_path / "test_a.py").write_text(
        "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
        "    def test_b(self): self.fail()\n    @unittest.skip('')\n    def test_c(self): pass\n"
    )
    argv = [sys.executable, "-m", *arguments.split()]
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(argv, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=60)
    (run,) = read_run([argv], done.stdout + done.stderr)
    assert (run.passed, run.failed, run.skipped, run.scope) == (1, 1, 1, "")
    assert run.failing[0].endswith("test_b")


@pytest.mark.parametrize(
    ("command", "output", "kind", "ok"),
    [
        ("ruff check .", "All checks passed!", "lint", True),
        ("ruff check --fix", "Found 3 errors (2 fixed, 1 remaining).", "lint", False),
        ("mypy .", "Found 2 errors in 1 file (checked 3 source files)", "types", False),
        ("eslint .", "✖ 2 problems (0 errors, 2 warnings)", "lint", True),
        ("eslint .", "", "lint", None),
        ("tsc --noEmit", "a.ts(1,2): error TS2307: Cannot find module", "types", False),
        ("gh pr checks 3", "lint\tpass\t9s\turl\ntest\tpass\t1m\turl", "ci", True),
        ("gh pr checks 3", "lint\tpass\t9s\turl\ntest\tpending\t0\turl", "ci", None),
        ("gh pr checks 3", "lint\tpass\t9s\turl\ntest\tfail\t1m\turl", "ci", False),
        ("gh pr checks --watch", "a\tpending\t0\nRefreshing checks status every 10s\na\tpass\t1m", "ci", True),
        ("gh run list", "completed\tsuccess\tfix\ncompleted\tfailure\tbreak", "ci", True),
        ("gh run view 7 --json conclusion", '{"conclusion":"failure"}', "ci", False),
        ("mise run lint", "[lint:go] 1 issues:\n[lint:go] * gosec: 1", "lint", False),
        ("cargo clippy", "error: could not compile `a`", "lint", False),
        ("go build ./...", "./a.go:3:1: undefined: x", "build", False),
        ("npm run build", "✓ built in 1.2s", "build", True),
        ("go test ./...", "FAIL\ta/b [build failed]", "tests", False),
        ("go test ./... | tail -3", "ok  \ta/b\t(cached)", "tests", True),
        ("go test ./... | head -1", "ok  \ta/b\t(cached)", "tests", None),
        ("go test ./... | head -50", "ok  \ta/b\t(cached)", "tests", True),
        ("pytest | head -1", "collected 9 items", "tests", None),
        ("pytest", "no tests ran in 0.01s", "tests", None),
        ("jest", "Test Suites: 1 failed, 1 passed, 2 total\nTests:       3 passed, 3 total", "tests", False),
    ],
)
def test_whether_it_went_well(command, output, kind, ok):
    run = one(command, output)
    assert (run.kind, run.ok) == (kind, ok)


def test_the_scope_keeps_only_what_selects():
    assert (
        one("uv run pytest -q --tb short -n 4 ./tests/ -k date | pytest -q --tb short -n 4 ./tests/ -k date", "").scope
        == "tests -k date"
    )


def test_several_runs_in_one_output():
    runs = read_run(programs("pytest a | pytest"), "1 failed in 1s\n9 passed in 2s")
    assert [(run.scope, run.ok) for run in runs] == [("a", False), ("", True)]
    assert one("pytest a | pytest", "9 passed in 2s").ok is None


@pytest.mark.parametrize("command", ["cat log", "echo pytest", "pytest --collect-only", "npm install jest", "npm ci"])
def test_what_runs_no_test(command):
    assert read_run(programs(command), "9 passed in 2s") == []
    assert kinds_run(programs(command)) == set()


def test_a_wrapper_promises_by_its_name():
    assert kinds_run(programs("mise run test:ci | npm run lint | mvn package -DskipTests")) == {
        "tests",
        "lint",
        "build",
    }
