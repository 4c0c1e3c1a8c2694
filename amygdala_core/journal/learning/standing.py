"""What the user said "from now on". It is kept among the proposals, so that it is listed and dropped like them."""

from dataclasses import dataclass

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.learning.rules import Rules, proposal_number
from amygdala_core.journal.memory.memo import Memo, Occasion
from amygdala_core.model.rule import Proposal, ProposalState, Rehearsal, Rule, RuleKind
from amygdala_core.world.repository import main_worktree

_QUOTE = 2_000
_AUTHOR = "the user"


class StandingWords(Rules):
    def of(self, project: str) -> list[Proposal]:
        """Said in any worktree of its repository."""
        said_there = "id IN (SELECT proposal FROM standing WHERE project = ?)"
        return self._select(f"state = 'active' AND {said_there}", main_worktree(project))

    def drop(self, project: str, quote: str, who: str, at: float) -> None:
        for each in self.of(project):
            if each.rule.wording.endswith(quote):
                self.move(each, ProposalState.REVERTED, who, at)


@dataclass(frozen=True)
class Stands(Memo):
    quote: str
    turn: int
    waiver: bool  # it can only lift an earlier sentence, so it is kept only where there is one

    def write(self, to: Occasion) -> None:
        table, quote = StandingWords(to.db), excerpt(self.quote, _QUOTE)
        project = main_worktree(to.project)
        said = {"project": project, "conversation": to.conversation.id, "turn": self.turn, "quote": quote}
        known = "SELECT 1 FROM standing WHERE (project, conversation, turn, quote) = (?, ?, ?, ?)"
        active = table.of(to.project)
        if (self.waiver and not active) or to.db.row(known, *said.values()):
            return
        entry = next((each for each in active if each.rule.wording == quote), None)
        if entry is None:
            rule, title = Rule(RuleKind.SAID, project, wording=quote), " ".join(quote.split())
            cause = f"said in conversation {to.conversation.id}, prompt {self.turn}"
            diff, state = "+ begin each conversation in the project with these words", ProposalState.PROPOSED
            entry = table.add(Proposal("", rule, self.waiver, state, title, cause, diff, Rehearsal(), _AUTHOR, to.at))
            table.move(entry, ProposalState.ACTIVE, _AUTHOR, to.at)
        to.add("standing", "ABORT", proposal=proposal_number(entry.id), at=to.at, **said)
