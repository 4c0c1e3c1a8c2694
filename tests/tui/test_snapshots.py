import time

import pytest

from tests.tui.pictures import PICTURES, posed


@pytest.fixture(autouse=True)
def utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize("size", [(120, 32), (80, 24)], ids=["120x32", "80x24"])
@pytest.mark.parametrize("name", PICTURES)
def test_screen(name, size, snap_compare):
    with posed(name) as (app, story):
        assert snap_compare(app, terminal_size=size, run_before=story)
