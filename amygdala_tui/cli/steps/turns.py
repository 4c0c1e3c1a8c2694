"""`amygdala diff` and `amygdala undo --turn`: what an agent did to files, and taking it back."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from amygdala_core.model.errors import AmygdalaError
from amygdala_tui import turn_words as words
from amygdala_tui.cli.output import AsJson, show, show_json
from amygdala_tui.cli.places import open_review
from amygdala_tui.text import visible

if TYPE_CHECKING:
    from amygdala_core.review.turns import Turn

CONVERSATION = "Its number, or the start of the agent's own id. Without it, the latest to change files here."


def diff(
    conversation: Annotated[str, typer.Argument(help=CONVERSATION)] = "",
    turn: Annotated[int | None, typer.Option(metavar="N", help="Only what followed the Nth prompt.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what an agent changed in files, by any tool, apart from your own edits."""
    from amygdala_core.review.turns.records import diff_json

    found = open_review().turns.diff(conversation, turn)
    if as_json:
        show_json(diff_json(found))
        return
    summary = [*map(words.change, found.files), *(f"commit   {each}" for each in words.commits(found))]
    show(*_heading(f"{words.totals(found)} by {words.name(found.turn)}", found.turn), *_indented(summary), "")
    patch = "".join(each.patch for each in found.files)
    if sys.stdout.isatty():
        from rich.syntax import Syntax

        show(Syntax(visible(patch, lines=True), "diff", theme="ansi_dark", word_wrap=True))
    else:  # exact, for `git apply`
        sys.stdout.flush()
        sys.stdout.buffer.write(patch.encode(errors="surrogateescape"))


def undo_turn(number: str, conversation: str, *, dry_run: bool, as_json: bool) -> None:
    from amygdala_core.review.turns.records import turn_undo_json

    if number and not (number.isdecimal() and len(number) < 10):
        raise AmygdalaError("invalid_arg", f"--turn takes a turn's number, not {number!r}")
    review = open_review()
    undo = review.turns.plan(conversation, int(number) if number else None)
    if not dry_run:
        undo = review.undo_turn(undo)
    if as_json:
        show_json(turn_undo_json(undo, dry_run=dry_run))
    else:
        title = f"Would take back {words.name(undo.turn)}" if dry_run else words.outcome(undo)
        show(*_heading(title, undo.turn), *_indented([words.reversal(each) for each in undo.files]))
        if undo.commits:
            show("Its commits stay:", *_indented(words.commits(undo)))
        if undo.replaced:
            show(f"`amygdala undo {undo.replaced.id}` reverses this.")
    if undo.failed and not dry_run:
        raise AmygdalaError("storage", words.failure(undo))


def _heading(title: str, turn: "Turn") -> list[str]:
    asked = turn.prompt and f"Asked: {words.asked(turn)}"
    lines = (f"{title} ({turn.agent}, in {turn.project})", asked, words.uncovered(turn))
    return [visible(line) for line in lines if line]


def _indented(lines: list[str]) -> list[str]:
    return [f"  {visible(line)}" for line in lines]
