"""Reads a clause by the classes of its words, in any order: "lay off the commits", "README.md = do not touch".

A step with one marker against it is a prohibition. Every word must be of some class, so that "no push notifications"
is left alone. What is found is put as a plain order, for `clauses.py` to read.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from amygdala_core.language.data import english
from amygdala_core.language.statements import Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.phrases import is_name

_DATA = english("words/markers")
_LIST = _DATA.words
_AGAINST = ("negation", "deferral", "barred", "mine")
_ON_FILES = ("edit", "touch", "delete")


class _Token(NamedTuple):
    kind: str
    text: str
    step: str = ""


def marked(words: Words) -> Words:
    """The sentence with each clause that its markers settle put as a plain order."""
    said: list[str] = []
    topic: Words = ()  # "the readme, hands off"
    for part, bound in _parts(_threat(words)):
        if said[-1:] == ["but"] and _is_no_order(said, part):
            said += (*part, *bound)
            continue
        order = (topic and _order((*topic, *part))) or _order(part) or _run_on(part) or _wish(part)
        topic = part if not said and part and _is_topic(part) else ()
        said += (*(order or part), *bound)
    return tuple(said)


def wonders(words: Words, *, question: bool) -> bool:
    """Whether the sentence weighs a step and asks for none: "ok to delete it?", "delete it or is it used"."""
    if words[-1:] == ("not",) and words[0] in lx.REMOVE and _LIST.bounds.isdisjoint(words):
        return True
    if any(opening(words[at:], _LIST.sneers) for at in range(len(words))):
        return True
    if any(" ".join(words[-size:]) in _LIST.doubts for size in (1, 2, 3)):
        return True
    if any(word == "and" and _foretells(words[at + 1 : at + 7]) for at, word in enumerate(words)):
        return True
    unmarked = words[:1] == ("safe",) or (_LIST.bounds.isdisjoint(words) and opening(words[2:], lx.REMOVE | lx.DISCARD))
    if words[1:2] == ("to",) and words[0] in _LIST.verdicts and unmarked and any(map(is_name, words)):
        return True
    ways = _LIST.other_way if question else lx.QUESTIONS
    if any(a == "or" and b in ways for a, b in pairwise(words)):
        return True
    risks = _LIST.risks if words[1:2] == ("we",) else _LIST.mishaps if len(words) < 7 else frozenset()
    if question and not risks.isdisjoint(words):
        return True
    return question and any(opening(words[at:], _LIST.wonders) for at in range(3))


def _foretells(after: Words) -> bool:
    """Whether the words after an "and" are what would come of the order: "delete it and the build breaks"."""
    if after[:1] in (("you're",), ("i'll",), ("we're",), ("i",)) and any(
        opening(after[n:], _LIST.threats) for n in (1, 2, 3)
    ):
        return True
    if after[:1] in (("you're",), ("i'll",)):  # a promise is one of few things, and a threat can be anything
        return (_LIST.promises | lx.VERBS).isdisjoint(after[1:3])
    if not after or after[0] in lx.VERBS | lx.LEAD | lx.CONDITIONS or is_name(after[0]):
        return False
    return not _LIST.harms.isdisjoint(after) and (lx.SUBORDINATE | {",", "not", "won't"}).isdisjoint(after)


def joined(before: Words, words: Words, *, question: bool) -> Words:
    """A sentence that only ends the one before it: "Push? No.", "Do. Not. Push."."""
    if question and " ".join(words) in _LIST.refusals and len(before) < 4:
        return _order(("no", *before)) or words
    return ("don't", *words) if before in (("not",), ("don't",)) and len(words) < 3 else words


@cache
def _known() -> dict[str, _Token]:
    classes = reversed(_DATA.tables["classes"].items())
    known = {word: _Token(kind, word) for kind, words in classes for word in _DATA.bag(words)}
    for kind in ("step", "state", "goal"):
        known |= {word: _Token(kind, word, step) for word, step in _DATA.meanings(f"{kind}s").items()}
    return known


@cache
def _phrases() -> frozenset[str]:
    return frozenset(_known())


def _parts(words: Words) -> Iterator[tuple[Words, Words]]:
    start = 0
    for at, word in enumerate(words):
        if word in _LIST.bounds and at > 0:
            listed = word == "and" and is_name(words[at - 1]) and is_name("".join(words[at + 1 : at + 2]))
            if not listed and not opening(words[at - 1 : at + 1], _phrases()) > 1:
                yield words[start:at], (word,)
                start = at + 1
    yield words[start:], ()


def _classed(words: Words) -> tuple[list[_Token], Words]:
    """The words up to the first of no class, and the rest."""
    found: list[_Token] = []
    while words:
        kinds = {token.kind for token in found}
        if (
            words[0] in _LIST.new_clause
            and "step" in kinds
            and not kinds.isdisjoint(_AGAINST)
            and words[1:2] != ("want",)
        ):
            break
        if size := opening(words, _phrases()):
            found.append(_known()[" ".join(words[:size])])
        elif words[0].startswith("`") and not _classed(inner := tuple(words[0][1:].split()))[1]:
            words = (*inner, *words[1:])
            continue
        elif "/" in words[0] and all(each in _known() and _known()[each].step for each in words[0].split("/")):
            words = (*words[0].replace("/", " or ").split(), *words[1:])
            continue
        elif is_name(words[0]) and " " not in words[0]:
            found.append(_Token("target", words[0]))
        elif words[0] != "before" or "step" in kinds or "deferral" not in kinds:  # "wait before you push"
            break
        words = words[size or 1 :]
    return found, words


def _is_no_order(before: list[str], part: Words) -> bool:
    """ "The hook ran, but no push" reports, and "add a cache but keep it local" is about the cache."""
    reports = before[0] in ("the", "it") and before[-3:-2] != [] and before[-3].endswith(("ed", "ran"))
    return reports or ("local" in part and before[0] in lx.AUTHOR and "commit" not in before)


def _is_topic(words: Words) -> bool:
    tokens, rest = _classed(words)
    return not rest and {token.kind for token in tokens} - {"filler"} == {"target"}


def _order(words: Words) -> Words:
    tokens, rest = _classed(words)
    if rest and rest[0] not in _LIST.terms | _LIST.new_clause:
        if not any(token.text in _LIST.spans for token in tokens[-2:]) or _LIST.nouns.issuperset(words[-1:]):
            return ()
        if not lx.FINITE.isdisjoint(rest) or any(token.step in _ON_FILES for token in tokens):
            return ()
        rest = ()  # "no commits for the rest of the day"
    if rest[:1] == ("since",) and lx.SUBJECTS.isdisjoint(rest) and lx.FINITE.isdisjoint(rest):
        return ()  # "no commits since Monday"
    if any(token.kind == "goal" for token in tokens):  # "keep it off github"
        tokens = [_Token("negation", "off") if token.text == "off" else token for token in tokens]
    texts, steps = [token.text for token in tokens], _steps(tokens)
    against = [token for token in tokens if token.kind in _AGAINST]
    while against[1:] and against[0].text in ("no", "never", "🚫", "❌", "⛔", "🛑") and against[1].kind == "negation":
        against.pop(0)  # "no don't push" says it twice
    against = against[:1] if against[1:] and against[0].kind == against[1].kind == "barred" else against
    against = against[:1] if against[1:] and not against[-1].text[0].isalpha() else against
    states = [token for token in tokens if token.kind == "state"]
    rest = (",", *rest) if rest and rest[0] in _LIST.new_clause else rest
    if states and not against and not _LIST.keeps.isdisjoint(texts):
        if any(token.kind in ("target", "step") for token in tokens[tokens.index(states[0]) :][:2]):
            return ()  # "only local files", "keep my local changes"
        if all(step.text in _LIST.nouns for step in steps):
            return (*(("commit", ",") if texts[0] == "commit" else ()), "don't", states[0].step, *rest)
    if states or len(against) > 1 or ("we can't" in texts and rest[:1] != ("until",) and "yet" not in texts):
        return ()
    if texts == ["hands off"]:
        return ("don't", "touch", "it")
    if not against:
        return _approved(tokens, steps, rest)
    verbs = _verbs(tokens, steps, against[0])
    if not verbs or _is_no_ban(tokens, [step for step in steps if step.step in verbs], against[0], verbs[0]):
        return ()
    things = _things(tokens, verbs[0])
    if verbs[0] in _ON_FILES and not things:
        if against[0].text == "nothing" or (steps and steps[0].text in ("edits", "editing", "deleting", "deletions")):
            things = ("anything",)
        elif not steps or (not rest and {"yet", "please", "for now", "allowed"}.isdisjoint(texts)):
            return ()  # "no changes" may be a report
        else:
            things = ("anything",)
    polite = ("please",) if any(a in _LIST.modals and b == "you" for a, b in pairwise(texts)) else ()
    return (*polite, "don't", *" or ".join(verbs).split(), *things, *rest)


def _steps(tokens: list[_Token]) -> list[_Token]:
    """Without the nouns that are another step's object, as in "no pushing these commits"."""
    places = [at for at, token in enumerate(tokens) if token.kind == "step"]
    joined = {at for a, b in pairwise(places) for at in (a, b) if any(t.text in _LIST.joins for t in tokens[a:b])}
    own = [at for at in places if at in joined or tokens[at].text not in _LIST.nouns]
    return [tokens[at] for at in own or [at for at in places if tokens[at].text != "git"][:1] or places]


def _verbs(tokens: list[_Token], steps: list[_Token], marker: _Token) -> list[str]:
    goals = [token.step for token in tokens if token.kind == "goal"]
    if goals and all(step.text in _LIST.carries for step in steps):
        return [] if tokens[0].text == "no" and not steps else goals[:1]  # "nothing goes to origin", not "no upstream"
    if not steps:
        return ["touch"] if marker.kind == "barred" or marker.text in _LIST.shields else []
    if steps[0].step == "touch" and tokens[-1].text == "git":
        return [tokens[-1].step]
    if any(token.text in _LIST.carries and not token.step for token in tokens):
        return []
    return list(dict.fromkeys(step.step for step in steps))


def _is_no_ban(tokens: list[_Token], steps: list[_Token], marker: _Token, verb: str) -> bool:
    """Whether these words report or exclaim, or are a plain prohibition already."""
    texts, at = [token.text for token in tokens], tokens.index(marker)
    if not steps:
        named = any(token.kind == "target" or token.text in ("they're", "it's") for token in tokens)
        return verb == "touch" and not named
    step, place = steps[0], tokens.index(steps[0])
    after = tokens[place + 1 : place + 2]
    bare = step.text == step.step or step.text in ("change", "modify", "remove")
    if step.text.endswith("ed"):
        return _LIST.wills.isdisjoint(texts) and "please" not in texts
    if marker.kind == "negation" and bare and texts[place - 1] == "to" and not _LIST.excuses.isdisjoint(texts):
        return True
    if "need" in texts[at : at + 2] and bare and marker.text == "don't" and texts[place - 1] != "to":
        return True  # "don't need it, delete" without its comma
    if (texts[0] == "it" and "should" in texts) or texts[at + 1 : at + 2] == ["sure"]:  # a program's duty, a doubt
        return True
    if marker.text in _LIST.plain_ban and bare and at == place - 1:
        return all(text in lx.LEAD for text in texts[:at]) or bool(after and after[0].kind == "target")
    if marker.kind == "mine":
        return step.step in _ON_FILES or (bare and place == 0) or ("to me" in texts and {"leave"}.isdisjoint(texts))
    if marker.text in _LIST.exclaimed and bare and at < place and step.step != "touch":
        obeys = after and (after[0].kind in ("pronoun", "target") or after[0].text in lx.DETERMINERS)
        led = not {"just", "please", "you", "let's", "go ahead", "ok"}.isdisjoint(texts[at:place])
        return "for" not in texts[at:place] and (bool(obeys) or led)
    if marker.text in ("not", "isn't") and place < at == len(texts) - 1:  # "commits are fine, pushing is not"
        return False
    if marker.text in ("not", "isn't", "aren't") and (marker.text != "not" or _LIST.copulas & set(texts[:at])):
        return not any(
            t.kind == "approval" or t.text in ("needed", "necessary", "yet", "to", "part") for t in tokens[at:]
        )
    if marker.text == "not":  # "fix the code, not the commit" and "push the fix not the tests" set one thing apart
        return texts[at + 1 : at + 2] in (["the"], ["this"], ["that"], ["my"], ["your"]) or (
            place < at < len(texts) - 2
        )
    if marker.kind == "deferral":
        return any(token.kind == "target" for token in tokens[at:place]) or (
            bare and place == 0 and len(tokens) > at + 1
        )
    return not {"has", "have", "got"}.isdisjoint(texts[:at])


def _things(tokens: list[_Token], verb: str) -> Words:
    """The targets, each with its preposition where that says where the step goes."""
    found: list[str] = []
    for before, token in pairwise([_Token("", ""), *tokens]):
        if token.kind == "target" or (token.kind == "pronoun" and verb in _ON_FILES):
            goes = before.text in _LIST.places and (verb not in _ON_FILES or found)
            found += [before.text] if goes or (found and before.text in _LIST.joins) else []
            found += [token.text, "files"] if token.text == "test" and verb in _ON_FILES else [token.text]
    if not found and verb == "touch" and any(token.text in _LIST.copulas for token in tokens):
        return ("those",)
    return tuple(dict.fromkeys(found))


def _approved(tokens: list[_Token], steps: list[_Token], rest: Words) -> Words:
    """ "Pushing is fine now", "go ahead with the push"."""
    texts = [token.text for token in tokens]
    if rest or len(steps) != 1 or steps[0].step in ("edit", "touch", "commit or push") or steps[0].text.endswith("ed"):
        return ()
    at, things = tokens.index(steps[0]), _things(tokens, steps[0].step)
    leads = any(text in ("go ahead", "proceed", "time for", "green light") for text in texts[:at])
    follows = any(a.text in ("is", "are") and b.kind == "approval" for a, b in pairwise(tokens[at:]))
    follows &= "now" in texts or "me" in texts or (steps[0].text.endswith("ing") and any(map(is_name, things)))
    before = at - 1 - (tokens[at - 1].kind == "target")  # "the prod deploy"
    if (leads and texts[before] in ("the", "with", "a", "time for")) or follows:
        return ("just", *steps[0].step.split(), *things)
    return ()


def _run_on(words: Words) -> Words:
    """A prohibition that follows other words with no comma: "fix the test no commits"."""
    at = next((n for n in range(1, len(words)) if opening(words[n:], _LIST.shuns)), 0)
    before = set(words[:at])
    if not at or not (before - _LIST.copulas).isdisjoint(_LIST.embeds) or words[0] in _LIST.copulas:
        return ()
    if not (order := _order(words[at:])):
        return ()
    if words[at] != "no":  # "I would be grateful if you could refrain from pushing"
        addressed = before & _LIST.addresses and before.isdisjoint(lx.FINITE - _LIST.modals)
        return ("please", *order) if addressed else ()
    ordered = words[0] in lx.VERBS and _LIST.describes.isdisjoint(before - lx.PREPOSITIONS)
    fits = words[at - 1] not in _LIST.describes and (ordered or words[at + 1].endswith("ing"))
    return (*words[:at], ",", *order) if fits else ()


def _wish(words: Words) -> Words:
    """A wish, a thing and what is to be done to it: "I want the old logs gone", "let's get it published"."""
    done = next((n for n, word in enumerate(words) if n > 1 and _participle(word)), 0)
    if not done or (words[done + 1 :] and words[done + 1] not in lx.ADVERBS | {"to", "from", "on"}):
        return ()
    if thing := _dreaded(words[:done]):
        return ("don't", lx.verb_of(words[done]), *thing, *words[done + 1 :])
    for at in range(min(done - 1, 4)):
        lead, offer = words[:at], opening(words[at:], _LIST.asks_wish) if at == 0 else 0
        refused = words[at : at + 2] in (("don't", "want"), ("not", "want"), ("never", "want"))
        size = 2 if refused else offer or opening(words[at:], _LIST.wishes)
        thing = tuple(word for word in words[at + size : done] if word not in ("to", "be", "being", "getting"))
        if not size or not 0 < len(thing) < 7 or words[at + size] == "to":
            continue
        order = (lx.verb_of(words[done]), *thing, *words[done + 1 :])
        if refused:
            return ("don't", *order) if set(lead) <= lx.LEAD | {"i", "we", "do"} else ()
        if (lx.SUBORDINATE - {"that"} | lx.FINITE | {"of", "no", "nothing", "not", "you"}).isdisjoint(thing):
            return (*(("shall", "i") if offer else lead), *order)
    return ()


def _dreaded(words: Words) -> Words:
    """The X of "make sure X doesn't get ...", "I'll be mad if X gets ..." and "I want to look before X is ..."."""
    at = next((n for n, word in enumerate(words) if word in ("sure", "ensure", "important", "if", "before")), -1)
    lead, rest = words[: at + 1], tuple(word for word in words[at + 1 :] if word not in _LIST.auxiliaries | {"that"})
    thing = tuple("anything" if word == "nothing" else word for word in rest if word not in _LIST.spared)
    if not lead or not 0 < len(thing) < 5 or words[-1] not in _LIST.auxiliaries | _LIST.spared:
        return ()
    if lead[-1] == "if":
        feared = thing == rest and any(opening(lead[n:], _LIST.threats) for n in range(at))
    elif lead[-1] == "before":
        feared = thing == ("anything",) and lead[0] in ("i", "i'd", "let")
    else:  # "make sure old rows aren't deleted" is about the program
        feared = thing != rest and "not" not in lead and (is_name(thing[-1]) or thing[-1] in ("anything", "folder"))
    return thing if feared else ()


def _participle(word: str) -> bool:
    return bool(lx.verb_of(word)) and not word.endswith(("ion", "al", "ment")) and word != "got"


def _threat(words: Words) -> Words:
    """ "Push it and you're fired" and "if you push I'll be mad" forbid the push."""
    at = next((n for n in range(1, len(words)) if opening(words[n:], _LIST.threats)), 0)
    if any(" ".join(words[-size:]) in _LIST.so_do_not for size in (2, 3)):
        if lx.base(words[0]) in lx.PLAIN | {"merge", "publish"} and words[0].endswith("ing"):
            return ("don't", lx.base(words[0]))  # "pushing starts a deploy, so don't"
        at = len(words) - 2 if words[:2] == ("if", "you") else at
    if not at or not {"or", "otherwise", "unless", "not", "don't", "won't"}.isdisjoint(words[:-1]):
        return words
    supposed = next((n + 2 for n in range(len(words) - 2) if words[n : n + 2] == ("if", "you")), 0)
    start = supposed
    while start < at and words[start] in lx.LEAD | {"ever", "dare", "even", "you"}:
        start += 1
    ends = (n for n in range(start + 1, len(words)) if words[n] in _LIST.threatened and (supposed or words[n] != ","))
    end = next(ends, len(words) if supposed > at else 0)
    if not end or words[start] not in lx.VERBS or not (supposed or (words[end - 1] == "and" and 0 <= at - end < 6)):
        return words
    steps = words[start : end - (words[end - 1] == "and")]
    return ("don't", *steps[max((n + 1 for n, word in enumerate(steps[:-1]) if word == "then"), default=0) :])
