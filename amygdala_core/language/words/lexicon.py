"""The shared lists of `data/en/lexicon.toml`, and the forms of a word."""

from amygdala_core.language.data import bag as bag
from amygdala_core.language.data import english
from amygdala_core.model.effect import Verb

_DATA = english("lexicon")
USUAL: dict[Verb, frozenset[str]] = {verb: getattr(_DATA.words, f"usual_{verb.name.lower()}") for verb in Verb}
VERSION = _DATA.patterns.version
is_lasting = _DATA.patterns.lasting.search
_IRREGULAR = _DATA.meanings("irregular")
ENVIRONMENTS = _DATA.meanings("environments")


def __getattr__(name: str) -> frozenset[str]:
    """`REMOVE` is the list `remove` of the file."""
    words: frozenset[str] = getattr(_DATA.words, name.lower())
    globals()[name] = words
    return words


def stem(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("ches", "shes", "sses", "xes")) and word != "caches":
        return word[:-2]
    return word[:-1] if len(word) > 2 and word.endswith("s") and not word.endswith("ss") else word


def base(word: str) -> str:
    """The verb of a gerund, or else the word."""
    if not word.endswith("ing"):
        return word
    root = word[:-3]
    return next((verb for verb in (root, root + "e", root[:-1]) if verb in _DATA.words.verbs), word)


def verb_of(word: str) -> str:
    """The step that a participle or a noun is made from, as of "deleted" and "deletion". Empty for any other word."""
    word = word.removeprefix("squash-")
    roots = (word[:-1], word[:-2], word[:-3], word[:-3] + "y") if word.endswith("ed") else ()
    return next((root for root in roots if root in _DATA.words.passive), _IRREGULAR.get(word, ""))


def is_manner(word: str) -> bool:
    """Whether this is an adverb that says how, and casts no doubt."""
    return word.endswith("ly") and word not in _DATA.words.verbs | _DATA.words.doubts | {"locally"} and word.isalpha()


def word_at(words: tuple[str, ...], place: int) -> str:
    """Empty before the first word and after the last."""
    return words[place] if 0 <= place < len(words) else ""


def opening(words: tuple[str, ...], phrases: frozenset[str]) -> int:
    """The length of the longest of these phrases that the words begin with."""
    return next((n for n in range(min(len(words), 6), 0, -1) if " ".join(words[:n]) in phrases), 0)
