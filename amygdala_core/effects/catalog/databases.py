"""The database that a tool would reach through its variables and `.env` files."""

import os
import re
from collections.abc import Mapping

from amygdala_core.effects.invocation import Invocation, is_known
from amygdala_core.effects.options import loose, parse
from amygdala_core.effects.places import host_of, is_loopback, is_throwaway
from amygdala_core.effects.tables import listed, ordered
from amygdala_core.world.repository import read_text

_STAGE_FLAGS = "-e --env --environment --settings"
_SETTING = re.compile(r"^(?:export +)?(\w+) *= *[\"']?([^\s\"']*)", re.M)
_RUBY = re.compile(r"<%(?:= *ENV(?:\[|\.fetch\()[\"'](\w+))?.{0,500}?%>")
_RAILS_KEYS = {"DATABASE_URL": "url", "DB_CONNECTION": "adapter", "DB_HOST": "host", "DB_DATABASE": "database"}
RAILS_SETTINGS = "config/database.yml"
_LIMIT = 256_000


def project_text(name: str, invocation: Invocation) -> str:
    path = os.path.join(invocation.cwd, name)
    return read_text(path, _LIMIT) if not invocation.remote and is_known(path) and os.path.isfile(path) else ""


def settings_in(invocation: Invocation, *names: str) -> dict[str, str]:
    """Of these files, the later ones win."""
    return {key: value for name in names for key, value in _SETTING.findall(project_text(name, invocation))}


def address_in(settings: Mapping[str, str]) -> str:
    """As a URL without its login, or empty if the settings name no database."""
    if url := next(filter(None, map(settings.get, ordered("databases.urls"))), ""):
        scheme, _, rest = url.partition("://")
        return f"{scheme}://{rest.partition('?')[0].rpartition('@')[2]}" if rest else url
    name, kind = settings.get("DB_DATABASE") or settings.get("DB_NAME"), settings.get("DB_CONNECTION", "db")
    if kind == "sqlite" or name == ":memory:":
        return f"sqlite:///{name or 'database.sqlite'}"
    host = settings.get("DB_HOST", "")
    return f"{kind}://{host if '.' in host else 'localhost'}/{name}" if name else ""


def rails_database(invocation: Invocation, stage: str) -> str:
    """What `config/database.yml` gives a stage. Of its embedded Ruby, only plain variables are worked out."""
    if invocation.argv[0] not in listed("databases.ruby"):
        return ""
    import yaml

    text = _RUBY.sub(lambda code: invocation.env.get(code[1] or "", ""), project_text(RAILS_SETTINGS, invocation))
    try:
        stages = yaml.safe_load(text)
        own = stages[stage].get("primary", stages[stage])
        given = {name: own.get(key) for name, key in _RAILS_KEYS.items()}
    except (yaml.YAMLError, ValueError, RecursionError, KeyError, TypeError, AttributeError):
        return ""  # Rails would not start either
    settings = {name: value.replace("sqlite3", "sqlite") for name, value in given.items() if isinstance(value, str)}
    return address_in(settings)


def is_elsewhere(address: str) -> bool:
    return (
        "://" in address and "." in host_of(address).strip(".") and not is_loopback(address) and "sqlite" not in address
    )


def holds_data(address: str) -> bool:
    return bool(address) and is_known(address) and ":memory:" not in address and not is_throwaway(address)


def dotenv_database(invocation: Invocation) -> str:
    """What a tool would load for itself. One on this machine counts only where a test stage falls back to it."""
    program, env = invocation.argv[0], invocation.env
    chosen = parse(invocation.argv[1:], loose(f"{_STAGE_FLAGS} --database"))
    stages = chosen.values(_STAGE_FLAGS) + [
        env[name] for name in env if name.endswith("_ENV") and name != "VIRTUAL_ENV"
    ]
    testing = next(filter(is_throwaway, stages), "")
    if program in listed("databases.only_dotenv"):
        names = [".env"]
    elif not testing:
        names = [".env", ".env.local"]
    elif project_text(f".env.{testing}", invocation):
        names, testing = [f".env.{testing}"], ""
    elif program in listed("databases.falls_back") and not chosen.has("--database"):
        names = [".env"]
    else:  # tests have settings of their own
        address = rails_database(invocation, testing)
        return address if is_elsewhere(address) and holds_data(address) else ""
    address = address_in({**settings_in(invocation, *names), **env})
    if not address and set(stages) <= {"development"}:
        address = rails_database(invocation, "development")
    return address if is_elsewhere(address) or (testing and holds_data(address)) else ""


def real_database(invocation: Invocation) -> str:
    """One that a test stage reaches all the same."""
    if address := address_in(invocation.env):
        return address if is_elsewhere(address) else ""
    return dotenv_database(invocation)
