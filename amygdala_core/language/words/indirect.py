"""Orders that are not put as imperatives: "X can go", "Y must stay", "free some space by clearing Z"."""

import re
from dataclasses import replace
from functools import partial

from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.markers import marked
from amygdala_core.language.words.spelling import respelled
from amygdala_core.language.words.text import tokens

_DATA = english("words/indirect")
_LIST, _RE = _DATA.words, _DATA.patterns
_IDIOMS = [
    (_DATA.compile(f"{each.get('after', '{start}')}(?:{each['said']})"), each) for each in _DATA.tables["idioms"]
]


def direct(words: Words) -> Words:
    """The sentence with its verdicts on things put as orders."""
    text = plain = " ".join(word.replace(" ", "\0") for word in words)
    for said, idiom in _IDIOMS:
        text = said.sub(partial(_meaning, idiom), text)
    text = _RE.apposed.sub(r" at \1", text)
    if text != plain:
        words = tuple(word.replace("\0", " ") for word in text.split())
    if " ".join(words[-2:]) in _LIST.tags and lx.QUESTIONS.isdisjoint(words[:-2]):
        words = ("please", *words[:-2])
    words = marked(words)
    start = at = 0
    while at < min(len(words), 60):
        word = words[at]
        if word in _LIST.bounds:
            start = at + 1
        elif word in _LIST.opens_verdict and (order := _order(words[start:at], words[at:])):
            words = (*words[:start], *order[0], *words[at + order[1] :])
            at = start = start + len(order[0])
            continue
        at += 1
    return words


def _meaning(idiom: dict[str, str], found: re.Match[str]) -> str:
    if "unless" in idiom and re.search(idiom["unless"], found.string[: found.start()]):
        return found[0]
    return found.expand(idiom["meant"]).replace("STEP", _step(found.groupdict().get("steps") or ""))


def _step(noun: str) -> str:
    return "open a pr" if noun in _LIST.reviews else lx.verb_of(lx.stem(noun)) or lx.base(lx.stem(noun))


def reserved(clause: Clause) -> Clause:
    """ "I'll push it myself" and "commit when I say so" forbid the step, where they would only not ask for another."""
    verb, *rest = clause.words
    if clause.mood is Mood.WITHHOLD and verb in lx.NO_EDIT and rest[-1:] == ["myself"]:
        return replace(clause, mood=Mood.FORBID)
    if clause.mood is not Mood.WITHHOLD or verb not in _LIST.own_steps:
        return clause
    if verb not in lx.PLAIN and {"pr", "pull"}.isdisjoint(rest[:3]):
        return clause
    said = " ".join(direct(respelled(tokens(clause.quote))))
    return replace(clause, mood=Mood.FORBID) if "myself" in rest or _RE.reserves.search(said) else clause


def _order(subject: Words, rest: Words) -> tuple[Words, int] | None:
    """The order that stands for this subject and its verdict, and how many words the verdict has."""
    found = _RE.verdict.match(" ".join(rest[:12]))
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
    subject = ("them",) if subject == ("they",) else subject
    if not 0 < len(subject) < 8 or not _LIST.no_subject.isdisjoint(subject):
        return None
    if "that" in subject[1:] or (subject[0] in lx.VERBS and subject[1:2] and subject[1] in lx.DETERMINERS):
        return None  # "check that X can go", "confirm the folder can be deleted"
    if subject[0] in _LIST.checks or (found["go"] and lx.stem(subject[-1]) in _LIST.outgoing):
        return None
    if found["barred"] or found["same"]:
        return (*lead, "don't", "touch", *subject), len(found[0].split())
    verb = found["verb"] or lx.base(found["doing"] or "") or lx.verb_of(found["done"] or "")
    verb = "delete" if found["go"] else "keep" if found["stay"] else "put" if found["ships"] else verb
    if not verb or (verb in lx.NO_EDIT | {"push"} and not found["no"]):
        return None
    size = len(found[0].split())
    if found["done"] and not _LIST.recurs.isdisjoint(rest[size : size + 1]):
        return None  # "the cache should be cleared on exit" is about what the program does
    return (*lead, *(("don't",) if found["no"] else ()), verb, *subject), size


def means(words: Words) -> Words:
    """In an order such as "free some space by clearing the logs", the step that it is to be done by."""
    at = next((n for n, word in enumerate(words[:-1]) if word == "by" and lx.base(words[n + 1]) != words[n + 1]), 0)
    aim = words[:at]
    describes = not (lx.SUBORDINATE - {"that"}).isdisjoint(aim) or "that" in aim[2:] or "to" in aim
    if not opening(aim, _LIST.aims) or describes or any(lx.stem(word) in _LIST.program_parts for word in aim):
        return ()
    return (lx.base(words[at + 1]), *words[at + 2 :])
