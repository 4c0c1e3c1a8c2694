"""One adapter for each agent. An adapter only translates; every decision is the guard's."""

from amygdala_core.agents.adapter import Adapter, Change, Setup
from amygdala_core.agents.claude_code import ClaudeCode
from amygdala_core.agents.codex import Codex
from amygdala_core.agents.gemini import Gemini
from amygdala_core.agents.generic import Generic
from amygdala_core.agents.pi import Pi
from amygdala_core.model.errors import AmygdalaError

__all__ = ["ADAPTERS", "Adapter", "Change", "Setup", "adapter_for"]

ADAPTERS: dict[str, Adapter] = {adapter.name: adapter for adapter in (ClaudeCode(), Codex(), Gemini(), Pi(), Generic())}


def adapter_for(name: str) -> Adapter:
    if name not in ADAPTERS:
        raise AmygdalaError("invalid_arg", f"unknown agent {name!r}; choose from {', '.join(ADAPTERS)}")
    return ADAPTERS[name]
