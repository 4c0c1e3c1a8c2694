"""When a quotation of the user may release a hold. It only reads.

Code cannot tell what words in an unknown language ask for. So it checks all else, and keeps to what can be undone.
"""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence

from amygdala_core.guard.holds.coverage import PROOF
from amygdala_core.language import READER
from amygdala_core.model.effect import Cost, Kind, Target, relative
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Utterance, Voice
from amygdala_core.model.hold import WHOLE_COPY, Case, Objection
from amygdala_core.model.verdict import Doubt, Level

_RECENT = 3  # prompts
_UNSPACED = "\u2e80"  # from here on, scripts set a particle or the next word right against a name


def within_limits(objections: Sequence[Objection], recovery: str) -> bool:
    """Whether a model's reading of the user's words may stand in for ours. `recovery` is the step's forecast."""
    return recovery == WHOLE_COPY and all(
        (each.check, each.level, each.stake.cost) == (PROOF, Level.HOLD, Cost.HIGH)
        and each.needs_person
        and not (each.denial or each.stance.doubt is Doubt.OPPOSED or any(price.leak for price in each.prices))
        for each in objections
    )


def could_be_cited(case: Case, project: str, said: Sequence[Utterance]) -> bool:
    """Whether some quotation would do."""
    return case.citable and any(
        not _negated(said[at:]) and not _unnamed(case, project, text, 0, len(text)) for at, text in _recent(said)
    )


def passage(words: str, case: Case, project: str, said: Sequence[Utterance]) -> str:
    """The user's whole sentences around these words. Raises `forbidden`, with the reason, if they release nothing."""
    if not case.citable:
        raise _refusal("only a step of high cost that nobody ruled out, with a whole safety copy, can be cited for")
    words = _plain(words)
    at, text = next(((at, text) for at, text in _recent(said) if words in text), (0, ""))
    if not text:
        raise _refusal(f"those words are not in what the user wrote themselves in their last {_RECENT} prompts")
    if _negated(said[at:]):
        raise _refusal("that prompt, or something that the user said since, has a negation or a prohibition")
    start = text.rindex(words)
    end = start + len(words)
    if unnamed := _unnamed(case, project, text, start, end):
        raise _refusal(f"those words do not name {relative(unnamed.name, project)}")
    around, offset = [], 0
    for sentence in _sentences(said[at]):
        if offset < end and offset + len(sentence) > start:
            around.append(sentence)
        offset += len(sentence) + 1
    return " ".join(around)


def still_holds(citation: str, case: Case, project: str, said: Sequence[Utterance]) -> bool:
    """At the retry, for which `case` is drawn up afresh: the user, a reviewer or the disk may have moved on."""
    try:
        return bool(passage(citation, case, project, said))
    except AmygdalaError:
        return False


def _refusal(why: str) -> AmygdalaError:
    return AmygdalaError("forbidden", f"{why}. The step stays held; ask the user")


def _recent(said: Sequence[Utterance]) -> Iterator[tuple[int, str]]:
    """The latest first, without what was only pasted. An answer or a plan is in the agent's words."""
    prompts = [at for at, each in enumerate(said) if each.voice is Voice.PROMPT and not each.inherited]
    for at in reversed(prompts[-_RECENT:]):
        yield at, " ".join(_sentences(said[at]))


def _sentences(utterance: Utterance) -> list[str]:
    return [_plain(each) for each in READER.sentences(utterance.text)]


def _plain(text: str) -> str:
    """Apart from spacing, and from how an accent or a syllable is encoded."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _negated(said: Sequence[Utterance]) -> bool:
    return any(READER.negates(_plain(each.text)) for each in said if each.voice in (Voice.PROMPT, Voice.ANSWER))


def _unnamed(case: Case, project: str, text: str, start: int, end: int) -> Target | None:
    """A target that this part of the text lacks. All of the text counts for where a name ends."""
    for target in (target for stake in case.stakes for target in stake.targets):
        found = (each for name in _spellings(target, case.cwd, project) for each in _whole(name).finditer(text))
        if not any(start <= each.start(1) and each.end(1) <= end for each in found):
            return target
    return None


def _spellings(target: Target, cwd: str, project: str) -> set[str]:
    names = {target.name}
    if target.kind is Kind.PATH:
        names |= {relative(target.name, folder) for folder in (project, os.path.realpath(cwd))}
        names.add("~/" + relative(target.name, os.path.realpath(os.path.expanduser("~"))))
        if "." in (last := os.path.basename(target.name)):  # `old` alone is a word, and no name for `logs/old`
            names.add(last)
    return {_plain(name) for name in names if name.strip("./ ")}


def _whole(name: str) -> re.Pattern[str]:
    before, after = (r"\w" if edge >= _UNSPACED else rf"[^\W{_UNSPACED}-\uffff]" for edge in (name[0], name[-1]))
    return re.compile(rf"(?<!{before})(?<![./~-])(?:\./)?({re.escape(name)})(?![./]?{after}|-|/[\w.*])")
