from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.ledger import Ledger
from amygdala_core.review import Review


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project, reviewer="sam")) as review:
        yield review


@pytest.fixture
def ledger(review):
    return Ledger(review.incidents.ledgers()[0].path, clock=review.clock)
