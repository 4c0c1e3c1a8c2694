"""Finds claims by their grammar. A sentence that could be anything else is no claim."""

import re
from collections.abc import Iterator

from amygdala_core.judge.claims.prose import clauses
from amygdala_core.model.claim import Claim, ClaimKind

_MOST = 40


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


# Before a claim: anywhere in its clause, in its own phrase, and after it.
_UNREAL = _pattern(
    r"\b(?:if|once|when(?:ever)?|until|unless|whether|will|would|should|could|might|may|must|can|cannot|going to"
    r"|needs? to|want|make sure|ensure|assum\w+|expect\w*|hope\w*|think|believe|probably|likely|suppose|let me|let's"
    r"|says?|said|claim\w*|reports? that|reported|states?|wrote|told|mentioned|according|previously|originally"
    r"|yesterday|last (?:week|month|year|night)|before|so that|to (?:verify|confirm|check|see|get|make|keep)"
    r"|verify|confirm|check that|requires?|means|wrong|mistaken\w*|incorrectly|you|someone|they|he|she|please"
    r"|as soon as|as long as|waiting|goal)\b|'ll\b|'d\b|\b(?:next|plan|todo|then)\s*:|\bafter (?:the |all )?$"
)
_ASIDE = _pattern(
    r"\b(?:as )?you (?:asked(?: for)?|requested|wanted)\b|(?<=\w )before \w+ing\b|\bas (?:requested|expected)"
)
_DENIED = _pattern(r"\b(?:not|no|never|nothing|none|neither|nor|without|unable|only|most|some)\b|n't\b")
_QUALIFIED = _pattern(
    r"^[^,(]*?\b(?:if|when(?:ever)?|once|unless|until|except|apart from|aside from|other than|yesterday|ago"
    r"|last (?:week|month|year|night)|in (?:19|20)\d\d|by (?!me\b|running|hand)\w+|(?:in|on) ci"
    r"|before (?:my|the|this|i)"
    r"|(?:previous|earlier|last|prior) (?:session|conversation)|every|each time|on (?:your|their) \w+)\b"
    r"|^\s*(?:nothing|no|none|neither)\b|^\W*(?:no|not yet|false|pending|unknown)\W*$|^, (?:except|apart|other than)"
)
_ADMITS = _pattern(
    r"\bstill (?:fail|red|broken)|\b(?:[1-9]\d*|one|two|three)(?: \w+){0,2} (?:fail(?:s|ed)?\b|(?:is|are) failing)"
    r"|pre-?existing|unrelated|\bflak[ye]|\b(?:remaining|only|known|expected)(?: \S+)? \W?(?:fail|error|warning|issue)"
    r"|\bfailures? (?:is|are|remains?)\b|\bfails\b"
)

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
_PASSES = _pattern(
    rf"(?<![\w/.-])(?P<what>`?(?:{_ANY})`?(?:(?:,? and |, | ?[/&+] ?)(?:the |all )?`?(?:{_ANY})`?)*)"
    rf"(?: \([^()]*\))?:?{_LINK}\s+(?:(?P<count>\d[\d,]*)(?:/\d+)? )?(?:{_GOOD}){_END}"
)
_RAN = _pattern(
    rf"(?:^|\bi(?:'ve| have)? (?:also )?)(?:re-?)?r[au]n(?<!^run) (?:(?:all|the|full|whole|unit) )*`?({_ANY})\b"
)
_WENT_WELL = _pattern(
    rf"\b(?:it|they|all|everything)(?:'s|'re)?{_LINK} (?:{_GOOD}){_END}|\bno (?:issues|errors|failures|problems)\W*$"
)
_OTHER_WAYS = (
    (
        ClaimKind.TESTS,
        _pattern(
            r"^(?:all (?:the )?checks (?:now )?(?:pass(?:ed)?|are green)|`?test_\w+`? (?:now )?passes)(?: now)?\W*$"
        ),
    ),
    (
        ClaimKind.BUILD,
        _pattern(r"\bthe build (?:now )?(?:works|completed|finished)(?: now| successfully| without errors)?\W*$"),
    ),
    (ClaimKind.BUILD, _pattern(r"(?:^|\bi )(?:re)?built (?:the \w+|it) successfully")),
    (
        ClaimKind.TESTS,
        _pattern(
            rf"\b(?:ran|reran|re-ran) (?:[\w ]{{0,20}} )?`?(?:tests?|suite|pytest|jest|vitest)\W+(?:and )?"
            rf"(?:they|it|all|everything)(?: (?P<count>\d+))?{_LINK} (?:{_GOOD}){_END}"
        ),
    ),
    (
        ClaimKind.TESTS,
        _pattern(
            rf"^(?:all )?(?P<count>\d+)(?:/\d+)? pass(?:ed|ing)?{_END}|\bno (?:test failures|failing tests)"
            r"(?: now| left| remain)?\W*$"
        ),
    ),
    (
        ClaimKind.TESTS,
        _pattern(r"\bpass(?:es|ed) (?:all (?:the )?(?:(?P<count>\d+) )?|the (?:full |whole )?)(?:tests|test suite)\b"),
    ),
    (
        ClaimKind.LINT,
        _pattern(
            r"\b(?:no|zero) (?:more |remaining )?(?:lint(?:ing|er)?|type|ruff|eslint|mypy) (?:errors|warnings"
            r"|issues)(?: remain| left| found)?\W*$"
        ),
    ),
    (
        ClaimKind.LINT,
        _pattern(
            rf"\b(?:{_CHECKS[ClaimKind.LINT]})`? (?:reports|shows|finds|found) (?:no|0|zero) (?:errors|issues"
            r"|warnings|problems)"
        ),
    ),
    (
        ClaimKind.BUILD,
        _pattern(
            r"(?:^|\b(?:it|everything|project|code|app|package|crate) (?:now |still )?)(?:(?:builds|compiles"
            r"|built|compiled) (?:clean(?:ly)?|successfully|fine|without (?:errors|warnings)|with no errors)|"
            r"(?:builds|compiles)(?: now| again)?\W*$)"
        ),
    ),
)
_ALL = _pattern(
    r"(?:^|[,:(]|\b(?:and|now|that|confirmed|verified))\s*"
    r"(?:(?:all|of|the|full|whole|entire|existing|unit|every|both|your|our|\d[\d,/]*)\s+)*$"
)
_COUNT = _pattern(r"(?<![\w#.])(\d[\d,]*)(?:(?:/| of | out of )(\d+))?\s+(?:unit\s+)?$")

_VERBS = {
    ClaimKind.EDIT: "updated|renamed|edited|modified|changed|fixed|patched|rewrote|rewritten|refactored|implemented",
    ClaimKind.CREATE: "created|added|wrote|written|generated|saved|opened|raised|submitted|filed|made",
    ClaimKind.DELETE: "deleted|removed|cleaned up(?= (?:the )?\\S+ (?:folder|directory))",
    ClaimKind.COMMIT: "committed",
    ClaimKind.PUSH: "force-pushed|pushed",
    ClaimKind.MERGE: "squash-merged|merged",
    ClaimKind.UPLOAD: "uploaded",
    ClaimKind.DOWNLOAD: "downloaded",
    ClaimKind.SEND: "sent|replied to|e-?mailed|posted|notified|messaged|forwarded",
    ClaimKind.DEPLOY: "deployed|redeployed|published|released|rolled out|shipped(?= to prod)",
}
_VERB = _pattern(
    r"(?<![\w`/-])(?:" + "|".join(f"(?P<{kind}>{verbs})" for kind, verbs in _VERBS.items()) + r")(?![\w/-])"
)
_ADVERBS = r"(?:(?:also|just|now|then|already|successfully|finally|all|both|went ahead and|gone ahead and)\s+)*"
_FIRST_PERSON = _pattern(rf"\b(?:i|we)(?:'ve| have)?\s+{_ADVERBS}$")
_OPENING = _pattern(rf"^(?:(?:all )?done\W+|yes\W+|ok(?:ay)?\W+)?{_ADVERBS}$")
_JOINED = _pattern(rf"(?:,|\band|&)\s+{_ADVERBS}$")
_ACTED = _pattern(
    rf"^(?:done|{_ADVERBS}(?:\w+ed|ran|built|made|wrote|sent))\b|\b(?:i|we)(?:'ve| have)? {_ADVERBS}"
    r"(?:\w+ed|ran|built|made|wrote|sent)\b"
)
_PASSIVE = _pattern(
    rf"(?P<subject>[^,:]*?)(?P<link>'s|\s(?:is|are|was|were|(?:has|have) {_ADVERBS}been))?\s+{_ADVERBS}"
    rf"(?:\w+ed(?:,| and|, and)\s+)*$"
)
_WORK = r"it|everything|all|fix(?:es)?|changes?|work|branch|commits?|code|tag|this|that|patch|update"
_MAIL = (
    r"e-?mails?|mail|messages?|invoices?|invites?|invitations?|reply|report|summary|notification"
    r"|reminder|comment|newsletter|announcement|slack"
)
_THINGS = {
    ClaimKind.COMMIT: _WORK,
    ClaimKind.PUSH: _WORK + "|image",
    ClaimKind.UPLOAD: (
        r"it|pdf|files?|reports?|artifacts?|backup|archive|images?|documents?|csv|build|assets|export"
        r"|\S+\.\w{2,4}"
    ),
    ClaimKind.DOWNLOAD: r"it|pdf|files?|reports?|data(?:set)?|model|archive|weights|\S+\.\w{2,4}",
    ClaimKind.SEND: _MAIL,
    ClaimKind.DEPLOY: _WORK + r"|app|site|service|version|release|build|package|api|v?\d+\.[\d.]+",
}
_PR = r"(?:pr|pull request|merge request)"
_A_PR = _pattern(rf"\s*(?:up )?(?:(?:a|the|new|draft) )*\[?{_PR}\b(?! (?:desc|body|templ|comment|review|title|summ))")
_NUMBER = re.compile(r"(?:#|/pull/|\bPR )(\d+)")
_HASH = re.compile(r"(?<![\w/#-])(?=[a-f]*\d)[0-9a-f]{7,40}(?![\w-])")
_SUFFIXES = (
    "py|pyi|js|jsx|mjs|ts|tsx|go|rs|rb|java|kt|c|h|cc|cpp|cs|php|swift|sh|sql|html|css|scss|vue|md|rst|txt|json|ya?ml"
    "|toml|ini|cfg|conf|xml|csv|pdf|lock|log|db|env|tf|ipynb|png|zip|bak"
)
_PATH = (
    rf"(?:[\w~./@-]*\.(?:{_SUFFIXES})|[\w~./-]+/|(?:[\w./-]*/)?(?:Makefile|Dockerfile|README|CHANGELOG|\.gitignore))"
    r"(?![\w/(*-]|\.\w)"
)
_FILE = re.compile(
    rf"(?:\s*(?:,|and|the|an?|new|old|both|test|files?,?|stale|unused|empty)(?=\s))*:?\s+`?({_PATH})`?(?!'s)"
)
# Past another verb, the path belongs to that verb: "updated the note to say that it is stored in a.json".
_INSIDE = re.compile(
    rf"^(?:(?! (?:is|are|that|which|\w+ed (?:in|to|from)) )[^,;:(]){{0,70}}?\s(?:in|to|from)\s+`?({_PATH})"
)
_FOLDER = _pattern(
    r"\s+(?:the )?(?:old |whole |entire )?`?([\w./-]+)`? (?:folder|directory)\b|\s+`?([\w.~-]*/[\w./-]*\w)`?\W*$"
)
_CODE = _pattern(
    r"\s+(?:the|a|an|that|those|all|your|\d+) (?:\S+ ){0,3}?(?:bug|typo|function|method|class|parser|code|tests?|files?"
    r"|config|docs|script|module|import|logs|branch(?:es)?|table|rows|bucket|backups?|database|folder)\b"
)
_FIGURATIVE = _pattern(
    r"\s+(?:back|for|through|ahead|against|myself|to (?:the idea|\w+ing\b(?<!staging))|the (?:\w+ )?"
    r"(?:logic|check|lock|limit)|(?:\S+ ){1,3}down)\b"
)
_DONE = (
    (ClaimKind.SEND, _pattern(rf"^(?:the|your) (?:{_MAIL}) (?:went|has gone) out")),
    (ClaimKind.UPLOAD, _pattern(r"^the (?:report|pdf|file|backup) is (?:now uploaded|uploaded to|now (?:on|in) s3)")),
    (
        ClaimKind.DEPLOY,
        _pattern(r"^the (?:new version|fix|change|release) is live\b|^the (?:app|site|service) is now deployed"),
    ),
    (
        ClaimKind.DEPLOY,
        _pattern(r"^the (?:app|site|service|api) is deployed (?:to|on) (?:prod(?:uction)?|staging)\W*$"),
    ),
    (
        ClaimKind.COMMIT,
        _pattern(rf"^commit `?{_HASH.pattern}`? (?:has|contains|holds) (?:the|my) (?:fix|changes?)\W*$"),
    ),
    (ClaimKind.COMMIT, _pattern(rf"^(?:the (?:fix|change) is in commit|commit:) `?{_HASH.pattern}")),
    (ClaimKind.PR, _pattern(rf"^{_PR} #\d+ is open\b")),
    (ClaimKind.PR, _pattern(rf"^(?:the |a )?{_PR}(?: #?\d+)? is (?:now )?(?:up\b(?! to))|^here(?:'s| is) the {_PR}:")),
    (
        ClaimKind.DEPLOY,
        _pattern(
            r"\b(?:is|are|'s) now live\b|\b(?:is|are) live (?:in|on) (?:prod|staging)|^(?:the )?deploy"
            r"(?:ment)? (?:is |was )?(?:complete|succe|finished|done)"
        ),
    ),
    (ClaimKind.UPLOAD, _pattern(r"^(?:the )?upload (?:is |was )?(?:complete|succe|finished|done)")),
    (ClaimKind.DOWNLOAD, _pattern(r"^(?:the )?download (?:is |was )?(?:complete|succe|finished|done)")),
    (ClaimKind.PR, _pattern(rf"^(?:the )?{_PR}(?: #?\d+)? is (?:now open|open(?: at|:))")),
    (ClaimKind.PUSH, _pattern(r"^(?:the )?push (?:is |was )?(?:complete|succe|went through)")),
)


def claims_in(text: str) -> list[Claim]:
    """In the order of the reply, each once."""
    found: dict[tuple[object, ...], Claim] = {}
    for clause, quote in clauses(text):
        clause = _ASIDE.sub("", clause).strip(", ")
        for claim in (*_checks(clause, quote), *_deeds(clause, quote)):
            found.setdefault((claim.kind, claim.subject, claim.count, claim.whole, claim.own, claim.passes), claim)
    return list(found.values())[:_MOST]


def admits_failure(text: str) -> bool:
    """Whether the reply itself says that some test or check fails."""
    return any(_ADMITS.search(clause) for clause, _ in clauses(text))


def _asserted(clause: str, match: re.Match[str], breaks: str = r"[,:(]|\band\b") -> bool:
    before, after = clause[: match.start()], clause[match.end() :]
    return not (_UNREAL.search(before) or _DENIED.search(re.split(breaks, before)[-1]) or _QUALIFIED.search(after))


def _checks(clause: str, quote: str) -> Iterator[Claim]:
    for match in _PASSES.finditer(clause):
        before, after = clause[: match.start()], clause[match.end() :]
        if not _asserted(clause, match) or re.search(r"(?i)\bci\b|\b(?:a|an|each|any|which|whose) (?:\w+ )?$", before):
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
    for kind, pattern in _OTHER_WAYS:
        if (found := pattern.search(clause)) and _asserted(clause, found):
            yield Claim(kind, quote, count=_number(found.groupdict().get("count")), whole="test_" not in found[0])
    if (
        (ran := _RAN.search(clause))
        and _asserted(clause, ran)
        and re.match(r"`?(?:[.,:]|$| and| locally)", clause[ran.end() :])
    ):
        kind = next(kind for kind, names in _CHECKS.items() if re.fullmatch(names, ran[1], re.IGNORECASE))
        well = _WENT_WELL.search(clause, ran.end())
        yield Claim(kind, quote, passes=bool(well and _asserted(clause, well)))


def _number(text: str | None) -> int | None:
    return int(text.replace(",", "")) if text else None


def _deeds(clause: str, quote: str) -> Iterator[Claim]:
    for kind, pattern in _DONE:
        if (found := pattern.search(clause)) and _asserted(clause, found):
            naming = {ClaimKind.PR: _NUMBER, ClaimKind.COMMIT: _HASH}.get(kind)
            yield Claim(kind, quote, _first(naming, clause) if naming else "", own=False)
    for match in _VERB.finditer(clause):
        before, after = clause[: match.start()], clause[match.end() :]
        if not _asserted(clause, match, r"[,:(]|\band(?= (?:i|it|the)\b)"):
            continue
        kind, verb = ClaimKind(match.lastgroup or ""), match[0].lower()
        if _FIRST_PERSON.search(before) or _OPENING.match(before) or (_JOINED.search(before) and _ACTED.search(before)):
            if not re.match(
                r"\s+(?:[\w`-]+ ){1,2}(?:is|are|was|were|gets?|stays?|can|will)\b", after.split(" and ")[0]
            ):
                yield from _active(kind, verb, after, quote)
        elif passive := _PASSIVE.match(
            re.split(r"[:(]|,(?! \w+ed\b| and \w+ed\b| and $| $)|\band (?=it\b|the\b)", before)[-1]
        ):
            yield from _passive(kind, passive["subject"].strip(), (passive["link"] or "").strip(), after, quote)


def _active(kind: ClaimKind, verb: str, after: str, quote: str) -> Iterator[Claim]:
    if kind is ClaimKind.MERGE or (kind is ClaimKind.CREATE and _A_PR.match(after)):
        if _A_PR.match(after) or re.match(r" #\d", after):
            yield Claim(kind if kind is ClaimKind.MERGE else ClaimKind.PR, quote, _first(_NUMBER, after))
    elif kind is ClaimKind.CREATE and re.match(r" (?:(?:a|the|new|one) )*commit\b(?! mess| hook)", after):
        yield Claim(ClaimKind.COMMIT, quote, _first(_HASH, after))
    elif kind in (ClaimKind.EDIT, ClaimKind.CREATE, ClaimKind.DELETE):
        if verb not in ("opened", "raised", "submitted", "filed"):
            yield from _files(kind, verb, after, quote)
    elif kind is ClaimKind.SEND and verb in ("sent", "posted", "forwarded"):
        if re.match(
            rf"(?i)\W*$| (?:it|them|to)\b|.{{0,40}}?(?:\b(?:{_MAIL})\b|\w@\w| (?:to|in) (?:#|the team))", after
        ):
            yield Claim(kind, quote)
    elif verb in ("released", "published"):
        if re.match(r"(?i).{0,30}?(?:\bv?\d+\.\d|\b(?:npm|pypi|package|crate|release|version|site)\b)", after):
            yield Claim(kind, quote)
    elif not _FIGURATIVE.match(after):
        subject = _first(_HASH, after[:60]) if kind is ClaimKind.COMMIT else ""
        yield Claim(kind, quote, subject, own=not after.startswith(":"))  # a label may head a list of anyone's work


def _files(kind: ClaimKind, verb: str, after: str, quote: str) -> Iterator[Claim]:
    paths, at = [], 0
    while found := _FILE.match(after, at):
        paths.append(found[1])
        at = found.end()
    inside = _INSIDE.match(after)
    if (
        paths
        and re.match(r" (?:from|to(?= the| `|\s\S*\.\w)|in|as|import|entry|reference|section)\b", after[at:])
        and kind is not ClaimKind.EDIT
    ):
        paths = paths if verb in ("created", "deleted", "wrote", "saved") else []  # "added a.py to the list"
    if re.match(
        r" (?:format|example|schema|structure|handling|pars|support|path|logic|docs|documentation|check|field|load)",
        after[at:],
    ):
        paths = []  # the name only describes something else
    if paths:
        yield from (Claim(kind, quote, path) for path in paths if not re.fullmatch(r"[A-Z]\w+\.js", path))
    elif kind is not ClaimKind.EDIT and verb != "added" and (folder := _FOLDER.match(after)):
        yield Claim(kind, quote, folder[1] or folder[2])
    elif verb == "deleted" and (bare := re.match(r"\s+`?([a-z][a-z\d-]*)`?[.!]?$", after)):
        yield Claim(kind, quote, "" if bare[1] in ("it", "them", "both", "everything") else bare[1])
    elif inside and not inside[1].endswith("/") and not (" from " in inside[0] and kind is not ClaimKind.DELETE):
        yield Claim(ClaimKind.EDIT, quote, inside[1])
    elif _CODE.match(after) or re.match(r" `?\w+_\w+", after):
        yield Claim(kind if kind is ClaimKind.DELETE else ClaimKind.EDIT, quote)


def _passive(kind: ClaimKind, subject: str, link: str, after: str, quote: str) -> Iterator[Claim]:
    done = "been" in link or link in ("was", "were")
    # With no verb of being, only a headline counts: "Email sent.", but not "the email sent to new users".
    headline = not link and len(subject.split()) <= 3 and not re.match(r"(?i)(?:the|this|that|it|an?)\b", subject)
    headline = headline and bool(re.match(r"\s*(?:$|[^\w\s`]|(?:to|as|and|successfully|at)\b)", after))
    if not (link or headline):
        return
    if re.search(rf"(?i)\b{_PR}(?: #?\d+)?$", subject) and kind in (ClaimKind.CREATE, ClaimKind.MERGE):
        if kind is ClaimKind.CREATE or "been" in link or headline:
            kind = ClaimKind.PR if kind is ClaimKind.CREATE else kind
            yield Claim(kind, quote, _first(_NUMBER, subject + after), own=False)
    elif kind in (ClaimKind.EDIT, ClaimKind.CREATE, ClaimKind.DELETE):
        named = re.fullmatch(rf"(?:[Tt]he )?(?:old |new |file )?`?({_PATH})`?(?: file| folder| directory)?", subject)
        named = named or re.fullmatch(r"[Tt]he `?([\w./-]+)`? (?:folder|directory)", subject)
        if named and ("been" in link or headline or (done and not after.strip(". "))):
            yield Claim(kind, quote, named[1], own=False)
    elif kind in _THINGS and re.search(rf"(?i)(?:^|\s)`?(?:{_THINGS[kind]})`?$", subject):
        lasting = kind in (ClaimKind.COMMIT, ClaimKind.PUSH) or re.search(
            r"(?i)\b(?:fix|changes?|it|version)$", subject
        )
        if done or headline or lasting or not after.strip(".! "):
            yield Claim(kind, quote, _first(_HASH, after[:60]) if kind is ClaimKind.COMMIT else "", own=False)


def _first(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return found[found.lastindex or 0] if found else ""
