import asyncio
import subprocess
import sys
import threading

import pytest

from amygdala_core.review import Review
from amygdala_tui.app import ReviewApp
from amygdala_tui.cli import main
from amygdala_tui.keys import ACTIONS, Keymap
from amygdala_tui.query import Query
from amygdala_tui.screens.main import MainScreen
from amygdala_tui.screens.release import Release
from amygdala_tui.tabs import SCOPES, hidden_tabs
from amygdala_tui.tabs.base import Tab
from amygdala_tui.tabs.held import HeldTab
from tests.tui.driving import reviewing

TABS = (HeldTab, *hidden_tabs())


def test_the_bar_names_every_tab():
    assert tuple(tab.SCOPE for tab in TABS) == SCOPES


def test_every_action_has_a_method_and_a_key_of_its_own():
    owners = {"app": MainScreen, "list": Tab, "dialog": Release} | {tab.SCOPE: tab for tab in TABS}
    assert [action.id for action in ACTIONS if not hasattr(owners[action.scope], f"action_{action.name}")] == []
    for tab in TABS:
        keys = [key for a in ACTIONS if a.scope in (tab.SCOPE, "list", "app") for key in a.keys.split(",")]
        assert len(keys) == len(set(keys))
        assert not set(keys) & {f"ctrl+{letter}" for letter in "abhjklmsz"}


@pytest.mark.parametrize("wanted", [{"held.nope": "z"}, {"held.deny": ""}, {"dialog.confirm": "y, enter"}])
def test_a_key_that_cannot_apply_is_named_and_left_out(wanted):
    keymap = Keymap(wanted)
    assert not keymap.changes and next(iter(wanted)) in keymap.problems[0]


@pytest.mark.parametrize(
    ("text", "matches"),
    [("LOGS old", True), ("logs new", False), ("project:sh", True), ("project:clerk", False), ("http://x", True)],
)
def test_the_filter(text, matches):
    assert Query.parse(text, ["project"]).matches("rm logs/old http://x", {"project": "Shop"}) is matches


async def test_settings_remap_keys_and_choose_the_theme(talk, review):
    talk.before("rm -r notes")
    review.home.settings.write_text('theme = "light"\n[keys]\n"held.release" = "R"\n')
    async with reviewing(Review(review.home, review.cwd)) as me:
        await me.sees("R release")
        await me.press("a")
        assert not me.in_dialog and not me.app.current_theme.dark
        await me.press("t", "R")
        assert me.in_dialog and me.app.current_theme.dark


async def test_the_palette_runs_an_action(review, ledger):
    ledger.assess("build broke")
    async with reviewing(review) as me:
        await me.press("]", "ctrl+p")
        await me.type("escal")
        await me.until(lambda: "Escalate" in me.screen() and "Acknowledge" not in me.screen())
        await me.press("enter")
        await me.sees("▲ escalated")


async def test_the_mouse_opens_a_tab_picks_a_row_and_presses_a_key(review, ledger):
    ledger.assess("older")
    ledger.assess("newer")
    async with reviewing(review) as me:
        for text in ("Incidents", "older", "acknowledge"):
            await me.sees(text)
            y, row = next((y, row) for y, row in enumerate(me.screen().split("\n")) if text in row)
            await me.pilot.click(offset=(row.index(text), y))
        await me.sees("◐ acknowledged")
    assert ledger.get("risk-001").status == "acknowledged"


@pytest.mark.parametrize("arguments", [[], ["demo"]])
def test_without_a_terminal_there_is_one_line(arguments, capsys):
    assert main(arguments) == 1
    error = capsys.readouterr().err
    assert "needs a terminal" in error and error.count("\n") == 1


async def test_an_answer_that_comes_while_the_app_closes_is_dropped(review, monkeypatch):
    asked, closing = threading.Event(), threading.Event()

    def guard_live():
        asked.set()
        return closing.wait(30)

    async def on_unmount(screen):
        closing.set()
        await screen.app.workers.wait_for_complete([w for w in screen.app.workers if w.node is screen.app])

    monkeypatch.setattr(review, "guard_live", guard_live)
    monkeypatch.setattr(MainScreen, "on_unmount", on_unmount, raising=False)
    app = ReviewApp(review)
    async with app.run_test():
        assert await asyncio.to_thread(asked.wait, 30)
    assert closing.is_set() and not app.return_code


def test_the_first_frame_imports_neither_the_hidden_tabs_nor_the_shell_reader():
    script = "import sys, amygdala_tui.app; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60).stdout.split()
    assert [tab for tab in TABS if tab.__module__ in imported] == [HeldTab]
    assert "amygdala_core.effects" not in imported
