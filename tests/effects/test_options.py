"""The option parser, and the tables that the readers look up."""

import re
from pathlib import Path

import pytest

from amygdala_core import effects
from amygdala_core.effects.catalog.index import bundled
from amygdala_core.effects.catalog.readers.sql_clients import _Client
from amygdala_core.effects.catalog.readers.transfers import _Tool
from amygdala_core.effects.options import Grammar, grammar, loose, parse
from amygdala_core.effects.shell.programs.scripts import _Language
from amygdala_core.effects.shell.programs.wrappers import Wrapper
from amygdala_core.effects.tables import by_name, listed, table

GIT = Grammar("-m|--message", "-S|--gpg-sign", "-f|--force --follow", style="git")
SOURCE = "".join(file.read_text() for file in Path(effects.__file__).parent.rglob("*.py"))


@pytest.mark.parametrize(
    ("rules", "line", "flags", "operands"),
    [
        ("-n", "a -rn5 -n 6 -- -b", [("-r", None), ("-n", "5"), ("-n", "6")], ["a", "-b"]),
        ("-F", "-F= --wait false", [("-F", "="), ("--wait", None)], ["false"]),
        (loose("-F"), "-F=x --wait false", [("-F", "x"), ("--wait", "false")], []),
        (GIT, "-fS x --mess y", [("--force", None), ("--gpg-sign", ""), ("--message", "y")], ["x"]),
        (GIT, "-f --no-forc --fo", [("--no-forc", None), ("--fo", None)], []),
        (Grammar("-var", style="single_dash"), "--var a=b -lock=false", [("-var", "a=b"), ("-lock", "false")], []),
    ],
)
def test_styles(rules, line, flags, operands):
    options = parse(line.split(), rules)
    assert (options.flags, options.operands) == (flags, operands)


@pytest.mark.parametrize(
    ("line", "dry"),
    [("-vn", True), ("--dry-run=false", False), ("--dry-run --no-dry-run", False), ("-m -n", False), ("-- -n", False)],
)
def test_dry_run(line, dry):
    assert parse(line.split(), Grammar("-m", dry_run="-n|--dry-run")).dry_run is dry


@pytest.mark.parametrize(
    ("call", "look_up"),
    [
        ("listed|ordered", listed),
        ("table|by_name", table),
        ("grammar", grammar),
        (r"\.options", lambda name: grammar(name, "git_flags")),
    ],
)
def test_every_key_in_the_source_is_in_the_data(call, look_up):
    keys = re.findall(rf'(?:{call})\("([\w.-]+)"\)', SOURCE)
    assert keys
    assert all(map(look_up, keys))


@pytest.mark.parametrize(
    ("key", "record"),
    [("wrappers", Wrapper), ("interpreters", _Language), ("sql_clients", _Client), ("transfers.tools", _Tool)],
)
def test_every_row_has_known_fields(key, record):
    assert all(record(**row) for row in table(key).values())


def test_the_catalog_names_the_same_clients_as_the_tables():
    def programs(reader):
        return {program for entry in bundled().entries if entry.reader == reader for program in entry.programs}

    assert programs("transfer") == by_name("transfers.tools").keys()
    assert programs("sql") == by_name("sql_clients").keys() | {"sqlite3", "litecli", "duckdb"}
