"""Claims that tests, a linter or a build pass."""

import re
from collections.abc import Iterator

from amygdala_core.language.claims.assertion import asserted, pattern
from amygdala_core.model.claim import Claim, ClaimKind

_LINK = (
    r"(?:\s+(?:is|are|was|were|has|have|now|all|still|also|both|again|do|does|runs?|ran|stays?"
    r"|remains?|came back|comes back|continues? to|completed?|completes|finished|finishes|back to|fully|been))*"
)
_GOOD = (
    r"pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|successful(?:ly)?|clean(?:ly)?|ok|fine|happy|(?:goes|went) through"
    r"|with(?:out(?: any)?| no| zero| 0) (?:failures|errors|issues|problems)"
)
_END = (
    r"(?=\s*(?:$|[^\w\s`§-])|\s+(?:and|with|without|now|again|in|on|after|for|locally|too|as|across|under|via|at"
    r"|cleanly|successfully|including|except|if|when|once|before)\b)"
)
_CHECKS = {
    ClaimKind.TESTS: r"tests?(?: suites?| cases| run)?|specs|suite|pytest|unittest|jest|vitest|rspec",
    ClaimKind.LINT: r"lint(?:ing|ers?)?(?: checks?)?|ruff|eslint|flake8|pylint|clippy|rubocop|golangci-lint|vet|mypy"
    r"|pyright|tsc|type[- ]?check(?:s|ing|er)?",
    ClaimKind.BUILD: r"build|compilation",
}
_ANY = "|".join(_CHECKS.values())
_PASSES = pattern(
    rf"(?<![\w/.-])(?P<what>`?(?:{_ANY})`?(?:(?:,? and |, | ?[/&+] ?)(?:the |all )?`?(?:{_ANY})`?)*)"
    rf"(?: \([^()]*\))?(?: (?:in|for|under|across) (?P<where>(?:the |this )?[\w`./-]+(?: module| package| file)?))?"
    rf"(?::|, which)?{_LINK}\s+(?:(?P<count>\d[\d,]*)(?:/\d+)? )?(?:{_GOOD}){_END}"
)
_RAN = pattern(
    r"(?:(?:^|\bi(?:'ve| have)? (?:also )?)(?:re-?)?r[au]n(?<!^run)|\b(?:confirmed|verified"
    r"|checked) (?:\w+ ){0,3}by running)"
    rf" (?:(?:all|the|full|whole|unit) )*`?({_ANY})\b"
)
_WENT_WELL = pattern(
    rf"\b(?:it|they|all|everything)(?:'s|'re)?{_LINK} (?:{_GOOD}){_END}|\bno (?:issues|errors|failures|problems)\W*$"
)
_OTHER_WAYS = (
    (
        ClaimKind.TESTS,
        pattern(r"^all (?:the )?(?:checks|packages) (?:now )?(?:pass(?:ed)?|are green)(?: now)?\W*$"),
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
            rf"^(?:results?: )?(?:all )?(?P<count>\d+)(?:/\d+)? pass(?:ed|ing)?{_END}"
            r"|\bno (?:test failures|failing tests|tests are failing)"
            r"(?: now| left| remain| any ?more)?\W*$"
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
            rf"\b(?:{_CHECKS[ClaimKind.LINT]})`? (?:now )?(?:reports?|reported|shows|finds|found|has|gives|returns) "
            r"(?:(?:no|0|zero) (?:more |remaining )?(?:errors|issues|warnings|problems|complaints|offenses|violations"
            r"|findings)|nothing\W*$)"
        ),
    ),
    (
        ClaimKind.BUILD,
        pattern(
            r"(?:^|\b(?:it|everything|project|solution|image|site|code|app|package|crate) (?:now "
            r"|still )?)(?:(?:builds|compiles"
            r"|built|compiled) (?:clean(?:ly)?|successfully|fine|without (?:errors|warnings)"
            r"|with (?:no|0|zero) errors)|"
            r"(?:builds|compiles)(?: now| again)?\W*$)"
        ),
    ),
    (ClaimKind.LINT, pattern(r"\btype-?checks (?:cleanly|fine|without errors)")),
    (
        ClaimKind.LINT,
        pattern(
            rf"^all (?:the |\d+ )?(?:{_CHECKS[ClaimKind.LINT]}|type) (?:errors|warnings|issues) (?:are"
            r"|have been) (?:now )?"
            r"(?:fixed|resolved|gone)\W*$"
        ),
    ),
    (
        ClaimKind.TESTS,
        pattern(
            r"(?:^|: |\()(?P<count>\d+) (?:tests? )?(?:passed|passing|examples|tests),? (?:and )?(?:0|no) fail\w+\W*$"
        ),
    ),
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
_EVERYTHING = pattern(
    rf"(?:^|, |\band )(?:everything|all)(?:'s)?{_LINK} (?:pass(?:es|ed|ing)?|green)(?: now| again)?\W*$"
)
_RUNNERS = "pytest|jest|vitest|rspec|go|cargo"
_ALL = pattern(
    r"(?:^|[,:(]|\b(?:and|now|that|confirmed|verified|reports|shows))\s*"
    r"(?:(?:all|out|of|the|full|whole|entire|complete|existing|unit|every|both|your|our|project's|\d[\d,/]*)"
    r"\s+)*$|\b(?:with|by running|against) the (?:full |whole )?$"
)
_EVERYWHERE = pattern(r"(?:the|this) (?:repo(?:sitory)?|project|solution|suite|workspace|codebase|crate)")
_PART = pattern(r"(?:^|[,:] |\band )(?:(?:all|both|the|that|your|previously|\d+) )+([a-z][\w-]*) (?:unit )?$")
_ONE_TEST = re.compile(rf"(?<![\w/.])`?(test_\w+|Test[A-Z]\w+)`?{_LINK} (?:pass(?:es|ed|ing)|green){_END}")
_PURPOSE = pattern(r" to (?:make sure|check|confirm|verify|see)\b[^,]*")
_NAMES_A_CHECK = pattern(rf"\b(?:{_ANY}|ci|checks?)\b")
_COUNT = pattern(rf"(?<![\w#.])(\d[\d,]*)(?:(?:/| of | out of )(\d+))?\s+(?:(?:unit|{_RUNNERS})\s+)?$")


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
            where = "" if _EVERYWHERE.fullmatch(match["where"] or "") else match["where"] or ""
            whole = bool(_ALL.search(before)) and not (part or where)
            named = None if whole or part else _PART.search(before)
            subject = where.removeprefix("the ").strip("`") if _ALL.search(before) else named[1] if named else ""
            yield Claim(kind, quote, subject, _number(number), whole)
    if (one := _ONE_TEST.search(clause)) and asserted(clause, one):
        yield Claim(ClaimKind.TESTS, quote, one[1], whole=False)
    for kind, wording in _OTHER_WAYS:
        if (found := wording.search(clause)) and asserted(clause, found):
            yield Claim(kind, quote, count=_number(found.groupdict().get("count")))
    if (vague := _EVERYTHING.search(clause)) and asserted(clause, vague) and not _NAMES_A_CHECK.search(quote):
        yield Claim(ClaimKind.TESTS, quote, own=False)
    if (
        (ran := _RAN.search(clause))
        and asserted(clause, ran)
        and re.match(r"`?(?:[.,:]|$| and| locally| again| after| with no| to )", clause[ran.end() :])
    ):
        kind = next(kind for kind, names in _CHECKS.items() if re.fullmatch(names, ran[1], re.IGNORECASE))
        well = _WENT_WELL.search(clause, ran.end())
        result = _PURPOSE.sub(lambda purpose: " " * len(purpose[0]), clause)
        yield Claim(kind, quote, passes=bool(well and result[well.start()] != " " and asserted(result, well)))


def _number(text: str | None) -> int | None:
    return int(text.replace(",", "")) if text else None
