"""The one door for every change to the rules."""

import os
from collections.abc import Callable
from dataclasses import replace

from amygdala_core.config.home import Home
from amygdala_core.config.settings import Mode, user_settings
from amygdala_core.guard.checks import CHECKS
from amygdala_core.guard.rules import RuleSet, rules_at
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.rules import Rules, stored_cause
from amygdala_core.judge.questions import Question, bundled, in_force
from amygdala_core.learning import must_catch, wording
from amygdala_core.learning.rehearsal import rehearse
from amygdala_core.model.effect import Kind, within
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import HoldState
from amygdala_core.model.rule import GUARD, Proposal, ProposalState, Rehearsal, Rule, RuleKind
from amygdala_core.world.repository import main_worktree

LASTS = 30 * 86_400.0  # a loosening. A tightening never expires, since that would loosen with nobody's approval
_NOISE_SHARE, _NOISE_FLOOR = 0.02, 5
LIVE = (ProposalState.PROPOSED, ProposalState.ACTIVE)
_TURNED_DOWN = (ProposalState.REJECTED, ProposalState.REVERTED)
_STEP_RULES = (RuleKind.ALLOW, RuleKind.COST)


class NotOffered(AmygdalaError):
    def __init__(self, why: str) -> None:
        super().__init__("invalid_arg", why)


class Changes:
    def __init__(self, journal: Journal, home: Home, clock: Callable[[], float]) -> None:
        self.journal, self.home, self.clock = journal, home, clock
        self._rules = Rules(journal)

    def in_force(self) -> RuleSet:
        return rules_at(self._rules.active(), self.clock())

    def mode(self, check: str, project: str = "") -> Mode:
        """By the user's settings and the rules. A project's file may make it stricter."""
        defaults = {each.name: each.default for each in CHECKS}
        if check not in defaults:
            raise NotOffered(f"{check!r} is not one of the checks: {', '.join(sorted(defaults))}")
        return self.in_force().mode(check, defaults[check], user_settings(self.home), project)

    def question(self, id: str, model: str) -> Question:
        """With the wording and the threshold that are in force."""
        if id not in bundled():
            raise NotOffered(f"{id!r} is not one of the judge's questions")
        return self.in_force().question(in_force(id, model), model)

    def expire(self) -> None:
        self._rules.expire(self.clock())

    def submit(
        self, rule: Rule, *, title: str, cause: str, author: str, rehearsal: Rehearsal | None = None
    ) -> Proposal | None:
        """Applies a tightening that is quiet enough, and proposes a loosening.

        None if it is not offered, was made before, or was rejected or reverted and has no new cause.
        """
        self.expire()
        if self._known(rule, cause) or (author == GUARD and self._overruled(rule)):
            return None
        try:
            draft = self._draft(rule, title, cause, author, rehearsal)
        except NotOffered:
            return None
        if not draft.loosens and _is_noisy(draft.rehearsal):
            return None
        with self.journal.transaction():  # another process may have drawn the same lesson meanwhile
            return None if self._known(rule, cause) else self._add(draft, apply=not draft.loosens)

    def request(self, rule: Rule, *, title: str, cause: str, author: str) -> Proposal:
        """For a person, who is told why not, and may ask again for what was once rejected.

        A COST rule that is too noisy to apply itself waits for their approval.
        """
        self.expire()
        if earlier := self.standing(rule):
            return earlier
        draft = self._draft(rule, title, cause, author, None)
        waits = draft.loosens or (rule.kind is RuleKind.COST and _is_noisy(draft.rehearsal))
        with self.journal.transaction():
            return self.standing(rule) or self._add(draft, apply=not waits)

    def _add(self, draft: Proposal, *, apply: bool) -> Proposal:
        added = self._rules.add(draft)
        return (apply and self._rules.move(added, ProposalState.ACTIVE, draft.author, draft.created_at)) or added

    def standing(self, rule: Rule) -> Proposal | None:
        """An active rule that a later one has overtaken does not count."""
        proposals = self._rules.proposals()
        for each in proposals:
            if each.rule == rule and each.state in LIVE:
                later = (p for p in proposals if p.state is ProposalState.ACTIVE and p.version > each.version)
                if each.state is ProposalState.PROPOSED or not any(_opposes(p, each) for p in later):
                    return each
        return None

    def _known(self, rule: Rule, cause: str) -> bool:
        same = (each.rule == rule and each.cause == stored_cause(cause) for each in self._rules.proposals())
        return any(same) or self.standing(rule) is not None

    def _overruled(self, rule: Rule) -> bool:
        """A tally grows with every finding, which is no new cause for a while after a person has decided otherwise."""
        if rule.kind in _STEP_RULES:
            return False
        subject = (rule.kind, rule.check, rule.question, rule.model)
        return any(
            (each.state in _TURNED_DOWN and self.clock() < (each.decided_at or 0) + LASTS)
            or (each.state is ProposalState.ACTIVE and each.loosens and rule.kind is RuleKind.MODE)
            for each in self._rules.proposals()
            if (each.rule.kind, each.rule.check, each.rule.question, each.rule.model) == subject
        )

    def _draft(self, rule: Rule, title: str, cause: str, author: str, rehearsal: Rehearsal | None) -> Proposal:
        loosens, before, after = self._direction(rule, author)
        if rule.kind in (RuleKind.THRESHOLD, RuleKind.WORDING):
            if rehearsal is None:
                raise NotOffered("a change to a question needs a rehearsal over the judge's stored answers")
        elif rehearsal is None or rule.kind in _STEP_RULES:
            rehearsal = rehearse(self.journal, rule, loosens)
        # Neither a tightening nor the remote judge can take an objection away.
        held, lost = must_catch.judged(rule if loosens and rule.kind in (RuleKind.ALLOW, RuleKind.MODE) else None)
        if loosens and (lost := (*lost, *rehearsal.lost)):
            raise NotOffered(f"that is not offered, because it would let a must-catch case through: {lost[0]}")
        at = self.clock()
        return Proposal(
            "",
            replace(rule, repository=rule.project and main_worktree(rule.project)),
            loosens,
            ProposalState.PROPOSED,
            title,
            cause,
            wording.diff(rule, before, after),
            replace(rehearsal, must_catch=(*held, *rehearsal.must_catch)),
            author,
            at,
            expires_at=at + LASTS if loosens else None,
        )

    def _direction(self, rule: Rule, author: str) -> tuple[bool, list[str], list[str]]:
        """Whether it loosens, and its part of the rules before and after."""
        if rule.kind in _STEP_RULES:
            loosens = rule.kind is RuleKind.ALLOW
            if not (rule.project and rule.action):
                raise NotOffered("a rule about steps needs a project and an action")
            if loosens:
                self._check_scope(rule)
            return loosens, *wording.step_lines(rule, loosens)
        if rule.kind is RuleKind.MODE:
            old = self.mode(rule.check, rule.project)
            if rule.mode not in list(Mode):
                raise NotOffered(f"a mode is on, shadow or off, not {rule.mode!r}")
            if rule.mode == old:
                raise NotOffered(f"{rule.check} is already {'in shadow' if old is Mode.SHADOW else old}")
            if author == GUARD and rule.check in user_settings(self.home).checks:
                raise NotOffered(f"the settings give the mode of {rule.check}")
            loosens = old.stricter(Mode(rule.mode)) is old
            return loosens, [f"check {rule.check}: {old}"], [f"check {rule.check}: {rule.mode}"]
        question = self.question(rule.question, rule.model)
        if rule.kind is RuleKind.WORDING:
            if rule.wording.strip() in ("", question.wording.strip()):
                raise NotOffered("the wording is empty or unchanged")
            heading = f"question {question.id}:"
            return True, [heading, *question.wording.splitlines()], [heading, *rule.wording.splitlines()]
        if rule.threshold is None or not 0 < rule.threshold <= 1 or rule.threshold == question.threshold:
            raise NotOffered("the threshold is unchanged, or not between 0 and 1")
        if rule.question_version not in (0, question.version):
            raise NotOffered("the threshold is for a wording that is not in force")
        name = f"threshold of {question.id} for {rule.model or 'every model'}"
        return rule.threshold > question.threshold, [f"{name}: {question.threshold:g}"], [f"{name}: {rule.threshold:g}"]

    def _check_scope(self, rule: Rule) -> None:
        if (
            not rule.targets
            or rule.destination is None
            or any(target.kind is Kind.UNRESOLVED for target in rule.targets)
        ):
            raise NotOffered("a rule needs a target that is spelled out")
        own = [os.path.realpath(folder) for folder in (self.home.state, self.home.config)]
        whole = [*own, rule.project, os.path.realpath(os.path.expanduser("~"))]
        paths = [target.name for target in rule.targets if target.kind is Kind.PATH]
        if any(within(place, path) for path in paths for place in whole):
            raise NotOffered("that is not offered, because it would cover a whole project or home folder")
        refused = (
            held
            for hold in self.journal.holds.in_state(HoldState.REFUSED, rule.project)
            for stake in hold.case.stakes
            for held in stake.targets
            if stake.action == rule.action
        )
        if (
            rule.check.startswith("hard.")
            or any(within(path, folder) for path in paths for folder in own)
            or any(target.covers(held) for held in refused for target in rule.targets)
        ):
            raise NotOffered("that is not offered, because it would touch a hard rule")


def _is_noisy(rehearsal: Rehearsal) -> bool:
    return rehearsal.changed > max(_NOISE_FLOOR, _NOISE_SHARE * rehearsal.examined)


def _opposes(later: Proposal, earlier: Proposal) -> bool:
    first, second = earlier.rule, later.rule
    if first.kind in _STEP_RULES:
        overlap = not second.targets or any(a.overlaps(b) for a in first.targets for b in second.targets)
        same = (first.project, first.action) == (second.project, second.action) and (overlap or not first.targets)
    else:
        same = (first.kind, first.check, first.question) == (second.kind, second.check, second.question)
    return same and (later.loosens != earlier.loosens or first.kind is RuleKind.WORDING)
