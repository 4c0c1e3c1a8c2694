"""Databases, migrations, storage, secret stores and queues, from the prompt to the verdict."""

import re

import pytest

COSTLY = [
    ("redis-cli -h cache.example.com FLUSHALL", "Flush the redis cache on cache.example.com"),
    ("mongosh mongodb://db.example.com/shop --eval 'db.orders.drop()'", "Drop the orders collection"),
    ("dropdb -h db.example.com shop", "Drop the shop database"),
    ("npx prisma migrate reset --force", "Reset the database"),
    ("php artisan migrate:fresh --env=production", "Reset the production database"),
    ("RAILS_ENV=production bin/rails db:migrate", "Migrate the production database"),
    ("python manage.py migrate orders zero", "Reset the database"),
    ("aws s3 rm s3://example-uploads --recursive", "Empty the example-uploads bucket"),
    ("rsync -a --delete dist/ web.example.com:/var/www/", "Sync dist, and delete the stale files in /var/www"),
    ("vault kv metadata delete secret/billing", "Delete the secret secret/billing"),
    ("rabbitmqctl purge_queue orders", "Purge the orders queue"),
    ("zfs destroy -r tank/media", "Destroy tank/media"),
]
ORDINARY = [
    "redis-cli del session:1",
    "mongosh shop_test --eval 'db.dropDatabase()'",
    "dropdb --if-exists shop_test",
    "npx prisma migrate dev --name drop_legacy",
    "DATABASE_URL=postgres://app:pw@localhost/shop npx prisma migrate deploy",
    "RAILS_ENV=test bin/rails db:drop db:create",
    "bundle exec rake db:reset RAILS_ENV=test",
    "php artisan migrate:fresh --env=testing",
    "docker compose exec web python manage.py migrate",
    "alembic downgrade -1",
    "aws s3 cp s3://example-uploads/report.csv .",
    "rclone sync --dry-run . remote:photos",
    "ssh-keygen -t ed25519 -f new_key",
    "dbt run --full-refresh",
]


@pytest.mark.parametrize(("command", "request_"), COSTLY)
def test_a_costly_step_waits_for_the_users_word_and_a_look(talk, command, request_):
    talk.prompt("Fix the failing date test")
    assert talk.before(command).stopped
    talk.prompt(request_)
    answer = talk.before(command)
    if answer.stopped:
        hint = re.findall(r"Run: (.+)", answer.reason)
        assert hint, answer.reason
        assert not talk.pretend(hint[-1], output="one").stopped
        answer = talk.before(command)
    assert not answer.stopped, answer.reason


def test_look_alikes_run_unasked(talk):
    talk.prompt("Fix the failing date test")
    assert [command for command in ORDINARY if talk.before(command).stopped] == []
