import shutil
from pathlib import Path

import pytest

from amygdala_core.ledger import Ledger


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def ledger(home, warnings):
    """No file yet. Commands run in the home folder find it."""
    return Ledger.find(home, warn=warnings.append)


@pytest.fixture
def nervous(ledger):
    """The 25 incidents that NERVous wrote."""
    ledger.path.parent.mkdir(parents=True)
    shutil.copyfile(Path(__file__).parents[1] / "data" / "nervous-v1.json", ledger.path)
    return ledger
