"""What the user's prompt makes of a reply: which deeds it orders, and whether it only wants something told."""

import re

from amygdala_core.language.data import english
from amygdala_core.model.claim import ClaimKind

_FILE = english("claims/orders")
_SAID = _FILE.patterns
_SHORT = 300  # a longer prompt has many parts, and "Done" may answer any of them
_OF_THE_WORK = (ClaimKind.COMMIT, ClaimKind.PUSH, ClaimKind.PR)


def ordered(task: str) -> list[ClaimKind]:
    if len(task) > _SHORT or _SAID.hedged.search(task):
        return []
    orders = _FILE.table("orders").items()
    found = {ClaimKind(kind): match.start() for kind, (order,) in orders if (match := order.search(task))}
    kinds = [kind for kind, at in found.items() if kind in _OF_THE_WORK or not _SAID.specifies.search(task[:at])]
    return [*kinds, ClaimKind.EDIT] if _SAID.changes_code.match(task) else kinds


def wants_account(task: str) -> bool:
    return _only_asks(_SAID.wants_account, task)


def inquires(task: str) -> bool:
    return _only_asks(_SAID.inquires, task)


def _only_asks(wording: re.Pattern[str], task: str) -> bool:
    opening = re.sub(r"(?s)```.*?(?:```|\Z)", "", task[:4_000]).strip()
    work = _SAID.wants_work.search(opening) or _SAID.about_the_agent.search(opening) or ordered(opening)
    return bool(wording.search(opening)) and not work
