"""Claims that the work is fixed, verified or finished, and the figures and addresses that a reply offers as results."""

from collections.abc import Iterable, Iterator

from amygdala_core.language.claims.assertion import asserted
from amygdala_core.language.data import english
from amygdala_core.model.claim import Claim, ClaimKind

_FILE = english("claims/outcomes")
_SAID = _FILE.patterns
_YIELD_AN_ADDRESS = (ClaimKind.PR, ClaimKind.DEPLOY, ClaimKind.UPLOAD, ClaimKind.SEND)


def outcomes_in(clause: str, quote: str) -> Iterator[Claim]:
    for name, wordings in _FILE.table("said").items():
        kind = ClaimKind(name)
        for found in filter(None, (wording.search(clause) for wording in wordings)):
            if not asserted(clause, found) or (kind is ClaimKind.MEASURE and _SAID.unmeasured.search(clause)):
                continue
            symptom = _SAID.names_a_symptom.search(clause) if kind is ClaimKind.FIXED else None
            subject = symptom[1] if symptom else (found.groupdict().get("figure") or "").replace(",", "")
            yield Claim(kind, quote, subject)


def addresses_in(claims: Iterable[Claim]) -> list[Claim]:
    """The addresses that stand in one sentence with a deed that yields one."""
    quotes = (claim.quote for claim in claims if claim.kind in _YIELD_AN_ADDRESS)
    found = {address: quote for quote in quotes for address in _SAID.address.findall(quote)}
    return [Claim(ClaimKind.ADDRESS, quote, address) for address, quote in found.items()]
