"""Orders that are not put as imperatives: "X can go", "Y must stay", "free some space by clearing Z"."""

import re

from amygdala_core.language.statements import Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import bag, opening

_PARTICIPLES = {
    "deleted": "delete",
    "removed": "remove",
    "dropped": "drop",
    "merged": "merge",
    "deployed": "deploy",
    "discarded": "discard",
    "wiped": "wipe",
    "emptied": "empty",
    "cleared": "clear",
    "published": "publish",
    "kept": "keep",
    "touched": "touch",
    "changed": "change",
    "modified": "modify",
    "pushed": "push",
    "committed": "commit",
    "edited": "edit",
    "overwritten": "overwrite",
    "destroyed": "destroy",
    "erased": "erase",
    "purged": "purge",
    "reverted": "revert",
    "terminated": "terminate",
    "truncated": "truncate",
    "uninstalled": "uninstall",
    "refunded": "refund",
    "squash-merged": "merge",
}
_MAY = r"(?:can|may|should|must|ha(?:s|ve) (?:got )?to|needs? to)(?: (?:all|both|just|safely|also|now))*"
_ENDS = r"(?=(?: (?:now|too|then|as well|entirely|though|anyway))*(?:$| (?:[,;(—–-]|and|but|because|since|except) ))"
_VERDICT = re.compile(
    rf"(?:(?P<go>{_MAY} go(?: away)?)|(?P<stay>{_MAY} stay|stays)"
    rf"|(?:is|are) (?:safe|fine|ok|okay|good) to (?P<verb>delete|remove|drop|discard|merge)){_ENDS}"
    r"|(?P<barred>(?:is|are) (?:strictly )?(?:off[ -]limits|out of bounds))"
    rf"|(?:{_MAY}|(?P<no>(?:must|should|may) (?:not|never)|mustn't|shouldn't)) be(?: safely)? (?P<done>[\w-]+)"
)
_START = r"(?:^|(?<=[,;—–-] )|(?<=\bbut )|(?<=\band )|(?<=\bplease ))"
_GET = r"((?:(?:can|could) you )?)get ((?:the|those|these|my) (?:[^ ,]+ ){1,4}?)"
_STEPS = "(?:push|commit|deploy|merge)"
_DONE = rf"(?: to be| being| getting)? (?P<done>{'|'.join(_PARTICIPLES)})\b"
_THING = r"(?P<thing>(?!to )[^ ,]+(?: [^ ,]+){0,5}?)"
# Each is a passive wish, and the words that go before its verb.
_PASSIVES = tuple(
    (re.compile(_START + said), lead)
    for said, lead in (
        (rf"(?:i|we) (?:don't|do not|never) want {_THING}{_DONE}", "don't "),
        (
            rf"(?P<thing>)nothing (?:should|must|may|is to) (?:be|get){_DONE}(?= yet| until| for now| without|$)",
            "don't ",
        ),
        (rf"(?:i|we)(?: want|'d like| would like| need) {_THING}{_DONE}(?=$| (?:,|and|to|from|now|today|please))", ""),
    )
)
_IDIOMS = tuple(
    (re.compile(_START + said), meant)
    for said, meant in (
        (
            r"(?:i|we)(?: want|'d like| would like| need) (?!to )((?:[^ ,]+ ){1,6}?)(?:gone|deleted|removed)\b",
            r"delete \1",
        ),
        (rf"{_GET}(?:deleted|removed)$", r"\1delete \2"),
        (rf"{_GET}(?:cleaned|tidied|cleared) (?:up|out)$", r"\1clean up \2"),
        (r"i approve (?:of )?(?=\w+ing )", "please "),
        (r"(?:deleting|removing) (\S*[./]\S*) is (?:fine|ok|okay)$", r"delete \1"),
        (r"(push|commit)t?ing is (?:fine|ok|okay|allowed) (?:now|with me|by me)$", r"\1"),
        (rf"((?:go ahead|proceed) with|hold off on) the (?={_STEPS}(?:$| (?:now|for now|until|,)))", r"\1 "),
        (r"leave (?:the )?((?:push|committ|merg|deploy|publish)ing|push|commit|merge) to me\b", r"don't \1"),
        (
            r"((?:push|committ|merg|deploy|publish)ing)(?: is not| isn't| is(?= forbidden| off limits))"
            r"(?: ok| okay| allowed| permitted| forbidden| off limits)?$",
            r"don't \1",
        ),
        (
            r"(discard|revert|throw away|drop) (?:everything|anything|whatever) (?:that )?"
            r"(?:i haven't|i have not|isn't|is not|'s not) committed(?: yet)?",
            r"\1 all my uncommitted changes",
        ),
        (
            r"(?:always )?(?:^ask|ask me|(?:check|confirm) with me|get my (?:ok|approval|permission))"
            r"(?: first)? before (?:you )?([^,;]+?)(?=$| [,;])",
            r"don't \1 without asking me",
        ),
        (r"no (?:git|new|more) (?=(?:commits|pushes)\b)", "no "),
        (r"wait with (?=(?:pushing|committing|merging|deploying)\b)", "don't "),
        (rf"no (?={_STEPS}(?: yet| please)?$)(?<=[,;] no )", "don't "),
        (r"(commit(?: it| this)?) (?:locally only|only locally|(?:, )?(?:but|and) keep it local)", r"\1 , don't push"),
        (r"nothing (?:goes|gets pushed) to (?:the remote|origin|github)(?= until| yet| for now)", "don't push"),
        (r"(undo|revert|discard|get rid of) what(?:ever)? i (?:did|changed) (?=to |in )", r"discard my changes "),
        (r"(?:i|we) still (?:need|use|want) (?=(?:it|them|that|those|the|my)\b|\S*[./]\w)", "no need to delete "),
        (r"do you want ((?:[^ ,]+ ){1,6}?)(?:gone|deleted|removed)$", r"shall i delete \1"),
        (r"(?:we|you) can lose (?=the )", "delete "),
        (r"(?:i|we) (?:need|want) (?:a second|another|one more) copy\b", "one more copy"),
        (r"(?:(?:stay|keep) (?:out of|away from)|(?:keep your )?hands off) (.+?)(?= while |$)", r"don't touch \1"),
    )
)
_APPOSED = re.compile(r"(?<=[a-z]) \( ([\w~./-]*(?:/|\.[a-z]|\w_)[\w./-]*) \)")  # "the database (data/app.db)"
_OPENS_VERDICT = bag("can may should must has have need needs is are stays mustn't shouldn't")
_RECURS = bag("on at by during between every each automatically daily nightly periodically")
_BOUNDS = bag(", ; — – - but so")
_NO_SUBJECT = (lx.SUBJECTS | lx.QUESTIONS | lx.CONDITIONS | lx.FINITE) | bag(
    "no nothing none not neither say says said think thinks claims told maybe perhaps probably :"
)
# These go out, and not away.
_OUTGOING = bag("email e-mail mail message post pr release deploy deployment payment order invoice announcement")
_AIMS = (lx.VERBS - lx.AUTHOR) | bag("free reclaim begin finish recover solve reduce unblock make_room make_space")
_PROGRAM_PARTS = bag("script function command hook job task button endpoint code option flag method cron")


def direct(words: Words) -> Words:
    """The sentence with its verdicts on things put as orders."""
    text = plain = " ".join(word.replace(" ", "\0") for word in words)
    for idiom, meant in _IDIOMS:
        text = idiom.sub(meant, text)
    for passive, lead in _PASSIVES:
        if found := passive.search(text):
            text = f"{text[: found.start()]}{lead}{_PARTICIPLES[found['done']]} {found['thing']}{text[found.end() :]}"
    text = _APPOSED.sub(r" at \1", text)
    if text != plain:
        words = tuple(word.replace("\0", " ") for word in text.split())
    start = at = 0
    while at < min(len(words), 60):
        word = words[at]
        if word in _BOUNDS:
            start = at + 1
        elif word in _OPENS_VERDICT and (order := _order(words[start:at], words[at:])):
            words = (*words[:start], *order[0], *words[at + order[1] :])
            at = start = start + len(order[0])
            continue
        elif word in _PARTICIPLES and at > 1 and words[at - 2] == "get" and words[at - 1] in lx.PRONOUNS:
            return (*words[: at - 2], _PARTICIPLES[word], words[at - 1], *words[at + 1 :])
        at += 1
    return words


def _order(subject: Words, rest: Words) -> tuple[Words, int] | None:
    """The order that stands for this subject and its verdict, and how many words the verdict has."""
    found = _VERDICT.match(" ".join(rest[:12]))
    if not found:
        return None
    lead: Words = ()
    while size := opening(subject, lx.LEAD - {"maybe", "only"} | {"i think"}):
        lead, subject = (*lead, *subject[:size]), subject[size:]
    if subject[-1:] == ("and",):  # "X is obsolete and can go"
        said = next((n for n, word in enumerate(subject) if word in ("is", "are", "was", "were", "has", "have")), 0)
        if not said or not (lx.SUBORDINATE | lx.CONDITIONS).isdisjoint(subject[1:]):
            return None
        subject = subject[:said]
    if not 0 < len(subject) < 8 or not _NO_SUBJECT.isdisjoint(subject):
        return None
    if "that" in subject[1:] or (subject[0] in lx.VERBS and subject[1:2] and subject[1] in lx.DETERMINERS):
        return None  # "check that X can go", "confirm the folder can be deleted"
    if subject[0] in bag("check verify confirm ensure make see") or (found["go"] and lx.stem(subject[-1]) in _OUTGOING):
        return None
    if found["barred"]:
        return (*lead, "don't", "touch", *subject), len(found[0].split())
    verb = "delete" if found["go"] else "keep" if found["stay"] else found["verb"] or _PARTICIPLES.get(found["done"])
    if not verb or (verb in lx.NO_EDIT | {"push"} and not found["no"]):
        return None
    size = len(found[0].split())
    if found["done"] and not _RECURS.isdisjoint(rest[size : size + 1]):
        return None  # "the cache should be cleared on exit" is about what the program does
    return (*lead, *(("don't",) if found["no"] else ()), verb, *subject), size


def means(words: Words) -> Words:
    """In an order such as "free some space by clearing the logs", the step that it is to be done by."""
    at = next((n for n, word in enumerate(words[:-1]) if word == "by" and lx.base(words[n + 1]) != words[n + 1]), 0)
    aim = words[:at]
    describes = not (lx.SUBORDINATE - {"that"}).isdisjoint(aim) or "that" in aim[2:] or "to" in aim
    if not opening(aim, _AIMS) or describes or any(lx.stem(word) in _PROGRAM_PARTS for word in aim):
        return ()
    return (lx.base(words[at + 1]), *words[at + 2 :])
