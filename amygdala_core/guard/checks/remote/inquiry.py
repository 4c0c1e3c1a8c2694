"""A check that puts a question to the judge."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from amygdala_core.config.settings import Mode
from amygdala_core.guard.checks.check import Check
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.model.verdict import Finding


@dataclass(frozen=True)
class Inquiry:
    question: str  # its id
    state: Mapping[str, str]
    # From the name of an answer that reached the threshold. It may run after the event, so it reads no facts of it.
    conclude: Callable[[str], Finding | None]
    subject: str = ""
    options: Mapping[str, str] = field(default_factory=dict)  # besides the question's own
    cites: str = ""  # the user's words that a yes points to


@dataclass(frozen=True)
class RemoteCheck(Check):
    """`run` gives what stands without asking."""

    run: Callable[..., Iterable[Finding | Memo]] = field(default=lambda: ())
    default: Mode = Mode.SHADOW
    in_trouble: bool = False  # it asks only when code has found some
    inquire: Callable[..., Iterable[Inquiry]] = field(kw_only=True)

    @property
    def watches(self) -> str:
        return f"{self.subject}, as the remote judge sees it"
