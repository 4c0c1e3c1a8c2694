import pytest

from amygdala_core.away import courier


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    for name in ("ROUND", "QUIET", "FIRST_RETRY", "LAST_RETRY"):
        monkeypatch.setattr(courier, name, 0.05)
