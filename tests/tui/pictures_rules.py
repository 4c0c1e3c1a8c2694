"""Rules that the real guard has learned from a fixed history, and the keys that lead to each screen of them."""

import shutil
from contextlib import closing

from amygdala_core.config.home import Home
from amygdala_core.guard.guard import Guard
from amygdala_core.model.event import Call, Event, Point, Tool
from amygdala_core.review import Review
from tests.support.project import git, write

PICTURES = {
    "rules": ["3"],
    "rules-full-view": ["3", "enter"],
    "rules-approve": ["3", "a"],
    "rules-revert": ["3", "j", "u"],
    "rules-tightened": ["3", "j", "j"],
    "rules-judge": ["3", "j", "j", "j"],
    "rules-check": ["3", "j", "j", "j", "j"],
    "rules-mode": ["3", "G", "m", "j"],
}


def fill(shop, now):
    at = now
    git(shop, "init", "-q", "-b", "main")
    with (
        closing(Guard(Home.find(), clock=lambda: at)) as guard,
        closing(Review(Home.find(), shop, clock=lambda: at, reviewer="reviewer")) as review,
    ):

        def attempt(command):
            call = Call(Tool.SHELL, "Bash", command=command)
            return guard.handle(Event(Point.BEFORE, "claude-code", f"night-{at}", str(shop), call=call)).hold

        def clear(folder):
            write(shop, {f"{folder}/orders.csv": "order,total\n"})
            hold = attempt(f"rm -r {folder}")
            review.release(hold)
            attempt(f"rm -r {folder}")
            shutil.rmtree(shop / folder)
            return hold

        at = now - 5 * 86400
        shadowed = next(check for check in review.rules.checks() if check.mode == "shadow")
        review.rules.propose_mode(shadowed.name, "on")
        at = now - 4 * 86400
        review.rules.approve(review.rules.stop_asking(clear("thumbnails")).id)
        for hours in (49, 25, 1):
            at = now - hours * 3600
            hold = clear("exports")
        review.vote(hold, "false_alarm")
        review.rules.catch_up()
