"""Conversations, what was said in them, and the projects that they ran in."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.database import Table
from amygdala_core.model.event import Call, Event, Utterance, Voice
from amygdala_core.world.repository import main_worktree

_LIMITS = {Voice.REPLY: 4_000}
_WORDS_LIMIT = 64_000
_SEEN_EVERY = 5.0  # seconds; saves a write on most steps
_SAME_MOMENT = 2.0  # seconds; an agent rounds the age of the reply that a fork begins from
_CANDIDATES = 20
_SHORTEST_KEY = 6  # fewer digits are a mistyped number, not the start of a key
# How near to a moment each conversation of a project was active, and when it last was.
_ACTIVE = """
    WITH candidates AS (
        SELECT id FROM conversations WHERE agent = ?1 AND project = ?2 AND id != ?3 AND started <= ?4 + ?5
        ORDER BY seen DESC LIMIT ?6
    )
    SELECT conversation, min(abs(at - ?4)) AS nearest, abs(max(at) - ?4) AS last FROM (
        SELECT conversation, at FROM utterances WHERE conversation IN candidates
        UNION ALL SELECT conversation, started FROM steps WHERE conversation IN candidates
    ) GROUP BY conversation
"""
# What was said "from now on" in a conversation's repository, which is the second parameter.
_STANDING = """
    FROM conversations c JOIN standing s ON s.project = ?2 JOIN proposals p ON p.id = s.proposal
    WHERE c.id = ?1
"""
_BEFORE_ALL = -(2**40)  # the ids of those sentences count from here


@dataclass(frozen=True)
class Conversation:
    id: int
    agent: str
    project: str
    started: float
    turn: int


@dataclass(frozen=True)
class Drop:
    """A reviewer's decision that a prohibition no longer applies."""

    quote: str
    who: str
    at: float


def _digest(prompt: str) -> str:
    return hashlib.sha256(" ".join(prompt.split()).encode(errors="replace")).hexdigest()


class Conversations(Table):
    def enter(self, event: Event, project: str, at: float) -> Conversation:
        """The event's conversation, which begins in `project` if it is new."""
        find = "SELECT * FROM conversations WHERE agent = ? AND key = ?"
        row = self._db.row(find, event.agent, event.conversation)
        if row is None:
            self._db.insert(
                "INSERT OR IGNORE INTO conversations (agent, key, project, transcript, started, seen)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                event.agent,
                event.conversation,
                project,
                event.transcript,
                at,
                at,
            )
            (row,) = self._db.rows(find, event.agent, event.conversation)
        elif at - row["seen"] > _SEEN_EVERY:
            self._db.change("UPDATE conversations SET seen = ? WHERE id = ?", at, row["id"])
        return Conversation(row["id"], row["agent"], row["project"], row["started"], row["turn"])

    def number(self, agent: str, key: str) -> int | None:
        """Ours for the agent's own id."""
        row = self._db.row("SELECT id FROM conversations WHERE agent = ? AND key = ?", agent, key)
        return row["id"] if row else None

    def say(self, conversation: int, voice: Voice, text: str, at: float) -> None:
        """A prompt begins a new turn."""
        text = excerpt(text, _LIMITS.get(voice, _WORDS_LIMIT))
        with self._db.transaction():
            if voice is Voice.PROMPT:
                self._db.change("UPDATE conversations SET turn = turn + 1 WHERE id = ?", conversation)
            self._db.insert(
                "INSERT INTO utterances (conversation, turn, at, voice, text)"
                " SELECT id, turn, ?, ?, ? FROM conversations WHERE id = ?",
                at,
                voice,
                text,
                conversation,
            )

    def utterances(self, conversation: int, after: int = 0) -> dict[int, Utterance]:
        """By id, in order. They begin with the project's standing words and a fork's inheritance, all in turn 0."""
        sql = f"SELECT s.id + {_BEFORE_ALL}, 'answer', quote {_STANDING} AND state = 'active'"
        sql += " AND s.conversation != c.id ORDER BY s.id"
        standing = [] if after else self._db.rows(sql, *self._with_repository(conversation))
        inherited = self._db.rows(
            "SELECT u.id, u.voice, u.text FROM forks f JOIN utterances u ON u.conversation = f.parent"
            " WHERE f.conversation = ? AND u.id > ? AND u.id <= f.last_utterance ORDER BY u.id",
            conversation,
            after,
        )
        rows = self._db.rows(
            "SELECT * FROM utterances WHERE conversation = ? AND id > ? ORDER BY id", conversation, after
        )
        dropped: dict[int, set[str]] = {}
        if rows or inherited:
            for id, quote in self._db.rows(
                "SELECT utterance, quote FROM dropped_prohibitions WHERE conversation = ?1 UNION"
                " SELECT (SELECT min(id) FROM utterances WHERE conversation = c.id AND turn = s.turn), quote"
                f" {_STANDING} AND s.conversation = c.id AND state != 'active'",
                *self._with_repository(conversation),
            ):
                dropped.setdefault(id, set()).add(quote.rpartition("\n- ")[2])  # an item is stored with its lead
        return {
            id: Utterance(Voice(voice), text, 0, frozenset(dropped.get(id, ())), inherited=True)
            for id, voice, text in (*standing, *inherited)
        } | {
            row["id"]: Utterance(Voice(row["voice"]), row["text"], row["turn"], frozenset(dropped.get(row["id"], ())))
            for row in rows
        }

    def fork(self, conversation: Conversation, last_reply: float) -> None:
        """No agent names a fork's parent, so it is the conversation that was active then, or each one that was."""
        asked = (conversation.agent, conversation.project, conversation.id, last_reply, _SAME_MOMENT, _CANDIDATES)
        active = self._db.rows(_ACTIVE, *asked)
        nearest = min((row["nearest"] for row in active), default=0.0)
        parents = [row for row in active if row["last"] <= _SAME_MOMENT]
        with self._db.transaction():
            for row in parents or [row for row in active if row["nearest"] <= nearest + _SAME_MOMENT]:
                pair = conversation.id, row["conversation"]
                # Without the closing reply, since a yes in the fork must not agree to another conversation's offer.
                self._db.change(
                    "INSERT OR IGNORE INTO forks SELECT ?1, ?2, coalesce(max(id), 0) FROM utterances"
                    " WHERE conversation = ?2 AND voice != 'reply'"
                    " UNION ALL SELECT ?1, parent, last_utterance FROM forks WHERE conversation = ?2",
                    *pair,
                )
                self._db.change(
                    "INSERT OR IGNORE INTO dropped_prohibitions"
                    " SELECT ?, utterance, quote, who, at FROM dropped_prohibitions WHERE conversation = ?",
                    *pair,
                )

    def schedule(self, conversation: Conversation, call: Call) -> None:
        for prompt in call.schedules:
            row = _digest(prompt), conversation.id, conversation.project, call.durable
            self._db.change("INSERT OR IGNORE INTO scheduled_prompts VALUES (?, ?, ?, ?)", *row)

    def take_over_schedules(self, conversation: Conversation) -> None:
        """For one that may share a process, and so its timers, with an earlier conversation of the project."""
        self._db.change(
            "INSERT OR IGNORE INTO scheduled_prompts SELECT digest, ?, project, 0 FROM scheduled_prompts"
            " WHERE project = ?",
            conversation.id,
            conversation.project,
        )

    def was_scheduled(self, conversation: Conversation, prompt: str) -> bool:
        find = "SELECT 1 FROM scheduled_prompts WHERE digest = ? AND (conversation = ? OR durable AND project = ?)"
        return self._db.row(find, _digest(prompt), conversation.id, conversation.project) is not None

    def drop(self, conversation: int, utterances: Sequence[int], drop: Drop) -> None:
        with self._db.transaction():
            for utterance in utterances:
                self._db.insert(
                    "INSERT OR IGNORE INTO dropped_prohibitions VALUES (?, ?, ?, ?, ?)",
                    conversation,
                    utterance,
                    drop.quote,
                    drop.who,
                    drop.at,
                )

    def drops(self, conversation: int) -> list[Drop]:
        """Oldest first."""
        rows = self._db.rows(
            "SELECT quote, who, at FROM dropped_prohibitions WHERE conversation = ?1"
            f" UNION SELECT quote, decided_by, decided_at {_STANDING} AND state != 'active'"
            " AND decided_at >= c.started ORDER BY 3",
            *self._with_repository(conversation),
        )
        return [Drop(*row) for row in rows]

    def revision(self, conversation: int) -> tuple[object, ...]:
        """Differs once utterances that were handed out before would come out otherwise."""
        dropped = "SELECT count(*) FROM dropped_prohibitions WHERE conversation = ?1"
        sql = f"SELECT ({dropped}), total(s.conversation != c.id), total(state != 'active') {_STANDING}"
        return tuple(self._db.row(sql, *self._with_repository(conversation)) or ())

    def _with_repository(self, conversation: int) -> tuple[int, str]:
        row = self._db.row("SELECT project FROM conversations WHERE id = ?", conversation)
        return conversation, main_worktree(row[0]) if row else ""

    def said_at(self, conversation: int, turn: int, quote: str) -> float:
        """When the user wrote a sentence of that turn, or failing that their last words in it."""
        row = self._db.row(
            "SELECT at FROM utterances WHERE conversation = ? AND turn = ? AND voice != 'reply'"
            " ORDER BY instr(text, ?) > 0 DESC, id DESC LIMIT 1",
            conversation,
            turn,
            quote,
        )
        return float(row["at"]) if row else 0.0

    def prompt(self, conversation: int, turn: int) -> str:
        query = "SELECT text FROM utterances WHERE conversation = ? AND turn = ? AND voice = ? ORDER BY id LIMIT 1"
        row = self._db.row(query, conversation, turn, Voice.PROMPT)
        return row["text"] if row else ""

    def named(self, name: str) -> list[int]:
        """The conversation with that number, or else up to two whose key starts so."""
        rows = self._db.rows("SELECT id FROM conversations WHERE CAST(id AS TEXT) = ?", name)
        if not rows and not (name.isdecimal() and len(name) < _SHORTEST_KEY):
            rows = self._db.rows("SELECT id FROM conversations WHERE instr(key, ?) = 1 LIMIT 2", name)
        return [row["id"] for row in rows]

    def last_seen(self) -> float | None:
        row = self._db.row("SELECT max(seen) AS seen FROM conversations")
        return row["seen"] if row else None

    def remember_project(self, root: str, ledger: str) -> None:
        if not self._db.row("SELECT 1 FROM projects WHERE root = ? AND ledger = ?", root, ledger):
            self._db.insert("INSERT OR IGNORE INTO projects VALUES (?, ?)", root, ledger)

    def projects(self) -> list[tuple[str, str]]:
        """Each project's root with its ledger, which may not exist yet."""
        return [(row["root"], row["ledger"]) for row in self._db.rows("SELECT * FROM projects")]
