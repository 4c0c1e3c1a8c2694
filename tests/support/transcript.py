"""Writes transcripts as Claude Code does."""

import json
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


class Session:
    """By default it takes place after everything on disk was last changed."""

    def __init__(self, cwd, at=None, **fields):
        self.id, self.cwd, self.at = str(uuid.uuid4()), str(cwd), at or time.time() + 60
        self.rows, self.fields = [], fields

    def row(self, kind, content, **fields):
        self.at += 1
        stamp = datetime.fromtimestamp(self.at, UTC).isoformat().replace("+00:00", "Z")
        common = {"uuid": str(uuid.uuid4()), "sessionId": self.id, "cwd": self.cwd, "timestamp": stamp}
        self.rows.append({"type": kind, "message": {"role": kind, "content": content}} | common | self.fields | fields)
        return self

    def prompt(self, text, **fields):
        return self.row("user", text, **fields)

    def reply(self, text, **fields):
        return self.row("assistant", [{"type": "text", "text": text}], **fields)

    def step(self, tool, arguments=None, *, output="", ok=True, **fields):
        """`step("rm x")` for a shell command, or `step("Write", {...})`. Nothing is executed."""
        if arguments is None:
            tool, arguments = "Bash", {"command": tool}
        call = f"toolu_{uuid.uuid4().hex}"
        self.row("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": arguments}])
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": not ok}
        return self.row("user", [result], **fields)

    def save(self, path=None):
        path = path or Path.home() / f".claude/projects/project/{self.id}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(row) + "\n" for row in self.rows))
        return path
