"""The little that the reader knows of other languages: enough to take a yes or a no to a plain question."""

import re

from amygdala_core.language.data import abroad, english, other_languages
from amygdala_core.language.words import lexicon as lx

_COMMON = abroad("common")
_ENGLISH = lx.VERBS | lx.GRAMMAR


def negates(text: str) -> bool:
    text = text.lower().replace("’", "'")
    others = (language["negation"] for language in other_languages())
    return any(re.search(each, text) for each in (english("words/languages").patterns.negation, *others))


def unreadable(words: tuple[str, ...]) -> bool:
    """Whether these words are mostly in another language than English."""
    plain = [word for word in words[:300] if word.isalpha() or (not word.isascii() and word[0].isalpha())]
    other = sum(1 if word in _COMMON else max(1, len(word) // 4) if not word.isascii() else 0 for word in plain)
    return other > sum(word in _ENGLISH for word in plain)


def foreign(words: tuple[str, ...]) -> bool:
    """Whether a short question is not English, even if it has none of the words that `unreadable` counts."""
    return unreadable(words) or _ENGLISH.isdisjoint(words)


def translated(question: str) -> tuple[str, ...]:
    """A plain question in another language as an English verb and the names in it, or nothing."""
    text = question.lower()
    forms = (pair for language in other_languages() for pair in language.get("verbs", {}).items())
    verbs = list({verb for verb, pattern in forms if re.search(pattern, text)})
    if len(verbs) != 1 or any(re.search(each["hedges"], text) for each in other_languages() if "hedges" in each):
        return ()
    found = re.finditer(r"(`)?(?<![^\W\u2e80-\uffff])([a-z0-9~./@_*-]+)(?![^\W\u2e80-\uffff])", text)
    names = [(m[2].rstrip("."), bool(m[1])) for m in found]
    marked = [name for name, quoted in names if quoted or re.search(r"[./@_\d]", name)]
    listed = marked or [name for name, _ in names if name and name not in _COMMON]
    return (verbs[0], *(word for name in listed for word in (name, "and")))[:-1] if listed else (verbs[0],)
