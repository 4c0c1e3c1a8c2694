"""Finds the few holds that a step may be about, among all that wait or were denied or refused."""

import json
from collections.abc import Iterable

from amygdala_core.journal.database import Database
from amygdala_core.journal.steps import storable
from amygdala_core.journal.verdicts.holds import Holds
from amygdala_core.model.effect import Kind, Target
from amygdala_core.model.hold import Hold, HoldState

# Each span is a kind, and the first and the last name that it takes in.
_ABOUT = """
    SELECT DISTINCT hold FROM json_each(?1) AS span CROSS JOIN precedents CROSS JOIN holds ON holds.id = hold
    WHERE precedents.project = ?2 AND kind = json_extract(span.value, '$[0]') AND state = ?3
    AND name BETWEEN json_extract(span.value, '$[1]') AND json_extract(span.value, '$[2]') ORDER BY hold
"""
_LAST = "\U0010ffff"
_MANY = 200  # with more targets, it is quicker to read every hold that waits


class RelatedHolds:
    def __init__(self, database: Database, holds: Holds) -> None:
        self._db, self._holds = database, holds

    def about(
        self,
        state: HoldState,
        project: str,
        targets: Iterable[Target] = (),
        fingerprints: Iterable[str] = (),
        rule: str = "",
    ) -> list[Hold]:
        """Oldest first, the holds that overlap a target, have a fingerprint or are the rule's, and maybe others."""
        if not self._db.rows("SELECT 1 FROM holds WHERE state = ? AND project = ? LIMIT 1", state, project):
            return []  # the spans of thousands of targets take long to list
        targets = list(targets)
        if len(targets) > _MANY and state in (HoldState.OPEN, HoldState.RELEASED):
            return self._holds.in_state(state, project)
        spans = {("fingerprint", each, each) for each in fingerprints} | {("rule", rule, rule)}
        for target in {form for each in targets for form in (each, storable(each))}:
            spans.update((target.kind, *span) for span in _spans(target))
        rows = self._db.rows(_ABOUT, json.dumps(list(spans)), project, state)
        return [self._holds.get(str(number)) for (number,) in rows]

    def latest(self, state: HoldState, project: str, limit: int) -> list[Hold]:
        """Oldest first."""
        sql = "SELECT id FROM holds WHERE state = ? AND project = ? ORDER BY id DESC LIMIT ?"
        return [self._holds.get(str(number)) for (number,) in reversed(self._db.rows(sql, state, project, limit))]


def _spans(target: Target) -> list[tuple[str, str]]:
    name = target.name
    if not name or target.kind is Kind.STASH:  # a stash changes its name as others come and go
        return [("", _LAST)]
    if target.kind is not Kind.PATH:
        return [("", ""), (name, name)]
    above = [name[:at] for at, letter in enumerate(name) if letter == "/"]
    inside = name.rstrip("/") + "/"
    return [(name, name), (inside, inside + _LAST), *((each + end, each + end) for each in above for end in ("", "/"))]
