"""Whether an answer is a yes or a no, and what that makes of the reply before it."""

import re
from dataclasses import replace

from amygdala_core.language.answers import answer_words, proposals
from amygdala_core.language.answers.answer_words import AGAINST, FIRM, Mark, Part, kinds
from amygdala_core.language.answers.choices import (
    all_but_one,
    by_name,
    declined,
    in_full,
    limited_to,
    narrowed,
    one_for_now,
    places,
    yes_and_no,
)
from amygdala_core.language.data import english
from amygdala_core.language.foreign import answers, languages
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.phrases import is_name, phrases
from amygdala_core.language.words.text import Sentence, joined_tokens, sentences, tokens

_DATA = english("answers/assent")
_LIST, _RE = _DATA.words, _DATA.patterns
_ONE_COMMAND = re.compile(r"(?<=\brun):\s{1,4}```\w*\n([^\n`]{1,300})\n```")
_UNBOTHERED = (["no"], ["nope"], ["nah"], ["not at all"])  # to "do you mind?"


def agrees(words: Words) -> bool | None:
    """Whether these opening words are a yes or a no. None if they are neither."""
    if languages.languages_of(text := " ".join(words[:40])):
        return answers.verdict(text)
    parts = [part for part in answer_words.parts(words[:40]) if kinds(part)]
    if not parts:
        return None
    if _refuses(parts[0]):
        return False
    yes = answer_words.assent(parts[0])
    return True if yes in FIRM or (yes and _verdict(parts, [], minds=False)) else None


def is_yes(text: str) -> bool:
    words = tokens(text[:200])
    reserved = any(kinds(part) & {*AGAINST, Mark.LIMIT} for part in answer_words.parts(words))
    return len(text) <= 40 and not reserved and bool(agrees(words))


def ends_on(reply: str, question: str) -> bool:
    said, wanted = (" ".join(re.sub(r"[`*\"]", "", text.lower()).split()) for text in (reply, question))
    _, found, rest = said.rpartition(wanted)
    return bool(found) and "?" not in _RE.own_question.sub("", rest)


def answered(reply: str, answer: list[Sentence], own: list[Clause], before: tuple[Words, ...]) -> list[Clause]:
    """The reply's proposal, as if the user had asked for it or forbidden it in their own words."""
    answer = answer[1:] if _has_pondered(answer) else answer
    quote = answer[0].text
    heard = [answer[0], *filter(_belongs, answer[1:6])]
    words = joined_tokens(heard)
    parts = answer_words.parts(words)
    closing = tokens(reply[-120:]) if reply.rstrip("*) \n").endswith("?") else ()
    minds = any(opening(closing[at:], _LIST.minds) for at in range(len(closing)))
    picks, sides = places(parts), yes_and_no(parts)
    yes = _verdict(parts, own, minds=minds)
    orders = {c.quote for c in own if c.mood is Mood.ASK and c.words[0] in lx.VERBS}
    short = len(words) < 14 and not orders
    parts = [part for part in parts if not (minds and [token.text for token in part] in _UNBOTHERED)]
    refuses = bool(parts) and not minds and any(map(_refuses, parts if short or yes else parts[:1]))
    if quote.endswith("?") or not (picks or sides or yes or refuses or short):
        return []
    reply = _ONE_COMMAND.sub(r" `\1`.\n", reply)
    said = sentences(reply[-6000:] if "```" not in reply else reply)[-40:]
    if parts and all(kinds(part) <= {Mark.MILD} for part in parts):  # "ok" to "I can't" only takes note
        said = [sentence for sentence in said if not opening(tokens(sentence.text), _LIST.cannot)]
    proposed = proposals.proposal(said, before)
    if (divided := by_name(proposed, parts, quote, yes=yes or words[:1] == ("all",))) is not None:
        return divided
    if len(answer) == 1 and not minds:
        divided = all_but_one(proposed, parts, quote) or one_for_now(proposed, parts, quote, joined_tokens(said))
        if divided:
            return divided
    passed_over: list[Clause] = []
    if picks or (yes and "both" in words[:3]):
        options = proposals.options(said, before)
        chosen = [options[pick - 1 if pick > 0 else pick] for pick in picks if pick <= len(options) and options]
        chosen = chosen if picks else options if len(options) == 2 else [proposed]
        passed_over = declined([c for option in options if chosen and option not in chosen for c in option], quote)
        proposed = [c for option in chosen for c in option]
    if sides:
        wanted = [c for thing in sides[0] for c in limited_to(proposed, thing, quote)]
        refused = {word for c in proposed for word in in_full(c, sides[1])}
        return [*declined(proposed, quote), *(c for c in wanted if refused.isdisjoint(c.words))]
    if yes:  # "yes, stop it" to "Shall I stop it?"
        verbs = {c.words[0] for c in proposed if c.mood is Mood.ASK}
        parts = [rest for part in parts if (rest := [token for token in part if token.text.split()[0] not in verbs])]
        refuses = refuses and any(map(_refuses, parts))
    if refuses:
        return declined(proposed, quote, Mood.FORBID if sum(c.mood is Mood.ASK for c in proposed) == 1 else None)
    against = _against(parts, own, proposed, picked=bool(picks)) or _redirects(words, proposed)
    if not (yes or picks):
        if (
            len(answer) == 1
            and words[:1] in (("just",), ("only",))
            and (only := limited_to(proposed, words[1:], quote))
        ):
            return only
        return declined(proposed, quote) if against and not minds else []
    if against or (not picks and _hesitates(parts, heard[-1].text, proposed)):
        return declined(proposed, quote)
    if any(s.text.endswith("?") and s.text not in orders for s in heard):
        return declined(proposed, quote)
    return [*passed_over, *_granted(proposed, parts, words, own, quote, picked=bool(picks))]


def _hesitates(parts: list[Part], ending: str, proposed: list[Clause]) -> bool:
    """Whether a bare yes trails off, or a casual one leads into a fragment that is no reason: "yeah, one snag"."""
    last = parts[-1] if parts else []
    if not last or any(kinds(part) & {Mark.GO, Mark.UNOPPOSED, Mark.REASON} for part in parts):
        return False
    words = " ".join(token.text for token in last).split()
    known = _LIST.remarks.union(*(clause.words for clause in proposed))
    if any(lx.base(word) in lx.VERBS for word in words):
        return False
    if ending.endswith(("...", "…")) or words[-1] in _LIST.trails or " ".join(words) in _LIST.trails:
        return True
    fragment = len(parts) == 2 and len(parts[0]) == 1 and 1 < len(words) < 4 and kinds(last) == {Mark.OTHER}
    about = any(lx.stem(word) in known or word in known or is_name(word) or word.endswith("s") for word in words)
    return fragment and parts[0][0].text in _LIST.casual and not about


def _has_pondered(answer: list[Sentence]) -> bool:
    """Whether a pause ends within the answer itself: "let me check... ok, go ahead"."""
    if len(answer) < 2 or not answer[0].text.endswith(("...", "…")):
        return False
    pause = {text for part in answer_words.parts(tokens(answer[0].text)) for mark, text in part if mark in AGAINST}
    after = answer_words.parts(tokens(answer[1].text))
    return bool(pause and after) and pause <= _LIST.ponders and answer_words.assent(after[-1]) in FIRM


def _belongs(sentence: Sentence) -> bool:
    """Whether a later sentence is still part of the answer, and no new subject."""
    words = tokens(sentence.text)
    return not sentence.label and (len(words) < 9 or words[0] in _LIST.adds)


def _refuses(part: Part) -> bool:
    """Whether a part is a no and little else: "nope", "yeah no", "no I need it"."""
    at = next((at for at, token in enumerate(part) if token.mark is Mark.NO), None)
    if at is None or kinds(part[:at]) & {Mark.OTHER, Mark.LIMIT} or part[0].text == "why":
        return False
    rest = part[at + 1 :]
    return not kinds(rest) & {Mark.OTHER, Mark.LIMIT} or (part[at].text != "don't" and rest[0].text in _LIST.after_no)


def _verdict(parts: list[Part], own: list[Clause], *, minds: bool) -> bool:
    """Whether there is a yes, before anything against it is weighed. Only an opening yes stands beside other orders."""
    parts = [part for part in parts if kinds(part)]
    found = list(map(answer_words.assent, parts))
    if minds:  # a bare yes or no to "do you mind?" can mean either
        return any(yes and kinds(part) & {Mark.GO, Mark.UNOPPOSED} for yes, part in zip(found, parts, strict=True)) or [
            [token.text for token in part] for part in parts
        ] == [["not at all"]]
    if not found or found[0] in FIRM:
        return bool(found)
    for clause in own:
        is_order = clause.mood is Mood.ASK and clause.words[0] in lx.VERBS
        if is_order and not any(map(answer_words.assent, answer_words.parts(clause.words))) and clause.words != ("do",):
            return False
    if not FIRM.isdisjoint(found):
        return sum(map(len, parts)) <= 30
    others = [part for yes, part in zip(found, parts, strict=True) if not yes]
    return bool(found[0]) and all(Mark.REASON in kinds(part) or part[0].mark is Mark.LIMIT for part in others)


def _against(parts: list[Part], own: list[Clause], proposed: list[Clause], *, picked: bool) -> bool:
    """Whether any word cancels the answer. A no that is about another thing, which it names, does not."""
    several = sum(len(phrases(c.words[1:])) or 1 for c in proposed if c.mood is Mood.ASK) > 1
    bans = [c for c in own if c.mood is Mood.FORBID and lx.PRONOUNS.isdisjoint(c.words[1:2])]
    named = {c.words[-1] for c in bans if (several and c.words[1:]) or is_name(c.words[-1]) or c.words[0] in lx.PLAIN}
    named |= {c.words[0] for c in bans if c.words[0] in lx.PLAIN}
    for part in parts:
        chooses = places([part]) or (part[0].text == "not" and places([part[1:]]) not in ([], places(parts)))
        if picked and chooses and Mark.LIMIT not in kinds(part[1:]):
            continue
        texts = [token.text for token in part]
        if _is_about_another(part, proposed):
            return True
        for at, (mark, text) in enumerate(part):
            excepts = text == "not" and Mark.OTHER in kinds(part[at:]) and (not at or part[at - 1].mark is Mark.LIMIT)
            defers = mark is Mark.DEFER and not (text == "yet" and named.intersection(texts))
            if defers or (mark in AGAINST and not excepts and named.isdisjoint(texts[at:])):
                return True
    return False


def _is_about_another(part: Part, proposed: list[Clause]) -> bool:
    """Whether a part is "yes to X", and nothing of X was proposed."""
    other = {lx.verb_of(text) or lx.base(text) for mark, text in part if mark is Mark.OTHER}
    to = len(part) > 2 and part[0].mark is Mark.YES and part[1].text == "to"
    return (
        to
        and bool(other)
        and not any(word in " ".join(c.words).split(" before ")[0] for c in proposed for word in other)
    )


def _redirects(words: Words, proposed: list[Clause]) -> bool:
    """Whether something else is to be done with what was to be removed: "yeah, zip it"."""
    removes = lx.REMOVE | lx.TIDY | lx.DISCARD
    asked = [c.words[0] for c in proposed if c.mood is Mood.ASK]
    if not asked or not removes.issuperset(asked) or any(opening(words[at:], removes) for at in range(len(words))):
        return False
    return any(
        lead in _LIST.before_an_order and thing in ("it", "them") and verb not in lx.RENEW | _LIST.ends_it
        for lead, verb, thing in zip(words, words[1:], words[2:], strict=False)
        if verb.isalpha() and [kinds(part) for part in answer_words.parts((verb, thing))] == [{Mark.OTHER}]
    )


def _granted(
    proposed: list[Clause], parts: list[Part], words: Words, own: list[Clause], quote: str, *, picked: bool
) -> list[Clause]:
    limits = {token.text for part in parts for token in part if token.mark is Mark.LIMIT or token.text == "not"}
    limits -= {"only", "just"} if picked else set() if own else {"just"}
    bans = [c for c in own if c.mood is Mood.FORBID]
    if limits and not (limits <= {"but", "not"} and any(c.words[0] in lx.VERBS for c in bans)):
        return narrowed(proposed, words, quote)
    kept = tuple(word for c in bans if c.words[0] in lx.KEEP for word in c.words[1:])
    verbs = {c.words[0] for c in own if c.mood is Mood.ASK and lx.PRONOUNS.isdisjoint(c.words) and c.words[1:]}
    return [
        replace(c, quote=quote, excepted=c.excepted or kept, hedged=c.hedged or c.words[0] in verbs)
        for c in proposed
        if (c.mood is Mood.ASK and (picked or not c.hedged)) or (c.mood is Mood.FORBID and (picked or c.carved))
    ]
