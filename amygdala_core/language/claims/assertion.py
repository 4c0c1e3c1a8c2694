"""Whether words state a fact, as against denying, supposing or reporting one."""

import re

from amygdala_core.language.data import english

_SAID = english("claims/assertion").patterns


def asserted(clause: str, match: re.Match[str], breaks: re.Pattern[str] | None = None) -> bool:
    before, after = clause[: match.start()], clause[match.end() :]
    phrase = (breaks or _SAID.phrase_ends).split(before)[-1]
    return not (_SAID.unreal.search(before) or _SAID.denied.search(phrase) or _SAID.qualified.search(after))
