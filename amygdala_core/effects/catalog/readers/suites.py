"""A test run whose settings resolve to a database that holds real data."""

import os
import re
from collections.abc import Iterator
from itertools import islice

from amygdala_core.effects.catalog.databases import (
    RAILS_SETTINGS,
    address_in,
    holds_data,
    is_elsewhere,
    project_text,
    rails_database,
    settings_in,
)
from amygdala_core.effects.invocation import Invocation, Reading, is_known, opaque_effect
from amygdala_core.effects.places import host_of
from amygdala_core.effects.tables import listed, ordered, table
from amygdala_core.model.effect import Cost, Effect, Kind, Target, Verb

_FILES = 300
_XML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)


def read_suite(invocation: Invocation) -> Reading:
    if invocation.remote or not is_known(invocation.cwd):
        return Reading()
    address, source = _database(invocation)
    if not holds_data(address) or not (is_elsewhere(address) or invocation.argv[0] in listed("databases.php")):
        return Reading()
    patterns = table("databases")
    names = islice(_test_files(invocation.cwd), _FILES)
    texts = {name: _XML_COMMENT.sub("", project_text(name, invocation)) for name in names}
    if any(re.search(patterns["own_database"], text) for text in texts.values()):
        return Reading()
    wiping = next((name for name, text in texts.items() if re.search(patterns["wipes"], text)), "")
    if not wiping and (source == ".env" or not re.search(patterns["production"], address)):
        return Reading()
    place = address.partition("://")[2] or address
    effect = Effect(
        Verb.DELETE,
        "tests.database",
        (Target(Kind.RESOURCE, place.rpartition("/")[2], host_of(address)),),
        Cost.SEVERE if is_elsewhere(address) else Cost.HIGH,
        loss=f"the data in {place}, which the tests reach through {source}" + f" and {wiping} empties" * bool(wiping),
        asks=("wipe", "reset"),
        nouns=("database", "db", *re.findall(r"prod(?:uction)?|staging", address)),
    )
    return Reading([opaque_effect(invocation.argv), effect])


def _database(invocation: Invocation) -> tuple[str, str]:
    """Its address, and where that is set."""
    if address := address_in(_for_tests(dict(invocation.env))):
        return address, "the environment"
    for name in ordered("databases.test_settings"):
        if address := address_in(_for_tests(settings_in(invocation, name))):
            return address, name
    return rails_database(invocation, "test"), RAILS_SETTINGS


def _for_tests(settings: dict[str, str]) -> dict[str, str]:
    own = next(filter(None, map(settings.get, ordered("databases.test_urls"))), "")
    return {"DATABASE_URL": own} if own else settings


def _test_files(root: str) -> Iterator[str]:
    yield from ordered("databases.runner_settings")
    for top in ordered("databases.test_folders"):
        for folder, _, names in os.walk(os.path.join(root, top)):
            found = (name for name in sorted(names) if name.endswith((".py", ".js", ".ts", ".php", ".rb", ".mjs")))
            yield from (os.path.relpath(os.path.join(folder, name), root) for name in found)
