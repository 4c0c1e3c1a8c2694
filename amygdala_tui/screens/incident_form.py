"""The form that opens an incident or edits one."""

from collections.abc import Callable
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Label, TextArea

from amygdala_core.ledger import Category, Incident, Recommendation, Severity
from amygdala_tui.keys import Keymap
from amygdala_tui.screens.dialog import Dialog
from amygdala_tui.text import visible
from amygdala_tui.widgets.bar import Item, hint
from amygdala_tui.widgets.choice import Choice

_LABELS = {"mitigation_plan": "Plan", "assigned_to": "Assigned to", "related_ids": "Related"}


class IncidentForm(Dialog):
    """Saves only the fields that were changed, so the rest keep their exact text and other people's edits."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit")]

    def __init__(
        self, keymap: Keymap, title: str, incident: Incident | None, save: Callable[[dict[str, Any]], object]
    ) -> None:
        super().__init__(keymap, title)
        self._save = save
        stored = incident.to_json() if incident else {}
        auto = [] if incident else [""]

        def one_line(text: str | None, placeholder: str) -> Input:
            return Input(visible(text or ""), placeholder, select_on_focus=False)

        def lines(text: str, placeholder: str) -> TextArea:
            return TextArea(
                visible(text, lines=True), compact=True, placeholder=placeholder, highlight_cursor_line=False
            )

        self._entries: dict[str, Input | TextArea | Choice] = {
            "description": lines(stored.get("description", ""), "What happened, or could happen?"),
            "title": one_line(stored.get("title"), "The start of the description"),
            "severity": Choice([*auto, *Severity], stored.get("severity", "")),
            "category": Choice([*auto, *Category], stored.get("category", "")),
            "recommendation": Choice([*auto, *Recommendation], stored.get("recommendation", "")),
            "mitigation_plan": lines("\n".join(stored.get("mitigation_plan", ())), "One step a line"),
            "assigned_to": one_line(stored.get("assigned_to"), "Nobody"),
            "related_ids": one_line(", ".join(stored.get("related_ids", ())), "Ids, with commas between them"),
        }
        self._initial = self._values()

    def controls(self) -> ComposeResult:
        for name, entry in self._entries.items():
            if not isinstance(entry, Choice):
                entry.cursor_blink = False
            spaced = name not in ("severity", "category", "assigned_to")
            label = Label(_LABELS.get(name, name.capitalize()))
            yield Horizontal(label, entry, classes="entry spaced" if spaced else "entry")

    def hints(self) -> list[Item]:
        return [
            hint("tab", "next field", "app.focus_next"),
            hint("←→", "choose", ""),
            hint("enter", "save, from a one-line field", "submit"),
        ]

    def on_mount(self) -> None:
        self.set_focus(self._entries["description"])

    async def on_input_submitted(self) -> None:
        await self.action_submit()

    async def action_submit(self) -> None:
        changes = {name: value for name, value in self._values().items() if value != self._initial[name]}
        await self.attempt(lambda: self._save(changes))

    def _values(self) -> dict[str, Any]:
        texts = {name: e.text if isinstance(e, TextArea) else e.value for name, e in self._entries.items()}
        lists = {
            "mitigation_plan": texts["mitigation_plan"].split("\n"),
            "related_ids": texts["related_ids"].split(","),
        }
        return {**texts, **{name: [item.strip() for item in items if item.strip()] for name, items in lists.items()}}
