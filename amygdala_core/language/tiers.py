"""How strong a model a task needs, judged from its wording."""

import re
from collections.abc import Mapping

from amygdala_core.language.skills import request_in

TIERS: Mapping[str, str] = {
    "small": "a mechanical edit, a look-up or one routine command",
    "standard": "an ordinary feature, fix or test in a few files",
    "large": "design, a subtle fault, or a change across much of the code",
}

_LARGE = re.compile(
    r"(?i)\b(?:(?:re-?)?architect\b|redesign|design (?:a|an|the) (?:\w+ ){0,3}(?:system|architecture|protocol|schema)"
    r"|race condition|deadlock|memory leak|data corruption|intermittent|root cause|security (?:audit|review)"
    r"|threat model|(?:migrate|port|rewrite|refactor) (?:the |our )?(?:whole|entire))"
)
_SMALL = re.compile(
    r"(?i)^(?:(?:please|now|just|ok|can you|could you),? )*(?:rename|bump|reformat|format|commit|push|list|show"
    r"|where is|run (?:the )?(?:tests|linter|formatter)|(?:fix|correct) (?:\w+ ){0,2}(?:typos?|spelling|indentation)"
    r"|(?:sort|remove) (?:the )?(?:unused )?imports|add a (?:comment|docstring))\b"
)
_WORK = re.compile(
    r"(?i)\b(?:implement|add|fix|build|create|write|refactor|debug|investigate|review|migrate|update|why)\b"
)
_BRIEF, _TASK = 20, 4  # in words


def tier_of(prompt: str) -> tuple[str, str] | None:
    """The tier and the words that point to it. None for a prompt that sets no task, such as "yes, go on"."""
    request = request_in(prompt)
    small, words = _SMALL.match(request), len(request.split())
    if small and words <= _BRIEF and not _WORK.search(request, small.end()):
        return "small", small[0]
    if large := _LARGE.search(request):
        return "large", large[0]
    work = _WORK.search(request)
    return ("standard", work[0]) if work and words >= _TASK else None
