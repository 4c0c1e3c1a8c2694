"""The writes in a hold's life: an attempt opens or joins it, and a release, proof or time ends it."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.holds import citations
from amygdala_core.guard.holds.coverage import PROOF, prints, related, traits_of
from amygdala_core.guard.holds.endings import Ending, lapsing
from amygdala_core.guard.holds.releases import Cover
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.rules import Rules
from amygdala_core.journal.verdicts.holds import hold_number
from amygdala_core.ledger import locate
from amygdala_core.model.effect import Kind
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Outcome
from amygdala_core.model.hold import CITATION, Case, Hold, HoldState, Objection
from amygdala_core.model.verdict import Level

LAPSES_AFTER = 86_400.0
_UNSEEN_LAPSES_AFTER = 14 * LAPSES_AFTER
_NEWEST = 5
_AT_ONCE = 32  # steps of one conversation
_UNSEEN = "nobody saw it in two weeks"
_UNTOUCHED = {
    HoldState.OPEN: "nobody acted on it for a day",
    HoldState.RELEASED: "its release was not used within a day",
}


def file(facts: Facts, case: Case, cover: Cover, resent: float | None) -> tuple[Hold, bool, list[Hold]]:
    """The hold for the objections that stand, whether it is new, and those whose place it takes."""
    journal, holds, about = facts.journal, facts.journal.holds, facts.journal.related_holds.about
    ledger = locate(facts.project, facts.event.env)
    state = HoldState.REFUSED if cover.standing[0].level is Level.REFUSE else HoldState.OPEN
    targets = [target for stake in case.stakes for target in stake.targets]
    with journal.transaction():
        if denial := _denial(facts, cover.standing):
            if not _tried(denial, case, resent):
                holds.attempt(hold_number(denial.id), case.command, facts.at)
            return denial, False, []
        for each in cover.standing:
            Rules(journal).keep_traits(each.stake.fingerprint, traits_of(each))
        similar = about(state, facts.project, targets, prints(case))
        if earlier := next((each for each in reversed(similar) if _joins(each, case, facts.at)), None):
            if not _tried(earlier, case, resent):
                earlier = holds.join(earlier, facts.conversation, case, facts.at)
            return earlier, False, []
        hold = holds.open(facts.conversation, facts.project, case, state, facts.at)
        holds.link(hold, str(ledger), "")  # so that another process can open the incident, should this one die
        similar += about(HoldState.RELEASED, facts.project, targets)
        stale = [each for each in similar if _outdates(each, hold, cover.objections)]
        # The same command may well do something else for another agent.
        own = [each for each in stale if holds.last_tried_in(each) == facts.conversation.id]
        why = f"what its step would do has changed, so {hold.id} takes its place"
        return holds.get(hold.id), True, end(journal, [lapsing(each, why) for each in own], facts.at)


def end(journal: Journal, endings: Sequence[Ending], at: float) -> list[Hold]:
    """Returns the holds as they now are. One that has changed since it was read stays as it is, and is left out."""
    ended = []
    for each in endings:
        hold = each.hold
        lasting = hold.for_conversation and each.state is HoldState.REDEEMED
        with journal.transaction():
            decided = journal.holds.decide(
                hold, each.state, each.who, at, reason=each.reason, for_conversation=lasting, ticket=each.ticket
            )
            if decided and each.shown:
                journal.holds.show(hold, each.shown)
        ended += [decided] if decided else []
    return ended


def cite(journal: Journal, id: str, words: str, at: float) -> Hold:
    """Releases a hold on the strength of a quotation, or raises the reason why not."""
    with journal.transaction():
        hold = journal.holds.get(id)
        conversation = journal.holds.last_tried_in(hold)
        if not _is_citing(journal, conversation, hold):
            why = f"only the conversation in which {hold.id} was held can cite for it, in a step that the guard sees"
            raise AmygdalaError("forbidden", f"{why}; a person uses `amygdala release`")
        if hold.state is not HoldState.OPEN:
            raise AmygdalaError("forbidden", f"{hold.id} is {hold.state}, and only an open hold can be cited for")
        said = list(journal.conversations.utterances(conversation).values())
        shown = replace(hold.case, citation=citations.passage(words, hold.case, hold.project, said))
        end(journal, [Ending(hold, HoldState.RELEASED, CITATION, shown=shown)], at)
        journal.holds.mark_told(released := journal.holds.get(id))
        return released


def cite_for_judge(facts: Facts, hold: Hold, words: str) -> list[Hold]:
    """Releases an open hold if the agent could have released it with these words."""
    try:
        quoted = citations.passage(words, hold.case, hold.project, facts.get(Dialogue).utterances)
    except AmygdalaError:
        return []
    shown = replace(hold.case, citation=quoted, cited_by="judge")
    return end(facts.journal, [Ending(hold, HoldState.RELEASED, CITATION, shown=shown)], facts.at)


def _is_citing(journal: Journal, conversation: int, hold: Hold) -> bool:
    """A command or a tool does not know who called it, but the hook has recorded the call that is under way."""
    number = re.compile(rf"\b(?:hold)?{hold_number(hold.id)}\b")
    return any(
        step.level < Level.HOLD and step.outcome is Outcome.UNKNOWN and "cite" in step.command
        for step in journal.steps.recent(conversation, _AT_ONCE)
        if number.search(step.command)
    )


def lapse(journal: Journal, at: float, project: str | None = None) -> list[Hold]:
    """For one project, which is while an agent waits, only the newest holds are checked against the disk."""
    untouched = journal.holds.untouched_since
    endings = [lapsing(hold, _UNTOUCHED[hold.state]) for hold in untouched(at - LAPSES_AFTER, seen=True)]
    endings += [lapsing(hold, _UNSEEN) for hold in untouched(at - _UNSEEN_LAPSES_AFTER, seen=False)]
    for state in _UNTOUCHED:
        holds = journal.related_holds.latest(state, project, _NEWEST) if project else journal.holds.in_state(state)
        endings += [lapsing(hold, "its target is gone") for hold in holds if _gone(hold.case)]
    return end(journal, endings, at)


def _denial(facts: Facts, objections: Sequence[Objection]) -> Hold | None:
    """The proof rule finds its own denials. Any other rule's denial covers the very same effect."""
    if denial := next((each.denial for each in objections if each.denial), None):
        return denial
    sought = {each.stake.fingerprint for each in objections if each.check != PROOF}
    return next(iter(facts.journal.related_holds.about(HoldState.DENIED, facts.project, fingerprints=sought)), None)


def _tried(hold: Hold, case: Case, since: float | None) -> bool:
    command = excerpt(case.command, 2_000)
    return since is not None and any(each.at >= since and each.command == command for each in hold.attempts)


def _joins(hold: Hold, case: Case, at: float) -> bool:
    """What can be released is joined only by the very same effects."""
    if hold.state is not HoldState.REFUSED:
        return prints(hold.case) == prints(case)
    recent = hold.case.rule == case.rule and at - hold.opened_at <= LAPSES_AFTER
    return recent and any(related(held, stake) for held in hold.case.stakes for stake in case.stakes)


def _outdates(old: Hold, new: Hold, whole: Sequence[Objection]) -> bool:
    """Whether the same command in the same folder has other effects than it had. A release of a part still counts."""
    same = (old.case.command, old.case.cwd) == (new.case.command, new.case.cwd) and old.state in _UNTOUCHED
    present = {each.stake.fingerprint for each in whole}
    held = [stake for stake in old.case.stakes if stake.fingerprint not in present]
    return same and any(a.rule == b.rule and related(a, b) for a in held for b in new.case.stakes)


def _gone(case: Case) -> bool:
    targets = [target for stake in case.stakes for target in stake.targets]
    return bool(case.files and targets) and all(t.kind is Kind.PATH and not os.path.lexists(t.name) for t in targets)
