"""Facts about a target from disk and git. Nothing here changes either."""

from amygdala_core.world.git_process import ProbeError, ProbeTimeout
from amygdala_core.world.places import is_scratch
from amygdala_core.world.probe import Probe
from amygdala_core.world.rebuildable import is_rebuildable
from amygdala_core.world.repository import current_branch, repository_of
from amygdala_core.world.times import birth_time, now

__all__ = [
    "Probe",
    "ProbeError",
    "ProbeTimeout",
    "birth_time",
    "current_branch",
    "is_rebuildable",
    "is_scratch",
    "now",
    "repository_of",
]
