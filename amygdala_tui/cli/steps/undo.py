"""`amygdala undo`: takes a loss back from its safety copy."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from amygdala_core.model.errors import AmygdalaError
from amygdala_tui.cli.output import AsJson, local_time, show, show_json, step_table
from amygdala_tui.cli.places import open_review
from amygdala_tui.cli.steps.turns import CONVERSATION, undo_turn
from amygdala_tui.text import visible

if TYPE_CHECKING:
    from amygdala_core.review import Copy
    from amygdala_core.review.undo import Undone

_SHOWN = 20


def undo(
    id: Annotated[str, typer.Argument(help="Such as copy-3 or hold-12. Without it, this project's latest loss.")] = "",
    listing: Annotated[bool, typer.Option("--list", help="List this project's safety copies instead.")] = False,
    everywhere: Annotated[bool, typer.Option("--all", help="With --list, those of every project.")] = False,
    turn: Annotated[
        bool, typer.Option("--turn", help="Take back all that a turn did to files: the latest, or `--turn N`.")
    ] = False,
    conversation: Annotated[str, typer.Option(help=f"With --turn, the conversation. {CONVERSATION}")] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="With --turn, only show what it would do.")] = False,
    as_json: AsJson = False,
) -> None:
    """Bring back the files, edits, stashes or branches that a step lost. Nothing newer is destroyed."""
    from amygdala_core.review.undo import copy_json, undone_json

    if (listing and id) or (everywhere and not listing):
        raise AmygdalaError("invalid_arg", "--list takes no id" if listing else "--all goes with --list")
    if turn and not listing:
        undo_turn(id, conversation, dry_run=dry_run, as_json=as_json)
        return
    if turn or conversation or dry_run:
        raise AmygdalaError("invalid_arg", "--dry-run and --conversation go with --turn, and --list does not")
    review = open_review()
    if listing:
        found = review.copies(here=not everywhere)
        if as_json:
            show_json([copy_json(copy) for copy in found])
        elif found:
            show(step_table("Copy", map(_row, found)))
        else:
            show("There are no safety copies" + ("." if everywhere else " here."))
        return
    undone = review.undo(id)
    if as_json:
        show_json(undone_json(undone))
    else:
        show(*_account(undone))
    if failed := undone.failed:
        more = f" (and {len(failed) - 1} more)" if len(failed) > 1 else ""
        raise AmygdalaError("storage", f"{failed[0].name}{more} did not come back: {failed[0].trouble}")


def with_turn_apart(arguments: Sequence[str]) -> list[str]:
    """Typer has no option whose value may be left out, so `--turn` is a switch and its number an argument."""
    return [part for each in arguments for part in (each.split("=", 1) if each.startswith("--turn=") else [each])]


def _account(undone: "Undone") -> list[str]:
    copy = undone.copy
    back = [each.name for each in undone.restored if not each.beside and not each.trouble]
    lines = [f"{'Undid' if copy.undone_at else 'Could not undo all of'} {copy.id} in {copy.project}: {copy.command}"]
    lines += [f"  restored {name}" for name in back[:_SHOWN]]
    if len(back) > _SHOWN:
        lines.append(f"  and {len(back) - _SHOWN:,} more")
    for each in undone.restored:
        if each.beside:
            lines.append(f"  restored {each.name} as {each.beside}, because something newer is in its place")
    if copy.partial:
        lines.append("The step lost more than this: the rest did not fit into the safety copy.")
    if undone.replaced:
        lines.append(f"What this replaced is kept: `amygdala undo {undone.replaced.id}` brings it back.")
    return [visible(line) for line in lines]


def _row(copy: "Copy") -> tuple[list[str], str, list[str]]:
    more = f" and {copy.count - len(copy.names):,} more" if copy.count > len(copy.names) else ""
    details = [
        f"in {copy.project}",
        ", ".join(copy.names) + more + (" (not all of the loss)" if copy.partial else ""),
        f"undone by {copy.undone_by}" if copy.undone_at else "",
    ]
    return [copy.id, local_time(copy.at), *copy.holds], copy.command, details
