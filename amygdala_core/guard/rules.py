"""The rules in force, and what each of them covers."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from amygdala_core.config.home import Home
from amygdala_core.config.settings import Mode, Settings
from amygdala_core.journal import Journal, JournalError
from amygdala_core.journal.learning.instructions import Instructions
from amygdala_core.journal.learning.rules import Rules
from amygdala_core.judge.questions import Question
from amygdala_core.model.cached import cached_property
from amygdala_core.model.effect import Cost, Kind, Target, within
from amygdala_core.model.hold import Stake
from amygdala_core.model.rule import GUARD, Proposal, Rule, RuleKind, Traits
from amygdala_core.world.repository import main_worktree

_REWORDED = 1_000_000  # a rewording's version is this times the bundled one, plus the version of the rules


@dataclass(frozen=True)
class RuleSet:
    """A tightening can only tighten and a loosening only loosen, so the expiry of a loosening makes nothing laxer."""

    changes: tuple[Proposal, ...] = ()  # in the order in which they took effect

    @cached_property
    def _by_kind(self) -> dict[RuleKind, list[Proposal]]:
        return {kind: [each for each in self.changes if each.rule.kind is kind] for kind in RuleKind}

    def of(self, kind: RuleKind, project: str) -> list[Proposal]:
        """Also those of the repository's other worktrees, as if they had been made in this one."""
        return [_moved(each, project) for each in self._by_kind[kind] if _holds_in(each.rule, project)]

    def tightenings(self) -> "RuleSet":
        return RuleSet(tuple(each for each in self.changes if not each.loosens))

    def mode(self, check: str, default: Mode, user: Settings, project: str = "") -> Mode:
        """The guard's own changes leave alone a check whose mode the user has set."""
        mode = user.checks.get(check, default)
        for each in self._by_kind[RuleKind.MODE]:
            rule = each.rule
            if rule.check != check or not _holds_in(rule, project):
                continue
            if each.loosens:
                mode = min(mode, Mode(rule.mode), key=list(Mode).index)
            elif each.author != GUARD or check not in user.checks:
                mode = mode.stricter(Mode(rule.mode))
        return mode

    def question(self, bundled: Question, model: str) -> Question:
        question = bundled
        for each in self._by_kind[RuleKind.WORDING]:
            if each.rule.question == bundled.id:
                version = bundled.version * _REWORDED + each.version
                question = replace(bundled, wording=each.rule.wording, version=version)
        for each in self._by_kind[RuleKind.THRESHOLD]:
            rule = each.rule
            same = rule.question == question.id and rule.question_version in (0, question.version)
            if same and rule.model in ("", model) and rule.threshold is not None:
                pick = max if each.loosens else min
                question = replace(question, threshold=pick(question.threshold, rule.threshold))
        return question


def _holds_in(rule: Rule, project: str) -> bool:
    if rule.project in ("", project):
        return True
    return bool(project) and (rule.repository or main_worktree(rule.project)) == main_worktree(project)


def _moved(change: Proposal, project: str) -> Proposal:
    home = change.rule.project
    if home in ("", project):
        return change

    def path(name: str) -> str:
        return project + name[len(home) :] if within(name, home) else name

    targets = [replace(each, name=path(each.name), scope=path(each.scope)) for each in change.rule.targets]
    if change.loosens:  # what lay beside that worktree may be the whole of this one
        targets = [each for each in targets if not each.covers(Target(Kind.PATH, project))]
    return replace(change, rule=replace(change.rule, project=project, targets=tuple(targets)))


def rules_at(changes: Iterable[Proposal], at: float) -> RuleSet:
    return RuleSet(tuple(each for each in changes if each.expires_at is None or at < each.expires_at))


class Rulebook:
    """Reads the rules again only when they have a new version, or one of them expires."""

    def __init__(self, journal: Journal) -> None:
        self._rules = Rules(journal)
        self._known: tuple[object, float, RuleSet] = ((), math.inf, RuleSet())

    @property
    def last(self) -> RuleSet:
        return self._known[2]

    def at(self, moment: float) -> RuleSet:
        known, until, rules = self._known
        stamp = self._rules.stamp()
        if stamp != known or moment >= until:
            rules = rules_at(self._rules.active(), moment)
            until = min((each.expires_at or math.inf for each in rules.changes), default=math.inf)
            self._known = (stamp, until, rules)
        return rules


def recorded_rules(home: Home, at: float) -> RuleSet:
    return rules_at(_recorded(home, Instructions.active), at)


def recorded_instructions(home: Home, project: str) -> tuple[Proposal, ...]:
    """What has been taken up from instruction files, dropped rules included."""
    return _recorded(home, lambda table: table.recorded(main_worktree(project)))


def _recorded(home: Home, select: Callable[[Instructions], Iterable[Proposal]]) -> tuple[Proposal, ...]:
    """For a rehearsal, which creates no journal and works without one."""
    if not home.journal.exists():
        return ()
    journal = Journal(home.journal)
    try:
        return tuple(select(Instructions(journal)))
    except JournalError:
        return ()
    finally:
        journal.close()


def allows(rules: Sequence[Rule], stake: Stake, traits: Traits) -> bool:
    """Whether these ALLOW rules together cover every target of a stake."""
    fitting = [
        rule
        for rule in rules
        if (rule.check, rule.action) == (stake.rule, stake.action)
        and rule.destination in (None, traits.destination)
        and set(traits.bypass) <= set(rule.bypass)
        and stake.cost <= (rule.cost or Cost.HIGH)
    ]
    scope = [target for rule in fitting for target in rule.targets]
    covered = (any(_covers(each, target) for each in scope) for target in stake.targets)
    return not traits.barred and bool(stake.targets) and all(covered)


def _covers(allowed: Target, target: Target) -> bool:
    """Only a folder stands for more than itself."""
    if target.kind is Kind.UNRESOLVED:
        return False
    return allowed.covers(target) and (target.kind is Kind.PATH or allowed.name == target.name)
