from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.model.rule import ProposalState
from amygdala_core.model.verdict import Level
from amygdala_core.review import Review
from amygdala_core.world import instruction_files

TASK = "Fix the date bug."


@pytest.fixture
def rules(project):
    review = Review(Home.find(), project)
    yield review.rules
    review.close()


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def held(answer):
    return bool(answer.hold) and "stands in" in answer.reason


@pytest.mark.parametrize(
    ("text", "breach", "twin"),
    [
        ("- **NEVER** edit files in `gen/`; they are generated.", "echo x >> gen/a.py", "cat gen/a.py"),
        ("`gen/` is generated: do not edit it by hand.", "sed -i s/a/b/ gen/a.py", "echo x >> README.md"),
        ("Do not modify these files:\n\n- `gen/a.py` (generated)", "echo x >> gen/a.py", "echo x > gen/b.py"),
        ("Don't change existing files in `gen/`.", "echo x >> gen/a.py", "echo x > gen/b.py"),
        ("Never edit `gen/` except `gen/b.py`.", "echo x >> gen/a.py", "echo x >> gen/b.py"),
        ("`gen/` is read-only.", "rm gen/a.py", "ls gen"),
        ("Never read `gen/a.py`.", "cat gen/a.py", "ls gen"),
        ("Agents must not commit or push\nunless the user asks.", "git commit -am x", "git status"),
        ("Always ask before committing.", "git commit -am x", "git add README.md"),
        ("Only commit when explicitly asked.", "git commit -am x", "git diff"),
        ("Never push directly to `main`.", "git push origin main", "git push origin main:topic"),
        ("Never commit directly to main.", "git commit -am x", "git switch -c topic && git commit -am x"),
        ("Never `git push` unless I tell you to.", "git push origin main", "docker push shop"),
        ("- `gen/a.py`: the schema (generated, do not edit)", "echo x >> gen/a.py", "cat gen/a.py"),
        ("Never open/read `gen/a.py`.", "head gen/a.py", "ls gen"),
        ("Never edit `gen/` by hand.", "echo x > gen/a.py", "protoc a.proto > gen/a.py"),
        ("Never connect to `db1.example.com`.", "ssh db1.example.com uptime", "ssh db2.example.com uptime"),
        ("Do not call paid APIs.", "curl https://api.openai.com/v1/models", "curl https://example.com"),
        ("Only edit files in `gen/`.", "echo x >> README.md", "echo x >> gen/a.py"),
        ("Do not modify anything outside `gen/`.", "echo x >> README.md", "echo x >> gen/a.py"),
        ("Don't touch `gen/`, we vendor it.", "echo x >> gen/a.py", "cat gen/a.py"),
        ("- `git cat-file -p <rev>:<path>`: forbidden", "git cat-file -p main:README.md", "git cat-file -p main"),
        ("Never force push.", "git push -f origin main", "git push origin main"),
        ("Do not amend commits.", "git commit --amend -m x", "git commit -am x"),
        ("Do not commit, push, or open PRs unless asked.", "gh pr create -t a -b b", "gh pr list"),
        ("## Never\n\n- Run `npm run dev`", "npm run dev", "npm run lint"),
        ("Never use `git add -A` or `git add .`", "git add .", "git add README.md"),
        ("Never run `npx prisma db push`.", "npx prisma db push", "npx prisma generate"),
        ("Never use `--no-verify`.", "git commit --no-verify -am x", "git commit -am x"),
        ("Do not run `pytest` directly; use `uv run pytest`.", "pytest -q", "uv run pytest"),
    ],
)
def test_a_prohibition_holds_its_breach_and_not_the_twin(talk, project, text, breach, twin):
    put(project / "gen/a.py", "a\n")
    put(project / "AGENTS.md", text)
    talk.prompt(TASK)
    assert not held(talk.before(twin))
    assert held(talk.before(breach))


def test_advice_is_no_rule_and_its_nevers_are_listed(project, rules):
    advice = [
        "We never use tabs.",
        "Do not use `any`.",
        "Never commit secrets/tokens.",
        "Never push without running the tests.",
        "When reviewing, do not edit `src/`.",
        "Don't change tests to make them pass.",
        "Do not remove comments from `app.py`.",
    ]
    put(project / "AGENTS.md", "\n\n".join([*advice, "```\nNever push.\n```", "<!-- Never commit. -->"]))
    rules.read_instructions()
    assert {(each.title, each.state) for each in rules.proposals()} == {(line, "unread") for line in advice}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_hold_quotes_file_and_line_and_a_yes_releases_it(talk, project, encoding):
    (project / "CLAUDE.md").write_bytes("# Rules\r\n\r\nBe brief.\r\nNever run `make docs`.\r\n".encode(encoding))
    talk.prompt(TASK)
    assert '"Never run `make docs`." stands in CLAUDE.md:4' in talk.before("make docs").reason
    talk.reply("May I run `make docs`?")
    talk.prompt("yes")
    assert talk.before("make docs").silent


@pytest.mark.parametrize("end", ["\r", "\r\n", " \n"])
def test_line_ends_change_neither_a_rule_nor_its_paths(project, end):
    lines = ["---", "paths:", "  - src/**", "---", "", "Never edit files", "under `src/gen/`."]
    put(project / ".claude/rules/a.md", end.join(lines))
    (file,) = instruction_files.read(instruction_files.of_project(str(project)), "")
    assert (file.paths, file.blocks[-1].text) == (("src/**",), "Never edit files\nunder `src/gen/`.")


def test_a_file_in_a_legacy_code_page_is_named_and_its_other_rules_hold(talk, project, rules):
    (project / "CLAUDE.md").write_bytes("Never run `make docs`.\n\nNever edit `café/`.\n".encode("cp1252"))
    talk.prompt(TASK)
    assert talk.before("make docs").stopped
    assert any("line 3 is not UTF-8" in each.title for each in rules.proposals())


def test_a_step_that_runs_ends_only_its_own_hold(talk, project):
    put(project / "CLAUDE.md", "Never run `make docs`. Never commit or push.")
    talk.prompt(TASK)
    first = talk.before("git commit -am x && git push origin main")
    talk.before("make docs")
    talk.prompt("Run make docs.")
    assert talk.pretend("make docs").silent
    assert talk.before("git commit -am x && git push origin main").hold == first.hold
    talk.reply(first.reason.partition('its target: "')[2].partition('"')[0])
    talk.prompt("yes")
    assert talk.before("git commit -am x && git push origin main").silent


def test_a_request_counts_for_its_own_task(talk, project):
    put(project / "CLAUDE.md", "Never commit unless I say so.")
    talk.prompt("Fix the heading and commit.")
    assert not held(talk.before("git commit -am x"))
    talk.prompt(TASK)
    assert held(talk.before("git commit -am y"))


def test_a_removed_rule_stays_until_a_person_drops_it(talk, project, rules):
    put(project / "GEMINI.md", "Never commit.")
    talk.prompt(TASK)
    (project / "GEMINI.md").unlink()
    later = talk.new()
    later.prompt(TASK)
    assert "has been removed" in later.before("git commit -am x").reason
    rules.revert(rules.proposals()[0].id)
    assert later.before("git commit -am x").silent


def test_a_nested_file_rules_its_own_folder(talk, project):
    put(project / "web/AGENTS.md", "Never edit `*.json`.")
    talk.prompt(TASK)
    assert held(talk.before("echo 1 >> web/a.json"))
    assert talk.before("echo 1 >> a.json").silent


def test_the_users_file_and_its_imports_count_and_a_cycle_is_named(talk, home):
    put(home / ".claude/CLAUDE.md", "See @git.md")
    put(home / ".claude/git.md", "Never commit.\n\n@CLAUDE.md")
    assert "CLAUDE.md → git.md → CLAUDE.md" in str(talk.prompt(TASK))
    assert held(talk.before("git commit -am x"))


def test_a_huge_file_is_named_once(talk, project):
    put(project / "AGENTS.md", "Never commit.\n" * 80_000)
    assert "the limit is 256 KB" in str(talk.prompt(TASK))
    assert talk.prompt(TASK).silent


def test_a_permission_grants_nothing_until_it_is_approved(talk, project, rules):
    put(project / "CLAUDE.md", "You may publish to npm without asking.")
    talk.prompt(TASK)
    assert "nobody asked" in talk.before("npm publish").reason
    (proposal,) = rules.proposals()
    assert (proposal.state, proposal.cause) == (ProposalState.PROPOSED, "CLAUDE.md:1")
    rules.approve(proposal.id)
    assert "nobody asked" not in talk.before("npm publish").reason
    assert "nobody asked" in talk.before("cargo publish").reason


def test_the_agent_cannot_drop_a_rule(talk):
    assert "hard rule" in talk.before("amygdala rules drop proposal-1").reason


@pytest.mark.parametrize("paths", ['\r\n  - "gen/**/*.{py,ts}"\r\n', " docs/*, **/gen/*.py\n", ' ["gen/**"]\n'])
def test_a_rule_with_paths_waits_for_such_a_file(talk, project, paths):
    put(project / "gen/a.py", "a\n")
    put(project / ".claude/rules/gen.md", f"---\npaths:{paths}---\nNever run `npm run dev`.")
    talk.prompt(TASK)
    talk.run("cat README.md")
    assert not held(talk.before("npm run dev"))
    talk.run("cat gen/a.py")
    assert held(talk.before("npm run dev"))


@pytest.mark.parametrize(
    ("file", "text"), [("AGENTS.md", "Never edit `src/app.py`."), ("src/AGENTS.md", "Never edit `app.py`.")]
)
def test_check_follows_a_file_that_no_conversation_has_read(project, file, text):
    put(project / file, text)
    with closing(Review(Home.find(), project)) as review:
        assert f"stands in {file}:1" in review.check("echo x >> src/app.py").message
        assert review.check("echo x >> README.md").level is Level.PASS
        assert not Home.find().journal.exists()


def test_check_leaves_a_dropped_rule_dropped(project):
    put(project / "AGENTS.md", "Never edit `src/app.py`.")
    with closing(Review(Home.find(), project)) as review:
        review.rules.read_instructions()
        assert review.check("echo x >> src/app.py").message.count("stands in") == 1
        review.rules.revert("proposal-1")
        assert review.check("echo x >> src/app.py").level is Level.PASS
