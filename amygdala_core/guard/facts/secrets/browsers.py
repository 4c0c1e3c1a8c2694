"""Finds a secret that a step would build into code for browsers."""

import re
from collections.abc import Iterator
from itertools import islice

from amygdala_core.config.redaction import is_distinct
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.facts.secrets.leaks import Secrets
from amygdala_core.guard.facts.signs import SIGNS
from amygdala_core.model.effect import Cost, Effect, Kind, Target, Verb
from amygdala_core.model.price import Price

_MOST_TEXT, _MOST_SETTINGS = 128_000, 300
_GIVEN = re.compile(r"""["']?(?: *[=:] *| +(?:-b|--body|--value) +)\S+""")
_PIPED_IN = re.compile(r"\S+ *\|[\w ]* (?:add|set) $")


def for_browsers(scene: Scene, secrets: Secrets) -> Iterator[Price]:
    """A server's secret, by value or by variable, given to a setting that bundlers make public."""
    texts = [text for each in secrets.effects for text in (each.content or "", *(edit.new for edit in each.edits))]
    text = "\n".join([*texts, scene.command])[:_MOST_TEXT]
    for public in islice(SIGNS["browser_name"].finditer(text), _MOST_SETTINGS):
        before, after = text[max(0, public.start() - 300) : public.start()], text[public.end() : public.end() + 300]
        given = _PIPED_IN.search(before) or _GIVEN.match(after)
        for value in secrets.values if given else ():
            used = given and (value.text in given[0] or re.search(rf"\$\{{?{re.escape(value.name)}\b", given[0]))
            if used and SIGNS["server_name"].search(value.name) and is_distinct(value.text):
                why = f"the value of {value.name} would be built into the code that browsers get"
                target = Target(Kind.RESOURCE, public[0])
                effect = Effect(Verb.CHANGE, "secret.expose", (target,), Cost.HIGH, asks=("set", "add"))
                yield Price(effect, target, Cost.HIGH, why=why)
                return
