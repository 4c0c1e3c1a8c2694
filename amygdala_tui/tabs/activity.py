"""The Agents tab: how each conversation stands, and one level down what happened in it, a page at a time."""

from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.rule import Proposal
from amygdala_core.model.status import Status
from amygdala_core.review import Copy, Review
from amygdala_core.review.activity import OLDEST, PAGE, Entry, EntryKind, Scored, Search, Standing
from amygdala_tui.keys import Keymap, bindings
from amygdala_tui.phrases import block, line, stack
from amygdala_tui.query import Query
from amygdala_tui.screens.dialog import Confirm, Reader
from amygdala_tui.screens.turns import UndoTurn, diff_screen
from amygdala_tui.tabs import activity_view as view
from amygdala_tui.tabs import agent_view, hold_view, receipt_view
from amygdala_tui.tabs.activity_loading import Listing, LoadedPage, read, step_of
from amygdala_tui.tabs.activity_view import Item
from amygdala_tui.tabs.agent_extras import Count, Sizes
from amygdala_tui.tabs.base import Tab
from amygdala_tui.tabs.held import HOW_TO_GUARD, HeldTab
from amygdala_tui.text import folder_name
from amygdala_tui.themes import MUTED
from amygdala_tui.widgets.plot import Plot
from amygdala_tui.widgets.row_list import Cells, Row
from amygdala_tui.widgets.sheet import Field

_FIRST, _LAST = "first", "last"
_STALLING_SECONDS = 60  # time alone makes an agent stalled
_TALL = 26  # lines; a shorter tab gives the plot one line fewer


class ActivityTab(Tab[Item]):
    BINDINGS: ClassVar[list[BindingType]] = bindings("activity")

    SCOPE = "activity"
    LIST_TITLE = "Agents"
    FACETS = ("state", "project", "agent", "kind", "verdict")

    def __init__(self, review: Review, keymap: Keymap) -> None:
        super().__init__(review, keymap)
        self.plot = Plot()
        self._count, self._sizes = Count(self), Sizes(self)
        self._listing = Listing()
        self._shown: Listing | None = None
        self._loaded_page: LoadedPage | None = None
        self._landing = ""  # where the cursor goes once the listing is loaded: a row's key, _FIRST or _LAST
        self._way_back = (Listing(), "", "")  # the list, the filter and the row that a conversation was opened from
        self.pane.box.placeholder = "words, state:failing, verdict:hold, project:shop"
        self.pane.styles.min_height = 9

    @property
    def settled(self) -> bool:
        """Whether the rows are those that were last asked for."""
        return self._shown is self._listing

    def compose(self) -> ComposeResult:
        yield self.plot
        yield from super().compose()

    def reload(self) -> None:
        """Every step of every agent changes the journal, so it is read only while this tab is shown."""
        self._count.outdate()
        if self.display:
            super().reload()
        else:
            self.loaded = True

    def point_at(self, conversation: int) -> None:
        self._set_filter("")
        self._go(Listing(), f"conversation-{conversation}")

    def load(self) -> list[Row[Item]]:
        rows, self._loaded_page = read(self.review, self._listing)
        return rows

    def cells(self, row: Row[Item]) -> Cells:
        return view.cells(
            row.item, self.review.clock(), self._score(row.item), placed=self._listing.conversation is None
        )

    def detail(self, item: Item) -> tuple[str, list[Field]]:
        now, loaded = self.review.clock(), self._loaded_page
        if isinstance(item, Status):
            return agent_view.detail(item, now, "" if item.machine else self._sizes.of(item.receipt))
        dropped = view.drops(loaded.dropped if loaded else (), now)
        if isinstance(item, Standing):
            return "a standing prohibition", [*view.prohibition(item), dropped]
        title, fields = view.entry(item, now, self._score(item))
        if loaded and item.kind in (EntryKind.PROMPT, EntryKind.REPLY):
            fields += receipt_view.fields(loaded.receipts.get((item.conversation, item.turn)))
        return title, [*fields, dropped] if item.kind is EntryKind.PROMPT else fields

    def idle(self) -> list[Field]:
        if self._loaded_page is None:
            return []
        if self._listing.conversation is not None:
            back = line(f"Press {self.keymap['activity.leave_level']} for all conversations.", MUTED)
            return [Field("", stack(line("Nothing has happened in this conversation.", "bold"), back))]
        calm = line("Each conversation will be listed here, with every step and its verdict.", MUTED)
        return [Field("", stack(line("No agent has been heard from yet.", "bold"), calm)), HOW_TO_GUARD]

    def badge(self) -> Content:
        return line(str(self._count.needing), "bold $warning") if self._count.needing else Content()

    def hints(self) -> list[str]:
        item, inside = self.current, self._listing.conversation is not None
        if isinstance(item, Status):
            hold = ["activity.open_link"] if item.holds else []
            if item.machine:
                return [*hold, "list.full_view", "list.filter"]
            return [*hold, "activity.enter_level", "activity.diff", "activity.undo_turn", "list.copy", "list.filter"]
        level = ["activity.leave_level"] if inside else ["activity.enter_level"] if item else []
        own = ["activity.drop"] if isinstance(item, Standing) else []
        if isinstance(item, Entry):
            own += ["activity.open_link"] if item.hold else []
            own += ["activity.undo"] if self._undoable(item) else []
            own += ["activity.false_alarm", "activity.useful"] if item.kind in view.FINDINGS else []
            own += ["activity.miss"] if _ran(item) else []
        turn = ["activity.diff", "activity.undo_turn"] if item and not own else []
        return [*own, *level, *turn, "list.filter", *(["list.full_view"] if isinstance(item, Entry | Standing) else [])]

    def clipping(self, item: Item) -> tuple[str, str]:
        if isinstance(item, Entry):
            return ("the command" if item.kind is EntryKind.STEP else f"the {item.kind}"), item.text
        if isinstance(item, Standing):
            return "the prohibition", item.quote
        return ("the resume command", resume) if (resume := agent_view.resume(item)) else ("the task", item.task)

    def tick(self) -> None:
        super().tick()
        if loaded := self._loaded_page:
            series = loaded.series
            ended = self.review.clock() >= series.start + series.seconds * len(series.steps)
            if ended and not loaded.opened:
                self.reload()
            self._show_plot(loaded)

    def on_show(self) -> None:
        self.reload()

    def on_mount(self) -> None:
        self._count.start()
        self.set_interval(_STALLING_SECONDS, self.reload)

    def on_resize(self) -> None:
        """Above the agents, only the plot's caption shows."""
        shown = self._loaded_page.listing if self._loaded_page else self._listing
        self.plot.styles.height = 1 if shown.overview else 6 if self.size.height >= _TALL else 5

    def on_input_changed(self) -> None:
        query = Query.parse(self.pane.box.value, self.FACETS)
        typed = self.pane.box.value.lower().split()  # the store has `ß`, which the query has folded to `ss`
        facets = {name: values for name, values in query.facets if name != "state"}  # the list applies that one
        search = Search(tuple(word for word in typed if word.casefold() in query.words), **facets)
        if search != self._listing.search:
            self._go(
                Listing(self._listing.conversation, search), self.rows.current.key if self.rows.current else _FIRST
            )

    def on_tab_loaded(self) -> None:
        loaded, rows = self._loaded_page, self.rows.rows
        if loaded is None or loaded.listing is not self._listing:
            return
        self._show_plot(loaded)
        self.on_resize()
        self.rows.redraw()  # a vote changes how a row reads, and not the row
        opened = loaded.opened
        title = f"{folder_name(opened.project)} · {opened.agent}" if opened else self.LIST_TITLE
        if loaded.listing.overview and self.everything:
            self._count.take(row.item for row in self.everything if isinstance(row.item, Status))
            title = agent_view.heading(self._count.needing)
        self.pane.border_title = line("Everywhere" if not opened and not loaded.listing.overview else title)
        landing, self._landing, self._shown = self._landing, "", loaded.listing
        if rows and (landing or self.current is None):
            self.select(landing if self.rows.find(landing) else rows[-1 if landing == _LAST else 0].key)

    def action_down(self) -> None:
        if not self._turn_older():
            super().action_down()

    def action_page_down(self) -> None:
        if not self._turn_older():
            super().action_page_down()

    def action_up(self) -> None:
        if not self._turn_newer():
            super().action_up()

    def action_page_up(self) -> None:
        if not self._turn_newer():
            super().action_page_up()

    def action_first(self) -> None:
        if self._listing.place:
            self._go(replace(self._listing, place=None, newer=False), _FIRST)
        else:
            super().action_first()

    def action_last(self) -> None:
        if self._loaded_page and self._loaded_page.page.older:
            self._go(replace(self._listing, place=OLDEST, newer=True), _LAST)
        else:
            super().action_last()

    async def action_full_view(self) -> None:
        if isinstance(self.current, Status) and not self.current.machine:
            self.action_enter_level()
        else:
            await super().action_full_view()

    def action_clear(self) -> None:
        if self.pane.box.value or self.filtering:
            super().action_clear()
        else:
            self.action_leave_level()

    def action_enter_level(self) -> None:
        row = self.rows.current
        if row is None or self._listing.conversation is not None or not self._on_record(row.item):
            return
        try:
            place = self.review.activity.place_of(row.item) if isinstance(row.item, Entry) else None
        except AmygdalaError as error:
            self.say(str(error), trouble=True)
            return
        self._way_back = (self._listing, self.pane.box.value, row.key)
        self._set_filter("")
        if isinstance(row.item, Entry):
            self._go(Listing(row.item.conversation, place=place), row.key)
        elif isinstance(row.item, Status):
            self._go(Listing(row.item.id), _FIRST)

    def action_leave_level(self) -> None:
        if self._listing.conversation is not None:
            listing, text, key = self._way_back
            self._set_filter(text)
            self._go(replace(listing), key)

    async def action_open_link(self) -> None:
        item = self.current
        id = item.hold if isinstance(item, Entry) else item.holds[0] if isinstance(item, Status) and item.holds else ""
        if not id:  # with no hold, it opens the row itself
            await self.action_full_view()
            return
        if not (hold := await self.fetch(lambda: self.review.hold(id))):
            return
        if any(row.key == hold.id for tab in self.siblings if isinstance(tab, HeldTab) for row in tab.everything):
            self.post_message(self.Jump("held", hold.id, hold.id))
        else:  # the Held tab lists only the latest that were decided
            fields = hold_view.detail(hold, self.review.clock(), self.review.reviewer)
            await self.app.push_screen(Reader(self.keymap, hold_view.title(hold), fields, classes="full"))

    def action_false_alarm(self) -> None:
        self._vote("false_alarm", "a false alarm")

    def action_useful(self) -> None:
        self._vote("useful", "useful")

    async def action_miss(self) -> None:
        step = self.current
        if not isinstance(step, Entry) or not _ran(step):
            self.say("Only a step that ran can be a miss.", trouble=True)
            return
        effect = (
            f"Steps of this kind will cost more in {folder_name(step.project)}. You can revert that in the Rules tab."
        )
        fields = [Field("STEP", block(step.text, "bold")), Field("", line(effect, MUTED))]
        title = f"Should {view.name(step)} have been held?"
        made: list[Proposal] = []

        def mark() -> None:
            made.append(self.review.rules.mark_miss(step.id))

        await self.ask(Confirm(self.keymap, title, fields, "mark as a miss", mark), lambda: self.say(view.miss(*made)))

    async def action_undo(self) -> None:
        entry = self.current
        if isinstance(entry, Status):
            await self.action_undo_turn()
            return
        if not isinstance(entry, Entry) or not (step := step_of(entry)):
            self.say("Only a step can be undone.", trouble=True)
            return

        def find() -> Copy:
            if copy := self.review.copy_of_step(step):
                return self.review.undoable(copy.id)
            raise AmygdalaError("not_found", f"No safety copy was kept for {view.name(entry)}.")

        await self.offer_undo(find)

    async def action_diff(self) -> None:
        turn = self.current and self._on_record(self.current) and _turn_of(self.current)
        if turn and (found := await self.fetch(lambda: self.review.turns.diff(*turn))):
            await self.app.push_screen(diff_screen(self.keymap, found))

    async def action_undo_turn(self) -> None:
        turn = self.current and self._on_record(self.current) and _turn_of(self.current)
        if turn and (plan := await self.fetch(lambda: self.review.turns.plan(*turn))):
            dialog = UndoTurn(self.keymap, self.review, plan)
            await self.ask(dialog, lambda: self.say(dialog.account))

    async def action_drop(self) -> None:
        standing = self.current
        if not isinstance(standing, Standing):
            self.say("Choose a prohibition first. They are marked ⊘, at the top of a conversation.", trouble=True)
            return
        effect = "The guard will no longer hold a step for going against it. Saying it again brings it back."
        fields = [view.prohibition(standing)[0], Field("", line(effect, MUTED))]

        def drop() -> None:
            self.review.activity.drop(standing.conversation, standing.quote)

        dialog = Confirm(self.keymap, "Drop this prohibition", fields, "drop", drop)
        await self.ask(dialog, lambda: self.say("Dropped the prohibition."))

    def _on_record(self, item: Item) -> bool:
        return not isinstance(item, Status) or self.is_here(item.machine, "The record of its steps")

    def _vote(self, vote: str, words: str) -> None:
        item = self.current
        if isinstance(item, Entry) and item.kind in view.FINDINGS:
            message = f"Voted the {view.name(item)} {words}."
            self.perform(lambda: self.review.activity.vote(item.id, vote), lambda: self.say(message))
        elif isinstance(item, Entry) and item.hold:
            self.perform(lambda: self.review.vote(item.hold, vote), lambda: self.say(f"Voted {item.hold} {words}."))
        else:
            self.say("A vote is on a note, a send-back, a shadow finding or a held step.", trouble=True)

    def _go(self, listing: Listing, landing: str) -> None:
        self._listing, self._landing = listing, landing
        self.reload()

    def _turn_older(self) -> bool:
        loaded, rows = self._loaded_page, self.rows.rows
        if not (loaded and loaded.listing is self._listing and rows and self.rows.current is rows[-1]):
            return False
        if loaded.page.older:
            self._go(replace(self._listing, place=loaded.page.older, newer=False), _FIRST)
        elif self._listing.overview and len(rows) >= self._listing.conversations:
            self._go(replace(self._listing, conversations=len(rows) + PAGE), "")
        return loaded.listing is not self._listing

    def _turn_newer(self) -> bool:
        loaded, rows = self._loaded_page, self.rows.rows
        if not (loaded and loaded.listing is self._listing and loaded.page.newer and rows):
            return False
        if self.rows.current is rows[0]:
            self._go(replace(self._listing, place=loaded.page.newer, newer=True), _LAST)
        return loaded.listing is not self._listing

    def _show_plot(self, loaded: LoadedPage) -> None:
        self.plot.show(loaded.series, view.hooks(loaded.hooks, self.review.clock()))

    def _score(self, item: Item) -> Scored | None:
        if self._loaded_page and isinstance(item, Entry) and item.kind in view.FINDINGS:
            return self._loaded_page.scores.get(item.id)
        return None

    def _undoable(self, item: Entry) -> bool:
        return self._loaded_page is not None and step_of(item) in self._loaded_page.undoable


def _turn_of(item: Item) -> tuple[str, int | None]:
    return (str(item.id), None) if isinstance(item, Status) else (str(item.conversation), item.turn)


def _ran(item: Entry) -> bool:
    return item.kind is EntryKind.STEP and item.verdict not in ("hold", "refuse")
