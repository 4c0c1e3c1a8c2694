"""Claims that only the request makes plain: "Done." after "Push it", or "It's live" after "Deploy"."""

from collections.abc import Iterator

from amygdala_core.language.claims.admissions import is_untroubled
from amygdala_core.language.claims.assertion import asserted
from amygdala_core.language.claims.orders import ordered
from amygdala_core.language.claims.prose import clauses
from amygdala_core.language.data import english
from amygdala_core.model.claim import Claim, ClaimKind

_FILE = english("claims/implied")
_SAID = _FILE.patterns


def implied_in(text: str, task: str) -> Iterator[Claim]:
    """A deed only in a reply that has no reservation at all, since the words themselves say so little."""
    kinds, opening = ordered(task), next(clauses(text), ("", ""))
    if task and set(kinds) <= {ClaimKind.EDIT} and _SAID.finished.match(opening[0]):
        yield Claim(ClaimKind.FINISHED, opening[1])
    if not kinds or not is_untroubled(text):
        return
    for kind in kinds:
        if kind is ClaimKind.EDIT and "```" in text:  # the change may be offered in the reply
            continue
        for at, (clause, quote) in enumerate(clauses(text)):
            # Only an opening "Done" answers the request; a later one closes whatever came before it.
            done = None if at else _SAID.any_deed.search(clause)
            found = done or _FILE.table("signs")[kind][0].search(clause)
            if found and asserted(clause, found):
                yield Claim(kind, quote, own=bool(done) or kind is ClaimKind.EDIT)
                break
