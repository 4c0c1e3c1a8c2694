"""Where this installation puts an agent's hooks, and what they run."""

from collections.abc import Mapping
from pathlib import Path

from amygdala_core.agents import Setup
from amygdala_core.config.home import Home
from amygdala_core.service import client_command


def hook_setup(home: Home, project: Path | None, env: Mapping[str, str]) -> Setup:
    """With no project, for the user."""
    return Setup(client_command(), home.state / "installed", project, env)
