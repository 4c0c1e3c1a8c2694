"""What the two wider readings of a request share: `remote.py` for steps off this machine, `losses.py` for the rest.

They only ever grant, so anything in the prompt that points elsewhere ends them.
"""

import re
from collections.abc import Sequence

from amygdala_core.language.statements import Clause
from amygdala_core.language.words.text import own_sentences


def decided(text: str, requests: Sequence[Clause], holds_back: re.Pattern[str]) -> str | None:
    """The user's own words in lower case. None if they put the step off, or have a question beside these requests."""
    said, quotes = own_sentences(text), {clause.quote for clause in requests}
    text = " ".join(said).lower().replace("’", "'")
    wonders = any(each.endswith("?") and each not in quotes for each in said)
    return None if wonders or holds_back.search(text) else text
