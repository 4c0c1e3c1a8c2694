"""Reads a ledger again and again, at the price of only the entries that changed."""

import json

from amygdala_core.ledger.document import Corrupt, Refused, load
from amygdala_core.ledger.entries import Entry, read_incident
from amygdala_core.ledger.incident import Incident
from amygdala_core.ledger.store import Store

# The layout that we and NERVous write.
_START, _BETWEEN, _END = b'\n  "incidents": {\n    "', b'\n    },\n    "', b"\n    }\n  }"
_STAND_IN = "every entry"


class Reader:
    """An entry that has not changed gives the same object as before."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_text: dict[bytes, Incident] = {}
        self._by_id: dict[str, tuple[Entry, Incident]] = {}

    def incidents(self) -> list[Incident]:
        return self._store.read_with(self._piecemeal) or self._whole()

    def _piecemeal(self, data: bytes) -> list[Incident] | None:
        """None unless the frame and each piece are sound JSON alone, which proves that no cut fell in an entry."""
        start, end = data.find(_START), data.rfind(_END)
        if not 0 <= start < end:
            return None
        pieces = data.split(_BETWEEN)
        start, end = start + len(_START), end - len(data)
        if start > len(pieces[0]) or -end > len(pieces[-1]):
            return None
        frame = data[:start] + _STAND_IN.encode() + b'": {' + data[end:]
        pieces[-1] = pieces[-1][:end]
        pieces[0] = pieces[0][start:]
        known = self._by_text
        try:
            if load(frame).entries != {_STAND_IN: {}}:
                return None
            found = {piece: known.get(piece) or _incident(piece) for piece in pieces}
        except (Corrupt, Refused, ValueError, RecursionError):
            return None
        if len({incident.id for incident in found.values()}) < len(pieces):
            return None
        self._by_text, self._by_id = found, {}
        return list(found.values())

    def _whole(self) -> list[Incident]:
        known, found = self._by_id, {}
        for id, entry in self._store.read().items():
            if isinstance(entry, dict):
                before = known.get(id)
                found[id] = before if before and before[0] == entry else (entry, read_incident(id, entry))
        self._by_id = found
        return [incident for _, incident in found.values()]


def _incident(piece: bytes) -> Incident:
    ((id, entry),) = json.loads('{"' + piece.decode() + "}}").items()
    if not isinstance(entry, dict) or piece.count(b'"id"') > 1:  # with two, an entry may be hiding its namesake
        raise ValueError("not one entry")
    return read_incident(id, entry)
