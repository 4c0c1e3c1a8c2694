"""Turns a matched entry into effects."""

import re
import shlex
from collections.abc import Collection
from dataclasses import replace
from fnmatch import fnmatchcase

from amygdala_core.effects.catalog.amounts import with_amount
from amygdala_core.effects.catalog.entry import Entry, Sending
from amygdala_core.effects.catalog.facts import file_text, remember
from amygdala_core.effects.catalog.template import Line, sources_in
from amygdala_core.effects.invocation import STDIN, Invocation, is_known, spelled
from amygdala_core.effects.options import Options
from amygdala_core.effects.places import is_local, is_throwaway
from amygdala_core.model.effect import Cost, Effect, Kind, Outgoing, Target, Verb


def effects_from(entry: Entry, line: Line) -> list[Effect]:
    invocation, arguments = line.invocation, line.arguments
    names, scope = line.each(entry.name), line.text(entry.scope)
    if entry.scope.count("{") > 1:
        scope = scope.strip("/")  # what parts without a value leave behind
    scope_flags = {source for source in sources_in(entry.scope) if source.startswith("-")}
    where = [word for flag, value in arguments.flags if flag in scope_flags for word in _spell(flag, value)]
    line = replace(line, known={"name": names, "scope": [scope], "where": where})
    if entry.remember:
        fact, _, template = entry.remember.partition("=")
        remember(fact, line.text(template), invocation)
    if entry.paths:
        targets = tuple(invocation.path(name, follow=entry.verb is not Verb.DELETE) for name in names)
        if not targets:
            return []
    else:
        targets = tuple(resource(name, scope, invocation) for name in names or [""])
    cost = _cost(entry, line)
    if cost is None and invocation.remote:
        cost = Cost.HIGH if entry.verb in (Verb.DELETE, Verb.DISCARD) else Cost.LOW
    effect = Effect(
        entry.verb,
        entry.id,
        targets,
        cost,
        loss=" ".join(spelled(line.text(entry.loss)).split()),
        asks=entry.asks,
        nouns=entry.nouns,
        bypass=tuple(flag for flags in entry.bypass for flag in flags.split("|") if arguments.meets(flag)),
        terms=_terms(entry, line),
        needs=_looks_named(entry.needs, line),
        hint=_command(entry.hint, entry, line),
        outgoing=_outgoing(entry.outgoing, entry, line) if entry.outgoing else None,
    )
    effect = with_amount(effect, line)
    return [replace(effect, shows=shows) for shows in _looks_named(entry.shows, line)] or [effect]


def _looks_named(templates: tuple[str, ...], line: Line) -> tuple[str, ...]:
    return tuple(spelled(name) for template in templates for name in line.each(template))


def resource(name: str, scope: str, invocation: Invocation) -> Target:
    """A named thing. What a remote shell calls `db` is not what this machine does, so its host joins the scope."""
    scope = spelled(":".join(filter(None, [invocation.remote, scope])))
    return Target(Kind.RESOURCE if is_known(name) else Kind.UNRESOLVED, spelled(name), scope)


def files_sent(words: list[str], invocation: Invocation) -> tuple[str, ...]:
    """The local files that these arguments name; `-` stands for those that are piped in."""
    paths: list[str] = []
    for word in words:
        if word in STDIN:
            paths += invocation.stdin_files
        elif (target := invocation.path(word, follow=True)).kind is Kind.PATH:
            paths.append(target.name)
    return tuple(dict.fromkeys(paths))


def repeated(arguments: Options, flags: Collection[str]) -> tuple[str, ...]:
    """These flags with their values, for a hint that must reach the same place."""
    return tuple(word for flag, value in arguments.given(*flags) if value for word in (flag, value))


def hint_line(*words: str) -> str:
    """A hint is stored and shown, so it carries no password."""
    bare = (re.sub(r"(://[^:/@]*):[^@]*@", r"\1@", word) for word in words)
    return " ".join(shlex.quote(word) if is_known(word) else f'"{spelled(word)}"' for word in bare)


def _spell(flag: str, value: str | None) -> list[str]:
    return [flag] if value is None else [flag, value] if len(flag) == 2 else [f"{flag}={value}"]


def _cost(entry: Entry, line: Line) -> Cost | None:
    cost = entry.cost
    for rule in entry.cheaper:
        values = line.each(rule.when)
        if values and all(any(_looks(value, look, line) for look in rule.looks) for value in values):
            cost = rule.cost if cost is None else min(cost, rule.cost)
    return cost


def _looks(value: str, look: str, line: Line) -> bool:
    if line.invocation.shared and look != "throwaway":
        return False  # what is local or a default on a server is that server's own
    if look == "local":
        return is_local(value)
    return is_throwaway(value) if look == "throwaway" else is_known(value) and fnmatchcase(value, look)


def _terms(entry: Entry, line: Line) -> str:
    words = []
    for term in entry.terms:
        if term.startswith("-"):
            names = term.split("|")
            words += [w for flag, value in line.arguments.flags if flag in names for w in _spell(names[-1], value)]
        else:
            words.append(line.text(term))
    return spelled(" ".join(filter(None, words)))


def _command(template: str, entry: Entry, line: Line) -> str:
    """A hint that looks at the same scope: from the same folder, and with the same variables."""
    if not template:
        return ""
    invocation, command = line.invocation, line.shell(template)
    sources = list(sources_in(entry.scope))
    for source in sources:
        value = invocation.env.get(source[1:], "") if source.startswith("$") else ""
        if value and is_known(value):
            if ":" not in value.rpartition("@")[0].split("://")[-1]:
                command = f"{source[1:]}={shlex.quote(value)} {command}"
            else:  # a hint is stored and shown, so it never has a password
                command = f"{command}  # with {source[1:]} set as in the held step"
        elif value:
            command = f'{source[1:]}="{spelled(value)}" {command}'
    if ("cwd" in sources or "!path" in entry.scope) and is_known(invocation.cwd) and invocation.cwd != ".":
        return f"cd {shlex.quote(invocation.cwd)} && {command}"
    return command


def _outgoing(sending: Sending, entry: Entry, line: Line) -> Outgoing:
    invocation = line.invocation
    text_files = line.each(sending.text_file)
    files = [word for template in sending.files for word in line.each(template)]
    text = line.text(sending.text)
    bodies = [file_text(word, invocation) for word in text_files + [word for word in files if word == "-"]]
    text = "\n".join(filter(None, [text, *bodies])).strip()
    return Outgoing(
        " ".join(spelled(line.text(sending.to)).split()),
        spelled(text),
        files_sent(files + text_files, invocation),
        sending.once,
        sending.history,
        _command(sending.history_hint, entry, line),
    )
