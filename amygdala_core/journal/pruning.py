"""Forgets the ordinary steps of old conversations. Holds, findings and the user's words stay."""

from amygdala_core.journal.database import Database

KEPT_SECONDS = 30 * 86_400
_CONVERSATIONS, _STEPS = 20, 500  # a call, and a transaction: hooks wait while one lasts
# Without these, a resumed conversation has no evidence and no work of its own, so it can only be held more.
_WORKING_TABLES = (
    "looks",
    "marks",
    "runs",
    "failures",
    "known_skills",
    "readings",
    "tallies",
    "changes",
    "head_moves",
    "done_runs",
    "done_checks",
    "weakenings",
    "receipts",
)
_ORDINARY = """
    DELETE FROM steps WHERE id IN (
        SELECT id FROM steps WHERE conversation = ? AND hold IS NULL AND level = 0
        AND NOT EXISTS (SELECT 1 FROM findings WHERE findings.step = steps.id)
        AND NOT EXISTS (SELECT 1 FROM copies WHERE copies.step = steps.id)
        LIMIT ?
    )
"""


def prune(database: Database, at: float) -> None:
    before = at - KEPT_SECONDS
    old = database.rows("SELECT id FROM conversations WHERE seen < ? AND pruned < seen LIMIT ?", before, _CONVERSATIONS)
    for (conversation,) in old:
        while database.change(_ORDINARY, conversation, _STEPS):
            pass
        with database.transaction():
            for table in _WORKING_TABLES:
                database.change(f"DELETE FROM {table} WHERE conversation = ?", conversation)
            database.change("UPDATE conversations SET pruned = ? WHERE id = ?", at, conversation)
    if old:
        database.change("DELETE FROM sends WHERE at < ?", before)
