"""Whether a prompt describes one file or stash and nothing else: "that markdown file with my ideas in it"."""

import posixpath
from collections.abc import Set
from itertools import pairwise

from amygdala_core.language.data import english
from amygdala_core.language.statements import Circumstances, Words
from amygdala_core.language.targets.paths import Place
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.phrases import is_name, phrases, pieces

_DATA = english("targets/descriptions")
_LIST = _DATA.words
_ELSEWHERE = english("targets/paths").words.servers | english("targets/paths").words.home_folders


def describes_file(prompt: Words, order: Words, place: Place, facts: Circumstances, kinds: Set[str]) -> bool:
    """Two of three must be said: what sort of thing it is, its name or what it holds, and its folder.

    They are said in the `order`, or anywhere in the prompt if that has only "it" or "this file". `kinds` are the
    words of the prompt that can be said of a file with its ending.
    """
    *folders, name = place.parts
    title, ending = posixpath.splitext(name)
    is_a_file = place.path in map(str.lower, facts.files)
    sorts = {*kinds, *_DATA.bag(_DATA.tables["sorts"].get(ending or name, ""))} if is_a_file else lx.FOLDERS
    titles = set(map(lx.stem, pieces(title))) | (_LIST.secrets if name == ".env" else set())
    homes = {lx.stem(folders[-1]) if folders else "root"}
    thing = phrases(order)[0]
    stands_in = thing.pronoun or (lx.FILE_NOUNS | {"thing"}).issuperset(thing.words)
    clues = [not each.isdisjoint(map(lx.stem, prompt if stands_in else order)) for each in (sorts, titles, homes)]
    alone = is_a_file and all(posixpath.splitext(each)[1] != ending for each in facts.beside - {name})
    if sum(clues) < 2 or not (clues[1] or alone) or not _ELSEWHERE.isdisjoint(set(prompt) - {*folders, name}):
        return False
    nouns = {*sorts, *titles, *(["file"] if is_a_file else [])}
    places = (lx.stem(word) for preposition, words in thing.places if preposition != "with" for word in words)
    is_there = (nouns | homes | lx.FOLDERS | {"it"}).issuperset(places)  # and not "from git"
    return facts.sole and is_there and not _looks_inside(prompt, sorts) and _is_all_of_it(prompt, order, nouns, homes)


def describes_stash(prompt: Words, order: Words, facts: Circumstances) -> bool:
    one = not {"stash", "stashed"}.isdisjoint(prompt) and "stashes" not in prompt
    one &= phrases(order)[0].pronoun or not {"stash", "stashed"}.isdisjoint(order)
    return one and facts.sole and _is_all_of_it(prompt, order, {"stash", "stashed", "change"}, set())


def _looks_inside(prompt: Words, sorts: Set[str]) -> bool:
    """Whether the talk is of something in the file: "in the markdown", "the markdown has"."""
    at = next((at for at, word in enumerate(prompt) if lx.stem(word) in sorts), 0)
    return not (_LIST.inside.isdisjoint(prompt[max(at - 3, 0) : at]) and _LIST.holds.isdisjoint(prompt[at : at + 5]))


def _is_all_of_it(prompt: Words, order: Words, nouns: Set[str], homes: Set[str]) -> bool:
    """Whether the order's object is one of these nouns or stands for it, and the prompt has nothing else it could be.

    An unknown word before a noun tells of another thing, as in "the login stash".
    """
    said, thing = tuple(map(lx.stem, prompt)), phrases(order)[0]
    if any(map(is_name, prompt)) or not (lx.PARTS - _LIST.secrets | _LIST.others).isdisjoint(set(said) - nouns):
        return False
    known = {*nouns, *homes, *map(lx.stem, _LIST.before_a_noun)}
    if any(noun in nouns - _LIST.secrets and before not in known for before, noun in pairwise(said)):
        return False
    head = lx.stem(thing.head[-1]) if thing.head else "thing"
    return (thing.pronoun or head in {*nouns, "thing"}) and "a" not in thing.determiners
