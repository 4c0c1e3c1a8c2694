"""Connections to the team's database. Every failure becomes one line, and none has the password in it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from amygdala_core.model.errors import AmygdalaError

if TYPE_CHECKING:
    import psycopg

Connection: TypeAlias = "psycopg.Connection[dict[str, Any]]"

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
FORMAT = len(MIGRATIONS)
INBOX_CHANNEL = "amygdala_inbox"
PRESENCE_CHANNEL = "amygdala_presence"

# A URL may override these. The keepalives end a connection to a server that has vanished within half a minute.
_DEFAULTS = {
    "application_name": "amygdala",
    "client_encoding": "utf8",
    "connect_timeout": 3,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}
_SESSION = "SET search_path = amygdala, pg_temp; SET statement_timeout = '30s'; SET lock_timeout = '5s'; SET jit = off"
_CODES = {"AM404": "not_found", "AM409": "conflict"}  # raised by the schema's triggers


class Unreachable(AmygdalaError):
    """The server is down or turns this member away. A later try may work."""

    def __init__(self, cause: str) -> None:
        super().__init__("storage", f"cannot reach the team's database: {cause}")


def require_driver() -> None:
    try:
        import psycopg  # noqa: F401
    except ImportError:
        raise AmygdalaError("config", "a team needs the PostgreSQL driver: pip install 'amygdala-tui[team]'") from None


def parse(url: str) -> dict[str, Any]:
    """libpq quotes what it cannot parse, and takes part of an unescaped password for the host. So neither is shown."""
    require_driver()
    import psycopg

    bad = AmygdalaError(
        "config",
        "the team's URL must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with @ : / % escaped"
        " and only options that libpq knows",
    )
    if not url.startswith(("postgresql://", "postgres://")):
        raise bad
    try:
        parts = psycopg.conninfo.conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        raise bad from None
    if "@" in f"{parts.get('host')}{parts.get('dbname')}" or not re.fullmatch(r"[\d,]*", str(parts.get("port", ""))):
        raise bad
    return parts


def address(url: str) -> str:
    """The server and the database, fit to be shown."""
    parts = parse(url)
    port = f":{parts['port']}" if "port" in parts else ""
    return f"{parts.get('host', 'localhost')}{port}/{parts.get('dbname', '')}"


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turns the driver's errors into ours."""
    require_driver()
    import psycopg

    try:
        yield
    except psycopg.Error as error:
        state = error.sqlstate or ""
        cause = (error.diag.message_primary or str(error) or type(error).__name__).splitlines()[0]
        if state in _CODES:
            raise AmygdalaError(_CODES[state], cause) from None
        if isinstance(error, psycopg.errors.InsufficientPrivilege):
            raise AmygdalaError("forbidden", f"the team's database does not allow this role that: {cause}") from None
        if isinstance(error, psycopg.OperationalError | psycopg.InterfaceError):
            raise Unreachable(" ".join(cause.rpartition("failed: ")[2].removeprefix("FATAL:").split())) from None
        raise AmygdalaError("storage", f"the team's database says: {cause}") from None


def connect_unchecked(url: str) -> Connection:
    """In autocommit, with rows as dictionaries and the team's tables in reach by their bare names."""
    parts: dict[str, Any] = _DEFAULTS | parse(url)
    import psycopg

    with plain_errors():
        try:
            connection = psycopg.connect(autocommit=True, row_factory=psycopg.rows.dict_row, **parts)
        except UnicodeError:
            raise AmygdalaError("config", "the host in the team's URL is not a valid name") from None
        connection.execute(_SESSION)
    return connection


def stored_format(connection: Connection) -> int:
    """0 if there is no team. A newer one is refused."""
    if not connection.execute("SELECT FROM pg_tables WHERE (schemaname, tablename) = ('amygdala', 'team')").rowcount:
        return 0
    found: int = connection.execute("SELECT format FROM amygdala.team").fetchall()[0]["format"]
    if found > FORMAT:
        raise AmygdalaError(
            "config", f"the team's database has format {found}, newer than this Amygdala's {FORMAT}: upgrade Amygdala"
        )
    return found


def connect(url: str) -> Connection:
    """To a team of this version's format. The caller closes it, and uses it under `plain_errors`."""
    connection = connect_unchecked(url)
    try:
        with plain_errors():
            if (found := stored_format(connection)) < FORMAT:
                has = f"the older format {found}" if found else "no team yet"
                raise AmygdalaError("config", f"the database has {has}: its owner must run `amygdala team init`")
    except BaseException:
        connection.close()
        raise
    return connection


@contextmanager
def connected(url: str) -> Iterator[Connection]:
    with plain_errors(), connect(url) as connection:
        yield connection
