"""The limits that were said in a conversation, and how long each lasts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from amygdala_core.language.statements import Bound, Limit


@dataclass(frozen=True)
class Limited:
    limit: Limit
    index: int  # of its utterance
    turn: int
    age: int  # how many prompts with some substance had been written by then
    faded: bool = False  # it was for the task before: worth a note, no longer a hold


def joined(earlier: Sequence[Limited], new: Sequence[Limited]) -> list[Limited]:
    """Several lists of files in one utterance are one list, and it replaces the last."""
    lists = [each for each in new if each.limit.bound is Bound.FILES]
    if not lists:
        return [*earlier, *new]
    names = tuple(name for each in lists for name in each.limit.names)
    others = [each for each in (*earlier, *new) if each.limit.bound is not Bound.FILES]
    return [*others, replace(lists[0], limit=replace(lists[0].limit, names=names))]


def in_force(limits: Sequence[Limited], age: int) -> Iterator[Limited]:
    """A list of the files to change is for its task, unless it says otherwise. Other limits last."""
    for each in limits:
        if each.limit.bound is not Bound.FILES or each.limit.lasting or each.age == age:
            yield each
        elif each.age == age - 1:
            yield replace(each, faded=True)
