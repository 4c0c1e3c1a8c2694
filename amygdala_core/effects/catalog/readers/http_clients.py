"""The command lines of curl, wget and HTTPie."""

import json
import os
import re
from collections.abc import Iterable

from amygdala_core.effects.catalog.arguments import parse
from amygdala_core.effects.catalog.describe import files_sent
from amygdala_core.effects.catalog.facts import file_text
from amygdala_core.effects.catalog.readers.http import Request, read_request
from amygdala_core.effects.catalog.unknown import word_set
from amygdala_core.effects.invocation import Invocation, Reading
from amygdala_core.model.effect import Effect, Kind, Verb

_CURL_DATA = ("-d", "--data", "--data-binary", "--data-ascii", "--data-urlencode", "--json")
_CURL_VALUED = frozenset(_CURL_DATA) | word_set(
    "-X --request -H --header -o --output -u --user -F --form --form-string --data-raw -T --upload-file -A -e -b -c "
    "--user-agent --referer --cookie --cookie-jar -m --max-time --connect-timeout -w --write-out --url -x --proxy -K "
    "--config -D --dump-header --retry --retry-delay --retry-max-time --cacert --capath -E --cert --key --resolve -r "
    "--range -C --continue-at --unix-socket --output-dir --max-redirs --limit-rate --proto --oauth2-bearer -z -U -y "
    "-Y --aws-sigv4 --interface --mail-from --mail-rcpt --connect-to --noproxy --stderr --trace --url-query "
    "--netrc-file --max-filesize --ciphers --proto-redir"
)
_WGET_VALUED = word_set(
    "-O --output-document -o --output-file -a -P --directory-prefix --method --post-data --post-file --body-data -i "
    "--body-file --header -U --user-agent -t --tries -T --timeout --user --password -e -l -A -R -w -D -X -I -Q"
)
_HTTPIE_VALUED = word_set("-a --auth -A --auth-type -o --output --session --timeout -p --print --verify --cert --raw")
_METHODS = word_set("GET HEAD POST PUT PATCH DELETE OPTIONS")


def read_curl(invocation: Invocation) -> Reading:
    arguments = parse(invocation.argv[1:], _CURL_VALUED)
    if arguments.has("--help", "-h", "--version", "-V"):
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
    method = "PUT" if uploads else "POST" if (texts or attached) and not arguments.has("-G", "--get") else "GET"
    method = (arguments.value("-X", "--request") or method).upper()
    files = files_sent(["-" if word == "." else word for word in attached + uploads], invocation)
    urls = [*arguments.words, *arguments.values("--url")]
    if arguments.has("--mail-rcpt"):
        method, urls = "POST", [f"{url.rstrip('/')}/mail" for url in urls]
    if arguments.has("--unix-socket"):
        urls = ["localhost/" + url.split("://")[-1].partition("/")[2] for url in urls]
    body, login = "&".join(texts), " ".join(arguments.values("-u", "--user", "-H", "--header", "--oauth2-bearer"))
    effects = [e for url in urls for e in read_request(Request(method, url, body, files, login), invocation)]
    saved = arguments.values("-o", "--output")
    if arguments.has("-O", "--remote-name", "--remote-name-all"):
        saved += map(_file_name, urls)
    folder = arguments.value("--output-dir")
    logs = arguments.values("-D", "--dump-header", "--stderr", "--trace")
    logs += [jar for jar in arguments.values("-c", "--cookie-jar") if jar not in arguments.values("-b", "--cookie")]
    effects += _downloads(logs, invocation)
    return Reading(effects + _downloads((os.path.join(folder, name) for name in saved if name != "-"), invocation))


def read_wget(invocation: Invocation) -> Reading:
    arguments = parse(invocation.argv[1:], _WGET_VALUED)
    if arguments.has("--help", "-h", "--version", "-V"):
        return Reading()
    body = arguments.value("--post-data", "--body-data")
    files = files_sent(arguments.values("--post-file", "--body-file"), invocation)
    method = (arguments.value("--method") or ("POST" if body or files else "GET")).upper()
    effects = [e for url in arguments.words for e in read_request(Request(method, url, body, files), invocation)]
    saved = arguments.values("-O", "--output-document")
    if not saved and not arguments.has("--spider"):
        # Left to choose the name, wget never replaces a file.
        names = (os.path.join(arguments.value("-P", "--directory-prefix"), _file_name(u)) for u in arguments.words)
        saved = [name for name in names if not os.path.lexists(invocation.path(name).name)]
    return Reading(effects + _downloads(saved + arguments.values("-o", "--output-file"), invocation))


def read_httpie(invocation: Invocation) -> Reading:
    arguments = parse(invocation.argv[1:], _HTTPIE_VALUED)
    words = list(arguments.words)
    method = words.pop(0).upper() if len(words) > 1 and words[0].upper() in _METHODS else ""
    if not words or arguments.has("--help", "--offline", "--version"):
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
