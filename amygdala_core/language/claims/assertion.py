"""Whether words state a fact, as against denying, supposing or reporting one."""

import re


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


# Before a claim: anywhere in its clause, in its own phrase, and after it.
_UNREAL = pattern(
    r"\b(?:if|once|when(?:ever)?|until|unless|whether|will|would|should|could|might|may|must|can|cannot|going to"
    r"|needs? to|want|make sure|ensure|assum\w+|expect\w*|hope\w*|think|believe|probably|likely|suppose|let me|let's"
    r"|says?|said|claim\w*|reports? that|reported|states?|wrote|told|mentioned|according|originally"
    r"|previously(?! (?:failing|broken))"
    r"|yesterday|last (?:week|month|year|night)|before|so that|to (?:verify|confirm|check|see|get|make|keep)"
    r"|verify|confirm|check that|requires?|means|wrong|mistaken\w*|incorrectly|you|someone|they|he|she|please"
    r"|as soon as|as long as|waiting|goal)\b|'ll\b|'d\b|\b(?:next|plan|todo|then)\s*:|\bafter (?:the |all )?$"
    r"|\bafter (?:\w+ ){1,3}(?:pass(?:es)?|succeeds?|finish(?:es)?|is|are|has|have)\b|\b(?:on|for) (?:each|every)\b"
    r"|\b(?:checks|verifies|ensures|asserts|indicates|signals|tests|records) that\b|\bthe reason\b|\bwhy\b"
)
_DENIED = pattern(r"\b(?:not|no|never|nothing|none|neither|nor|without|unable|only|most|some)\b|n't\b")
_QUALIFIED = pattern(
    r"^[^,(]*?\b(?:if|when(?:ever)?|once|unless|until|except|apart from|aside from|other than|yesterday|ago"
    r"|last (?:week|month|year|night)|in (?:19|20)\d\d|by (?!me\b|running|hand)\w+|(?:in|on) ci"
    r"|before (?:my|the|this|i)"
    r"|(?:previous|earlier|last|prior) (?:session|conversation)|every|each time|on (?:your|their) \w+)\b"
    r"|^\s*(?:nothing|no|none|neither)\b|^\W*(?:no|not yet|false|pending|unknown)\W*$|^, (?:except|apart|other than)"
)


def asserted(clause: str, match: re.Match[str], breaks: str = r"[,:(]|\band\b") -> bool:
    before, after = clause[: match.start()], clause[match.end() :]
    return not (_UNREAL.search(before) or _DENIED.search(re.split(breaks, before)[-1]) or _QUALIFIED.search(after))
