"""Rates an incident by what its description is about."""

from dataclasses import dataclass

from amygdala_core.language import READER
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
        name, words = READER.risk(description) or (Category.UNKNOWN, [])
        about = Category(name)
        grounds.append("from " + ", ".join(f'"{word}"' for word in words[:3]) if words else "no words of risk found")
    usual_severity, usual_recommendation = RATINGS[about]
    severity = severity or usual_severity
    if severity is Severity.CRITICAL:
        usual_recommendation = Recommendation.HUMAN_REVIEW
    elif severity is Severity.HIGH and usual_recommendation is Recommendation.CONTINUE:
        usual_recommendation = Recommendation.PAUSE
    category, recommendation = category or about, recommendation or usual_recommendation
    return Rating(severity, category, recommendation, f"{severity}/{category} → {recommendation}: {'; '.join(grounds)}")
