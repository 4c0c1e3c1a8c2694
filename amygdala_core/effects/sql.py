"""What SQL statements would do to a database."""

import logging
import math
import os
import re
import shlex
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from amygdala_core.effects import limits
from amygdala_core.effects.invocation import Invocation, is_known, spelled, unknown
from amygdala_core.effects.places import host_of, is_local, is_throwaway
from amygdala_core.model.effect import Cost, Effect, Kind, Target, Verb

if TYPE_CHECKING:
    from sqlglot import exp

ROWS = "sql.rows"  # what a SELECT on a table shows
TABLES = "sql.tables"  # what a look at a database's or server's contents shows

_STARTS = re.compile(
    r"\s*+(--[^\n]*\n\s*|/\*.*?\*/\s*)*+\(*(select|with|insert|update|delete|drop|truncate|alter|create|explain|begin|"
    r"start|merge|replace|show|describe|pragma|grant|revoke|do|set|use)\b",
    re.I | re.S,
)
_PIECE = re.compile(
    r"""(?P<comment>--[^\n]*|/\*.*?(?:\*/|(?=\n;\Z))|^[ \t]*\#[^\n]*)"""
    r"""|(?P<meta>\\[a-z]+[^\n;]*)|(?P<end>;|^[ \t]*go[ \t]*$)"""
    r"""|'(?:[^']|'')*'|"[^"]*"|`[^`]*`|\$(?P<tag>\w*)\$.*?\$(?P=tag)\$|\w+|.""",
    re.S | re.I | re.M,
)
_NAME = r"""(?:"[^"]+"|`[^`]+`|\[[^\]]+\]|[\w$\0{}-]+)(?:\.(?:"[^"]+"|`[^`]+`|\[[^\]]+\]|[\w$\0{}-]+))*"""
_NAMES = rf"(?P<names>{_NAME}(?:\s*,\s*{_NAME})*)"
_DROP = re.compile(rf"drop\s+(?P<kind>table|database|schema|keyspace|owned by)\s+(?:if\s+exists\s+)?{_NAMES}", re.I)
_TRUNCATE = re.compile(rf"truncate\s+(?:table\s+)?(?:only\s+)?(?:if\s+exists\s+)?{_NAMES}", re.I)
_ALTER = re.compile(
    rf"alter\s+table\s+(?:if\s+exists\s+)?(?:only\s+)?{_NAMES}.*?\s"
    r"(?:drop\s+(?!constraint|index|key|foreign|primary|default|not\s|check|identity|expression)|delete\s+where)",
    re.I | re.S,
)
_CREATE = re.compile(
    rf"create\s+(?P<replace>or\s+replace\s+)?(?:\w+\s+){{0,2}}?(?:table|database|schema)\s+(?!if\s){_NAMES}", re.I
)
_TEMPORARY = re.compile(rf"create\s+(?:\w+\s+)?temp(?:orary)?\s+table\s+(?:if\s+not\s+exists\s+)?{_NAMES}", re.I)
_EXPLAIN = re.compile(r"explain\s*(?P<options>\([^)]*\)|(?:(?:analy[sz]e|verbose|query plan|format=\w+)\s+)*)", re.I)
_ROW_CHANGE = re.compile(
    rf"\b(?:(?P<delete>delete\s+from)|update(?=\s+\S+(?:\s+\w+){{0,2}}\s+set\s))\s+(?:only\s+)?(?P<names>{_NAME})", re.I
)
_LISTS = re.compile(r"show\s|\\(l|d[tn]?)\+?(\s|$)|.*\b(information_schema|pg_catalog|pg_tables|pg_database)\b", re.I)
_LONGEST_PARSE = 20_000


@dataclass(frozen=True)
class Database:
    server: str = ""  # empty if unknown
    name: str = ""
    local: bool = False
    file: Target | None = None  # for SQLite and DuckDB
    dialect: str = ""
    ask: str = ""  # a command that runs a query, with {} where the query goes

    @property
    def scope(self) -> str:
        return spelled("/".join(filter(None, [self.server, self.name])))


@dataclass(frozen=True)
class _Act:
    verb: Verb
    word: str  # what the statement says: drop, truncate, delete, update, select...
    names: tuple[str, ...] = ()
    kind: str = "table"
    statement: str = ""


def server_database(address: str, host: str = "", remote: str = "", dialect: str = "") -> Database:
    """`address` is a database's name, a URL or `host=... dbname=...`. With no host at all, the server is local."""
    name = address
    if "://" in address:
        path, _, query = address.split("://", 1)[1].rpartition("@")[2].partition("?")
        in_query = re.search(r"\bhost=([^&]+)", query)
        host, name = host_of(path) or (in_query[1] if in_query else host), path.partition("/")[2]
    elif pairs := dict(re.findall(r"(\w+)=(\S+)", address)):
        host, name = pairs.get("host") or pairs.get("service") or host, pairs.get("dbname", "")
    elif not is_known(address) and not host:
        host, name = address, ""  # it may well be a URL
    local = not host or is_local(host.split(",")[0])
    return Database(remote or "localhost" if local else host, name, local and not remote, dialect=dialect)


def file_database(path: str, invocation: Invocation, dialect: str = "sqlite") -> Database | None:
    """None for a database in memory."""
    if not path or ":memory:" in path or "mode=memory" in path:
        return None
    if path.startswith("md:"):
        return Database("motherduck", path[3:], dialect=dialect)
    file = invocation.path(path.removeprefix("file:").partition("?")[0], follow=True)
    return Database(invocation.remote or file.name, local=not invocation.remote, file=file, dialect=dialect)


def looks_like_sql(text: str) -> bool:
    return bool(_STARTS.match(text[:2000]))


def read_sql(source: str, database: Database, deadline: float = math.inf) -> list[Effect]:
    """The effects of a script, leaving out what it rolls back and the loss of what it made itself."""
    if len(source) > limits.CHARACTERS:
        return _unread(source, database, f"has more than {limits.CHARACTERS:,} characters of SQL")
    effects: list[Effect] = []
    made: set[str] = set()
    marks: dict[str, int] = {}  # where the open transaction and its savepoints began
    for statement in _statements(source):
        if time.monotonic() > deadline:
            return _unread(source, database, "has more SQL than can be read within the time limit")
        words = statement.lower().split()
        if words[0] == "begin" or words[:2] == ["start", "transaction"]:
            marks.setdefault("", len(effects))
        elif words[0] in ("commit", "end"):
            marks.clear()
        elif words[0] == "savepoint":
            marks[words[-1]] = len(effects)
        elif words[0] in ("rollback", "abort"):
            start = marks.get(words[-1], len(effects)) if "to" in words else marks.pop("", len(effects))
            effects[start:] = [effect for effect in effects[start:] if effect.verb is Verb.READ]
        elif words[0] in ("use", "\\c", "\\connect") and len(words) > 1:
            database = replace(database, name=_bare(statement.split()[1]))
        else:
            created = _TEMPORARY.match(statement) or _CREATE.match(statement)
            if created and not created.groupdict().get("replace"):
                made.update(_names(created))
            for act in _acts(statement, database.dialect):
                kept = tuple(name for name in act.names if name not in made)
                if kept or not act.names:
                    effects.append(_effect(replace(act, names=kept, statement=statement), database))
            if database.dialect == "mysql" and words[0] in ("drop", "truncate", "alter", "create"):
                marks.clear()  # MySQL commits at each of these
    return list(dict.fromkeys(effects))


def dumped(tables: list[str], database: Database) -> list[Effect]:
    """The looks that a dump amounts to. With no tables it is of the whole database."""
    rows = _effect(_Act(Verb.READ, "select", tuple(map(_bare, tables or [""]))), database)
    whole = _effect(_Act(Verb.READ, "select", (database.name,), "database"), database)
    return [rows] if tables or not database.name else [rows, replace(whole, shows=TABLES)]


def _unread(source: str, database: Database, why: str) -> list[Effect]:
    """It may do anything, which matters only where the database has something to lose."""
    if database.file:
        empty = database.file.kind is Kind.PATH and not os.path.exists(database.file.name)
    else:
        empty = database.local and is_throwaway(database.name)
    return [_effect(_Act(Verb.CHANGE, "add"), database) if empty else limits.Unreadable(why).effect(source)]


def _statements(source: str) -> Iterator[str]:
    parts: list[str] = []
    for piece in _PIECE.finditer(source + "\n;"):
        if piece["end"] or piece["meta"]:
            yield from filter(None, ["".join(parts).strip(), piece["meta"]])
            parts = []
        else:
            parts.append(" " if piece["comment"] else piece[0])


def _bare(name: str) -> str:
    name = re.sub(r'["`\[\]]', "", name.strip())
    return re.sub(r"^(public|main|dbo)\.", "", name.lower()) if is_known(name) else name


def _names(found: re.Match[str]) -> tuple[str, ...]:
    return tuple(_bare(name) for name in found["names"].split(","))


def _acts(statement: str, dialect: str) -> list[_Act]:
    first = re.split(r"\W", statement.lstrip("( \n"), maxsplit=1)[0].lower()
    if explain := _EXPLAIN.match(statement):
        if re.search(r"analy[sz]e(?!\s+(false|off))", explain["options"], re.I):
            return _acts(statement[explain.end() :].strip(), dialect)
        return [_Act(Verb.READ, "explain")]
    if found := _DROP.match(statement):
        kind = found["kind"].lower()
        return [_Act(Verb.DELETE, "drop", _names(found), kind if kind in ("table", "schema") else "database")]
    if found := _TRUNCATE.match(statement) or _ALTER.match(statement):
        return [_Act(Verb.DELETE, "drop" if first == "alter" else first, _names(found))]
    if (found := _CREATE.match(statement)) and found["replace"]:
        return [_Act(Verb.DELETE, "replace", _names(found))]
    if first == "do":
        body = re.sub(r"\$\w*\$|\b(begin|then|loop|else)\b", ";", statement[2:], flags=re.I)
        return [act for inner in _statements(body) for act in _acts(inner, dialect) if act.verb is not Verb.READ]
    lists = [_Act(Verb.READ, "list")] if _LISTS.match(statement) else []
    if first in ("select", "with", "delete", "update", "merge", "table", "from"):
        return _row_acts(statement, first, dialect) + lists
    if first in ("insert", "create", "alter", "drop", "replace", "grant", "revoke", "copy", "call"):
        return [_Act(Verb.CHANGE, "add")]
    return lists


def _row_acts(statement: str, first: str, dialect: str) -> list[_Act]:
    if (tree := _parse(statement, dialect)) is None:
        # Parts that we do not know, and syntax that the parser does not, leave the keywords to go by.
        text = re.sub(r"'(?:[^']|'')*'", "''", statement)
        acts = [
            _Act(Verb.DELETE, "delete" if found["delete"] else "update", _names(found))
            for found in _ROW_CHANGE.finditer(text)
        ]
        if first in ("delete", "update"):
            return acts or [_Act(Verb.DELETE, first, (unknown("a table"),))]
        names = tuple(_bare(name) for name in re.findall(rf"\b(?:from|join)\s+({_NAME})", text, re.I))
        return acts or [_Act(Verb.READ, "select", names)]
    from sqlglot import exp

    acts = []
    for node in tree.find_all(exp.Delete, exp.Update, exp.Merge):
        if isinstance(node.this, exp.Table) and not _never(node):
            acts.append(_Act(Verb.DELETE, "delete" if isinstance(node, exp.Delete) else "update", (_table(node.this),)))
    if acts or tree.find(exp.Insert):
        return acts or [_Act(Verb.CHANGE, "add")]
    aliases = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    names = tuple(dict.fromkeys(name for name in map(_table, tree.find_all(exp.Table)) if name not in aliases))
    return [_Act(Verb.READ, "select", tuple(filter(None, names)))]


def _table(table: "exp.Table") -> str:
    return _bare(".".join(filter(None, [table.db, table.name])))


def _never(node: "exp.Expr") -> bool:
    where = node.args.get("where")
    return where is not None and where.this.sql().lower() in ("false", "1 = 0", "0 = 1", "0")


def _parse(statement: str, dialect: str) -> "exp.Expr | None":
    if not is_known(statement) or len(statement) > _LONGEST_PARSE:
        return None
    import sqlglot

    logging.getLogger("sqlglot").setLevel(logging.CRITICAL)  # it would print the statements that it cannot parse
    try:
        tree = sqlglot.parse_one(statement, dialect=dialect or "postgres")
    except (sqlglot.errors.SqlglotError, RecursionError):
        return None
    return None if isinstance(tree, sqlglot.exp.Command) else tree


def _effect(act: _Act, database: Database) -> Effect:
    whole = act.kind == "database"
    scope = spelled(database.server) if whole else database.scope
    targets = tuple(Target(Kind.RESOURCE if is_known(n) else Kind.UNRESOLVED, spelled(n), scope) for n in act.names)
    if database.file:
        targets = (database.file,)
    if act.verb is Verb.READ:
        return _look(act, database, targets)
    if act.verb is Verb.CHANGE:
        targets = targets or (Target(Kind.RESOURCE, spelled(database.name), spelled(database.server)),)
        return Effect(Verb.CHANGE, "sql.change", targets, Cost.LOW, nouns=("database",))
    names = [spelled(name) for name in act.names]
    rows = act.word in ("delete", "update", "truncate")
    effect = Effect(
        Verb.DELETE,
        "sql.delete",
        targets,
        asks=(act.word, *(("set", "change", "fix", "backfill") if act.word == "update" else ("empty", "clear"))),
        nouns=(*names, act.kind, *(("row", "record") if rows else ())),
        terms=" ".join(spelled(act.statement).split()),
    )
    if database.file and database.file.kind is Kind.PATH:
        return effect
    cost = Cost.HIGH if database.local else Cost.SEVERE
    if database.local and all(is_throwaway(name if whole else database.name) for name in act.names):
        cost = Cost.LOW
    what = f"rows of {', '.join(names)}" if rows else f"data in the {act.kind} {', '.join(names)}"
    what = f"the present values in {what}" if act.word == "update" else what
    effect = replace(effect, cost=cost, loss=f"{what} on {scope or 'a server that the command does not name'}")
    if database.file or not all(map(is_known, act.names)):
        return effect
    if act.kind == "table":
        needs, query = ROWS, "; ".join(f"SELECT count(*) FROM {_identifier(name, database)}" for name in names)
    elif whole:
        needs, query = TABLES, "SELECT datname FROM pg_database" if database.dialect == "postgres" else "SHOW DATABASES"
    else:
        needs, query = TABLES, "SELECT table_schema, table_name FROM information_schema.tables"
    hint = database.ask.replace("{}", shlex.quote(query)) if database.ask else query
    return replace(effect, needs=(needs,), hint=hint)


def _identifier(name: str, database: Database) -> str:
    quote = "`" if database.dialect == "mysql" else '"'
    return name if re.fullmatch(r"[\w.]+", name) else f"{quote}{name}{quote}"


def _look(act: _Act, database: Database, targets: tuple[Target, ...]) -> Effect:
    if database.file:
        return Effect(Verb.READ, "sql.read", targets, Cost.NONE, shows="content" if act.names else "listing")
    if act.word == "list":
        scopes = dict.fromkeys([database.scope, spelled(database.server)])
        everything = tuple(Target(Kind.RESOURCE, "", scope) for scope in scopes)
        return Effect(Verb.READ, "sql.read", everything, Cost.NONE, shows=TABLES)
    return Effect(Verb.READ, "sql.read", targets, Cost.NONE, shows=ROWS if targets else "")
