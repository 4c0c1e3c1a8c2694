"""Sends what has changed on this machine. Each row is sent whole, so to send it again does no harm."""

import hashlib
import json
import logging
import os
import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from amygdala_core.config.redaction import knowing
from amygdala_core.guard.facts.secrets.own import own_secrets
from amygdala_core.journal import Journal
from amygdala_core.journal.statuses import Statuses
from amygdala_core.journal.verdicts.outbox import Kind, Outbox
from amygdala_core.ledger import Incident, Ledger
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.team import records
from amygdala_core.team.connection import Connection
from amygdala_core.team.projects import project_of
from amygdala_core.world.repository import common_folder

_log = logging.getLogger(__name__)
_BATCH = 200
_DELETED = "deleted"  # in the place of a digest
_HOLD = """
    INSERT INTO holds (origin, local_id, project, opened_at, shown, revision, state, progress)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s) ON CONFLICT (member, origin, local_id)
    DO UPDATE SET revision = excluded.revision, state = excluded.state, progress = excluded.progress
"""
_CONVERSATION = """
    INSERT INTO conversations (origin, local_id, project, seen, record) VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (member, origin, local_id) DO UPDATE SET seen = excluded.seen, record = excluded.record
"""
_INCIDENT = """
    INSERT INTO incidents (origin, ledger, local_id, project, severity, status, record)
    VALUES (%s, %s, %s, %s, %s, %s, %s) ON CONFLICT (member, origin, ledger, local_id)
    DO UPDATE SET severity = excluded.severity, status = excluded.status, record = excluded.record
"""
_CANCEL = """
    UPDATE incidents SET status = 'cancelled', record = jsonb_set(record::jsonb, '{status}', '"cancelled"')::text
    WHERE member = me() AND origin = %s AND ledger = %s AND local_id = ANY(%s)
    AND status NOT IN ('resolved', 'accepted', 'cancelled')
"""


@dataclass(frozen=True)
class _LedgerNews:
    root: str
    path: str
    version: Hashable
    changed: dict[str, Incident]  # by digest
    deleted: list[str]


class Sender:
    def __init__(self, journal: Journal, origin: str, env: Mapping[str, str]) -> None:
        self._journal, self._outbox, self.origin, self._env = journal, Outbox(journal), origin, env
        self._projects: dict[str, tuple[Hashable, str]] = {}
        self._ledgers: dict[str, Hashable] = {}  # the version of each that has been sent

    def has_news(self) -> bool:
        return bool(self._outbox.unsent("hold", 1) or self._outbox.unsent("conversation", 1) or any(self._news()))

    def holds(self, db: Connection) -> bool:
        """Whether there were any."""
        return self._drain(db, "hold", _HOLD, self._hold_rows)

    def conversations(self, db: Connection) -> None:
        self._drain(db, "conversation", _CONVERSATION, self._conversation_rows)

    def incidents(self, db: Connection) -> None:
        for news in self._news():
            place = self.origin, records.label(news.path)
            project = self._project(news.root if os.path.isdir(news.root) else os.path.dirname(news.path))
            with knowing(own_secrets(news.root, self._env)):
                rows = [(*place, records.label(each.id), project, *_columns(each)) for each in news.changed.values()]
            db.cursor().executemany(_INCIDENT, rows)
            if news.deleted:
                db.execute(_CANCEL, [*place, list(map(records.label, news.deleted))])
            digests = {each.id: digest for digest, each in news.changed.items()}
            self._outbox.sent_incidents(news.path, digests | dict.fromkeys(news.deleted, _DELETED))
            self._ledgers[news.path] = news.version

    def _drain(
        self, db: Connection, kind: Kind, statement: str, rows: Callable[[list[int]], Iterator[tuple[object, ...]]]
    ) -> bool:
        versions = list(self._outbox.unsent(kind).items())
        for start in range(0, len(versions), _BATCH):
            batch = dict(versions[start : start + _BATCH])
            db.cursor().executemany(statement, list(rows(list(batch))))
            self._outbox.sent(kind, batch)
        return bool(versions)

    def _hold_rows(self, numbers: list[int]) -> Iterator[tuple[object, ...]]:
        for number in numbers:
            hold = self._journal.holds.get(str(number))
            record = records.of_hold(hold)
            shown = self._outbox.show(number, records.document(record["case"]))
            fixed = self.origin, hold.id, self._project(hold.project), hold.opened_at, shown
            yield *fixed, hold.revision, hold.state.value, records.document(record)

    def _conversation_rows(self, numbers: list[int]) -> Iterator[tuple[object, ...]]:
        for status in Statuses(self._journal).of(numbers, time.time()):
            record = records.document(records.of_status(status))
            yield self.origin, str(status.id), self._project(status.project), status.seen, record

    def _news(self) -> Iterator[_LedgerNews]:
        """A ledger that is gone or damaged closes nothing, just as a machine that is gone does not."""
        for path, root in {path: root for root, path in self._journal.conversations.projects()}.items():
            if not (version := _version(path)) or version == self._ledgers.get(path):
                continue
            trouble: list[str] = []
            try:
                incidents = list(Ledger(Path(path), warn=trouble.append))
            except AmygdalaError as error:
                _log.warning("team: %s", error)
                self._ledgers[path] = version
                continue
            sent = self._outbox.incidents(path)
            changed = {digest: each for each in incidents if sent.pop(each.id, None) != (digest := _digest(each))}
            deleted = [] if trouble else [id for id, digest in sent.items() if digest != _DELETED]
            if changed or deleted:
                yield _LedgerNews(root, path, version, changed, deleted)
            else:
                self._ledgers[path] = version

    def _project(self, root: str) -> str:
        """A worktree that has been removed keeps its name."""
        version, known = _version(f"{common_folder(root)}/config"), self._projects.get(root)
        if not known or version not in (None, known[0]):
            known = self._projects[root] = version, records.label(project_of(root))
        return known[1]


def _columns(incident: Incident) -> tuple[str, str, str]:
    return incident.severity.value, incident.status.value, records.document(records.of_incident(incident))


def _digest(incident: Incident) -> str:
    return hashlib.blake2s(json.dumps(incident.to_json()).encode(), digest_size=16).hexdigest()


def _version(path: str) -> Hashable:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_ino, status.st_ctime_ns, status.st_size
    return None
