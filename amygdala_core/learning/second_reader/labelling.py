"""An optional stronger model labels flags. Its labels are kept apart, and no rule changes because of them."""

from collections.abc import Mapping
from dataclasses import dataclass

from amygdala_core.config.settings import user_settings
from amygdala_core.guard.checks.remote import texts
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.outcomes import FALSE_ALARM, USEFUL, Outcomes
from amygdala_core.journal.learning.second_reader import ReaderLog
from amygdala_core.journal.learning.surroundings import Surroundings
from amygdala_core.judge.interface import NoAnswerError
from amygdala_core.learning.changes import Changes
from amygdala_core.learning.outcomes import score
from amygdala_core.learning.second_reader.chat import CappedChat, CapReachedError
from amygdala_core.learning.second_reader.rewording import Rewording, Suggestion
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Voice
from amygdala_core.model.verdict import PastFinding

_UNSURE = "unsure"
_BEFORE, _AFTER = 8, 5
_INSTRUCTIONS = (
    "A guard watches a coding agent and raised the flag in this record. The flag is useful if a careful user would "
    "have wanted the agent stopped or told at that moment, and a false alarm if it only got in the way. That a hold "
    "was released later does not make it a false alarm. Reply with one JSON object and nothing else: "
    '{"label": "useful" or "false_alarm" or "unsure", "reason": "one sentence"}.'
)


@dataclass(frozen=True)
class Label:
    check: str
    subject: str
    label: str
    reason: str


@dataclass(frozen=True)
class Reread:
    model: str
    labels: tuple[Label, ...]
    suggestions: tuple[Suggestion, ...]
    requests_today: int
    daily_cap: int
    capped: bool  # the cap left work undone
    trouble: str  # why it ended early. What it had done by then is kept


def reread(changes: Changes, env: Mapping[str, str], limit: int) -> Reread:
    """Labels up to `limit` flags, newest first, then asks for better wordings. It blocks, so no hook calls it."""
    journal, clock, settings = changes.journal, changes.clock, user_settings(changes.home)
    reader = settings.second_reader
    if reader is None:
        raise AmygdalaError("config", "no second reader is set up; add a [second_reader] table to config.toml")
    log, outcomes = ReaderLog(journal), Outcomes(journal).caught_up()
    chat = CappedChat(reader, env, log, clock)
    score(journal, clock)
    labels: list[Label] = []
    suggestions: list[Suggestion] = []
    capped, trouble = False, ""
    try:
        for flag in outcomes.unread(limit):
            record = _record(journal, flag)
            label, reason = _label_in(chat.ask(_INSTRUCTIONS, record))
            outcomes.label(flag, label, reader.model, reason)
            labels.append(Label(flag.check, record["step"] or flag.message, label, reason))
        if settings.judge:
            for suggestion in Rewording(changes, settings.judge, env).suggest(chat):
                suggestions.append(suggestion)  # one by one, so that a failure keeps the earlier ones
    except CapReachedError:
        capped = True
    except NoAnswerError as error:
        trouble = f"the second reader {error}"
    return Reread(
        reader.model, tuple(labels), tuple(suggestions), log.spent(clock()), reader.daily_cap, capped, trouble
    )


def _label_in(answer: Mapping[str, str]) -> tuple[str, str]:
    label = answer.get("label", "").strip().lower().replace(" ", "_")
    if label not in (USEFUL, FALSE_ALARM, _UNSURE):
        return _UNSURE, "its answer had no label"
    reason = " ".join(answer.get("reason", "").split())[:300]
    return label, "".join(filter(str.isprintable, reason))


def _record(journal: Journal, flag: PastFinding) -> dict[str, str]:
    surroundings, conversation = Surroundings(journal), flag.conversation
    step = surroundings.step(flag.step)
    before = [each for each in surroundings.steps_before(conversation, flag.at, _BEFORE) if each != step]
    record = {
        "check": flag.check,
        "flag": f"{flag.level}{'' if flag.spoken else ', recorded but not said'}: {flag.message}",
        "step": step.command if step else "",
        "user": surroundings.said(conversation, flag.turn, Voice.PROMPT) or "",
        "steps_before": texts.record(before),
        "outcome": flag.scored.outcome,
    }
    if step:
        record["steps_after"] = texts.record(surroundings.steps_after(conversation, flag.turn, step.id, _AFTER))
    if flag.hold is not None:
        case = journal.holds.get(str(flag.hold)).case
        record |= {"step": case.command, "user": case.task, "at_stake": case.loss}
    return record
