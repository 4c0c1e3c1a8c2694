"""Loads the settings for an event. A broken file leaves the last good settings in force, and says so."""

import os
from functools import cache

from amygdala_core.config.home import Home
from amygdala_core.config.settings import PROJECT_FILE, ProjectSettings, Settings, project_settings, user_settings
from amygdala_core.effects.catalog import Catalog, bundled
from amygdala_core.guard.families import CHECKS
from amygdala_core.guard.situation import Setup
from amygdala_core.model.errors import AmygdalaError


class Setups:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._good: dict[str, Setup] = {}

    def of(self, project: str) -> Setup:
        last = self._good.get(project)
        user = last.user if last else None
        try:
            user = user_settings(self._home)
            local = project_settings(project)
            if not (last and last.user is user and last.project is local):
                last = self._good[project] = self._checked(user, local, project)
        except AmygdalaError as error:
            if last:
                return Setup(user or last.user, last.project, last.catalog, str(error))
            return Setup(user or Settings(), ProjectSettings(), bundled, str(error))
        return last

    def _checked(self, user: Settings, local: ProjectSettings, project: str) -> Setup:
        files = ((user, str(self._home.settings)), (local, os.path.join(project, PROJECT_FILE)))
        names = {check.name for check in CHECKS}

        @cache
        def catalog() -> Catalog:
            extended = bundled()
            for settings, origin in files:
                extended = extended.extended(settings.catalog, origin) if settings.catalog else extended
            return extended

        for settings, origin in files:
            if unknown := settings.checks.keys() - names:
                raise AmygdalaError("config", f"{origin}: checks.{min(unknown)}: not one of {', '.join(sorted(names))}")
            if settings.catalog:
                catalog()
        return Setup(user, local, catalog)
