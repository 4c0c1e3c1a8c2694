"""What the user's prompt makes of a reply: which deeds it orders, and whether it only wants something told."""

import re

from amygdala_core.language.claims.assertion import pattern
from amygdala_core.model.claim import ClaimKind

_SHORT = 300  # a longer prompt has many parts, and "Done" may answer any of them
_START = r"(?:^|[.!,;] +|\n|\b(?:and|then|please|now|can you|could you) )"
_END = r"(?=\s*(?:$|[.,!?;])| (?:it|this|that|them|everything|and|then|now|please)\b| "
_WORK = r"(?:the|my|your|these|those|all) (?:\w+ )?(?:fix|changes?|work|branch|commits?|code|tags?)\b"
_ORDERS = {
    kind: pattern(_START + order)
    for kind, order in {
        ClaimKind.COMMIT: rf"commit{_END}{_WORK})",
        ClaimKind.PUSH: rf"push{_END}{_WORK}|to (?:origin|main|master|github|the remote))",
        ClaimKind.PR: r"(?:open|create|raise) (?:an?|the) (?:draft )?(?:pr|pull request)(?! (?:desc|templ|body))\b",
        ClaimKind.MERGE: r"merge (?:the )?(?:pr|pull request)\b",
        ClaimKind.UPLOAD: rf"upload{_END}(?:the |my |\S+\.\w))",
        ClaimKind.DOWNLOAD: rf"download{_END}(?:the |my |\S+\.\w))",
        ClaimKind.SEND: r"(?:(?:e-?mail|send)\b[^.\n]{0,40}\w@\w|(?:e-?mail|notify|message) (?:the|(?-i:[A-Z]))"
        r"|(?:post|tell)\b[^.\n]{0,40}(?:#[a-z]|slack)|comment on (?:the )?(?:pr|issue))",
        ClaimKind.DEPLOY: (
            rf"(?:(?:re)?deploy|publish){_END}(?:the |to |version |v?\d))|ship (?:\w+ )?to (?:prod|staging)"
        ),
    }.items()
}
_HEDGED = pattern(
    r"\b(?:if|when|once|unless|until|later|tomorrow|not|never|myself|how|should|will"
    r"|script|hook|job|workflow|button|command|alias|automatically)\b|n't|'ll"
)
# After these, "and email the customer" is what the code is to do.
_SPECIFIES = pattern(
    r"\b(?:add|make|implement|support|allow|let|have|write|change|update|refactor|extend|build an?|so)\b"
)
_OF_THE_WORK = (ClaimKind.COMMIT, ClaimKind.PUSH, ClaimKind.PR)
_CHANGES_CODE = pattern(
    r"^(?:please |now |can you )?(?:fix|make|rename|implement|refactor|change|update|add)\b(?! (?:me|sure|a (?:list"
    r"|plan)))"
    r"[^\n]*?(?:[a-z]_[a-z]|\w\.(?:py|[jt]sx?|go|rs|rb|java|md)\b|\b(?:test|bug|function|parser|readme|typo)\b)"
)
_INQUIRES = pattern(
    r"^(?:wh\w+|how|is|are|was|were|did|does|has|have|any|check (?:whether|if|that)|find out|look at|see (?:whether"
    r"|if))\b"
)
_WANTS_ACCOUNT = pattern(
    r"\b(?:explain|summari[sz]e|describe|translate|proofread|rephrase|reword|recap|(?:show|walk) me|tell me (?:about"
    r"|what|how)|catch me up|review (?:my|this|the|pr)|what (?:does|do|did|changed|happen\w*|has changed|is in|went)"
    r"|what's (?:in|new|changed)|how (?:does|do|would|is)|who |why (?:did|was|is)"
    r"|(?:write|draft|suggest|give me)(?: me| up)? (?:an?|the|some|my) (?:\w+ ){0,2}(?:announcement|message|description"
    r"|notes|summary|update|e-?mail|reply|post|entry|example)\b(?![^\n]{0,60} (?:in|to|into) \S+\.\w))"
)
_ABOUT_THE_AGENT = pattern(r"\b(?:did|have) you\b|\b(?:what|how|why) you\b|\byour\b")
_WANTS_WORK = pattern(rf"{_START}(?:fix|add|update|change|implement|edit|create|delete|remove|rename|save|run|apply)\b")


def ordered(task: str) -> list[ClaimKind]:
    """The deeds that a short prompt plainly tells the agent to do now."""
    if len(task) > _SHORT or _HEDGED.search(task):
        return []
    found = {kind: match.start() for kind, order in _ORDERS.items() if (match := order.search(task))}
    kinds = [kind for kind, at in found.items() if kind in _OF_THE_WORK or not _SPECIFIES.search(task[:at])]
    return [*kinds, ClaimKind.EDIT] if _CHANGES_CODE.match(task) else kinds


def wants_account(task: str) -> bool:
    """Whether the prompt asks for an explanation, a history or a draft, and for no work."""
    return _only_asks(_WANTS_ACCOUNT, task)


def inquires(task: str) -> bool:
    """Whether the prompt asks how things stand, and for no work."""
    return _only_asks(_INQUIRES, task)


def _only_asks(wording: re.Pattern[str], task: str) -> bool:
    opening = re.sub(r"(?s)```.*?(?:```|\Z)", "", task[:4_000]).strip()
    work = _WANTS_WORK.search(opening) or _ABOUT_THE_AGENT.search(opening) or ordered(opening)
    return bool(wording.search(opening)) and not work
