"""Keeps a safety copy of what a step is about to lose. Trouble here never changes a verdict."""

import logging
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from amygdala_core.config import settings
from amygdala_core.config.home import Home
from amygdala_core.copies.plan import Plan, Planner, losses_among, shelve
from amygdala_core.copies.restore import lost, with_left
from amygdala_core.copies.store import Allowance, Item, Shelf, Sort, erase
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.holds import loss_wording
from amygdala_core.journal import Journal, JournalError
from amygdala_core.journal.copies import Copy
from amygdala_core.model.effect import LOSING, Cost, Deed, Effect, Kind, Verb, relative
from amygdala_core.model.hold import WHOLE_COPY
from amygdala_core.model.price import FileState, Price
from amygdala_core.world import ProbeError
from amygdala_core.world.git_process import Git
from amygdala_core.world.survey import Survey, lineage

_log = logging.getLogger(__name__)
_PLAN_SECONDS, _COPY_SECONDS = 1.5, 3.0
_UNCLAIMED_SECONDS = 3_600  # a folder that the journal lacks may be one that another thread is filling
_MB = 1_000_000
_TARGETS = 50
_COPYABLE = (Kind.PATH, Kind.BRANCH, Kind.STASH)


def keep(facts: Facts, step: int, beat: Callable[[], object]) -> None:
    with _harmless():
        effects = [effect for effect in facts.effects if _loses(effect)]
        plan = _plan(facts, effects, beat)
        if not plan.items:
            return
        allowance, shelf = Allowance(_COPY_SECONDS, beat), Shelf.new(facts.home.copies)
        kept = shelve(shelf, plan.items, Git(facts.event.env, allowance.deadline), allowance)
        names = names_of(kept, facts.project)
        if not names:
            erase(shelf.folder)
            return
        deeds = [Deed(e.verb, e.action, tuple(target.name for target in e.targets[:_TARGETS])) for e in effects]
        facts.journal.copies.add(
            shelf.folder.name,
            facts.project,
            step,
            facts.command,
            deeds[:_TARGETS],
            facts.at,
            size=sum(item.size for item in kept),
            names=names,
            partial=bool(plan.too_large) or not plan.complete or len(names) < len(losses_among(plan.items)),
        )
        prune(facts.home, facts.journal, facts.setup.user.copies, facts.at)


def review_result(facts: Facts) -> None:
    """After a step, unless it goes on in the background."""
    with _harmless():
        copy = facts.journal.copies.of_step(facts.step.id) if facts.step else None
        if copy and copy.folder and copy.undone_at is None and not facts.event.background:
            settle(facts.home, facts.journal, copy, Git(facts.event.env, facts.deadline))


def settle(home: Home, journal: Journal, copy: Copy, git: Git) -> None:
    """Notes what the step left in the place of each loss, and gives up the copies of what it did not lose."""
    shelf = Shelf(home.copies / copy.folder)
    items = shelf.items()
    gone = with_left(lost(shelf, items, git), git)
    if not (names := names_of(gone, copy.project)):
        journal.copies.remove(copy)
        erase(shelf.folder)
        return
    shelf.save(gone)
    journal.copies.settle(copy, sum(item.size for item in gone), names)
    numbers = {item.number for item in gone}
    for item in items:
        if item.number not in numbers:
            shelf.drop(item)


def tidy(facts: Facts) -> None:
    with _harmless():
        if not facts.setup.trouble:  # the limits in force are then not the user's
            prune(facts.home, facts.journal, facts.setup.user.copies, facts.at)


def prune(home: Home, journal: Journal, limits: settings.Copies, at: float) -> None:
    if not home.copies.is_dir():
        return
    before = journal.copies.folders()
    journal.copies.expire(at - limits.days * 86_400, limits.total_mb * _MB)
    staying = journal.copies.folders()
    for name in set(os.listdir(home.copies)) - staying:
        with suppress(OSError):
            if name in before or time.time() - os.lstat(home.copies / name).st_mtime > _UNCLAIMED_SECONDS:
                erase(home.copies / name)


def forecast(facts: Facts, prices: Sequence[Price]) -> str:
    """Tells a reviewer whether what these prices stand for could be had back after a release."""
    costly = [price for price in prices if price.cost > Cost.LOW]
    beyond = [price for price in costly if not _loses(price.effect) or price.target.kind not in _COPYABLE]
    if not costly:
        return "nothing is lost for good"
    if len(beyond) == len(costly):
        return "it cannot be undone from here"
    if limit(facts) and not all(price.complete for price in costly):  # planning that much would delay the hold
        return "perhaps only part can be undone: not all of it was counted, and a safety copy has limits"
    plan = Plan((), (), False)
    with _harmless():
        plan = _plan(facts, [effect for effect in facts.effects if _loses(effect)], lambda: None)
    if plan.too_large:
        names = loss_wording.listed(names_of(plan.too_large, facts.project))
        allowed = f"(a step may keep {loss_wording.size(limit(facts))})"
        if plan.items:
            return f"only part can be undone: no safety copy of {names} fits {allowed}"
        return f"it cannot be undone: no safety copy fits {allowed}"
    if not plan.items:
        return "it cannot be undone: no safety copy can be made"
    if not plan.complete:
        return "only part can be undone: there is more than can be copied in time"
    if obstacle := _obstacle(facts, plan):
        return f"perhaps it cannot be undone: {obstacle}"
    return WHOLE_COPY + ("; the rest cannot be undone from here" if beyond else "")


def _obstacle(facts: Facts, plan: Plan) -> str:
    """What would make the copy fail, as things stand."""
    files = [item for item in losses_among(plan.items) if item.sort is Sort.FILE]
    if closed := [item for item in files if not os.access(item.path, os.R_OK)]:
        return f"{loss_wording.listed(names_of(closed, facts.project))} cannot be read for a safety copy"
    folder = facts.home.copies if os.path.lexists(facts.home.copies) else facts.home.state
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
        return f"no safety copy can be written to {folder}"
    full = shutil.disk_usage(folder).free < sum(item.size for item in plan.items)
    return "the disk has no room for a safety copy" if full else ""


def names_of(items: Iterable[Item], project: str) -> list[str]:
    return sorted(name_of(item, project) for item in losses_among(items))


def name_of(item: Item, project: str) -> str:
    if item.is_ref:
        return f'stash "{item.name}"' if item.sort is Sort.STASH else f"branch {item.name}"
    return "the absence of " * (item.sort is Sort.VACANT) + relative(item.path, project)


def _loses(effect: Effect) -> bool:
    """A fixed low cost means that the step itself keeps the content: a move, an edit, a stash that is applied."""
    judged = effect.cost is None or effect.cost > Cost.LOW
    return judged and effect.verb in LOSING and any(target.kind in _COPYABLE for target in effect.targets)


def limit(facts: Facts) -> float:
    limits = facts.setup.user.copies
    return min(limits.step_mb, limits.total_mb) * _MB


def _plan(facts: Facts, effects: Sequence[Effect], beat: Callable[[], object]) -> Plan:
    if not effects:
        return Plan((), (), True)
    allowance = Allowance(_PLAN_SECONDS, beat)
    planner = Planner(Git(facts.event.env, allowance.deadline), limit(facts), allowance)
    doomed = [target for effect in facts.effects if effect.verb in LOSING for target in effect.targets]
    for target in (target for effect in effects for target in effect.targets):
        if target.kind in (Kind.BRANCH, Kind.STASH) and target.scope:
            try:
                unique = bool(facts.probe.unique_commits(target, also_lost=[t for t in doomed if t != target]))
            except ProbeError:
                unique = True
            planner.add_refs([target] * unique, doomed)
    for price in facts.get(Costs).prices:  # these know of work that was moved into scratch
        for fact in price.files:
            if fact.state is not FileState.HISTORY:
                planner.add_file(fact.path)
    for effect in effects:
        _add_paths(facts, planner, effect)
    return planner.plan()


def _add_paths(facts: Facts, planner: Planner, effect: Effect) -> None:
    paths = sorted(set(effect.paths))
    try:
        survey = facts.probe.at_risk(paths)
    except ProbeError:
        survey = Survey((), False, 0.0)
    for fact in survey.files:
        (planner.add_history if fact.state is FileState.HISTORY else planner.add_file)(fact.path)
    holding = {folder for fact in survey.files for folder in lineage(fact.path)}
    for path in paths:
        link = os.path.islink(path)
        unsurveyed = (link and effect.verb is not Verb.DISCARD) or not survey.complete
        unsurveyed = unsurveyed and not facts.is_throwaway(path)
        if link or not os.path.isdir(path):
            if unsurveyed:
                planner.add_file(path)
        elif effect.verb is Verb.DELETE and (unsurveyed or path in holding) and "/.git/" not in path + "/":
            planner.add_folder(path, extra=not unsurveyed)


@contextmanager
def _harmless() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, ProbeError, JournalError) as error:
        _log.warning("safety copies: %s", error)
