"""Programs that copy, mirror, list and delete files in buckets and on other hosts. Direction decides the cost."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from amygdala_core.effects import limits
from amygdala_core.effects.catalog.describe import files_sent, repeated, resource
from amygdala_core.effects.catalog.facts import sql_text
from amygdala_core.effects.invocation import Invocation, Reading, is_known, spelled, unknown
from amygdala_core.effects.options import Options, grammar, loose, parse
from amygdala_core.effects.tables import listed, table
from amygdala_core.model.effect import Cost, Effect, Outgoing, Target, Verb

OBJECTS = "storage.objects"


@dataclass(frozen=True)
class _Tool:
    lister: str = ""
    values: str = ""
    remote: str = r"(?P<store>\w+://[^/]*)/?(?P<key>[^?]*)"
    dry_run: str = ""
    action: str = ""  # for programs without subcommands
    mirrors: str = "--delete"  # the flags with which a copy deletes what the source lacks
    subcommands: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # their own `values` and `dry_run`
    aliases: Mapping[str, str] = field(default_factory=dict)  # other spellings of subcommands and flags


@dataclass(frozen=True)
class _Transfer:
    tool: _Tool
    arguments: Options
    invocation: Invocation

    def place(self, word: str) -> tuple[str, str] | None:
        """The bucket or host and the key within it, or None for a local path."""
        found = re.match(self.tool.remote, word)
        if not found or (
            self.invocation.argv[0] == "mc" and os.path.exists(self.invocation.path(word.split("/")[0]).name)
        ):
            return None
        return found["store"], found["key"].rstrip("*").rstrip("/")

    def target(self, word: str) -> Target:
        store, key = self.place(word) or ("", word)
        return resource(key or _bucket(store), store, self.invocation)

    def look(self, word: str) -> Effect:
        target, place = self.target(word), self.place(word)
        if place and not place[1] and self.arguments.is_on("--recursive", "-r", "-R"):
            target = replace(target, name="")
        return Effect(Verb.READ, "storage.look", (target,), Cost.NONE, shows=OBJECTS)

    def delete(self, word: str, action: str) -> Effect:
        place = self.place(word)
        if place is None and is_known(word):
            return Effect(Verb.DELETE, "file.delete", (self.invocation.path(word),))
        address = spelled(word.partition("?")[0])  # a query may hold a signature
        login = repeated(self.arguments, ["--profile --endpoint-url --project --config -e"])
        mirrors = action not in listed("transfers.deletes")
        return Effect(
            Verb.DELETE,
            "storage.delete",
            (self.target(word),),
            Cost.SEVERE,
            loss=f"the files at {address}" + " that the source does not have" * mirrors,
            asks=("sync", "mirror", "rsync", "deploy") if mirrors else ("empty", "purge", "clear", "wipe"),
            nouns=("bucket", "object", "file", "prefix", *([spelled(_bucket(place[0]))] if place else [])),
            terms=" ".join(f"{flag}={spelled(value or '')}" for flag, value in self.arguments.flags if "clude" in flag),
            needs=(OBJECTS,) if place else (),
            hint=f"{self.tool.lister} {shlex.join([*map(spelled, login), address])}" if place else "",
        )

    def take_away(self, source: str, destination: str) -> list[Effect]:
        """A move out of a bucket or host removes the files for all who use it. One within it is a new name."""
        old, new = self.place(source), self.place(destination)
        if old is None or (new and new[0] == old[0]):
            return []
        return [replace(self.delete(source, "rm"), asks=("move", "mv", "migrate", "archive", "transfer"))]

    def upload(self, sources: list[str], word: str) -> Effect:
        files = files_sent([source for source in sources if not self.place(source)], self.invocation)
        store, key = self.place(word) or ("", word)
        outgoing = Outgoing(spelled(f"{store.split('://')[-1]}/{key.lstrip('/')}").strip("/"), files=files)
        asks = ("upload", "copy", "sync", "put", "push", "back up", "scp", "rsync")
        effect = Effect(Verb.SEND, "storage.upload", (self.target(word),), Cost.LOW, asks=asks, outgoing=outgoing)
        if self.arguments.meets("--acl|-a|--predefined-acl=public*") or self.arguments.is_on("--acl-public"):
            loss = f"anyone could read what goes to {outgoing.destination}"
            return replace(effect, verb=Verb.PUBLISH, action="storage.publish", cost=Cost.SEVERE, loss=loss)
        return effect

    def download(self, source: str, word: str) -> list[Effect]:
        """Only a single file's new name is known; what a folder brings is not."""
        if word == "-" or source.endswith(("/", "*")) or self.arguments.is_on("-r", "-R", "--recursive"):
            return []
        if word.endswith("/") or os.path.isdir(self.invocation.path(word, follow=True).name):
            word = os.path.join(word, re.split(r"[/:]", source)[-1])
        return [Effect(Verb.WRITE, "file.write", (self.invocation.path(word, follow=True),))]


def _bucket(store: str) -> str:
    return store.rpartition("/")[2]


def read(invocation: Invocation) -> Reading | None:
    program = invocation.argv[0]
    tool = _tool(program)
    arguments = _parse([tool.aliases.get(word, word) for word in invocation.argv[1:]], tool)
    words = [tool.action, *arguments.operands] if tool.action else list(arguments.operands)
    actions = (
        listed("transfers.looks") | listed("transfers.deletes") | listed("transfers.copies") | listed("transfers.moves")
    )
    start = next((n for n, word in enumerate(words) if word in actions), None)
    if start is None or arguments.is_on("--help") or words[start + 1 :] == ["help"]:
        return None
    action, *operands = words[start:]
    transfer = _Transfer(tool, arguments, invocation)
    if action in listed("transfers.looks") or arguments.dry_run:
        return Reading([transfer.look(word) for word in operands if transfer.place(word)])
    if action in listed("transfers.deletes"):
        return Reading([transfer.delete(word, action) for word in operands or _piped(invocation, arguments)])
    if len(operands) < 2:
        return None
    *sources, destination = operands
    mirrors = arguments.is_on(tool.mirrors) or (program, action) == ("rclone", "sync")
    effects = []
    if mirrors and not arguments.is_on("--backup-dir"):
        effects.append(transfer.delete(_mirrored(sources, destination, transfer), action))
    if action in listed("transfers.moves") or arguments.is_on("--remove-source-files", "--remove-sent-files"):
        effects += [effect for source in sources for effect in transfer.take_away(source, destination)]
    if transfer.place(destination):
        effects.append(transfer.upload(sources, destination))
    elif action in ("cp", "get", "copyto") and is_known(destination):
        effects += [effect for source in sources for effect in transfer.download(source, destination)]
    return Reading(effects) if effects else None


def _tool(program: str) -> _Tool:
    tool = _Tool(**table("transfers.tools")[program])
    return tool if tool.values else replace(tool, values=grammar(program).values)


def _parse(argv: Sequence[str], tool: _Tool) -> Options:
    """The same letter may take a value before a subcommand and none after it. Then only those after it matter."""
    common = table("transfers")
    values, dry_run = f"{common['values']} {tool.values}", tool.dry_run
    for at, word in enumerate(argv):
        if (own := tool.subcommands.get(word)) and not (at and argv[at - 1] in tool.values.split()):
            argv, values, dry_run = argv[at:], own["values"], own.get("dry_run", "")
            break
    return parse(argv, replace(loose(values), dry_run=f"{common['dry_run']} {dry_run}"))


def read_sftp(invocation: Invocation) -> Reading | None:
    arguments = parse(invocation.argv[1:], loose(_tool("scp").values, "-b"))
    transfer = _Transfer(_tool("rsync"), arguments, invocation)
    host = next(iter(arguments.operands), "").partition(":")[0]
    script = sql_text(arguments.value("-b") or "-", invocation) or ""
    effects = limits.unread_rest(script)
    for line in dict.fromkeys(script.splitlines()):
        limits.check_time(invocation.deadline)
        command, *paths = [word.strip("'\"") for word in line.lstrip("-@ ").split() if word[0] != "-"] or [""]
        if command == "rm":
            effects += [transfer.delete(f"{host}:{path}", command) for path in paths]
        elif command in ("put", "mput") and paths:
            effects.append(transfer.upload(paths[:1], f"{host}:{''.join(paths[1:2])}"))
        elif command == "ls":
            effects += [transfer.look(f"{host}:{path}") for path in paths]
    return Reading(effects) if effects else None


def _piped(invocation: Invocation, arguments: Options) -> list[str]:
    """With `-I` or `--stdin`, the names come from a pipe."""
    if not arguments.is_on("-I", "--stdin", "--read-paths-from-stdin"):
        return []
    return (invocation.stdin() or unknown("the piped names")).splitlines()[:500]


def _mirrored(sources: list[str], destination: str, transfer: _Transfer) -> str:
    """Without a final slash, rsync mirrors a folder into one of the same name."""
    if transfer.tool.action and not transfer.place(destination) and not sources[0].endswith(("/", ".")):
        return os.path.join(destination, re.split(r"[/:]", sources[0])[-1])
    return destination
