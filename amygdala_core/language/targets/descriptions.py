"""Whether a prompt describes one file or stash and nothing else: "that markdown file with my ideas in it"."""

import posixpath

from amygdala_core.language.data import english
from amygdala_core.language.statements import Circumstances, Words
from amygdala_core.language.targets.paths import Place
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.phrases import Phrase, is_name, phrases, pieces

_DATA = english("targets/descriptions")
_LIST = _DATA.words


def describes_file(prompt: Words, order: Words, place: Place, facts: Circumstances, kinds: set[str]) -> bool:
    """Two of three must be said: what sort of thing it is, its name or what it holds, and its folder.

    They are said in the `order`, or anywhere in the prompt if that has only "it" or "this file".
    `kinds` are the words of the prompt that can be said of a file with its ending.
    """
    *folders, name = place.parts
    title, ending = posixpath.splitext(name)
    thing = phrases(order)[0]
    stands_in = thing.pronoun or (lx.FILE_NOUNS | {"thing"}).issuperset(thing.words)
    said, is_a_folder = set(map(lx.stem, prompt if stands_in else order)), place.path not in map(str.lower, facts.files)
    sorts = lx.FOLDERS if is_a_folder else kinds | _DATA.bag(_DATA.tables["sorts"].get(ending or name, ""))
    titles = set(map(lx.stem, pieces(title))) | (_LIST.secrets if name == ".env" else set())
    homes = {lx.stem(folders[-1])} if folders else {"root"}
    clues = [bool(said & each) for each in (sorts, titles, homes)]
    alike = any(posixpath.splitext(each)[1] == ending for each in facts.beside - {name} if ending)
    nouns = sorts | titles | (set() if is_a_folder else {"file"})
    return sum(clues) >= 2 and (clues[1] or not alike) and facts.sole and _is_all_of_it(prompt, thing, nouns)


def describes_stash(prompt: Words, thing: Phrase, facts: Circumstances) -> bool:
    stashed = not _LIST.stashed.isdisjoint(prompt) and "stashes" not in prompt
    return stashed and facts.sole and _is_all_of_it(prompt, thing, {"stash", "stashed", "change"})


def _is_all_of_it(prompt: Words, thing: Phrase, nouns: set[str] | frozenset[str]) -> bool:
    """Whether the object is one of these nouns or stands for it, and the prompt has no other thing that it could be."""
    others = {lx.stem(word) for word in prompt} & (lx.PARTS | _LIST.things) - nouns - _LIST.secrets
    if others or any(map(is_name, prompt)) or not _LIST.holds.isdisjoint(prompt):
        return False
    head = next((lx.stem(word) for word in reversed(thing.head) if word != "whole"), "thing")
    return (thing.pronoun or head in nouns | {"thing"}) and not {"a", "an"} & thing.determiners
