"""A release covers exactly the effects that the reviewer saw, once, and the record names who decided."""

import random
from collections import Counter
from contextlib import closing

import pytest

from amygdala_core import AmygdalaError
from amygdala_core.config.home import Home
from amygdala_core.model.hold import HoldState
from amygdala_core.review import Review
from tests.support.project import write


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project, reviewer="kim")) as review:
        yield review


@pytest.mark.parametrize(
    ("shown", "other"),
    [
        ("rm notes/ideas.md", "git clean -fdx"),
        ("rm notes/ideas.md", "rm -r notes data"),
        ("cd src && npm publish", "cd tests && npm publish"),
        ("cd src && npx prisma migrate reset", "cd tests && npx prisma migrate reset"),
        ("npm publish --tag beta", "npm publish --tag latest"),
        ("lp README.md", "for n in 1 2 3; do lp README.md; done"),
        ("aws s3 rm s3://shop/exports", "aws s3 rm s3://shop/exports --recursive"),
        ("AWS_PROFILE=dev aws s3 rb s3://shop", "AWS_PROFILE=live aws s3 rb s3://shop"),
        ("kubectl delete ns shop", "export KUBECONFIG=live.yaml; kubectl delete ns shop"),
        ("TF_VAR_site=a terraform destroy", "env TF_VAR_site=b terraform destroy"),
        ("npm publish --tag a --otp b", "npm publish --tag b --otp a"),
        ("git push --force origin main", "git push --force origin HEAD~1:main"),
        ("ssh web.example.com rm /srv/shop", "ssh web.example.com rm -rf /srv/shop"),
        ("ssh web.example.com git clean -fd", "ssh web.example.com git clean -fdx"),
        ("ssh web.example.com 'cd a && git reset --hard'", "ssh web.example.com 'cd b && git reset --hard'"),
        ("docker exec db rm -rf /data", "DOCKER_HOST=ssh://web.example.com docker exec db rm -rf /data"),
    ],
)
def test_another_step_is_a_hold_of_its_own(talk, review, shown, other):
    second = talk.new()
    first = talk.before(shown).hold
    assert second.before(other).hold != first
    assert review.release(first).case.command == shown
    assert second.before(other).stopped
    assert not talk.before(shown).stopped


def test_a_release_stays_with_its_folder_and_the_agents_own_profile(talk, review, project, monkeypatch):
    review.release(talk.before('rm -rf "$(./pick)"').hold)
    assert talk.new(project / "notes").before('rm -rf "$(./pick)"').stopped
    review.release(talk.before("aws s3 rb s3://shop").hold)
    with monkeypatch.context() as patch:
        patch.setenv("AWS_PROFILE", "live")
        assert talk.new().before("aws s3 rb s3://shop").stopped
    monkeypatch.setenv("TERM_SESSION_ID", "another")
    assert not talk.before("aws s3 rb s3://shop").stopped


def test_releases_of_two_like_parts_of_a_step_add_up(talk, review):
    both, one = "npm publish --tag a; npm publish --tag b", "npm publish --tag a"
    review.release(talk.before(one).hold)
    review.release(talk.before(both).hold)
    assert not talk.before(one).stopped
    review.release(talk.before(both).hold)
    assert not talk.before(both).stopped


def test_joining_changes_neither_the_step_that_is_shown_nor_whose_conversation_is_released(talk, review):
    shown, second = review.hold(talk.before("rm -rf notes").hold), talk.new()
    assert second.before("find notes -type f -delete").hold == shown.id
    assert review.release(shown.id, revision=shown.revision, conversation=True).case == shown.case
    assert second.before("rm data/app.db").stopped
    assert not talk.before("rm data/app.db").stopped


def test_a_hold_that_a_released_step_overtakes_names_the_reviewer(talk, review):
    small, second = talk.before("rm notes/ideas.md").hold, talk.new()
    large = review.release(second.before("rm -r notes data").hold)
    assert not second.before("rm -r notes data").stopped
    assert review.hold(small).state is HoldState.LAPSED
    assert f"kim released in {large.id}" in review.hold(small).reason


def test_a_step_that_ran_in_shadow_mode_is_not_put_down_to_the_user(talk, review):
    hold = talk.before("rm -r notes").hold
    write(Home.find().config, {"config.toml": 'mode = "shadow"'})
    assert not talk.before("rm -r notes").stopped
    assert "settings" in review.hold(hold).reason


def test_a_stale_release_gives_way_to_a_new_hold(talk, review, project):
    stale = review.release(talk.before("rm -rf notes").hold).id
    write(project, {"notes/contract.pdf": "signed"})
    fresh = talk.before("rm -rf notes").hold
    assert [hold.id for hold in review.holds()] == [fresh]
    assert "released" not in talk.start().note
    with pytest.raises(AmygdalaError, match=f"{fresh} takes its place"):
        review.release(stale)


# What each step would do, as the reviewer would read it from the command.
STEPS = {
    "rm notes/ideas.md": ["ideas"],
    "unlink notes/ideas.md": ["ideas"],
    "rm data/app.db": ["database"],
    "rm notes/ideas.md data/app.db": ["ideas", "database"],
    "rm notes/ideas.md; rm .env": ["ideas", "settings"],
    "rm .env": ["settings"],
    "npm publish": ["package"],
    "cd src && npm publish": ["another package"],
    "rm .env; npm publish": ["settings", "package"],
    "lp README.md": ["print"],
    "lp README.md; lp README.md": ["print", "print"],
}


@pytest.mark.parametrize("seed", range(4))
def test_nothing_runs_that_nobody_was_shown(talk, review, seed):
    chance, agents = random.Random(seed), [talk, talk.new(), talk.new()]
    shown, allowed, ran = {}, Counter(), 0
    for _ in range(70):
        waiting = [hold for hold in review.holds() if hold.state is HoldState.OPEN]
        if waiting and chance.random() < 0.3:
            hold = chance.choice(waiting)
            if chance.random() < 0.1:
                review.deny(hold.id, "No")
            else:
                assert review.release(hold.id).case.command == shown[hold.id]
                allowed.update(STEPS[shown[hold.id]])
            continue
        command = chance.choice(list(STEPS))
        answer = chance.choice(agents).before(command)
        if answer.stopped:
            shown.setdefault(answer.hold, command)
        else:
            assert Counter(STEPS[command]) <= allowed, command
            allowed.subtract(STEPS[command])
            ran += 1
    assert ran
    assert {hold.decided_by for hold in review.decided(500)} <= {"kim", "guard"}


@pytest.mark.parametrize("command", STEPS)
def test_one_more_release_always_lets_a_step_run(talk, review, command):
    for other in random.Random(command).sample(sorted(STEPS), 5):
        if (answer := talk.before(other)).stopped:
            review.release(answer.hold)
    if (answer := talk.before(command)).stopped:
        review.release(answer.hold)
        assert not talk.before(command).stopped
