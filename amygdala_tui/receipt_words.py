"""How a receipt reads, in the app and on the command line."""

from amygdala_core.model.receipt import Line, Receipt, State

SIGNS = {State.GOOD: "✓", State.BAD: "✗", State.STALE: "~", State.UNKNOWN: "?", State.PLAIN: "·"}
EMPTY = "No file changed, no check ran and nothing was sent."


def heading(receipt: Receipt) -> str:
    off = len(receipt.off)
    quiet = "something failed" if any(each.state is State.BAD for each in receipt.lines) else "nothing is off"
    return f"turn {receipt.turn}: " + {0: quiet, 1: "1 thing is off"}.get(off, f"{off} things are off")


def topic(line: Line) -> str:
    return f"{SIGNS[line.state]} {line.topic:9}"


def citation(line: Line, width: int) -> str:
    command = line.command if len(line.command) <= width else line.command[:width] + "…"
    return f"step {line.step}: {command}" if line.step else ""
