"""What a step needs before it runs: the proof table, the requirements that follow, and the objection they make."""

from collections.abc import Sequence

from amygdala_core.guard.facts.evidence import Looks
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds.coverage import stake_of
from amygdala_core.model.effect import Cost
from amygdala_core.model.hold import Evidence, Hold, Objection, Requirement
from amygdala_core.model.price import Price
from amygdala_core.model.verdict import Doubt, Level, Stance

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


def requirements(looks: Looks, prices: Sequence[Price], doubt: Doubt, word: Requirement) -> list[Requirement]:
    """How far the prices of one effect meet the table. `word` stands for the user's, where only that will do."""
    needed = required(prices[0].cost, doubt)
    return [word] if Evidence.WORD in needed else looks.gathered(needed, prices)


def missing_word(lack: str = "", denial: Hold | None = None, about: str = "for this step") -> Requirement:
    """`lack` says why the user's words so far do not count."""
    lack = f"a reviewer denied it in {denial.id}" if denial else lack or "nobody asked for it"
    return Requirement(Evidence.WORD, False, f"the user's word {about}", lack)


def objection_of(
    scene: Scene,
    check: str,
    act: str,
    prices: Sequence[Price],
    stance: Stance,
    loss: str,
    needs: Sequence[Requirement],
    *,
    advice: str = "",
    denial: Hold | None = None,
) -> Objection:
    stake = stake_of(prices, check, scene.command)
    return Objection(check, Level.HOLD, act, tuple(prices), stake, stance, loss, tuple(needs), advice, denial)
