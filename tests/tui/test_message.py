import asyncio

import pytest

from tests.tui.driving import Reviewer
from tests.tui.pictures import posed


@pytest.mark.parametrize(("width", "side_by_side"), [(120, True), (60, False)])
def test_the_two_texts_are_stacked_only_when_narrow(width, side_by_side):
    async def rows():
        with posed("message") as (app, story):
            async with app.run_test(size=(width, 40)) as pilot:
                await story(pilot)
                return Reviewer(pilot).screen().splitlines()

    screen = asyncio.run(rows())
    said, sent = (next(n for n, row in enumerate(screen) if label in row) for label in ("USER SAID", "WOULD SEND"))
    assert said == sent if side_by_side else said < sent
