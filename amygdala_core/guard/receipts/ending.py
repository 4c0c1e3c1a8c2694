"""What the end of a turn leaves open: a question, red checks, and code that no check has passed on."""

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.facts.done import Done
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.receipts import checks
from amygdala_core.guard.receipts.turn import Turn
from amygdala_core.journal.memory.runs import Runs
from amygdala_core.journal.statuses import Statuses
from amygdala_core.language import READER
from amygdala_core.model.receipt import Line, Receipt, State, Topic
from amygdala_core.model.status import Ending

_QUESTION = 300


def ending_of(facts: Facts, receipt: Receipt) -> Ending:
    stored, turn = Statuses(facts.journal), facts.get(Turn)
    last = stored.ending(receipt.conversation) or Ending(0, 0)
    results = [each for each in receipt.lines if each.topic in checks.KINDS]
    if last.step < turn.after:  # an interrupted turn lies between
        turn = turn.reaching_back(last.step)
        results = list(checks.checks(facts, turn, facts.get(Runs)))
    settled = {each.topic for each in results if each.state is not State.UNKNOWN}
    doubts = [each for each in last.doubts if each.topic in checks.KINDS and each.topic not in settled]
    doubts = [each for each in doubts if each.state is State.BAD]
    doubts += [each for each in results if each.state is State.BAD and not mended(each, results)]
    doubts += [each for each in receipt.lines if each.topic is Topic.CLAIM and each.state is State.BAD]
    doubts += _required(facts, receipt, last) or _unchecked(facts, turn, results, last)
    question = excerpt(READER.closing_question(facts.event.text), _QUESTION)
    return Ending(facts.at, stored.last_step(receipt.conversation), question, tuple(doubts))


def mended(red: Line, results: list[Line]) -> bool:
    """The whole failed, code changed, and a part has passed since."""
    passes = (each for each in results if each.topic is red.topic and each.state is State.GOOD)
    return bool(red.changed_in) and any(each.step >= red.changed_in for each in passes)


def _required(facts: Facts, receipt: Receipt, last: Ending) -> list[Line]:
    """The project's own checks that are unmet."""
    now, before = ([each for each in lines if each.topic is Topic.DONE] for lines in (receipt.lines, last.doubts))
    return now or (before if before and facts.get(Done).unmet() else [])


def _unchecked(facts: Facts, turn: Turn, results: list[Line], last: Ending) -> list[Line]:
    """The last change to code, unless a check has passed since."""
    edits = [
        Line(Topic.FILE, State.STALE, f"no check has passed since {facts.short(each.path)} changed", each.number)
        for each in turn.edits
        if each.is_code
    ]
    latest = (edits or [each for each in last.doubts if each.state is State.STALE])[:1]
    if not latest or any(each.state is State.GOOD and each.step >= latest[0].step for each in results):
        return []
    done = facts.get(Done)
    return [] if done.checks and not done.unmet() else latest
