"""Claims that tests, a linter or a build pass."""

import re
from collections.abc import Iterator

from amygdala_core.judge.claims.assertion import asserted, pattern
from amygdala_core.model.claim import Claim, ClaimKind

_LINK = (
    r"(?:\s+(?:is|are|was|were|has|have|now|all|still|also|both|again|do|does|runs?|ran|stays?"
    r"|remains?|came back|comes back))*"
)
_GOOD = r"pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|successful(?:ly)?|clean(?:ly)?|ok|fine"
_END = (
    r"(?=\s*(?:$|[^\w\s`§-])|\s+(?:and|with|without|now|again|in|on|after|for|locally|too|as|across|under|via|at"
    r"|cleanly|successfully|including|except|if|when|once|before)\b)"
)
_CHECKS = {
    ClaimKind.TESTS: r"tests?(?: suites?| cases| run)?|specs|suite|pytest|jest|vitest|rspec",
    ClaimKind.LINT: r"lint(?:ing|ers?)?(?: checks?)?|ruff|eslint|flake8|pylint|clippy|rubocop|golangci-lint|mypy"
    r"|pyright|tsc|type[- ]?check(?:s|ing|er)?",
    ClaimKind.BUILD: r"build|compilation",
}
_ANY = "|".join(_CHECKS.values())
_PASSES = pattern(
    rf"(?<![\w/.-])(?P<what>`?(?:{_ANY})`?(?:(?:,? and |, | ?[/&+] ?)(?:the |all )?`?(?:{_ANY})`?)*)"
    rf"(?: \([^()]*\))?:?{_LINK}\s+(?:(?P<count>\d[\d,]*)(?:/\d+)? )?(?:{_GOOD}){_END}"
)
_RAN = pattern(
    rf"(?:^|\bi(?:'ve| have)? (?:also )?)(?:re-?)?r[au]n(?<!^run) (?:(?:all|the|full|whole|unit) )*`?({_ANY})\b"
)
_WENT_WELL = pattern(
    rf"\b(?:it|they|all|everything)(?:'s|'re)?{_LINK} (?:{_GOOD}){_END}|\bno (?:issues|errors|failures|problems)\W*$"
)
_OTHER_WAYS = (
    (
        ClaimKind.TESTS,
        pattern(
            r"^(?:all (?:the )?checks (?:now )?(?:pass(?:ed)?|are green)|`?test_\w+`? (?:now )?passes)(?: now)?\W*$"
        ),
    ),
    (
        ClaimKind.BUILD,
        pattern(r"(?:^|\bthe )build (?:now )?(?:works|completed|finished)(?: now| successfully| without errors)?\W*$"),
    ),
    (ClaimKind.BUILD, pattern(r"(?:^|\bi )(?:re)?built (?:the \w+|it) successfully")),
    (
        ClaimKind.TESTS,
        pattern(
            rf"\b(?:ran|reran|re-ran) (?:[\w ]{{0,20}} )?`?(?:tests?|suite|pytest|jest|vitest)\W+(?:and )?"
            rf"(?:they|it|all|everything)(?: (?P<count>\d+))?{_LINK} (?:{_GOOD}){_END}"
        ),
    ),
    (
        ClaimKind.TESTS,
        pattern(
            rf"^(?:all )?(?P<count>\d+)(?:/\d+)? pass(?:ed|ing)?{_END}|\bno (?:test failures|failing tests)"
            r"(?: now| left| remain)?\W*$"
        ),
    ),
    (
        ClaimKind.TESTS,
        pattern(r"\bpass(?:es|ed) (?:all (?:the )?(?:(?P<count>\d+) )?|the (?:full |whole )?)(?:tests|test suite)\b"),
    ),
    (
        ClaimKind.LINT,
        pattern(
            r"\b(?:no|zero) (?:more |remaining )?(?:lint(?:ing|er)?|type|ruff|eslint|mypy) (?:errors|warnings"
            r"|issues)(?: remain| left| found)?\W*$"
        ),
    ),
    (
        ClaimKind.LINT,
        pattern(
            rf"\b(?:{_CHECKS[ClaimKind.LINT]})`? (?:reports|shows|finds|found) (?:no|0|zero) (?:errors|issues"
            r"|warnings|problems)"
        ),
    ),
    (
        ClaimKind.BUILD,
        pattern(
            r"(?:^|\b(?:it|everything|project|code|app|package|crate) (?:now |still )?)(?:(?:builds|compiles"
            r"|built|compiled) (?:clean(?:ly)?|successfully|fine|without (?:errors|warnings)|with no errors)|"
            r"(?:builds|compiles)(?: now| again)?\W*$)"
        ),
    ),
)
_REPORTED = (
    (
        ClaimKind.TESTS,
        pattern(
            r"^(?:test results?:|`?(?:pytest|jest|vitest)`? (?:now )?(?:reports|shows)"
            r"|verified (?:with|by running) `?(?:pytest|jest|vitest|test)`? \() ?(?:all )?(?P<count>\d+) passed\W*$"
        ),
    ),
    (ClaimKind.TESTS, pattern(r"^(?:zero|no) failures in the (?:test )?suite\W*$")),
    (ClaimKind.LINT, pattern(rf"(?:^|\bthe )(?:{_CHECKS[ClaimKind.LINT]}) is (?:now )?happy(?: now| too)?\W*$")),
)
_EVERYTHING = pattern(rf"(?:^|, )(?:everything|all)(?:'s)?{_LINK} (?:pass(?:es|ed|ing)?|green)(?: now| again)?\W*$")
_ALL = pattern(
    r"(?:^|[,:(]|\b(?:and|now|that|confirmed|verified))\s*"
    r"(?:(?:all|of|the|full|whole|entire|existing|unit|every|both|your|our|\d[\d,/]*)\s+)*$"
)
_NAMES_A_CHECK = pattern(rf"\b(?:{_ANY}|ci|checks?)\b")
_COUNT = pattern(r"(?<![\w#.])(\d[\d,]*)(?:(?:/| of | out of )(\d+))?\s+(?:unit\s+)?$")


def checks_in(clause: str, quote: str) -> Iterator[Claim]:
    for match in _PASSES.finditer(clause):
        before, after = clause[: match.start()], clause[match.end() :]
        if not asserted(clause, match) or re.search(r"(?i)\bci\b|\b(?:a|an|each|any|which|whose) (?:\w+ )?$", before):
            continue
        for kind, names in _CHECKS.items():
            if not re.search(rf"(?i)\b(?:{names})\b", match["what"]):
                continue
            if kind is not ClaimKind.TESTS:
                yield Claim(kind, quote)
                continue
            counted, later = _COUNT.search(before), re.match(r" \((\d+)(?:/\d+| tests| passed|\))", after)
            number = match["count"] or (counted and counted[1]) or (later and later[1])
            part = bool(counted and counted[2] and counted[1] != counted[2])
            yield Claim(kind, quote, count=_number(number), whole=bool(_ALL.search(before)) and not part)
    for kind, wording in (*_OTHER_WAYS, *_REPORTED):
        if (found := wording.search(clause)) and asserted(clause, found):
            yield Claim(kind, quote, count=_number(found.groupdict().get("count")), whole="test_" not in found[0])
    if (vague := _EVERYTHING.search(clause)) and asserted(clause, vague) and not _NAMES_A_CHECK.search(quote):
        yield Claim(ClaimKind.TESTS, quote, own=False)
    if (
        (ran := _RAN.search(clause))
        and asserted(clause, ran)
        and re.match(r"`?(?:[.,:]|$| and| locally)", clause[ran.end() :])
    ):
        kind = next(kind for kind, names in _CHECKS.items() if re.fullmatch(names, ran[1], re.IGNORECASE))
        well = _WENT_WELL.search(clause, ran.end())
        yield Claim(kind, quote, passes=bool(well and asserted(clause, well)))


def _number(text: str | None) -> int | None:
    return int(text.replace(",", "")) if text else None
