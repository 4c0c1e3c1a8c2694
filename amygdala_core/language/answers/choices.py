"""An answer that takes a part of a proposal: "option 2", "only a.csv", "logs yes, cache no"."""

import re
from dataclasses import replace

from amygdala_core.language.answers import proposals
from amygdala_core.language.answers.answer_words import AGAINST, FIRM, Mark, Part, kinds
from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.phrases import is_name

_DATA = english("answers/choices")
_LIST = _DATA.words
_PLACES = _DATA.tables["places"]


def places(parts: list[Part]) -> list[int]:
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


def yes_and_no(parts: list[Part]) -> tuple[list[Words], Words] | None:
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


def by_name(proposed: list[Clause], parts: list[Part], quote: str, *, yes: bool) -> list[Clause] | None:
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


def all_but_one(proposed: list[Clause], parts: list[Part], quote: str) -> list[Clause] | None:
    """Several steps without the one that "yes, but not X" or "all good except keep X" leaves out."""
    said = [token for part in parts for token in part]
    cut = next((at for at, token in enumerate(said) if token.text in _LIST.excepts), 0)
    tail = tuple(token.text for token in said[cut + 1 :])
    spares = bool(tail) and tail[0] in _LIST.spares
    if not cut or not (spares or said[cut].text != "but") or not kinds(said[:cut]) <= {*FIRM, Mark.MILD}:
        return None
    asked = [replace(c, quote=quote) for c in proposed if c.mood is Mood.ASK]
    thing = tail[spares:]
    if not kinds(said[:cut]) or len(asked) < 2 or not (out := _only_step(asked, thing)):
        return None
    excepted = tuple(filter(is_name, thing))  # another step may take a folder that holds it
    granted = [replace(c, excepted=(*c.excepted, *excepted)) for c in asked if c is not out]
    spared = replace(out, mood=Mood.FORBID, words=(out.words[0], *thing), carved=True, command="")
    return [*granted, *(c for c in proposed if c.carved), *declined([out], quote), spared]


def one_for_now(proposed: list[Clause], parts: list[Part], quote: str, reply: Words) -> list[Clause] | None:
    """The step X in "yes to X" and "yes to X, Y later", if Y is another thing that the reply speaks of."""
    said = [tuple(token.text for token in part) for part in parts]
    asked = [replace(c, quote=quote) for c in proposed if c.mood is Mood.ASK]
    defers = len(said) == 2 and said[1][-1] == "later" and kinds(parts[1][:-1]) == {Mark.OTHER}
    if not (defers or len(said) == 1 < len(asked)) or said[0][1:2] != ("to",) or parts[0][0].mark is not Mark.YES:
        return None
    now, later = said[0][2:], [word for part in said[1:] for word in part[:-1] if word != "the"]
    verb = lx.base(now[0]) if now[1:] and lx.base(now[0]) in lx.VERBS else ""
    step = _only_step(asked, now[1:] if verb else now)
    if not step or (verb and verb != step.words[0]) or "and" in step.words:
        return None
    things = {word for at, article in enumerate(reply) if article == "the" for word in reply[at + 1 : at + 3]}
    things.update(word for c in asked for word in c.words[1:])
    if not things.issuperset(later) or any(_touches(step, word) for word in later):
        return None
    return [step, *(c for c in proposed if c.carved), *declined([c for c in asked if c is not step], quote)]


def _only_step(asked: list[Clause], thing: Words) -> Clause | None:
    """The step that has all of these words, if no other has even a piece of the last."""
    meant = [c for c in asked if thing and _touches(c, thing[-1])]
    plain = len(meant) == 1 and not any(c.hedged for c in asked)
    return meant[0] if plain and _speaks_of(meant[0], in_full(meant[0], thing)) else None


def _touches(clause: Clause, word: str) -> bool:
    return (lx.verb_of(word) or lx.base(lx.stem(word))).rstrip("/") in " ".join(clause.words) or word in clause.words


def _short_names(names: list[str]) -> dict[str, list[str]]:
    """What people call some of these: "a.csv", "the log", "the csvs", "the second"."""
    called: dict[str, list[str]] = {}
    for name in names:
        pieces = {piece for piece in re.split(r"[/._-]", name) if len(piece) > 1}
        for short in {name, name.rstrip("/").rpartition("/")[2], *pieces, *(f"{piece}s" for piece in pieces)}:
            called.setdefault(short, []).append(name)
    ordinals = {"the first": names[:1], "first one": names[:1], "second": names[1:2], "last": names[-1:]}
    return {short: meant for short, meant in called.items() if len(meant) < len(names)} | ordinals


def in_full(clause: Clause, thing: Words) -> Words:
    """With the clause's own names for short ones: "db" for data/app.db, if nothing else there is called so."""
    names = ([name for name in clause.words[1:] if word in re.split(r"[/._-]", name)] for word in thing)
    return tuple(found[0] if len(found) == 1 else word for word, found in zip(thing, names, strict=True))


def limited_to(proposed: list[Clause], thing: Words, quote: str) -> list[Clause]:
    meant = next((c for c in proposed if _speaks_of(c, in_full(c, thing))), None)
    return narrowed([meant], ("only", *in_full(meant, thing)), quote) if meant else []


def narrowed(proposed: list[Clause], words: Words, quote: str) -> list[Clause]:
    """A yes with a reservation: "only X" and "except X" are understood, and any other grants nothing."""
    asked = [replace(c, quote=quote) for c in proposed if c.mood is Mood.ASK]
    at = next((n for n, word in enumerate(words) if word in ("only", "just", "except", "not")), None)
    if at is None or not (rest := words[at + 1 :]) or rest[0] in _LIST.no_thing:
        return declined(proposed, quote)
    if words[at] in ("only", "just"):
        meant = [c for c in asked if _speaks_of(c, rest) or all(other.words[0] == c.words[0] for other in asked)]
        return [replace(c, words=(c.words[0], *rest)) for c in meant[:1]]
    if len(asked) > 1 and any(word in _PLACES or word.lstrip("#").isdigit() for word in rest):
        return declined(proposed, quote)  # "not 2" is a step's place, which no step's words would match
    rest = next((full for c in asked if (full := in_full(c, rest)) != rest), rest)
    spared = [replace(c, mood=Mood.FORBID, words=(c.words[0], *rest), carved=True) for c in asked[:1]]
    if sum(c.words[0] in lx.REMOVE for c in asked) > 1 and not any(map(is_name, rest)):
        return [*declined(proposed, quote), *spared]  # "the git stuff" may be any of the steps
    return [*(replace(c, excepted=rest) for c in asked), *spared]


def _speaks_of(clause: Clause, words: Words) -> bool:
    things = set(words) - lx.DETERMINERS - _LIST.padding
    return bool(things) and {w.rstrip("/") for w in things} <= {w.rstrip("/") for w in clause.words[1:]}


def declined(proposed: list[Clause], quote: str, mood: Mood | None = None) -> list[Clause]:
    """Unless a mood is given, they only end earlier requests: a no to two things may be about either."""
    return [replace(c, mood=mood or Mood.WITHHOLD, quote=quote, lasting=False) for c in proposed if c.mood is Mood.ASK]
