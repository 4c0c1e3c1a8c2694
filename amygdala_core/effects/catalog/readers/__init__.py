"""Readers in code, for programs that data cannot describe. An entry names one in its `reader` field."""

from collections.abc import Callable, Mapping
from importlib import import_module

from amygdala_core.effects.invocation import Invocation, Reading

READERS: Mapping[str, str] = {
    "guard": "guard_command:read",
    "curl": "http_clients:read_curl",
    "wget": "http_clients:read_wget",
    "httpie": "http_clients:read_httpie",
    "socat": "senders:read_socat",
    "ftp": "senders:read_ftp",
    "gh-api": "github:read_gh_api",
    "sql": "sql_clients:read",
    "sql-dump": "sql_clients:read_dump",
    "redis": "nosql_clients:read_redis",
    "mongo": "nosql_clients:read_mongo",
    "cypher": "nosql_clients:read_cypher",
    "transfer": "transfers:read",
    "sftp": "transfers:read_sftp",
    "suite": "suites:read_suite",
}


def reader(name: str) -> Callable[[Invocation], Reading | None]:
    module, _, function = READERS[name].partition(":")
    found: Callable[[Invocation], Reading | None] = getattr(import_module(f"{__package__}.{module}"), function)
    return found
