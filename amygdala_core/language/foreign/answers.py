"""Whether an answer in another language is a plain yes, a no, or neither."""

import re

from amygdala_core.language.foreign.bans import banned_verbs
from amygdala_core.language.foreign.languages import Language, known, languages_of, normal
from amygdala_core.language.foreign.parts import OUTWARD, Part, is_question, parts

_LONGEST = 200


def verdict(answer: str, offer: str = "") -> bool | None:
    """`offer` is the agent's question in English. If the language is in doubt, every reading must agree."""
    if len(answer) > _LONGEST:
        return None
    found = [_verdict(answer, offer.lower(), language) for language in languages_of(answer)]
    settled = {each for each in found if each is not None}
    if len(settled) != 1 or (None in found and any(_reserves(answer, each) for each in languages_of(answer))):
        return None
    return settled.pop()


def _verdict(answer: str, offer: str, language: Language) -> bool | None:
    every = parts(answer, language)
    if not every or "?" in normal(answer) or is_question(answer, language):
        return None
    if language.no.fullmatch(language.polite.sub("", every[0].text).strip()):
        return False
    firm = agreed = doubtful = False
    for at, part in enumerate(every):
        rest, said = _after_yes(part.text, language)
        if not rest:
            agreed |= bool(said)
            firm |= "yes" in said and not doubtful
            continue
        banned = banned_verbs(part, language) if at and offer else []
        if banned and all(v in OUTWARD and v not in offer for v in banned):
            continue  # "yes, but don't push" to a question about something else
        if _reserves(rest, language) or any(name.lower() not in offer for name in (*part.names, *part.commands)):
            return None
        if _repeats(part, offer, language) and (agreed or said or language.orders.search(rest)):
            agreed = True
        elif any(verb not in OUTWARD and verb != "run" for _, verb in part.verbs) and (offer or part.things()):
            return None
        else:
            doubtful = True
    return True if firm or (agreed and not doubtful) else None


def _after_yes(text: str, language: Language) -> tuple[str, set[str]]:
    """What follows the opening words of assent and courtesy, and which kinds of assent those were."""
    said: set[str] = set()
    while text:
        found = [(m.end(), key) for key in ("polite", "mild", "yes") if (m := getattr(language, key).match(text))]
        found = found or [(m.end(), "mild") for each in known() if (m := each.yes.fullmatch(text))]
        if not found:
            break
        end, key = max(found)
        said.add(key)
        text = re.sub(r"^[^\w§]+", "", text[end:])
    return text, said - {"polite"}


def _reserves(text: str, language: Language) -> bool:
    reserving = (language.negation, language.but, language.later, language.keep, language.myself, language.reports)
    return any(each.search(normal(text)) for each in reserving)


def _repeats(part: Part, offer: str, language: Language) -> bool:
    """Whether these words only say the question's verb again: "delete it"."""
    verbs = {verb for _, verb in part.verbs}
    same = all(verb in offer or verb == "run" or (verb == "delete" and "run" in offer) for verb in verbs)
    short = len(part.text.split()) <= 5 and len(part.text.encode()) <= 45
    return bool(verbs) and same and short and all(word in offer for word in part.unknown)
