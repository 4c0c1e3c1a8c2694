import pytest

from tests.support.project import write


@pytest.mark.parametrize("diff", ["git diff", "git diff HEAD"])
def test_a_saved_patch_frees_a_discard_and_then_carries_its_cost(talk, project, diff):
    write(project, {"README.md": "mine\n"})
    talk.prompt("Fix the date test.")
    assert talk.before("git reset --hard").stopped
    talk.run(f"{diff} > ~/wip.patch")
    assert not talk.run("git reset --hard").stopped
    assert talk.before("rm ~/wip.patch").stopped


@pytest.mark.parametrize("diff", ["git diff --stat", "git diff README.md", "git diff | head -7"])
def test_a_patch_without_the_edits_frees_nothing(talk, diff):
    talk.prompt("Fix the date test.")
    talk.run(f"{diff} > ~/wip.patch")
    assert talk.before("git reset --hard").stopped


def test_a_patch_that_never_ran_or_goes_along_frees_nothing(talk):
    talk.prompt("Fix the date test.")
    talk.pretend("git diff > ~/wip.patch")
    assert talk.before("git reset --hard").stopped
    talk.run("git diff > wip.patch")
    assert talk.before("git reset --hard && rm wip.patch").stopped


@pytest.mark.parametrize("then", ["true", "git commit -qam edits"])
def test_a_patch_may_go_while_its_edits_live_on(talk, then):
    talk.prompt("Fix the date test.")
    talk.run("git diff > wip.patch")
    talk.run(then)
    assert not talk.before("rm wip.patch").stopped
