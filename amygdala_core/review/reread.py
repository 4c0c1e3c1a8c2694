"""Runs the second reader for the person at the terminal, with their settings and their environment."""

import os
import time
from contextlib import closing

from amygdala_core.config.home import Home
from amygdala_core.config.settings import user_settings
from amygdala_core.journal import Journal
from amygdala_core.learning.changes import Changes
from amygdala_core.learning.second_reader.labelling import Reread, reread


def reread_flags(home: Home, limit: int) -> Reread:
    settings = user_settings(home)
    with closing(Journal(home.journal)) as journal:
        return reread(journal, Changes(journal, home, time.time), settings, os.environ, time.time, limit)
