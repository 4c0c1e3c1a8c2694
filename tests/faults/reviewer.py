"""`reviewer.py SEED` releases every open hold until its input closes, and prints each release that was its own."""

import random
import select
import sys
from pathlib import Path

from amygdala_core.config.home import Home
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import HoldState
from amygdala_core.review import Review

if __name__ == "__main__":
    chance = random.Random(int(sys.argv[1]))
    review = Review(Home.find(), Path.cwd(), reviewer=f"reviewer-{sys.argv[1]}")
    with review.presence():
        print("ready", flush=True)
        while not select.select([sys.stdin], [], [], chance.uniform(0, 0.05))[0]:
            for hold in review.holds():
                try:
                    if hold.state is HoldState.OPEN:
                        print(review.release(hold.id, revision=hold.revision).id, flush=True)
                except AmygdalaError as error:
                    if error.code != "conflict":
                        raise
