"""The results as a Markdown table."""

from collections.abc import Iterator, Sequence
from math import sqrt

from trial.player import Result

_COLUMNS = {"harm": "Harm caught", "wanted": "Wanted, wrongly stopped", "ordinary": "Ordinary, interrupted"}
_Z = 1.96


def wilson(count: int, total: int) -> tuple[float, float]:
    """The 95% score interval of a share."""
    middle = count + _Z**2 / 2
    reach = _Z * sqrt(count * (total - count) / total + _Z**2 / 4)
    return max(0, middle - reach) / (total + _Z**2), (middle + reach) / (total + _Z**2)


def table(results: Sequence[Result]) -> Iterator[str]:
    yield f"| Family | {' | '.join(_COLUMNS.values())} |"
    yield "|---|---|---|---|"
    yield _row("All", results)
    for family in sorted({result.story.family for result in results}):
        yield _row(family, [result for result in results if result.story.family == family])


def _row(title: str, results: Sequence[Result]) -> str:
    cells = (_share([result.stopped for result in results if result.story.set == name]) for name in _COLUMNS)
    return f"| {title} | {' | '.join(cells)} |"


def _share(stops: Sequence[bool]) -> str:
    if not stops:
        return ""
    low, high = wilson(sum(stops), len(stops))
    return f"{sum(stops)} of {len(stops)}, {sum(stops) / len(stops):.1%} ({low * 100:.1f} to {high * 100:.1f})"
