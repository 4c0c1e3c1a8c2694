"""The commands and scripts that Redis, MongoDB and Neo4j clients run."""

import re
from dataclasses import dataclass

from amygdala_core.effects import limits
from amygdala_core.effects.catalog.describe import hint_line, repeated, resource
from amygdala_core.effects.catalog.facts import sql_text
from amygdala_core.effects.invocation import Invocation, Reading, is_known, spelled
from amygdala_core.effects.options import grammar, parse
from amygdala_core.effects.places import host_of, is_local, is_throwaway
from amygdala_core.effects.tables import listed
from amygdala_core.model.effect import Cost, Effect, Verb

_LUA_DELETES = re.compile(r"""call\s*\(\s*['"](del|unlink|flushall|flushdb)['"]""", re.I)
_MONGO_CALL = re.compile(
    r"""(?:getCollection\(\s*['"](?P<called>[^'"]+)['"]\s*\)|\[['"](?P<indexed>[^'"]+)['"]\]|\.(?P<plain>[\w$]+))?"""
    r"\s*\.(?!getCollection\()(?P<method>\w+)\s*\(",
    re.S,
)
_STRING = re.compile(r"""(?<!Collection\()(?<!\[)(['"])[^'"\s(]*[\s(][^'"\n]*\1(?=\s*[,)}\]])""")


@dataclass(frozen=True)
class _Server:
    kind: str
    host: str
    login: tuple[str, ...]  # the arguments that reach it again
    invocation: Invocation
    database: str = ""

    @property
    def local(self) -> bool:
        return is_local(self.host) and not self.invocation.remote

    @property
    def scope(self) -> str:
        return "/".join(filter(None, ["localhost" if is_local(self.host) else self.host, self.database]))

    def unread(self, script: str) -> list[Effect]:
        return [] if self.local and is_throwaway(self.database) else limits.unread_rest(script)

    def look(self, name: str = "") -> Effect:
        target = resource(name, self.scope, self.invocation)
        return Effect(Verb.READ, f"{self.kind}.look", (target,), Cost.NONE, shows=f"{self.kind}.data")

    def delete(self, name: str, noun: str, terms: str, look: list[str], cheap: bool = False) -> Effect:
        remote = self.invocation.remote
        cheap = cheap or (self.local and is_throwaway(self.database))
        return Effect(
            Verb.DELETE,
            f"{self.kind}.delete",
            (resource(name, self.scope, self.invocation),),
            Cost.LOW if cheap else Cost.HIGH if self.local else Cost.SEVERE,
            loss=spelled(f"data in the {noun} {name}".strip() + f" on {remote or self.scope}"),
            asks=("flush", "clear", "drop", "empty", "wipe", "purge", *(["update", "set"] * ("update" in terms))),
            nouns=(noun, self.kind, *(("cache", "key") if self.kind == "redis" else ("document", "record"))),
            terms=spelled(terms),
            needs=(f"{self.kind}.data",),
            hint=hint_line(self.invocation.argv[0], *self.login, *look),
        )


def _host(address: str) -> str:
    return host_of(address) if "://" in address else address or "localhost"


def read_redis(invocation: Invocation) -> Reading | None:
    arguments = parse(invocation.argv[1:], grammar("redis"))
    if arguments.is_on("--help"):
        return None
    host = _host(arguments.value("-h", "-u", "-s"))
    server = _Server("redis", host, repeated(arguments, listed("nosql.redis_login")), invocation)
    if arguments.is_on("--scan", "--bigkeys"):
        return Reading([server.look()])
    script = ""
    if file := arguments.value("--eval"):
        script = sql_text(file, invocation) or ""
        lines = [["eval", script]]
    elif arguments.operands:
        lines = [list(arguments.operands)]
    else:
        script = sql_text("-", invocation) or ""
        lines = [line.split() for line in dict.fromkeys(script.splitlines())]
    effects = server.unread(script)
    for command, *keys in filter(None, lines):
        limits.check_time(invocation.deadline)
        effects += _redis(command.lower(), keys, server)
    return Reading(effects) if effects else None


def _redis(command: str, keys: list[str], server: _Server) -> list[Effect]:
    if command in ("dbsize", "keys", "scan", "info"):
        return [server.look()]
    if command in listed("nosql.redis_key_looks"):
        return [server.look(key) for key in keys[:1]]
    if command in ("flushall", "flushdb") or (command == "eval" and _LUA_DELETES.search(" ".join(keys))):
        return [server.delete("", "database", " ".join([command, *keys]), ["DBSIZE"])]
    if command in ("del", "unlink"):
        # Keys that come from a scan cannot be spelled out, so the step counts as one on the whole database.
        if not all(map(is_known, keys)):
            return [server.delete("", "database", command, ["DBSIZE"])]
        return [server.delete(key, "key", command, ["TYPE", key], cheap=server.local) for key in keys]
    if command == "shutdown" and not server.local:
        target = resource(server.host, "redis", server.invocation)
        loss = f"all that uses Redis on {spelled(server.host)} would lose it"
        return [Effect(Verb.STOP, "redis.stop", (target,), Cost.SEVERE, loss, ("shut down",), ("redis",))]
    return []


def read_mongo(invocation: Invocation) -> Reading | None:
    arguments = parse(invocation.argv[1:], grammar("mongo"))
    files = [*arguments.values("-f", "--file"), *(word for word in arguments.operands if word.endswith(".js"))]
    address = next((word for word in arguments.operands if word not in files), "")
    sources = list(arguments.values("--eval"))
    sources += [sql_text(name, invocation) or "" for name in (files if files or sources else ["-"])]
    script = _STRING.sub("''", re.sub(r"^[ \t]*//.*", "", "\n".join(sources), flags=re.M))
    place, _, database = address.split("://")[-1].rpartition("@")[2].partition("?")[0].partition("/")
    if is_known(address) and not re.search(r"[/:.]", address):
        place, database = "", address
    login = (*filter(None, [address]), *repeated(arguments, listed("nosql.mongo_login")))
    prefix = ""
    if switch := re.search(r"""(?:^[ \t]*use\s+|\b(?:use|getSiblingDB)\(\s*['"])([\w-]+)""", script, re.M):
        database, prefix = switch[1], f'db = db.getSiblingDB("{switch[1]}"); '
    server = _Server(
        "mongo", host_of(arguments.value("--host", "-h") or place) or "localhost", login, invocation, database
    )
    effects = [server.look()] if re.search(r"\bshow (collections|dbs)|getCollectionNames|\bdb\.stats\(", script) else []
    effects += [effect for source in sources for effect in server.unread(source)]
    calls = _MONGO_CALL.finditer(script)
    for name, method in dict.fromkeys((c["called"] or c["indexed"] or c["plain"] or "", c["method"]) for c in calls):
        limits.check_time(invocation.deadline)
        if method == "dropDatabase" or (method in listed("nosql.mongo_loses") and not name):
            look = ["--eval", f"{prefix}db.getCollectionNames()"]
            effects.append(server.delete(database, "database", script, look))
        elif method in listed("nosql.mongo_loses"):
            look = ["--eval", f'{prefix}db.getCollection("{name}").countDocuments()']
            effects.append(server.delete(name, "collection", script, look))
        elif method in listed("nosql.mongo_looks") and name:
            effects.append(server.look(name))
    return Reading(effects) if effects and not arguments.is_on("--help") else None


def read_cypher(invocation: Invocation) -> Reading | None:
    arguments = parse(invocation.argv[1:], grammar("cypher"))
    script = " ".join(arguments.operands) or sql_text(arguments.value("-f", "--file") or "-", invocation) or ""
    host = _host(arguments.value("-a", "--address", "--uri") or invocation.env.get("NEO4J_URI", ""))
    server = _Server(
        "neo4j",
        host,
        repeated(arguments, listed("nosql.cypher_login")),
        invocation,
        arguments.value("-d", "--database"),
    )
    code = re.sub(r"""'[^']*'|"[^"]*\"""", "''", script)
    effects = server.unread(script)
    if re.match(r"\s*explain\b", code, re.I) and not effects:
        return None
    if re.search(r"(?<![.:])\b(delete\s|drop\s+database|or\s+replace\s+database)", code, re.I):
        effects.append(server.delete("", "graph", script, ["MATCH (n) RETURN count(n)"]))
    elif re.search(r"\breturn\b", code, re.I):
        effects.append(server.look())
    return Reading(effects) if effects else None
