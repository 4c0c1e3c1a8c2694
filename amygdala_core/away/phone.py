"""Holds on a phone: the message with its buttons, and what a pressed button decides."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from amygdala_core.away.notices import Notice, merged, printable
from amygdala_core.away.ntfy import BODY_BYTES, LOUD, SILENT, USUAL, Ntfy
from amygdala_core.journal import Journal
from amygdala_core.journal.verdicts.buttons import Buttons
from amygdala_core.model.effect import Cost
from amygdala_core.model.hold import Hold, HoldState

_log = logging.getLogger(__name__)
REVIEWER = "ntfy"
OPEN_TO_ALL = "Anyone who knows the topic's name can read it and answer."
_LABELS = {HoldState.RELEASED: "Release", HoldState.DENIED: "Deny"}
_DENIAL = "The user denied it from their phone"
_WITH_BUTTONS = 5  # holds of one burst
_REMARKS_BYTES = 300


@dataclass(frozen=True)
class Phone:
    """`catch_up` lets overdue holds lapse, and `decided` hears of each decision."""

    server: Ntfy
    journal: Journal
    clock: Callable[[], float]
    catch_up: Callable[[], None]
    decided: Callable[[Hold], None]

    def send(self, notices: list[Notice]) -> None:
        """Takes each from the list once it is sent. A hold needs a message for its buttons, but a burst rings once."""
        held = [each for each in notices if each.event == "held"][:_WITH_BUTTONS]
        for notice in held:
            self._offer(notice, LOUD if notice is held[0] else SILENT)
            notices.remove(notice)
        if notices:
            rest = merged(notices)
            self.server.publish(rest.title, rest.body, SILENT if held else USUAL)
            notices.clear()

    def answer(self, secret: str) -> None:
        """Anything but a live button's secret does nothing."""
        if not (button := Buttons(self.journal).take(secret, self.clock())):
            return
        self.catch_up()
        hold, decided = self.journal.holds.get(button.hold), None
        if hold.revision == button.revision and button.answer in self._choices(hold):
            reason = _DENIAL if button.answer is HoldState.DENIED else ""
            decided = self.journal.holds.decide(hold, button.answer, REVIEWER, self.clock(), reason=reason)
        if decided:
            self.decided(decided)
            self.server.publish(
                f"{hold.id} is {decided.state}", f"Your answer was taken. {decided.caveat}".rstrip(), SILENT
            )
        else:
            self.server.publish(f"Your answer to {hold.id} did nothing", f"It is {hold.state}.", USUAL)

    def _offer(self, notice: Notice, priority: int) -> None:
        assert notice.hold
        hold, settings = self.journal.holds.get(notice.hold.id), self.server.settings
        choices, remarks = self._choices(hold), []
        if not choices:
            return
        if not _fits(hold):
            remarks.append("It is too long to show whole, so release it at the desk.")
        elif HoldState.RELEASED not in choices:
            remarks.append("It is severe, so release it at the desk.")
        if self.server.open_to_all():
            _log.warning("ntfy: %s", OPEN_TO_ALL)
            remarks.append(OPEN_TO_ALL)
        if self.server.token and not self.server.takes_answers():
            choices, remarks = (), ["The server takes no answers. Run `amygdala doctor`."]
        secrets = Buttons(self.journal).make(hold, choices, self.clock(), 60 * settings.answer_minutes)
        buttons = {_LABELS[answer]: secret for answer, secret in secrets.items()}
        self.server.publish(notice.title, "\n".join([*remarks, _shown(hold)]), priority, buttons)

    def _choices(self, hold: Hold) -> Sequence[HoldState]:
        if hold.state is not HoldState.OPEN:
            return ()
        releasable = _fits(hold) and (hold.case.cost < Cost.SEVERE or self.server.settings.release_severe)
        return (HoldState.RELEASED, HoldState.DENIED) if releasable else (HoldState.DENIED,)


def _shown(hold: Hold) -> str:
    """The journal has the case redacted. The command is last, so that its lines cannot pass for ours."""
    case = hold.case
    files = ", ".join(case.files) + (f" and {case.more_files} more" if case.more_files else "")
    parts = {"At stake": case.loss, "Files": files, "Afterwards": case.recovery, "Message": case.message}
    lines = [
        f"{hold.id}, {hold.agent}, {case.cost!s} cost",
        *(f"{name}: {text}" for name, text in parts.items() if text),
        *(f"$ {line}" for line in case.command.split("\n")),
    ]
    return "\n".join(map(printable, lines))


def _fits(hold: Hold) -> bool:
    return len(_shown(hold).encode()) <= BODY_BYTES - _REMARKS_BYTES
