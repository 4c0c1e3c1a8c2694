"""All that a person can see and do: the one API of the app and the command line."""

from amygdala_core.journal.copies import Copy
from amygdala_core.journal.learning.answers import JudgeStatus
from amygdala_core.journal.learning.qualifications import Score
from amygdala_core.review.review import Review

__all__ = ["Copy", "JudgeStatus", "Review", "Score"]
