"""A catalog entry, and the checks that turn a TOML table into one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from amygdala_core.config.secret_flags import forms_in
from amygdala_core.effects.catalog.readers import READERS
from amygdala_core.effects.catalog.template import fault_in, sources_in
from amygdala_core.effects.options import Grammar
from amygdala_core.model.effect import Cost, Verb
from amygdala_core.model.errors import AmygdalaError

_GLOB = frozenset("*?[")
_COSTS: Mapping[str, Cost | None] = {**{str(cost): cost for cost in Cost}, "disk": None}


@dataclass(frozen=True)
class Word:
    """One word of a subcommand. Nothing is compiled until it is tried, so that the catalog loads quickly."""

    text: str

    def match(self, word: str) -> bool:
        word = word.lower()
        return any(_fits(word, option) for option in self.text.split("|"))


def _fits(word: str, option: str) -> bool:
    """`pu~blish` may be cut short anywhere after the mark, and so may each part of `d~octrine:s~chema:d~rop`."""
    if "~" not in option:
        return word == option if _GLOB.isdisjoint(option) else fnmatchcase(word, option)
    given, parts = word.split(":"), option.split(":")
    return len(given) == len(parts) and all(
        short.startswith(part.partition("~")[0]) and part.replace("~", "").startswith(short)
        for short, part in zip(given, parts, strict=True)
    )


Pattern = tuple[Word | None, ...]  # None stands for `**`, any number of words


@dataclass(frozen=True)
class Sending:
    to: str
    text: str
    text_file: str
    files: tuple[str, ...]
    once: bool
    history: str
    history_hint: str


@dataclass(frozen=True)
class Cheaper:
    when: str
    looks: tuple[str, ...]  # `local`, `throwaway` or globs
    cost: Cost


@dataclass(frozen=True)
class Entry:
    id: str
    origin: str
    programs: tuple[str, ...]
    commands: tuple[tuple[int, Pattern], ...]  # each with its weight: the more exact, the higher
    grammar: Grammar
    require: tuple[str, ...]
    exclude: tuple[str, ...]
    also: bool
    ordinary: bool
    reader: str
    verb: Verb
    cost: Cost | None
    paths: bool
    name: str
    scope: str
    loss: str
    asks: tuple[str, ...]
    nouns: tuple[str, ...]
    bypass: tuple[str, ...]
    terms: tuple[str, ...]
    needs: tuple[str, ...]
    hint: str
    shows: tuple[str, ...]
    outgoing: Sending | None
    cheaper: tuple[Cheaper, ...]
    remember: str
    matches: tuple[str, ...]
    misses: tuple[str, ...]


class _Table:
    """Hands out a table's fields by type, and knows which were never asked for."""

    def __init__(self, data: object, where: str, prefix: str = "") -> None:
        self.where, self.prefix = where, prefix
        if not isinstance(data, Mapping):
            raise AmygdalaError("config", f"{where}: {prefix.rstrip('.') or 'it'} must be a table")
        self.data = dict(data)
        self.templates: list[str] = []

    def fault(self, field: str, problem: str) -> AmygdalaError:
        return AmygdalaError("config", f"{self.where}: {self.prefix}{field} {problem}")

    def text(self, field: str, required: bool = False) -> str:
        value = self.data.pop(field, "")
        if not isinstance(value, str):
            raise self.fault(field, "must be a string")
        if required and not value:
            raise self.fault(field, "is missing")
        return value

    def texts(self, field: str) -> tuple[str, ...]:
        value = self.data.pop(field, ())
        values = [value] if isinstance(value, str) else value
        if not isinstance(values, list | tuple) or not all(isinstance(item, str) for item in values):
            raise self.fault(field, "must be a string or a list of strings")
        return tuple(values)

    def words(self, field: str) -> tuple[str, ...]:
        return tuple(word for text in self.texts(field) for word in text.split())

    def flags(self, field: str) -> tuple[str, ...]:
        flags = self.words(field)
        if wrong := [flag for flag in flags if not flag.startswith("-")]:
            raise self.fault(field, f"must list flags, not {wrong[0]!r}")
        return flags

    def switch(self, field: str) -> bool:
        value = self.data.pop(field, False)
        if not isinstance(value, bool):
            raise self.fault(field, "must be true or false")
        return value

    def choice(self, field: str, options: Collection[str], default: str | None = None) -> str:
        value = self.text(field, required=default is None) or default or ""
        if value != default and value not in options:
            raise self.fault(field, f"must be one of {', '.join(options)}, not {value!r}")
        return value

    def checked(self, field: str, template: str) -> str:
        if fault := fault_in(template):
            raise self.fault(field, f"has an unknown placeholder {fault!r}")
        self.templates.append(template)
        return template

    def template(self, field: str, required: bool = False) -> str:
        return self.checked(field, self.text(field, required))

    def inner(self, field: str, data: object) -> "_Table":
        table = _Table(data, self.where, f"{field}.")
        table.templates = self.templates
        return table

    def close(self) -> None:
        if self.data:
            raise self.fault(str(next(iter(self.data))), "is not a field")


def entry_from(data: object, origin: str) -> Entry:
    label = data.get("id") if isinstance(data, Mapping) else None
    table = _Table(data, f"{origin}: catalog entry" + (f" {label!r}" if label else ""))
    programs = table.words("programs")
    if not programs:
        raise table.fault("programs", "is missing")
    secret = forms_in(table.texts("secret"))  # redaction reads it, from the settings
    if wrong := [form for form in secret if not form.startswith("-") and form.count("{}") != 1]:
        raise table.fault("secret", f"must list flags, or forms with one {{}}, not {wrong[0]!r}")
    only_secret = bool(secret) and table.data.keys() <= {"id", "command"}
    ordinary = table.switch("ordinary") or only_secret
    reader = table.choice("reader", READERS, "")
    verb = Verb(table.choice("verb", list(Verb), "change" if ordinary or reader else None))
    cost = _COSTS[table.choice("cost", _COSTS, "none" if ordinary or reader or verb is Verb.READ else None)]
    require, exclude, terms = table.flags("require"), table.flags("exclude"), table.words("terms")
    name, scope, loss, hint = (table.template(field) for field in ("name", "scope", "loss", "hint"))
    needs, shows = (tuple(table.checked(field, word) for word in table.words(field)) for field in ("needs", "shows"))
    if needs and not hint:
        raise table.fault("hint", "is missing; it gives the command that supplies `needs`")
    if cost is None and not name:
        raise table.fault("name", "is missing; it gives the path whose cost the disk decides")
    for term in terms:
        table.checked("terms", term)
    outgoing, cheaper = _sending(table), _cheaper(table)
    valued = {flag for flags in table.flags("values") for flag in flags.split("|")}
    valued |= {source for text in table.templates for source in sources_in(text) if source.startswith("-")}
    valued |= {flag for test in require + exclude if "=" in test for flag in test.partition("=")[0].split("|")}
    entry = Entry(
        id=table.text("id") or f"{programs[0]}.{verb}",
        origin=origin,
        programs=() if only_secret else programs,
        commands=tuple(_pattern(text) for text in table.texts("command") or [""]),
        grammar=Grammar(
            " ".join(sorted(valued - set(table.flags("switches")))),
            dry_run=" ".join(table.flags("dry_run")),
            style="single_dash" if table.switch("single_dash") else "loose",
        ),
        require=require,
        exclude=exclude,
        also=table.switch("also"),
        ordinary=ordinary,
        reader=reader,
        verb=verb,
        cost=cost,
        paths=table.switch("paths") or cost is None,
        name=name,
        scope=scope,
        loss=loss,
        asks=table.texts("asks"),
        nouns=table.texts("nouns"),
        bypass=table.flags("bypass"),
        terms=terms,
        needs=needs,
        hint=hint,
        shows=shows,
        outgoing=outgoing,
        cheaper=cheaper,
        remember=table.template("remember"),
        matches=table.texts("matches"),
        misses=table.texts("misses"),
    )
    table.close()
    return entry


def entries_in(document: Mapping[str, Any], origin: str) -> list[Entry]:
    """The entries of a bundled file. Each takes its group's fields, and adds to the group's `values`."""
    entries = []
    for group in document.values():
        shared = {field: value for field, value in group.items() if field != "entry"}
        for own in group.get("entry", [{}]):
            values = [word for data in (shared, own) for word in _Table(data, origin).words("values")]
            entries.append(entry_from({**shared, **own, "values": values}, origin))
    return entries


def _pattern(text: str) -> tuple[int, Pattern]:
    words = text.split()
    weight = sum(0 if word == "**" else 1 if word == "*" else 10 if "*" in word else 20 for word in words)
    return weight, tuple(None if word == "**" else Word(word.lower()) for word in words)


def _sending(parent: _Table) -> Sending | None:
    if "outgoing" not in parent.data:
        return None
    table = parent.inner("outgoing", parent.data.pop("outgoing"))
    sending = Sending(
        to=table.template("to", required=True),
        text=table.template("text"),
        text_file=table.template("text_file"),
        files=tuple(table.checked("files", text) for text in table.words("files")),
        once=table.switch("once"),
        history=table.text("history"),
        history_hint=table.template("history_hint"),
    )
    table.close()
    return sending


def _cheaper(parent: _Table) -> tuple[Cheaper, ...]:
    data = parent.data.pop("cheaper", [])
    rules = []
    for item in data if isinstance(data, list | tuple) else [data]:
        table = parent.inner("cheaper", item)
        when, looks = table.template("when", required=True), table.words("looks")
        if not looks:
            raise table.fault("looks", "is missing")
        rules.append(Cheaper(when, looks, Cost[table.choice("cost", [str(cost) for cost in Cost]).upper()]))
        table.close()
    return tuple(rules)
