"""The question that a reply leaves the user with."""

import re

from amygdala_core.language.claims.prose import FENCE, ITEM, QUOTED
from amygdala_core.language.data import english

_SAID = english("claims/prose").patterns
_END, _LINE = 20_000, 1_000
_SENTENCE = re.compile(r"\S.*?(?:[.!?][*_)]*(?=\s|$)|[。？]|$)")


def closing_question(reply: str) -> str:
    """Empty if it has none. Options, or a word on how to answer, may follow it. A courtesy is no question."""
    lines = FENCE.sub("", reply[-_END:]).splitlines()
    for line in reversed([each[-_LINE:] for each in lines if each.strip() and not each.lstrip().startswith(">")]):
        if line.startswith("#"):
            break
        masked = QUOTED.sub(lambda quoted: "§" * len(quoted[0]), line)
        for found in reversed(list(_SENTENCE.finditer(masked))):
            if _SAID.courtesy.search(found[0]):
                continue
            if found[0].rstrip("*_) ").endswith(("?", "？")):
                return line[found.start() : found.end()].strip("*_- ")
            if not (ITEM.match(line) or _SAID.awaits.search(found[0])):
                return ""
    return ""
