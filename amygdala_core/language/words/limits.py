"""Reads limits: only these files, never read this, never this flag, stay off this host, not this key."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, takewhile

from amygdala_core.language.data import english
from amygdala_core.language.statements import Bound, Clause, Limit, Mood, Overview
from amygdala_core.language.words.clauses import read
from amygdala_core.language.words.lexicon import base, is_lasting
from amygdala_core.language.words.spelling import respelled
from amygdala_core.language.words.text import Sentence, sentences

_DATA = english("words/limits")
_LIST, _RE = _DATA.words, _DATA.patterns
_SERVICES, _ENVIRONMENTS = _DATA.tables["services"], _DATA.tables["environments"]
_GIT = _DATA.meanings("git")

_Named = Iterator[tuple[Bound, str]]


def limits_in(text: str) -> list[Limit]:
    said = sentences(text)
    return limits(said, read(said))


def added(overview: Overview, said: Sequence[Sentence], clauses: Sequence[Clause]) -> Overview:
    """With the limits in these sentences, and how long they and the prohibitions are meant to last."""
    found = limits(said, clauses)
    bans = {clause.quote for clause in clauses if clause.mood is Mood.FORBID}
    binding = bans | {limit.quote for limit in found}
    standing, each_time = [], []
    for sentence, following in zip(said, [*said[1:], Sentence("")], strict=False):
        text, stands = sentence.text, is_standing(sentence.text)
        if stands and (text in binding or waives_asking(text)):
            standing.append(text)
        elif text in binding and sentence.intro.endswith(":") and is_standing(sentence.intro):
            standing.append(f"{sentence.intro}\n- {text}")
        asks = asks_first(text) or (len(following.text) < 30 and asks_first(following.text))
        if text in bans and (asks or stands) and not waives_asking(text):
            each_time.append(text)
    standing += [limit.quote for limit in found if is_standing(limit.quote) and limit.quote not in standing]
    return replace(overview, limits=tuple(found), standing=tuple(standing), each_time=tuple(each_time))


def limits(said: Sequence[Sentence], clauses: Sequence[Clause]) -> list[Limit]:
    found: list[Limit] = []
    single = {sentence.text for sentence in said}
    for quote in _whole(said):
        text = _plain(quote)
        if text.endswith("?"):
            continue
        own = [each for each in clauses if each.quote == quote] if quote in single else read([Sentence(quote)])
        named = list(dict.fromkeys(_named(text, own)))
        if _RE.nothing_else.search(text):
            named += [(Bound.FILES, path) for path in _worked_on(said)]
        lasting = is_standing(text) or bool(named and is_lasting(text))
        for bound in dict.fromkeys(bound for bound, _ in named):
            found.append(Limit(bound, tuple(name for each, name in named if each is bound), quote, lasting))
    return found


def refused(declined: Sequence[Clause]) -> Iterator[Limit]:
    """A no to "May I run cargo update?" bars that command, even where it costs nothing."""
    for clause in declined:
        if clause.mood is Mood.FORBID and _RE.command.fullmatch(command := " ".join(clause.words)):
            yield Limit(Bound.COMMAND, (command,), clause.quote)


def with_waivers(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """Marks each prohibition that its sentence would not hold without a "no X needed"."""
    for clause in clauses:
        rest, waivers = _RE.waiver.subn("", _plain(clause.quote)) if clause.mood is Mood.FORBID else ("", 0)
        firm = not waivers or any(
            c.mood is Mood.FORBID and c.words[0] == clause.words[0] for c in read([Sentence(rest.strip(",; "))])
        )
        yield (
            clause
            if firm or clause.words[0] not in _LIST.taking_flags | {"open", "create"}
            else replace(clause, waived=True)
        )


def is_standing(sentence: str) -> bool:
    return bool(_RE.standing.search(sentence)) and not _RE.passing.search(sentence)


def asks_first(sentence: str) -> bool:
    return bool(_RE.asks_first.search(_plain(sentence))) and not waives_asking(sentence)


def waives_asking(sentence: str) -> bool:
    return bool(_RE.waives.search(_plain(sentence)))


def allows(text: str, names: Sequence[str]) -> str:
    whole = re.compile(rf"(?i)(?<![\w-])(?:{'|'.join(re.escape(name.strip('*/ ')) for name in names)})(?![\w-]|\.\w)")
    for sentence in sentences(text) if names and whole.search(text) else ():
        parts = re.split(r"[,;] ", _plain(sentence.text))
        clauses = read([sentence])
        asks = _RE.permits.search(sentence.text) or any(clause.mood is Mood.ASK for clause in clauses)
        bans = any(each.bound is not Bound.FILES for each in limits([sentence], clauses))
        if asks and not bans and not _RE.refusing.search(sentence.intro):
            at = next((n for n, part in enumerate(parts) if whole.search(part)), None)
            if at is not None and not _RE.refusing.search(parts[at]):
                return sentence.text
    return ""


def _worked_on(said: Sequence[Sentence]) -> Iterator[str]:
    """The files that "no other files" leaves."""
    for sentence in said:
        text = _RE.nothing_else.sub("", _plain(sentence.text))
        for before, word in pairwise(["", *_words(text)] if not _RE.refusing.search(text) else []):
            if _RE.path.fullmatch(word) and not (_RE.cites.search(before) or _RE.cites.search(word)):
                yield word


def _plain(text: str) -> str:
    return re.sub(r"(?<![/*])\*\*(?![/*])", "", text.replace("’", "'")).strip()


def _whole(said: Sequence[Sentence]) -> Iterator[str]:
    """Each sentence, and a list of bare names joined to the line that leads into it."""
    for intro, group in groupby(said, key=lambda each: each.intro):
        items = [each.text for each in group]
        if intro.endswith(":") and all(len(item.split()) == 1 for item in items):
            yield f"{intro} {', '.join(items)}"
        else:
            yield from items


def _named(text: str, clauses: Sequence[Clause]) -> _Named:
    if _RE.narrow.search(_RE.wide.sub("", _RE.reason.split(text)[0].rpartition(", so ")[2]).replace("except", "")):
        return
    if only := _RE.only.search(text) or _RE.only_after.search(text) or _RE.only_passive.search(text):
        words, rest = _listed(only[1])
        after_names = takewhile(lambda word: word.lower() in _LIST.filler, reversed(words))
        if {"and", "or"}.isdisjoint(after_names) or not rest:  # "... and its tests" names more
            yield from ((Bound.FILES, path) for path in _paths(words))
        return
    stated = text[: found.end()] if (found := _RE.describes.search(text)) else text
    for clause in clauses:
        if clause.mood is Mood.FORBID and not clause.carved and not clause.waived:
            yield from _banned(_as_written(clause, stated))
            if _RE.packages.match(" ".join(clause.words)) and not _RE.leaves_some.search(text):
                yield Bound.PACKAGES, "*"
            if _RE.tests.fullmatch(" ".join(clause.words)) and not _RE.some_tests.search(text):
                yield from ((Bound.TESTS, request) for request in sorted(_LIST.asking_for_tests))
    if more := _RE.no_packages.search(text):
        yield from (each for each in _banned(f"add {more[1]}") if each[0] is Bound.PACKAGES)
    text = _RE.wide.sub("", text)
    if shun := _RE.shun.search(text):
        yield from _banned(f"{'read or ' * ('out of' in shun[0])}touch {shun[1]}")
    elif alone := _RE.alone.search(text):
        yield from _banned(f"touch {alone[1]}")
    elif rather := _RE.rather.search(text):
        yield from (each for each in _banned(f"use {rather[1]}") if each[0] is Bound.KEY and "api" in rather[1].lower())
        if (tool := rather[1].strip("`.! ")) in _LIST.tools:
            yield Bound.COMMAND, tool
    elif bare := _RE.bare_ban.search(text) or _RE.off_limits.search(text):
        yield from _banned(f"use {bare[1]}")
    elif passive := _RE.never_read.search(text):
        yield from _banned(f"{'use' if passive[2] == 'used' else 'read'} {passive[1]}")


def _as_written(clause: Clause, text: str) -> str:
    """The clause's verb and the text after it, which has the capitals and backticks that a clause lacks."""
    verb, *rest = " ".join(clause.words).replace("`", "").replace('"', "").split() or [""]
    is_command = verb.startswith("-") or _RE.program.fullmatch(verb)
    for word in reversed(list(re.finditer(r"`?([\w-]+)", text))):
        after = text[word.end() :]
        spellings = (word[1].lower(), *respelled((word[1].lower(),)))
        if verb in (*spellings, *map(base, spellings)) and after.lower().lstrip(' `":').startswith(
            " ".join(rest[: 1 + bool(is_command)])
        ):
            return f"run {text[word.start() :]}" if is_command or word[0].startswith("`") else verb + after
    at = text.lower().find(rest[0]) if verb == "touch" and rest else -1  # "git stash is taboo"
    if at >= 0 and (_RE.program.fullmatch(rest[0]) or rest[0].startswith("--")):
        return f"use {' '.join(rest)}"
    return ""


def _banned(order: str) -> _Named:
    """`order` begins with the verbs that are forbidden."""
    order = " ".join(_RE.wide.sub("", order).split())
    if _RE.packages.match(order):
        yield Bound.PACKAGES, "*"
    order = _RE.reason.split(order)[0].strip()
    if _RE.narrow.search(order):
        return
    steps = {word.lower() for word in _words(re.split("[,:]", order)[0])} - _LIST.filler - _LIST.beside_git
    if _GIT.keys() >= steps:
        yield from ((Bound.COMMAND, _GIT[step]) for step in sorted(steps))
    order = order if "`" in order else _RE.bare_command.sub(r"`\g<0>`", order)
    opening = list(takewhile(lambda word: word.lower() in _LIST.verbs | {",", "or", "and"}, _words(order)))
    verbs = {word.lower() for word in opening}
    words, rest = _listed(order, len(opening), bare=bool(verbs & _LIST.logging_in))
    if verbs & _LIST.spending:
        yield from ((Bound.KEY, name) for name in _keys(order, words))
    tail = set(takewhile(lambda word: word in _LIST.filler, reversed(words))) if rest else set()
    if "with" in tail:  # "don't read x with cat"
        return
    hosts = list(_hosts(words, bare=bool(verbs & _LIST.logging_in))) if verbs & _LIST.reaching else []
    yield from ((Bound.HOST, host) for host in hosts)
    if verbs & _LIST.reading:
        yield from ((Bound.READING, path) for path in _paths(words) if path not in hosts)
    if verbs & (_LIST.using | _LIST.taking_flags) and tail.isdisjoint(_LIST.narrowing):
        yield from ((Bound.COMMAND, each) for each in _commands(words, verbs, rest))


def _words(text: str) -> list[str]:
    return [code or quoted or plain.rstrip(".!") or plain for code, quoted, plain in _RE.word.findall(text)]


def _listed(text: str, start: int = 0, *, bare: bool = False) -> tuple[list[str], list[str]]:
    """The names that the text opens with, among their small words, and the words after them."""
    words = _words(text)[start:]
    for at, word in enumerate(words):
        low, following = word.lower(), "".join(words[at + 1 : at + 2]).lower()
        known = low in _LIST.filler or low in _LIST.tools or low in _SERVICES or low in _ENVIRONMENTS
        known |= word in ("README", "Makefile", "Dockerfile")
        labelled = following in _LIST.folders | _LIST.machines or (bare and not following)
        command = low == "git" or words[at - 1 : at] == ["git"] or (at > 0 and low in _LIST.subcommands)
        if not (known or labelled or command or f"`{word}`" in text or re.search(r"[-/._*\d]", word)):
            remark = "," in takewhile(lambda each: each in (",", "the", "my", "this"), reversed(words[:at]))
            return words[:at], [] if remark or low in _LIST.remarks else words[at:]
    return words, []


def _paths(words: Sequence[str]) -> Iterator[str]:
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word == ".env" and following == "files":
            yield from (".env", ".env.*")
        elif _RE.path.fullmatch(word) or (following in _LIST.folders and word.lower() not in _LIST.filler):
            yield word


def _hosts(words: Sequence[str], *, bare: bool) -> Iterator[str]:
    for word, following in zip(words, [*words[1:], ""], strict=False):
        low = word.lower()
        if (host := _RE.host.fullmatch(low)) and low.rpartition(".")[2] not in _LIST.suffixes:
            yield host[1]
        elif low in _ENVIRONMENTS and (
            word == words[-1] or following in {*_LIST.machines, ",", "or", "api", "database", "db"}
        ):
            yield from _ENVIRONMENTS[low].split()
        elif following in _LIST.machines or (bare and not low.isalpha()) or _RE.numbered.fullmatch(low):
            yield from [low] if low not in _LIST.filler and re.fullmatch(r"[a-z][\w-]+", low) else []


def _keys(order: str, words: Sequence[str]) -> Iterator[str]:
    if _RE.paid.search(" ".join(order.split()[:6])):
        yield from (name for service, names in _SERVICES.items() if service != "aws" for name in names.split())
        yield "paid"
    if _RE.any_key.match(order):
        yield from (name for names in _SERVICES.values() for name in names.split() if name.endswith("_API_KEY"))
    if profile := _RE.profile.match(order):
        yield f"profile={profile[1]}"
        return
    for word in words:
        if _RE.variable.fullmatch(word):
            yield word.lstrip("$")
        elif _RE.key_file.fullmatch(word) and _RE.path.fullmatch(word):
            yield word if "/" in word else f"./{word}"
        elif word.lower() in _SERVICES and (word == words[-1] or _LIST.accounts & {each.lower() for each in words}):
            yield from _SERVICES[word.lower()].split()


def _commands(words: Sequence[str], verbs: set[str], rest: Sequence[str]) -> Iterator[str]:
    """A flag belongs to the command that is named with it, or else to any."""
    parts = [word for word in words if word.lower() not in _LIST.filler]
    flags = [word for word in parts if re.match(r"--?[A-Za-z]", word)]
    plain = [word for word in parts if word not in flags and " " not in word]
    spelled = [word for word in parts if re.fullmatch(r"[a-z][\w.-]* [\w ./=*:-]+", word)]
    own = [f"* {verb}" for verb in sorted(verbs & _LIST.taking_flags)]
    if flags:
        owners = spelled or ([" ".join(plain)] if plain else own or ["*"])
        yield from (f"{owner} {flag}" for owner in owners for flag in flags)
    elif verbs & (_LIST.using - _LIST.omitting):
        yield from spelled
        whole = not rest and len(plain) == len(parts) and _LIST.narrowing.isdisjoint(words)
        for word, following in pairwise([*plain, ""] if whole else []):
            if word in _LIST.tools:
                yield f"{word} {following}" if following in _LIST.subcommands else word
