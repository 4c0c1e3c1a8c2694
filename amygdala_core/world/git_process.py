"""Runs git so that it changes nothing and starts no program that a repository's config names."""

import os
import subprocess
import time
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

from amygdala_core.world.repository import common_folder, git_folder, read_text

_GIT = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


class ProbeError(Exception):
    """Git failed in a way that leaves a fact unknown."""


class ProbeTimeout(ProbeError):
    """The deadline passed before a fact was known."""


class Git:
    """Asks git each question once. Threads may share it: at worst, two ask the same question."""

    def __init__(self, env: Mapping[str, str], deadline: float) -> None:
        self.env = env
        self.deadline = deadline
        self._answers: dict[tuple[str, tuple[str, ...], str], tuple[int, str, str]] = {}

    def time_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise ProbeTimeout("there was no time left to look at the files")
        return left

    def run(self, folder: str, *arguments: str, stdin: str = "") -> str:
        code, output, errors = self._answer(folder, arguments, stdin)
        if code:
            cause = errors.strip().partition("\n")[0] or f"exit status {code}"
            raise ProbeError(f"git failed in {folder}: {cause}")
        return output

    def attempt(self, folder: str, *arguments: str, stdin: str = "") -> str | None:
        """Like `run`, where a refusal is an answer: no such ref, no such setting."""
        code, output, _ = self._answer(folder, arguments, stdin)
        return None if code else output

    def config(self, folder: str) -> dict[str, str]:
        """The last value of each setting. Sections and names are in lower case."""
        entries = (self.attempt(folder, "config", "--list", "-z") or "").split("\0")
        return {key: value for key, _, value in (entry.partition("\n") for entry in entries if entry)}

    def _answer(self, folder: str, arguments: tuple[str, ...], stdin: str) -> tuple[int, str, str]:
        key = (folder, arguments, stdin)
        if key not in self._answers:
            self._answers[key] = self._start(folder, arguments, stdin)
        return self._answers[key]

    def _start(self, folder: str, arguments: Sequence[str], stdin: str) -> tuple[int, str, str]:
        words = list(arguments)
        at = _subcommand_index(words)
        settings = dict(_GIT["settings"])
        if words[at] in _GIT["diffing"]:
            words[at + 1 : at + 1] = ["--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"]
        if words[at] in _GIT["reading_files"]:
            for driver in self._filters(folder):
                settings |= {f"{driver}.{name}": "" for name in ("clean", "smudge", "process", "required")}
        try:
            done = subprocess.run(
                ["git", "--no-pager", "-C", folder, *words],
                input=os.fsencode(stdin),
                capture_output=True,
                env=self._environment(settings),
                timeout=self.time_left(),
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise ProbeTimeout(f"git {words[at]} took too long in {folder}") from None
        except (OSError, ValueError) as error:
            raise ProbeError(f"git could not be started: {error}") from error
        if done.returncode < 0:
            raise ProbeError(f"git {words[at]} was ended by signal {-done.returncode}")
        return done.returncode, os.fsdecode(done.stdout), done.stderr.decode(errors="replace")

    def _environment(self, settings: Mapping[str, str]) -> dict[str, str]:
        env = {name: self.env[name] for name in _GIT["from_agent"] if "\0" not in self.env.get(name, "\0")}
        env |= _GIT["environment"]
        env |= {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_COUNT": str(len(settings))}
        for number, (key, value) in enumerate(settings.items()):
            env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return env

    def _filters(self, folder: str) -> set[str]:
        """The filter drivers to turn off. Most setups have none, which their files show without a process."""
        home = self.env.get("HOME", "")
        files = (
            f"{common_folder(folder)}/config",
            f"{git_folder(folder)}/config.worktree",
            self.env.get("GIT_CONFIG_GLOBAL") or f"{home}/.gitconfig",
            f"{self.env.get('XDG_CONFIG_HOME') or home + '/.config'}/git/config",
            *_GIT["system_configs"],
        )
        text = "".join(map(read_text, files)).lower()
        if os.path.isfile(files[0]) and "[filter" not in text and "[include" not in text:
            return set()
        return {key.rpartition(".")[0] for key in self.config(folder) if key.startswith("filter.")}


def _subcommand_index(words: Sequence[str]) -> int:
    at = 0
    while at < len(words) - 1 and words[at].startswith("-"):
        at += 2 if words[at] == "-c" else 1
    return min(at, len(words) - 1)
