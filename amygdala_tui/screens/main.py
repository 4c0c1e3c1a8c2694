"""The main screen: a bar of tabs, the open tab, and the keys that apply to it."""

import asyncio
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget

from amygdala_core.review import Review
from amygdala_tui.keys import BY_ID, Keymap, bindings
from amygdala_tui.keys import SCOPES as TITLES
from amygdala_tui.phrases import age, line, span
from amygdala_tui.screens.help import help_screen, palette
from amygdala_tui.tabs import SCOPES, hidden_tabs
from amygdala_tui.tabs.base import Tab
from amygdala_tui.tabs.held import HeldTab
from amygdala_tui.themes import DARK, LIGHT, MUTED
from amygdala_tui.widgets.bar import Bar, Item, hint

_WIDE = 100  # columns
_AWAY_SECONDS = 300


class MainScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = bindings("app")
    HORIZONTAL_BREAKPOINTS = [(0, "-stacked"), (_WIDE, "-wide")]  # noqa: RUF012
    AUTO_FOCUS = "RowList"

    def __init__(self, review: Review, keymap: Keymap, banner: Widget | None) -> None:
        super().__init__(id="_default")
        self.held = HeldTab(review, keymap)
        self.tabs: list[Tab[Any]] = [self.held]
        self.tab = self.tabs[0]
        self._review = review
        self._keymap = keymap
        self._banner = banner
        self._guard = Content()
        self._team = Content()
        away = review.clock() - review.left if review.left else 0
        self._absence = f"since you left, {span(away)} ago" if away >= _AWAY_SECONDS else ""
        self._mounting = asyncio.Lock()
        self._top = Bar(id="top", gap=1, keep_left=True)
        self._bottom = Bar(id="bottom")

    def compose(self) -> ComposeResult:
        yield self._top
        if self._banner:
            yield self._banner
        yield self.tab
        yield self._bottom

    def on_mount(self) -> None:
        self._show_bars()

    async def mount_hidden_tabs(self) -> None:
        """They are left out of the first frame, which they would only slow."""
        async with self._mounting:  # awaiting a finished mount again would lay the screen out again
            if len(self.tabs) < len(SCOPES):
                hidden = [tab(self._review, self._keymap) for tab in hidden_tabs()]
                for tab in hidden:
                    tab.display = False
                self.tabs += hidden
                await self.mount_all(hidden, before=self._bottom)

    def on_resize(self) -> None:
        self._show_bars()

    def on_tab_changed(self) -> None:
        self._show_bars()

    async def on_tab_jump(self, message: Tab.Jump) -> None:
        tab = await self._named(message.scope)
        if await tab.recall(message.key):
            await self._open(message.scope)
        else:
            self.tab.say(f"{message.name} is no longer listed.", trouble=True)

    async def on_held_tab_made(self, message: HeldTab.Made) -> None:
        tab = await self._named(message.scope)
        tab.select(None)  # until the row is there, a key must not act on another
        tab.expect(message.key)
        tab.reload()
        await self._open(message.scope)

    def show_guard(self, live: bool, last_event: float | None) -> None:
        if live:
            guard = line("● ", "$success") + line("guard live", MUTED)
        elif last_event is None:
            guard = line("○ no agent here" if self._review.members else "○ no agent seen yet", MUTED)
        else:
            since = age(self._review.clock() - last_event)
            guard = line("○ guard idle" + ("" if since == "now" else f" for {since}"), MUTED)
        if guard != self._guard:
            self._guard = guard
            self._show_bars()

    def show_team(self, trouble: str) -> None:
        team = line("✗ team offline", "bold $error") if trouble else line("● ", "$success") + line("team", MUTED)
        if team != self._team:
            self._team = team
            self._show_bars()

    async def action_run(self, action_id: str) -> None:
        """Runs an action for a click or the palette, as its key would."""
        action = BY_ID[action_id]
        await self.app.run_action(action.name, self if action.scope == "app" else self.tab)

    async def action_held(self) -> None:
        await self._open("held")

    async def action_incidents(self) -> None:
        await self._open("incidents")

    async def action_rules(self) -> None:
        await self._open("rules")

    async def action_activity(self) -> None:
        await self._open("activity")

    async def action_next_tab(self) -> None:
        await self._open(SCOPES[(SCOPES.index(self.tab.SCOPE) + 1) % len(SCOPES)])

    async def action_previous_tab(self) -> None:
        await self._open(SCOPES[SCOPES.index(self.tab.SCOPE) - 1])

    def action_theme(self) -> None:
        self.app.theme = (LIGHT if self.app.current_theme.dark else DARK).name

    async def action_help(self) -> None:
        await self.app.push_screen(help_screen(self._keymap, self.tab.SCOPE, self.tab.FACETS))

    async def action_palette(self) -> None:
        await self.app.push_screen(palette(self._keymap, self.tab.SCOPE, self.action_run))

    def action_quit(self) -> None:
        self.app.exit()

    async def _named(self, scope: str) -> Tab[Any]:
        await self.mount_hidden_tabs()
        return next(tab for tab in self.tabs if scope == tab.SCOPE)

    async def _open(self, scope: str) -> None:
        tab = await self._named(scope)
        self.tab.stop_filtering()
        self.tab.display = False
        self.tab = tab
        tab.display = True
        self.set_focus(tab.rows)
        self._show_bars()

    def _show_bars(self) -> None:
        if not self.tab.is_attached:  # the app is closing
            return
        width = self.app.size.width
        name: list[Item] = [(line("AMYGDALA ", "bold $accent"), "")] if width >= _WIDE else []
        tabs = [self._tab_label(scope, named=True) for scope in SCOPES]
        if sum(label.cell_length + 1 for label, _ in name + tabs) + 1 > width:  # no tab is ever left out
            name, tabs = [], [self._tab_label(scope, named=scope == self.tab.SCOPE) for scope in SCOPES]
        scope = self._absence or "all projects"
        where: list[Item] = [(line(f"{scope} ·", MUTED), ""), (self._guard, "")] if self._guard else []
        if self._absence and width < _WIDE and self.tab.SCOPE == "activity":  # that tab shows the hooks itself
            where = [(line(self._absence, MUTED), "")]
        self._top.show(name + tabs, [*where, (self._team, "")] if self._team else where)
        if self.tab.filtering:
            terms = " ".join(f"{facet}:" for facet in self.tab.FACETS)
            self._bottom.show([hint("enter", "keep", ""), self._hint("list.clear"), (line(terms, MUTED), "")])
        else:
            self._bottom.show([*map(self._hint, self.tab.hints())], [*map(self._hint, ("app.help", "app.quit"))])

    def _tab_label(self, scope: str, *, named: bool) -> Item:
        is_open, name = scope == self.tab.SCOPE, TITLES[scope]
        key = self._keymap[f"app.{scope}"]
        label = line(f"{key} ", MUTED) + line(name if named else name[0], "bold" if is_open else "")
        if badge := next((tab.badge() for tab in self.tabs if scope == tab.SCOPE), None):
            label += Content(" ") + badge
        if is_open:
            label = (line("[", "$primary") + label + line("]", "$primary")).stylize_before("on $primary 18%")
        return label if is_open else label.pad(1, 1), f"run('app.{scope}')"

    def _hint(self, action_id: str) -> Item:
        return hint(self._keymap[action_id], BY_ID[action_id].label, f"run('{action_id}')")
