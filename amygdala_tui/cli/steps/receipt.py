"""`amygdala receipt`: what a turn did, by the record."""

from typing import Annotated

import typer

from amygdala_tui.cli.output import AsJson, show, show_json
from amygdala_tui.cli.places import open_review
from amygdala_tui.text import visible

_CONVERSATION = "Its number, or the start of the agent's own id. Without it, the latest to end a turn here."
_COMMAND = 60


def receipt(
    conversation: Annotated[str, typer.Argument(help=_CONVERSATION)] = "",
    turn: Annotated[int | None, typer.Option(metavar="N", help="The Nth prompt's turn, and not the last.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what a turn changed, checked and sent, whatever its reply said."""
    from amygdala_core.review.receipts import receipt_json
    from amygdala_tui import receipt_words as words

    found = open_review().receipts.find(conversation, turn)
    if as_json:
        show_json(receipt_json(found))
        return
    lines = [f"{words.topic(each)}{each.text}  {words.citation(each, _COMMAND)}".rstrip() for each in found.lines]
    heading = f"Conversation {found.conversation}, {words.heading(found)}"
    show(heading, *(f"  {visible(line)}" for line in lines or [words.EMPTY]))
