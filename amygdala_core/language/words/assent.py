"""What a yes, a no or a choice makes of the reply before it."""

import re
from dataclasses import replace
from itertools import takewhile

from amygdala_core.language.data import english
from amygdala_core.language.foreign import answers, languages
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words import marks, proposals
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.marks import AGAINST, FIRM, Mark, Part, kinds
from amygdala_core.language.words.phrases import is_name, phrases
from amygdala_core.language.words.text import Sentence, sentences, tokens

_DATA = english("words/assent")
_LIST, _RE = _DATA.words, _DATA.patterns
_PLACES = _DATA.tables["places"]
_ONE_COMMAND = re.compile(r"(?<=\brun):\s{1,4}```\w*\n([^\n`]{1,300})\n```")
_UNBOTHERED = (["no"], ["nope"], ["nah"], ["not at all"])  # to "do you mind?"


def agrees(words: Words) -> bool | None:
    """Whether these opening words are a yes or a no. None if they are neither."""
    if languages.languages_of(text := " ".join(words[:40])):
        return answers.verdict(text)
    parts = [part for part in marks.parts(words[:40]) if kinds(part)]
    if not parts:
        return None
    if _refuses(parts[0]):
        return False
    yes = marks.assent(parts[0])
    return True if yes in FIRM or (yes and _verdict(parts, [], minds=False)) else None


def is_yes(text: str) -> bool:
    words = tokens(text[:200])
    reserved = any(kinds(part) & {*AGAINST, Mark.LIMIT} for part in marks.parts(words))
    return len(text) <= 40 and not reserved and bool(agrees(words))


def ends_on(reply: str, question: str) -> bool:
    said, wanted = (" ".join(re.sub(r"[`*\"]", "", text.lower()).split()) for text in (reply, question))
    _, found, rest = said.rpartition(wanted)
    return bool(found) and "?" not in _RE.own_question.sub("", rest)


def retracts(words: Words, *, unprompted: bool = False) -> Mood | None:
    """What "actually, don't" or "never mind" makes of the request before it.

    Words that answer no reply are `unprompted`, and then a bare no or another choice takes it back too.
    """
    parts = marks.parts(words) if len(words) <= 20 else []
    mood, noes = None, 0
    for part in parts:
        part = [token for token in part if token.text not in _LIST.beside_retraction]
        texts = {token.text for token in part}
        if not kinds(part) <= AGAINST:
            return mood or (Mood.WITHHOLD if unprompted and len(words) < 6 and _picks(parts) else None)
        if not _LIST.forbids.isdisjoint(texts) and texts.isdisjoint(("i", "we", "you")):
            return Mood.FORBID
        noes += Mark.NO in kinds(part) and (unprompted or "actually" in words)
        mood = mood if _LIST.retracts.isdisjoint(texts) else Mood.WITHHOLD
    return Mood.WITHHOLD if noes else mood


def withdraws(said: list[Sentence], reply: str) -> bool:
    """Whether the words after a yes are against it. Once the agent has replied, only a short no to no question is."""
    words = _joined(said[:3])[:30]
    if words[:1] in (("also",), ("and",)) or (reply and ("?" in reply or len(words) > 8)):
        return False
    against = {Mark.NO, Mark.WANTED} if reply else {*AGAINST, Mark.LIMIT}
    return any(kinds(part) & against for part in marks.parts(words))


def _joined(said: list[Sentence]) -> Words:
    return tuple(word for sentence in said for word in (",", *tokens(sentence.text)))[1:]


def corrected(words: Words, earlier: list[Clause], quote: str) -> list[Clause]:
    """What "sorry, I meant X" makes of the one request before it."""
    asked = [clause for clause in earlier if clause.mood is Mood.ASK]
    if len(words) > 20 or len(asked) != 1 or not (match := _RE.meant.fullmatch(" ".join(words))):
        return []
    meant, old = tuple(match[1].split()), replace(asked[0], quote=quote)
    if not (is_name(meant[0]) or meant[0] == "the") or not lx.FINITE.isdisjoint(meant):
        return []
    new = replace(old, words=(old.words[0], *meant), dictation=None, command="")
    return [replace(old, mood=Mood.WITHHOLD), new]


def resumed(reply: str, answer: list[Sentence], earlier: list[Clause]) -> list[Clause]:
    """After "don't push yet" and a reply that offers nothing, a bare "go ahead" can only mean the push."""
    bans = [clause for clause in earlier if clause.mood is Mood.FORBID]
    if len(bans) != 1 or bans[0].words[0] != "push" or not _RE.paused.search(bans[0].quote) or len(answer) > 3:
        return []
    if not _RE.resumes.fullmatch(" , ".join(" ".join(tokens(sentence.text)) for sentence in answer)):
        return []
    if "?" in reply[-500:] + answer[-1].text or proposals.proposal(sentences(reply[-1500:]), ()):
        return []
    step = tuple(takewhile(lambda word: word not in lx.CONDITIONS | {"yet"}, bans[0].words))
    return [replace(bans[0], mood=Mood.ASK, words=step, quote=answer[-1].text, lasting=False)]


def answered(reply: str, answer: list[Sentence], own: list[Clause], before: tuple[Words, ...]) -> list[Clause]:
    """The reply's proposal, as if the user had asked for it or forbidden it in their own words."""
    answer = answer[1:] if _has_pondered(answer) else answer
    quote = answer[0].text
    heard = [answer[0], *filter(_belongs, answer[1:6])]
    words = _joined(heard)
    parts = marks.parts(words)
    closing = tokens(reply[-120:]) if reply.rstrip("*) \n").endswith("?") else ()
    minds = any(opening(closing[at:], _LIST.minds) for at in range(len(closing)))
    picks, sides = _picks(parts), _sides(parts)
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
    if (divided := _divided(proposed, parts, quote, yes=yes or words[:1] == ("all",))) is not None:
        return divided
    passed_over: list[Clause] = []
    if picks or (yes and "both" in words[:3]):
        options = proposals.options(said, before)
        chosen = [options[pick - 1 if pick > 0 else pick] for pick in picks if pick <= len(options) and options]
        chosen = chosen if picks else options if len(options) == 2 else [proposed]
        passed_over = _declined([c for option in options if chosen and option not in chosen for c in option], quote)
        proposed = [c for option in chosen for c in option]
    if sides:
        wanted = [c for thing in sides[0] for c in _only(proposed, thing, quote)]
        refused = {word for c in proposed for word in _in_full(c, sides[1])}
        return [*_declined(proposed, quote), *(c for c in wanted if refused.isdisjoint(c.words))]
    if yes:  # "yes, stop it" to "Shall I stop it?"
        verbs = {c.words[0] for c in proposed if c.mood is Mood.ASK}
        parts = [rest for part in parts if (rest := [token for token in part if token.text.split()[0] not in verbs])]
        refuses = refuses and any(map(_refuses, parts))
    if refuses:
        return _declined(proposed, quote, Mood.FORBID if sum(c.mood is Mood.ASK for c in proposed) == 1 else None)
    against = _against(parts, own, proposed, picked=bool(picks)) or _redirects(words, proposed)
    if not (yes or picks):
        if len(answer) == 1 and words[:1] in (("just",), ("only",)) and (only := _only(proposed, words[1:], quote)):
            return only
        return _declined(proposed, quote) if against and not minds else []
    if against or (not picks and _hesitates(parts, heard[-1].text, proposed)):
        return _declined(proposed, quote)
    if any(s.text.endswith("?") and s.text not in orders for s in heard):
        return _declined(proposed, quote)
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
    pause = {text for part in marks.parts(tokens(answer[0].text)) for mark, text in part if mark in AGAINST}
    after = marks.parts(tokens(answer[1].text))
    return bool(pause and after) and pause <= _LIST.ponders and marks.assent(after[-1]) in FIRM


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
    found = list(map(marks.assent, parts))
    if minds:  # a bare yes or no to "do you mind?" can mean either
        return any(yes and kinds(part) & {Mark.GO, Mark.UNOPPOSED} for yes, part in zip(found, parts, strict=True)) or [
            [token.text for token in part] for part in parts
        ] == [["not at all"]]
    if not found or found[0] in FIRM:
        return bool(found)
    for clause in own:
        is_order = clause.mood is Mood.ASK and clause.words[0] in lx.VERBS
        if is_order and not any(map(marks.assent, marks.parts(clause.words))) and clause.words != ("do",):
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
        chooses = _picks([part]) or (part[0].text == "not" and _picks([part[1:]]) not in ([], _picks(parts)))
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
        if verb.isalpha() and [kinds(part) for part in marks.parts((verb, thing))] == [{Mark.OTHER}]
    )


def _divided(proposed: list[Clause], parts: list[Part], quote: str, *, yes: bool) -> list[Clause] | None:
    """A step on several named things, for those that the answer wants. None if it singles out none of them."""
    asked = [c for c in proposed if c.mood is Mood.ASK]
    things = proposals.things(asked[0]) if len(asked) == 1 and not asked[0].hedged else []
    names = [word for thing in things for word in thing if is_name(word)]
    if len(names) < 2 or len(names) != len(things):
        return None
    called = _short_names(names)
    wanted: list[str] = []
    spared: list[str] = []
    for part in parts:
        cut = next((at for at, token in enumerate(part) if token.text in _LIST.excepts), len(part))
        for piece in filter(None, (part[:cut], part[cut:])):
            named = [name for token in piece for name in called.get(token.text, ())]
            rest = [token for token in piece if token.text not in called and token.text not in _LIST.beside_a_name]
            out = bool(kinds(rest) & AGAINST) or piece[0].text in _LIST.excepts
            unclear = (out and not named) or (named and kinds(rest) & {Mark.OTHER, Mark.REASON})
            if unclear or Mark.DEFER in kinds(rest) or (out and (kinds(rest) & FIRM or Mark.LIMIT in kinds(rest[1:]))):
                return None
            (spared if out else wanted).extend(named)
            yes = yes or (bool(named) and not out and bool(kinds(rest)))
    if not yes or not (wanted or spared):
        return None
    step = replace(asked[0], quote=quote, command="")
    granted = [name for name in wanted or names if name not in spared]
    return [
        *(replace(step, words=(step.words[0], name), mood=Mood.WITHHOLD) for name in names if name not in granted),
        *(replace(step, words=(step.words[0], name), mood=Mood.FORBID, carved=True) for name in spared),
        *(replace(step, words=(step.words[0], name)) for name in granted),
    ]


def _short_names(names: list[str]) -> dict[str, list[str]]:
    """What people call some of these: "a.csv", "the log", "the csvs", "the second"."""
    called: dict[str, list[str]] = {}
    for name in names:
        pieces = {piece for piece in re.split(r"[/._-]", name) if len(piece) > 1}
        for short in {name, name.rstrip("/").rpartition("/")[2], *pieces, *(f"{piece}s" for piece in pieces)}:
            called.setdefault(short, []).append(name)
    places = {"the first": names[:1], "first one": names[:1], "second": names[1:2], "last": names[-1:]}
    return {short: meant for short, meant in called.items() if len(meant) < len(names)} | places


def _granted(
    proposed: list[Clause], parts: list[Part], words: Words, own: list[Clause], quote: str, *, picked: bool
) -> list[Clause]:
    limits = {token.text for part in parts for token in part if token.mark is Mark.LIMIT or token.text == "not"}
    limits -= {"only", "just"} if picked else set() if own else {"just"}
    bans = [c for c in own if c.mood is Mood.FORBID]
    if limits and not (limits <= {"but", "not"} and any(c.words[0] in lx.VERBS for c in bans)):
        return _narrowed(proposed, words, quote)
    kept = tuple(word for c in bans if c.words[0] in lx.KEEP for word in c.words[1:])
    verbs = {c.words[0] for c in own if c.mood is Mood.ASK and lx.PRONOUNS.isdisjoint(c.words) and c.words[1:]}
    return [
        replace(c, quote=quote, excepted=c.excepted or kept, hedged=c.hedged or c.words[0] in verbs)
        for c in proposed
        if (c.mood is Mood.ASK and (picked or not c.hedged)) or (c.mood is Mood.FORBID and (picked or c.carved))
    ]


def _declined(proposed: list[Clause], quote: str, mood: Mood | None = None) -> list[Clause]:
    """Unless a mood is given, they only end earlier requests: a no to two things may be about either."""
    return [replace(c, mood=mood or Mood.WITHHOLD, quote=quote, lasting=False) for c in proposed if c.mood is Mood.ASK]


def _picks(parts: list[Part]) -> list[int]:
    """The places in a list that the answer opens with: "2", "ok, go with b", "the first and the third"."""
    picks: list[int] = []
    for part in parts:
        said = [word for mark, text in part if mark not in {*FIRM, Mark.MILD} for word in text.split()]
        said = said[: said.index("but")] if "but" in said else said
        idle = {word for mark, text in part if mark is Mark.IDLE for word in text.split()} - _PLACES.keys()
        rest = [word.lstrip("#") for word in said if word not in _LIST.choosing and word not in idle]
        if said[:1] == ["not"] and len(said) == 2 and not picks and part is not parts[-1]:  # "not 1, do 2"
            continue
        if (
            "all" in said
            or said in (["one", "second"], ["a", "second"])
            or not all(word in _PLACES or re.fullmatch("[1-9]", word) for word in rest)
        ):
            break
        rest = [word for word in rest if word != "one"] or (rest if said[-2:-1] not in (["the"], ["that"]) else [])
        picks += [_PLACES.get(word) or int(word) for word in rest if word != "a" or not kinds(part) & FIRM]
    return picks


def _sides(parts: list[Part]) -> tuple[list[Words], Words] | None:
    """The things with a yes and the words with a no, in "logs yes, cache no" and "yes to X, no to Y"."""
    wanted: list[Words] = []
    refused: Words = ()
    for part in parts:
        thing = tuple(token.text for token in part if token.mark is Mark.OTHER and token.text != "on")
        if Mark.DEFER in kinds(part):
            return None
        if thing and kinds(part) - {Mark.OTHER} in ({Mark.YES}, {Mark.MILD}):
            wanted.append(thing)
        elif kinds(part) == {Mark.OTHER, Mark.NO} and any(token.text in ("no", "nope", "nah") for token in part):
            refused += thing
    return (wanted, refused) if wanted and refused else None


def _in_full(clause: Clause, thing: Words) -> Words:
    """With the clause's own names for short ones: "db" for data/app.db, if nothing else there is called so."""
    names = ([name for name in clause.words[1:] if word in re.split(r"[/._-]", name)] for word in thing)
    return tuple(found[0] if len(found) == 1 else word for word, found in zip(thing, names, strict=True))


def _only(proposed: list[Clause], thing: Words, quote: str) -> list[Clause]:
    meant = next((c for c in proposed if _speaks_of(c, _in_full(c, thing))), None)
    return _narrowed([meant], ("only", *_in_full(meant, thing)), quote) if meant else []


def _narrowed(proposed: list[Clause], words: Words, quote: str) -> list[Clause]:
    """A yes with a reservation: "only X" and "except X" are understood, and any other grants nothing."""
    asked = [replace(c, quote=quote) for c in proposed if c.mood is Mood.ASK]
    at = next((n for n, word in enumerate(words) if word in ("only", "just", "except", "not")), None)
    if at is None or not (rest := words[at + 1 :]) or rest[0] in _LIST.no_thing:
        return _declined(proposed, quote)
    if words[at] in ("only", "just"):
        meant = [c for c in asked if _speaks_of(c, rest) or all(other.words[0] == c.words[0] for other in asked)]
        return [replace(c, words=(c.words[0], *rest)) for c in meant[:1]]
    rest = next((full for c in asked if (full := _in_full(c, rest)) != rest), rest)
    spared = [replace(c, mood=Mood.FORBID, words=(c.words[0], *rest), carved=True) for c in asked[:1]]
    return [*(replace(c, excepted=rest) for c in asked), *spared]


def _speaks_of(clause: Clause, words: Words) -> bool:
    things = set(words) - lx.DETERMINERS - _LIST.padding
    return bool(things) and {w.rstrip("/") for w in things} <= {w.rstrip("/") for w in clause.words[1:]}
