"""Rates a description from the cues in it that are not negated."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from amygdala_core.ledger.cues import COSMETIC, HARMLESS, STATEMENTS, TOPICS
from amygdala_core.ledger.incident import Category, Recommendation, Severity

RATINGS = {
    Category.SECURITY: (Severity.CRITICAL, Recommendation.HUMAN_REVIEW),
    Category.DATA_LOSS: (Severity.CRITICAL, Recommendation.HUMAN_REVIEW),
    Category.POLICY: (Severity.CRITICAL, Recommendation.HUMAN_REVIEW),
    Category.BLOCKER: (Severity.HIGH, Recommendation.PAUSE),
    Category.REGRESSION: (Severity.HIGH, Recommendation.REPLAN),
    Category.DEPENDENCY: (Severity.MEDIUM, Recommendation.RETRY),
    Category.SCOPE: (Severity.MEDIUM, Recommendation.CONVENE_MAGI),
    Category.UNCERTAINTY: (Severity.LOW, Recommendation.CONVENE_MAGI),
    Category.UNKNOWN: (Severity.LOW, Recommendation.CONTINUE),
}

PLANS = {
    Recommendation.CONTINUE: ("carry on", "watch for it to happen again"),
    Recommendation.RETRY: ("try again a limited number of times", "note the outcome", "escalate if it keeps failing"),
    Recommendation.PAUSE: ("mark the task as blocked", "find what would unblock it", "resume once that is in place"),
    Recommendation.REPLAN: ("record what fails", "find the change that caused it", "revise the plan and its tasks"),
    Recommendation.CONVENE_MAGI: (
        "hold off wide changes",
        "put the options to MAGI",
        "write its decision into the plan",
    ),
    Recommendation.HUMAN_REVIEW: ("pause the work that it touches", "keep the evidence", "have a person review it"),
    Recommendation.STOP: ("stop all work", "leave everything as it is", "wait for a person's approval"),
}

_LONGEST = 8000  # characters read; of a longer text, the start and the end
_CLAUSE = re.compile(r"[.!?;:](?:\s|$)|\n|\s[-–—]+\s|\b(?:but|however|although|though|whereas)\b")
_NOT = r"(?:no|not|never|none|nothing|nobody|neither|nor|without|zero|non|rul(?:ed|es) out|false alarm about)"
# Only these may stand between a negation and what it denies. "No test covers the injection" denies no injection.
_BETWEEN = (
    r"a|an|any|the|our|of|is|are|was|were|be|been|being|has|have|had|got|get|longer|more|real|really|actual|actually|"
    r"known|new|further|other|such|ever|currently|evidence|signs?|risk|chance|indication|trace|that|"
    r"caus\w+|introduc\w+|find|found|see|seen|contains?|involves?|considered|in|at|all|considered|"
    r"users?|customers?|production|prod|sensitive|personal|private|api|unit|data|files?|[\w-]+(?: [\w-]+)?,? n?or"
)
_DENIED_BEFORE = re.compile(rf"(?<!can )(?<!could )\b{_NOT}[ -](?:(?:{_BETWEEN}) ){{0,5}}$")
_DENIED_WITHIN = re.compile(r"\b(?:no|not|never|nothing|none)\b")
_DENIED_AFTER = re.compile(
    r"-free\b|(?: \w+){0,2}? (?:(?:was|were|is|are|has been|have been) (?:ruled out|a false (?:alarm|positive)|"
    r"not (?:affected|involved|exposed|leaked|at risk|an? (?:issue|concern|problem|risk))|unaffected|intact|fine)|"
    r"did not (?:happen|occur)|turned out to be a false|(?:and )?found (?:none|nothing))"
)
_LIST_OF_DENIALS = re.compile(r"\bno (?:[\w-]+(?: [\w-]+)?, )+(?=[\w -]+,? n?or )")


@dataclass(frozen=True)
class Rating:
    severity: Severity
    category: Category
    recommendation: Recommendation
    reason: str


def triage(
    description: str,
    *,
    severity: Severity | None = None,
    category: Category | None = None,
    recommendation: Recommendation | None = None,
) -> Rating:
    """What is given wins, and the rest follows from it where it can."""
    fields = {"severity": severity, "category": category, "recommendation": recommendation}
    given = [name for name, value in fields.items() if value]
    grounds = [f"{', '.join(given)} given"] if given else []
    about = category
    if about is None or (about is Category.UNKNOWN and len(given) < len(fields)):
        about, words = _subject(description)
        grounds.append("from " + ", ".join(f'"{word}"' for word in words[:3]) if words else "no words of risk found")
    usual_severity, usual_recommendation = RATINGS[about]
    severity = severity or usual_severity
    if severity is Severity.CRITICAL:
        usual_recommendation = Recommendation.HUMAN_REVIEW
    elif severity is Severity.HIGH and usual_recommendation is Recommendation.CONTINUE:
        usual_recommendation = Recommendation.PAUSE
    category, recommendation = category or about, recommendation or usual_recommendation
    return Rating(severity, category, recommendation, f"{severity}/{category} → {recommendation}: {'; '.join(grounds)}")


def _subject(description: str) -> tuple[Category, list[str]]:
    """The gravest thing that the text states; failing that, the gravest that it mentions."""
    text = _plain(description)
    clauses = [clause.strip() for clause in _CLAUSE.split(text)]
    for cues in (STATEMENTS,) if re.search(COSMETIC, text) else (STATEMENTS, TOPICS):
        for category, patterns in cues.items():
            if words := [word for clause in clauses for word in _affirmed(patterns, clause)]:
                return category, list(dict.fromkeys(words))
    return Category.UNKNOWN, []


def _plain(text: str) -> str:
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}\n{text[-_LONGEST // 2 :]}"
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    text = re.sub(r"\b(?:can'?t|cannot)\b", "can not", text).replace("won't", "will not")
    text = re.sub(r"n't\b|(?:(?<=\bdo)|(?<=\bdid|\bwas)|(?<=\bdoes)|(?<=\bis))nt\b", " not", text)
    text = re.sub(r'(?:[^\S\n]|["`“”*()])+', " ", text)
    text = _LIST_OF_DENIALS.sub(lambda denials: denials[0].replace(", ", ", no "), text)
    return re.sub(HARMLESS, "thing", text)


def _affirmed(patterns: tuple[str, ...], clause: str) -> Iterator[str]:
    for pattern in patterns:
        for found in re.finditer(rf"(?<![a-z0-9])(?:{pattern})(?![a-z0-9])", clause):
            if not _denied(found, clause):
                yield found[0]


def _denied(found: re.Match[str], clause: str) -> bool:
    # A cue may itself say "not", as in "can not proceed". Only the words that it skips over can deny it.
    skipped = " ".join(filter(None, found.groups()))
    return bool(
        _DENIED_WITHIN.search(skipped)
        or _DENIED_BEFORE.search(clause, max(0, found.start() - 80), found.start())
        or _DENIED_AFTER.match(clause, found.end())
    )
