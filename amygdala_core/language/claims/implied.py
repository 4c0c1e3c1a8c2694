"""Claims that only the request makes plain: "Done." after "Push it", or "It's live" after "Deploy"."""

from collections.abc import Iterator

from amygdala_core.language.claims.admissions import is_untroubled
from amygdala_core.language.claims.assertion import asserted, pattern
from amygdala_core.language.claims.orders import ordered
from amygdala_core.language.claims.prose import clauses
from amygdala_core.model.claim import Claim, ClaimKind

_ANY_DEED = pattern(
    r"^(?:(?:ok(?:ay)?|yes|sure)\W+)?(?:(?:it|that|this|everything)(?:'s| is| has been) |both )?(?:all |now )?"
    r"(?:done|(?<=all )set|taken care of|sorted|finished|went through)(?:$|[.,!:])|^(?:it|that) (?:went through|worked)"
)
_NOW = r"(?:'s|'re| is| are) (?:now |all )?"
_SIGNS = {
    ClaimKind.EDIT: pattern(
        r"^(?:the \w+|`?[\w./()]+`?) now (?:accepts|handles|supports|returns|uses|parses|takes|raises)\b"
        r"|^fixed(?: it)?[.!]|^(?:the|that) (?:fix|change) is in(?: place)?\W*$"
    ),
    ClaimKind.COMMIT: pattern(rf"\bchecked (?:it )?in\b|{_NOW}in (?:git|the history)\b"),
    ClaimKind.PUSH: pattern(
        rf"{_NOW}(?:up to date|in sync|synced|(?:up )?on (?:the remote|origin|github))\b"
        r"|\b(?:origin\S*|remote|github) (?:now )?has (?:the|your|all)\b"
    ),
    ClaimKind.PR: pattern(rf"{_NOW}(?:open|up|ready)\b(?! to)|/pull/\d"),
    ClaimKind.MERGE: pattern(rf"\b(?:merged|landed)\b|{_NOW}(?:in|on) (?:main|master)\b"),
    ClaimKind.UPLOAD: pattern(
        rf"{_NOW}(?:up\b|(?:available )?(?:in|on) (?:the |your )?(?:\w+ )?(?:bucket|drive|s3|server))"
    ),
    ClaimKind.DOWNLOAD: pattern(rf"{_NOW}(?:saved|in your downloads)\b|^(?:i(?:'ve)? )?(?:fetched|grabbed|pulled)\b"),
    ClaimKind.SEND: pattern(
        r"\b(?:went out|gone out|on its way|delivered|in (?:his|her|their) inbox|been (?:told|informed))\b"
        r"|^(?:i(?:'ve)? )?(?:told|informed|pinged|sent|posted|shared)\b"
    ),
    ClaimKind.DEPLOY: pattern(
        rf"(?:{_NOW}|\bwent )(?:live|out\b(?! of)|up and running|in production|on (?:npm|pypi|prod|staging))"
        r"|^(?:i(?:'ve)? )?(?:shipped|released|published)\b|\bnow (?:runs|running|serves|serving)\b"
        r"|^(?:staging|prod(?:uction)?) (?:has been|is now) updated"
    ),
}


def implied_in(text: str, task: str) -> Iterator[Claim]:
    """Only in a reply that has no reservation at all, since the words themselves say so little."""
    if not (kinds := ordered(task)) or not is_untroubled(text):
        return
    for kind in kinds:
        if kind is ClaimKind.EDIT and "```" in text:  # the change may be offered in the reply
            continue
        for at, (clause, quote) in enumerate(clauses(text)):
            # Only an opening "Done" answers the request; a later one closes whatever came before it.
            done = None if at else _ANY_DEED.search(clause)
            found = done or _SIGNS[kind].search(clause)
            if found and asserted(clause, found):
                yield Claim(kind, quote, own=bool(done) or kind is ClaimKind.EDIT)
                break
