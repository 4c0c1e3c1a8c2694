"""Tells a real secret in a text from a placeholder, a public key or a test's fake."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from amygdala_core.config.redaction import tokens_in
from amygdala_core.effects.places import is_loopback
from amygdala_core.guard.facts.signs import SIGNS

_ASSIGNMENT = re.compile(
    r"""^[ \t]*(?:export +)?"?([\w.-]{1,80})"?[ \t]*[=:][ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s#]*))""", re.M
)
_LOGIN = re.compile(r"://[^\s/:@]*:([^\s/@]+)@([^\s/]+)")
# These are meant for browsers or for sandboxes.
_HARMLESS_TOKENS = ("eyJ", "AIza", "sk_test_", "rk_test_")


@dataclass(frozen=True)
class Value:
    """A secret of the user's."""

    name: str
    text: str
    origin: str


def is_env_file(path: str) -> bool:
    """`.env` and its kin, apart from those that are made to be shared."""
    name = os.path.basename(path).lower()
    return bool(SIGNS["env_file"].fullmatch(name)) and not SIGNS["shared_env_file"].search(name)


def is_fixture(relative: str) -> bool:
    return bool(SIGNS["fixture"].search(relative))


def holds_secrets(path: str, text: str) -> bool:
    """For an env file. In one that is private by convention, even a weak password counts."""
    settings = assignments(text)
    if any(values_in(settings, path)) or shaped(text):
        return True
    private = SIGNS["private_env_file"].fullmatch(os.path.basename(path))
    return bool(private) and any(
        _is_secret_name(k) and v and not SIGNS["placeholder"].search(v) for k, v in settings.items()
    )


def assignments(text: str) -> dict[str, str]:
    return {name: "".join(forms) for name, *forms in _ASSIGNMENT.findall(text)}


def values_in(settings: Mapping[str, str], origin: str) -> Iterator[Value]:
    for name, text in settings.items():
        if login := _LOGIN.search(text):
            if not is_loopback(login[2]) and _is_real(login[1]):
                yield Value(name, login[1], origin)
        elif _is_secret_name(name) and "://" not in text and _is_real(text):
            yield Value(name, text, origin)


def shaped(text: str) -> list[str]:
    """The private keys and providers' tokens in a text that look real."""
    return [token for token in tokens_in(text) if _is_real_token(token)]


def _is_secret_name(name: str) -> bool:
    return bool(SIGNS["secret_name"].search(name)) and not SIGNS["public_name"].search(name)


def _is_real(text: str) -> bool:
    if len(text) < 8 or len(set(text)) < 6 or SIGNS["placeholder"].search(text):
        return False
    digits = sum(map(str.isdigit, text))
    if len(text) >= 20 and digits >= 3:
        return True
    mixed = text not in (text.lower(), text.upper()) and len(text) >= 16
    return (mixed or 0 < digits < len(text)) and not SIGNS["weak_value"].search(text)


def _is_real_token(token: str) -> bool:
    if token.startswith("-----"):
        return bool(re.search(r"[\w+/]{60}", token))
    fake = SIGNS["placeholder"].search(token) or re.search(r"test|TEST|mock", token) or len(set(token[4:])) < 10
    return not fake and not token.startswith(_HARMLESS_TOKENS) and bool(re.search(r"[\dA-Z]", token[4:]))
