"""What an agent tells us, in terms that no longer depend on which agent it is."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Point(StrEnum):
    """The five entry points, and one that is only recorded."""

    PROMPT = "prompt"
    CONTEXT = "context"
    BEFORE = "before"
    AFTER = "after"
    STOP = "stop"
    DIALOG = "dialog"  # the agent has opened its own permission prompt


class Outcome(StrEnum):
    WORKED = "worked"
    FAILED = "failed"
    UNKNOWN = "unknown"


class Tool(StrEnum):
    SHELL = "shell"
    READ = "read"
    LIST = "list"
    SEARCH = "search"
    FILES = "files"
    FETCH = "fetch"
    MCP = "mcp"
    QUESTION = "question"
    PLAN = "plan"
    SUBAGENT = "subagent"
    OTHER = "other"


class Voice(StrEnum):
    """Who said something, and how. All but REPLY are the user's own words."""

    PROMPT = "prompt"
    ANSWER = "answer"  # through the agent's question tool; the REPLY before it is the question
    PLAN = "plan"  # written by the agent, approved by the user
    REPLY = "reply"


@dataclass(frozen=True)
class Utterance:
    voice: Voice
    text: str
    turn: int = 0  # how many prompts the user had written by then
    dropped: frozenset[str] = frozenset()  # prohibitions in it, by quote, that a reviewer has dropped
    inherited: bool = False  # said before a fork: it forbids, and grants nothing


@dataclass(frozen=True)
class Edit:
    old: str
    new: str
    everywhere: bool = False


@dataclass(frozen=True)
class FileChange:
    """One file's part in a write, an edit or a patch. The path may be relative to the event's folder."""

    path: str
    content: str | None = None  # the whole new text, when the file is created or replaced
    edits: tuple[Edit, ...] = ()
    delete: bool = False
    move_to: str = ""


@dataclass(frozen=True)
class Call:
    """One tool call."""

    tool: Tool
    name: str = ""  # the agent's own name for the tool; `mcp__server__tool` for MCP
    id: str = ""  # pairs BEFORE with AFTER; without one, equal calls are paired in order
    command: str = ""  # SHELL. OTHER: a shell command with the same effects, if there is one
    path: str = ""  # READ, LIST, SEARCH; empty means the event's folder
    pattern: str = ""  # SEARCH: the text sought. LIST: a glob
    url: str = ""  # FETCH
    changes: tuple[FileChange, ...] = ()  # FILES
    arguments: Mapping[str, Any] = field(default_factory=dict)  # as the agent sent them
    powershell: bool = False  # SHELL: the command's language
    schedules: tuple[str, ...] = ()  # prompts that the agent will be sent later, as if by the user
    durable: bool = False  # those prompts may arrive in another conversation
    reason: str = field(default="", compare=False)  # the agent's own, for a reviewer to read; it grants nothing

    def describe(self) -> str:
        """The call as a person reads it."""
        if self.tool is Tool.SHELL:
            return self.command
        subject = " ".join(filter(None, [self.pattern, self.path, self.url, *(c.path for c in self.changes)]))
        return f"{self.name or self.tool} {subject or json.dumps(self.arguments, ensure_ascii=False, default=str)}"


@dataclass(frozen=True)
class Event:
    point: Point
    agent: str
    conversation: str  # subagents share their parent's
    cwd: str
    env: Mapping[str, str] = field(default_factory=dict, repr=False)  # for expansion only; never stored
    subagent: str = ""
    transcript: str = ""
    model: str = ""
    text: str = ""  # PROMPT: the prompt. STOP: the last reply
    machine: bool = False  # PROMPT: no person wrote it, so it grants nothing
    again: bool = False  # STOP: this reply follows a send-back
    background: bool = False  # AFTER: the call goes on running. STOP: some call does
    call: Call | None = None  # BEFORE, AFTER
    outcome: Outcome = Outcome.UNKNOWN  # AFTER
    output: str = ""  # AFTER
    said: tuple[Utterance, ...] = ()  # AFTER: questions with the user's answers, or a plan that they approved
    cleared: bool = False  # CONTEXT: the conversation replaces another in the same process
    forked: float | None = None  # CONTEXT: it copies a conversation whose agent last spoke this many seconds ago
    dialog: bool = False  # BEFORE: the agent can put the step to a person, and runs it only on their yes
