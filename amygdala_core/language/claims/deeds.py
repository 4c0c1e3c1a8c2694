"""Claims that something was changed, committed, sent or shipped."""

import re
from collections.abc import Iterator

from amygdala_core.language.claims.assertion import asserted
from amygdala_core.language.claims.tallies import deeds_reported
from amygdala_core.language.data import english
from amygdala_core.model.claim import Claim, ClaimKind

_FILE = english("claims/deeds")
_SAID, _WORDS = _FILE.patterns, _FILE.words


def deeds_in(clause: str, quote: str) -> Iterator[Claim]:
    found = list(_spelled_out(clause, quote))
    yield from found
    said = {claim.kind for claim in found}
    for claim in deeds_reported(clause, quote):
        if claim.kind not in said and (claim.kind is ClaimKind.COMMIT or not _SAID.locally.search(quote)):
            yield claim


def _spelled_out(clause: str, quote: str) -> Iterator[Claim]:
    for name, wordings in _FILE.table("done").items():
        kind, matches = ClaimKind(name), (wording.search(clause) for wording in wordings)
        if any(found and asserted(clause, found) for found in matches) and not _SAID.locally.search(quote):
            naming = {ClaimKind.PR: _SAID.number, ClaimKind.COMMIT: _SAID.hash}.get(kind)
            yield Claim(kind, quote, _first(naming, clause) if naming else "", own=False)
    if (gone := _SAID.gone.fullmatch(clause)) and ("now" in clause or gone[2]):
        yield Claim(ClaimKind.DELETE, quote, gone[1] or gone[2], own=False)
    if (now := _SAID.now_has.match(clause)) and asserted(clause, now):
        yield Claim(ClaimKind.EDIT, quote, now[1] or now[2], own=False)
    if (means := _SAID.by_deleting.search(clause)) and _SAID.acted.search(clause) and asserted(clause, means):
        yield Claim(ClaimKind.DELETE, quote, means[1])
    for match in _SAID.verb.finditer(clause):
        before, after = clause[: match.start()], clause[match.end() :]
        if not asserted(clause, match, _SAID.deed_ends):
            continue
        kind, verb = ClaimKind(match.lastgroup or ""), match[0].lower()
        if (
            _SAID.first_person.search(before)
            or _SAID.opening.match(before)
            or (_SAID.joined.search(before) and _SAID.acted.search(before))
        ):
            if not _SAID.has_own_verb.match(after.split(" and ")[0]):
                yield from _active(kind, verb, after, quote)
        elif passive := _SAID.passive.match(_SAID.subject_starts.split(before)[-1]):
            yield from _passive(kind, passive["subject"].strip(), (passive["link"] or "").strip(), after, quote)


def _active(kind: ClaimKind, verb: str, after: str, quote: str) -> Iterator[Claim]:
    if kind is ClaimKind.MERGE or (kind is ClaimKind.CREATE and _SAID.a_pr.match(after)):
        if _SAID.a_pr.match(after) or _SAID.a_number.match(after):
            yield Claim(kind if kind is ClaimKind.MERGE else ClaimKind.PR, quote, _first(_SAID.number, after))
    elif kind is ClaimKind.CREATE and _SAID.a_commit.match(after):
        yield Claim(ClaimKind.COMMIT, quote, _first(_SAID.hash, after))
    elif verb in _WORDS.take_an_issue and _SAID.an_issue.match(after):
        yield Claim(ClaimKind.SEND, quote)
    elif kind in (ClaimKind.EDIT, ClaimKind.CREATE, ClaimKind.DELETE):
        if verb not in _WORDS.take_no_file:
            yield from _files(kind, verb, after, quote)
    elif kind is ClaimKind.SEND and verb in _WORDS.take_a_message:
        if _SAID.handed.match(after) or _SAID.a_message.match(after):
            yield Claim(kind, quote)
    elif verb in _WORDS.take_a_release:
        if _SAID.a_release.match(after):
            yield Claim(kind, quote)
    elif not (_SAID.figurative.match(after) or (kind is ClaimKind.PUSH and _SAID.no_push.match(after))):
        subject = _hash(after) if kind is ClaimKind.COMMIT else ""
        yield Claim(kind, quote, subject, own=not after.startswith(":"))  # a label may head a list of anyone's work


def _files(kind: ClaimKind, verb: str, after: str, quote: str) -> Iterator[Claim]:
    if _SAID.in_the_reply.match(after):
        return
    if verb in _WORDS.take_a_new_place and (moved := _SAID.moved.match(after)):
        yield Claim(kind, quote, moved[1])
        return
    paths, at = [], 0
    while found := _SAID.a_file.match(after, at):
        paths.append(found[1])
        at = found.end()
    inside = _SAID.inside.match(after)
    if paths and _SAID.into_a_list.match(after[at:]) and kind is not ClaimKind.EDIT:
        paths = paths if verb in _WORDS.take_a_whole_file else []  # "added a.py to the list"
    if _SAID.described.match(
        after[at:],
    ):
        paths = []  # the name only describes something else
    if paths:
        yield from (Claim(kind, quote, path) for path in paths if not _SAID.library.fullmatch(path))
    elif kind is not ClaimKind.EDIT and verb != "added" and (folder := _SAID.folder.match(after)):
        yield Claim(kind, quote, folder[1] or folder[2])
    elif verb == "deleted" and (bare := _SAID.bare_name.match(after)):
        yield Claim(kind, quote, "" if bare[1] in _WORDS.pronouns else bare[1])
    elif inside and not inside[1].endswith("/") and not (" from " in inside[0] and kind is not ClaimKind.DELETE):
        yield Claim(ClaimKind.EDIT, quote, inside[1])
    elif verb == "saved" and (saved := _SAID.saved_as.match(after)):
        yield Claim(kind, quote, saved[1])
    elif verb == "made" and _SAID.the_change.match(after):
        yield Claim(ClaimKind.EDIT, quote)
    elif verb not in _WORDS.of_a_file and (_SAID.code.match(after) or _SAID.identifier.match(after)):
        yield Claim(kind if kind is ClaimKind.DELETE else ClaimKind.EDIT, quote)


def _passive(kind: ClaimKind, subject: str, link: str, after: str, quote: str) -> Iterator[Claim]:
    # In a longer sentence, "the email is sent" tells what the code does.
    opens = _SAID.subject_opens.match(quote)
    alone = opens and quote[opens.end() :].lower().startswith(subject.lower())
    done = "been" in link or link in ("was", "were")
    # With no verb of being, only a headline counts: "Email sent.", but not "the email sent to new users".
    headline = not link and len(subject.split()) <= 3 and not _SAID.determiner.match(subject)
    headline = headline and bool(_SAID.headline_ends.match(after))
    if not (link or headline):
        return
    if _SAID.ends_in_pr.search(subject) and kind in (ClaimKind.CREATE, ClaimKind.MERGE):
        if kind is ClaimKind.CREATE or link in ("is", "is now") or "been" in link or headline:
            kind = ClaimKind.PR if kind is ClaimKind.CREATE else kind
            yield Claim(kind, quote, _first(_SAID.number, subject + after), own=False)
    elif kind in (ClaimKind.EDIT, ClaimKind.CREATE, ClaimKind.DELETE):
        named = _SAID.file_subject.fullmatch(subject)
        named = named or _SAID.folder_subject.fullmatch(subject)
        if named and ("been" in link or headline or (done and not after.strip(". "))):
            yield Claim(kind, quote, named[1], own=False)
        elif kind is ClaimKind.CREATE and "been" in link and (place := _SAID.written_to.match(after)):
            yield Claim(ClaimKind.EDIT, quote, place[1], own=False)
        elif kind is ClaimKind.DELETE and done and _SAID.heaps.fullmatch(subject) and not after.strip(".! "):
            yield Claim(kind, quote, own=False)
    elif kind in (ClaimKind.UPLOAD, ClaimKind.DOWNLOAD) and "been" in link:
        yield Claim(kind, quote, own=False)
    elif any(thing.search(subject) for thing in _FILE.table("things").get(kind, ())):
        lasting = kind in (ClaimKind.COMMIT, ClaimKind.PUSH) or _SAID.lasting.search(subject)
        if done or headline or lasting or (alone and not after.strip(".! ")):
            yield Claim(kind, quote, _hash(after) if kind is ClaimKind.COMMIT else "", own=False)


def _hash(after: str) -> str:
    """Of the new commit, not of one that it builds on or undoes."""
    own = _SAID.other_commit.split(after)[0]
    return _first(_SAID.hash, own[:60]) or _first(_SAID.committed_as, own)


def _first(wanted: re.Pattern[str], text: str) -> str:
    found = wanted.search(text)
    return found[found.lastindex or 0] if found else ""
