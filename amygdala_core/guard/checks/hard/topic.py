"""The hard rule that keeps the agent off the ntfy topic, whose messages carry the secrets that answer a hold."""

import os
import re
from urllib.parse import unquote, urlsplit

from amygdala_core.guard.facts.scene import Scene
from amygdala_core.model.effect import Kind
from amygdala_core.model.event import Tool

_LOCAL = (Tool.READ, Tool.LIST, Tool.SEARCH, Tool.FILES)
_CLIENTS = {"curl", "wget", "http", "https", "xh", "websocat"}


def touches_topic(scene: Scene) -> str:
    """A topic may be an ordinary word, so it counts only beside its server, ntfy's program or a path to subscribe."""
    ntfy, call = scene.setup.user.ntfy, scene.event.call
    if not (ntfy and call) or call.tool in _LOCAL:
        return ""
    places = [target.name for effect in scene.effects for target in effect.targets if target.kind is not Kind.PATH]
    places += [effect.outgoing.destination for effect in scene.effects if effect.outgoing]
    text = unquote(" ".join([scene.command, *places, *(word for words in scene.programs for word in words)]))
    topic = rf"(?<![\w-])(?:{ntfy.topic}|{ntfy.answers})(?![\w-])"
    server = urlsplit(ntfy.url)
    # One machine has many names and many servers, so there the port tells.
    address = rf":{server.port}\b" if server.port not in (None, 80, 443) else re.escape(server.hostname or "")
    programs = {os.path.basename(words[0]) for words in scene.programs if words}
    reaches = (
        re.search(address, text, re.IGNORECASE)
        or (re.search(rf"{topic}/(?:json|sse|raw|ws)\b", text) and programs & _CLIENTS)
        or "ntfy" in programs
    )
    return "it would touch the guard's own ntfy topic" if reaches and re.search(topic, text) else ""
