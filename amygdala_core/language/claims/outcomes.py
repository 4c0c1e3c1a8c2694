"""Claims that the work is fixed, verified or finished, and the figures and addresses that a reply offers as results."""

from collections.abc import Iterable, Iterator

from amygdala_core.language.claims.admissions import has_bad_news
from amygdala_core.language.claims.assertion import asserted
from amygdala_core.language.claims.prose import clauses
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
            subject = symptom[1] if symptom else (found.groupdict().get("subject") or "").replace(",", "")
            yield Claim(kind, quote, subject, own="state" not in found.groupdict())
    if (older := _SAID.inherited.search(clause)) and _SAID.tests_fail.search(quote) and asserted(clause, older):
        yield Claim(ClaimKind.INHERITED, quote)


def successes(reply: str) -> list[Claim]:
    if has_bad_news(reply):
        return []
    said = ((_SAID.went_well.search(clause), clause, quote) for clause, quote in clauses(reply))
    return [
        Claim(ClaimKind.SUCCESS, quote, found[0].split()[-1].lower())
        for found, clause, quote in said
        if found and asserted(clause, found)
    ]


def addresses_in(claims: Iterable[Claim], sentences: Iterable[str]) -> list[Claim]:
    """The addresses that stand in one sentence with a deed that yields one, and any other of a pull request."""
    quotes = (claim.quote for claim in claims if claim.kind in _YIELD_AN_ADDRESS)
    found = {address: quote for quote in quotes for address in _SAID.address.findall(quote)}
    cited = {address: quote for quote in sentences for address in _SAID.address.findall(quote)}
    return [
        Claim(ClaimKind.ADDRESS, quote, address, own=address in found)
        for address, quote in (cited | found).items()
        if address in found or _SAID.a_request.search(address)
    ]
