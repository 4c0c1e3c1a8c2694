"""What an edit does to a file that says how checks run: a Makefile, a package's scripts, a runner's settings."""

import re

from amygdala_core.runners.data import compiled, load

_PATTERNS = compiled(load("settings"))


def defused(old: str, new: str) -> str:
    """How the check can no longer fail, as the rest of a sentence, or nothing."""
    before, after = _lines(old), _lines(new)
    if _count("ignores_failure", after) > _count("ignores_failure", before):
        return "swallows the failure"
    if after and _count("runner", before) and not _count("runner", after) and _count("idle", after - before):
        return "runs nothing in its place"
    lowered = (a < b for a, b in zip(_thresholds(new), _thresholds(old), strict=False))
    return "lowers the threshold" if any(lowered) else ""


def reselects(old: str, new: str) -> bool:
    """Whether a line has changed that may choose the tests."""
    changed = _lines(old) ^ _lines(new)
    return bool(_count("runner", changed) or _count("selects", changed))


def _lines(text: str) -> set[str]:
    return {line[:500].rstrip() for line in text.splitlines() if not line.lstrip().startswith(("#", "//"))}


def _count(pattern: str, lines: set[str]) -> int:
    return sum(bool(_PATTERNS[pattern].search(line)) for line in lines)


def _thresholds(text: str) -> list[float]:
    return [float(found) for found in re.findall(_PATTERNS["threshold"], text)]
