"""What a reply proposes to do, and the options that it offers."""

import re
from dataclasses import dataclass, replace
from itertools import chain

from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import frames
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.clauses import read
from amygdala_core.language.words.phrases import is_name
from amygdala_core.language.words.spelling import respelled
from amygdala_core.language.words.text import Sentence, sentences, tokens

_DATA = english("answers/proposals")
_LIST, _RE = _DATA.words, _DATA.patterns
_ONE_COMMAND = re.compile(r"(?<=\brun):\s{1,4}```\w*\n([^\n`]{1,300})\n```")
_REACH = 8  # sentences from the end


@dataclass(frozen=True)
class Offer:
    steps: list[Clause]  # hedged, if they are alternatives
    options: list[list[Clause]]  # by their place in a list
    question: str  # empty if it is not put as one
    bare: bool  # as "shall I go on?"
    minds: bool  # as "do you mind?"
    cannot: bool  # as "I can't without your OK", so that a mere "ok" only takes note

    @property
    def asked(self) -> list[Clause]:
        return [clause for clause in self.steps if clause.mood is Mood.ASK]

    @property
    def verbs(self) -> frozenset[str]:
        own = frozenset(clause.words[0] for clause in self.asked)
        return own if own.isdisjoint(lx.REMOVE) else own | {"delete", "remove"}


def offer(reply: str, before: tuple[Words, ...]) -> Offer:
    reply = _ONE_COMMAND.sub(r" `\1`.\n", reply)
    if reply.startswith(("a) ", "1) ")) and "\n" not in reply:
        reply = f"Options: {reply}"  # the whole list is on this line
    said = sentences(reply[-6000:] if "```" not in reply else reply)[-40:]
    if not any(sentence.label for sentence in said):
        said = [part for sentence in said for part in _unlisted(sentence)]
    prose = [at for at, each in enumerate(said) if not each.label or each.text.endswith("?")][-_REACH:]
    asks = [at for at in prose if _RE.asks.search(said[at].text)]
    later = [at for at in prose if asks and at > asks[-1] and _announces(said[at].text)]
    questions = [at for at in asks if at in prose[-4:]] or ([] if later else asks[-1:])
    last = said[questions[-1]].text if questions else ""
    steps, options = _asked(said, questions, before), _options(said, before)
    chooses = _RE.which.search(last) or _has_two_ways(tokens(last))
    if _is_bare(last) and not chooses:
        steps += _announced(said, [at for at in prose if at not in questions], before)
    if questions and (_is_bare(last) or last[-1] == ".") and not (chooses or any(map(_is_a_step, steps))):
        listed = any(each.label for each in said[: questions[-1]][-2:]) and not _RE.options.search(reply[-600:])
        steps = list(chain(*options)) if listed and options else _described(said, questions[-1], before)
    if not options and (chooses or any(clause.hedged for clause in steps)):
        options = next((ways for at in reversed(prose[-3:]) if (ways := _ways(said, at, before))[1:]), [])
    if chooses or not steps:
        steps = [replace(clause, hedged=True) for clause in chain(*options)]
    cannot = not last and "can't" in reply[-200:]
    return Offer(steps, options, last, _is_bare(last), bool(_RE.minds.search(last)), cannot)


def _ways(said: list[Sentence], at: int, before: tuple[Words, ...]) -> list[list[Clause]]:
    """The clauses on each side of an "or"."""
    ways = [Sentence(text) for text in _RE.between_ways.split(said[at].text)]
    return [_clauses([*said[:at], *ways], at + n, before) for n in range(len(ways))]


def _asked(said: list[Sentence], questions: list[int], before: tuple[Words, ...]) -> list[Clause]:
    found: list[Clause] = []
    for at in questions:
        words = tokens(said[at].text)
        other = words[:1] == ("or",) or bool(found and words[:1] == ("keep",))
        found = [replace(c, hedged=True) for c in found] if other else found
        clauses = [] if _is_bare(said[at].text) else _clauses(said, at, before)
        found += (replace(c, hedged=other or _has_two_ways(words)) for c in clauses)
    return found


def _announced(said: list[Sentence], places: list[int], before: tuple[Words, ...]) -> list[Clause]:
    """The steps of "I'll X" and "I suggest X": in the last four sentences, or else in the nearest before them."""
    found: list[Clause] = []
    for at in reversed(places):
        if found and at not in places[-4:]:
            break
        text = said[at].text
        for pattern, usual in _DATA.tables["rewordings"].items():
            text = re.sub(pattern, usual, text)
        if _announces(text):
            clauses = _clauses([*said[:at], replace(said[at], text=text), *said[at + 1 :]], at, before)
            found[:0] = (replace(c, hedged=_has_two_ways(tokens(text))) for c in clauses if _is_a_step(c))
    return found


def _described(said: list[Sentence], question: int, before: tuple[Words, ...]) -> list[Clause]:
    """The step that a bare "OK?" points back to, however the sentences before it word it."""
    found: list[Clause] = []
    for at in reversed(range(max(question - 3, 0), question + said[question].text.endswith("."))):
        text = said[at].text.replace("’", "'")
        if said[at].label or text.endswith(("?", ":")) or _RE.other_way.search(text):
            break
        if step := next(filter(None, (_step_at(each, text) for each in _RE.step.finditer(text))), None):
            lead = [Sentence(step[0])] if any(map(is_name, tokens(step[0]))) else []
            found += _clauses([*said[:at], *lead, Sentence(f"I will {step[1]}")], at + len(lead), before)
    return found


def _step_at(found: re.Match[str], text: str) -> tuple[str, str] | None:
    """The words before a weighty verb or a command, and the step, unless that is denied, past or someone else's."""
    lead, word, rest = text[: found.start()], found[0], text[found.end() :]
    if _RE.not_ahead.search(lead):
        return None
    if word[0] == "`" or word.split()[0] in lx.PROGRAMS:
        return None if _RE.advises_against.search(rest) else (lead, f"run `{word.strip('`')}`")
    if word.endswith("ing") and _RE.opens.fullmatch(lead):  # "deleting X would free 2 GB"
        if not (told := _RE.predicate.search(rest)) or _RE.advises_against.search(rest):
            return None
        rest = rest[: told.start()]
    return None if _RE.no_step.search(rest) else (lead, lx.base(lx.stem(word.lower())) + rest)


def _clauses(said: list[Sentence], at: int, before: tuple[Words, ...]) -> list[Clause]:
    context: list[Words] = []
    listing = False
    for earlier in reversed(said[max(at - 15, 0) : at]):
        words = respelled(tokens(earlier.text))
        if earlier.label and listing:
            context[-1] = (*words, ";", *context[-1])
        else:
            context.append(words)
        listing = bool(earlier.label)
    items = [s for s in said[at + 1 :] if s.intro == said[at].text]
    return _read([said[at], *items], (*context[:5], *before))


def _read(said: list[Sentence], context: tuple[Words, ...]) -> list[Clause]:
    found = read(said, context, proposing=True)
    found = [c for c in found if c.words[0] not in lx.DETERMINERS and not c.words[0].isdigit()]
    return [replace(c, words=(lx.base(c.words[0]), *c.words[1:])) for c in found]


def _is_a_step(clause: Clause) -> bool:
    return frames.is_verb(clause.words[0]) and clause.words[0] not in ("wait", "do")


def _has_two_ways(words: Words) -> bool:
    """Whether an "or" brings in another step or another question, and not one more object."""
    return any(
        word == "or" and (following in _LIST.alternative or lx.verb_of(following) or thing in ("it", "them"))
        for word, following, thing in zip(words, words[1:], (*words[2:], ""), strict=False)
    )


def _announces(text: str) -> bool:
    words = tokens(text)
    orders = (frames.opened(words[n:], proposing=True) for n in range(min(len(words), 12)))
    return any(order.mood is Mood.ASK and _RE.announces.search(order.row) for order in orders)


def _is_bare(question: str) -> bool:
    """Whether a question asks to go on and brings up nothing new, as "start with a backup?" does."""
    return all(word in _LIST.bare for word in tokens(question))


def _options(said: list[Sentence], before: tuple[Words, ...]) -> list[list[Clause]]:
    """The clauses of each item in the reply's last list."""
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
        listed.append(_read([Sentence(titled[2] if titled else sentence.text)], context[:6]))
    return listed if any(_is_a_step(c) for option in listed for c in option) else []


def _unlisted(sentence: Sentence) -> list[Sentence]:
    """The items of a list that is written within a line: "1) keep both or 2) replace it"."""
    lead, *rest = _RE.inline_item.split(sentence.text)
    items = [Sentence(text, lead, label.lower()) for label, text in zip(rest[::2], rest[1::2], strict=True)]
    return [Sentence(lead), *items][not lead :] if items else [sentence]
