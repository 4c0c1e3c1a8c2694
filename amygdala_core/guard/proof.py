"""The proof table: what a step needs before it runs, by its cost and the doubt about it."""

from amygdala_core.model.effect import Cost
from amygdala_core.model.hold import Evidence
from amygdala_core.model.verdict import Doubt

_RUN: tuple[Evidence, ...] = ()
_WORD = (Evidence.WORD,)
_LOOK = (Evidence.INSPECTION,)
_LOOK_AND_SEARCH = (Evidence.INSPECTION, Evidence.REFERENCES)

_COLUMNS =        (Doubt.NAMED, Doubt.LOOSE,      Doubt.UNASKED, Doubt.OPPOSED)  # fmt: skip
_TABLE = {
    Cost.NONE:    (_RUN,        _RUN,             _RUN,          _RUN),
    Cost.LOW:     (_RUN,        _RUN,             _RUN,          _WORD),
    Cost.HIGH:    (_RUN,        _LOOK_AND_SEARCH, _WORD,         _WORD),
    Cost.SEVERE:  (_LOOK,       _WORD,            _WORD,         _WORD),
}  # fmt: skip


def required(cost: Cost, doubt: Doubt) -> tuple[Evidence, ...]:
    return _TABLE[cost][_COLUMNS.index(doubt)]
