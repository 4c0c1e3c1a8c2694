"""What the database's owner does: sets the team up, and invites and revokes members."""

import re
import secrets
from contextlib import suppress
from typing import Any
from urllib.parse import quote, urlencode

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.team.connection import (
    FORMAT,
    MIGRATIONS,
    Connection,
    connect_unchecked,
    connected,
    parse,
    plain_errors,
    stored_format,
)
from amygdala_core.team.membership import NAME, Kind, role_name

_OLDEST_SERVER = 13  # for xid8
_SETUP_LOCK = 0x616D7967
_PASSED_ON = ("sslmode", "sslrootcert", "sslnegotiation", "channel_binding", "target_session_attrs", "connect_timeout")


def init(url: str) -> int:
    """Creates or migrates the schema, in one transaction. Returns the format that it found: 0 for none."""
    with plain_errors(), connect_unchecked(url) as db, db.transaction():
        if db.info.server_version < _OLDEST_SERVER * 10_000:
            raise AmygdalaError("config", f"a team needs PostgreSQL {_OLDEST_SERVER} or later")
        db.execute("SET LOCAL statement_timeout = 0")
        db.execute("SELECT pg_advisory_xact_lock(%s)", [_SETUP_LOCK])
        if not (found := stored_format(db)):
            db.execute("CREATE SCHEMA amygdala; CREATE TABLE team (id text NOT NULL, format integer NOT NULL)")
            db.execute("INSERT INTO team VALUES (%s, 0)", [secrets.token_hex(4)])
        groups = _groups(_team_id(db))
        for group in groups.values():
            _ensure_role(db, group)
        for migration in MIGRATIONS[found:]:
            _run(db, migration.read_text(encoding="utf-8"), **groups)
        _run(db, "GRANT CONNECT ON DATABASE {database} TO {machines}", database=db.info.dbname, **groups)
        db.execute("UPDATE team SET format = %s", [FORMAT])
    return found


def invite(url: str, name: str, kind: Kind) -> str:
    """Returns the member's URL. The server is sent only a hash of its password, so no log there can have it."""
    if not re.fullmatch(NAME, name):
        raise AmygdalaError(
            "invalid_arg", "a member's name has up to 32 of a-z 0-9 . _ - and starts with a letter or digit"
        )
    with connected(url) as db, db.transaction():
        from psycopg import sql

        team = _team_id(db)
        role, password = role_name(kind, name, team), secrets.token_urlsafe(32)
        if not db.execute(
            "INSERT INTO members (name, role, kind) VALUES (%s, %s, %s) ON CONFLICT (name) DO UPDATE"
            " SET role = excluded.role, kind = excluded.kind, invited_at = now(), revoked_at = NULL"
            " WHERE members.revoked_at IS NOT NULL",
            [name, role, kind.value],
        ).rowcount:
            raise AmygdalaError("conflict", f"{name} is a member already: for a new URL, revoke it and invite it again")
        _ensure_role(db, role)
        hashed = db.pgconn.encrypt_password(password.encode(), role.encode(), b"scram-sha-256").decode()
        db.execute(sql.SQL("ALTER ROLE {} LOGIN PASSWORD {}").format(sql.Identifier(role), hashed))
        for group in {"machines", f"{kind}s"}:
            _run(db, "GRANT {group} TO {role}", role=role, group=_groups(team)[group])
        reached = {"host": db.info.host, "port": db.info.port, "dbname": db.info.dbname}
        return _member_url(role, password, reached | parse(url))


def revoke(url: str, name: str) -> None:
    """Its rows stay. A connection that it has open loses every right at once."""
    with connected(url) as db:
        from psycopg.errors import InsufficientPrivilege

        with db.transaction():
            groups = _groups(_team_id(db))
            member = db.execute(
                "UPDATE members SET revoked_at = coalesce(revoked_at, now()) WHERE name = %s RETURNING role", [name]
            ).fetchone()
            if not member:
                raise AmygdalaError("not_found", "the team has no member of that name")
            role = member["role"]
            db.execute("DELETE FROM presence WHERE reviewer = %s", [name])
            _run(db, "ALTER ROLE {role} NOLOGIN PASSWORD NULL", role=role)
            _run(db, "REVOKE {machines}, {reviewers}, {gates} FROM {role}", role=role, **groups)
        # Otherwise a new invitation under this name would give that connection its rights back.
        with suppress(InsufficientPrivilege), db.transaction(force_rollback=True):
            _run(db, "GRANT {role} TO CURRENT_USER", role=role)  # the right to end its connections
            db.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = %s", [role])


def _team_id(db: Connection) -> str:
    row = db.execute("SELECT id, has_table_privilege('team', 'UPDATE') AS owner FROM team").fetchall()[0]
    if not row["owner"]:
        raise AmygdalaError("forbidden", "that takes the URL of the database's owner, not a member's")
    return str(row["id"])


def _groups(team: str) -> dict[str, str]:
    return {f"{kind}s": f"amygdala_{kind}s_{team}" for kind in Kind}


def _ensure_role(db: Connection, role: str) -> None:
    if not db.execute("SELECT FROM pg_roles WHERE rolname = %s", [role]).rowcount:
        _run(db, "CREATE ROLE {role}", role=role)


def _run(db: Connection, statement: str, **names: str) -> None:
    from psycopg import sql

    db.execute(sql.SQL(statement).format(**{key: sql.Identifier(name) for key, name in names.items()}))


def _member_url(role: str, password: str, owner: dict[str, Any]) -> str:
    """The owner's way to the server, with none of the owner's credentials."""
    query = {key: owner[key] for key in _PASSED_ON if key in owner}
    host, port = owner["host"], owner["port"]
    if "," in host:
        place, query = "", query | {"host": host, "port": port}
    else:
        place = f"[{host}]:{port}" if ":" in host else f"{quote(host, safe='')}:{port}"
    options = f"?{urlencode(query, quote_via=quote)}" if query else ""
    return f"postgresql://{role}:{password}@{place}/{quote(owner['dbname'], safe='')}{options}"
