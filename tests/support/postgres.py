"""A real PostgreSQL server in a temporary folder, on loopback, and teams in it."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from amygdala_core.team import owner
from amygdala_core.team.connection import connect_unchecked
from amygdala_core.team.membership import Kind

PASSWORD = "owners-own-password"


def programs():
    """The folder of the server's programs, or None. Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


class Server:
    """Asks every role for its password, and logs every statement that changes the schema or a role."""

    def __init__(self, *, fsync=False):
        self.folder = Path(tempfile.mkdtemp(prefix="amy-pg-"))
        self.log = self.folder / "log"
        self.user = "nobody" if os.geteuid() == 0 else None  # the server does not run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            self.port = free.getsockname()[1]
        (self.folder / "password").write_text(PASSWORD)
        (self.folder / "password").chmod(0o644)
        self._run("initdb", "-U", "postgres", "-A", "scram-sha-256", "--pwfile=password", "-EUTF8", "--no-locale", "-N")
        with (self.folder / "data/postgresql.conf").open("a") as settings:
            settings.write(
                f"listen_addresses = '127.0.0.1'\nport = {self.port}\nunix_socket_directories = ''\n"
                f"fsync = {fsync}\nmax_connections = 200\nlog_statement = ddl\n"
            )
        self.running = False
        self.start()
        self.as_superuser(f"CREATE ROLE owner LOGIN CREATEROLE PASSWORD '{PASSWORD}'")

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", self.folder / "data", *arguments]
        done = subprocess.run(command, user=self.user, cwd=self.folder, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        if not self.running:
            self._run("pg_ctl", "start", "-w", "-l", self.log)
            self.running = True

    def stop(self, mode="fast"):
        """`immediate` is a crash."""
        if self.running:
            self._run("pg_ctl", "stop", "-w", "-m", mode)
            self.running = False

    def close(self):
        self.stop("immediate")
        shutil.rmtree(self.folder)

    def url(self, user, database):
        return f"postgresql://{user}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def as_superuser(self, statement):
        with connect_unchecked(self.url("postgres", "postgres")) as db:
            db.execute(statement)

    def database(self):
        """An empty one, by the URL of an owner who is no superuser, as on a hosted server."""
        name = f"team_{secrets.token_hex(4)}"
        self.as_superuser(f"CREATE DATABASE {name} OWNER owner")
        return self.url("owner", name)


class Team:
    def __init__(self, server):
        self.server, self.url = server, server.database()
        owner.init(self.url)

    def machine(self, name):
        return owner.invite(self.url, name, Kind.MACHINE)

    def reviewer(self, name):
        return owner.invite(self.url, name, Kind.REVIEWER)


def sql(url, statement, *values):
    """Plain SQL as that role. Returns the rows, or how many were changed."""
    with connect_unchecked(url) as db:
        cursor = db.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else cursor.rowcount
