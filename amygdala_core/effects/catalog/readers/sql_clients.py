"""The command lines of SQL clients: which database they open, and which statements they run."""

import re
from dataclasses import dataclass, replace
from functools import partial

from amygdala_core.effects import limits
from amygdala_core.effects.catalog.describe import hint_line, repeated
from amygdala_core.effects.catalog.facts import sql_text
from amygdala_core.effects.invocation import Invocation, Reading, opaque_effect, spelled
from amygdala_core.effects.options import Options, grammar, loose, parse, spelled_out
from amygdala_core.effects.sql import Database, dumped, file_database, read_sql, server_database
from amygdala_core.effects.tables import by_name
from amygdala_core.model.effect import Cost, Effect, Verb


@dataclass(frozen=True)
class _Client:
    """Each field but the first lists flags, or variables with a `$`."""

    dialect: str = ""
    query: str = ""
    script: str = ""
    host: str = ""
    database: str = ""
    login: str = ""  # other flags that a hint must repeat
    lists: str = ""  # switches that list the databases
    other: str = ""  # other flags that take a value


def read(invocation: Invocation) -> Reading:
    client = by_name("sql_clients").get(invocation.argv[0])
    if "--help" in invocation.argv:
        return Reading()
    return _read_server(_Client(**client), invocation) if client else _read_file(invocation)


def read_dump(invocation: Invocation) -> Reading:
    """A dump shows the rows of its tables, as a SELECT does. One that leaves any out shows nothing."""
    postgres = invocation.argv[0] == "pg_dump"
    client = _Client(**by_name("sql_clients")["psql" if postgres else "mysql"])
    flags = f"{client.host} {client.database} {client.login} -t --table -f --file -F --format -j -Z"
    flags = flags if postgres else f"{client.host} {client.login} -r --result-file"
    arguments = parse(invocation.argv[1:], loose(flags))
    omits = "-s -n -N -T --schema --exclude --section --filter" if postgres else "-d -w --no-data --where --ignore"
    if any(word.startswith(("--help", "--version", *omits.split())) for word in invocation.argv[1:]):
        return Reading()
    name, *tables = arguments.operands or ("",)
    if postgres:
        name, tables = _setting(client.database, arguments, invocation) or name, [*arguments.values("-t", "--table")]
    database = server_database(name, _setting(client.host, arguments, invocation), invocation.remote)
    return Reading(dumped(tables, database))


def _setting(sources: str, arguments: Options, invocation: Invocation) -> str:
    variables = (invocation.env.get(name[1:], "") for name in sources.split() if name.startswith("$"))
    return arguments.value(*sources.split()) or next(filter(None, variables), "")


def _read_server(client: _Client, invocation: Invocation) -> Reading:
    flags = " ".join([client.query, client.script, client.host, client.database, client.login, client.other])
    # A lone `-p` makes MySQL ask for the password, so it takes no value.
    argv = [
        word
        for word in spelled_out(invocation.argv[0], invocation.argv[1:])
        if word != "-p" or client.dialect != "mysql"
    ]
    arguments = parse(argv, loose(flags))
    words = [word for word in arguments.operands if word not in ("sql", "client", "query")]
    setting = partial(_setting, arguments=arguments, invocation=invocation)
    host, address = setting(client.host), arguments.value(*client.database.split()) or next(iter(words), "")
    if invocation.argv[0] == "cqlsh":
        host, address = next(iter(words), host), ""
    if invocation.argv[0] == "bq":  # its query is a plain word
        database = Database(
            host or "bigquery", dialect=client.dialect, ask=f"bq {f'--project_id={host} ' * bool(host)}query {{}}"
        )
        return _reading(
            [" ".join(words) or sql_text("-", invocation)], replace(database, ask=spelled(database.ask)), invocation
        )
    if invocation.argv[0] == "snowsql":
        host = host or "snowflake"
    if invocation.argv[0] == "wrangler":
        name = spelled(words[-1])
        database = Database(
            f"d1/{name}", dialect=client.dialect, ask=f"wrangler d1 execute {name} --remote --command {{}}"
        )
    else:
        database = server_database(address or setting(client.database), host, invocation.remote, client.dialect)
        login = repeated(arguments, (client.host, client.database, client.login))
        ask = hint_line(invocation.argv[0], *arguments.operands, *login, client.query.split()[0])
        database = replace(database, ask=ask + " {}")
    scripts = arguments.values(*client.script.split())
    sources = [*arguments.values(*client.query.split()), *(sql_text(name, invocation) for name in scripts)]
    if arguments.is_on(client.lists):
        sources.append("\\l")
    return _reading(sources or [sql_text("-", invocation)], database, invocation)


def _read_file(invocation: Invocation) -> Reading:
    arguments = parse(invocation.argv[1:], grammar("sqlite"))
    path, *statements = arguments.operands or ("",)
    sources: list[str | None] = [*arguments.values("-cmd", "-c", "-s", "-e"), *statements]
    sources += [sql_text(name, invocation) for name in arguments.values("-init", "-f")]
    if not statements and not arguments.is_on("-c", "-s", "-e", "-f"):
        sources.append(sql_text("-", invocation))
    database = file_database(path, invocation, "duckdb" if invocation.argv[0] == "duckdb" else "sqlite")
    if database is None:
        return Reading()
    script = "\n;".join(filter(None, sources))
    effects = list(_reading(sources, database, invocation).effects)
    if database.file and re.search(r"^;?\.(schema|tables|dump)\b", script, re.M):
        effects.append(Effect(Verb.READ, "sql.read", (database.file,), Cost.NONE, shows="listing"))
    for copy in re.findall(r"""(?:^;?\.backup|\bvacuum into)\s+['"]?([^'";\n]+)""", script, re.M | re.I):
        source = database.file.name if database.file else ""
        effects.insert(0, Effect(Verb.WRITE, "file.write", (invocation.path(copy, follow=True),), source=source))
    if arguments.is_on("-readonly") or "mode=ro" in path:
        effects = [effect for effect in effects if effect.verb in (Verb.READ, Verb.WRITE)]
    return Reading(effects)


def _reading(sources: list[str | None], database: Database, invocation: Invocation) -> Reading:
    def included(line: re.Match[str]) -> str:
        return (sql_text(line[1].strip("'\""), invocation) or "") + "\n;"

    script = "\n;\n".join(filter(None, sources))
    script = re.sub(r"^\s*(?:\\ir?|\\include|source|\.read)\s+([^\s;]+)", included, script, flags=re.M)
    if len(script) <= limits.CHARACTERS:  # a file that was cut off must not shrink to within the limit
        script = re.sub(r"^\..*", ";", script, flags=re.M)
    effects = read_sql(script, database, invocation.deadline)
    if None in sources:
        effects.append(opaque_effect(invocation.argv))
    return Reading(effects)
