"""HTTP requests from any client, and the command lines of curl, wget and HTTPie."""

import json
import os
import re
from collections.abc import Iterable

from amygdala_core.effects.catalog.describe import files_sent
from amygdala_core.effects.catalog.facts import file_text
from amygdala_core.effects.catalog.readers.github import read_github
from amygdala_core.effects.catalog.readers.http import Request, plain_request
from amygdala_core.effects.invocation import Invocation, Reading
from amygdala_core.effects.options import grammar, parse
from amygdala_core.effects.places import host_of
from amygdala_core.model.effect import Effect, Kind, Verb

_CURL_DATA = ("-d", "--data", "--data-binary", "--data-ascii", "--data-urlencode", "--json")
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


def read_request(request: Request, invocation: Invocation) -> list[Effect]:
    on_github = read_github(request.place[1], request, invocation) if host_of(request.url) == "api.github.com" else None
    return [plain_request(request, invocation)] if on_github is None else on_github


def read_curl(invocation: Invocation) -> Reading:
    arguments = parse(invocation.argv[1:], grammar("curl"))
    if arguments.is_on("--help", "-h", "--version", "-V"):
        return Reading()
    texts, uploads = arguments.values("--data-raw", "--form-string"), arguments.values("-T", "--upload-file")
    attached = []
    for flag, value in arguments.flags:
        if flag in (*_CURL_DATA, "-F", "--form") and value is not None:
            form = {"-F": r"[^=]*=[@<]([^;]+)", "--form": r"[^=]*=[@<]([^;]+)", "--data-urlencode": r"[^=@]*@(.+)"}
            if file := re.match(form.get(flag, r"@(.+)"), value):
                attached.append(file[1].strip('"'))
                if flag not in form or file[1] == "-":
                    texts.append(file_text(file[1], invocation) or "")
            else:
                texts.append(value)
    method = "PUT" if uploads else "POST" if (texts or attached) and not arguments.is_on("-G", "--get") else "GET"
    method = (arguments.value("-X", "--request") or method).upper()
    files = files_sent(["-" if word == "." else word for word in attached + uploads], invocation)
    urls = [*arguments.operands, *arguments.values("--url")]
    if arguments.is_on("--mail-rcpt"):
        method, urls = "POST", [f"{url.rstrip('/')}/mail" for url in urls]
    if arguments.is_on("--unix-socket"):
        urls = ["localhost/" + url.split("://")[-1].partition("/")[2] for url in urls]
    body, login = "&".join(texts), " ".join(arguments.values("-u", "--user", "-H", "--header", "--oauth2-bearer"))
    effects = [e for url in urls for e in read_request(Request(method, url, body, files, login), invocation)]
    saved = arguments.values("-o", "--output")
    if arguments.is_on("-O", "--remote-name", "--remote-name-all"):
        saved += map(_file_name, urls)
    folder = arguments.value("--output-dir")
    logs = arguments.values("-D", "--dump-header", "--stderr", "--trace")
    logs += [jar for jar in arguments.values("-c", "--cookie-jar") if jar not in arguments.values("-b", "--cookie")]
    effects += _downloads(logs, invocation)
    return Reading(effects + _downloads((os.path.join(folder, name) for name in saved if name != "-"), invocation))


def read_wget(invocation: Invocation) -> Reading:
    arguments = parse(invocation.argv[1:], grammar("wget"))
    if arguments.is_on("--help", "-h", "--version", "-V"):
        return Reading()
    body = arguments.value("--post-data", "--body-data")
    files = files_sent(arguments.values("--post-file", "--body-file"), invocation)
    method = (arguments.value("--method") or ("POST" if body or files else "GET")).upper()
    effects = [e for url in arguments.operands for e in read_request(Request(method, url, body, files), invocation)]
    saved = arguments.values("-O", "--output-document")
    if not saved and not arguments.is_on("--spider"):
        # Left to choose the name, wget never replaces a file.
        names = (os.path.join(arguments.value("-P", "--directory-prefix"), _file_name(u)) for u in arguments.operands)
        saved = [name for name in names if not os.path.lexists(invocation.path(name).name)]
    return Reading(effects + _downloads(saved + arguments.values("-o", "--output-file"), invocation))


def read_httpie(invocation: Invocation) -> Reading:
    arguments = parse(invocation.argv[1:], grammar("httpie"))
    words = list(arguments.operands)
    method = words.pop(0).upper() if len(words) > 1 and words[0].upper() in _METHODS else ""
    if not words or arguments.is_on("--help", "--offline", "--version"):
        return Reading()
    url = re.sub(r"^:", "localhost:", words[0])
    fields, attached = {}, []
    for item in words[1:]:
        if part := re.match(r"([^=:@]*)(:=@|=@|==|:=|=|@|:)(.*)", item, re.S):
            if "@" in part[2]:
                attached.append(part[3].split(";")[0])
            elif part[2] in ("=", ":="):
                fields[part[1]] = part[3]
    body = json.dumps(fields, ensure_ascii=False) if fields else arguments.value("--raw") or invocation.stdin() or ""
    files = files_sent([*attached, "-"], invocation)
    request = Request(method or ("POST" if body or files else "GET"), url, body, files)
    return Reading(read_request(request, invocation) + _downloads(arguments.values("-o", "--output"), invocation))


def _file_name(url: str) -> str:
    return re.split(r"[?#]", url)[0].split("://")[-1].partition("/")[2].rpartition("/")[2] or "index.html"


def _downloads(names: Iterable[str], invocation: Invocation) -> list[Effect]:
    discarded = ("-", "/dev/null", "/dev/stdout", "/dev/stderr")
    targets = (invocation.path(name, follow=True) for name in names if name not in discarded)
    return [Effect(Verb.WRITE, "file.write", (target,)) for target in targets if target.kind is Kind.PATH]
