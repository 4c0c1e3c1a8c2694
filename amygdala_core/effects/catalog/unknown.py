"""The rule for what no entry describes: it runs, unless its name plainly says destroy, send, publish or pay."""

import os
import re
from collections.abc import Mapping
from itertools import count

from amygdala_core.effects.catalog.describe import resource
from amygdala_core.effects.invocation import Invocation, Reading, is_known, spelled
from amygdala_core.effects.options import Options, grammar, parse
from amygdala_core.effects.places import is_loopback
from amygdala_core.effects.tables import by_name, listed
from amygdala_core.model.effect import Cost, Effect, Outgoing, Verb

LOSSES: Mapping[Verb, str] = {
    Verb.DELETE: "its name says that it deletes something, and no copy is known",
    Verb.SEND: "a message cannot be called back",
    Verb.PUBLISH: "what is published cannot be called back",
    Verb.SPEND: "money would change hands",
}
_ALSO_VALUES = ("info", "test")  # as in `--log-level info` and `--env test`


def may_be_value(arguments: Options, place: int) -> bool:
    """Whether a word could be the value of the unknown flag before it, so that the subcommand comes later."""
    if place not in arguments.after_flag:
        return False
    word = arguments.operands[place]
    if not word.replace("-", "").isalpha():  # a path, an address or a number
        return True
    if word in _ALSO_VALUES:
        return arguments.in_doubt(place) and len(arguments.after_flag[place]) > 2
    return arguments.in_doubt(place) and word not in listed("names.looks") | listed("names.prepares") | listed(
        "names.subcommands"
    )


def name_words(name: str) -> list[str]:
    """`deleteUser`, `delete_user` and `user:delete` as lower-case words."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def plain_verb(words: list[str]) -> tuple[str, Verb] | None:
    """The first word that plainly says a costly thing, unless a look comes before it or ends the name."""
    if words and words[-1] in listed("names.looks") - {
        "log",
        "logs",
        "history",
        "query",
        "view",
        "doc",
        "docs",
        "list",
        "plan",
    }:
        return None
    for word in words:
        if word in listed("names.looks"):
            return None
        if verb := by_name("names.verbs").get(word):
            return None if verb != Verb.DELETE and words[-1] in listed("names.looks") else (word, Verb(verb))
        if word in ("remove", "rm") and any(other.removesuffix("s") in listed("names.valuable") for other in words):
            return word, Verb.DELETE
    return None


def read_unknown(invocation: Invocation) -> Reading | None:
    program = invocation.argv[0]
    arguments = parse(invocation.argv[1:], grammar("unknown"))
    if arguments.dry_run or invocation.argv[-1] == "-h":
        return None
    words: list[str] = []
    values = next(place for place in count() if not may_be_value(arguments, place))
    for place, word in enumerate(arguments.operands[: values + 3]):
        if place < values and word in _ALSO_VALUES:
            continue
        if not re.fullmatch(r"[a-z][A-Za-z0-9:_-]*", word) or _is_file(word, invocation):
            if place in arguments.after_flag:
                continue
            return None
        if place in arguments.after_flag and word in by_name("names.verbs") and _follows_short_flag(word, invocation):
            continue
        words += name_words(word)
        if found := plain_verb(words):
            rest = arguments.operands[place + 1 :]
            following = words + name_words(rest[0]) if rest else words
            if listed("names.prepares").intersection(words[: words.index(found[0])]) or listed(
                "names.disposable"
            ).intersection(following):
                return None
            if (rest and rest[0] in listed("names.looks")) or any(map(is_loopback, invocation.argv[1:])):
                return None
            return Reading([_effect(program, *found, words, rest, invocation)])
    return None


def _is_file(word: str, invocation: Invocation) -> bool:
    path = os.path.join(invocation.cwd, word)
    return word not in by_name("names.verbs") and is_known(path) and os.path.isfile(path)


def _follows_short_flag(word: str, invocation: Invocation) -> bool:
    """As in `-k delete` or `--filter publish`. Switches such as `--yes` are known not to take a value."""
    flag = invocation.argv[invocation.argv.index(word, 1) - 1]
    return flag not in ("-y", "--yes", "-f", "--force", "-q", "--quiet", "-v", "--verbose", "--debug", "--json")


def _effect(program: str, word: str, verb: Verb, words: list[str], rest: list[str], invocation: Invocation) -> Effect:
    line = spelled(" ".join(invocation.argv[1:]))
    name = rest[0] if rest else ""
    return Effect(
        verb,
        f"{program}.{word}",
        (resource(name, program, invocation),),
        Cost.HIGH
        if word in ("delete", "remove", "rm") and not listed("names.valuable").intersection(words)
        else Cost.SEVERE,
        loss=LOSSES[verb],
        asks=(word,),
        nouns=(program, *(other for other in words if other != word)),
        terms=line,
        # Deploying twice does no harm; sending or paying twice does.
        outgoing=None if verb is Verb.DELETE else Outgoing(program, line, invocation.stdin_files, word != "deploy"),
    )
