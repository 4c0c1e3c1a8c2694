from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.review import Review


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project, reviewer="sam")) as review:
        yield review


@pytest.fixture
def ledger(review):
    return review.ledgers()[0].ledger
