"""One module a tab. To add one, subclass `Tab`, give it a scope in `keys.toml` and list it twice here."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from amygdala_tui.tabs.base import Tab

SCOPES = ("held", "incidents", "rules", "activity")  # in the bar's order


def hidden_tabs() -> "tuple[type[Tab[Any]], ...]":
    """All but Held. They are imported on first use, so that the first frame does not wait for them."""
    from amygdala_tui.tabs.activity import ActivityTab
    from amygdala_tui.tabs.incidents import IncidentsTab
    from amygdala_tui.tabs.rules import RulesTab

    return IncidentsTab, RulesTab, ActivityTab
