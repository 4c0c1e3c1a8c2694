"""What a team costs the hook, and how long a hold and its release travel. It starts a PostgreSQL server of its own.

Name parts to run only those: `python benchmarks/team.py hook travel`.
"""

import asyncio
import multiprocessing
import socket
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from statistics import median, quantiles

from agent import Agent, Machine
from hooks import compare, small_project
from support import machine_load, open_hold

from amygdala_core.config.home import Home
from amygdala_core.journal import Journal
from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.verdicts.outbox import ring
from amygdala_core.model.hold import HoldState
from amygdala_core.team import inbox
from amygdala_core.team.connection import INBOX_CHANNEL, Connection, connect
from amygdala_core.team.link import Link
from amygdala_core.team.membership import VARIABLE

sys.path.append(str(Path(__file__).parents[1]))
from tests.support.postgres import Server, Team, sql

MEMBERS, STORED, ROUNDS = 50, 100_000, 40
DELAY = 0.005  # seconds each way, as to a server in the same region
FILL = """
    INSERT INTO holds (member, origin, local_id, project, opened_at, shown, progress, state, revision)
    SELECT 'box-' || n %% %s, 'old', 'hold-' || n, project, opened_at, shown, progress, 'lapsed', 2
    FROM holds, generate_series(1, %s) n
"""


def hook(folder: Path, team: Team, stack: ExitStack) -> None:
    silent = stack.enter_context(socket.create_server(("127.0.0.1", 0)))  # takes connections, and never answers
    names = ("no team", "team", "unreachable")
    machines = [stack.enter_context(closing(Machine(folder / name))) for name in names]
    machines[1].env[VARIABLE] = team.machine("near")
    machines[2].env[VARIABLE] = by_way_of(silent, team, team.machine("lost"))
    compare(names, machines, list(map(small_project, machines)), "no team")
    assert [row["member"] for row in sql(team.url, "SELECT DISTINCT member FROM holds")] == ["near"]


def travel(folder: Path, team: Team, stack: ExitStack) -> None:
    urls, reviewer = [team.machine(f"box-{n}") for n in range(MEMBERS - 1)], team.reviewer("reviewer")
    slow = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    stack.enter_context(child(delaying, slow, team.server.port))
    stack.enter_context(child(idle_members, folder, urls[2:]))
    routes = {
        "On loopback": (urls[0], reviewer),
        f"With {2000 * DELAY:.0f} ms added": tuple(by_way_of(slow, team, url) for url in (urls[1], reviewer)),
    }
    machines = {}
    for title, (url, _) in routes.items():
        machine = machines[title] = stack.enter_context(closing(Machine(folder / title)))
        machine.env[VARIABLE] = url
        Agent(machine.hook, machine.folder).prompt("Tidy the exports.")
    with closing(Journal(machine.home.journal)) as journal:
        open_hold(journal, Conversation(1, "claude-code", str(machine.folder), 0, 1), "first")
    members = "SELECT DISTINCT usename FROM pg_stat_activity WHERE usename LIKE 'amygdala_machine%'"
    until(lambda: len(sql(team.url, members)) == len(urls) and bool(sql(team.url, "SELECT FROM holds")), 0.2)
    with connect(team.url) as db:
        db.execute("SET statement_timeout = 0")
        db.execute(FILL, [len(urls), STORED])
        db.execute("VACUUM ANALYZE holds")
    team.server.as_superuser("CHECKPOINT")

    print(f"{MEMBERS} members and {STORED:,} stored holds{'median':>19}{'9 in 10':>11}{'round trips':>13}")
    for title, machine in machines.items():
        with connect(routes[title][1]) as db, closing(Journal(machine.home.journal)) as journal:
            times = trips(machine, journal, db)
        print(title)
        for name, each in times.items():
            ratio = median(each) / median(times["SELECT 1"])
            print(f"  {name:42}{median(each) * 1000:8.2f} ms{quantiles(each, n=10)[-1] * 1000:8.2f} ms{ratio:12.1f}x")
    time.sleep(12)
    spoke = f"{members} AND state_change > now() - interval '10 seconds'"
    talkers = sql(team.server.url("postgres", "postgres"), spoke)
    print(f"Machines that sent a query in 10 idle seconds: {len(talkers)}")


def trips(machine: Machine, journal: Journal, db: Connection) -> dict[str, list[float]]:
    """The machine is a real resident process. The reviewer makes the app's own queries."""
    times: dict[str, list[float]] = defaultdict(list)
    conversation = Conversation(1, "claude-code", str(machine.folder), 0, 1)
    db.execute(f"LISTEN {INBOX_CHANNEL}")

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        times[name].append(time.perf_counter() - start)

    for n in range(ROUNDS):
        time.sleep(0.25)
        with timed("SELECT 1"):
            db.execute("SELECT 1")
        with timed("one write, committed to disk"):
            inbox.take_seat(db, "benchmark", 0, 0)
        time.sleep(0.1)
        list(db.notifies(timeout=0))
        _, mark = inbox.HOLDS.read(db, None, 0)
        hold, rows = open_hold(journal, conversation, f"exports-{n}"), []
        with timed("a hold, from journal to reviewer"):
            ring(machine.home)
            while not rows:
                assert list(db.notifies(timeout=30, stop_after=1))
                found, mark = inbox.HOLDS.read(db, mark, 0)
                rows = [row for row in found if row["opened_at"] == hold.opened_at]
        time.sleep(0.1)
        with timed("a release, from reviewer to journal"):
            db.execute("INSERT INTO decisions (hold, revision, what) VALUES (%s, 1, 'release')", [rows[0]["id"]])
            until(lambda: journal.holds.get(hold.id).state is HoldState.RELEASED, 0.0003)  # noqa: B023
    return times


def until(condition: Callable[[], bool], pause: float) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)


def by_way_of(listener: socket.socket, team: Team, url: str) -> str:
    return url.replace(f":{team.server.port}/", f":{listener.getsockname()[1]}/")


@contextmanager
def child(work: Callable[..., None], *arguments: object) -> Iterator[None]:
    process = multiprocessing.Process(target=work, args=arguments)
    process.start()
    try:
        yield
    finally:
        process.kill()


def idle_members(folder: Path, urls: list[str]) -> None:
    """Each has the real sync thread, a journal and a connection."""
    for n, url in enumerate(urls):
        Link(Home.at(folder / f"member-{n}")).attend({VARIABLE: url})
    threading.Event().wait()


def delaying(listener: socket.socket, port: int) -> None:
    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        later = asyncio.get_running_loop().call_later
        with suppress(OSError):
            while data := await reader.read(1 << 20):
                later(DELAY, writer.write, data)
        later(DELAY, writer.close)

    async def link(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        answers, questions = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(reader, questions), carry(answers, writer))

    async def serve() -> None:
        await (await asyncio.start_server(link, sock=listener)).serve_forever()

    asyncio.run(serve())


if __name__ == "__main__":
    parts = {"hook": hook, "travel": travel}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as top, closing(Server(fsync=True)) as server, ExitStack() as stack:
            parts[part](Path(top).resolve(), Team(server), stack)
    print(machine_load())
