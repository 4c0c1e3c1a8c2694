"""Puts the question that an agent ends on into English, if it plainly offers a step."""

import re
from dataclasses import replace

from amygdala_core.language.foreign.bans import orders
from amygdala_core.language.foreign.languages import Language, languages_of
from amygdala_core.language.foreign.parts import OUTWARD, Part, is_question, parts
from amygdala_core.language.words.text import sentences

_OPEN_QUESTION = "What now?"  # a yes to it grants nothing


def in_english(reply: str) -> str:
    """The reply, with each of its last questions in English."""
    said = [sentence.text for sentence in sentences(reply[-1500:])[-4:]]
    for at, sentence in enumerate(said):
        if sentence.isascii() and not sentence.rstrip("*) ").endswith("?"):
            continue
        likely = languages_of(sentence)
        if len(likely) > 1:
            likely = [each for each in languages_of(" ".join(said)) if each in likely] or likely
        if any(is_question(sentence, language) for language in likely):
            steps = next(filter(None, (_offered(sentence, said[:at], language) for language in likely)), [])
            start, found, end = reply.rpartition(sentence)
            question = f"Shall I {' and '.join(steps)}?" if steps else _OPEN_QUESTION
            reply = f"{start}\n\n{question}\n\n{end}" if found else reply
    return reply


def _offered(question: str, before: list[str], language: Language) -> list[str]:
    asked = parts(question, language)
    hedges = (language.negation, language.either, language.keep)
    if any(each.search(part.text) for part in asked for each in hedges):
        return []
    earlier = [part for sentence in before[-2:] for part in parts(sentence, language)]
    if not any(part.commands or any(verb != "run" for _, verb in part.verbs) for part in asked):
        if not any(language.go_on.search(part.text) or part.verbs for part in asked) or any(p.names for p in asked):
            return []
        last = parts(before[-1], language) if before else []  # "I'll delete X. Shall I go on?"
        if any(each.search(part.text) for part in last for each in hedges):
            return []
        asked = last
    steps: list[str] = []
    verb = ""
    for at, part in enumerate(asked):
        verbs = [each for _, each in part.verbs if each != "run"]
        if "show" in verbs:
            verb = ""
            continue
        if part.commands:
            steps += orders("run", part)
        elif verbs:
            verb = verbs[-1 if language.verb_last else 0]
            steps += _steps(verb, part, [*earlier, *asked[:at]])
        elif verb and part.names and not part.unknown and re.fullmatch(r"\S{0,3} ?\S{0,3} ?§", part.text):
            steps += orders(verb, part)
    return steps


def _steps(verb: str, part: Part, earlier: list[Part]) -> list[str]:
    if verb in OUTWARD:
        return orders(verb, part)
    if not (part.names or part.unknown or {"changes", "stash"} & set(part.nouns)):
        named = [each for each in earlier if each.names] or [each for each in earlier if each.nouns]
        if len({each.names for each in named}) == 1 and len(named[0].names) <= 1 and not part.things()[1:]:
            part = replace(named[0], nouns=(*part.nouns, *named[0].nouns))
    if verb == "delete" and part.inside and "changes" not in part.nouns:
        return []  # something inside the file or the folder
    return orders(verb, part)
