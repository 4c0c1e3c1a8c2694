"""Reads the reports of linters, type checkers, builds and CI."""

import re
from dataclasses import dataclass
from typing import cast

from amygdala_core.model.run import Run, RunKind
from amygdala_core.runners.data import load


@dataclass(frozen=True)
class Format:
    bad: str
    good: str = ""
    waiting: str = ""
    telling: bool = True

    def read(self, kind: RunKind, runner: str, text: str) -> Run | None:
        if bad := list(re.finditer(self.bad, text, re.MULTILINE)):
            counts = [int(group) for match in bad for group in match.groups() if group]
            return Run(kind, runner, failed=sum(counts) or None, ok=False)
        if self.waiting and re.search(self.waiting, text, re.MULTILINE):
            return Run(kind, runner, partial=True)
        if self.good and re.search(self.good, text, re.MULTILINE):
            return Run(kind, runner, failed=0, ok=True)
        return None


FORMATS: dict[tuple[RunKind, str], Format] = {
    (cast(RunKind, kind), runner): Format(**entry)
    for kind, entries in load("tools").items()
    for runners, entry in entries.items()
    for runner in runners.split()
}
