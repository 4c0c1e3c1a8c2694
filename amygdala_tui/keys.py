"""Every key of the app. Bindings, the footer, the help and the palette are all made from this one table."""

from collections.abc import Mapping
from dataclasses import dataclass

from textual.binding import Binding, BindingType
from textual.keys import key_to_character


@dataclass(frozen=True)
class Action:
    id: str  # `scope.name`, as the settings spell it
    keys: str
    label: str  # for the footer
    help: str
    palette: bool = True

    @property
    def scope(self) -> str:
        return self.id.partition(".")[0]

    @property
    def name(self) -> str:
        """The widget that binds its scope has an `action_` method of this name."""
        return self.id.partition(".")[2]


SCOPES = {
    "held": "Held",
    "incidents": "Incidents",
    "rules": "Rules",
    "activity": "Activity",
    "list": "Lists",
    "app": "Everywhere",
    "dialog": "Dialogs",
}

# A key keeps its meaning across tabs: `a` says yes, `x` says no, `c` comments, `o` opens what is linked.
ACTIONS = (
    Action("held.release", "a", "release…", "Release the hold"),
    Action("held.deny", "x", "deny…", "Deny the hold, with a reason"),
    Action("held.ask", "e", "ask for evidence", "Ask the agent for evidence"),
    Action("held.false_alarm", "f", "false alarm", "Vote: a false alarm"),
    Action("held.useful", "+", "useful", "Vote: a useful hold"),
    Action("held.comment", "c", "comment", "Comment on the hold"),
    Action("held.undo", "u", "undo…", "Undo what the released step lost"),
    Action("held.open_link", "o", "incident", "Open the hold's incident"),
    Action("held.stop_asking", "s", "stop asking", "Propose to stop asking about this here"),
    Action("incidents.acknowledge", "i", "acknowledge", "Acknowledge"),
    Action("incidents.mitigate", "m", "mitigate", "Start mitigating"),
    Action("incidents.escalate", "!", "escalate", "Escalate"),
    Action("incidents.resolve", "r", "resolve…", "Resolve"),
    Action("incidents.accept", "a", "accept…", "Accept the risk, with a reason"),
    Action("incidents.cancel", "x", "cancel…", "Cancel the incident"),
    Action("incidents.comment", "c", "note", "Add a note"),
    Action("incidents.new", "n", "new", "New incident"),
    Action("incidents.edit", "E", "edit", "Edit the incident"),
    Action("incidents.delete", "D", "delete…", "Delete the incident"),
    Action("incidents.mark", "space", "mark", "Mark for bulk triage"),
    Action("incidents.mark_all", "*", "mark all", "Mark all unresolved that are shown"),
    Action("incidents.open_link", "o", "hold", "Open the incident's hold"),
    Action("rules.approve", "a", "approve…", "Approve the proposal"),
    Action("rules.reject", "x", "reject", "Reject the proposal"),
    Action("rules.revert", "u", "revert…", "Revert a change to the rules"),
    Action("rules.mode", "m", "mode…", "Change the check's mode"),
    Action("rules.open_link", "o", "hold", "Open the latest hold behind the change"),
    Action("activity.open_link", "o", "hold", "Open the step's hold"),
    Action("activity.miss", "M", "miss…", "Mark a miss: it should have been held"),
    Action("activity.false_alarm", "f", "false alarm", "Vote: a false alarm"),
    Action("activity.useful", "+", "useful", "Vote: a useful finding"),
    Action("activity.undo", "u", "undo…", "Undo what the step lost"),
    Action("activity.drop", "D", "drop…", "Drop a remembered prohibition"),
    Action("activity.enter_level", "l,right", "steps", "Go into the conversation"),
    Action("activity.leave_level", "h,left", "back", "Go back to the conversations"),
    Action("list.down", "j,down", "down", "Next row", palette=False),
    Action("list.up", "k,up", "up", "Previous row", palette=False),
    Action("list.first", "g,home", "first", "First row", palette=False),
    Action("list.last", "G,end", "last", "Last row", palette=False),
    Action("list.page_down", "ctrl+d,pagedown", "page down", "Half a page down", palette=False),
    Action("list.page_up", "ctrl+u,pageup", "page up", "Half a page up", palette=False),
    Action("list.detail_down", "J", "scroll", "Scroll the detail down", palette=False),
    Action("list.detail_up", "K", "scroll", "Scroll the detail up", palette=False),
    Action("list.full_view", "enter", "full view", "Full view"),
    Action("list.filter", "/", "filter", "Filter: words, severity:high, project:shop"),
    Action("list.clear", "escape", "clear", "Clear the marks, then the filter"),
    Action("list.copy", "y", "copy", "Copy the command, retry line or incident"),
    Action("app.held", "1", "held", "Go to Held"),
    Action("app.incidents", "2", "incidents", "Go to Incidents"),
    Action("app.rules", "3", "rules", "Go to Rules"),
    Action("app.activity", "4", "activity", "Go to Activity"),
    Action("app.next_tab", "]", "next tab", "Next tab", palette=False),
    Action("app.previous_tab", "[", "previous tab", "Previous tab", palette=False),
    Action("app.theme", "t", "theme", "Switch between light and dark"),
    Action("app.palette", "ctrl+p", "palette", "Find an action by name", palette=False),
    Action("app.help", "?", "help", "Help"),
    Action("app.quit", "q", "quit", "Quit"),
    Action("dialog.confirm", "y", "confirm", "Confirm; Enter never does", palette=False),
    Action("dialog.widen", "c", "scope", "Release once, or for the conversation", palette=False),
    Action("dialog.close", "escape", "close", "Close and change nothing", palette=False),
)
BY_ID = {action.id: action for action in ACTIONS}

_SHORT = {
    "escape": "esc",
    "down": "↓",
    "up": "↑",
    "left": "←",
    "right": "→",
    "pagedown": "pgdn",
    "pageup": "pgup",
    "space": "space",
}


def binding(action_id: str, action: str = "", *, priority: bool = True) -> Binding:
    """Priority keeps keys in order, so that what is typed right after `x` reaches the dialog that `x` opens."""
    known = BY_ID[action_id]
    return Binding(known.keys, action or known.name, known.help, show=False, priority=priority, id=known.id)


def bindings(scope: str) -> list[BindingType]:
    return [binding(action.id) for action in ACTIONS if action.scope == scope]


class Keymap:
    """The table with the user's changes. One that cannot apply is left out, and named in `problems`."""

    def __init__(self, wanted: Mapping[str, str]) -> None:
        self.changes: dict[str, str] = {}
        self.problems: list[str] = []
        for action_id, keys in wanted.items():
            names = [key.strip() for key in keys.split(",")]
            if action_id not in BY_ID:
                self.problems.append(f"keys: no action is called {action_id}; the help lists the ids")
            elif not all(names):
                self.problems.append(f"keys: {action_id} has an empty key")
            elif action_id == "dialog.confirm" and {"enter", "ctrl+m", "return"} & set(names):
                self.problems.append("keys: dialog.confirm cannot be Enter, which is too easy to press by accident")
            else:
                self.changes[action_id] = ",".join(names)

    def all(self, action_id: str) -> list[str]:
        """An action's keys, as a person reads them."""
        keys = self.changes.get(action_id, BY_ID[action_id].keys).split(",")
        return [_SHORT.get(key) or _printable(key) for key in keys]

    def __getitem__(self, action_id: str) -> str:
        return self.all(action_id)[0]


def _printable(key: str) -> str:
    character = key_to_character(key)
    return character if character and character.isprintable() else key
