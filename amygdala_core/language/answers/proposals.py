"""What a reply proposes to do, and the options that it offers."""

from dataclasses import replace

from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Words
from amygdala_core.language.words import frames
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.clauses import read
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.phrases import phrases, referents
from amygdala_core.language.words.text import Sentence, tokens

_DATA = english("answers/proposals")
_LIST, _RE = _DATA.words, _DATA.patterns
_REACH = 8  # sentences from the end, if the last four propose nothing


def _clauses(said: list[Sentence], at: int, before: tuple[Words, ...]) -> list[Clause]:
    sentence = said[at]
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


def proposal(said: list[Sentence], before: tuple[Words, ...]) -> list[Clause]:
    said = _as_offers(_with_step_described(said))
    prose = [at for at, sentence in enumerate(said) if not sentence.label or sentence.text.endswith("?")]
    asked = [at for at in prose[-_REACH:] if said[at].text.rstrip("*) ").endswith(("?", "？"))]
    standing = [at for at in asked[-1:] if not any(_announces(tokens(later.text)) for later in said[at + 1 :])]
    questions = [at for at in asked if at in prose[-4:]] or standing
    found: list[Clause] = []
    for at in questions:
        clauses = _clauses(said, at, before)
        words = tokens(said[at].text)
        either = _has_two_ways(words)
        if words[:1] == ("or",) or (found and opening(words, lx.KEEP) and words[1:2] in (("it",), ("them",))):
            found, either = [replace(c, hedged=True) for c in found], True
        found.extend(replace(c, hedged=either) for c in clauses)
    if len(found) == 1 and not found[0].hedged and " ".join(found[0].words) in _LIST.whole_list:
        items = [at for at in range(questions[-1]) if said[at].label]
        if questions[-1] - 1 in items and [said[at].label for at in items] == [str(n + 1) for n in range(len(items))]:
            return [c for at in items for c in read([Sentence(said[at].text)], before, proposing=True)]
    if questions and not _asks_to_go_on(tokens(said[questions[-1]].text)):
        return found
    announced: list[Clause] = []
    for at in reversed(prose[-_REACH:] if questions else prose[-4:]):
        if at not in prose[-4:] and (found or announced):
            break
        words = tokens(said[at].text)
        if at not in questions and (_announces(words) or "plan" in words or "proposed" in words):
            either = _has_two_ways(words) or any(_has_two_ways(tokens(said[n].text)) for n in questions[-1:])
            announced[:0] = (replace(c, hedged=either) for c in _clauses(said, at, before))
    return [*found, *announced]


def _has_two_ways(words: Words) -> bool:
    """Whether an "or" brings in another step or another question, and not one more object."""
    return any(
        word == "or" and (following in _LIST.alternative or thing in ("it", "them"))
        for word, following, thing in zip(words, words[1:], (*words[2:], ""), strict=False)
    )


def _announces(words: Words) -> bool:
    return any(opening(words[n:], _LIST.announces) for n in range(min(len(words), 12)))


def _with_step_described(said: list[Sentence]) -> list[Sentence]:
    """With the step that a bare "OK?" points back to put as "I'll X", however the sentences before it word it."""
    asks = (at for at in reversed(range(len(said))) if said[at].text.lower().endswith(("?", "please confirm.")))
    end = next(asks, 0)
    if not end or not _is_bare(tokens(said[end].text)):
        return said
    said = list(said)
    for at in reversed(range(max(end - 3, 0), end)):
        text = said[at].text.replace("’", "'")
        if said[at].label or text.endswith(("?", ":")) or _RE.other_way.search(text):
            break
        step = _step_in(text)
        if step and not _announces(tokens(text)):
            said[at] = replace(said[at], text=f"I will {step}")
        remark = _RE.remark.match(text) and (step or (_RE.consequence.search(text) and not _RE.other_step.search(text)))
        if not remark:  # only "it can't be undone" and the like may stand between the step and the question
            break
    return said


def _is_bare(question: Words) -> bool:
    """Whether a question asks to go on and brings up nothing new, as "start with a backup?" does."""
    known = {word for phrase in _LIST.bare for word in phrase.split()}
    plain = all(word in known or lx.verb_of(word) for word in question)
    return frames.seeks_assent(question) or (plain and _asks_to_go_on(question))


def _step_in(text: str) -> str:
    """A sentence from its first weighty verb or command on, unless that is denied, past, supposed or someone else's."""
    steps = _RE.step.finditer(text)
    found = next((each for each in steps if each["subject"] is None or _RE.predicate.search(text)), None)
    if not found or _RE.not_ahead.search(text[: found.start("verb")]):
        return ""
    word, rest = found["verb"], text[found.end() :]
    if found["subject"] is not None:  # "deleting X would free 2 GB"
        if not (told := _RE.predicate.search(rest)) or _RE.advises_against.search(rest):
            return ""
        rest = rest[: told.start()]
    verb = word if word[0] == "`" else lx.base(lx.stem(word.lower()))
    return "" if _RE.no_step.search(rest) else verb + rest


def _as_offers(said: list[Sentence]) -> list[Sentence]:
    """With "I need your OK to X" and "X can be deleted. Shall I?" put as "I'll X"."""
    offers = []
    for sentence, following in zip(said, [*(each.text for each in said[1:]), ""], strict=False):
        text = sentence.text
        if leave := _RE.needs_leave.fullmatch(text):
            text = f"I will {leave[1] or leave[2]}"
        elif offer := _RE.offer.match(text):
            sentence = replace(sentence, text=f"Shall I {text[offer.end() :].rstrip('.?')}?")
            text = sentence.text
        elif "?" in text + following[-1:] and (step := _passive_step(text)):
            sentence = replace(sentence, text=f"Shall I {step}?") if text.endswith("?") else sentence
            text = sentence.text if text.endswith("?") else f"I will {step}"
        elif opening(tokens(following), lx.OFFERS) and (undone := _RE.undone.fullmatch(text)):
            text = f"I will {lx.verb_of(undone[1]) or undone[1]} {undone[2]}"
        offers.append(replace(sentence, text=text) if not text.endswith((":", "?")) else sentence)
        if (described := _RE.described.fullmatch(sentence.text)) and _asks_to_run(following):
            offers.append(replace(sentence, text=f"I will run {described[1]}."))
    return offers


def _asks_to_run(question: str) -> bool:
    """Whether a question is "shall I run it?" and no more."""
    words = tokens(question) if question.endswith("?") else ()
    while size := opening(words, lx.OFFERS | lx.LEAD):
        words = words[size:]
    size = opening(words, _LIST.run_it)
    return size > 0 and _LIST.regardless.issuperset(words[size:])


def _passive_step(text: str) -> str:
    """The step in "X could be deleted", but none in "nothing could be deleted"."""
    if not (match := _RE.passive.fullmatch(text)):
        return ""
    thing, word = filter(None, match.groups())
    verb = word if word in lx.VERBS else lx.verb_of(word)
    return f"{verb} {thing}" if verb and _LIST.nothing.isdisjoint(tokens(thing)) else ""


def _asks_to_go_on(words: Words) -> bool:
    if frames.seeks_assent(words) or _LIST.empty.issuperset(words):
        return True
    while not opening(words, _LIST.go_on) and (size := opening(words, lx.OFFERS | lx.LEAD)):
        words = words[size:]
    size = opening(words, _LIST.go_on)
    return not words or (size > 0 and words[size : size + 1] not in (("and",), ("to",)))


def things(clause: Clause) -> list[Words]:
    """What a step is for, also where it says "them"."""
    objects = phrases(clause.words[1:])
    return list(referents(clause.context, plural=True)) if objects and objects[0].plural else [o.head for o in objects]


def options(said: list[Sentence], before: tuple[Words, ...]) -> list[list[Clause]]:
    """The clauses of each item in the reply's last list, or else of each alternative in its question."""
    said = [part for sentence in said for part in _unlisted(sentence)] if not any(s.label for s in said) else said
    listed: list[list[Clause]] = []
    previous, bullets = "", not any(s.label.isalnum() or _RE.option.match(s.text) for s in said)
    for at, sentence in enumerate(said):
        titled = _RE.option.match(sentence.text)
        label = titled[1].lower() if titled else sentence.label
        if label.isalnum() and label != previous:
            listed, previous = [] if label in ("1", "a") else listed, label
        elif not (bullets and label):
            continue
        elif not said[at - 1].label:
            listed = []
        context = (tokens(sentence.intro), *(tokens(s.text) for s in reversed(said[:at]) if not s.label), *before)
        listed.append(read([Sentence(titled[2] if titled else sentence.text)], context[:6], proposing=True))
    if listed and not bullets:
        return listed
    proposed = proposal(said, before)
    if said[1:] and opening(tokens(said[-1].text), _LIST.which) and "or" in tokens(said[-2].text):
        either = [Sentence(_RE.either.sub("I can ", said[-2].text))]
        proposed = [replace(c, hedged=True) for c in read(either, before, proposing=True) if c.words[0] in lx.VERBS]
    if len(proposed) == 1 and not proposed[0].hedged:  # "only the first one"
        clause = proposed[0]
        return [[replace(clause, words=(clause.words[0], *thing), command="")] for thing in things(clause)]
    return [[replace(c, hedged=False)] for c in proposed if c.hedged] or listed


def _unlisted(sentence: Sentence) -> list[Sentence]:
    """The items of a list that is written within a line: "1) keep both or 2) replace it"."""
    lead, *rest = _RE.inline_item.split(sentence.text)
    items = [Sentence(text, lead, label.lower()) for label, text in zip(rest[::2], rest[1::2], strict=True)]
    return [Sentence(lead), *items][not lead :] if items else [sentence]
