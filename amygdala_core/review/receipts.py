"""The receipts of turns that have ended."""

from collections.abc import Iterable
from dataclasses import asdict

from amygdala_core.journal.receipts import Receipts
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.receipt import Receipt
from amygdala_core.review.context import Context
from amygdala_core.world import repository_of


class ReceiptReview:
    def __init__(self, context: Context) -> None:
        self._context, self._stored = context, Receipts(context.journal)

    def find(self, conversation: str = "", turn: int | None = None) -> Receipt:
        """By default the last, of the conversation that was the last to end a turn in this folder's project."""
        id = self._named(conversation) if conversation else self._last_here()
        last = self._stored.latest([id]).get(id)
        if last is None:
            raise AmygdalaError("not_found", f"conversation {id} has no receipt; a turn gets one when it ends")
        found = last if turn is None else self._stored.of(id, turn) if 0 <= turn <= last.turn else None
        if found is None:
            raise AmygdalaError(
                "not_found", f"conversation {id} has no receipt for turn {turn}; its last is {last.turn}"
            )
        return found

    def latest(self, conversations: Iterable[int]) -> dict[int, Receipt]:
        return self._stored.latest(conversations)

    def of_turns(self, turns: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Receipt]:
        """By conversation and turn."""
        return {turn: receipt for turn in set(turns) if (receipt := self._stored.of(*turn))}

    def _named(self, name: str) -> int:
        found = self._context.journal.conversations.named(name)
        if len(found) > 1:
            raise AmygdalaError("invalid_arg", f"several conversations have an id that starts with {name!r}")
        if not found:
            raise AmygdalaError("not_found", f"conversation {name!r} is not in the journal")
        return found[0]

    def _last_here(self) -> int:
        here = self._context.cwd.resolve()
        root = repository_of(str(here))
        for folder in [root] if root else map(str, (here, *here.parents)):
            if id := self._stored.last_in(folder):
                return id
        raise AmygdalaError("not_found", "no agent has ended a turn here yet")


def receipt_json(receipt: Receipt) -> dict[str, object]:
    return asdict(receipt) | {"off": bool(receipt.off)}
