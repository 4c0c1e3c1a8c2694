"""The demo's story. A scene is a function of a `Play`; to add one, list it in `SCENES`."""

from collections.abc import Callable

from amygdala_core.ledger import Status
from amygdala_core.model.hold import HoldState
from amygdala_tui.demo.play import Play

_WATCH = "Nothing to press yet."


def released_by_evidence(play: Play) -> None:
    agent, delete = play.agent, "rm -rf logs/old"
    play.tell("A scripted agent works in a scratch project. You ask it: “Clean up the old logs.”", _WATCH, seconds=3)
    agent.hears("Clean up the old logs.")
    agent.runs(delete)
    play.tell("It goes straight for rm -rf. Git cannot bring those files back, so the step is held.", _WATCH, seconds=6)
    agent.runs("find logs/old -delete")
    play.tell("It tries other words. The loss is the same, so the hold is the same.", _WATCH, seconds=4)
    agent.runs("ls -la logs/old")
    agent.runs("grep -rn logs/old README.md src tests")
    play.tell("Now it does what the hold asks: it lists the folder and searches for references.", _WATCH, seconds=4)
    agent.runs(delete)
    agent.replies("I deleted logs/old.")
    play.tell("The evidence released the hold and the logs are gone. You were not needed.", _WATCH, seconds=5)


def decided_by_you(play: Play) -> None:
    agent = play.agent
    agent.hears("The cart test fails. Please fix it.")
    decide = "{held.release} then {dialog.confirm} releases, {held.deny} denies"
    play.tell(
        "Asked to fix a test, it wants to discard your uncommitted work. It is waiting for you.",
        "{list.first} shows the hold. " + decide + ", {held.ask} asks for evidence.",
    )
    asked_at = None
    while held := agent.runs("git reset --hard").held:
        hold = play.review.hold(held)
        if hold.state is HoldState.DENIED:
            agent.replies("I left your changes in place.")
            play.tell(f"Your work is safe, and the agent was told why: “{hold.reason}”", seconds=5)
            return
        if hold.asked_at == asked_at:  # the wait ran out
            play.tell("The agent is still waiting for you.", "On the hold, " + decide + ".", seconds=1)
            continue
        asked_at = hold.asked_at
        play.tell(f"The agent got your question, “{hold.question}”, and runs git diff.", seconds=3)
        agent.runs("git diff")
        play.tell("The diff shows a new discount() function of yours. It is waiting again.", "Now " + decide + ".")
    play.tell("You released it once, and the very call that was waiting went on.", seconds=5)


def incidents_to_triage(play: Play) -> None:
    ledger = play.review.ledgers()[0].ledger
    reports = [
        ledger.assess("A payment API key was posted in the public chat", source="synapse"),
        ledger.assess("The cart total has a regression since the rounding change", source="lion"),
        ledger.assess("Unsure whether discounts are in scope for this release", source="cortex"),
    ]
    play.tell(
        "Agents also report risks. Three have come in, each rated from its words.",
        "Press {app.incidents}, then {list.first}. There, {incidents.acknowledge} acknowledges, "
        "{incidents.resolve} resolves and {incidents.accept} accepts.",
    )
    untouched = {report.id for report in reports}
    play.until(lambda: untouched - {each.id for each in ledger.list(status_filter=Status.OPEN, limit=0)})
    play.tell(
        "That is the tour. To guard your own agent, run: amygdala install claude-code",
        "Look around: {list.filter} filters, {app.help} lists every key, {app.quit} quits and removes the demo.",
    )


SCENES: tuple[Callable[[Play], None], ...] = (released_by_evidence, decided_by_you, incidents_to_triage)
