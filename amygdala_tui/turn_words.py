"""What the app and the command line say about a turn's diff and its undo."""

from typing import TYPE_CHECKING

from amygdala_tui.text import counted

if TYPE_CHECKING:
    from amygdala_core.review.turns import Diff, FileDiff, Reversal, Turn, TurnUndo

_PROMPT = 200


def name(turn: "Turn") -> str:
    return ("" if turn.number is None else f"turn {turn.number} of ") + f"conversation {turn.conversation}"


def asked(turn: "Turn") -> str:
    return turn.prompt[:_PROMPT] + "…" * (len(turn.prompt) > _PROMPT)


def uncovered(turn: "Turn") -> str:
    if not turn.uncovered:
        return ""
    (place, why), *rest = turn.uncovered.items()
    more = f", and {len(rest):,} more" * bool(rest)
    return f"Checkpoints do not cover {'this project' if place == '.' else place} ({why}){more}."


def totals(diff: "Diff") -> str:
    added, removed = sum(each.added for each in diff.files), sum(each.removed for each in diff.files)
    return f"{counted(len({each.name for each in diff.files}), 'file')}, +{added:,} -{removed:,}"


def change(file: "FileDiff") -> str:
    doubt = "; somebody else may have made this change" if file.shared else ""
    return f"{file.status:<9}{file.name} ({file.note or f'+{file.added:,} -{file.removed:,}'}{doubt})"


def reversal(file: "Reversal") -> str:
    why = file.why or ("somebody else's changes stay" if file.action == "merge" else "")
    beside = f"; the earlier version goes beside it, as {', '.join(file.beside)}" if file.beside else ""
    return f"{file.action:<9}{file.name}" + (f" ({why}{beside})" if why else "")


def troubled_first(undo: "TurnUndo") -> list["Reversal"]:
    return sorted(undo.files, key=lambda each: not each.why)


def commits(found: "Diff | TurnUndo") -> list[str]:
    return [f"{each.id[:7]}  {each.subject}" for each in found.commits]


def outcome(undo: "TurnUndo") -> str:
    return f"Took back {'only part of ' * any(each.why for each in undo.files)}{name(undo.turn)}"


def failure(undo: "TurnUndo") -> str:
    first, *rest = undo.failed
    return f"{first.name}{f' (and {len(rest):,} more)' if rest else ''} was not taken back: {first.why}"
