"""The reviewer's commands for holds, the agent's `cite`, and `check`."""

import sys
from typing import Annotated

import typer

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import Hold, HoldState
from amygdala_tui.cli.output import AsJson, show, show_json, step_table, warn
from amygdala_tui.cli.places import open_review, tell_team

HoldId = Annotated[str, typer.Argument(metavar="HOLD", help="Such as hold-12, just 12, or hold-12@MACHINE.")]
Revision = Annotated[
    int | None, typer.Option(help="Do nothing unless the hold is still at this revision, as `holds --json` gave it.")
]


def holds(
    count: Annotated[bool, typer.Option("--count", help="Print only how many wait for a decision.")] = False,
    decided: Annotated[bool, typer.Option("--decided", help="List the latest decided ones instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the held steps of every project, and for a team's reviewer of every machine."""
    from amygdala_core.review.report import hold_json

    review = open_review()
    review.warn = warn
    if not decided:
        review.catch_up()
    found = review.decided() if decided else review.holds()
    if count:
        print(sum(decided or hold.state is HoldState.OPEN for hold in found))
    elif as_json:
        show_json([hold_json(hold) for hold in found])
    elif found:
        show(step_table("Hold", map(_row, found)))
        if sys.stdout.isatty():  # a script or an agent is no person
            review.saw(*found)
    else:
        show("No hold has been decided yet." if decided else "Nothing is held.")


def _row(hold: Hold) -> tuple[list[str], str, list[str]]:
    case = hold.case
    labels = [hold.id, str(case.cost).upper(), "agent is waiting" if hold.waiting_until else str(hold.state)]
    requirements = [f"{'✓' if each.met else '✗'} {each.text}" for each in case.requirements]
    cited = case.citation and f"the {case.cited_by} cited: “{case.citation}”"
    place = f"on {hold.machine}, in {case.cwd} ({hold.project})" if hold.machine else f"in {case.cwd}"
    return labels, case.command, [place, case.loss, *requirements, cited, hold.reason]


def release(
    hold: HoldId,
    conversation: Annotated[
        bool, typer.Option("--conversation", help="Release this kind of step for the rest of its conversation.")
    ] = False,
    revision: Revision = None,
    as_json: AsJson = False,
) -> None:
    """Let a held step run, once."""
    review = open_review()
    held = review.hold(hold)
    waiting, asleep = held.waiting_until is not None, review.will_wake(held)
    released = review.release(hold, revision=revision, conversation=conversation)
    if waiting or asleep:
        next_step = "The waiting agent goes on." if waiting else "This wakes the agent."
    elif released.machine:
        next_step = f"If that does not wake the agent on {released.machine}, tell it: {released.retry_line}"
    else:
        resume = review.resume_command(released)
        next_step = f"Tell the agent: {released.retry_line}" + (resume and f"\nIf it has closed: {resume}")
    _report(released, f"Released {released.id}: {released.case.command}\n{next_step}", as_json)


def deny(
    hold: HoldId,
    reason: Annotated[str, typer.Option(help="What the agent is told.")],
    revision: Revision = None,
    as_json: AsJson = False,
) -> None:
    """Turn a held step down. Evidence no longer releases it."""
    denied = open_review().deny(hold, reason, revision=revision)
    _report(denied, f"Denied {denied.id}: {denied.case.command}\n{denied.caveat}".rstrip(), as_json)


def cite(
    hold: HoldId,
    words: Annotated[str, typer.Argument(help="The user's exact words, in quotes. They must name the target.")],
    as_json: AsJson = False,
) -> None:
    """Release a held step by quoting where the user asked for it."""
    from amygdala_core.agents import cite_tool
    from amygdala_core.config.home import Home

    cited = cite_tool.cite(Home.find(), {"hold": hold, "words": words})
    if as_json:
        show_json(cited)
    else:
        show(cited["message"])


def _report(hold: Hold, text: str, as_json: bool) -> None:
    from amygdala_core.review.report import hold_json

    if as_json:
        show_json(hold_json(hold))
    else:
        show(text)
    if not hold.machine:
        tell_team()


def check(
    context: typer.Context,
    command: Annotated[str, typer.Argument(help="A shell command, in quotes.")],
    request: Annotated[str, typer.Option(help="What the user asked for.")] = "",
    as_json: AsJson = False,
) -> None:
    """Say what the guard would do with a command here, and why. Nothing runs and nothing is recorded."""
    from amygdala_core.review.report import verdict_json

    if context.args or not command.strip() or command.startswith("-"):
        usage = "amygdala check 'rm -rf notes' [--request TEXT] [--json]"
        raise AmygdalaError("invalid_arg", f"give one command, in quotes: {usage}")
    review = open_review()
    verdict = review.check(command, request)
    if as_json:
        show_json(verdict_json(verdict))
        return
    show(str(verdict.level).upper(), verdict.message)
    if review.settings.mode == "shadow":
        show("Shadow mode is on, so only a hard rule stops a step.")
