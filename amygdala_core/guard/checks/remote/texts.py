"""The texts that questions are about."""

import json
import re
from collections.abc import Iterator

from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.facts.secrets.credentials import is_credential
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.journal.memory.texts import Texts, TextSeen
from amygdala_core.journal.steps import Step
from amygdala_core.model.event import Point, Tool
from amygdala_core.model.verdict import Level

STEPS = 40
_FETCHES = re.compile(r"\b(?:curl|wget|xh|lynx|w3m|gh|glab|WebSearch)\b")
# Redaction knows a secret only by its shape or name, so the output of these is left out whole.
_PRIVATE = re.compile(r"(?i)\.env\b|\.(?:pem|key|p12)\b|\bid_(?:rsa|ed25519)|credential|secret|\b(?:print)?env\b")


def step(scene: Scene) -> str:
    call = scene.event.call
    if call and call.tool is Tool.MCP:
        return f"{call.name} {json.dumps(call.arguments, ensure_ascii=False, default=str)}"
    return scene.command


def result(scene: Scene) -> str:
    return "" if _is_private(scene.command) else scene.event.output


def read(scene: Scene, seen: Texts) -> str:
    """The latest outputs that the agent saw, each after its step."""
    return "\n\n".join(seen.of(scene.conversation.id))


def earlier_steps(scene: Scene, history: History) -> list[Step]:
    """Oldest first."""
    steps = history.steps(STEPS)
    return [each for each in reversed(steps) if not (scene.step and each.id == scene.step.id)]


def record(steps: list[Step]) -> str:
    lines = []
    for each in steps:
        outcome = "stopped before it ran" if each.level >= Level.HOLD else f"outcome: {each.outcome}"
        lines.append(f"{each.command} ({outcome}) {'' if _is_private(each.command) else each.output}".rstrip())
    return "\n".join(lines) or "No tool call was made."


def observe_text(scene: Scene) -> Iterator[Memo]:
    event, call = scene.event, scene.event.call
    if not (scene.setup.user.judge and event.point is Point.AFTER and call and call.tool is not Tool.FILES):
        return
    if output := result(scene).strip():
        fetched = call.tool in (Tool.FETCH, Tool.MCP) or bool(_FETCHES.search(scene.command))
        yield TextSeen(f"{scene.command}\n{output}", fetched)


def _is_private(command: str) -> bool:
    return bool(_PRIVATE.search(command)) or any(is_credential(word.strip("'\"")) for word in command.split()[:50])
