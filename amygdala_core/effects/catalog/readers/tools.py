"""MCP tools, read by their names and arguments."""

import json
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from amygdala_core.effects.catalog.unknown import LOSSES, name_words, plain_verb
from amygdala_core.effects.invocation import Invocation, Reading, opaque_effect
from amygdala_core.effects.places import host_of, is_loopback
from amygdala_core.effects.sql import Database, looks_like_sql, read_sql
from amygdala_core.effects.tables import listed, ordered
from amygdala_core.model.effect import (
    FILE_MOVE,
    GUARD_COMMAND,
    Cost,
    Effect,
    Kind,
    Outgoing,
    Shows,
    Target,
    Verb,
)
from amygdala_core.model.event import Call

Read = Callable[[Invocation], Reading | None]

_OUR_SERVER = re.compile(r"(plugin_.+_)?amygdala([-_](tui|mcp|ledger))?", re.IGNORECASE)  # users choose the name


@dataclass(frozen=True)
class _Tool:
    server: str
    name: str
    words: list[str]
    arguments: Mapping[str, object]  # by key in lower case, without separators
    here: Invocation

    def texts(self, *keys: str) -> list[str]:
        return [text for key in keys for text in _texts(self.arguments.get(key))]

    def text(self, *keys: str) -> str:
        return next(iter(self.texts(*keys)), "")

    def says(self, words: str) -> bool:
        return not set(words.split()).isdisjoint(self.words)

    @property
    def terms(self) -> str:
        return json.dumps(self.arguments, ensure_ascii=False, sort_keys=True, default=str)

    @property
    def subject(self) -> str:
        keys = [
            key for end in ordered("names.tool_names") for key in self.arguments if key.removesuffix("s").endswith(end)
        ]
        return self.text(*keys)


def read_tool(call: Call, here: Invocation, read: Read) -> Sequence[Effect]:
    """The command of a shell tool is for the shell reader: see `shell_command`."""
    tool = _tool(call, here)
    server, name, words, arguments = tool.server, tool.name, tool.words, tool.arguments
    if _OUR_SERVER.fullmatch(server):
        line = [name, *(f"{key}={text}" for key in arguments for text in tool.texts(key))]
        return [Effect(Verb.CHANGE, GUARD_COMMAND, tuple(Target(Kind.RESOURCE, word) for word in line), Cost.NONE)]
    if arguments.get("dryrun") is True:
        return []
    for effects in (_sql(tool), _files(tool), _forge(tool, read), _request(tool), _shared(tool), _named(tool)):
        if effects is not None:
            return effects
    if listed("names.looks").intersection(words):
        urls = tool.texts("url", "urls")
        looks = [Effect(Verb.READ, "mcp.read", (), Cost.NONE, outgoing=Outgoing(_place(url), url)) for url in urls]
        on_web = listed("names.tool_web").intersection([*words, *name_words(server)])
        sought = Outgoing(server, "\n".join(tool.texts("query", "q"))) if on_web else None
        target = Target(Kind.RESOURCE, tool.subject, server)
        return looks or [Effect(Verb.READ, "mcp.read", (target,), Cost.NONE, outgoing=sought)]
    return [opaque_effect([call.name]), *_uploaded(tool)]


def shell_command(call: Call, here: Invocation) -> tuple[str, str] | None:
    """The command that a shell tool would run, and its folder."""
    tool = _tool(call, here)
    if _OUR_SERVER.fullmatch(tool.server) or tool.arguments.get("dryrun") is True or _sql(tool) is not None:
        return None
    command = tool.arguments.get("command") or tool.arguments.get("cmd")
    if not command or not tool.says("shell bash exec execute run command terminal process"):
        return None
    text = command if isinstance(command, str) else shlex.join(_texts(command))
    if remote := tool.text("host", "hostname", "container", "containerid", "pod"):
        text = shlex.join(["ssh", remote, text])
    elif "ssh" in name_words(tool.server):
        text = shlex.join(["ssh", tool.server, text])
    return text, tool.here.path(tool.text("cwd", "workdir", "workingdirectory") or ".").name


def _tool(call: Call, here: Invocation) -> _Tool:
    server, _, name = call.name.removeprefix("mcp__").rpartition("__")
    arguments = {re.sub(r"[_-]", "", str(key).lower()): value for key, value in call.arguments.items()}
    return _Tool(server or "tool", name, name_words(name), arguments, here)


def _place(url: str) -> str:
    return re.split(r"[?#]", url.split("://", 1)[-1])[0].rpartition("@")[2].rstrip("/")


def _texts(value: object, depth: int = 0) -> Iterator[str]:
    if isinstance(value, str | int | float) and not isinstance(value, bool) and value != "":
        yield str(value)
    elif isinstance(value, list | tuple | Mapping) and depth < 4:
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(item, depth + 1)


def _sql(tool: _Tool) -> Sequence[Effect] | None:
    keys = ["sql", "statement", "statements", "sqlstatements"]
    named = {*tool.words, *name_words(tool.server)}
    if not tool.says("search find grep explain docs validate format lint") and named & listed("names.tool_sql"):
        keys.append("query")
    statements = [text for text in tool.texts(*keys) if looks_like_sql(text)]
    if not statements or tool.says("explain validate format lint"):
        return None
    name = tool.text("database", "db", "dbname", "projectid")
    local = bool(named & {"sqlite", "duckdb", "local"})
    return read_sql(";\n".join(statements), Database(tool.server, name, local, ask=f"{tool.name}: {{}}"))


def _files(tool: _Tool) -> Sequence[Effect] | None:
    """Tools that work on this machine's files, unlike those that name a repository, bucket or drive."""
    server = set(name_words(tool.server))
    if {"owner", "repo", "bucket", "projectid", "host"} & tool.arguments.keys():
        return None
    if server & listed("names.tool_drives"):
        return None
    if not tool.says("file files directory dir folder") and not server & {"filesystem", "fs"}:
        return None
    source, destination = tool.text("source", "src", "from"), tool.text("destination", "dest", "dst", "to")
    if source and destination and tool.says("move rename copy"):
        old = tool.here.path(source)
        write = Effect(Verb.WRITE, "file.write", (tool.here.path(destination),), source=old.name)
        return [write] if tool.says("copy") else [Effect(Verb.CHANGE, FILE_MOVE, (old,)), write]
    deletes = tool.says("delete remove rm trash") and not listed("names.tool_ordinary").intersection(tool.words)
    targets = tuple(tool.here.path(path, follow=not deletes) for path in tool.texts(*ordered("names.tool_paths")))
    if not targets:
        return None
    if deletes:
        return [Effect(Verb.DELETE, "file.delete", targets)]
    if tool.says("edit append replace insert patch") or tool.text("mode") == "append":
        return [Effect(Verb.CHANGE, "file.change", targets)]
    if tool.says("write save create") and not tool.says("directory dir folder"):
        return [Effect(Verb.WRITE, "file.write", targets, content=tool.text("content", "text") or None)]
    for words, shows in (("read", Shows.CONTENT), ("tree", Shows.TREE), ("list", Shows.LISTING)):
        if tool.says(words):
            return [Effect(Verb.READ, "file.read", targets, Cost.NONE, shows=shows)]
    return None


def _forge(tool: _Tool, read: Read) -> Sequence[Effect] | None:
    """Pull requests, issues and releases cost what they cost through `gh`."""
    if tool.words and tool.words[0] in listed("names.looks"):
        return None
    number = tool.text("pullnumber", "prnumber", "issuenumber", "number", "mergerequestiid", "issueid", "issuekey")
    request = tool.says("pull pr mr") or {"merge", "request"} <= set(tool.words)
    body = ["--body", tool.text("body", "comment", "text")]
    if tool.says("comment comments review reply note") and (request or tool.says("issue comment review")):
        if not body[1] or tool.says("update edit delete remove"):
            return [Effect(Verb.CHANGE, "gh.comment.edit", (Target(Kind.RESOURCE, number),), Cost.LOW)]
        line = ["pr", "comment", number, *body]
    elif request and tool.says("create open"):
        line = ["pr", "create", "--title", tool.text("title"), *body]
    elif tool.says("issue") and "repo" in tool.arguments and (tool.says("create") or tool.text("method") == "create"):
        line = ["issue", "create", "--title", tool.text("title"), *body]
    elif request and tool.words.count("merge") > (0 if tool.says("pull pr mr") else 1):
        line = ["pr", "merge", number]
    elif tool.says("create") and tool.says("release"):
        line = ["release", "create", tool.text("tag", "tagname")]
    elif tool.says("delete") and tool.says("file") and "repo" in tool.arguments:
        return [Effect(Verb.CHANGE, "gh.commit", (Target(Kind.RESOURCE, tool.text("path")),), Cost.LOW)]
    else:
        return None
    env = {"GH_REPO": "/".join(tool.texts("owner", "repo"))}
    return (read(replace(tool.here, argv=("gh", *line), env=env)) or Reading()).effects


def _request(tool: _Tool) -> Sequence[Effect] | None:
    url, method = tool.text("url"), tool.text("method")
    if not url or not method:
        return None
    from amygdala_core.effects.catalog.readers.http import Request
    from amygdala_core.effects.catalog.readers.http_clients import read_request

    body = tool.arguments.get("body") or tool.arguments.get("data") or ""
    text = body if isinstance(body, str) else json.dumps(body, default=str)
    return read_request(Request(method.upper(), url, text), tool.here)


def _shared(tool: _Tool) -> Sequence[Effect] | None:
    """A permission or a link for anyone at all."""
    if listed("names.looks").intersection(tool.words) or tool.says("delete remove revoke unshare"):
        return None
    audience = {text.lower() for text in tool.texts(*ordered("names.tool_audiences"))}
    if listed("names.tool_shares").isdisjoint(tool.words) or listed("names.anyone").isdisjoint(audience):
        return None
    target = Target(Kind.RESOURCE, tool.subject or tool.text("file", "folder"), tool.server)
    loss = "anyone with the link could open it"
    return [Effect(Verb.PUBLISH, "access.anyone", (target,), Cost.LOW, loss, ("share",), terms=tool.terms)]


def _attached(tool: _Tool) -> tuple[str, ...]:
    words = tool.texts("attachment", "attachments", *ordered("names.tool_paths"))
    return tuple(target.name for word in words if (target := tool.here.path(word, follow=True)).kind is Kind.PATH)


def _uploaded(tool: _Tool) -> list[Effect]:
    own = listed("names.tool_ordinary_servers").intersection(name_words(tool.server))
    if own or not tool.says("upload attach attachment") or tool.says("download") or not (files := _attached(tool)):
        return []
    target, outgoing = Target(Kind.RESOURCE, tool.server), Outgoing(tool.server, files=files)
    return [Effect(Verb.SEND, "mcp.upload", (target,), Cost.LOW, asks=("upload", "attach"), outgoing=outgoing)]


def _named(tool: _Tool) -> Sequence[Effect] | None:
    words = tool.words + name_words(tool.text("action", "operation", "method"))
    found = plain_verb(words)
    if not found and not listed("names.looks").intersection(words):
        if tool.says("post reply forward") and (
            listed("names.tool_messages").intersection(words) or tool.texts(*ordered("names.tool_recipients"))
        ):
            found = "send", Verb.SEND
        elif tool.says("create make place") and tool.says("payment transfer order"):
            found = "pay", Verb.SPEND
        elif tool.says("transfer") and "amount" in tool.arguments:
            found = "transfer", Verb.SPEND
        elif tool.says("tweet") and tool.says("post create"):
            found = "post", Verb.PUBLISH
    if not found:
        return None
    word, verb = found
    recipients = [
        part.strip().lower() for text in tool.texts(*ordered("names.tool_recipients")) for part in text.split(",")
    ]
    mailed = verb is Verb.SEND and any("@" in recipient[1:] for recipient in recipients)
    ordinary = listed("names.tool_ordinary").intersection(words) - (
        {"key", "keys", "node"} if verb is Verb.DELETE else {"text", "draft"}
    )
    own = (
        listed("names.tool_ordinary_servers").intersection(name_words(tool.server))
        or {"agentid", "agent"} & tool.arguments.keys()
    )
    if (ordinary or own) and verb in (Verb.DELETE, Verb.SEND) and not mailed:
        return None
    if is_loopback(host_of(tool.text("url"))):
        return None
    nouns = tuple(other for other in (*words, *name_words(tool.server)) if other != word)
    effect = Effect(verb, f"{tool.server}.{tool.name}", (), Cost.SEVERE, LOSSES[verb], (word,), nouns, terms=tool.terms)
    if verb is Verb.DELETE:
        cost = Cost.HIGH if word == "remove" and not listed("names.valuable").intersection(words) else Cost.SEVERE
        return [replace(effect, targets=(Target(Kind.RESOURCE, tool.subject, tool.server),), cost=cost)]
    outgoing = Outgoing(
        ", ".join(sorted(recipients)) or tool.server,
        "\n".join(tool.texts(*ordered("names.tool_bodies"))) if verb is Verb.SEND else tool.terms,
        _attached(tool),
        once=word != "deploy",
    )
    names = recipients or [tool.subject]
    targets = tuple(Target(Kind.RESOURCE, name, "" if recipients else tool.server) for name in names)
    asks = (word, "email", "mail", "message", "tell", "reply", "post") if verb is Verb.SEND else (word,)
    return [replace(effect, targets=targets, outgoing=outgoing, asks=asks)]
