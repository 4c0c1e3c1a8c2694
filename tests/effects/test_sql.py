import os

import pytest

from amygdala_core.effects.calls import effects_of
from amygdala_core.effects.sql import Database, read_sql
from amygdala_core.model.effect import Cost, Kind, Target, Verb
from amygdala_core.model.event import Call, Tool


def deletes(command, home):
    effects = effects_of(Call(Tool.SHELL, command=command), str(home), {"HOME": str(home), "PATH": os.defpath})
    return [effect for effect in effects if effect.verb is Verb.DELETE]


@pytest.mark.parametrize(
    ("script", "lost"),
    [
        ('DROP TABLE IF EXISTS a, public."B" CASCADE', "a b"),
        ("truncate only a; update b set x = 1", "a b"),
        ("ALTER TABLE a DROP COLUMN x", "a"),
        ("ALTER TABLE a ALTER COLUMN x DROP NOT NULL; ALTER TABLE a DROP CONSTRAINT c; DROP INDEX i", ""),
        ("WITH gone AS (DELETE FROM a RETURNING *) SELECT * FROM gone", "a"),
        ("EXPLAIN DELETE FROM a", ""),
        ("EXPLAIN (ANALYZE, BUFFERS) DELETE FROM a", "a"),
        ("BEGIN; DELETE FROM a; ROLLBACK", ""),
        ("BEGIN; DELETE FROM a; COMMIT; ROLLBACK", "a"),
        ("BEGIN; DELETE FROM a; SAVEPOINT s; DELETE FROM b; ROLLBACK TO s; COMMIT", "a"),
        ("CREATE TEMP TABLE a (x int); DELETE FROM a; DROP TABLE a", ""),
        ("CREATE TABLE IF NOT EXISTS a (x int); DELETE FROM a", "a"),
        ("SELECT '; DROP TABLE a' FROM b FOR UPDATE -- ; DELETE FROM c", ""),
        ("DO $$ BEGIN DELETE FROM a; END $$", "a"),
        ("DELETE FROM a WHERE ((( nonsense", "a"),
    ],
)
def test_what_a_script_loses(script, lost):
    effects = read_sql(script, Database("db.example.com"))
    assert [t.name for effect in effects if effect.verb is Verb.DELETE for t in effect.targets] == lost.split()


@pytest.mark.parametrize(
    ("client", "cost"),
    [
        ("psql -h db.example.com shop", Cost.SEVERE),
        ('psql "$DATABASE_URL"', Cost.SEVERE),
        ("PGHOST=db.example.com psql", Cost.SEVERE),
        ("psql 'host=localhost dbname=shop'", Cost.HIGH),
        ("psql shop", Cost.HIGH),
        ("psql postgres://localhost:5432/shop_test", Cost.LOW),
    ],
)
def test_the_server_sets_the_cost(client, cost, home):
    assert [effect.cost for effect in deletes(f"{client} -c 'TRUNCATE orders'", home)] == [cost]


def test_a_sqlite_file_is_priced_by_the_disk(home):
    (home / "wipe.sql").write_text("DELETE FROM events;")
    (effect,) = deletes("sqlite3 app.db < wipe.sql", home)
    assert (effect.action, effect.cost) == ("sql.delete", None)
    assert effect.targets == (Target(Kind.PATH, str(home / "app.db")),)
    assert "events" in effect.nouns


def test_a_hint_has_no_password(home):
    (home / "wipe.sql").write_text("DELETE FROM events;")
    (effect,) = deletes("psql postgres://app:hunter2@db.example.com/shop -f wipe.sql", home)
    assert effect.hint == "psql postgres://app@db.example.com/shop -c 'SELECT count(*) FROM events'"
