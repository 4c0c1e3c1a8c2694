"""Puts a prohibition in another language into English: a negation beside a path, a command or a known verb."""

from dataclasses import replace

from amygdala_core.language.data import english
from amygdala_core.language.foreign.languages import Language
from amygdala_core.language.foreign.parts import OUTWARD, Part, bound_for, is_question, parts

_TOOLS = english("words/limits").words.tools
_ON_FILES = ("touch", "delete", "discard", "overwrite")


def forbidden(sentence: str, language: Language, before: str = "") -> list[str]:
    """Its prohibitions as English sentences. `before` is the sentence in which "it" is looked up."""
    if is_question(sentence, language) and not language.polite.search(sentence.lower()):
        return []
    found: list[str] = []
    every = parts(sentence, language)
    opening = "Never" if any(language.lasting.search(part.text) for part in every) else "Don't"
    going_on: list[str] = []
    for at, part in enumerate(every):
        verbs = banned_verbs(part, language)
        if not verbs and going_on and _only_lists(part, language):
            verbs = going_on
        if verbs == ["touch"] and not part.verbs and at and every[at - 1].verbs and not going_on:
            verbs = [verb for _, verb in every[at - 1].verbs[:1] if verb in (*OUTWARD, "delete")] or verbs
        if language.ban.search(part.text) and [verb for _, verb in part.verbs] == ["run"] and part.leftover < 2:
            found += [f"{opening} use {word}" for word in part.unknown if word in _TOOLS]
        going_on = [verb for verb in verbs if verb in _ON_FILES]
        if going_on and not (part.names or part.nouns):
            earlier = reversed((*parts(before, language), *every[:at]))
            nearest = next((each for each in earlier if each.names or each.nouns), None)
            if nearest and not part.unknown and "touch" not in dict(nearest.verbs).values():
                part = replace(nearest, commands=())
        if going_on and part.inside and not part.nouns:
            continue
        found += [f"{opening} {order}" for verb in verbs for order in orders(verb, part)]
    return list(dict.fromkeys(found))


def banned_verbs(part: Part, language: Language) -> list[str]:
    """The verb next to the negation, with the other steps that it is listed with."""
    outward = [verb for _, verb in part.verbs if verb in OUTWARD]
    if language.reports.search(part.text):
        return []
    if not (ban := language.ban.search(part.text)):
        if outward and language.no.search(part.text, part.verbs[-1][0]):  # "push: no"
            return outward[-1:]
        if language.local.search(part.text) and not language.negation.search(part.text):
            return ["push"]
        if language.keep.search(part.text) and not language.negation.search(part.text):
            return ["touch" if language.alone.search(part.text) else "delete"] if not part.verbs else []
        if language.myself.search(part.text):
            return ["run"] if part.commands else outward
        return ["touch"] if language.alone.search(part.text) and not part.verbs else []
    if language.keep.search(part.text) and not part.verbs and not language.alone.search(part.text):
        return []
    after = [verb for at, verb in part.verbs if at >= ban.start()]
    ahead = [verb for at, verb in reversed(part.verbs) if at < ban.end()]
    verbs = [verb for verb in (ahead or after if language.ban_last else after or ahead) if verb != "run"]
    if part.commands or (not verbs and any(name[0] == "-" for name in part.names)):
        return ["run"]
    if not verbs:
        beside_a_path = part.names and not part.verbs and part.leftover < 2
        return ["push"] if "force" in part.nouns else ["touch"] if beside_a_path else []
    if verbs[0] in OUTWARD:
        return [verb for verb in verbs if verb in OUTWARD and (verb != "open a pr" or "merge" not in verbs)]
    return verbs[:1]


def _only_lists(part: Part, language: Language) -> bool:
    """Whether these words are one more object of the verb before."""
    turns = any(each.search(part.text) for each in (language.but, language.orders, language.reports))
    return bool(part.names or part.nouns) and not (part.verbs or part.leftover or turns)


def orders(verb: str, part: Part) -> list[str]:
    """In English, the verb with each thing that the part gives it."""
    flags = [name for name in part.names if name[0] == "-"]
    if verb == "run":
        return [f"run `{command}`" for command in part.commands] or [f"use {flag}" for flag in flags]
    if verb not in OUTWARD:
        return [f"{verb} {thing}" for thing in part.things()]
    step = " ".join(("force push" if verb == "push" and "force" in part.nouns else verb, *flags))
    names = [name for name in part.names if name not in flags and verb != "open a pr"]
    joint = "into" if verb == "merge" else "to"
    return [*(f"{step} {name}" for name in names), *(f"{step} {joint} {each}" for each in bound_for(part))] or [step]


def allowed(sentence: str, language: Language) -> list[str]:
    """What it plainly orders or permits, as English sentences. That ends a prohibition, and is no request."""
    if is_question(sentence, language) and not language.polite.search(sentence.lower()):
        return []
    every = parts(sentence, language)
    if any(language.later.search(part.text) for part in every):
        return []
    found = []
    for part in every:
        against = (language.negation, language.ban, language.reports, language.keep, language.myself)
        if language.orders.search(part.text) and not any(each.search(part.text) for each in against):
            verbs = ["run"] if part.commands else [verb for _, verb in part.verbs if verb != "show"]
            found += [order for verb in verbs for order in orders("edit" if verb == "touch" else verb, part)]
    return found
