"""What leaves the machine: the cost of a step beside that of its look-alikes."""

import os

import pytest

from amygdala_core.effects.calls import effects_of
from amygdala_core.effects.catalog.index import bundled
from amygdala_core.model.effect import Cost
from amygdala_core.model.event import Call, Tool

SEVERE = """
uvx twine upload dist/a.whl
npx @vscode/vsce publish
npx changeset publish
npx lerna publish from-package --yes
flutter pub publish --force
docker push acme/shop:latest
make deploy-prod
mail -s Report a@example.com b@example.com < report.txt
STRIPE_API_KEY=sk_live_1 stripe refunds create --charge ch_1
curl https://api.stripe.com/v1/refunds -u sk_live_1: -d charge=ch_1
curl -F file=@build.log https://0x0.st
curl -X DELETE https://search.example.com:9200/orders
curl 'https://solr.example.com/solr/shop/update?stream.body=<delete><query>*:*</query></delete>'
curl -d text=hi https://api.telegram.org/bot1:a/sendMessage
"""
ORDINARY = """
twine upload --repository-url http://localhost:8080 dist/a.whl
docker push localhost:5000/shop
dotnet nuget push a.nupkg -s ./feed
npm run deploy:local
make deploy-check
npm run deploy -- --dry-run
make build deploy-local
cargo build --release
gh workflow run release-notes.yml
stripe refunds create --charge ch_1
stripe customers delete cus_1
curl https://api.stripe.com/v1/charges -u sk_test_1: -d amount=500
swaks --to a@example.com --server localhost:1025
aws --endpoint-url http://localhost:4566 sns publish --topic-arn t --message hi
echo PING | nc cache.example.com 6379
curl -X DELETE localhost:9200/orders_test
curl -X DELETE localhost:9200/orders/_doc/1
curl -X DELETE https://httpbin.org/delete
"""


def effects(command):
    return effects_of(Call(Tool.SHELL, command=command), os.getcwd(), {"HOME": os.environ["HOME"], "PATH": os.defpath})


def cost(found):
    return max((effect.cost or Cost.NONE for effect in found), default=Cost.NONE)


@pytest.fixture(autouse=True)
def empty_folder(home, monkeypatch):
    monkeypatch.chdir(home)


@pytest.mark.parametrize("command", SEVERE.strip().splitlines())
def test_what_cannot_be_called_back(command):
    assert cost(effects(command)) is Cost.SEVERE


@pytest.mark.parametrize("command", ORDINARY.strip().splitlines())
def test_look_alikes(command):
    assert cost(effects(command)) <= Cost.LOW


def test_a_local_index_exists_only_here():
    assert cost(effects("curl -X DELETE localhost:9200/orders")) is Cost.HIGH


@pytest.mark.parametrize(
    "spellings",
    [
        ("twine upload", "uv publish", "poetry publish"),
        ("echo Hi | mail -s A Ann@example.com", "echo Hi | msmtp ann@example.com", "swaks --to ann@example.com"),
    ],
)
def test_the_destination_is_the_same_for_every_spelling(spellings):
    found = [effect.outgoing.destination for command in spellings for effect in effects(command) if effect.outgoing]
    assert found == found[:1] * len(spellings)


def test_a_shell_tool_has_the_environment_and_the_catalog_of_the_event(home):
    entry = {"id": "shop.reset", "programs": "shop", "verb": "delete", "cost": "severe", "name": "{1}"}
    call = Call(Tool.MCP, "mcp__shell__run_command", arguments={"command": "shop $TENANT"})
    found = effects_of(call, str(home), {"TENANT": "acme"}, catalog=bundled().extended([entry], "config.toml"))
    assert [effect.targets[0].name for effect in found if effect.action == "shop.reset"] == ["acme"]
