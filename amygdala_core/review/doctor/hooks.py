"""Whether each agent's hooks are installed, answer, and are being run."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from amygdala_core.agents import Adapter, Setup, transcripts
from amygdala_core.config.home import Home
from amygdala_core.config.redaction import excerpt
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Point
from amygdala_core.review.doctor.result import Result, State
from amygdala_core.service import canary

_CANARY_SECONDS = 60  # the client gives up on a hung guard, twice, within this
_LAG_SECONDS = 60  # the journal notes a conversation's last event only now and then
_NEWEST_TRANSCRIPTS = 20


def examine(adapter: Adapter, setups: Sequence[Setup], home: Home, cwd: Path, seen: float | None) -> Iterator[Result]:
    """`seen` is the time of the agent's last event: 0 for none, and None if the journal cannot say."""
    installed, unreadable = [], False
    for setup in setups:
        try:
            commands = adapter.commands(setup)
        except AmygdalaError as error:
            unreadable = True
            yield Result(
                adapter.name, State.PROBLEM, str(error), f"Mend the file, then run {_install(adapter, setup)}."
            )
            continue
        installed += [setup] if commands else []
        yield from (_hook(adapter, setup, command, home, cwd) for command in commands)
        if commands and (events := adapter.unhooked_events(setup)):
            lack = f"Its installation has no hook for {', '.join(events)}, which this version uses."
            yield Result(adapter.name, State.NOTE, lack, f"Run {_install(adapter, setup)}.")
        if commands and adapter.lacks_wake_hook(setup):
            lack = "Its installation has no wake hook, so a late release does not wake it."
            yield Result(adapter.name, State.NOTE, lack, f"Run {_install(adapter, setup)}.")
    if not installed:
        if not unreadable and adapter.present(setups[0]):
            cure = f"Run {_install(adapter, setups[0])}."
            yield Result(adapter.name, State.NOTE, f"{adapter.title} is on this machine, with no hooks here.", cure)
        return
    try:
        for obstacle in dict.fromkeys(each for setup in installed for each in adapter.obstacles(setup, cwd)):
            yield Result(adapter.name, State.PROBLEM, obstacle.cause, obstacle.cure)
    except (AmygdalaError, OSError) as error:
        yield Result(adapter.name, State.PROBLEM, f"Its settings cannot be read: {error}", "Mend that file.")
    if seen is not None:
        yield from _unheard(adapter, installed[0], max(seen, _watching_since(home, installed[0])))


def _install(adapter: Adapter, setup: Setup) -> str:
    return f"`amygdala install {adapter.name}{' --project' if setup.project else ''}`"


def _hook(adapter: Adapter, setup: Setup, command: str, home: Home, cwd: Path) -> Result:
    level = "project" if setup.project else "user"
    if fault := _misdirected(adapter, setup, command) or _unanswered(adapter, command, home, cwd, setup.env):
        return Result(adapter.name, State.PROBLEM, f"The {level} hook {fault}.", f"Run {_install(adapter, setup)}.")
    return Result(adapter.name, State.OK, f"The guard answered through the {level} hook.")


def _misdirected(adapter: Adapter, setup: Setup, command: str) -> str:
    """What is wrong with a command that is not worth running, or not safe to."""
    try:
        words = shlex.split(command)
    except ValueError:
        return "is not a valid command line"
    script = next((word for word in words if word.endswith("amygdala_core/service/client.py")), "")
    python = words[words.index("-I") - 1] if script and "-I" in words[1:] else ""
    if python and not shutil.which(python, path=setup.env.get("PATH")):
        return f"names an interpreter that has moved or is gone: {python}"
    if os.path.isabs(script) and not os.path.exists(script):
        return f"names a package that has moved or is gone: {script}"
    if os.path.isabs(script) and not os.path.samefile(script, setup.client[-1]):
        return f"belongs to another installation of Amygdala: {script}"
    # A project's settings may come from a stranger, so only this installation's own programs are run from them.
    ours = shlex.join((*setup.client, adapter.name)), f"amygdala hook {adapter.name}"
    if setup.project and not _same_but_for_python(command, ours, python, setup.client[0]):
        return f"is not one that this installation wrote, so it was not run: {excerpt(command, 200)}"
    return ""


def _same_but_for_python(command: str, ours: Sequence[str], python: str, our_python: str) -> bool:
    """One environment has its interpreter under several names."""
    if python and os.path.dirname(python) == os.path.dirname(our_python) and os.path.samefile(python, our_python):
        command = command.replace(shlex.quote(python), shlex.quote(our_python), 1)
    return any(command == line + ending for line in ours for ending in ("", " before"))


def _unanswered(adapter: Adapter, command: str, home: Home, cwd: Path, env: Mapping[str, str]) -> str:
    call = canary.new_command()
    payload = adapter.shell_payload(call, str(cwd))
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, shell=True, stdin=pipe, stdout=pipe, stderr=pipe, cwd=cwd, env=env, start_new_session=True
    ) as hook:
        try:
            printed, errors = hook.communicate(json.dumps(payload).encode(), _CANARY_SECONDS)
        except subprocess.TimeoutExpired:
            return f"gave no answer in {_CANARY_SECONDS} seconds"
        finally:
            if hook.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(hook.pid, signal.SIGKILL)
    answer = printed.decode(errors="replace").strip()
    if hook.returncode == 0 and answer == adapter.answer(payload, canary.expected(home, call)).strip():
        return ""
    cause = excerpt(errors.decode(errors="replace").strip().rpartition("\n")[2], 300)
    if hook.returncode or cause:
        return f"failed: {cause or f'exit status {hook.returncode}'}"
    return f"gave an answer that is not this guard's: {excerpt(answer, 100)}" if answer else "gave an empty answer"


def _watching_since(home: Home, setup: Setup) -> float:
    """Work from before an installation, or before a repair began a new journal, proves nothing."""
    times = [0.0]
    with suppress(OSError):
        times += [footprint.stat().st_mtime for footprint in setup.footprints.glob("*")]
        times += [kept.stat().st_ctime for kept in home.state.glob(f"{home.journal.name}.corrupt-*")]
    return max(times)


def _unheard(adapter: Adapter, setup: Setup, since: float) -> Iterator[Result]:
    """Goes by prompts and calls, because agents also write to a transcript when they open or close it."""
    if not (reader := adapter.transcripts):
        return
    since += _LAG_SECONDS
    written = {}
    for path in reader.folder(setup.env).rglob("*.jsonl"):
        with suppress(OSError):
            written[path] = path.stat().st_mtime
    for path in sorted(written, key=written.__getitem__, reverse=True)[:_NEWEST_TRANSCRIPTS]:
        if written[path] <= since:
            return
        try:
            source = transcripts.find([path], [reader], setup.env)[0][0]
            moments = reader.read(source.conversation, [path], setup.env).moments
        except (AmygdalaError, OSError):
            continue
        times = [
            moment.at
            for moment in moments
            if moment.event.point in (Point.PROMPT, Point.BEFORE) and not moment.event.machine
            if not setup.project or Path(moment.event.cwd).is_relative_to(setup.project)
        ]
        if times and max(times) > since:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(max(times)))
            yield Result(
                adapter.name,
                State.PROBLEM,
                f"A transcript shows work at {when}, newer than the last event that the guard saw: {path}",
                f"Restart {adapter.title}, trust the folder and the hooks, and omit flags that skip hooks "
                "(`--bare`, `--safe-mode`, `--no-extensions`). Its next prompt clears this.",
            )
            return
