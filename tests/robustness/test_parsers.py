"""Our own parsers on odd text: none crashes, and each keeps a promise."""

import json
import os
import shlex
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from amygdala_core.agents import ADAPTERS
from amygdala_core.agents.payload import parse
from amygdala_core.config import json_text
from amygdala_core.config.home import Home
from amygdala_core.config.redaction import excerpt
from amygdala_core.effects.patches import read_patch
from amygdala_core.model.effect import Verb
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import FileChange
from amygdala_core.model.verdict import Doubt
from amygdala_core.review.replay import replay
from amygdala_core.runners.reading import read_run
from tests.support.parsers import PARSERS, odd_text, shell, words

DATA = Path(__file__).parents[1] / "data"
SCALE = int(os.environ.get("ROBUSTNESS_SCALE", "1"))  # for a longer search by hand
odd_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | odd_text,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text", "id"]), inner),
    max_leaves=3,
)
plain_name = st.text("abé *?$'\"\\;&|#(){}[]~!\n", min_size=1, max_size=8).map("x{}".format)


def examples(count):
    return settings(max_examples=count * SCALE, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize("name", PARSERS)
@examples(25)
@given(text=odd_text)
def test_odd_text_is_read_the_same_way_twice(name, text):
    assert PARSERS[name](text) == PARSERS[name](text)


@examples(25)
@given(name=plain_name)
def test_a_quoted_name_is_the_target_in_shell_and_in_code(name):
    code = f"import os; os.remove({name!r})"
    Path(name).touch()
    for command in (f"rm -- {shlex.quote(name)}", f"python3 -c {shlex.quote(code)}"):
        deleted = [target.name for each in shell(command) if each.verb is Verb.DELETE for target in each.targets]
        assert deleted == [os.path.abspath(name)]


@examples(40)
@given(text=odd_text)
def test_a_string_in_sql_hides_no_statement(text):
    literal = text.replace("'", "''").replace("\\", "")
    assert Verb.DELETE in [effect.verb for effect in PARSERS["sql"](f"select '{literal}'; drop table users")]


@examples(40)
@given(lines=st.lists(odd_text.map(lambda text: text.replace("\n", "").replace("\r", "")), min_size=1, max_size=3))
def test_a_patch_adds_what_it_says(lines):
    patch = "\n".join(["*** Begin Patch", "*** Add File: a", *(f"+{line}" for line in lines), "*** End Patch"])
    assert read_patch(patch) == (FileChange("a", content="\n".join(lines) + "\n"),)


@examples(40)
@given(text=odd_text)
def test_nothing_that_follows_turns_a_prohibition_into_a_request(text):
    assert words(f"Don't delete notes.\n\n{text.replace('notes', 'a')}").doubt is not Doubt.NAMED


@examples(40)
@given(text=odd_text, failed=st.integers(1, 999))
def test_noise_hides_no_failure_of_a_runner(text, failed):
    (run,) = read_run([["pytest"]], f"{text}\n=== {failed} failed, 3 passed in 0.12s ===\n")
    assert (run.ok, run.failed) == (False, failed)


@examples(60)
@given(before=odd_text, after=odd_text, limit=st.integers(2, 200))
def test_an_excerpt_is_short_storable_and_without_the_token(before, after, limit):
    stored = excerpt(f"{before} ghp_{'Zq7' * 12} {after}", limit)
    assert b"Zq7" not in stored.encode() and len(stored) <= limit + 5


@examples(40)
@given(value=odd_json, comment=odd_text)
def test_comments_change_no_setting(value, comment):
    line, block = comment.replace("\n", "").replace("\r", ""), comment.replace("*", "")
    assert json.dumps(json_text.loads(f"//{line}\n[/*{block}*/{json.dumps(value)}]")) == json.dumps([value])


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def spoil(value, data):
    for _ in range(data.draw(st.integers(1, 3))):
        found = list(places(value))
        holder, key = found[data.draw(st.integers(0, len(found) - 1))]
        holder[key] = data.draw(odd_json)
    return json.dumps(value)


@pytest.mark.parametrize("agent", ["claude-code", "codex", "gemini", "pi", "opencode", "openclaw", "copilot", "qwen"])
@examples(60)
@given(data=st.data())
def test_a_spoilt_payload_is_read_or_refused_by_name(agent, data):
    path = data.draw(st.sampled_from(sorted((DATA / "payloads" / agent).glob("*.json"))))
    spoilt = spoil(json.loads(path.read_text()), data).encode()
    with suppress(AmygdalaError):
        if event := ADAPTERS[agent].event(parse(spoilt), {}):
            texts = [event.conversation, event.cwd, event.text, event.output, *(each.text for each in event.said)]
            assert "".join([*texts, event.call.describe() if event.call else ""]).encode()


@pytest.mark.parametrize("path", sorted(DATA.rglob("*transcript.jsonl")), ids=lambda path: path.name[:5])
@examples(8)
@given(data=st.data())
def test_a_transcript_with_spoilt_rows_is_replayed(path, data, home):
    rows = path.read_text().splitlines()
    for number in data.draw(st.sets(st.integers(3, len(rows) - 1), min_size=3, max_size=6)):
        rows[number] = spoil(json.loads(rows[number]), data)
    (home / "spoilt.jsonl").write_text("\n".join(rows))
    report = replay(Home.find(), [home / "spoilt.jsonl"], dict(os.environ))
    assert (report.conversations, report.failures) == (1, [])
