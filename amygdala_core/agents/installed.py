"""Whether an agent's settings have our hooks. It only reads."""

import json

from amygdala_core.agents import claude_code
from amygdala_core.agents.adapter import Setup
from amygdala_core.agents.hook_settings import HookSettings, _ours
from amygdala_core.model.errors import AmygdalaError

_SETTINGS = {claude_code.ClaudeCode.name: claude_code._settings_path}


def installed(agent: str, setup: Setup) -> bool | None:
    """None where that cannot be told: the agent has no settings that we know, or they are unreadable."""
    if agent not in _SETTINGS:
        return None
    try:
        return bool(_ours(json.dumps(HookSettings(_SETTINGS[agent](setup), setup.receipts).values)))
    except AmygdalaError:
        return None
