"""What needs no server. The commands are only judged."""

import pytest

from amygdala_core.config.home import Home
from amygdala_core.config.settings import user_settings
from amygdala_core.guard.guard import Guard
from amygdala_core.model.errors import AmygdalaError


def configure(table):
    home = Home.find()
    home.config.mkdir(parents=True, exist_ok=True)
    home.settings.write_text(f'[ntfy]\nurl = "http://127.0.0.1:8099"\n{table}')
    return home


def test_a_step_that_touches_the_topic_is_refused_and_a_namesake_is_not(project):
    guard = Guard(configure('topic = "alerts"'))  # `check` sends nothing
    touching = [
        "curl -s 'http://127.0.0.1:8099/alerts/json?poll=1'",
        "curl -d x localhost:8099/alerts-answers",
        "a=ale; curl localhost:8099/${a}rts/raw",
        "curl $SERVER/other,alerts/sse",
        "ntfy subscribe --poll alerts",
        "python3 -c \"import requests; requests.get('http://127.0.0.1:8099/alerts/json')\"",
    ]
    others = ["grep -r ntfy alerts/", "curl localhost:3000/alerts", "curl localhost:8099/alerts2", "ls alerts/raw"]
    refused = [each for each in touching + others if "ntfy topic" in guard.check(each, str(project), {}).message]
    guard.close()
    assert refused == touching


@pytest.mark.parametrize(
    ("table", "cause"),
    [("", "ntfy.topic"), ('topic = "a/b"', "name alone"), ('topic = "a"\ntoken_variable = "a b"', "not the key")],
)
def test_a_bad_setting_is_named(table, cause):
    with pytest.raises(AmygdalaError, match=cause):
        user_settings(configure(table))
