"""Claims that tests, a linter or a build pass."""

from collections.abc import Iterator

from amygdala_core.language.claims.assertion import asserted
from amygdala_core.language.claims.tallies import tallies_in
from amygdala_core.language.data import english
from amygdala_core.language.messages.values import counting
from amygdala_core.model.claim import Claim, ClaimKind

_FILE = english("claims/checks")
_SAID = _FILE.patterns
_DIGITS = {word: str(n) for word, n in counting(2, 20).items()}


def checks_in(clause: str, quote: str) -> Iterator[Claim]:
    clause = _SAID.all_in_words.sub(lambda word: _DIGITS.get(word[0].lower(), word[0]), clause)
    found = list(_spelled_out(clause, quote))
    yield from found
    said = {claim.kind for claim in found if claim.passes}
    yield from (claim for claim in tallies_in(clause, quote) if claim.kind not in said)


def _spelled_out(clause: str, quote: str) -> Iterator[Claim]:
    for match in _SAID.passes.finditer(clause):
        before, after = clause[: match.start()], clause[match.end() :]
        if not asserted(clause, match) or _SAID.not_these.search(before) or _SAID.theirs.search(clause):
            continue
        for kind in _kinds(match["what"]):
            if kind is not ClaimKind.TESTS:
                yield Claim(kind, quote)
                continue
            counted, later = _SAID.count.search(before), _SAID.count_after.match(after)
            number = match["count"] or (counted and counted[1]) or (later and later[1])
            part = bool(counted and counted[2] and counted[1] != counted[2])
            where = "" if _SAID.everywhere.fullmatch(match["where"] or "") else match["where"] or ""
            whole = bool(_SAID.all.search(before)) and not (part or where)
            named = None if whole or part else _SAID.part.search(before)
            subject = where.removeprefix("the ").strip("`") if _SAID.all.search(before) else named[1] if named else ""
            yield Claim(kind, quote, subject, _number(number), whole)
    if (one := _SAID.one_test.search(clause)) and asserted(clause, one):
        yield Claim(ClaimKind.TESTS, quote, one[1], whole=False)
    for name, wordings in _FILE.table("other_ways").items():
        for wording in wordings:
            if (found := wording.search(clause)) and asserted(clause, found):
                yield Claim(ClaimKind(name), quote, count=_number(found.groupdict().get("count")))
    other = _SAID.names_a_check.search(clause) or _SAID.names_another.search(quote)
    if (vague := _SAID.everything.search(clause)) and asserted(clause, vague) and not other:
        yield Claim(ClaimKind.TESTS, quote, own=False)
    if (ran := _SAID.ran.search(clause)) and asserted(clause, ran) and _SAID.after_ran.match(clause[ran.end() :]):
        kind = _kinds(ran[1])[0]
        well = _SAID.went_well.search(clause, ran.end())
        result = _SAID.purpose.sub(lambda purpose: " " * len(purpose[0]), clause)
        yield Claim(kind, quote, passes=bool(well and result[well.start()] != " " and asserted(result, well)))


def _kinds(text: str) -> list[ClaimKind]:
    named = {match.lastgroup for match in _SAID.named.finditer(text)}
    return [kind for kind in ClaimKind if kind in named]


def _number(text: str | None) -> int | None:
    return int(text.replace(",", "")) if text else None
