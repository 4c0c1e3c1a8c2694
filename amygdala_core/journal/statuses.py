"""Each conversation's status. A listing reads a few rows for each, however many steps it has."""

import json
import math

from amygdala_core.config.agent_layouts import interrupted_since
from amygdala_core.journal.activity import TASK
from amygdala_core.journal.database import Row, Table
from amygdala_core.journal.memory.failures import CIRCLE, SUCCESS
from amygdala_core.journal.receipts import Receipts, lines_from, lines_text
from amygdala_core.model.receipt import Receipt
from amygdala_core.model.status import AgentState, Ending, Signs, Status, state_of

_RANK = {state: rank for rank, state in enumerate(AgentState)}
_STATUSES = f"""
    SELECT c.*, {TASK} AS task, coalesce(totals.steps, 0) AS steps, coalesce(interruptions, 0) AS interruptions,
        e.at, e.step, e.question, e.doubts,
        coalesce(prompt.at, c.started) AS turn_began,
        max(coalesce(prompt.at, 0), coalesce(last.started, 0)) AS moved,
        iif(said.voice = 'reply', said.text, '') AS reply,
        coalesce(last.id, 0) > coalesce(e.step, 0) OR coalesce(prompt.id, 0) > coalesce(e.utterance, 0) AS in_turn,
        CASE WHEN last.ended IS NULL AND last.turn = c.turn AND last.id > coalesce(e.step, 0) THEN CASE
            WHEN last.tool = 'question' THEN 'a question waits in its terminal'
            WHEN last.tool = 'plan' THEN 'a plan waits for approval in its terminal'
            WHEN d.step = last.id THEN 'wants permission for ' || last.command
        END END AS dialog,
        (
            SELECT '"' || quote || '", but ' || why FROM claims INDEXED BY claims_raised
            WHERE conversation = c.id AND fate != '' AND fate = 'sent back' AND support = 'contradicted'
            AND turn = c.turn AND at >= said.at AND at >= coalesce(last.started, 0)
            AND said.id > coalesce(e.utterance, 0)
        ) AS sent_back,
        (
            SELECT '`' || command || iif(
                f.error LIKE '{SUCCESS}%', '` has been repeated ' || f.count || ' times with the same result',
                '` has failed ' || f.count || ' times with the same error'
            )
            FROM failures f CROSS JOIN steps ON steps.id = f.step
            WHERE f.conversation = c.id AND f.turn = c.turn AND f.count >= 3 AND last.number - number < 6
            AND iif(f.error LIKE '{SUCCESS}%', f.count >= 2 * {CIRCLE}, f.count >= 6 OR EXISTS (
                SELECT 1 FROM findings INDEXED BY findings_by_conversation
                WHERE conversation = c.id AND turn = c.turn AND rule = 'third-failure' AND step <= f.step
            ))
        ) AS circling
    FROM conversations c
    LEFT JOIN totals ON totals.conversation = c.id
    LEFT JOIN endings e ON e.conversation = c.id
    LEFT JOIN dialogs d ON d.conversation = c.id
    LEFT JOIN steps last ON last.id = (SELECT max(id) FROM steps WHERE conversation = c.id)
    LEFT JOIN utterances said ON said.id = (SELECT max(id) FROM utterances WHERE conversation = c.id)
    LEFT JOIN utterances prompt ON prompt.id = (
        SELECT id FROM utterances WHERE conversation = c.id AND voice = 'prompt' ORDER BY id DESC LIMIT 1
    )
    WHERE c.id IN (SELECT value FROM json_each(?))
"""
_OPEN_HOLDS = """
    WITH held AS (SELECT * FROM holds WHERE state = 'open' AND json_valid(shown)), tries AS (
        SELECT id AS hold, conversation AS tried_in FROM held
        UNION SELECT hold, conversation FROM (SELECT 1 FROM held WHERE opener IS NOT NULL LIMIT 1)  -- spares the scan
        CROSS JOIN findings WHERE hold IN (SELECT id FROM held)
    )
    SELECT tried_in AS conversation, 'hold-' || id AS id, json_extract(shown, '$.command') AS command, EXISTS (
        SELECT 1 FROM json_each(shown, '$.requirements')
        WHERE json_extract(value, '$.evidence') = 'word' AND NOT json_extract(value, '$.met')
    ) AS needs_word
    FROM held JOIN tries ON hold = held.id ORDER BY held.id
"""
_RECENT = """
    SELECT id FROM (
        SELECT *, id IN (SELECT conversation FROM holds WHERE state = 'open') AS held FROM conversations
    ) WHERE (seen >= ?1 OR held) AND (turn > 0 OR id IN (SELECT conversation FROM totals))
    AND (?2 IS NULL OR project IN (SELECT value FROM json_each(?2))) ORDER BY held DESC, seen DESC, id DESC LIMIT ?3
"""


class Statuses(Table):
    def recent(
        self, now: float, since: float = -math.inf, projects: list[str] | None = None, limit: int = -1
    ) -> list[Status]:
        """The most urgent first, then the latest. One with an open hold is listed whatever its age."""
        rows = self._db.rows(_RECENT, since, None if projects is None else json.dumps(projects), limit)
        found = self.of([row["id"] for row in rows], now)
        return sorted(found, key=lambda each: (_RANK[each.state], -each.seen, -each.id))

    def of(self, conversations: list[int], now: float) -> list[Status]:
        holds: dict[int, list[Row]] = {}
        for hold in self._db.rows(_OPEN_HOLDS):
            holds.setdefault(hold["conversation"], []).append(hold)
        receipts = Receipts(self._db).latest(conversations)
        rows = self._db.rows(_STATUSES, json.dumps(conversations))
        return [_status(row, holds.get(row["id"], []), receipts.get(row["id"]), now) for row in rows]

    def projects(self) -> list[str]:
        return [row[0] for row in self._db.rows("SELECT DISTINCT project FROM conversations")]

    def ending(self, conversation: int) -> Ending | None:
        row = self._db.row("SELECT * FROM endings WHERE conversation = ?", conversation)
        return _ending(row) if row else None

    def last_step(self, conversation: int) -> int:
        return int(self._db.rows("SELECT coalesce(max(id), 0) FROM steps WHERE conversation = ?", conversation)[0][0])

    def open_dialog(self, conversation: int) -> None:
        """It is taken to be about the last step, and to be open until that has a result or something follows it."""
        self._db.change("INSERT OR REPLACE INTO dialogs VALUES (?, ?)", conversation, self.last_step(conversation))

    def end_turn(self, conversation: int, ending: Ending) -> None:
        self._db.change(
            "INSERT OR REPLACE INTO endings SELECT ?1, ?2, ?3, coalesce(max(id), 0), ?4, ?5 FROM utterances"
            " WHERE conversation = ?1",
            *(conversation, ending.at, ending.step, ending.question, lines_text(ending.doubts)),
        )


def _ending(row: Row) -> Ending:
    return Ending(row["at"], row["step"], row["question"], lines_from(row["doubts"]))


def _status(row: Row, holds: list[Row], receipt: Receipt | None, now: float) -> Status:
    held = {bool(each["needs_word"]): f"{each['id']}: {each['command']}" for each in reversed(holds)}
    signs = Signs(
        row["seen"],
        None if row["at"] is None else _ending(row),
        bool(row["in_turn"]),
        interrupted=bool(row["in_turn"]) and interrupted_since(row["agent"], row["transcript"], row["moved"]),
        hold=held.get(True, ""),
        unproven_hold=held.get(False, ""),
        **{name: row[name] or "" for name in ("dialog", "sent_back", "circling")},
    )
    state, why = state_of(signs, now)
    plain = ("id", "key", "agent", "project", "task", "reply", "started", "seen", "turn", "turn_began", "steps")
    return Status(
        **{name: row[name] for name in (*plain, "interruptions")},
        state=state,
        why=" ".join(why.split()),
        ended=None if signs.in_turn else row["at"],
        holds=tuple(each["id"] for each in holds),
        receipt=receipt,
    )
