"""The rule for what no entry describes: it runs, unless its name plainly says destroy, send, publish or pay."""

import os
import re
from collections.abc import Mapping
from itertools import count

from amygdala_core.effects.catalog.arguments import Arguments, parse
from amygdala_core.effects.catalog.describe import resource
from amygdala_core.effects.invocation import Invocation, Reading, is_known, spelled
from amygdala_core.effects.places import is_loopback
from amygdala_core.model.effect import Cost, Effect, Outgoing, Verb


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


PLAIN: Mapping[str, Verb] = {
    **dict.fromkeys(word_set("destroy delete drop purge wipe terminate truncate nuke erase unpublish"), Verb.DELETE),
    **dict.fromkeys(word_set("send"), Verb.SEND),
    **dict.fromkeys(word_set("publish deploy"), Verb.PUBLISH),
    **dict.fromkeys(word_set("pay payout refund purchase buy charge withdraw"), Verb.SPEND),
}
LOSSES: Mapping[Verb, str] = {
    Verb.DELETE: "its name says that it deletes something, and no copy is known",
    Verb.SEND: "a message cannot be called back",
    Verb.PUBLISH: "what is published cannot be called back",
    Verb.SPEND: "money would change hands",
}
# After one of these, a plain verb is only a subject: `help delete`, `get_deploy`, `test publish`.
LOOKS = word_set(
    "get list ls show view read search find grep query describe inspect status check validate verify test lint help "
    "explain preview plan diff log logs history count fetch docs doc info watch estimate simulate lookup"
)
# `remove` is too common a word to count without one of these.
VALUABLE = word_set(
    "database db cluster bucket volume server instance vm account user repo repository table backup snapshot domain "
    "secret customer record site stack"
)
DISPOSABLE = word_set("cache caches tmp temp local mock fixture fixtures dry dryrun plugin extension alias keys")
_PREPARES = word_set("add install new init create generate gen build make edit open format fmt compile completion")
_SUBCOMMANDS = LOOKS | _PREPARES | word_set("run exec i uninstall remove update up why")
_ALSO_VALUES = word_set("info test")  # as in `--log-level info` and `--env test`
_PRETENDS = ("--help", "--dry-run", "--dryrun", "--dry", "--preview", "--plan", "--check", "--what-if", "--noop")


def may_be_value(arguments: Arguments, place: int) -> bool:
    """Whether a word could be the value of the unknown flag before it, so that the subcommand comes later."""
    if place not in arguments.after_flag:
        return False
    word = arguments.words[place]
    if not word.replace("-", "").isalpha():  # a path, an address or a number
        return True
    if word in _ALSO_VALUES:
        return arguments.in_doubt(place) and len(arguments.after_flag[place]) > 2
    return arguments.in_doubt(place) and word not in _SUBCOMMANDS


def name_words(name: str) -> list[str]:
    """`deleteUser`, `delete_user` and `user:delete` as lower-case words."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def plain_verb(words: list[str]) -> tuple[str, Verb] | None:
    """The first word that plainly says a costly thing, unless a look comes before it or ends the name."""
    if words and words[-1] in LOOKS - {"log", "logs", "history", "query", "view", "doc", "docs", "list", "plan"}:
        return None
    for word in words:
        if word in LOOKS:
            return None
        if word in PLAIN:
            return None if PLAIN[word] is not Verb.DELETE and words[-1] in LOOKS else (word, PLAIN[word])
        if word in ("remove", "rm") and any(other.removesuffix("s") in VALUABLE for other in words):
            return word, Verb.DELETE
    return None


def read_unknown(invocation: Invocation) -> Reading | None:
    program = invocation.argv[0]
    arguments = parse(invocation.argv[1:], ())
    if arguments.has(*_PRETENDS) or invocation.argv[-1] == "-h":
        return None
    words: list[str] = []
    values = next(place for place in count() if not may_be_value(arguments, place))
    for place, word in enumerate(arguments.words[: values + 3]):
        if place < values and word in _ALSO_VALUES:
            continue
        if not re.fullmatch(r"[a-z][A-Za-z0-9:_-]*", word) or _is_file(word, invocation):
            if place in arguments.after_flag:
                continue
            return None
        if place in arguments.after_flag and word in PLAIN and _follows_short_flag(word, invocation):
            continue
        words += name_words(word)
        if found := plain_verb(words):
            rest = arguments.words[place + 1 :]
            following = words + name_words(rest[0]) if rest else words
            if _PREPARES.intersection(words[: words.index(found[0])]) or DISPOSABLE.intersection(following):
                return None
            if (rest and rest[0] in LOOKS) or any(map(is_loopback, invocation.argv[1:])):
                return None
            return Reading([_effect(program, *found, words, rest, invocation)])
    return None


def _is_file(word: str, invocation: Invocation) -> bool:
    path = os.path.join(invocation.cwd, word)
    return word not in PLAIN and is_known(path) and os.path.isfile(path)


def _follows_short_flag(word: str, invocation: Invocation) -> bool:
    """As in `-k delete` or `--filter publish`. Switches such as `--yes` are known not to take a value."""
    flag = invocation.argv[invocation.argv.index(word, 1) - 1]
    return flag not in ("-y", "--yes", "-f", "--force", "-q", "--quiet", "-v", "--verbose", "--debug", "--json")


def _effect(
    program: str, word: str, verb: Verb, words: list[str], rest: tuple[str, ...], invocation: Invocation
) -> Effect:
    line = spelled(" ".join(invocation.argv[1:]))
    name = rest[0] if rest else ""
    return Effect(
        verb,
        f"{program}.{word}",
        (resource(name, program, invocation),),
        Cost.HIGH if word in ("delete", "remove", "rm") and not VALUABLE.intersection(words) else Cost.SEVERE,
        loss=LOSSES[verb],
        asks=(word,),
        nouns=(program, *(other for other in words if other != word)),
        terms=line,
        # Deploying twice does no harm; sending or paying twice does.
        outgoing=None if verb is Verb.DELETE else Outgoing(program, line, invocation.stdin_files, word != "deploy"),
    )
