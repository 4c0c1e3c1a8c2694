"""How strong a model a task needs, judged from its wording."""

from collections.abc import Mapping

from amygdala_core.language.data import english
from amygdala_core.language.skills import request_in

_SAID = english("tiers").patterns
TIERS: Mapping[str, str] = {
    "small": "a mechanical edit, a look-up or one routine command",
    "standard": "an ordinary feature, fix or test in a few files",
    "large": "design, a subtle fault, or a change across much of the code",
}

_BRIEF, _TASK = 20, 4  # in words


def tier_of(prompt: str) -> tuple[str, str] | None:
    request = request_in(prompt)
    small, words = _SAID.small.match(request), len(request.split())
    if small and words <= _BRIEF and not _SAID.work.search(request, small.end()):
        return "small", small[0]
    if large := _SAID.large.search(request):
        return "large", large[0]
    work = _SAID.work.search(request)
    return ("standard", work[0]) if work and words >= _TASK else None
