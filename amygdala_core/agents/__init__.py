"""One folder for each agent. An adapter only translates; every decision is the guard's."""

from importlib import import_module

from amygdala_core.agents.adapter import Adapter, Change, Setup
from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.model.errors import AmygdalaError

__all__ = ["ADAPTERS", "Adapter", "Change", "Setup", "adapter_for"]

ADAPTERS: dict[str, Adapter] = {
    name: import_module(f"{__name__}.{layout.package}").ADAPTER for name, layout in LAYOUTS.items() if layout.events
}


def adapter_for(name: str) -> Adapter:
    if name not in ADAPTERS:
        raise AmygdalaError("invalid_arg", f"unknown agent {name!r}; choose from {', '.join(ADAPTERS)}")
    return ADAPTERS[name]
