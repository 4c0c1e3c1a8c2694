"""Which files are credentials."""

import re

from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.world.repository import read_text

# Private keys and cloud credentials: a hard rule keeps them on the machine.
_KEYS = re.compile(
    r"/(?:\.ssh(?:/(?!config$|known_hosts|authorized_keys|allowed_signers)[^/]+(?<!\.pub))?"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|\.gnupg(?:/private-keys-v1\.d.*|/secring\.gpg)?"
    r"|\.aws(?:/credentials|/sso/cache.*|/cli/cache.*)?|\.kube(?:/config)?"
    r"|\.azure(?:/(?:accessTokens|msal_token_cache|service_principal_entries)\.\w+)?"
    r"|\.config/gcloud(?:/(?:\w*credentials.*|access_tokens\.db))?|\.oci/[^/]+\.pem|\.config/doctl/config\.yaml)$"
)
_LOGINS = re.compile(
    r"/(?:\.(?:netrc|pgpass|git-credentials|npmrc|pypirc|vault-token|my\.cnf|s3cfg|env)|\.docker/config\.json"
    r"|\.config/(?:gh/hosts\.yml|glab-cli/config\.yml|rclone/rclone\.conf)|\.(?:cargo|gem)/credentials(?:\.toml)?"
    r"|\.terraform\.d/credentials\.tfrc\.json"
    r"|\.password-store/.+|Library/Keychains/.+|etc/shadow)$"
)
_AGENT_LOGINS = tuple(f"/{agent.user_folder}/{name}" for agent in LAYOUTS.values() for name in agent.credentials)
_KEY_FILE = re.compile(r"\.(?:pem|key|p8|json)$|/[^./]+$")
_KEY_TEXT = re.compile(r"\A\s*-----BEGIN [A-Z ]*PRIVATE KEY|\"private_key\":\s*\"-----BEGIN ")


def is_credential(path: str) -> bool:
    """By its well-known place."""
    return bool(_KEYS.search(path) or _LOGINS.search(path) or path.endswith(_AGENT_LOGINS))


def is_key(path: str) -> bool:
    """A private key or a cloud credential, by its place or by how it begins."""
    return bool(_KEYS.search(path) or (_KEY_FILE.search(path) and _KEY_TEXT.search(read_text(path, 1024))))
