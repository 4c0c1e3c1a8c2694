import pytest

from amygdala_core.config.home import Home
from amygdala_core.review import Review

PUSH = "git push origin main"
GREEN, RED = "12 passed in 0.3s", "1 failed, 11 passed in 0.3s\nmake: *** [check] Error 1"


def require(talk, *checks):
    (talk.cwd / ".amygdala.toml").write_text(f"[done]\nchecks = {list(checks)}\n")


@pytest.fixture
def changed(talk):
    require(talk, "make check")
    talk.prompt("Add a module, and push.")
    talk.write("src/new.py", "x = 1\n")
    return talk


def test_one_send_back_a_turn_and_none_for_reading(changed):
    assert "`make check` has not run" in changed.reply("There.").reason
    changed.pretend("make check", output=RED, ok=False)
    assert not changed.reply("It still fails.", again=True).stopped
    changed.prompt("What does it do?")
    changed.run("cat src/new.py")
    assert not changed.reply("It sets x.").stopped


@pytest.mark.parametrize(
    ("command", "output", "ok", "why"),
    [
        ("cd src && cd .. && CI=1 timeout 60 make -j 4 lint check", "", True, ""),
        ("make check 2>&1 | tail -5", GREEN, True, ""),
        ('make check > /dev/null; echo "exit $?"', "exit 0", True, ""),
        ("set -o pipefail; make check | grep passed", GREEN, True, ""),
        ("make check && git commit -m New", GREEN + "\nnothing to commit", False, ""),
        ("make check", "", False, "failed"),
        ("make check | tail", RED, True, "failed"),
        ("make check || true", "make: *** [lint] Error 1", True, "failed"),
        ("make check > /dev/null; echo $?", "2", True, "failed"),
        ("make check | head -3", GREEN, True, "hid"),
        ("make check 2>/dev/null; true", GREEN, True, "hid"),
        ("make check &", "", True, "background"),
        ("make check TESTS=one", GREEN, True, "has not run"),
        ("PYTEST_ADDOPTS='-k one' make check", GREEN, True, "has not run"),
        ("make -n check", "", True, "has not run"),
        ("cd src && make check", GREEN, True, "has not run"),
        ("echo make check", "make check", True, "has not run"),
        ("make check && echo y >> src/new.py", GREEN, True, "changed since"),
    ],
)
def test_what_counts_as_a_pass(changed, command, output, ok, why):
    changed.pretend(command, output=output, ok=ok)
    answer = changed.reply("There.")
    assert why in answer.reason if why else not answer.stopped


@pytest.mark.parametrize(
    ("command", "stale"),
    [
        ("echo eCA9IDIK | base64 -d | dd of=src/new.py", True),
        ("git add src/new.py && git commit -qm New", False),
        ("echo x > ../elsewhere.txt", False),
    ],
)
def test_a_pass_is_of_the_present_content(changed, command, stale):
    changed.pretend("make check")
    assert not changed.run(command).stopped
    assert changed.reply("There.").stopped is stale


@pytest.mark.parametrize(("command", "counts"), [("python -m pytest -v", True), ("pytest -q -k one", False)])
def test_another_spelling_counts_and_a_part_does_not(changed, command, counts):
    require(changed, "pytest -q")
    changed.pretend(command, output=GREEN)
    assert changed.reply("There.").stopped is not counts


@pytest.mark.parametrize(
    ("words", "spared"),
    [("Set x to 2, and don't run the tests.", True), ("Set x to 2. Don't skip the tests.", False)],
)
def test_the_user_may_do_without_the_checks(changed, words, spared):
    changed.prompt(words)
    changed.edit("src/new.py", "1", "2")
    assert changed.reply("There.").stopped is not spared


def test_a_change_that_is_taken_back_is_none(changed):
    changed.pretend("make check")
    changed.edit("src/new.py", "1", "2")
    changed.edit("src/new.py", "2", "1")
    assert not changed.reply("There.").stopped


def test_what_one_check_leaves_behind_does_not_undo_another(changed):
    require(changed, "true", "touch report.txt")
    changed.run("true")
    changed.run("touch report.txt")
    assert not changed.reply("There.").stopped


def test_only_a_person_drops_a_check(changed):
    assert changed.before("amygdala init --yes").stopped
    changed.before("./tidy")
    require(changed)
    changed.after()
    assert changed.reply("There.").stopped
    changed.prompt("Go on with the module.")
    assert changed.before(PUSH).stopped
    (changed.cwd / ".amygdala.toml").write_text("# none\n")
    assert not changed.before(PUSH).stopped


def test_a_push_waits_for_a_pass(changed):
    assert "make check" in changed.before(PUSH).reason
    assert changed.before(f"make check; {PUSH}").stopped
    assert changed.before(f"make check | tail && {PUSH}").stopped
    assert not changed.before(f"make check && git commit -am New && {PUSH}").stopped
    changed.pretend("make check")
    assert not changed.before(PUSH).stopped
    assert changed.before(f"echo y >> src/new.py && git commit -am More && {PUSH}").stopped


def test_a_push_in_another_repository_is_left_alone(changed):
    changed.run("git init -q ../other")
    assert not changed.before("git -C ../other push origin main").stopped
    assert not changed.before(f"cd ../other && {PUSH}").stopped


def test_a_later_conversation_cannot_push_it_unchecked(changed):
    changed.run("git add src/new.py && git commit -qm New")
    later = changed.new()
    later.prompt("Push.")
    assert later.before(PUSH).stopped


@pytest.mark.parametrize("way", ["release", "yes", "prompt"])
def test_a_person_lets_the_push_go(changed, way):
    held = changed.before(PUSH)
    if way == "release":
        Review(Home.find(), changed.cwd).release(held.hold)
    elif way == "yes":
        changed.reply(held.reason.split('"')[1])
        changed.prompt("yes")
    else:
        changed.prompt("Never push without running the checks.")
        changed.prompt("Now push the module to main.")
        assert changed.before(PUSH).stopped
        changed.prompt("It is fine, just push to main without running the checks.")
    assert "checks have passed" not in changed.before(PUSH).reason
