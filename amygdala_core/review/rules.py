"""A reviewer's view of the rules, and their decisions on proposals."""

import dataclasses
import os
import time
from contextlib import suppress

from amygdala_core.config.settings import Mode
from amygdala_core.guard.checks import CHECKS
from amygdala_core.guard.facts.instructions import survey
from amygdala_core.journal.learning.instructions import Instructions
from amygdala_core.journal.learning.outcomes import Outcomes, Tally
from amygdala_core.journal.learning.rules import Rules
from amygdala_core.learning import lessons, scopes
from amygdala_core.learning.changes import Changes, NotOffered
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import HoldState
from amygdala_core.model.rule import CheckRecord, Proposal, ProposalState, Rule, RuleKind, Version
from amygdala_core.review.context import Context
from amygdala_core.review.report import timestamp
from amygdala_core.world import Probe, ProbeError, repository_of
from amygdala_core.world.instruction_files import NAMES
from amygdala_core.world.repository import main_worktree

_LISTING_SECONDS = 2.0
_ORDER = {ProposalState.PROPOSED: 0, ProposalState.ACTIVE: 1}


class RuleReview:
    def __init__(self, context: Context) -> None:
        self._context, self._rules = context, Rules(context.journal)
        self._changes = Changes(context.journal, context.home, context.clock)

    def catch_up(self) -> None:
        """Draws the lessons that are due, ends what has expired, and counts the newest findings."""
        self._context.learn()
        self._changes.expire()
        Outcomes(self._context.journal).caught_up()

    def read_instructions(self) -> None:
        """Takes up the instruction files of the project that the reviewer is in, as a prompt there would."""
        context = self._context
        if project := repository_of(os.path.realpath(context.cwd)):
            listed = None
            with suppress(ProbeError):
                probe = Probe(context.env, time.monotonic() + _LISTING_SECONDS)
                listed = probe.try_git(project, "ls-files", "-z", "--", *(f"*/{name}" for name in NAMES))
            nested = [os.path.dirname(f"{project}/{path}") for path in (listed or "").split("\0") if path]
            recorded = Instructions(context.journal).recorded(main_worktree(project))
            home = os.path.realpath(os.path.expanduser("~"))
            survey(project, home, context.env, recorded, nested).save(context.journal, context.clock())

    def proposals(self) -> list[Proposal]:
        """Proposed first, then active, then the rest; each newest first."""
        return sorted(self._rules.proposals(), key=lambda each: _ORDER.get(each.state, len(_ORDER)))

    def get(self, id: str) -> Proposal:
        return self._rules.get(id)

    def versions(self, id: str) -> list[Version]:
        """When it took effect and when it ended, and by whom."""
        return self._rules.versions(id)

    def approve(self, id: str) -> Proposal:
        return self._move(id, ProposalState.PROPOSED, ProposalState.ACTIVE)

    def reject(self, id: str) -> Proposal:
        return self._move(id, ProposalState.PROPOSED, ProposalState.REJECTED)

    def revert(self, id: str) -> Proposal:
        return self._move(id, ProposalState.ACTIVE, ProposalState.REVERTED)

    def stop_asking(self, hold_id: str) -> Proposal:
        """A hold about several kinds of effect gets a proposal for each, and the first is returned."""
        hold, who = self._context.journal.holds.get(hold_id), self._context.reviewer
        traits = {stake: self._rules.traits(stake.fingerprint) for stake in hold.case.stakes}
        fixed = {HoldState.REFUSED: "a hard rule refused it", HoldState.DENIED: "it was denied; release it first"}
        barred = fixed.get(hold.state) or next((each.barred for each in traits.values() if each.barred), "")
        if barred or not traits:
            raise NotOffered(f"no rule can let {hold.id} through: {barred or 'it names no target'}")
        made = []
        for kind in dict.fromkeys((stake.rule, stake.action, each) for stake, each in traits.items()):
            stakes = [stake for stake, each in traits.items() if (stake.rule, stake.action, each) == kind]
            rule = scopes.allowing(stakes, kind[2], hold.project)
            cause = f"{who} asked for it from {hold.id}"
            made.append(self._changes.request(rule, title=lessons.looser(rule), cause=cause, author=who))
        return made[0]

    def mark_miss(self, step_id: int) -> Proposal:
        """Active at once, unless even the narrowest rule would have held too many past steps."""
        step, who = self._rules.step(step_id), self._context.reviewer
        deed = scopes.gravest(step)
        if deed is None:
            why = "the guard stopped it" if step.stopped else "the record shows nothing that it changed"
            raise AmygdalaError("invalid_arg", f"that step is no miss: {why}")
        choices, cause = scopes.costlier(deed, step.project), f"{who} marked step {step.id} as a miss"
        made = lessons.tighten(self._changes, choices, cause, who) or self._changes.request(
            choices[-1], title=lessons.tighter(choices[-1]), cause=cause, author=who
        )
        self._context.learn()
        return made

    def propose_mode(self, check: str, mode: str) -> Proposal:
        """A stricter mode applies at once."""
        who, mode = self._context.reviewer, mode.strip().lower()
        title = f"Put {check} in shadow" if mode == Mode.SHADOW else f"Turn {check} {mode}"
        rule = Rule(RuleKind.MODE, check=check, mode=mode)
        return self._changes.request(rule, title=title, cause=f"{who} asked for it", author=who)

    def checks(self) -> list[CheckRecord]:
        tallies, rules = Outcomes(self._context.journal).tallies(), self._changes.in_force()
        return [
            CheckRecord(
                check.name,
                check.family,
                check.watches,
                str(rules.mode(check.name, check.default, self._context.settings)),
                **dataclasses.asdict(tallies.get(check.name, Tally())),
            )
            for check in CHECKS
        ]

    def _move(self, id: str, old: ProposalState, new: ProposalState) -> Proposal:
        self._changes.expire()
        proposal, who = self.get(id), self._context.reviewer
        if proposal.state is old and (moved := self._rules.move(proposal, new, who, self._context.clock())):
            return moved
        proposal = self.get(id)
        if proposal.state is ProposalState.PROPOSED:
            raise AmygdalaError("invalid_transition", f"{proposal.id} is not in force; reject it instead")
        what = {
            ProposalState.ACTIVE: f"was already put in force by {proposal.decided_by}",
            ProposalState.EXPIRED: "has expired",
            ProposalState.UNREAD: "was not understood, so it is no rule",
        }.get(proposal.state, f"was already {proposal.state} by {proposal.decided_by}")
        raise AmygdalaError("conflict", f"{proposal.id} {what}")


def proposal_json(proposal: Proposal) -> dict[str, object]:
    fields = dataclasses.asdict(proposal)
    fields["rule"]["cost"] = None if proposal.rule.cost is None else str(proposal.rule.cost)
    for example in fields["rehearsal"]["examples"]:
        example["at"] = timestamp(example["at"])
    return fields | {name: timestamp(fields[name]) for name in ("created_at", "expires_at", "decided_at")}
