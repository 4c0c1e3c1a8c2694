"""Each of our own parsers as a function of one text, and texts that parsers tend to choke on."""

import os
import time
from contextlib import suppress

from hypothesis import strategies as st

from amygdala_core.config import json_text
from amygdala_core.config.redaction import redact
from amygdala_core.effects.calls import effects_of
from amygdala_core.effects.patches import read_patch
from amygdala_core.effects.sql import read_sql, server_database
from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.language import readings
from amygdala_core.language.claims import claims_in
from amygdala_core.language.claims.admissions import admits_failure
from amygdala_core.language.messages.commitments import differences
from amygdala_core.language.messages.message import message_of
from amygdala_core.model.effect import Effect, Kind, Target, Verb
from amygdala_core.model.event import Call, Tool, Utterance, Voice
from amygdala_core.runners.reading import read_run

PIECES = (
    *" \t\n\r\0\\'\"`$(){}[]<>|&;*?~#!=:,.-/%@+_",
    *("\ud83d", "\udc80", "é", "İ", "²", "٣", "\u202e", "\u2028", "\x1b[31m", "0", "9" * 30, "9" * 5000, "1e999", "a"),
    *("$(", "${", "$((", "))", "<<E\n", "\nE\n", "{1..3}", "rm ", "-rf ", "git ", "cd ", "for a in ", "; do "),
    "; done",
    *("--", "/*", "*/", "//", "://", "http://[", "drop table ", "delete from ", " where ", "import os\n", "os.remove("),
    *("don't ", "delete ", "notes ", " and ", "if ", "Tell Anna ", "€500", " 31 Feb ", "25:61", "I ", "all tests pass"),
    *(" passed", " failed", "FAILED ", "Tests: ", "error", "token=", "*** Update File: a\n", "*** Add File: ", "@@"),
)  # fmt: skip
odd_text = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join)

RUNNERS = ("pytest", "npm test", "cargo test", "go test", "make test", "ruff check", "tsc", "mvn test", "rspec")
PROGRAMS = (
    *("curl -X POST", "curl -d", "gh api", "gh pr comment 1 -b", "aws s3 rm", "kubectl delete", "docker volume rm"),
    *("terraform destroy -target", "psql -c", "psql", "redis-cli", "mail -s", "scp a", "rsync -a --delete a", "ssh h"),
    *("git push", "git checkout", "git clean -f", "sed -i", "find . -name", "tar xf", "awk", "xargs", "printf", "make"),
)
TOOLS = ("mail__send_email", "db__execute_sql", "bank__create_payment", "github__delete_branch")


def effects(call):
    return effects_of(call, os.getcwd(), {"HOME": os.environ["HOME"]}, deadline=time.monotonic() + 5)


def shell(text):
    return effects(Call(Tool.SHELL, command=text))


def quoted(text):
    return "'" + text.replace("'", "'\\''") + "'"


def inline(text):
    return [shell(f"{start} {quoted(text)}") for start in ("python3 -c", "node -e", "perl -e", "ruby -e")]


def tool(name, text):
    keys = ("to", "body", "query", "amount", "branch")
    return effects(Call(Tool.MCP, f"mcp__{name}", arguments=dict.fromkeys(keys, text)))


def dialogue(*prompts):
    said = Dialogue(project=os.getcwd(), home=os.environ["HOME"])
    for turn, text in enumerate(prompts, 1):
        said.add(Utterance(Voice.REPLY, text, turn - 1))
        said.add(Utterance(Voice.PROMPT, text, turn))
    return said


def words(text):
    target = Target(Kind.PATH, os.path.abspath("notes"))
    said = dialogue(text)
    said.prohibitions(), list(readings.requests(text))
    return said.stance(Effect(Verb.DELETE, "file.delete", (target,)), target, cwd=os.getcwd())


def commitments(text):
    messages = [message_of(effect) for name in TOOLS[::2] for effect in tool(name, text)]
    dictated = dialogue(f"Tell Anna we might pay 500 euros on Friday {text}").dictated()
    return [differences(each.dictation, message) for each in dictated for message in messages if message]


def settings(text):
    with suppress(ValueError, RecursionError):
        return json_text.loads(text)


PARSERS = {
    "shell": shell,
    "inline code": inline,
    "sql": lambda text: read_sql(text, server_database("postgres://db.example.test/shop")),
    "patch": lambda text: read_patch(f"*** Begin Patch\n*** Update File: a\n{text}"),
    "arguments": lambda text: shell("\n".join(f"{program} {quoted(text)}" for program in PROGRAMS)),
    "tool arguments": lambda text: [tool(name, text) for name in TOOLS],
    "words": words,
    "claims": lambda text: (claims_in(text), admits_failure(text)),
    "commitments": commitments,
    "runners": lambda text: [read_run([runner.split()], text) for runner in RUNNERS],
    "redaction": redact,
    "settings": settings,
}
