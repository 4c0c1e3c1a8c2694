"""What the Agents tab reads from the journal, for one page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.receipt import Receipt
from amygdala_core.model.status import Status
from amygdala_core.review import Review
from amygdala_core.review.activity import (
    PAGE,
    Drop,
    Entry,
    EntryKind,
    Hooks,
    Page,
    Place,
    Scored,
    Search,
    Series,
    Summary,
)
from amygdala_tui.tabs import activity_view as view
from amygdala_tui.tabs import agent_view
from amygdala_tui.widgets.row_list import Row

_CONVERSATIONS_FOUND = 20  # above the entries that a filter finds


@dataclass(frozen=True)
class Listing:
    """What the reviewer wants listed."""

    conversation: int | None = None
    search: Search = field(default_factory=Search)
    place: Place | None = None
    newer: bool = False
    conversations: int = PAGE

    @property
    def overview(self) -> bool:
        return self.conversation is None and self.search == Search()


@dataclass(frozen=True)
class LoadedPage:
    """What was read for a listing, beside the rows."""

    listing: Listing
    series: Series
    hooks: Sequence[Hooks]
    page: Page
    opened: Summary | None
    dropped: Sequence[Drop]
    scores: Mapping[int, Scored]
    undoable: frozenset[int]
    receipts: Mapping[tuple[int, int], Receipt]  # by conversation and turn


def read(review: Review, listing: Listing) -> tuple[list[Row[view.Item]], LoadedPage]:
    activity = review.activity
    opened = None if listing.conversation is None else _still_there(review, listing.conversation)
    page = Page((), None, None)
    if not listing.overview:
        page = activity.page(listing.conversation, listing.search, listing.place, newer=listing.newer)
    rows: list[Row[view.Item]] = []
    if opened and not page.newer:
        rows += [view.standing_row(each, opened) for each in activity.prohibitions(opened.id)]
    elif listing.conversation is None and not page.newer:
        found = agent_view.arranged(_statuses(review, listing), review.clock(), review.left)
        rows += [view.status_row(status, section if listing.overview else "") for status, section in found]
    section = "Newest first" if rows else ""
    rows += [view.entry_row(entry, section) for entry in page.entries]
    copies = map(review.copy_of_step, set(filter(None, map(step_of, page.entries))))
    findings = [each.id for each in page.entries if each.kind in view.FINDINGS]
    if findings:
        activity.catch_up()
    return rows, LoadedPage(
        listing,
        activity.series(opened.id if opened else None),
        activity.hooks(),
        page,
        opened,
        dropped=activity.dropped(opened.id) if opened else (),
        scores=activity.scores(findings),
        undoable=frozenset(copy.step for copy in copies if copy and copy.step and not copy.undone_at),
        receipts=review.receipts.of_turns((each.conversation, each.turn) for each in page.entries),
    )


def news(review: Review) -> list[Status]:
    return review.statuses.recent(agent_view.horizon(review.clock(), review.left))


def _statuses(review: Review, listing: Listing) -> list[Status]:
    """The overview has all the news, however much, and a page of the rest."""
    if not listing.overview:
        found = review.activity.conversations(listing.search, _CONVERSATIONS_FOUND)
        return [*(review.statuses.of(each.id) for each in found), *review.statuses.shared(listing.search)]
    both = (*news(review), *review.statuses.recent(limit=listing.conversations))
    return list({(each.machine, each.id, each.started): each for each in both}.values())


def _still_there(review: Review, conversation: int) -> Summary | None:
    try:
        return review.activity.conversation(conversation)
    except AmygdalaError as error:
        if error.code != "not_found":
            raise
        return None


def step_of(entry: Entry) -> int | None:
    """The step that an entry is, or that a note is about."""
    return entry.id if entry.kind is EntryKind.STEP else entry.step if entry.kind is EntryKind.NOTE else None
