"""What a yes, a no or a choice makes of the reply before it."""

import re
from dataclasses import replace

from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import frames, languages
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.clauses import read
from amygdala_core.language.words.lexicon import bag, opening
from amygdala_core.language.words.phrases import is_name, phrases, referents
from amygdala_core.language.words.text import Sentence, sentences, tokens

_SAID = english("assent")
_YES = languages.YES | bag(
    "yes y yeah yea yep yup sure go_ahead go_for_it do_it do_that do_so please_do proceed confirmed confirm approved "
    "approve agreed i_agree absolutely definitely of_course sounds_good lgtm let's_do_it let's_do_that lets_do_it "
    "let's_go make_it_so that's_fine affirmative allow 👍 do_both do_all_of_it yes_to_all go_on "
    "you_have_it sure_thing certainly by_all_means fine_by_me fine_with_me works_for_me that_works that's_ok "
    "that's_okay that_is_fine sounds_great sounds_fine sounds_right that_sounds_good good_idea"
)
# Also how people start on something else, so these agree only when little follows.
_MILD = bag("ok okay k fine alright good great go continue looks_good si da ya ja")
_NO = languages.NO | bag("no n nope nah don't dont do_not not_yet not_now cancel deny no_way never please_don't")
_RETRACT = re.compile(
    r"(?:(?:actually|wait|no|oh|hmm|sorry|on second thoughts?|please|,|-|—) )*"
    r"(?:(?P<forbid>(?:don't|dont|do not)(?: do (?:it|that|this))?(?: yet)?)|never ?mind(?: that)?|"
    r"(?:scratch|cancel|forget) (?:that|it)|hold (?:on|off)|hang on|stop|wait|not yet|i changed my mind)(?: ,.*)?"
)
_MEANT = re.compile(r"(?:(?:sorry|oops|no|wait|actually|my bad|typo|,|-|—|:) )*i meant (.+?)(?: ,.*| instead)?")
_PADDING = bag(
    ", - — : ; please thanks thank you now then just and that it anyway recommended ( ) bitte por favor merci"
)
_CHOICE = re.compile(
    r"(?:(?:yes|ok|okay|let's|lets|please|do|go|with|for|take|use|pick|just|only|the|option|number|,) )*"
    r"#?(\d|[a-d]|first|second|third|former|latter)(?: (?:one|option|please|only))*(?: and #?(\d|[a-d]))?(?: [,:—-].*)?"
)
_PLACES = {"first": 1, "second": 2, "third": 3, "former": 1, "latter": 2, "a": 1, "b": 2, "c": 3, "d": 4}
_GO_ON = bag("proceed continue go_ahead do_it do_that do_this do_so sound_good sounds_good ok okay is_that_ok start")
_GO_ON |= {"are you sure"}
_GO_ON |= bag("is_that_okay does_that_sound does_this_look does_that_work look_good run_it run_this good agree ready")
# Remedies that "want me to do that?" can point back to.
_REMEDY = re.compile(
    r"(?i)^(?:(?:the|one|an?) (?:(?:\w+est|best|quick|simple|easy|only|right|usual|real) )?"
    r"(?:fix|option|way(?: out| forward)?|solution|approach|remedy|workaround)"
    r"(?: here)? (?:is|would be)(?: to|(?= \w+ing ))"
    r"|we (?:could|can|need to)|(?:this|that|it) (?:requires|means|would mean)"
    r"|(?P<step>\w+ing [^,;]{1,120}?) (?:would|should|will) (?:fix|solve|resolve|unblock|free)\b.*)"
)
_LEAVE = r"your (?:explicit )?(?:ok|okay|permission|approval|confirmation|go-ahead)"
_NEEDS_LEAVE = re.compile(
    rf"(?i)i (?:need {_LEAVE} (?:to|before(?: i(?: can)?)?) (.+)|(?:can't|cannot) (.+?) without {_LEAVE}\W*)"
)
_OUTCOME = re.compile(r"(?i)(?:this|that|doing so)(?: command| step)? (?:will|would) ")
_CANNOT = ("I can't", "I cannot")
_WARNS = re.compile(r"(?i)(\w+ing [^,;]{1,120}?) (?:would|will) .*")
_RESERVED = bag("but only except first wait before after once if unless instead later not why what how pero mais aber")
_ANNOUNCES = lx.INTENTS | lx.OFFERS | bag("i_have_to i_must i_want_to i_first")
_OTHERWISE = bag("prefer rather other still important matters want think")
_MINDS = re.compile(r"(?i)\b(?:mind if|any objections?|you object)\b[^?]*\?\W*$")
_WAVES_ON = re.compile(
    r"(?:^|[,;—–-] | so )(?:(?:so|yes|please|just|you can) )*"
    r"(?:go ahead|go for it|do it|proceed|not at all)(?: please)? ,$"
)


def agrees(words: Words) -> bool | None:
    """Whether these opening words are a yes or a no. None if they are neither."""
    words = tuple(part for word in words[:40] for part in re.split(r"[，、。！]", word.lstrip("¡")) if part)
    if size := opening(words, _NO):
        alone = all(word in _PADDING for word in words[size : size + 1])
        return False if alone or words[size : size + 1] in (("don't",), ("keep",), ("leave",)) else None
    size = 0
    firm = False
    while step := opening(words[size:], _YES | _MILD) or int(size < len(words) and words[size] in _PADDING):
        phrase = " ".join(words[size : size + step])
        follows = words[size + step : size + step + 1]
        ends = not follows or follows[0] in _PADDING or follows[0] == "but" or phrase in ("yes", "yeah", "yep")
        firm |= phrase in _YES and (phrase not in _MILD or follows == (",",)) and ends
        size += step
    mild = any(opening(words[at:], _MILD) for at in range(size))
    return True if firm or (mild and words[size : size + 1] in ((), ("but",))) else None


def is_yes(text: str) -> bool:
    return bool(agrees(tokens(text[:200])) and _SAID.patterns.unreserved.fullmatch(text))


def ends_on(reply: str, question: str) -> bool:
    said, wanted = (" ".join(re.sub(r"[`*\"]", "", text.lower()).split()) for text in (reply, question))
    _, found, rest = said.rpartition(wanted)
    return bool(found) and "?" not in re.sub(r"shall i .*?\?", "", rest)


def retracts(words: Words) -> Mood | None:
    """What "actually, don't" or "never mind" makes of the request before it."""
    if len(words) > 20 or not (match := _RETRACT.fullmatch(" ".join(words))):
        return None
    return Mood.FORBID if match["forbid"] else Mood.WITHHOLD


def corrected(words: Words, earlier: list[Clause], quote: str) -> list[Clause]:
    """What "sorry, I meant X" makes of the one request before it."""
    asked = [clause for clause in earlier if clause.mood is Mood.ASK]
    if len(words) > 20 or len(asked) != 1 or not (match := _MEANT.fullmatch(" ".join(words))):
        return []
    meant, old = tuple(match[1].split()), replace(asked[0], quote=quote)
    if not (is_name(meant[0]) or meant[0] == "the") or not lx.FINITE.isdisjoint(meant):
        return []
    new = replace(old, words=(old.words[0], *meant), dictation=None, command="")
    return [replace(old, mood=Mood.WITHHOLD), new]


def answered(reply: str, answer: list[Sentence], own: list[Clause], before: tuple[Words, ...]) -> list[Clause]:
    """The reply's proposal, as if the user had asked for it or forbidden it in their own words."""
    words = tokens(answer[0].text)
    choice, verdict = _CHOICE.fullmatch(" ".join(words[:20])), agrees(words)
    if _MINDS.search(reply[-300:]):  # a bare yes or no to "do you mind?" can mean either
        verdict = None
    if verdict is None and not choice and _waves_on(answer, own):
        words, verdict = ("yes",), True
    picks = verdict is None and not choice and len(answer) == 1 and words[:1] in (("just",), ("only",))
    if (verdict is None and not choice and not picks) or answer[0].text.endswith("?"):
        return []
    said = sentences(reply[-6000:] if "```" not in reply else reply)[-40:]
    if choice:
        proposed = [c for pick in choice.groups() if pick for c in _chosen(said, pick, before)]
    else:
        acknowledges = all(word in _MILD | _PADDING for word in words)  # "ok" to "I can't" only takes note
        proposed = _proposal([s for s in said if not (acknowledges and s.text.startswith(_CANNOT))], before)
    quote = answer[0].text
    if picks:
        return _narrowed([c for c in proposed if _speaks_of(c, words[1:])], words, quote)
    if verdict is False:
        asked = [c for c in proposed if c.mood is Mood.ASK]
        mood = Mood.FORBID if len(asked) == 1 else Mood.WITHHOLD  # a no to two things may be about either
        return [replace(c, mood=mood, quote=quote, lasting=False) for c in asked]
    reserved = _RESERVED.intersection(words[: -2 if words[-2:] == ("why", "not") else None])
    reserved |= {"only"} if "just" in words and own else set()
    kept = tuple(word for c in own if c.mood is Mood.FORBID and c.words[0] in lx.KEEP for word in c.words[1:])
    if not choice and reserved and not (reserved <= {"but", "not"} and any(c.mood is Mood.FORBID for c in own)):
        return _narrowed(proposed, words, quote)
    verbs = {c.words[0] for c in own if c.mood is Mood.ASK and lx.PRONOUNS.isdisjoint(c.words) and c.words[1:]}
    return [
        replace(c, quote=quote, excepted=c.excepted or kept, hedged=c.hedged or c.words[0] in verbs)
        for c in proposed
        if c.mood is Mood.ASK or (c.mood is Mood.FORBID and (choice or c.carved))
    ]


def _waves_on(answer: list[Sentence], own: list[Clause]) -> bool:
    """Whether a short answer gives a reason and ends in a go-ahead: "I have a backup, so go ahead"."""
    words = tuple(word for sentence in answer for word in (*tokens(sentence.text), ","))
    if len(words) > 30 or any(sentence.text.endswith("?") for sentence in answer):
        return False
    text = re.sub(r"\b(it's|that's|they're|is|are) only\b", r"\1", " ".join(words))
    if not _WAVES_ON.search(text) or not (_RESERVED - {"not"} | lx.CONDITIONS | _OTHERWISE).isdisjoint(text.split()):
        return False
    return all(c.words[0] not in lx.VERBS or opening(c.words, _YES) for c in own)


def _narrowed(proposed: list[Clause], words: Words, quote: str) -> list[Clause]:
    """A yes with a reservation: "only X" and "except X" are understood, and any other grants nothing."""
    asked = [replace(c, quote=quote) for c in proposed if c.mood is Mood.ASK]
    at = next((n for n, word in enumerate(words) if word in ("only", "just", "except", "not")), None)
    if at is None or not (rest := words[at + 1 :]) or rest[0] in lx.VERBS | lx.CONDITIONS | {"yet", "now"}:
        return []
    if words[at] in ("only", "just"):
        meant = [c for c in asked if _speaks_of(c, rest) or all(other.words[0] == c.words[0] for other in asked)]
        return [replace(c, words=(c.words[0], *rest)) for c in meant[:1]]
    spared = [replace(c, mood=Mood.FORBID, words=(c.words[0], *rest), carved=True) for c in asked[:1]]
    return [*(replace(c, excepted=rest) for c in asked), *spared]


def _speaks_of(clause: Clause, words: Words) -> bool:
    things = set(words) - lx.DETERMINERS - _PADDING
    return bool(things) and things <= set(clause.words[1:])


def _clauses(said: list[Sentence], at: int, before: tuple[Words, ...]) -> list[Clause]:
    sentence = said[at]
    if languages.foreign(tokens(sentence.text)) and (words := languages.translated(sentence.text)):
        return [Clause(Mood.ASK, words, sentence.text)]
    context: list[Words] = []
    listing = False
    for earlier in reversed(said[max(at - 15, 0) : at]):
        words = tokens(earlier.text)
        if earlier.label and listing:
            context[-1] = (*words, ";", *context[-1])
        else:
            context.append(words)
        listing = bool(earlier.label)
    items = [s for s in said[at + 1 :] if s.intro == sentence.text]
    return read([sentence, *items], (*context[:3], *before), proposing=True)


def _proposal(said: list[Sentence], before: tuple[Words, ...]) -> list[Clause]:
    said = _as_offers(said)
    prose = [at for at, sentence in enumerate(said) if not sentence.label or sentence.text.endswith("?")]
    questions = [at for at in prose[-4:] if said[at].text.rstrip("*) ").endswith(("?", "？"))]
    found: list[Clause] = []
    for at in questions:
        clauses = _clauses(said, at, before)
        words = tokens(said[at].text)
        either = any(w == "or" and "".join(words[n + 1 : n + 2]) in _ALTERNATIVE for n, w in enumerate(words))
        if words[:1] == ("or",):
            found, either = [replace(c, hedged=True) for c in found], True
        found.extend(replace(c, hedged=either) for c in clauses)
    if questions and not _asks_to_go_on(tokens(said[questions[-1]].text)):
        return found
    for at in prose[-4:]:
        words = tokens(said[at].text)
        announces = any(opening(words[n:], _ANNOUNCES) for n in range(min(len(words), 12)))
        if at not in questions and (announces or "plan" in words or "proposed" in words):
            found.extend(_clauses(said, at, before))
    return found


def _as_offers(said: list[Sentence]) -> list[Sentence]:
    """With "I need your OK to X", "the fix is to X. Shall I?" and "X would lose Y. Are you sure?" put as "I'll X"."""
    offers = []
    for sentence, following in zip(said, [*(each.text for each in said[1:]), ""], strict=False):
        text = sentence.text
        if leave := _NEEDS_LEAVE.fullmatch(text):
            text = f"I'll {leave[1] or leave[2]}"
        elif following.lower() == "are you sure?" and (warning := _WARNS.fullmatch(text)):
            text = f"I'll {warning[1]}"
        elif following.endswith("?") and _asks_to_go_on(tokens(following)) and (outcome := _OUTCOME.match(text)):
            text = f"I'll {text[outcome.end() :]}"
        elif (following.endswith("?") or following.lower() == "please confirm.") and (remedy := _REMEDY.match(text)):
            text = f"I'll {remedy['step'] or ''}{text[remedy.end() :]}"
        offers.append(replace(sentence, text=text) if not text.endswith((":", "?")) else sentence)
    return offers


_ALTERNATIVE = lx.VERBS | bag("should shall would do just only")


def _asks_to_go_on(words: Words) -> bool:
    if frames.seeks_assent(words):
        return True
    while not opening(words, _GO_ON) and (size := opening(words, lx.OFFERS | lx.LEAD)):
        words = words[size:]
    size = opening(words, _GO_ON)
    return not words or (size > 0 and words[size : size + 1] not in (("and",), ("to",)))


def _chosen(said: list[Sentence], pick: str, before: tuple[Words, ...]) -> list[Clause]:
    place = _PLACES.get(pick) or int(pick)
    labels = {str(place), "_abcdefghi"[place]}
    for sentence in reversed(said):
        titled = re.match(r"[#* ]*option (\w)\b[*:.) —–-]*(.+)", sentence.text, re.I)
        if titled and titled[1].lower() in labels:
            return read([Sentence(titled[2])], before, proposing=True)
        if sentence.label in labels:
            first = next(s for s in said if s.label == sentence.label and s.intro == sentence.intro)
            return read([Sentence(first.text)], (tokens(first.intro), *before), proposing=True)
    proposed = _proposal(said, before)
    if len(proposed) == 1 and not proposed[0].hedged and pick.isalpha() and len(pick) > 1:  # "only the first one"
        clause, objects = proposed[0], phrases(proposed[0].words[1:])
        things = referents(clause.context, plural=True) if objects[0].plural else [each.head for each in objects]
        return [replace(clause, words=(clause.words[0], *thing), command="") for thing in things[place - 1 : place]]
    alternatives = [c for c in proposed if c.hedged]
    return [replace(c, hedged=False) for c in alternatives[place - 1 : place]]
