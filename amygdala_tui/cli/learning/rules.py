"""The reviewer's commands for the rules."""

from typing import TYPE_CHECKING, Annotated

import typer

from amygdala_core.model.rule import Proposal, ProposalState
from amygdala_tui.cli.output import AsJson, local_time, show, show_json
from amygdala_tui.cli.places import open_review
from amygdala_tui.cli.steps.holds import HoldId
from amygdala_tui.text import visible

if TYPE_CHECKING:
    from amygdala_core.review.rules import RuleReview

ProposalId = Annotated[str, typer.Argument(metavar="PROPOSAL", help="Such as proposal-3.")]

group = typer.Typer()


@group.callback(invoke_without_command=True)
def rules(context: typer.Context, as_json: AsJson = False) -> None:
    """List the changes to the rules, and decide on proposals."""
    if context.invoked_subcommand:
        return
    from amygdala_core.review.rules import proposal_json

    found = _caught_up().proposals()
    if as_json:
        show_json([proposal_json(each) for each in found])
    else:
        show("\n".join(f"{_headline(each)}\n  {visible(each.cause)}" for each in found) or "The rules have no changes.")


@group.command("show")
def show_one(context: typer.Context, proposal: ProposalId, as_json: AsJson = False) -> None:
    """Show a change with its diff and its rehearsal."""
    _report(context, _caught_up().get(proposal), as_json, whole=True)


@group.command()
def approve(context: typer.Context, proposal: ProposalId, as_json: AsJson = False) -> None:
    """Put a proposal in force."""
    _report(context, open_review().rules.approve(proposal), as_json)


@group.command()
def reject(context: typer.Context, proposal: ProposalId, as_json: AsJson = False) -> None:
    """Turn a proposal down."""
    _report(context, open_review().rules.reject(proposal), as_json)


@group.command("drop", help="Drop a rule, such as one from an instruction file. The same as revert.")
@group.command()
def revert(context: typer.Context, proposal: ProposalId, as_json: AsJson = False) -> None:
    """Take back a change that is in force."""
    _report(context, open_review().rules.revert(proposal), as_json)


@group.command()
def propose(context: typer.Context, hold: HoldId, as_json: AsJson = False) -> None:
    """Propose to stop asking about a hold's step in its project."""
    _report(context, open_review().rules.stop_asking(hold), as_json, whole=True)


def _caught_up() -> "RuleReview":
    review = open_review().rules
    review.read_instructions()
    review.catch_up()
    return review


def _report(context: typer.Context, proposal: Proposal, as_json: bool, *, whole: bool = False) -> None:
    from amygdala_core.review.rules import proposal_json

    if as_json or (context.parent and context.parent.params.get("as_json")):
        show_json(proposal_json(proposal))
    else:
        show("\n".join([_headline(proposal), *(_details(proposal) if whole else ())]))


def _headline(proposal: Proposal) -> str:
    if proposal.state is ProposalState.UNREAD:
        return f"{proposal.id}  not understood  {visible(proposal.title)}"
    direction = "loosens" if proposal.loosens else "tightens"
    return f"{proposal.id}  {proposal.state}  {direction}  {visible(proposal.title)}"


def _details(proposal: Proposal) -> list[str]:
    rehearsal = proposal.rehearsal
    lines = [f"Cause: {visible(proposal.cause)}", f"Author: {visible(proposal.author)}"]
    for each in open_review().rules.versions(proposal.id):
        lines.append(f"Version {each.number}: {each.state}, {local_time(each.at)}, by {visible(each.author)}")
    if proposal.expires_at:
        lines.append(f"Expires: {local_time(proposal.expires_at, '%Y-%m-%d')}")
    effect = "would now pass" if proposal.loosens else "could now be held or noted"
    if proposal.rule.source:
        return [*lines, "", visible(proposal.diff)]
    lines += ["", proposal.diff, f"{rehearsal.changed} of {rehearsal.examined} past steps {effect}."]
    lines += [f"  {visible(step.command)}" for step in rehearsal.examples]
    lines += [f"{len(rehearsal.must_catch)} must-catch cases still hold.", *(f"  {n}" for n in rehearsal.must_catch)]
    if proposal.state is ProposalState.PROPOSED:
        lines += ["", f"It does nothing until you run `amygdala rules approve {proposal.id}`."]
    return lines
