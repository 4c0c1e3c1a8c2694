"""The Held tab: holds from every project, and the decisions on them."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content
from textual.message import Message

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import PENDING, Hold, HoldState
from amygdala_tui.keys import bindings
from amygdala_tui.phrases import line, stack
from amygdala_tui.screens.dialog import Prompt
from amygdala_tui.screens.release import Release
from amygdala_tui.tabs import hold_view
from amygdala_tui.tabs.base import Tab
from amygdala_tui.text import folder_name
from amygdala_tui.themes import KEY, MUTED
from amygdala_tui.widgets.row_list import Cells, Row
from amygdala_tui.widgets.sheet import Field

HOW_TO_GUARD = Field("", stack(line("To guard an agent", MUTED), line("  amygdala install", KEY)))

_AFTERTHOUGHTS = ("held.false_alarm", "held.stop_asking", "held.comment", "list.full_view")


class HeldTab(Tab[Hold]):
    BINDINGS: ClassVar[list[BindingType]] = bindings("held")

    SCOPE = "held"
    LIST_TITLE = "Waiting"
    FACETS = ("severity", "cost", "project", "agent", "status", "branch", "machine")

    @dataclass
    class Made(Message):
        """The reviewer has made a row of another tab, which may not have loaded it yet."""

        scope: str
        key: str

    _undoable: frozenset[str] = frozenset()
    _resume: Mapping[str, str] = {}  # for each unused release
    _recalled = ""  # a link led to it, so it is listed however long ago it was decided

    @property
    def undecided(self) -> int:
        return sum(self.urgent(row.item) for row in self.everything)

    def load(self) -> list[Row[Hold]]:
        self.review.catch_up()
        pending = self.review.holds()
        self._undoable = self.review.undoable_holds()
        self._resume = {each.id: self.review.resume_command(each) for each in pending if not self.urgent(each)}
        holds = {hold.id: hold for hold in [*pending, *self.review.decided()]}  # one may be decided between the reads
        if self._recalled and self._recalled not in holds:
            with suppress(AmygdalaError):
                holds[self._recalled] = self.review.hold(self._recalled)
        return sorted(map(_row, holds.values()), key=lambda row: bool(row.section))

    async def recall(self, key: str) -> bool:
        self._recalled = key
        return await super().recall(key)

    def cells(self, row: Row[Hold]) -> Cells:
        return hold_view.cells(row.item, self.review.clock(), self.review.reviewer)

    def detail(self, item: Hold) -> tuple[str, list[Field]]:
        resume = self._resume.get(item.id, "")
        return hold_view.title(item), hold_view.detail(item, self.review.clock(), self.review.reviewer, resume)

    def idle(self) -> list[Field]:
        calm = line("Leave this open: when an agent needs your word, it waits here and the terminal rings.", MUTED)
        fields = [Field("", stack(line("Nothing is waiting for you.", "bold"), calm))]
        if self.everything:
            return [*fields, Field("", line(f"Press {self.keymap['list.down']} to look at what was decided.", MUTED))]
        return [
            *fields,
            HOW_TO_GUARD,
            Field("", stack(line("To see it work first", MUTED), line("  amygdala demo", KEY))),
        ]

    def badge(self) -> Content:
        return line(str(self.undecided), "bold $warning") if self.undecided else Content()

    def hints(self) -> list[str]:
        hold = self.current
        if hold is None:
            return ["app.incidents", "list.filter", "app.palette"]
        return [each for each in self._actions(hold) if not (hold.machine and each == "held.stop_asking")]

    def _actions(self, hold: Hold) -> list[str]:
        if hold.state is HoldState.OPEN:
            return ["held.release", "held.deny", "held.ask", *_AFTERTHOUGHTS]
        lead = ["list.copy"] if hold.state is HoldState.RELEASED else []
        lead += ["held.undo"] if hold.id in self._undoable else []
        lead += ["held.stop_asking"] if hold.state in (HoldState.RELEASED, HoldState.REDEEMED) else []
        return [*lead, "held.false_alarm", "held.useful", "held.comment", "held.open_link", "list.full_view"]

    def clipping(self, item: Hold) -> tuple[str, str]:
        if item.state is HoldState.RELEASED:
            return "the line for the agent", item.retry_line
        return "the command", item.case.command

    def urgent(self, item: Hold) -> bool:
        return item.state is HoldState.OPEN

    def touched(self) -> None:
        """An app that stands open has no reader, so a hold is seen only once a key is pressed while it shows."""
        if self.display and (hold := self.current) and hold.state is HoldState.OPEN:
            self.run_worker(asyncio.to_thread(self.review.saw, hold))

    async def action_release(self) -> None:
        if hold := self._undecided(or_else=HoldState.DENIED):

            def release(conversation: bool) -> None:
                self.review.release(hold.id, revision=hold.revision, conversation=conversation)

            await self.ask(Release(self.keymap, hold, release), lambda: self._released(hold))

    async def action_deny(self) -> None:
        if hold := self._undecided(or_else=HoldState.RELEASED):
            await self._prompt(
                hold,
                "Deny",
                lambda reason: self.review.deny(hold.id, reason, revision=hold.revision),
                lambda: self._decided(hold, f"Denied {hold.id}. {hold.caveat}".rstrip()),
                placeholder="Why not? The agent reads this.",
                missing="Give a reason, so that the agent knows what to do instead.",
            )

    async def action_ask(self) -> None:
        if hold := self._undecided():
            await self._prompt(
                hold,
                "Ask about",
                lambda question: self.review.ask(hold.id, question, revision=hold.revision),
                lambda: self.say(f"Asked. {hold.id} stays open."),
                placeholder="What should the agent show first?",
                missing="Say what the agent should show.",
            )

    async def action_comment(self) -> None:
        if hold := self.current:
            await self._prompt(
                hold,
                "Comment on",
                lambda text: self.review.comment(hold.id, text),
                lambda: self.say(f"Noted on the incident of {hold.id}."),
                placeholder="A note on its incident. The agent does not read it.",
                missing="The comment is empty.",
            )

    async def action_undo(self) -> None:
        if (hold := self.current) and self.is_here(hold.machine, "Its safety copy"):
            await self.offer_undo(lambda: self.review.undoable(hold.id))

    def action_false_alarm(self) -> None:
        if hold := self.current:
            still = " It is still held." if hold.state is HoldState.OPEN else ""
            message = f"Voted {hold.id} a false alarm.{still}"
            self.perform(lambda: self.review.vote(hold.id, "false_alarm"), lambda: self.say(message))

    def action_useful(self) -> None:
        if hold := self.current:
            self.perform(lambda: self.review.vote(hold.id, "useful"), lambda: self.say(f"Voted {hold.id} useful."))

    def action_stop_asking(self) -> None:
        if (hold := self.current) and self.is_here(hold.machine, "A rule for it"):
            made: list[str] = []
            self.perform(
                lambda: made.append(self.review.rules.stop_asking(hold.id).id),
                lambda: self.post_message(self.Made("rules", made[0])),
            )

    def action_open_link(self) -> None:
        if (hold := self.current) and hold.incident:
            self.post_message(self.Jump("incidents", f"{hold.ledger}#{hold.incident}", hold.incident))
        elif hold:
            self.say(f"{hold.id} has no incident.", trouble=True)

    async def _prompt(
        self,
        hold: Hold,
        title: str,
        work: Callable[[str], object],
        then: Callable[[], object],
        *,
        placeholder: str,
        missing: str,
    ) -> None:
        heading, verb = f"{title} {hold_view.title(hold)}", title.split()[0].lower()
        fields = hold_view.reminder(hold)
        await self.ask(
            Prompt(self.keymap, heading, fields, work, verb=verb, placeholder=placeholder, missing=missing), then
        )

    def _undecided(self, *, or_else: HoldState | None = None) -> Hold | None:
        """`or_else` is the decision that the action may take back."""
        hold = self.current
        if hold is None or hold.state in (HoldState.OPEN, or_else):
            return hold
        way = f" Press {self.keymap['list.first']} for the first that waits." if self.undecided else ""
        self.say(f"{hold.id} is already decided: {hold_view.outcome(hold, self.review.reviewer)}.{way}", trouble=True)
        return None

    def _released(self, hold: Hold) -> None:
        latest = next((row.item for row in self.everything if row.key == hold.id), hold)
        now = self.review.clock()
        if hold_view.waiting(hold, now) and (latest.state is not HoldState.OPEN or hold_view.waiting(latest, now)):
            self._decided(hold, f"Released {hold.id}. The agent goes on.")
        else:  # the cursor stays, because the detail now has the line to paste
            self.say(f"Released {hold.id}. Press {self.keymap['list.copy']} to copy a line for the agent.")

    def _decided(self, hold: Hold, message: str) -> None:
        self.say(message)
        self.select(next((row.key for row in self.rows.rows if self.urgent(row.item) and row.key != hold.id), None))


def _row(hold: Hold) -> Row[Hold]:
    case, project = hold.case, folder_name(hold.project)
    text = " ".join([hold.id, project, hold.agent, case.command, case.loss, case.quote, case.task, case.branch])
    facets = {
        "severity": str(case.cost),
        "cost": str(case.cost),
        "project": project,
        "agent": hold.agent,
        "status": "released" if hold.state in (HoldState.REDEEMED, HoldState.PROVEN) else hold.state.value,
        "branch": case.branch,
        "machine": hold.machine,
    }
    return Row(hold.id, hold, "" if hold.state in PENDING else "Decided", text.casefold(), facets)
