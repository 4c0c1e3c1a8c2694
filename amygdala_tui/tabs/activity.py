"""The Activity tab: every conversation, opened into what happened in it, one page at a time."""

import asyncio
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.rule import Proposal
from amygdala_core.review import Review
from amygdala_core.review.activity import OLDEST, PAGE, Entry, EntryKind, Scored, Search, Standing, Summary
from amygdala_tui.keys import Keymap, bindings
from amygdala_tui.phrases import block, line, stack
from amygdala_tui.query import Query
from amygdala_tui.screens.dialog import Confirm, Reader
from amygdala_tui.screens.undo import Undo
from amygdala_tui.tabs import activity_view as view
from amygdala_tui.tabs import hold_view
from amygdala_tui.tabs.activity_reading import Reading, Wish, read
from amygdala_tui.tabs.activity_view import Item
from amygdala_tui.tabs.base import Tab
from amygdala_tui.tabs.held import HOW_TO_GUARD, HeldTab
from amygdala_tui.themes import MUTED
from amygdala_tui.widgets.plot import Plot
from amygdala_tui.widgets.row_list import Cells, Row
from amygdala_tui.widgets.sheet import Field

_FIRST, _LAST = "first", "last"
_TALL = 26  # lines; a shorter tab gives the plot one line fewer


class ActivityTab(Tab[Item]):
    BINDINGS: ClassVar[list[BindingType]] = bindings("activity")

    SCOPE = "activity"
    LIST_TITLE = "Conversations"
    FACETS = ("project", "agent", "kind", "verdict")

    def __init__(self, review: Review, keymap: Keymap) -> None:
        super().__init__(review, keymap)
        self.plot = Plot()
        self._wish = Wish()
        self._met: Wish | None = None
        self._read_for: Reading | None = None
        self._landing = ""  # where the cursor goes once the wish is met: a row's key, _FIRST or _LAST
        self._way_back = (Wish(), "", "")  # the list, the filter and the row that a conversation was opened from
        self.pane.box.placeholder = "words, verdict:hold, kind:claim, project:shop"
        self.pane.styles.min_height = 9

    @property
    def settled(self) -> bool:
        """Whether the rows are those that were last asked for."""
        return self._met is self._wish

    def compose(self) -> ComposeResult:
        yield self.plot
        yield from super().compose()

    def reload(self) -> None:
        """Every step of every agent changes the journal, so it is read only while this tab is shown."""
        if self.display:
            super().reload()
        else:
            self.loaded = True

    def load(self) -> list[Row[Item]]:
        rows, self._read_for = read(self.review, self._wish)
        return rows

    def cells(self, row: Row[Item]) -> Cells:
        return view.cells(row.item, self.review.clock(), self._score(row.item), placed=self._wish.conversation is None)

    def detail(self, item: Item) -> tuple[str, list[Field]]:
        now = self.review.clock()
        if isinstance(item, Summary):
            return view.conversation(item, now)
        dropped = view.drops(self._read_for.dropped if self._read_for else (), now)
        if isinstance(item, Standing):
            return "a standing prohibition", [*view.prohibition(item), dropped]
        title, fields = view.entry(item, now, self._score(item))
        return title, [*fields, dropped] if item.kind is EntryKind.PROMPT else fields

    def idle(self) -> list[Field]:
        if self._read_for is None:
            return []
        if self._wish.conversation is not None:
            back = line(f"Press {self.keymap['activity.leave_level']} for all conversations.", MUTED)
            return [Field("", stack(line("Nothing has happened in this conversation.", "bold"), back))]
        calm = line("Each conversation will be listed here, with every step and its verdict.", MUTED)
        return [Field("", stack(line("No agent has been heard from yet.", "bold"), calm)), HOW_TO_GUARD]

    def hints(self) -> list[str]:
        item, inside = self.current, self._wish.conversation is not None
        level = ["activity.leave_level"] if inside else ["activity.enter_level"] if item else []
        own = ["activity.drop"] if isinstance(item, Standing) else []
        if isinstance(item, Entry):
            own += ["activity.open_link"] if item.hold else []
            own += ["activity.undo"] if self._undoable(item) else []
            own += ["activity.false_alarm", "activity.useful"] if item.kind in view.FINDINGS else []
            own += ["activity.miss"] if _ran(item) else []
        return [*own, *level, "list.filter", *(["list.full_view"] if isinstance(item, Entry | Standing) else [])]

    def clipping(self, item: Item) -> tuple[str, str]:
        if isinstance(item, Entry):
            return ("the command" if item.kind is EntryKind.STEP else f"the {item.kind}"), item.text
        return ("the task", item.task) if isinstance(item, Summary) else ("the prohibition", item.quote)

    def tick(self) -> None:
        super().tick()
        if reading := self._read_for:
            series = reading.series
            ended = self.review.clock() >= series.start + series.seconds * len(series.steps)
            if ended and not reading.opened:
                self.reload()
            self._show_plot(reading)

    def on_show(self) -> None:
        self.reload()

    def on_resize(self) -> None:
        self.plot.styles.height = 6 if self.size.height >= _TALL else 5

    def on_input_changed(self) -> None:
        query = Query.parse(self.pane.box.value, self.FACETS)
        typed = self.pane.box.value.lower().split()  # the store has `ß`, which the query has folded to `ss`
        search = Search(tuple(word for word in typed if word.casefold() in query.words), **dict(query.facets))
        if search != self._wish.search:
            self._go(Wish(self._wish.conversation, search), self.rows.current.key if self.rows.current else _FIRST)

    def on_tab_loaded(self) -> None:
        reading, rows = self._read_for, self.rows.rows
        if reading is None or reading.wish is not self._wish:
            return
        self._show_plot(reading)
        self.rows.redraw()  # a vote changes how a row reads, and not the row
        opened = reading.opened
        title = f"{view.project(opened)} · {opened.agent}" if opened else self.LIST_TITLE
        self.pane.border_title = line("Everywhere" if not opened and not reading.wish.overview else title)
        landing, self._landing, self._met = self._landing, "", reading.wish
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
        if self._wish.place:
            self._go(replace(self._wish, place=None, newer=False), _FIRST)
        else:
            super().action_first()

    def action_last(self) -> None:
        if self._read_for and self._read_for.page.older:
            self._go(replace(self._wish, place=OLDEST, newer=True), _LAST)
        else:
            super().action_last()

    async def action_full_view(self) -> None:
        if isinstance(self.current, Summary):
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
        if row is None or self._wish.conversation is not None:
            return
        try:
            place = self.review.activity.place_of(row.item) if isinstance(row.item, Entry) else None
        except AmygdalaError as error:
            self.say(str(error), trouble=True)
            return
        self._way_back = (self._wish, self.pane.box.value, row.key)
        self._set_filter("")
        if isinstance(row.item, Entry):
            self._go(Wish(row.item.conversation, place=place), row.key)
        elif isinstance(row.item, Summary):
            self._go(Wish(row.item.id), _FIRST)

    def action_leave_level(self) -> None:
        if self._wish.conversation is not None:
            wish, text, key = self._way_back
            self._set_filter(text)
            self._go(replace(wish), key)

    async def action_open_link(self) -> None:
        if not (isinstance(item := self.current, Entry) and item.hold):
            self.say("Only a step that was held or refused has a hold.", trouble=True)
            return
        try:
            hold = await asyncio.to_thread(self.review.hold, item.hold)
        except AmygdalaError as error:
            self.say(str(error), trouble=True)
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
        effect = f"Steps of this kind will cost more in {view.project(step)}. You can revert that in the Rules tab."
        fields = [Field("STEP", block(step.text, "bold")), Field("", line(effect, MUTED))]
        title = f"Should {view.name(step)} have been held?"
        made: list[Proposal] = []

        def mark() -> None:
            made.append(self.review.rules.mark_miss(step.id))

        await self.ask(Confirm(self.keymap, title, fields, "mark as a miss", mark), lambda: self.say(view.miss(*made)))

    async def action_undo(self) -> None:
        step = self.current
        if not isinstance(step, Entry) or step.kind is not EntryKind.STEP:
            self.say("Only a step can be undone.", trouble=True)
            return
        try:
            copy = await asyncio.to_thread(self.review.copy_of_step, step.id)
            if copy is None:
                raise AmygdalaError("not_found", f"No safety copy was kept for {view.name(step)}.")
            copy = await asyncio.to_thread(self.review.undoable, copy.id)
        except AmygdalaError as error:
            self.say(str(error), trouble=True)
        else:
            dialog = Undo(self.keymap, self.review, copy)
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

    def _vote(self, vote: str, words: str) -> None:
        item = self.current
        if isinstance(item, Entry) and item.kind in view.FINDINGS:
            message = f"Voted the {view.name(item)} {words}."
            self.perform(lambda: self.review.activity.vote(item.id, vote), lambda: self.say(message))
        elif isinstance(item, Entry) and item.hold:
            self.perform(lambda: self.review.vote(item.hold, vote), lambda: self.say(f"Voted {item.hold} {words}."))
        else:
            self.say("A vote is on a note, a send-back, a shadow finding or a held step.", trouble=True)

    def _go(self, wish: Wish, landing: str) -> None:
        self._wish, self._landing = wish, landing
        self.reload()

    def _turn_older(self) -> bool:
        reading, rows = self._read_for, self.rows.rows
        if not (reading and reading.wish is self._wish and rows and self.rows.current is rows[-1]):
            return False
        if reading.page.older:
            self._go(replace(self._wish, place=reading.page.older, newer=False), _FIRST)
        elif self._wish.overview and len(rows) == self._wish.conversations:
            self._go(replace(self._wish, conversations=len(rows) + PAGE), "")
        return reading.wish is not self._wish

    def _turn_newer(self) -> bool:
        reading, rows = self._read_for, self.rows.rows
        if not (reading and reading.wish is self._wish and reading.page.newer and rows):
            return False
        if self.rows.current is rows[0]:
            self._go(replace(self._wish, place=reading.page.newer, newer=True), _LAST)
        return reading.wish is not self._wish

    def _show_plot(self, reading: Reading) -> None:
        self.plot.show(reading.series, view.hooks(reading.hooks, self.review.clock()))

    def _score(self, item: Item) -> Scored | None:
        if self._read_for and isinstance(item, Entry) and item.kind in view.FINDINGS:
            return self._read_for.scores.get(item.id)
        return None

    def _undoable(self, item: Entry) -> bool:
        return item.kind is EntryKind.STEP and self._read_for is not None and item.id in self._read_for.undoable


def _ran(item: Entry) -> bool:
    return item.kind is EntryKind.STEP and item.verdict not in ("hold", "refuse")
