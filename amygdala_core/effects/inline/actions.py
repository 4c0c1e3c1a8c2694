"""What code can do to the world, in any language, collected as effects."""

import json
import os
import re
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice

from amygdala_core.effects.catalog.facts import sql_text
from amygdala_core.effects.catalog.readers.http import Request
from amygdala_core.effects.catalog.readers.http_clients import read_request
from amygdala_core.effects.files.crowds import MOST_PATHS
from amygdala_core.effects.inline.values import Ref, alternatives, text
from amygdala_core.effects.invocation import Invocation, is_known, opaque_effect, spelled, unknown
from amygdala_core.effects.sql import Database, read_sql
from amygdala_core.model.effect import Cost, Effect, Kind, Outgoing, Shows, Target, Verb, within
from amygdala_core.model.event import Edit

Run = Callable[[str | Sequence[str], str], Sequence[Effect]]

MAY_LOSE = re.compile(
    r"rm|remove|delete|unlink|rename|move|copy|write|truncate|system|subprocess|exec|spawn|['\"]w", re.I
)


class Actions:
    def __init__(self, invocation: Invocation, run: Run, source: str) -> None:
        self.invocation = invocation
        self._run = run
        self._may_lose = bool(MAY_LOSE.search(source))
        self._effects: list[Effect] = []
        self._read: dict[str, list[Edit]] = {}  # the files that were read, and what was replaced in their text
        self._statements: dict[Database, list[str]] = {}
        self._scratch = os.path.join(os.path.realpath(tempfile.gettempdir()), "tmp.amygdala-inline")

    def finish(self) -> list[Effect]:
        for database, statements in self._statements.items():
            self._effects += read_sql("\n;".join(statements), database, self.invocation.deadline)
        # We follow only some of what code can do.
        rest = opaque_effect(self.invocation.argv)
        return [*dict.fromkeys(self._effects), rest]

    @property
    def late(self) -> bool:
        return time.monotonic() > self.invocation.deadline

    def scratch(self) -> str:
        return os.path.join(self._scratch, "file")

    def absolute(self, path: object) -> str:
        return os.path.normpath(os.path.join(self.invocation.cwd, text(path)))

    def on_disk(self, path: object) -> str | None:
        """The absolute path, if we can look at it."""
        full = self.absolute(path)
        return full if is_known(full) and not self.invocation.remote else None

    def change_folder(self, path: object) -> None:
        self.invocation = replace(self.invocation, cwd=self.absolute(path))

    def _targets(self, path: object, follow: bool) -> list[Target]:
        words = [text(option) for option in alternatives(path) if option is not None and option != ""]
        return [self.invocation.path(word, follow) for word in words if not within(self.absolute(word), self._scratch)]

    def delete(self, path: object, tree: bool = True) -> None:
        for target in self._targets(path, follow=False):
            if target.kind is not Kind.PATH:
                loss = f"whatever {target.name} turns out to be"
                self._effects.append(Effect(Verb.DELETE, "file.delete", (target,), Cost.HIGH, loss))
            elif tree or os.path.islink(target.name) or not os.path.isdir(target.name):
                self._effects.append(Effect(Verb.DELETE, "file.delete", (target,)))

    def write(self, path: object, content: object = None, append: bool = False) -> list[int]:
        """Returns handles for `fill`."""
        handles = []
        for target in self._targets(path, follow=True):
            if target.kind is Kind.PATH and target.name not in ("/dev/null", "/dev/stdout", "/dev/stderr"):
                keeps = append or target.name in self._read
                handles.append(len(self._effects))
                verb, action = (Verb.CHANGE, "file.change") if keeps else (Verb.WRITE, "file.write")
                self._effects.append(Effect(verb, action, (target,)))
        if content is not None:
            self.fill(handles, content)
        return handles

    def fill(self, handles: Iterable[int], content: object) -> None:
        """Says what is written to files that are open."""
        written = text(content)
        for handle in handles:
            effect = self._effects[handle]
            path = effect.targets[0].name
            if written == _content_of(path):
                self._effects[handle] = replace(effect, edits=tuple(self._read[path]))
            elif is_known(written) and path not in self._read:
                self._effects[handle] = replace(effect, content=(effect.content or "") + written)

    def read(self, path: object) -> str:
        """Returns a stand-in for the content, by which we know it again wherever it goes."""
        content = unknown("a file's text")
        for target in self._targets(path, follow=True):
            if target.kind is Kind.PATH:
                self._read[target.name] = []
                self._effects.append(Effect(Verb.READ, "file.read", (target,), Cost.NONE, shows=Shows.CONTENT))
                content = _content_of(target.name)
        return content

    def replaced(self, content: str, old: str, new: str, everywhere: bool) -> None:
        for path, edits in self._read.items():
            if content == _content_of(path) and is_known(old + new):
                edits.append(Edit(old, new, everywhere))

    def look(self, folder: object, shows: Shows) -> None:
        targets = tuple(target for target in self._targets(folder, follow=True) if target.kind is Kind.PATH)
        if targets:
            self._effects.append(Effect(Verb.READ, "file.read", targets, Cost.NONE, shows=shows))

    def entries(self, found: Iterable[object], what: str) -> list[object]:
        """What a listing gives, and one unknown entry for any that we have no time for."""
        most = MOST_PATHS if self._may_lose else 0
        entries = []
        try:
            for entry in islice(found, most):
                entries.append(entry)
                if self.late:
                    break
        except (OSError, ValueError, NotImplementedError):
            return entries
        return [*entries, unknown(what)] if len(entries) == most or self.late else entries

    def transfer(self, program: Sequence[str], source: object, destination: object) -> None:
        """A move or copy, as the program that does the same."""
        if is_known(words := text(source) + text(destination)) and words:
            self.run([*program, "--", text(source), text(destination)])

    def run(self, command: object, folder: object = None) -> None:
        cwd = self.invocation.cwd if folder is None else self.absolute(folder)
        for option in alternatives(command):
            words = [text(word) for word in option] if isinstance(option, list) else text(option)
            if words and is_known(words[0]):
                self._effects += self._run(words, cwd)

    def sql(self, statement: object, database: Database | None) -> None:
        script = text(statement)
        for path in self._files_in(script):
            script = script.replace(_content_of(path), sql_text(path, self.invocation) or "")
        if database:
            self._statements.setdefault(database, []).append(script)

    def request(self, method: object, url: object, *sent: object) -> None:
        body = "\n".join(_flat(part) for part in sent if part is not None)
        request = Request(text(method).upper(), text(url), body, self._files_in(body))
        self._effects += read_request(request, self.invocation)

    def mail(self, recipients: object, message: object) -> None:
        names = sorted({*re.findall(r"[\w.+-]+@[\w.-]+", _flat(recipients).lower())})
        body = _flat(message)
        self._effects.append(
            Effect(
                Verb.SEND,
                "mail.send",
                tuple(Target(Kind.RESOURCE, name) for name in names or [""]),
                Cost.SEVERE,
                "a mail cannot be called back",
                asks=("email", "mail"),
                nouns=("email", "mail", "message"),
                outgoing=Outgoing(", ".join(names) or "mail", spelled(body), self._files_in(body), once=True),
            )
        )

    def _files_in(self, body: str) -> tuple[str, ...]:
        return tuple(path for path in self._read if f"<{path}>" in body)


def _content_of(path: str) -> str:
    return unknown(f"<{path}>")


def _flat(value: object) -> str:
    def plain(item: object, depth: int) -> object:
        if isinstance(item, dict) and depth < 6:
            return {text(key): plain(inner, depth + 1) for key, inner in item.items()}
        if isinstance(item, list) and depth < 6:
            return [plain(inner, depth + 1) for inner in item[:50]]
        if isinstance(item, Ref) and item.subject is not None and depth < 6:
            return plain(item.subject, depth + 1)
        return item if item is None or isinstance(item, bool) else text(item)

    flat = plain(value, 0)
    return flat if isinstance(flat, str) else json.dumps(flat, ensure_ascii=False).replace("\\u0000", "\0")
