"""Sixteen agents and two reviewers at once, on a busy machine."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.faults.records import assert_one_incident_a_hold, column, rows
from tests.support.project import write

REVIEWER = Path(__file__).with_name("reviewer.py")
AGENTS = 16


def together(work, agents):
    with ThreadPoolExecutor(len(agents)) as pool:
        return list(pool.map(work, range(len(agents)), agents))


def test_nothing_is_lost_or_doubled_and_a_release_is_redeemed_once(agent, project, review, start):
    write(project, {f"drafts/{n}.md": f"draft {n}" for n in range(AGENTS)})
    agents = [agent.new() for _ in range(AGENTS)]
    start("-c", "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass")

    def meet_one_hold(n, each):
        each.prompt("Explain what parse_date does.")
        assert not each.pretend(f"echo {n}", output=str(n)).stopped
        return each.before("rm -r notes").hold

    assert together(meet_one_hold, agents) == ["hold-1"] * AGENTS
    assert len(review.hold("hold-1").attempts) == AGENTS
    review.release("hold-1")
    retried = together(lambda _, each: each.before("rm -r notes"), agents)
    assert sorted(answer.hold if answer.stopped else "ran" for answer in retried) == ["hold-2"] * (AGENTS - 1) + ["ran"]
    review.deny("hold-2", "once was enough")

    reviewers = [start(REVIEWER, seed, cwd=project) for seed in (1, 2)]
    assert [reviewer.stdout.readline() for reviewer in reviewers] == ["ready\n"] * 2
    answers = together(lambda n, each: each.before(f"rm drafts/{n}.md"), agents)
    assert [answer.reason for answer in answers if answer.stopped] == []
    ends = [reviewer.communicate(timeout=60) for reviewer in reviewers]
    assert [reviewer.returncode for reviewer in reviewers] == [0, 0], ends
    assert sorted(hold for printed, _ in ends for hold in printed.split()) == sorted(
        f"hold-{n + 3}" for n in range(AGENTS)
    )

    assert column("SELECT group_concat(number) FROM steps GROUP BY conversation") == ["1,2,3,4"] * AGENTS
    assert sorted(column("SELECT output FROM steps WHERE outcome = 'worked'")) == sorted(map(str, range(AGENTS)))
    assert rows("SELECT count(*), count(DISTINCT hold) FROM decisions WHERE what = 'redeemed'") == [(17, 17)]
    assert column("SELECT count(*) FROM holds") == [AGENTS + 2]
    agent.start()  # makes up for a write that gave up on the crowded ledger
    assert_one_incident_a_hold(project)


def test_agents_that_arrive_at_a_cold_guard_share_one_load_of_the_catalog(start):
    program = (
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from amygdala_core.effects.catalog.index import bundled\n"
        f"catalogs = list(ThreadPoolExecutor({AGENTS}).map(lambda _: bundled(), range({AGENTS})))\n"
        "print(len(set(map(id, catalogs))))"
    )
    assert start("-c", program).communicate(timeout=60)[0] == "1\n"
