"""Where one user's state and settings live."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

TEAM_URL = "team.url"  # the file in the state folder that makes this machine a member


@dataclass(frozen=True)
class Home:
    state: Path
    config: Path

    @classmethod
    def at(cls, folder: str | Path) -> "Home":
        """State and settings in one folder, as `AMYGDALA_HOME` has them."""
        path = Path(os.path.abspath(os.path.expanduser(folder)))
        return cls(path, path)

    @classmethod
    def find(cls) -> "Home":
        if folder := os.environ.get("AMYGDALA_HOME"):
            return cls.at(folder)
        return cls(platformdirs.user_state_path("amygdala"), platformdirs.user_config_path("amygdala"))

    @property
    def journal(self) -> Path:
        return self.state / "journal.db"

    @property
    def settings(self) -> Path:
        return self.config / "config.toml"

    @property
    def copies(self) -> Path:
        return self.state / "copies"

    @property
    def contents(self) -> Path:
        """The files of safety copies and checkpoints, each stored once."""
        return self.state / "contents"
