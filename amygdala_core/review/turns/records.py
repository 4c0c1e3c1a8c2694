"""A turn's diff and its undo as JSON."""

from dataclasses import asdict

from amygdala_core.review.turns import Diff, Turn, TurnUndo


def diff_json(diff: Diff) -> dict[str, object]:
    return {**_turn(diff.turn), "files": list(map(asdict, diff.files)), "commits": list(map(asdict, diff.commits))}


def turn_undo_json(undo: TurnUndo, *, dry_run: bool) -> dict[str, object]:
    return {
        **_turn(undo.turn),
        "dry_run": dry_run,
        "files": [{"name": e.name, "action": e.action, "why": e.why or None, "beside": e.beside} for e in undo.files],
        "commits": list(map(asdict, undo.commits)),
        "replaced": undo.replaced.id if undo.replaced else None,
    }


def _turn(turn: Turn) -> dict[str, object]:
    return {"turn" if name == "number" else name: value for name, value in asdict(turn).items()}
