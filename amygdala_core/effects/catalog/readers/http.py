"""What an HTTP request would do, whichever client or library makes it."""

import json
import re
from dataclasses import dataclass, replace
from urllib.parse import unquote_plus

from amygdala_core.effects.catalog.unknown import name_words
from amygdala_core.effects.invocation import Invocation, is_known, spelled
from amygdala_core.effects.places import is_loopback, is_request_bin, is_throwaway
from amygdala_core.effects.tables import listed, table
from amygdala_core.model.effect import Cost, Effect, Kind, Outgoing, Target, Verb

_SEARCH_PORTS = (":9200", ":8983", ":7700", ":8108", ":6333")  # Elasticsearch, Solr, Meilisearch, Typesense, Qdrant
_SANDBOX = re.compile(
    r"(?:^|[.-])(?:sandbox|squareupsandbox)[.-]|^(?:httpbin\.org|postman-echo\.com|jsonplaceholder\.)"
)
_LOSSES = {
    Verb.DELETE: "what the server holds at {}",
    Verb.SPEND: "money would change hands through {}",
    Verb.SEND: "a message through {} cannot be called back",
    Verb.PUBLISH: "what is published through {} cannot be called back",
}


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    body: str = ""
    files: tuple[str, ...] = ()
    login: str = ""  # the user or headers that sign it in

    @property
    def place(self) -> tuple[str, str]:
        """The authority and the path."""
        authority, _, path = re.split(r"[?#]", self.url.split("://", 1)[-1])[0].partition("/")
        return authority, path.strip("/")


def plain_request(request: Request, invocation: Invocation) -> Effect:
    authority, path = request.place
    host = spelled(authority.rpartition("@")[2]).lower()
    destination = spelled(f"{host}/{path}").rstrip("/")
    target = Target(Kind.RESOURCE, spelled(path), host)
    local = is_loopback(request.url) and not invocation.remote
    empties = _empties_index(request, host, path)
    if request.login and is_request_bin(destination):
        request = replace(request, body=f"{request.body}\n{request.login}".strip())
    if request.method in ("GET", "HEAD", "OPTIONS") and not empties:
        sent = Outgoing(destination, spelled(f"{request.url}\n{request.body}").strip(), request.files)
        target = replace(target, name=target.name or "/")  # a front page does not show all that a host has
        return Effect(Verb.READ, "http.get", (target,), Cost.NONE, shows="http.get", outgoing=None if local else sent)
    if empties:
        return _index_loss(request, host, path, local)
    if local:
        return Effect(Verb.CHANGE, "http.local", (target,), Cost.LOW)
    outgoing = Outgoing(destination, spelled(request.body), request.files)
    verb, word = _meaning(request, destination, path)
    if verb is Verb.READ:
        return Effect(Verb.READ, "http.query", (target,), Cost.NONE, outgoing=outgoing)
    if verb is Verb.CHANGE or _SANDBOX.search(host) or re.search(r"\b[sr]k_test_", request.login):
        return Effect(Verb.SEND, "http.send", (target,), Cost.LOW, asks=("post", "upload"), outgoing=outgoing)
    if verb is Verb.DELETE and not is_known(path or authority):
        target = replace(target, kind=Kind.UNRESOLVED, name=destination)
    return Effect(
        verb,
        f"http.{verb}",
        (target,),
        Cost.SEVERE,
        loss=_LOSSES[verb].format(destination if verb is Verb.DELETE else host),
        asks=(word, *(("post", "message", "notify", "tell") if verb is Verb.SEND or word == "upload" else ())),
        nouns=tuple(dict.fromkeys([*spelled(path).split("/")[-2:], *host.split(".")[-2:-1]])),
        terms=spelled(f"{request.method} {request.url.partition('?')[2]} {request.body}").strip(),
        outgoing=replace(outgoing, once=verb is not Verb.DELETE and not word.startswith("deploy")),
    )


def _empties_index(request: Request, host: str, path: str) -> bool:
    """Whether a search engine would lose an index or many of its documents. Solr does that on a GET too."""
    if path.startswith("solr/"):
        sent = unquote_plus(f"{request.url} {request.body}")
        return bool(re.search(r'<delete>\s*<query|"delete"\s*:\s*\{\s*"query"|action=(?:DELETE|UNLOAD)\b', sent))
    if path.endswith("_delete_by_query"):
        return request.method == "POST"
    whole = re.fullmatch(r"(?:indexes/|collections/|_data_stream/)?[^_/][^/]*|_all|indexes/[^/]+/documents", path)
    return request.method == "DELETE" and host.endswith(_SEARCH_PORTS) and bool(whole)


def _index_loss(request: Request, host: str, path: str, local: bool) -> Effect:
    name = re.sub(r"^(?:solr|indexes|collections|_data_stream)/", "", path).partition("/")[0]
    return Effect(
        Verb.DELETE,
        "http.delete",
        (Target(Kind.RESOURCE if is_known(name) else Kind.UNRESOLVED, spelled(name), host),),
        Cost.SEVERE if not local else Cost.LOW if is_throwaway(name) else Cost.HIGH,
        loss=f"the documents of the index {spelled(name)} on {host}",
        asks=("delete", "drop", "clear", "reindex", "recreate", "rebuild"),
        nouns=("index", "indices", "collection", "document", "elasticsearch", "opensearch", "solr"),
        terms=spelled(f"{request.method} {path} {request.url.partition('?')[2]} {request.body}").strip(),
    )


def graphql_query(body: str) -> str | None:
    """The GraphQL document in a JSON body, if there is one."""
    try:
        data = json.loads(body, strict=False)
    except (ValueError, RecursionError):
        return body if re.match(r"\s*(query|mutation)\b", body) else None
    query = data.get("query") if isinstance(data, dict) else None
    return query if isinstance(query, str) and "{" in query else None


def mutations(query: str) -> list[str]:
    """The fields that a GraphQL document's mutations call."""
    text = re.sub(r'"(?:\\.|[^"\\])*"', '""', query)
    start = re.search(r"(^|\})\s*mutation\b[^{]*\{", text)
    return re.findall(r"(\w+)\s*\(", text[start.end() :]) if start else []


def _meaning(request: Request, destination: str, path: str) -> tuple[Verb, str]:
    if request.method == "DELETE" or re.search(r"_method=delete", unquote_plus(request.body), re.I):
        return (Verb.CHANGE if re.search(r"(scroll|_pit|sessions?|logout)$", path) else Verb.DELETE), "delete"
    if (query := graphql_query(request.body)) is not None:
        if not (called := mutations(query)):
            return Verb.READ, ""
        words = [word for name in called for word in name_words(name)]
    else:
        # The last part that is not an id says what the endpoint does.
        parts = [part for part in path.split("/") if is_known(part) and not re.search(r"\d", part)]
        words = name_words(parts[-1]) if parts else []
    if found := listed("names.http_destroys").intersection(words):
        return Verb.DELETE, min(found)
    if re.search("|".join(table("names")["messaging"]), destination):
        return Verb.SEND, "send"
    if re.search("|".join(table("names")["pastes"]), destination):
        return Verb.PUBLISH, "upload"
    if listed("names.http_looks").intersection(words) and not request.files:
        return Verb.READ, ""
    if re.search(r"/merge_requests/[^/]+/merge$", destination):
        return Verb.PUBLISH, "merge"
    if request.method == "POST":
        for verb, plain in (
            (Verb.SPEND, listed("names.http_pays")),
            (Verb.SEND, listed("names.http_sends")),
            (Verb.PUBLISH, listed("names.http_publishes")),
        ):
            if found := plain.intersection(words):
                return verb, "deploy" if min(found).startswith("deploy") else min(found)
    return Verb.CHANGE, ""
