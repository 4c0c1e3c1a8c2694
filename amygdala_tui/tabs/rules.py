"""The Rules tab: proposed loosenings, the changes in force, each check's record, and the judge."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.rule import CheckRecord, Proposal, ProposalState
from amygdala_core.review import JudgeStatus
from amygdala_tui.keys import bindings
from amygdala_tui.phrases import line, stack
from amygdala_tui.screens.dialog import Confirm, Reader
from amygdala_tui.screens.rules import Approve, ChooseMode
from amygdala_tui.tabs import rule_view
from amygdala_tui.tabs.base import Tab
from amygdala_tui.text import counted
from amygdala_tui.themes import MUTED
from amygdala_tui.widgets.row_list import Cells, Row
from amygdala_tui.widgets.sheet import Field

Entry = Proposal | CheckRecord | JudgeStatus

_SECTIONS = ("", "Loosened", "Tightened", "Instructions", "Judge", "Checks", "Not understood", "Ended")


class RulesTab(Tab[Entry]):
    BINDINGS: ClassVar[list[BindingType]] = bindings("rules")

    SCOPE = "rules"
    LIST_TITLE = "Proposed"
    FACETS = ("kind", "status", "project", "family")

    _open = 0
    _checks: Sequence[CheckRecord] = ()

    def load(self) -> list[Row[Entry]]:
        self.review.rules.catch_up()
        proposals = sorted(self.review.rules.proposals(), key=lambda each: -(each.decided_at or each.created_at))
        if self.display or not self._checks:  # every step may change a record, and the bar shows none of them
            self._checks = self.review.rules.checks()
        rows = [*map(_proposal_row, proposals), *map(_check_row, self._checks)]
        with suppress(AmygdalaError):  # broken settings are reported where they are read
            judge = self.review.judge_status()
            rows.append(Row("judge", judge, "Judge", f"judge {judge.model}".casefold(), _facets("judge", judge.state)))
        self._open = sum(map(self.urgent, proposals))
        return sorted(rows, key=lambda row: _SECTIONS.index(row.section))

    def cells(self, row: Row[Entry]) -> Cells:
        if isinstance(row.item, Proposal):
            return rule_view.proposal_cells(row.item, self.review.clock(), self.review.reviewer)
        if isinstance(row.item, CheckRecord):
            return rule_view.check_cells(row.item)
        return rule_view.judge_cells(row.item)

    def detail(self, item: Entry, *, whole: bool = False) -> tuple[str, list[Field]]:
        now = self.review.clock()
        if isinstance(item, Proposal):
            return rule_view.title(item), rule_view.proposal_detail(item, now, self.review.reviewer, whole=whole)
        if isinstance(item, CheckRecord):
            return item.name, rule_view.check_detail(item)
        return "The judge", rule_view.judge_detail(item, now)

    def idle(self) -> list[Field]:
        if self._open:
            advice = line(f"Press {self.keymap['list.first']} for the first.", MUTED)
            return [Field("", stack(line(f"{counted(self._open, 'proposal')} to decide.", "bold"), advice))]
        how = (
            "The guard tightens its own rules, and only you can loosen one. It proposes that after three releases "
            f"of one kind of step, or when you press {self.keymap['held.stop_asking']} on a hold."
        )
        return [
            Field("", stack(line("No proposal is waiting for you.", "bold"), line(how, MUTED))),
            Field("", line(f"Press {self.keymap['list.down']} to look at the rules and each check's record.", MUTED)),
        ]

    def badge(self) -> Content:
        return line(str(self._open), "bold $accent") if self._open else Content()

    def hints(self) -> list[str]:
        item = self.current
        if isinstance(item, CheckRecord):
            return ["rules.mode", "list.filter"]
        if not isinstance(item, Proposal):
            return ["list.filter", "app.palette"]
        lead = {ProposalState.PROPOSED: ["rules.approve", "rules.reject"], ProposalState.ACTIVE: ["rules.revert"]}
        return [*lead.get(item.state, []), *["rules.open_link"] * bool(_holds(item)), "list.full_view", "list.filter"]

    def clipping(self, item: Entry) -> tuple[str, str]:
        if isinstance(item, Proposal):
            return "the diff", item.diff
        return "the name", item.name if isinstance(item, CheckRecord) else item.model or "built-in judge"

    def urgent(self, item: Entry) -> bool:
        return isinstance(item, Proposal) and item.state is ProposalState.PROPOSED

    def on_mount(self) -> None:
        self.pane.box.placeholder = "words, kind:check, status:shadow"

    def on_show(self) -> None:
        self.reload()

    async def action_full_view(self) -> None:
        if (item := self.current) is not None:
            await self.app.push_screen(Reader(self.keymap, *self.detail(item, whole=True), classes="full"))

    async def action_approve(self) -> None:
        if proposal := self._proposal(ProposalState.PROPOSED):
            dialog = Approve(self.keymap, proposal, self.review.clock(), lambda: self.review.rules.approve(proposal.id))
            await self.ask(dialog, lambda: self._approved(proposal))

    def action_reject(self) -> None:
        if proposal := self._proposal(ProposalState.PROPOSED):
            said = f"Rejected {proposal.id}. The rules stay as they are."
            self.perform(lambda: self.review.rules.reject(proposal.id), lambda: self._ended(said))

    async def action_revert(self) -> None:
        if proposal := self._proposal(ProposalState.ACTIVE):
            title, fields = f"Revert {rule_view.title(proposal)}", rule_view.reversal(proposal)
            dialog = Confirm(self.keymap, title, fields, "revert", lambda: self.review.rules.revert(proposal.id))
            await self.ask(dialog, lambda: self._ended(f"Reverted {proposal.id}."))

    async def action_mode(self) -> None:
        check = self.current
        if not isinstance(check, CheckRecord):
            self.say("Only a check has a mode. They are listed under Checks.", trouble=True)
            return
        dialog = ChooseMode(self.keymap, check, lambda mode: self.review.rules.propose_mode(check.name, mode))
        await self.ask(dialog, lambda: self._mode_chosen(dialog.made))

    def action_open_link(self) -> None:
        item = self.current
        if isinstance(item, Proposal) and (holds := _holds(item)):
            self.post_message(self.Jump("held", holds[-1], holds[-1]))
        elif item is not None:
            self.say("No hold is behind this.", trouble=True)

    def _proposal(self, state: ProposalState) -> Proposal | None:
        """The current one, if the action applies to it. If not, says what does."""
        item = self.current
        if isinstance(item, Proposal):
            if item.state is state:
                return item
            way = {
                ProposalState.PROPOSED: f" Press {self.keymap['rules.reject']} to reject it.",
                ProposalState.ACTIVE: f" Press {self.keymap['rules.revert']} to revert it.",
            }.get(item.state, "")
            self.say(f"{item.id} is {rule_view.outcome(item, self.review.reviewer)}.{way}", trouble=True)
        elif isinstance(item, CheckRecord):
            self.say(f"This is a check. Press {self.keymap['rules.mode']} to change its mode.", trouble=True)
        return None

    def _approved(self, proposal: Proposal) -> None:
        """A rule applies to the next attempt. A call that already waits still needs a release."""
        rest = ""
        with suppress(AmygdalaError):
            if (holds := _holds(proposal)) and self.review.hold(holds[-1]).waiting_until:
                rest = f" {holds[-1]} still waits for a release: press {self.keymap['rules.open_link']}."
        self.say(f"Approved {proposal.id}.{rest}")

    def _ended(self, message: str) -> None:
        """The row moves to the end of the list. The cursor does not go along, nor on to another proposal."""
        self.say(message)
        self.select(None)
        self.rows.scroll_home(animate=False)

    def _mode_chosen(self, change: Proposal | None) -> None:
        if change and change.state is ProposalState.PROPOSED:
            self.expect(change.id)
        elif change:
            self.say(f"{change.rule.check} is now {change.rule.mode}.")


def _holds(proposal: Proposal) -> list[str]:
    return re.findall(r"\bhold-\d+", proposal.cause)


def _facets(kind: str, status: str, *, project: str = "", family: str = "") -> dict[str, str]:
    return {"kind": kind, "status": status, "project": project, "family": family}


def _proposal_row(proposal: Proposal) -> Row[Entry]:
    in_force = "Loosened" if proposal.loosens else "Tightened"
    in_force = "Instructions" if proposal.rule.source else in_force
    sections = {ProposalState.PROPOSED: "", ProposalState.ACTIVE: in_force, ProposalState.UNREAD: "Not understood"}
    section = sections.get(proposal.state, "Ended")
    project = rule_view.project(proposal)
    text = " ".join([proposal.id, project, proposal.title, proposal.cause, proposal.rule.check, proposal.rule.action])
    kind = "loosening" if proposal.loosens else "tightening"
    facets = _facets(kind, proposal.state, project=project)
    return Row(proposal.id, proposal, section, text.casefold(), facets)


def _check_row(check: CheckRecord) -> Row[Entry]:
    facets = _facets("check", check.mode, family=check.family)
    return Row(f"check:{check.name}", check, "Checks", f"{check.name} {check.family}".casefold(), facets)
