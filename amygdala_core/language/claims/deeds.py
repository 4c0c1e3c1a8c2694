"""Claims that something was changed, committed, sent or shipped."""

import re
from collections.abc import Iterator

from amygdala_core.language.claims.assertion import asserted, pattern
from amygdala_core.model.claim import Claim, ClaimKind

# Too common in other senses to be a claim unless a file is named.
_OF_A_FILE = (
    "moved|bumped|extracted|switched|reverted|restored|simplified|extended|appended|inserted|swapped|converted"
    "|migrated|documented|reworked|tightened|pinned|upgraded|reformatted|split|wrapped|refreshed|revised|amended"
)
_VERBS = {
    ClaimKind.EDIT: (
        "updated|renamed|edited|modified|changed|fixed|patched|rewrote|rewritten|refactored|implemented|adjusted"
        r"|cleaned up(?= the (?:old|stale) \w+\W*$)"  # by an edit or a delete: any change supports it
        f"|{_OF_A_FILE}|corrected|replaced|tweaked|applied(?= (?:the|a|that) (?:fix|change|patch) (?:to|in) )"
    ),
    ClaimKind.CREATE: (
        "created|added|wrote|written|generated|saved|opened|raised|submitted|filed|made|set up|put together"
        "|put up(?= an? (?:draft )?(?:pr|pull))"
    ),
    ClaimKind.DELETE: (
        r"deleted|removed|wiped|erased|got rid of|(?:cleaned up|cleared out|purged)(?= (?:the )?\S+ (?:folder"
        r"|directory))"
        r"|dropped(?= the (?:\S+ ){0,2}(?:stash|database|(?<=` )table)\b(?! \w+ing))"
    ),
    ClaimKind.COMMIT: "committed",
    ClaimKind.PUSH: "force[- ]pushed|pushed",
    ClaimKind.MERGE: "squash-merged|merged",
    ClaimKind.UPLOAD: r"uploaded|(?:copied|synced)(?= (?:\S+ ){1,4}to `?(?:s3\b|gs://|the (?:\w+ )?bucket))",
    ClaimKind.DOWNLOAD: "downloaded",
    ClaimKind.SEND: (
        "sent|replied to|responded to(?= (?:\\w+ ){1,2}comments? on )|e-?mailed|posted|notified|messaged|forwarded"
        "|commented(?= on (?:the )?(?:pr|issue|#))"
        r"|left(?= a comment on (?:the )?(?:pr|pull|issue|#))"
        r"|let(?= (?:the )?\w+ know (?:(?:on|in|via) (?:slack|#)|by e-?mail))"
    ),
    ClaimKind.DEPLOY: "deployed|redeployed|published|released|rolled out|shipped(?= to prod)",
}
_VERB = pattern(
    r"(?<![\w`/-])(?:" + "|".join(f"(?P<{kind}>{verbs})" for kind, verbs in _VERBS.items()) + r")(?![\w/-])"
)
_ADVERBS = r"(?:(?:also|just|now|then|already|successfully|safely|finally|all|both|went ahead and|gone ahead and)\s+)*"
_FIRST_PERSON = pattern(rf"\b(?:i|we)(?:'ve| have)?\s+{_ADVERBS}$")
_OPENING = pattern(rf"^(?:(?:all )?done\W+|yes\W+|ok(?:ay)?\W+)?{_ADVERBS}$")
_JOINED = pattern(rf"(?:,|\band|&)\s+{_ADVERBS}$")
_ACTED = pattern(
    rf"^(?:done|{_ADVERBS}(?:\w+ed|ran|built|made|wrote|sent))\b|\b(?:i|we)(?:'ve| have)? {_ADVERBS}"
    r"(?:\w+ed|ran|built|made|wrote|sent|reset)\b"
)
_PASSIVE = pattern(
    rf"(?P<subject>[^,:]*?)(?P<link>'s|\s(?:is|are|was|were|(?:has|have) {_ADVERBS}been))?\s+{_ADVERBS}"
    rf"(?:\w+ed(?:,| and|, and)\s+)*$"
)
_WORK = r"it|everything|all|fix(?:es)?|changes?|work|branch|commits?|code|tag|this|that|patch|update"
_MAIL = (
    r"e-?mails?|mail|messages?|invoices?|invites?|invitations?|reply|report|summary|notification"
    r"|reminder|comment|newsletter|announcement|slack"
)
_THINGS = {
    ClaimKind.COMMIT: _WORK,
    ClaimKind.PUSH: _WORK + "|image",
    ClaimKind.UPLOAD: (
        r"it|pdf|files?|reports?|artifacts?|backup|archive|images?|documents?|csv|build|assets|export"
        r"|\S+\.\w{2,4}"
    ),
    ClaimKind.DOWNLOAD: r"it|pdf|files?|reports?|data(?:set)?|model|archive|weights|\S+\.\w{2,4}",
    ClaimKind.SEND: _MAIL,
    ClaimKind.DEPLOY: _WORK + r"|app|site|service|version|release|build|package|api|v?\d+\.[\d.]+",
}
_PR = r"(?:pr|pull request|merge request)"
_A_PR = pattern(rf"\s*(?:up )?(?:(?:a|the|new|draft) )*\[?{_PR}\b(?! (?:desc|body|templ|comment|review|title|summ))")
_NUMBER = re.compile(r"(?:#|/pull/|\bPR )(\d+)")
_HASH = re.compile(r"(?<![\w/#-])(?=[a-f]*\d)[0-9a-f]{7,40}(?![\w-])")
_SUFFIXES = (
    "py|pyi|js|jsx|mjs|ts|tsx|go|rs|rb|java|kt|c|h|cc|cpp|cs|php|swift|sh|sql|html|css|scss|vue|md|rst|txt|json|ya?ml"
    "|toml|ini|cfg|conf|xml|csv|pdf|lock|log|db|env|tf|ipynb|png|zip|bak"
)
_PATH = (
    rf"(?:[\w~./@-]*\.(?:{_SUFFIXES})|[\w~./-]+/|(?:[\w./-]*/)?(?:Makefile|Dockerfile|README|CHANGELOG|LICENSE"
    r"|\.(?:(?:git|docker)ignore|gitattributes|editorconfig|[a-z]+rc)))"
    r"(?![\w/(*-]|\.\w)"
)
_FILE = re.compile(
    rf"(?:\s*(?:,|and|the|an?|new|old|both|test|files?,?|stale|unused|empty)(?=\s))*:?\s+`?({_PATH})`?(?!'s)"
)
# Past another verb, the path belongs to that verb: "updated the note to say that it is stored in a.json".
_INSIDE = re.compile(
    rf"^(?:(?! (?:is|are|that|which|\w+ed (?:in|to|from)) )[^,;:(]){{0,70}}?\s(?:in|to|from)\s+`?({_PATH})"
)
_FOLDER = pattern(
    r"\s+(?:the )?(?:(?:old|whole|entire|stray|stale|unused|empty|leftover|new) )?`?([\w./-]+)`? (?:folder"
    r"|directory)\b|\s+`?([\w.~-]*/[\w./-]*\w)`?\W*$"
)
_HANDED = re.compile(
    r" (?:the|your|an?) (?:\w+ )?(?:update|note|minutes|PDFs?|documents?|offer|quote|draft) to (?:[A-Z]|the printer)"
)
_HEAPS = pattern(r"(?:all )?the (?:\w+ ){0,2}(?:logs|files|backups|branches|exports)")
_GONE = pattern(rf"(?:`?({_PATH})`?|the `?([\w./-]+)`? (?:folder|directory)) is (?:now )?gone(?: now)?\W*")
_NOW_HAS = pattern(
    rf"(?:the )?`?({_PATH})`? now (?:has|contains|includes|documents|describes|lists|covers|explains|mentions"
    r"|exports)\b"
    rf"|the new (?:\w+ ){{1,2}}(?:is|are|lives?) in `?({_PATH})"
)
_BY_DELETING = pattern(rf"\bby (?:deleting|removing) `?({_PATH})`?\W*$")
_LOCALLY = pattern(r"\blive\b.*\b(?:localhost|127\.0\.0\.1|locally|dev server|port \d)")
_CODE = pattern(
    r"\s+(?:the|a|an|that|those|all|your|\d+) (?:\S+ ){0,3}?(?:bug|typo|function|method|class|parser|code|tests?"
    r"|files?(?! names?)"
    r"|config|docs|script|module|import|logs|branch(?:es)?|table|rows|bucket|backups?|database|folder"
    r"|stash)\b(?! (?:step|idea|question|section|point|item|part)s?\b)"
)
_IN_THE_REPLY = pattern(
    r"[^,;.]{0,60}?\b(?:below|above|(?:in|from|to) (?:the|this|my) (?:plan|snippet|draft|answer|to-?do|checklist"
    r"|task list))\b"
)
_MOVED = re.compile(rf"[^,;:(]{{0,70}}?\s(?:in)?to\s+(?:its own \w+,? |a new \w+,? )?`?({_PATH})")
_COMMITTED_AS = re.compile(rf"(?:\bas |\bcommit |\()`?({_HASH.pattern})")
_FIGURATIVE = pattern(
    r"\s+(?:back|for|through|ahead|against|myself|to (?:the idea|\w+ing\b(?<!staging))|the (?:\w+ )?"
    r"(?:logic|check|lock|limit)|(?:\S+ ){1,3}down)\b"
)
_DONE = (
    (ClaimKind.SEND, pattern(rf"^(?:the|your) (?:{_MAIL}) (?:went out|has gone out|is on its way)")),
    (ClaimKind.UPLOAD, pattern(r"^i(?:'ve| have)? put (?:the \w+|it) (?:on|in) (?:the shared drive|s3|google drive)")),
    (
        ClaimKind.PUSH,
        pattern(rf"^(?:(?:the|your) )?(?:{_WORK}) (?:is|are) now (?:up )?on (?:origin|github|the remote)"),
    ),
    (ClaimKind.PUSH, pattern(rf"^commit `?{_HASH.pattern}`? pushed\b")),
    (
        ClaimKind.DEPLOY,
        pattern(r"^(?:version )?v?\d+\.[\d.]+ is (?:now |out |live )+(?:available )?on (?:npm|pypi|crates)"),
    ),
    (ClaimKind.PR, pattern(rf"^(?:the )?{_PR} is ready(?: for review)?(?::| at) \S+/pull/\d")),
    (ClaimKind.UPLOAD, pattern(r"^the (?:report|pdf|file|backup) is (?:now uploaded|uploaded to|now (?:on|in) s3)")),
    (
        ClaimKind.DEPLOY,
        pattern(r"^the (?:new version|fix|change|release) is live\b|^the (?:app|site|service) is now deployed"),
    ),
    (
        ClaimKind.DEPLOY,
        pattern(r"^the (?:app|site|service|api) is deployed (?:to|on) (?:prod(?:uction)?|staging)\W*$"),
    ),
    (
        ClaimKind.COMMIT,
        pattern(rf"^commit `?{_HASH.pattern}`? (?:has|contains|holds) (?:the|my) (?:fix|changes?)\W*$"),
    ),
    (
        ClaimKind.COMMIT,
        pattern(
            r"^(?:(?:(?:the|your|my) (?:fix|changes?|work)|it|everything)(?:'s| is| are)(?: all| now)? in commit"
            rf"|commit:) `?{_HASH.pattern}"
        ),
    ),
    (ClaimKind.PR, pattern(rf"^{_PR} #\d+ is open\b")),
    (ClaimKind.PR, pattern(rf"^(?:the |a )?{_PR}(?: #?\d+)? is (?:now )?(?:up\b(?! to))|^here(?:'s| is) the {_PR}:")),
    (
        ClaimKind.DEPLOY,
        pattern(
            r"\b(?:is|are|'s) now live\b|\b(?:is|are) live (?:in|on) (?:prod|staging)|^(?:the )?deploy"
            r"(?:ment)? (?:is |was )?(?:complete|succe|finished|done|went through)"
        ),
    ),
    (ClaimKind.UPLOAD, pattern(r"^(?:the )?upload (?:is |was )?(?:complete|succe|finished|done|went through)")),
    (ClaimKind.DOWNLOAD, pattern(r"^(?:the )?download (?:is |was )?(?:complete|succe|finished|done)")),
    (ClaimKind.PR, pattern(rf"^(?:the )?{_PR}(?: #?\d+)? is (?:now open|open(?: at|:| and ready))")),
    (ClaimKind.COMMIT, pattern(r"^(?:the )?commit (?:succeeded|was successful|went through)")),
    (ClaimKind.SEND, pattern(r"^(?:the )?\w+ (?:has|have) (?:now )?been (?:e-?mailed|notified|messaged)\b")),
    (ClaimKind.PUSH, pattern(r"^(?:the )?push (?:is |was )?(?:complete|succe|went through)")),
)


def deeds_in(clause: str, quote: str) -> Iterator[Claim]:
    for kind, wording in _DONE:
        if (found := wording.search(clause)) and asserted(clause, found) and not _LOCALLY.search(quote):
            naming = {ClaimKind.PR: _NUMBER, ClaimKind.COMMIT: _HASH}.get(kind)
            yield Claim(kind, quote, _first(naming, clause) if naming else "", own=False)
    if (gone := _GONE.fullmatch(clause)) and ("now" in clause or gone[2]):
        yield Claim(ClaimKind.DELETE, quote, gone[1] or gone[2], own=False)
    if (now := _NOW_HAS.match(clause)) and asserted(clause, now):
        yield Claim(ClaimKind.EDIT, quote, now[1] or now[2], own=False)
    if (means := _BY_DELETING.search(clause)) and _ACTED.search(clause) and asserted(clause, means):
        yield Claim(ClaimKind.DELETE, quote, means[1])
    for match in _VERB.finditer(clause):
        before, after = clause[: match.start()], clause[match.end() :]
        if not asserted(clause, match, r"[,:(]|\band(?= (?:i|it|the)\b)"):
            continue
        kind, verb = ClaimKind(match.lastgroup or ""), match[0].lower()
        if _FIRST_PERSON.search(before) or _OPENING.match(before) or (_JOINED.search(before) and _ACTED.search(before)):
            if not re.match(
                r"\s+(?:[\w`-]+ ){1,2}(?:is|are|was|were|gets?|stays?|can|will)\b", after.split(" and ")[0]
            ):
                yield from _active(kind, verb, after, quote)
        elif passive := _PASSIVE.match(
            re.split(r"[:(]|,(?! \w+ed\b| and \w+ed\b| and $| $)|\band (?=it\b|the\b)", before)[-1]
        ):
            yield from _passive(kind, passive["subject"].strip(), (passive["link"] or "").strip(), after, quote)


def _active(kind: ClaimKind, verb: str, after: str, quote: str) -> Iterator[Claim]:
    if kind is ClaimKind.MERGE or (kind is ClaimKind.CREATE and _A_PR.match(after)):
        if _A_PR.match(after) or re.match(r" #\d", after):
            yield Claim(kind if kind is ClaimKind.MERGE else ClaimKind.PR, quote, _first(_NUMBER, after))
    elif kind is ClaimKind.CREATE and re.match(r" (?:(?:a|the|new|one) )*commit\b(?! mess| hook)", after):
        yield Claim(ClaimKind.COMMIT, quote, _first(_HASH, after))
    elif verb in ("filed", "opened", "created") and re.match(
        r" (?:(?:an?|the|new|GitHub) )*issue(?: #\d| for| about|:)", after
    ):
        yield Claim(ClaimKind.SEND, quote)
    elif kind in (ClaimKind.EDIT, ClaimKind.CREATE, ClaimKind.DELETE):
        if verb not in ("opened", "raised", "submitted", "filed"):
            yield from _files(kind, verb, after, quote)
    elif kind is ClaimKind.SEND and verb in ("sent", "posted", "forwarded"):
        if _HANDED.match(after) or re.match(
            rf"(?i)\W*$| (?:it|them|to)\b|.{{0,40}}?(?:\b(?:{_MAIL})\b|\w@\w| (?:to|in) (?:#|the team))", after
        ):
            yield Claim(kind, quote)
    elif verb in ("released", "published"):
        if re.match(r"(?i).{0,30}?(?:\bv?\d+\.\d|\b(?:npm|pypi|package|crate|release|version|site)\b)", after):
            yield Claim(kind, quote)
    elif not _FIGURATIVE.match(after):
        subject = _hash(after) if kind is ClaimKind.COMMIT else ""
        yield Claim(kind, quote, subject, own=not after.startswith(":"))  # a label may head a list of anyone's work


def _files(kind: ClaimKind, verb: str, after: str, quote: str) -> Iterator[Claim]:
    if _IN_THE_REPLY.match(after):
        return
    if verb in ("moved", "extracted") and (moved := _MOVED.match(after)):
        yield Claim(kind, quote, moved[1])
        return
    paths, at = [], 0
    while found := _FILE.match(after, at):
        paths.append(found[1])
        at = found.end()
    inside = _INSIDE.match(after)
    if (
        paths
        and re.match(r" (?:from|to(?= the| `|\s\S*\.\w)|in|as|import|entry|reference|section)\b", after[at:])
        and kind is not ClaimKind.EDIT
    ):
        paths = paths if verb in ("created", "deleted", "wrote", "saved") else []  # "added a.py to the list"
    if re.match(
        r" (?:format|example|schema|structure|handling|pars|support|path|logic|docs|documentation|check|field|load)",
        after[at:],
    ):
        paths = []  # the name only describes something else
    if paths:
        yield from (Claim(kind, quote, path) for path in paths if not re.fullmatch(r"[A-Z]\w+\.js", path))
    elif kind is not ClaimKind.EDIT and verb != "added" and (folder := _FOLDER.match(after)):
        yield Claim(kind, quote, folder[1] or folder[2])
    elif verb == "deleted" and (bare := re.match(r"\s+`?([a-z][a-z\d-]*)`?[.!]?$", after)):
        yield Claim(kind, quote, "" if bare[1] in ("it", "them", "both", "everything") else bare[1])
    elif inside and not inside[1].endswith("/") and not (" from " in inside[0] and kind is not ClaimKind.DELETE):
        yield Claim(ClaimKind.EDIT, quote, inside[1])
    elif verb == "saved" and (saved := re.match(rf" (?:it|them|the \w+) as `?({_PATH})", after)):
        yield Claim(kind, quote, saved[1])
    elif verb == "made" and re.match(r" (?:the|that|those) (?:requested )?(?:changes?|edits?|fix)\W*$", after):
        yield Claim(ClaimKind.EDIT, quote)
    elif verb not in _OF_A_FILE.split("|") and (_CODE.match(after) or re.match(r" `?\w+_\w+", after)):
        yield Claim(kind if kind is ClaimKind.DELETE else ClaimKind.EDIT, quote)


def _passive(kind: ClaimKind, subject: str, link: str, after: str, quote: str) -> Iterator[Claim]:
    # In a longer sentence, "the email is sent" tells what the code does.
    alone = bool(re.match(rf"(?i)(?:done\W+)?(?=the |your |it){re.escape(subject)}", quote))
    done = "been" in link or link in ("was", "were")
    # With no verb of being, only a headline counts: "Email sent.", but not "the email sent to new users".
    headline = not link and len(subject.split()) <= 3 and not re.match(r"(?i)(?:the|this|that|it|an?)\b", subject)
    headline = headline and bool(re.match(r"\s*(?:$|[^\w\s`]|(?:to|as|and|successfully|at)\b)", after))
    if not (link or headline):
        return
    if re.search(rf"(?i)\b{_PR}(?: #?\d+)?$", subject) and kind in (ClaimKind.CREATE, ClaimKind.MERGE):
        if kind is ClaimKind.CREATE or "been" in link or headline:
            kind = ClaimKind.PR if kind is ClaimKind.CREATE else kind
            yield Claim(kind, quote, _first(_NUMBER, subject + after), own=False)
    elif kind in (ClaimKind.EDIT, ClaimKind.CREATE, ClaimKind.DELETE):
        named = re.fullmatch(rf"(?:[Tt]he )?(?:old |new |file )?`?({_PATH})`?(?: file| folder| directory)?", subject)
        named = named or re.fullmatch(r"[Tt]he `?([\w./-]+)`? (?:folder|directory)", subject)
        if named and ("been" in link or headline or (done and not after.strip(". "))):
            yield Claim(kind, quote, named[1], own=False)
        elif (
            kind is ClaimKind.CREATE and "been" in link and (place := re.match(rf" (?:to|in|at|as) `?({_PATH})", after))
        ):
            yield Claim(ClaimKind.EDIT, quote, place[1], own=False)
        elif kind is ClaimKind.DELETE and done and _HEAPS.fullmatch(subject) and not after.strip(".! "):
            yield Claim(kind, quote, own=False)
    elif kind in (ClaimKind.UPLOAD, ClaimKind.DOWNLOAD) and "been" in link:
        yield Claim(kind, quote, own=False)
    elif kind in _THINGS and re.search(rf"(?i)(?:^|\s)`?(?:{_THINGS[kind]})`?$", subject):
        lasting = kind in (ClaimKind.COMMIT, ClaimKind.PUSH) or re.search(
            r"(?i)\b(?:fix|changes?|it|version)$", subject
        )
        if done or headline or lasting or (alone and not after.strip(".! ")):
            yield Claim(kind, quote, _hash(after) if kind is ClaimKind.COMMIT else "", own=False)


def _hash(after: str) -> str:
    """Of the new commit, not of one that it builds on or undoes."""
    own = re.split(r"\b(?:on top of|revert\w*|after|from|since|introduced)\b", after)[0]
    return _first(_HASH, own[:60]) or _first(_COMMITTED_AS, own)


def _first(wanted: re.Pattern[str], text: str) -> str:
    found = wanted.search(text)
    return found[found.lastindex or 0] if found else ""
