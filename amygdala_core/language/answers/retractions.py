"""Words that take back, correct or resume what the user asked for, later in the same prompt or in another."""

from dataclasses import replace
from itertools import chain, takewhile

from amygdala_core.language.answers import answer_words, proposals
from amygdala_core.language.answers.answer_words import FIRM, Mark, Part, kinds
from amygdala_core.language.answers.choices import declined, numbered
from amygdala_core.language.answers.objections import against, is_a_ban, repairs
from amygdala_core.language.answers.proposals import Offer
from amygdala_core.language.answers.subject import CANCELS, PLACE, About, Subject, handles_of, plain, sign
from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import frames
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.phrases import is_name
from amygdala_core.language.words.spoken import spoken
from amygdala_core.language.words.text import Sentence, joined_tokens, tokens

_DATA = english("answers/retractions")
_LIST, _RE = _DATA.words, _DATA.patterns
_REACH = 4  # sentences in which a request can be taken back, besides a prompt's last
_MOST_REQUESTS = 30  # the latest


def of_earlier(said: list[Sentence], reply: str, prompts: list[list[Clause]], *, goes_on: bool) -> list[Clause]:
    """What these words make of the clauses of the prompts before, of which the latest is the last.

    Unless the user `goes_on`, with a yes, a question or more work, a mere remark on the present task ends its requests
    too: there are more ways to call a thing off than any list has. An older request has to be named or cancelled.
    """
    quote, previous = said[0].text, prompts[-1] if prompts else []
    if found := _corrected(tokens(quote), _requests(previous), quote) or _resumed(reply, said, previous):
        return found
    requests = _requests(list(chain(*prompts)))
    if not requests:
        return []
    task = next(filter(None, map(_requests, reversed(prompts))), [])
    later = _Later(said, proposals.offer(reply[-1500:], ()), reply, goes_on=goes_on)
    places = {request.words: {f"{PLACE}{n}", f"{PLACE}{n - len(task) - 1}"} for n, request in enumerate(task, 1)}
    beside = set(map(plain, tokens(later.offer.question))).union(
        *places.values(), *map(handles_of, (*requests, *later.offer.asked))
    )
    for request in requests:
        subject = Subject(request, places.get(request.words, ()), beside)
        objections, announced = later.objections(subject), later.announces(subject)
        if announced or (request in task and not request.lasting):
            ends = bool(objections) or later.remarks_on(subject)
        else:
            cancelled = not request.lasting and any(part[-1].text in CANCELS for part in objections)
            ends = cancelled or About.IT in map(subject.in_, objections)
        if ends:
            forbids = request is requests[-1] and (announced or not reply)
            found += _ended(replace(request, quote=quote), objections, may_forbid=forbids)
    return found


class _Later:
    """A prompt that follows some requests, and the reply in between."""

    def __init__(self, said: list[Sentence], offer: Offer, reply: str, *, goes_on: bool) -> None:
        self.offer, self._said, self._goes_on = offer, said[:_REACH], goes_on
        self._asks_its_own = (offer.question and not offer.bare) or (offer.asked and "can" in tokens(reply[-200:]))
        self._read: dict[tuple[frozenset[str], int], list[Part]] = {}
        self._question = answer_words.parts(tokens(offer.question))
        self._offered = [part for step in offer.asked for part in answer_words.parts(spoken(step.words))]

    def announces(self, subject: Subject) -> bool:
        return any(subject.is_its_verb(part[0].text) and subject.in_(part) is About.IT for part in self._offered)

    def objections(self, subject: Subject) -> list[Part]:
        """If the reply asks something of its own, the first sentence is the answer to that."""
        parts, on_it = self._parts(subject), self._is_on(subject)
        found = against(subject, parts, on_it=on_it) + ([] if on_it else against(subject, self._parts(subject, 1)))
        if About.IT not in map(subject.in_, self._question):
            found += (part for part in parts if _brings_it_up(subject, part))
        return found

    def remarks_on(self, subject: Subject) -> bool:
        """Whether the user regrets something, or else neither thanks, agrees, asks nor speaks of other work."""
        parts = self._parts(subject)
        repents = any(map(repairs, parts)) and not any(each.text.endswith("?") for each in self._said)
        repents &= not subject.sends and _LIST.carries_on.isdisjoint(joined_tokens(self._said))
        return self._is_on(subject) and (repents or not (self._goes_on or _leaves_it(subject, parts)))

    def _is_on(self, subject: Subject) -> bool:
        forbids = not self.offer.asked and any(map(_forbids, self._parts(subject)))
        return not self._asks_its_own or forbids or self.announces(subject)

    def _parts(self, subject: Subject, start: int = 0) -> list[Part]:
        if (key := (subject.verbs, start)) not in self._read:
            self._read[key] = list(map(numbered, answer_words.parts(joined_tokens(self._said[start:]), subject.verbs)))
        return self._read[key]


def within(said: list[Sentence], clauses: list[Clause]) -> list[Clause]:
    """These clauses, with each request ended that the words after it are against."""
    places = {sentence.text: at for at, sentence in enumerate(said)}
    requests = _requests(clauses)
    ended: dict[int, list[Clause]] = {}
    beside = set[str]().union(*map(handles_of, requests))
    for request in requests:
        at = places[request.quote]
        subject = Subject(request, (), beside)
        message = request.dictation.quote if request.dictation else ""  # its words are for the recipient
        near = [each for each in said[at + 1 : at + _REACH] if not (each.label or each.text in message)]
        parts = [] if message else _after(subject, answer_words.parts(tokens(request.quote), subject.verbs))
        parts += answer_words.parts(joined_tokens(near), subject.verbs)
        found = against(subject, parts)
        if said[at + _REACH :]:
            last = answer_words.parts(tokens(said[-1].text))
            found += against(subject, last, on_it=any(map(_forbids, last[:1])))
        if found:
            ended[id(request)] = _ended(request, found, may_forbid=request is requests[-1])
    kept = (clause for clause in clauses if not (ended and " ".join(clause.words) in CANCELS))  # "scrap that"
    return [each for clause in kept for each in ended.get(id(clause), [clause])]


def _brings_it_up(subject: Subject, part: Part) -> bool:
    """Whether later words name the step's thing, and neither order the step nor agree."""
    agrees = kinds(part) & {*FIRM, Mark.MILD, Mark.REASON} or any(subject.is_its_verb(token.text) for token in part)
    return subject.in_(part) is About.IT and not agrees


def _requests(clauses: list[Clause]) -> list[Clause]:
    """Those that none of the later ones has ended."""
    orders = (c for c in clauses if frames.is_verb(spoken(c.words)[0]) and c.words[1:2] != (":",))  # not "edit: ..."
    latest = {clause.words: clause for clause in orders}
    return [c for c in clauses if c.mood is Mood.ASK and latest.get(c.words) is c][-_MOST_REQUESTS:]


def _ended(request: Clause, objections: list[Part], *, may_forbid: bool) -> list[Clause]:
    """A "don't" also forbids the step, if no other can be meant."""
    moods = (Mood.WITHHOLD, Mood.FORBID) if may_forbid and any(map(_forbids, objections)) else (Mood.WITHHOLD,)
    return [ended for mood in moods for ended in declined([request], request.quote, mood)]


def _forbids(part: Part) -> bool:
    """Whether a part is "don't" or "do not", and little else."""
    bare = all(token.mark is not Mark.OTHER or token.text == "do" for token in part)
    return bare and is_a_ban(part) and Mark.NO in kinds(part)


def _after(subject: Subject, parts: list[Part]) -> list[Part]:
    """What follows the request in its own sentence, with or without a pause."""
    for known in (subject.verbs, subject.things):
        for at, part in enumerate(parts):
            for n, token in enumerate(part):
                if not known.isdisjoint((plain(token.text), lx.verb_of(token.text))):
                    return [*_run_on(part[n + 1 :]), *parts[at + 1 :]]
    return []


def _run_on(rest: Part) -> list[Part]:
    """Past the request's object: any further order, and any words against something."""
    rest = [token for token in rest if token.text != "mine"]
    end = len(rest) if (at := sign(rest)) is None else at
    orders = (n for n in range(end - 1) if rest[n].text in ("and", "then") and frames.is_verb(rest[n + 1].text))
    return [part for part in (rest[next(orders, end) : end], rest[end:]) if part]


def _leaves_it(subject: Subject, parts: list[Part]) -> bool:
    """Whether the words thank or agree, or else call off some other thing."""
    if not parts or any(part[0].text.startswith(("thank", "cheers")) or kinds(part) == {Mark.MILD} for part in parts):
        return True
    if kinds(parts[0]) & {*FIRM, Mark.MILD} and not any(Mark.LIMIT in kinds(part) for part in parts):
        return True
    orders = (part for part in parts if (at := sign(part)) is not None and not kinds(part[:at]))
    return any(subject.in_(part) is About.OTHER for part in orders)


def _corrected(words: Words, asked: list[Clause], quote: str) -> list[Clause]:
    """What "sorry, I meant X" makes of the one request before it."""
    if len(words) > 20 or len(asked) != 1 or not (match := _RE.meant.fullmatch(" ".join(words))):
        return []
    meant, old = tuple(match[1].split()), replace(asked[0], quote=quote)
    if not (is_name(meant[0]) or meant[0] == "the") or not lx.FINITE.isdisjoint(meant):
        return []
    new = replace(old, words=(old.words[0], *meant), dictation=None, command="")
    return [replace(old, mood=Mood.WITHHOLD), new]


def _resumed(reply: str, answer: list[Sentence], earlier: list[Clause]) -> list[Clause]:
    """After "don't push yet" and a reply that offers nothing, a bare "go ahead" can only mean the push."""
    bans = [clause for clause in earlier if clause.mood is Mood.FORBID]
    if len(bans) != 1 or bans[0].words[0] != "push" or not _RE.paused.search(bans[0].quote) or len(answer) > 3:
        return []
    if not _RE.resumes.fullmatch(" , ".join(" ".join(tokens(sentence.text)) for sentence in answer)):
        return []
    if "?" in reply[-500:] + answer[-1].text or proposals.offer(reply[-1500:], ()).steps:
        return []
    step = tuple(takewhile(lambda word: word not in lx.CONDITIONS | {"yet"}, bans[0].words))
    return [replace(bans[0], mood=Mood.ASK, words=step, quote=answer[-1].text, lasting=False)]
