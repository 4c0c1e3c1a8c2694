"""A reviewer's view of every project, and their decisions on holds."""

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from amygdala_core.config.agent_layouts import resume_command
from amygdala_core.config.redaction import knowing, redact
from amygdala_core.config.settings import user_settings
from amygdala_core.journal.copies import Copy
from amygdala_core.journal.learning.answers import Health, JudgeStatus
from amygdala_core.journal.learning.qualifications import Score
from amygdala_core.journal.verdicts.presence import present, touch
from amygdala_core.model.cached import cached_property
from amygdala_core.model.effect import Cost
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import PENDING, Hold, HoldState
from amygdala_core.review.context import Context
from amygdala_core.review.incidents import IncidentReview

if TYPE_CHECKING:
    from amygdala_core.guard.guard import Guard
    from amygdala_core.guard.holds.incidents import Incidents
    from amygdala_core.learning.second_reader.labelling import Reread
    from amygdala_core.model.verdict import Verdict
    from amygdala_core.review.activity import Activity
    from amygdala_core.review.receipts import ReceiptReview
    from amygdala_core.review.rules import RuleReview
    from amygdala_core.review.statuses import StatusReview
    from amygdala_core.review.turns import Turns, TurnUndo
    from amygdala_core.review.undo import Undo, Undone


class Review(Context):
    """What lists or shows writes nothing. `catch_up`, here and in the parts, records what time has changed."""

    _judge_trouble = ""

    @cached_property
    def incidents(self) -> IncidentReview:
        return IncidentReview(self)

    @cached_property
    def rules(self) -> "RuleReview":
        from amygdala_core.review.rules import RuleReview

        return RuleReview(self)

    @cached_property
    def activity(self) -> "Activity":
        from amygdala_core.review.activity import Activity

        return Activity(self)

    @cached_property
    def receipts(self) -> "ReceiptReview":
        from amygdala_core.review.receipts import ReceiptReview

        return ReceiptReview(self)

    @cached_property
    def statuses(self) -> "StatusReview":
        from amygdala_core.review.statuses import StatusReview

        return StatusReview(self)

    @cached_property
    def turns(self) -> "Turns":
        from amygdala_core.review.turns import Turns

        return Turns(self)

    @contextmanager
    def presence(self) -> Iterator[None]:
        """Inside it, a hold that needs a person's word keeps the agent's call waiting."""
        with ExitStack() as stack:
            try:
                stack.enter_context(present(self.home))
            except OSError as error:
                self.warn(f"agents will not wait for you: {self.home.state}: {error.strerror}")
            if self.members:
                stack.enter_context(self.members.following())
                self._keep_in_step(stack)
            yield

    def _keep_in_step(self, stack: ExitStack) -> None:
        """What is decided here must reach the team even if no resident process runs."""
        from amygdala_core.team.link import Link
        from amygdala_core.team.membership import Membership
        from amygdala_core.team.sync import reports_otherwise

        with suppress(AmygdalaError):  # a broken journal is reported where it is read
            if (member := Membership.find(self.home)) and not reports_otherwise(self.journal, member):
                stack.enter_context(closing(Link(self.home))).attend(self.env)

    def touch(self) -> None:
        """The person is at the app, so what has arrived until now needs no notice."""
        touch(self.home)
        if self.members:
            self.members.touch()

    @cached_property
    def left(self) -> float | None:
        """When the app was last open, before this review first asked."""
        with suppress(OSError):
            return self._last_visit.stat().st_mtime
        return None

    def note_visit(self) -> None:
        with suppress(OSError):  # `presence` has warned of a folder that cannot be written
            self._last_visit.touch()
            os.utime(self._last_visit, (self.clock(),) * 2)

    @property
    def _last_visit(self) -> Path:
        return self.home.state / "last-visit"

    def revision(self) -> Hashable:
        """Cheap, and different after any change to the journal, a ledger or the team's inbox."""
        ledgers = tuple(each.version for each in self.incidents.ledgers())
        return self.journal_revision(), ledgers, self.members and self.members.revision()

    def warnings(self) -> list[str]:
        """Each once."""
        found = []
        with suppress(IndexError):  # one at a time, since another thread may be adding to them
            while True:
                found.append(self._warnings.popleft())
        with suppress(AmygdalaError):  # broken settings and a broken journal are reported where they are read
            cause = self.judge_status().cause
            if cause and cause != self._judge_trouble:
                found.append(f"the remote judge is failing: {cause}. The checks in code still apply")
            self._judge_trouble = cause
        return list(dict.fromkeys(found))

    def judge_status(self) -> JudgeStatus:
        """As the last request left it. This sends none."""
        return Health(self.journal).status(user_settings(self.home).judge, self.clock())

    def guard_live(self) -> bool:
        from amygdala_core import service

        return service.status(self.home).running

    def last_event(self) -> float | None:
        return self.journal.conversations.last_seen()

    def check(self, command: str, request: str = "") -> "Verdict":
        """What the guard would say in this folder, in a new conversation. Nothing runs and nothing is recorded."""
        return self.guard().check(command, str(self.cwd), self.env, request)

    def guard(self) -> "Guard":
        """One in this process and on this review's clock, for events that no agent sends."""
        from amygdala_core.guard.guard import Guard

        return Guard(self.home, clock=self.clock)

    def catch_up(self) -> None:
        """Lets overdue holds lapse, and brings their incidents up to date."""
        from amygdala_core.guard.holds.lifecycle import lapse

        self._hold_incidents.follow(*lapse(self.journal, self.clock()))
        self._hold_incidents.heal(None)

    def holds(self) -> list[Hold]:
        """Those that wait for someone: waiting agents first, then by cost and age, and unused releases last."""
        live = [hold for state in PENDING for hold in self.journal.holds.in_state(state)]
        live += [hold for hold in self._members_holds() if hold.state in PENDING]
        return sorted(
            live, key=lambda h: (h.state is HoldState.RELEASED, h.waiting_until is None, -h.case.cost, h.opened_at)
        )

    def saw(self, *holds: Hold) -> None:
        """A person has these before their eyes, which starts the day after which they lapse."""
        with suppress(AmygdalaError):  # they then only wait longer
            self.journal.holds.mark_seen([hold for hold in holds if not hold.machine], self.clock())

    def decided(self, limit: int = 50) -> list[Hold]:
        found = self.journal.holds.decided(limit) + [h for h in self._members_holds() if h.state not in PENDING]
        return sorted(found, key=lambda hold: -(hold.decided_at or hold.opened_at))[:limit]

    def hold(self, id: str) -> Hold:
        return self.team.hold(id) if "@" in id else self.journal.holds.get(id)

    def resume_command(self, hold: Hold) -> str:
        """Opens the hold's conversation again. Empty if its agent has no such command, or is elsewhere."""
        found = None if hold.machine else self.journal.holds.whereabouts(hold)
        return resume_command(*found) if found else ""

    def release(self, id: str, *, revision: int | None = None, conversation: bool = False) -> Hold:
        """Also takes back a denial."""
        hold = self._undecided(id, revision, HoldState.OPEN, HoldState.DENIED)
        if conversation and hold.case.cost is Cost.SEVERE:
            raise AmygdalaError("invalid_arg", f"{hold.id} is severe, so it can only be released once")
        return self._decide(hold, HoldState.RELEASED, "", conversation)

    def deny(self, id: str, reason: str, *, revision: int | None = None) -> Hold:
        """Also takes back a release that was not used."""
        hold = self._undecided(id, revision, HoldState.OPEN, HoldState.RELEASED)
        reason = self._redacted(hold, reason)
        return self._decide(hold, HoldState.DENIED, _required(reason, "a denial needs a reason for the agent"), False)

    def ask(self, id: str, question: str, *, revision: int | None = None) -> Hold:
        """Ends the agent's wait with the question, and leaves the hold open."""
        hold = self._undecided(id, revision, HoldState.OPEN)
        question = _required(self._redacted(hold, question), "say what evidence you want")
        if hold.machine:
            return self.team.decide(hold, "ask", question)
        self.journal.holds.ask(hold, question, self.reviewer, self.clock())
        with suppress(AmygdalaError):
            self.comment(id, f"asked for evidence: {question}")
        return self.hold(id)

    def will_wake(self, hold: Hold) -> bool:
        """Whether a decision now would wake its agent, whose turn has ended."""
        from amygdala_core.service import will_wake

        found = None if hold.machine else self.journal.holds.whereabouts(hold)
        return found is not None and will_wake(self.home, *found[:2])

    def comment(self, id: str, text: str) -> None:
        hold = self.hold(id)
        if not hold.incident:
            raise AmygdalaError(
                "not_found", f"{hold.id} has no incident to comment on: its ledger could not be written"
            )
        if hold.machine:
            self.team.decide(hold, "comment", self._redacted(hold, text))
        else:
            self.incidents.add_note(Path(hold.ledger), hold.incident, self._redacted(hold, text))

    def vote(self, id: str, vote: str) -> Hold:
        """`useful` or `false_alarm`."""
        from amygdala_core.learning.outcomes import vote_hold

        if "@" in id:
            return self.team.decide(self.hold(id), "vote", vote)
        vote_hold(self.journal, id, vote, self.reviewer, self.clock())
        self.learn()
        return self.hold(id)

    def copies(self, *, here: bool = False) -> list[Copy]:
        """The safety copies of losses that happened, newest first: of every project, or only of this folder's."""
        return self._undo.copies(self.cwd if here else None)

    def copy_of_step(self, step: int) -> Copy | None:
        return self.journal.copies.of_step(step)

    def undoable_holds(self) -> frozenset[str]:
        return frozenset(self.journal.copies.undoable_holds())

    def undoable(self, id: str = "") -> Copy:
        """The copy that `undo` would restore. The error says why there is none."""
        return self._undo.find(id, self.cwd)

    def undo(self, id: str = "") -> "Undone":
        """Takes a copy's or a hold's id. With none, the latest loss in this folder's project."""
        undone = self._undo.undo(id, self.cwd, self.reviewer)
        if undone.copy.undone_at:
            self._tell_undone(undone.copy, f"undone from {undone.copy.id}")
        self.learn()
        return undone

    def undo_turn(self, plan: "TurnUndo") -> "TurnUndo":
        """Also settles the turn's losses. They tighten no rule, since nobody picked out their steps."""
        from amygdala_core.journal.learning.rules import Rules

        undone, turn = self.turns.undo(plan), plan.turn
        changes = self.journal.changes.of_turn(turn.conversation, turn.number or 0)
        for copy in self._undo.restored_among({each.step for each in changes}):
            with self.journal.transaction():
                Rules(self.journal).add_lesson(copy.id)
                self.journal.copies.mark_undone(copy, self.reviewer, self.clock())
            self._tell_undone(copy, f"taken back with turn {turn.number}")
        return undone

    def _tell_undone(self, copy: Copy, note: str) -> None:
        for hold in copy.holds:
            with suppress(AmygdalaError):
                self.comment(hold, note)
        with suppress(AmygdalaError):
            self.incidents.note_undo(copy, note)

    def judge_scores(self) -> list[Score]:
        """Those of the judge's last examination. A pass is void for another model or another wording."""
        from amygdala_core.learning.changes import Changes
        from amygdala_core.learning.examination import standing

        return standing(Changes(self.journal, self.home, self.clock))

    def qualify_judge(self, progress: Callable[[int, int], None]) -> list[Score]:
        from amygdala_core.learning.changes import Changes
        from amygdala_core.learning.examination import qualify

        return qualify(Changes(self.journal, self.home, self.clock), self.env, progress)

    def reread(self, limit: int) -> "Reread":
        """Has the second reader label at most `limit` flags."""
        from amygdala_core.learning.changes import Changes
        from amygdala_core.learning.second_reader.labelling import reread

        return reread(Changes(self.journal, self.home, self.clock), self.env, limit)

    @cached_property
    def _hold_incidents(self) -> "Incidents":
        from amygdala_core.guard.holds.incidents import Incidents

        return Incidents(self.journal, self.clock)

    @cached_property
    def _undo(self) -> "Undo":
        from amygdala_core.review.undo import Undo

        return Undo(self.home, self.journal, self.env, self.clock)

    def _members_holds(self) -> list[Hold]:
        return self.members.holds() if self.members else []

    def _undecided(self, id: str, revision: int | None, *states: HoldState) -> Hold:
        self.catch_up()
        hold = self.hold(id)
        if hold.state is HoldState.REFUSED:
            raise AmygdalaError("invalid_transition", f"{hold.id} was refused by a hard rule, which nobody can lift")
        if hold.state not in states:
            raise _conflict(hold)
        if self.members and hold.state is not HoldState.OPEN and revision != hold.revision:
            own = (self.members.name,) if hold.machine else (self.members.name, self.reviewer)
            if hold.decided_by not in own:  # the first reviewer wins, unless the second has seen their decision
                way = f"to overrule that, read it again in the app, or give --revision {hold.revision}"
                raise AmygdalaError("conflict", f"{_conflict(hold)}; {way}")
        if revision not in (None, hold.revision):
            raise AmygdalaError("conflict", f"{hold.id} has changed since it was shown; read it again")
        return hold

    def _redacted(self, hold: Hold, text: str) -> str:
        from amygdala_core.guard.facts.secrets.own import own_secrets

        with knowing(own_secrets(str(self.cwd) if hold.machine else hold.case.cwd, self.env)):
            return redact(text)

    def _decide(self, hold: Hold, state: HoldState, reason: str, conversation: bool) -> Hold:
        if hold.machine:
            what = "release" if state is HoldState.RELEASED else "deny"
            return self.team.decide(hold, what, reason, conversation=conversation)
        holds, at = self.journal.holds, self.clock()
        decided = holds.decide(hold, state, self.reviewer, at, reason=reason, for_conversation=conversation)
        if decided is None:
            raise _conflict(self.hold(hold.id))
        self._hold_incidents.follow(decided)
        self.learn()
        return decided


def _conflict(hold: Hold) -> AmygdalaError:
    what = {
        HoldState.OPEN: "has changed since it was shown; read it again",
        HoldState.DENIED: f"was already denied by {hold.decided_by}",
        HoldState.LAPSED: f"has lapsed: {hold.reason}",
    }.get(hold.state, f"was already released by {hold.decided_by}")
    return AmygdalaError("conflict", f"{hold.id} {what}")


def _required(text: str, message: str) -> str:
    if not text.strip():
        raise AmygdalaError("invalid_arg", message)
    return text.strip()
