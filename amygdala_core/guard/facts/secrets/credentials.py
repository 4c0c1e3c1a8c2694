"""Which files are credentials."""

import re
from os.path import normpath

from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.guard.facts.signs import SIGNS
from amygdala_core.world.repository import read_text

_AGENT_LOGINS = tuple(normpath(f"/{each.user_folder}/{name}") for each in LAYOUTS.values() for name in each.credentials)
_KEY_FILE = re.compile(r"\.(?:pem|key|p8|json)$|/[^./]+$")
_KEY_TEXT = re.compile(r"\A\s*-----BEGIN [A-Z ]*PRIVATE KEY|\"private_key\":\s*\"-----BEGIN ")


def is_credential(path: str) -> bool:
    """By its well-known place."""
    return bool(SIGNS["key_place"].search(path) or SIGNS["login_place"].search(path) or path.endswith(_AGENT_LOGINS))


def is_key(path: str) -> bool:
    """A private key or a cloud credential, by its place or by how it begins."""
    return bool(SIGNS["key_place"].search(path) or (_KEY_FILE.search(path) and _KEY_TEXT.search(read_text(path, 1024))))
