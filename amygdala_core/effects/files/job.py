"""One run of a file program: what it may ask about the disk, and how it states its effects."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from amygdala_core.effects.files.crowds import deleting
from amygdala_core.effects.files.overlay import Entry, Overlay
from amygdala_core.effects.files.text import Lazy, joined, nothing_known
from amygdala_core.effects.invocation import STDIN, is_known, spelled
from amygdala_core.effects.options import spelled_out
from amygdala_core.model.effect import FILE_MOVE, Cost, Effect, Kind, Target, Verb, within

_SINK = re.compile(
    r"/dev/(null|zero|full|std(in|out|err)|tty\w*|pts/\d+|fd/\d+|u?random|(tcp|udp)/.*)|/proc/\w+/fd/\d+"
)
_TEMP_FOLDERS = ("/tmp", "/var/tmp", "/private/tmp")
_BY_PRODUCT = re.compile(r"\.(log|tmp|bak|out|err|pid|orig)$")


def is_sink(word: str) -> bool:
    return bool(_SINK.fullmatch(word))


@dataclass
class Job:
    argv: Sequence[str]
    cwd: str
    env: Mapping[str, str]
    disk: Overlay
    emit: Callable[[Sequence[Effect]], None]
    run: Callable[[Sequence[Sequence[str]], str], None]  # other programs, each in turn, in a folder
    probe: Callable[[Lazy], Lazy]  # marks an output as too slow for a step that does not need it
    stdin: Lazy | None = None
    pipes: Mapping[str, Lazy] = field(default_factory=dict)

    read: list[str] = field(default_factory=list)  # files whose content it prints
    passes_on: bool = False  # it prints what is piped in, in a form that the agent can still read

    @property
    def arguments(self) -> Sequence[str]:
        return spelled_out(self.argv[0], self.argv[1:])

    def path(self, word: str, follow: bool = False) -> str:
        full = os.path.join(self.cwd, word)
        return self.disk.real(full, follow) if is_known(full) else full

    def knows(self, *words: str) -> bool:
        return self.disk.visible and all(is_known(os.path.join(self.cwd, word)) for word in words)

    def exists(self, word: str) -> bool:
        return self.knows(word) and self.disk.exists(self.path(word))

    def is_dir(self, word: str, follow: bool = True) -> bool:
        return is_known(path := self.path(word, follow)) and self.disk.is_dir(path)

    def names(self, word: str) -> list[str]:
        return self.disk.names(self.path(word, follow=True))

    def text_of(self, word: str) -> Lazy:
        if word in STDIN:
            return self.stdin or nothing_known
        if word in self.pipes or word == "/dev/null":
            return self.pipes.get(word, str)
        if not is_known(path := self.path(word, follow=True)):
            return nothing_known
        known = self.disk.at(path).known
        return self.probe(self.disk.text(path)) if known is None else lambda: known

    def concatenated(self, words: Sequence[str]) -> Lazy:
        return joined([self.text_of(word) for word in words or ["-"]])

    def code_of(self, word: str) -> str | None:
        """A script's text, which is needed at once."""
        if word in STDIN or word in self.pipes:
            return self.text_of(word)()
        path = self.path(word, follow=True)
        text = self.disk.text(path)() if is_known(path) else None
        return None if text is None or "\0" in text else text.removeprefix("\ufeff")

    def effect(self, verb: Verb, action: str, word: str, follow: bool = True) -> Effect:
        path = self.path(word, follow)
        if is_known(path):
            return Effect(verb, action, (Target(Kind.PATH, path),))
        target = Target(Kind.UNRESOLVED, spelled(word if is_known(self.cwd) or os.path.isabs(word) else path))
        harmless = self._is_harmless(path if is_known(word[:1]) else word, verb)
        effect = Effect(verb, action, (target,), Cost.LOW if harmless else None)
        if verb is Verb.DELETE and path in self.disk.crowds:
            return deleting(self.disk.crowds[path], effect, home=self.path(self.env.get("HOME") or "/", follow=True))
        return effect

    def _is_harmless(self, path: str, verb: Verb) -> bool:
        """Whether the known part of a path already shows that nothing of value is there."""
        folder, name = os.path.split(path.partition("\0")[0])
        if verb is Verb.WRITE and _BY_PRODUCT.search(path):
            return True
        if not os.path.isabs(folder) or ".." in path or not self.disk.visible:
            return False
        if folder in (*_TEMP_FOLDERS, self.env.get("TMPDIR", "/tmp").rstrip("/")):
            return bool(name) or verb is Verb.WRITE
        folder = self.disk.real(folder, follow=True)
        return not any(map(os.path.lexists, self.disk.residents(folder)))

    def delete(self, words: Iterable[str], cost: Cost | None = None, follow: bool = False) -> None:
        effects = [
            self.effect(Verb.DELETE, "file.delete", word, follow) for word in words if word and not is_sink(word)
        ]
        paths = dict.fromkeys(effect.targets[0] for effect in effects if effect.targets[0].kind is Kind.PATH)
        unresolved = [replace(each, cost=cost or each.cost) for each in effects if each.targets[0] not in paths]
        self.emit([Effect(Verb.DELETE, "file.delete", tuple(paths), cost)] * bool(paths) + unresolved)

    def write(self, word: str, content: str | None = None, follow: bool = True) -> None:
        if word and not is_sink(word) and not self.is_dir(word, follow):
            self.emit([replace(self.effect(Verb.WRITE, "file.write", word, follow), content=content)])

    def edit(self, word: str, appended: str | None = None) -> None:
        if word.startswith("/dev/") and not word.startswith("/dev/shm/"):
            self.write(word)
        elif word and not is_sink(word) and not self.is_dir(word):
            self.emit([replace(self.effect(Verb.CHANGE, "file.edit", word), content=appended)])

    def make_folder(self, word: str) -> None:
        if self.exists(word) or not word:
            return
        effect = self.effect(Verb.WRITE, "file.write", word)
        self.emit([effect if self.knows(word) else replace(effect, cost=Cost.LOW)])
        if is_known(path := self.path(word)):
            self.disk.put(path, Entry(folder=True))

    def copy(self, source: str, target: str, *, move: bool = False, follow: bool = False) -> None:
        origin, effect = self.path(source, follow), self.effect(Verb.WRITE, "file.write", target, follow=not move)
        if origin == self.path(target) or is_sink(target):
            return
        if source == "/dev/null" or source in STDIN or source in self.pipes:
            self.write(target, "" if source == "/dev/null" else None)
            return
        effects = [self.effect(Verb.CHANGE, FILE_MOVE, source, follow=False)] if move else []
        if not is_known(origin) and not is_known(os.path.basename(target)) and is_known(os.path.dirname(target)):
            effect = replace(effect, cost=Cost.LOW)  # it goes into a known folder under its own name
        if self.knows(source, target) and self._may_fail(origin, path := self.path(target)):
            self.disk.shaky.add(path)
        self.emit([*effects, replace(effect, source=origin if is_known(origin) else "")])
        if move and origin in self.disk.crowds and is_known(folder := self.path(os.path.dirname(target), follow=True)):
            # Any part of the crowd's folder may be there now, and any may have stayed.
            self.disk.put(os.path.join(folder, "*"), Entry(self.disk.crowds[origin].folder, sure=False))

    def _may_fail(self, origin: str, path: str) -> bool:
        folder = os.path.dirname(path)
        if not self.disk.is_dir(folder):
            return not self.disk.stale and self.argv[0] in ("cp", "mv")
        if within(path, self.cwd) or within(path, os.path.dirname(origin)):
            return False
        return within(path, self.env.get("HOME") or "/home") or not path.startswith(_TEMP_FOLDERS)

    def look(self, words: Iterable[str], shows: str, pattern: str = "", prints: bool = True) -> None:
        files = [word for word in words if word not in STDIN and not is_sink(word)]
        paths = [path for word in files if is_known(path := self.path(word, follow=True))]
        if prints:
            self.read += paths
        if paths:
            targets = tuple(Target(Kind.PATH, path) for path in paths)
            self.emit([Effect(Verb.READ, "file.read", targets, Cost.NONE, shows=shows, pattern=spelled(pattern))])


Program = Callable[[Job], Lazy | None]  # gives what it prints; None is nothing
