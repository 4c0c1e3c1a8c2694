"""Turns what a step was seen to destroy into a safety copy, and tells the reviewer of losses and of missing copies."""

import logging
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from amygdala_core.config.settings import Mode
from amygdala_core.copies.store import WAL, Item, Shelf, Sort, erase, stamp
from amygdala_core.guard.checks.losses import LOSS, account
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.facts.losses.observed import Loss, Losses
from amygdala_core.guard.holds.incidents import Incidents
from amygdala_core.guard.holds.loss_wording import listed
from amygdala_core.guard.safety_copies import names_of
from amygdala_core.journal import JournalError
from amygdala_core.journal.copies import Copy
from amygdala_core.ledger import locate
from amygdala_core.model.effect import Deed, Verb
from amygdala_core.model.hold import CITATION
from amygdala_core.model.price import FileState
from amygdala_core.world import ProbeError
from amygdala_core.world.versions import stored_at

_log = logging.getLogger(__name__)
_NAMED = 12
_SQLITES = (WAL, "-shm")  # these travel with their database


def report_losses(facts: Facts, incidents: Incidents) -> str:
    """After a step. Returns what was reported. A loss that was asked for gets a copy too, and nobody hears of it."""
    losses = facts.get(Losses)
    if not losses.all:
        return ""
    copy = None
    with _logged():
        copy = _keep(facts, losses.all)
    if losses.unasked and facts.setup.mode(LOSS, Mode.ON) is not Mode.OFF:
        reason = f"It {account(facts, losses)}: someone else's only copy, and nobody asked for that."
        unkept = [facts.short(each.change.path) for each in losses.unasked if not (copy and losses.is_kept(each))]
        reason += f" No copy could be kept of {listed(unkept, _NAMED)}." if unkept else ""
        _open(facts, incidents, "Lost files", reason, copy if len(unkept) < len(losses.unasked) else None)
        return reason
    return ""


def report_missing_copy(facts: Facts, step: int, incidents: Incidents) -> None:
    """Before a step runs, where it will lose others' work that its safety copy lacks."""
    costly = [price for price in facts.get(Costs).prices if price.files or price.commits]
    limits = facts.setup.user.copies
    if not (costly and limits.step_mb and limits.total_mb):
        return
    copy, items = facts.journal.copies.of_step(step), list[Item]()
    if copy and not copy.partial:
        return
    if any(hold.decided_by == CITATION for hold in facts.journal.holds.of_step(step)):
        return  # it will be held again
    with _logged():
        items = Shelf(facts.home.copies / copy.folder).items() if copy and copy.folder else []
    kept, refs = {item.path for item in items}, sum(item.is_ref for item in items)
    files = (fact for price in costly for fact in price.files if not (refs and fact.state is FileState.HISTORY))
    names = [facts.short(fact.path) for fact in files if fact.path not in kept and not fact.path.endswith(_SQLITES)]
    doomed = [facts.label(price.target) for price in costly if price.commits]
    names += doomed if refs < len(doomed) else []
    if names or not all(price.complete for price in costly):
        what = listed(sorted(names), _NAMED) or "some of its files"
        reason = f"The step was let through, but the safety copy of {what} failed or did not fit."
        _open(facts, incidents, "No full safety copy", reason, copy)


def _open(facts: Facts, incidents: Incidents, title: str, reason: str, copy: Copy | None) -> None:
    ledger = locate(facts.project, facts.event.env)
    incidents.open_for_loss(title, facts.command, reason, copy.id if copy else "", facts.project, ledger)


def _keep(facts: Facts, losses: Sequence[Loss]) -> Copy | None:
    """Joins the copy of what the step was foreseen to lose, so that one undo brings back both."""
    assert facts.step
    copies = facts.journal.copies
    copy = copies.of_step(facts.step.id)
    if copy and (not copy.folder or copy.undone_at):
        return None
    shelf = Shelf(facts.home.copies / copy.folder) if copy else Shelf.new(facts.home.copies)
    items = shelf.items() if copy else []
    known, first = {item.path for item in items}, max((item.number for item in items), default=-1) + 1
    new = [each for each in losses if each.change.path not in known]
    added = [item for number, each in enumerate(new, first) if (item := _shelved(facts, shelf, each, number))]
    if not (items := items + added):
        erase(shelf.folder)
        return None
    shelf.save(items)
    size, names = sum(item.size for item in items), names_of(items, facts.project)
    if not copy:
        deed = Deed(Verb.DELETE, "file.delete", tuple(item.path for item in added[:_NAMED]))
        partial = len(added) < len(new)
        step, at = facts.step.id, facts.at
        copy = copies.add(
            shelf.folder.name, facts.project, step, facts.command, [deed], at, size=size, names=names, partial=partial
        )
    copies.settle(copy, size, names)
    return copy


def _shelved(facts: Facts, shelf: Shelf, loss: Loss, number: int) -> Item | None:
    """A hard link into the store, whose files never change."""
    path, old = loss.change.path, loss.change.before
    sort = Sort.LINK if old.is_link else Sort.FILE
    item = Item(sort, path, old.size, stat.S_IMODE(old.mode), old.modified, old.link, number=number)
    with suppress(OSError):
        for digest, ending in ((old.digest, ""), *[(old.log, WAL)] * bool(old.log)) if sort is Sort.FILE else ():
            if not digest:
                return None
            os.link(stored_at(facts.home.contents, digest), shelf.content(item) + ending)
        return replace(item, left=stamp(path))
    return None


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, ProbeError, JournalError) as error:
        _log.warning("safety copies: %s", error)
