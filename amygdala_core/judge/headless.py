"""An installed agent as a chat model: its own headless command, with tools and hooks off, in an empty folder."""

import asyncio
import json
import os
import shutil
import signal
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.config.settings import JudgeSettings
from amygdala_core.judge.interface import NoAnswerError

_BYTES = 2_000_000


async def message(settings: JudgeSettings, env: Mapping[str, str], system: str, shown: str) -> Any:
    """The model's last message. The record goes to standard input, so no text of it can be taken for an option."""
    layout = LAYOUTS[settings.agent]
    folders = [each for each in os.get_exec_path(env) if os.path.isabs(each)]
    if not (program := shutil.which(layout.program, path=os.pathsep.join(folders))):
        raise NoAnswerError(f"needs `{layout.program}` on PATH")
    values = {"$model": settings.model, "$instructions": system}
    with tempfile.TemporaryDirectory(prefix="amygdala-judge-") as folder, tempfile.TemporaryFile() as record:
        record.write(shown.encode())
        record.seek(0)
        process = await asyncio.create_subprocess_exec(
            program,
            *(values.get(word, word) for word in layout.headless),
            cwd=folder,
            env={name: value for name, value in env.items() if name not in layout.session_variables} | {"PWD": folder},
            stdin=record,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            output = b""
            while process.stdout and (chunk := await process.stdout.read(65_536)):
                output += chunk
                if len(output) > _BYTES:
                    raise NoAnswerError("sent too long an answer")
            status = await process.wait()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()
    if status:
        raise NoAnswerError(f"ended with status {status}; check that `{layout.program}` is logged in and has the model")
    for line in reversed(output.splitlines()):
        with suppress(ValueError, LookupError, TypeError):
            if (last := json.loads(line)["message"])["role"] == "assistant" and not last.get("errorMessage"):
                return last
            break
    raise NoAnswerError(f"gave no answer; check that `{layout.program}` is logged in and has the model")
