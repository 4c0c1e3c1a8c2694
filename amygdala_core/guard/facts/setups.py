"""Loads the settings for an event. A broken file leaves its last good settings and its sound rules in force."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

from amygdala_core.config.home import Home
from amygdala_core.config.settings import (
    PROJECT_FILE,
    ProjectSettings,
    Settings,
    project_settings,
    sound_rules,
    user_settings,
)
from amygdala_core.effects.catalog.index import Catalog, bundled
from amygdala_core.guard.checks import CHECKS
from amygdala_core.guard.facts.scene import Setup
from amygdala_core.model.errors import AmygdalaError

_Shape = TypeVar("_Shape", bound=ProjectSettings)


class Setups:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._good: dict[str, Setup] = {}

    def of(self, project: str) -> Setup:
        last, troubles = self._good.get(project), list[str]()
        try:
            user = user_settings(self._home)
        except AmygdalaError as error:
            troubles.append(str(error))
            user = _with_rules(last.user if last else Settings(), sound_rules(self._home.settings))
        try:
            local = project_settings(project)
        except AmygdalaError as error:
            troubles.append(str(error))
            local = _with_rules(last.project if last else ProjectSettings(), sound_rules(Path(project, PROJECT_FILE)))
        if last and last.user is user and last.project is local:
            return last
        files = {str(self._home.settings): user, str(Path(project, PROJECT_FILE)): local}
        troubles += _unknown_checks(files)
        catalog = _catalog(files, troubles)
        if not troubles:
            self._good[project] = Setup(user, local, catalog)
            return self._good[project]
        if last:
            user, local = _with_rules(user, last.user), _with_rules(local, last.project)
            catalog = _catalog(dict(zip(files, (user, local), strict=True)), [])
        return Setup(user, local, catalog, troubles[0])


def _with_rules(settings: _Shape, more: ProjectSettings) -> _Shape:
    forbid = (*settings.forbid, *(rule for rule in more.forbid if rule not in settings.forbid))
    catalog = (*settings.catalog, *(entry for entry in more.catalog if entry not in settings.catalog))
    asking = (*settings.asking, *(rule for rule in more.asking if rule not in settings.asking))
    return settings.model_copy(update={"forbid": forbid, "asking": asking, "catalog": catalog})


def _unknown_checks(files: dict[str, ProjectSettings]) -> list[str]:
    names = {check.name for check in CHECKS}
    return [
        f"{origin}: checks.{min(unknown)}: not one of {', '.join(sorted(names))}"
        for origin, settings in files.items()
        if (unknown := settings.checks.keys() - names)
    ]


def _catalog(files: dict[str, ProjectSettings], troubles: list[str]) -> Callable[[], Catalog]:
    """With each sound entry. What is wrong with the others is added to `troubles`."""

    @cache
    def catalog() -> Catalog:
        extended = bundled()
        for origin, settings in files.items():
            for number, entry in enumerate(settings.catalog, 1):
                try:
                    extended = extended.extended([entry], origin)
                except AmygdalaError as error:
                    troubles.append(str(error).replace("catalog entry:", f"catalog entry {number}:", 1))
        return extended

    if any(settings.catalog for settings in files.values()):
        catalog()
    return catalog
