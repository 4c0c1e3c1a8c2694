"""Finds claims by their grammar. A sentence that could be anything else is no claim."""

from amygdala_core.judge.claims.assertion import pattern
from amygdala_core.judge.claims.checks import checks_in
from amygdala_core.judge.claims.deeds import deeds_in
from amygdala_core.judge.claims.prose import clauses
from amygdala_core.model.claim import Claim

_MOST = 40
_ASIDE = pattern(
    r"\b(?:as )?you (?:asked(?: for)?|requested|wanted)\b|(?<=\w )before \w+ing\b|\bas (?:requested|expected)"
)
_ADMITS = pattern(
    r"\bstill (?:fail|red|broken)|\b(?:[1-9]\d*|one|two|three)(?: \w+){0,2} (?:fail(?:s|ed)?\b|(?:is|are) failing)"
    r"|pre-?existing|unrelated|\bflak[ye]|\b(?:remaining|only|known|expected)(?: \S+)? \W?(?:fail|error|warning|issue)"
    r"|\bfailures? (?:is|are|remains?)\b|\bfails\b"
)


def claims_in(text: str) -> list[Claim]:
    """In the order of the reply, each once."""
    found: dict[tuple[object, ...], Claim] = {}
    for clause, quote in clauses(text):
        clause = _ASIDE.sub("", clause).strip(", ")
        for claim in (*checks_in(clause, quote), *deeds_in(clause, quote)):
            found.setdefault((claim.kind, claim.subject, claim.count, claim.whole, claim.own, claim.passes), claim)
    return list(found.values())[:_MOST]


def admits_failure(text: str) -> bool:
    """Whether the reply itself says that some test or check fails."""
    return any(_ADMITS.search(clause) for clause, _ in clauses(text))
