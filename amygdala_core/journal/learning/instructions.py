"""What instruction files say is kept among the proposals, so that it is listed, approved and dropped like them."""

from dataclasses import dataclass, replace

from amygdala_core.journal.database import Database
from amygdala_core.journal.learning.rules import Rules, proposal_number, stored_cause
from amygdala_core.journal.memory.memo import Memo, Occasion
from amygdala_core.model.rule import GUARD, Proposal, ProposalState, Rehearsal, Rule, RuleKind

_MEANINGS = {
    RuleKind.INSTRUCTION: "+ hold a step that goes against it",
    RuleKind.PERMISSION: "+ count such a step as asked for",
}


class Instructions(Rules):
    def recorded(self, repository: str) -> list[Proposal]:
        """In any state: a repository's own, and the user's."""
        return self._select(
            "json_extract(rule, '$.source') != '' AND json_extract(rule, '$.repository') IN ('', ?)", repository
        )

    def take(self, rule: Rule, at: float) -> None:
        """A prohibition is in force at once, and a permission waits for a person."""
        title = f"{rule.source}: {rule.wording}" if rule.kind is RuleKind.TROUBLE else rule.quote
        loosens, meaning = rule.kind is RuleKind.PERMISSION, _MEANINGS.get(rule.kind, "")
        draft = Proposal(
            "", rule, loosens, ProposalState.PROPOSED, title, _cause(rule), meaning, Rehearsal(), GUARD, at
        )
        added = self.add(draft)
        if not loosens:
            self.move(added, ProposalState.ACTIVE if meaning else ProposalState.UNREAD, GUARD, at)

    def relocate(self, entry: Proposal, line: int, at: float) -> None:
        """Line 0 says that it is gone from its file. A prohibition then stays, and a permission ends."""
        number = proposal_number(entry.id)
        if not line and entry.state in (ProposalState.UNREAD, ProposalState.PROPOSED):
            self._db.change("DELETE FROM proposals WHERE id = ?", number)
            return
        cause = stored_cause(_cause(replace(entry.rule, line=line)))
        sql = "UPDATE proposals SET rule = json_set(rule, '$.line', ?), cause = ? WHERE id = ?"
        self._db.change(sql, line, cause, number)
        if entry.state is ProposalState.ACTIVE and entry.loosens and not line:
            self.move(entry, ProposalState.EXPIRED, GUARD, at)
        elif entry.state is ProposalState.ACTIVE:  # a new version, so that holds quote the new place
            self._db.insert("INSERT INTO rule_versions VALUES (NULL, ?, ?, ?, ?)", number, entry.state, GUARD, at)


@dataclass(frozen=True)
class InstructionsRead(Memo):
    added: tuple[Rule, ...]
    moved: tuple[tuple[Proposal, int], ...]  # each with its new line

    def write(self, to: Occasion) -> None:
        self.save(to.db, to.at)

    def save(self, db: Database, at: float) -> None:
        if not (self.added or self.moved):
            return
        table = Instructions(db)
        with db.transaction():  # another agent may have read the same files meanwhile
            known = {each.rule for name in {rule.repository for rule in self.added} for each in table.recorded(name)}
            for rule in self.added:
                if rule not in known:
                    table.take(rule, at)
            for entry, line in self.moved:
                table.relocate(entry, line, at)


def _cause(rule: Rule) -> str:
    return rule.place if rule.line else f"{rule.place}; that counts once a person drops it here"
