"""The help and the palette: two views of the table of keys."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from amygdala_tui.keys import ACTIONS, SCOPES, Action, Keymap
from amygdala_tui.phrases import line, stack
from amygdala_tui.screens.dialog import Reader
from amygdala_tui.themes import FAINT, KEY, MUTED
from amygdala_tui.widgets.sheet import Field


def help_screen(keymap: Keymap, scope: str, facets: Sequence[str]) -> Reader:
    """The open tab's keys come first."""
    fields = []
    for name in sorted(SCOPES, key=lambda name: name != scope):
        rows = (_help_row(keymap, action) for action in ACTIONS if action.scope == name)
        fields.append(Field("", stack(line(SCOPES[name], "bold"), *rows, Content(" "))))
    terms = "  ".join(f"{facet}:" for facet in facets)
    fields.append(Field("", stack(line("Filter terms on this tab", "bold"), line(terms), Content(" "))))
    fields.append(Field("", line("To change a key, set its id under [keys] in config.toml.", MUTED)))
    return Reader(keymap, "Keys", fields, classes="tall")


def _help_row(keymap: Keymap, action: Action) -> Content:
    keys = " ".join(keymap.all(action.id))
    return line(f"{keys:<11} ", KEY) + line(f"{action.help:<42} ") + line(action.id, FAINT)


def palette(keymap: Keymap, scope: str, run: Callable[[str], object]) -> CommandPalette:
    offered = [action for action in ACTIONS if action.palette and action.scope in (scope, "list", "app")]

    def shown(action: Action, name: Content) -> Content:
        return line(f"{keymap[action.id]:<7}", KEY) + name

    class Actions(Provider):
        async def discover(self) -> Hits:
            for action in offered:
                yield DiscoveryHit(shown(action, line(action.help)), partial(run, action.id), action.help)

        async def search(self, query: str) -> Hits:
            matcher = self.matcher(query)
            for action in offered:
                if score := matcher.match(action.help):
                    name = shown(action, matcher.highlight(action.help))
                    yield Hit(score, name, partial(run, action.id), action.help)

    return CommandPalette([Actions], placeholder="Find an action")
