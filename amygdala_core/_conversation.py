"""The guard for agents written in Python. It goes the generic hook's way, so the two cannot differ."""

import json
import logging
import os
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from amygdala_core.config.home import Home
from amygdala_core.service.rescue import failure_note
from amygdala_core.service.responder import Responder

_log = logging.getLogger("amygdala")


@dataclass(frozen=True)
class Verdict:
    """`message` is for the model: a note, or why it is stopped. `hold` is the hold's id, where there is one."""

    decision: Literal["pass", "note", "deny", "send_back"] = "pass"
    message: str = ""
    hold: str = ""

    @property
    def stops(self) -> bool:
        """The step must not run, or the reply must not stand."""
        return self.decision in ("deny", "send_back")


class Conversation:
    """One conversation of an agent that works in `cwd`. An earlier conversation's `id` resumes it.

    Trouble raises nothing: it denies a tool call, lets all else pass, and is logged to the `amygdala` logger.
    """

    def __init__(self, cwd: str | Path | None = None, *, id: str | None = None) -> None:
        self.id = id or str(uuid.uuid4())
        self._cwd = os.path.abspath(cwd or ".")
        self._responder = Responder(Home.find())
        self._sent_back = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._responder.close()

    def prompt(self, text: str, *, machine: bool = False) -> Verdict:
        """The user's words. With `machine`, no person wrote them, and they grant nothing."""
        self._sent_back = False
        return self._send("prompt", text=text, machine=machine)

    def context(self) -> Verdict:
        """What the model should know on a start, a resume or a compaction."""
        return self._send("context")

    def before(self, tool: str, arguments: Mapping[str, object], *, id: str | None = None) -> Verdict:
        """Blocks while a reviewer who has the app open decides. `id` pairs equal calls that overlap with `after`."""
        return self._send("before", tool=tool, arguments=arguments, id=id)

    def after(
        self, tool: str, arguments: Mapping[str, object], *, ok: bool | None, output: str = "", id: str | None = None
    ) -> Verdict:
        """The result of a call that ran. `ok` is None if nobody knows whether it worked."""
        return self._send("after", tool=tool, arguments=arguments, id=id, ok=ok, output=output)

    def reply(self, text: str) -> Verdict:
        """Checks the claims in the reply that would end the turn."""
        verdict = self._send("reply", text=text, again=self._sent_back)
        self._sent_back |= verdict.stops
        self._responder.learn()
        return verdict

    def _send(self, event: str, **fields: object) -> Verdict:
        before = event == "before"
        try:
            data = json.dumps({"event": event, "conversation": self.id, "cwd": self._cwd, **fields}, default=_plain)
        except (TypeError, ValueError, RecursionError) as error:
            return _failed(f"the arguments cannot be written as JSON: {error}", before)
        response = self._responder.respond("generic", data.encode(), dict(os.environ), before=before)
        self._responder.log(response)
        if response.cause:
            return _failed(response.cause, before)
        answer = json.loads(response.answer)
        return Verdict(answer["decision"], answer.get("reason") or answer.get("note", ""), answer.get("hold", ""))


def _failed(cause: str, before: bool) -> Verdict:
    _log.warning("%s", cause)
    return Verdict("deny", failure_note(cause)) if before else Verdict()


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
