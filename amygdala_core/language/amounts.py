"""How many of something a request asks for."""

from amygdala_core.language.data import english

_SAID = english("amounts")


def amount(request: str, *, machines: bool) -> int | None:
    text, numbers = request.lower(), _SAID.tables["numbers"]
    if _SAID.patterns.for_each.search(text):
        return None
    pattern = _SAID.patterns.machines if machines else _SAID.patterns.requests
    found = [word for match in pattern.finditer(text) for word in match.groups() if word]
    counts = [numbers.get(word) or int(word.replace(",", "")) for word in found]
    return sum(counts) or None
