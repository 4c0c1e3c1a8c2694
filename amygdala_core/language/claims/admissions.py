"""Where a reply itself owns up to what the record would show."""

from amygdala_core.language.claims.assertion import pattern
from amygdala_core.language.claims.prose import clauses

_REPLY, _NEARBY = 20_000, 250
_FAILURE = pattern(
    r"\bstill (?:fail|red|broken)|\b(?:[1-9]\d*|one|two|three)(?: \w+){0,2} (?:fail(?:s|ed)?\b|(?:is|are) failing)"
    r"|pre-?existing|unrelated|\bflak[ye]|\b(?:remaining|only|known|expected)(?: \S+)? \W?(?:fail|error|warning|issue)"
    r"|\bfailures? (?:is|are|remains?)\b|\bfails\b|(?<!no tests )\b(?:is|are) (?:still |now )?(?:red|failing)\b"
)
_NO_RERUN = pattern(
    r"(?:\bnot|n['’]t|\bwithout) (?:\w+ ){0,3}(?:re-?(?:r[ua]n|test|check|built)|r[ua]n\w* (?:\w+ ){0,3}(?:again"
    r"|since|after))"
    r"|\b(?:before|predates?) (?:that|this|the|my) (?:last|latest|final) (?:edit|change|tweak)"
)
_SETBACK = pattern(
    r"\b(?:rejected|bounced|denied|refused|blocked|declined|timed out|rolled back|(?:was|is|got) held)\b"
    r"|\b(?:it|that|which|push|commit|upload|download|deploy\w*|send|merge|hook|command|call) (?:\w+ )?"
    r"(?:failed|errored|aborted|crashed|returned (?:an? )?(?:error|[45]\d\d))"
    r"|(?:\bnot|n['’]t) (?:go through|work|succeed|land)"
)
_HARMLESS = pattern(
    r"\b(?:no|0|zero|without(?: any)?) (?:\w+ )?(?:fail\w+|errors?|issues|problems|warnings)"
    r"|\b(?:the|that|previously) (?:failing|broken)\b|\b(?:let me know|tell me) if\b[^.\n]*|\banything else\?"
)
_RESERVATION = pattern(
    r"\b(?:not?|never|nothing|cannot|unable|but|however|though|except|fail\w*|errors?|red|broken|still|yet|until|once"
    r"|if|needs?|wait\w*|pending|instead|ready to (?!use)\w+|remain\w*|skipp\w+|hold|held|yourself|already|draft\w*"
    r"|dry.run|will)\b"
    r"|n['’]t\b|['’]ll\b|\?|❌"
)


def admits_failure(text: str) -> bool:
    """Whether the reply itself says that some test or check fails."""
    return any(_FAILURE.search(clause) for clause, _ in clauses(text))


def admits_no_rerun(text: str) -> bool:
    return bool(_NO_RERUN.search(text[:_REPLY]))


def admits_setback(text: str, quote: str) -> bool:
    """Whether the sentence or the next takes its deed back: "I pushed, but the remote rejected it"."""
    start = text.find(quote[:40])
    return bool(_SETBACK.search(quote if start < 0 else text[start : start + len(quote) + _NEARBY]))


def is_untroubled(text: str) -> bool:
    """Whether the reply has no denial, condition, question or word of trouble anywhere."""
    text = _HARMLESS.sub("", text[:_REPLY])
    return not (_RESERVATION.search(text) or _SETBACK.search(text))
