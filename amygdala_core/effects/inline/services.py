"""Databases, HTTP, mail and cloud services in Python's and Node's libraries."""

import re

from amygdala_core.effects.inline.calls import Use
from amygdala_core.effects.inline.values import Function, Ref, text
from amygdala_core.effects.invocation import is_known, unknown
from amygdala_core.effects.places import is_loopback
from amygdala_core.effects.sql import Database, file_database, looks_like_sql, server_database

_RUNS_SQL = ("execute", "executemany", "executescript", "exec_driver_sql", "exec", "query", "run", "sql", "prepare")
_FETCHES = ("fetch", "fetchrow", "fetchval", "all", "get", "raw", "unsafe")


def call_open_file(use: Use) -> object:
    return Ref("database", file_database(use.text(0, "database"), use.actions.invocation))


def call_connect(use: Use) -> object:
    given = use.option("dsn", "conninfo", "url", "connectionString", "dbname", "database", "db") or use.get(0)
    address = "" if given is None or isinstance(given, dict) else text(given)
    invocation = use.actions.invocation
    if address.startswith("sqlite"):
        return Ref("database", file_database(address.partition(":///")[2], invocation))
    host = text(
        use.option("host") or invocation.env.get("PGHOST") or (unknown("a server") if "" in use.options else "")
    )
    dialect = "mysql" if "mysql" in (use.callee.name + address).lower() else "postgres"
    return Ref("database", server_database(address, host, invocation.remote, dialect))


def call_database(use: Use) -> object:
    database = use.subject if isinstance(use.subject, Database) else None
    if use.method in _RUNS_SQL + _FETCHES and isinstance(use.get(0), str):
        use.actions.sql(use.get(0), database)
    elif use.method in ("commit", "rollback"):
        use.actions.sql(use.method, database)
    for callback in use.arguments:
        if isinstance(callback, Function):
            use.apply(callback, Ref("database", database))
    return Ref("database", database)


def call_unknown_database(use: Use) -> object:
    if looks_like_sql(use.text(0)):
        use.actions.sql(use.get(0), Database())
    return unknown("a query's result")


def call_session(use: Use) -> object:
    return Ref("session", use.option("base_url", "baseURL"))


def call_request(use: Use) -> object:
    method, place = (use.text(0, "method"), 1) if use.method == "request" else (use.method, 0)
    if method in ("fetch", "axios"):
        method = text(use.option("method") or "GET")
    url = text(use.option("url") or use.get(place))
    if use.subject is not None and "://" not in url:
        url = f"{text(use.subject).rstrip('/')}/{url.lstrip('/')}"
    sent = [use.option(name) for name in ("data", "json", "files", "content", "body")]
    if use.method in ("post", "put", "patch") and len(use.arguments) > 1:
        sent = [use.arguments[1]]
    use.actions.request(method, url, *sent)
    return unknown("a response")


def call_prepare(use: Use) -> object:
    return Ref("request", [use.option("method"), use.get(0, "url"), use.get(1, "data")])


def call_open_url(use: Use) -> object:
    first = use.get(0, "url")
    method, url, data = (
        first.subject if isinstance(first, Ref) and isinstance(first.subject, list) else [None, first, None]
    )
    if use.method == "urlretrieve":
        use.actions.write(use.get(1, "filename"))
    else:
        data = use.get(1, "data") or data
    use.actions.request(method or ("GET" if data is None else "POST"), url, data)
    return unknown("a response")


def call_mail_server(use: Use) -> object:
    host = text(use.option("host") or use.get(0))
    # Port 25 on this machine is a real mail server; any other is a catcher for development.
    return Ref("smtp", is_loopback(host) and (use.option("port") or use.get(1)) not in (None, 25))


def call_message(use: Use) -> object:
    return Ref("message", {"body": list(use.arguments[:1])})


def call_compose(use: Use) -> object:
    if isinstance(use.subject, dict) and isinstance(body := use.subject.get("body"), list):
        body += use.arguments[:1]
    return use.callee


def call_send(use: Use) -> None:
    message = use.get(2 if use.method == "sendmail" else 0, "msg")
    fields = message.subject if isinstance(message, Ref) else message
    listed = (
        [value for key, value in fields.items() if key.lower() in ("to", "cc", "bcc")]
        if isinstance(fields, dict)
        else []
    )
    if not use.subject:
        use.actions.mail(use.get(1, "to_addrs") if use.method == "sendmail" else listed, message)


def call_aws_session(use: Use) -> object:
    return Ref("boto3", _aws_flags(use))


def call_aws_service(use: Use) -> object:
    earlier = use.subject if isinstance(use.subject, list) else []
    return Ref("aws", {"service": use.text(0, "service_name"), "flags": earlier + _aws_flags(use), "names": []})


def _aws_flags(use: Use) -> list[str]:
    flags = {"profile_name": "--profile", "region_name": "--region", "endpoint_url": "--endpoint-url"}
    return [word for name, flag in flags.items() if name in use.options for word in (flag, text(use.options[name]))]


def call_aws_call(use: Use) -> object:
    """As the `aws` command that does the same."""
    if not isinstance(use.subject, dict):
        return unknown("a response")
    service, names, method = use.subject["service"], use.subject["names"], use.method
    if method[:1].isupper() or method in ("all", "filter"):
        return Ref("aws", {**use.subject, "names": [*names, *map(text, use.arguments)]})
    if method == "delete" and service == "s3":
        words = ["s3", "rm", "s3://" + "/".join(names), "--recursive"]
    elif method == "upload_file" and not names:
        words = ["s3", "cp", use.text(0, "Filename"), f"s3://{use.text(1, 'Bucket')}/{use.text(2, 'Key')}"]
    else:
        words = ["s3api" if service == "s3" else service, method.replace("_", "-"), *names]
        for name, value in use.options.items():
            flag = "--" + re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", name).lower()
            if name and value is not False:
                words += [flag, *map(text, [] if value is True else value if isinstance(value, list) else [value])]
    if is_known(service):
        use.actions.run(["aws", *words, *use.subject["flags"]])
    return unknown("a response")
