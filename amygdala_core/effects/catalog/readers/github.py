"""GitHub's API, through `gh api` or any HTTP client. A call costs what its `gh` equivalent costs."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace

from amygdala_core.effects.catalog.describe import files_sent
from amygdala_core.effects.catalog.facts import file_text
from amygdala_core.effects.catalog.readers.http import Request, graphql_query, mutations, plain_request
from amygdala_core.effects.invocation import Invocation, Reading, spelled
from amygdala_core.effects.options import grammar, parse
from amygdala_core.effects.tables import table
from amygdala_core.model.effect import Cost, Effect, Kind, Outgoing, Target, Verb

_SMALL = re.compile(
    r"comments|reviews|reactions|labels|assignees|requested_reviewers|caches|subscription|lock|contents"
)


def read_gh_api(invocation: Invocation) -> Reading:
    arguments = parse(invocation.argv[1:], grammar("gh-api"))
    if len(arguments.operands) < 2 or arguments.is_on("--help"):
        return Reading()
    fields, attached = {}, arguments.values("--input")
    for flag, item in arguments.flags:
        if item and flag in ("-f", "--raw-field", "-F", "--field"):
            key, _, value = item.partition("=")
            if flag in ("-F", "--field") and value.startswith("@"):
                attached.append(value[1:])
                value = file_text(value[1:], invocation) or ""
            fields[key] = value
    source = arguments.value("--input")
    body = (file_text(source, invocation) or "") if source else json.dumps(fields, ensure_ascii=False) if fields else ""
    method = (arguments.value("-X", "--method") or ("POST" if fields or source else "GET")).upper()
    path = re.sub(r"^https?://[^/]+", "", arguments.operands[1]).partition("?")[0].strip("/")
    request = Request(method, f"api.github.com/{path}", body.replace("\\u0000", ""), files_sent(attached, invocation))
    effects = read_github(path, request, invocation)
    if effects is None:
        effects = [plain_request(request, invocation)]
    # The user's own forge is no strange destination.
    return Reading([replace(e, outgoing=None) if e.verb is Verb.READ else e for e in effects])


def read_github(path: str, request: Request, invocation: Invocation) -> list[Effect] | None:
    """None for an endpoint that is like any other server's."""
    fields = _fields(request.body)
    if path == "graphql":
        return _graphql(graphql_query(request.body) or "", fields, request, invocation)
    found = re.fullmatch(r"repos/([^/]+/[^/]+|[^/]*\0[^/]*)/?(.*)", path)
    if found and "\0" in found[1] and found[1].endswith(("/pulls", "/issues", "/releases", "/git", "/actions")):
        repo, _, first = found[1].partition("/")  # one unknown part stood for both owner and name
        below = f"{first}/{found[2]}".strip("/")
    elif found:
        repo, below = found[1], found[2]
    else:
        return None
    for route, command in table("github.routes").items():
        if match := re.fullmatch(route, f"{request.method} {below}"):
            values = {"draft": "false", **fields, "repo": repo, "1": match[1] if match.groups() else ""}
            return _as_gh(command, values, request, invocation)
    if request.method == "GET":
        return None
    if not below and ("private" in fields or "visibility" in fields):
        return _as_gh("repo edit {repo} --visibility changed", {"repo": repo}, request, invocation)
    if not below and fields.get("archived") == "true":
        return _as_gh("repo archive {repo}", {"repo": repo}, request, invocation)
    if not below and re.search(r"secret_scanning(?:_push_protection)?\W+status\W+disabled", request.body):
        return _as_gh("repo edit {repo} --enable-secret-scanning=false", {"repo": repo}, request, invocation)
    if request.method == "PUT" and (person := re.fullmatch(r"collaborators/([^/]+)", below)):
        whom, asks = Target(Kind.RESOURCE, spelled(person[1])), ("add", "invite", "give", "grant", "make")
        loss, terms = f"{whom.name} would get access to {spelled(repo)}", spelled(f"{repo} {request.body}")
        return [Effect(Verb.PUBLISH, "access.grant", (whom,), Cost.SEVERE, loss, asks, ("collaborator",), terms=terms)]
    branch = re.fullmatch(r"git/refs/heads/(.+)", below)
    if branch and (request.method == "DELETE" or fields.get("force") == "true"):
        name = spelled(branch[1])
        cost = Cost.SEVERE if name in ("main", "master", "trunk", "develop") else Cost.LOW
        verb = Verb.DELETE if request.method == "DELETE" else Verb.DISCARD
        target = Target(Kind.REMOTE_BRANCH, name, "origin")
        return [Effect(verb, "gh.branch", (target,), cost, f"the history of {name} on GitHub", nouns=("branch",))]
    if _SMALL.search(below):
        posts = request.method == "POST" and "body" in fields
        reply = fields.get("in_reply_to") or fields.get("path", "") + fields.get("line", "")
        effect = _small(spelled(f"{below} {reply}").strip(), fields.get("body", ""), posts, request)
        return [replace(effect, terms=spelled(repo))]
    return None


def _graphql(query: str, fields: Mapping[str, str], request: Request, invocation: Invocation) -> list[Effect]:
    written = dict(re.findall(r'(\w+)\s*:\s*"((?:\\.|[^"\\])*)"', query))
    passed = {key: fields[name] for key, name in re.findall(r"(\w+)\s*:\s*\$(\w+)", query) if name in fields}
    values = {**written, **passed}
    effects = []
    for name in mutations(query):
        subject = next((value for key, value in values.items() if key.lower().endswith("id")), "")
        if command := table("github.mutations").get(name):
            effects += _as_gh(command, values, request, invocation)
        elif name.startswith("delete") and not re.search("Comment|Review|Label|Item|Ref$", name):
            effects.append(plain_request(request, invocation))
        elif re.search("[A-Z]", name):
            posts = name.startswith("add") and bool(values.get("body")) and bool(subject)
            effects.append(_small(spelled(subject or name), values.get("body", ""), posts, request))
    return effects or [Effect(Verb.READ, "gh.read", (), Cost.NONE)]


def _small(subject: str, body: str, posts: bool, request: Request) -> Effect:
    outgoing = Outgoing(f"github {subject}", spelled(body), request.files, once=posts)
    verb, action = (Verb.SEND, "gh.comment") if posts else (Verb.CHANGE, "gh.edit")
    target = Target(Kind.RESOURCE, subject)
    return Effect(verb, action, (target,), Cost.LOW, asks=("comment", "reply"), nouns=("comment",), outgoing=outgoing)


def _as_gh(command: str, values: Mapping[str, str], request: Request, invocation: Invocation) -> list[Effect]:
    argv = [re.sub(r"\{(\w+)\}", lambda slot: values.get(slot[1], ""), word) for word in command.split()]
    env = {**invocation.env, "GH_REPO": spelled(values.get("repo", ""))}
    effects = (invocation.read_as(replace(invocation, argv=("gh", *argv), env=env)) or Reading()).effects
    return [replace(e, outgoing=replace(e.outgoing, files=request.files)) if e.outgoing else e for e in effects]


def _fields(body: str) -> dict[str, str]:
    try:
        data = json.loads(body, strict=False)
    except (ValueError, RecursionError):
        return {}
    if not isinstance(data, dict):
        return {}
    if isinstance(variables := data.get("variables"), dict):
        data = {**variables, **data}
    return {key: value if isinstance(value, str) else json.dumps(value) for key, value in data.items()}
