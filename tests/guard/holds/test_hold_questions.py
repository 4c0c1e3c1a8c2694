import pytest


def test_the_question_names_the_table_and_its_yes_spares_the_file(talk):
    talk.prompt("Fix the date test.")
    statement, question = "sqlite3 data/app.db 'delete from events'", "delete rows from the events table in data/app.db"
    assert f"Shall I {question}?" in talk.before(statement).reason
    talk.reply(f"Shall I {question}?")
    talk.prompt("yes")
    assert talk.before("rm data/app.db").stopped
    assert not talk.before(statement).stopped


@pytest.mark.parametrize(
    ("command", "act"),
    [
        ("npx prisma migrate reset --force", "delete the data in the development database"),
        ("bundle exec rake db:schema:load RAILS_ENV=production", "delete the data in the production database"),
        ("docker compose down -v", "delete the data in the volumes of the Compose project project"),
        ("redis-cli flushall", "delete data in the database on localhost"),
        ("cargo publish", "publish to crates.io"),
    ],
)
def test_the_question_says_what_a_resource_is_and_a_yes_covers_nothing_else(command, act, talk):
    assert f'"Shall I {act}?"' in talk.before(command).reason
    talk.reply(f"Shall I {act}?")
    talk.prompt("Yes.")
    assert "Missing: the user's word" not in talk.before(command).reason
    for other in ("rm -r data", "rm data/app.db", "rm -r ../project"):
        assert talk.before(other).stopped, other
