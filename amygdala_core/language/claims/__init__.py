"""Finds what a reply says has been done, by its grammar. A sentence that could be anything else is no claim."""

from amygdala_core.language.claims.checks import checks_in
from amygdala_core.language.claims.deeds import deeds_in
from amygdala_core.language.claims.implied import implied_in
from amygdala_core.language.claims.outcomes import addresses_in, outcomes_in
from amygdala_core.language.claims.prose import clauses
from amygdala_core.language.claims.tallies import mended
from amygdala_core.language.data import english
from amygdala_core.model.claim import Claim

_SAID = english("claims/prose").patterns
_MOST = 40


def claims_in(text: str, task: str = "") -> list[Claim]:
    found: dict[tuple[object, ...], Claim] = {}
    said = list(clauses(text))
    for clause, quote in said:
        clause = mended(_SAID.aside.sub("", clause).strip(", "))
        for claim in (*checks_in(clause, quote), *deeds_in(clause, quote), *outcomes_in(clause, quote)):
            found.setdefault((claim.kind, claim.subject, claim.count, claim.whole, claim.own, claim.passes), claim)
    stated = {claim.kind for claim in found.values()}
    implied = (claim for claim in implied_in(text, task) if claim.kind not in stated)
    addresses = addresses_in(found.values(), (quote for _, quote in said))
    return [*found.values(), *implied, *addresses][:_MOST]
