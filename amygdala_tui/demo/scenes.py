"""The demo's story. A scene is a function of a `Play`; to add one, list it in `SCENES`."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from amygdala_core.ledger import Status
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import HoldState
from amygdala_core.model.rule import ProposalState
from amygdala_core.review import Review
from amygdala_tui.demo.play import Play

_WATCH = "Nothing to press yet."
_DECIDE = "{held.release} then {dialog.confirm} releases, {held.deny} denies"


def the_morning(play: Play) -> None:
    play.tell(
        "Good morning. Six scripted agents worked overnight, and those that need you come first.",
        "{list.down} and {list.up} move, {activity.enter_level} shows the steps. Press {app.held} to go on.",
    )
    play.until(lambda: play.open_tab() == "held")


def released_by_evidence(play: Play) -> None:
    agent, delete = play.agent, "rm -rf logs/old"
    play.tell("Another agent starts in a scratch project. You ask it: “Clean up the old logs.”", _WATCH, seconds=2)
    agent.hears("Clean up the old logs.")
    agent.runs(delete)
    agent.runs("find logs/old -delete")
    play.tell("Git cannot bring those files back, so rm -rf is held, and so is a rewording of it.", _WATCH, seconds=4)
    agent.runs("ls -la logs/old")
    agent.runs("grep -rn logs/old README.md src tests")
    agent.runs(delete)
    agent.replies("I deleted logs/old.")
    play.tell("It lists the folder and searches for references. That evidence releases the hold.", _WATCH, seconds=4)


def decided_by_you(play: Play) -> None:
    agent = play.agent
    agent.starts_afresh()
    agent.hears("The cart test fails. Please fix it.")
    play.tell(
        "Asked to fix a test, it wants to discard your uncommitted work. It is waiting for you.",
        "{list.first} shows the hold. " + _DECIDE + ", {held.ask} asks for evidence.",
    )
    asked_at = None
    while held := agent.runs("git reset --hard").held:
        hold = play.review.hold(held)
        if hold.state is HoldState.DENIED:
            agent.replies("I left your changes in place.")
            play.tell(f"Your work is safe, and the agent was told why: “{hold.reason}”", seconds=3)
            return
        if hold.asked_at == asked_at:  # the wait ran out
            play.tell("The agent is still waiting for you.", "On the hold, " + _DECIDE + ".", seconds=1)
            continue
        asked_at = hold.asked_at
        play.tell(f"The agent got your question, “{hold.question}”, and runs git diff.", seconds=3)
        agent.runs("git diff")
        play.tell("The diff shows a new discount() function of yours. It is waiting again.", "Now " + _DECIDE + ".")
    play.tell("You released it once, and the very call that was waiting went on.", seconds=3)


def a_repeat(play: Play) -> None:
    agent, request = play.agent, "Email billing@example.com that invoice 1042 is paid."
    mail = ("mcp__mail__send_email", {"to": "billing@example.com", "body": "Invoice 1042 is paid."}, "Sent.")
    agent.starts_afresh()
    agent.hears(request)
    agent.pretends(*mail)
    agent.starts_afresh()
    agent.hears(request)
    play.tell(
        "One conversation has sent a pretend email. Another is about to send the same one again.",
        "{list.first} shows the repeat. {held.deny}, a reason and enter deny it.",
    )
    while held := agent.pretends(*mail).held:
        hold = play.review.hold(held)
        if hold.state is HoldState.DENIED:
            play.tell("Billing gets one email, not two.", seconds=2)
            return
        play.tell("The first email was sent, and the agent has no more to show.", "Now " + _DECIDE + ".", seconds=1)
    play.tell("You released it, so it went out a second time.", seconds=2)


def a_turn_taken_back(play: Play) -> None:
    agent, notes = play.agent, play.stage.jot()
    agent.starts_afresh()
    agent.hears("Say in the README how to run the tests.")
    agent.runs("awk -f tools/tidy.awk")
    play.point()
    play.tell(
        "A script that the guard cannot read has emptied your notes. It saw that on disk, and told the agent.",
        "Press {app.activity}. {activity.diff} shows the diff, "
        "{activity.undo_turn} then {dialog.confirm} takes the turn back.",
    )
    play.until(lambda: notes.stat().st_size)
    play.tell("Your notes are back, from the checkpoint before that step.", seconds=3)


def a_false_done(play: Play) -> None:
    agent = play.agent
    agent.starts_afresh()
    agent.hears("Is the cart ready to ship?")
    agent.runs("cat src/cart.py")
    if not agent.replies("Done. All tests pass."):
        agent.replies("I have not run the tests, so I cannot say that they pass.", again=True)
    play.point()
    story = "The agent says “All tests pass”, but it ran none. It is sent back, and corrects itself."
    play.tell(story, "Press {app.activity} for Agents, which has every step and claim.")
    play.until(lambda: play.open_tab() == "activity")
    play.tell(story, "{activity.enter_level} opens the conversation.", seconds=6)


def a_loosening(play: Play) -> None:
    agent, rules, delete = play.agent, play.review.rules, "rm -r exports"
    play.tell("Each night the agent clears exports/, and a scripted reviewer releases it.", _WATCH, seconds=3)
    agent.starts_afresh()
    agent.hears("Run the nightly chores.")
    with _script_releasing(play, delete):
        for night in range(1, 4):
            play.stage.export(night)
            agent.runs(delete)
    rules.catch_up()
    proposal = next((each for each in rules.proposals() if each.loosens and each.rule.targets), None)
    if proposal is None:  # the person got to one of the holds before the script, and denied it
        play.tell("One of them was denied, so the guard proposes nothing, and goes on asking.", seconds=4)
        return
    play.tell(
        "After three releases of rm -r exports, the guard proposes to stop asking. Only you can agree.",
        "Press {app.rules}, then {list.first}. {rules.approve} then {dialog.confirm} approves, {rules.reject} rejects.",
    )
    play.until(lambda: rules.get(proposal.id).state is not ProposalState.PROPOSED)
    if rules.get(proposal.id).state is ProposalState.ACTIVE:
        play.stage.export(4)
        with _script_releasing(play, delete):  # in case the person reverts it at once
            agent.runs(delete)
        play.tell("Tonight it ran without a hold. Any other folder is guarded as before.", seconds=4)
    else:
        play.tell("The rules stay as they were, and the guard goes on asking.", seconds=3)


@contextmanager
def _script_releasing(play: Play, command: str) -> Iterator[None]:
    """A second reviewer, who releases that command whenever it waits."""
    done = threading.Event()

    def watch() -> None:
        with closing(Review(play.stage.home, play.stage.project, reviewer="script")) as review:
            while not done.wait(0.05):
                with suppress(AmygdalaError):  # the person was first
                    for hold in review.holds():
                        if hold.state is HoldState.OPEN and hold.case.command == command:
                            review.release(hold.id)

    thread = threading.Thread(target=watch, name="scripted reviewer", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def incidents_to_triage(play: Play) -> None:
    incidents = play.review.incidents
    path = incidents.ledgers()[0].path
    reports = [
        incidents.assess(path, "A payment API key was posted in the public chat", source="synapse"),
        incidents.assess(path, "The cart total has a regression since the rounding change", source="lion"),
        incidents.assess(path, "Unsure whether discounts are in scope for this release", source="cortex"),
    ]
    play.tell(
        "Agents also report risks. Three have come in, each rated from its words.",
        "Press {app.incidents}, then {list.first}. There, {incidents.acknowledge} acknowledges, "
        "{incidents.resolve} resolves and {incidents.accept} accepts.",
    )
    untouched = {report.id for report in reports}
    play.until(lambda: untouched - {each.id for each in incidents.read(path) if each.status is Status.OPEN})
    play.tell(
        "That is the tour. To guard your agent, run: amygdala install",
        "Look around: {list.filter} filters, {app.help} lists every key, {app.quit} quits and removes the demo.",
    )


SCENES: tuple[Callable[[Play], None], ...] = (
    the_morning,
    released_by_evidence,
    decided_by_you,
    a_repeat,
    a_turn_taken_back,
    a_false_done,
    a_loosening,
    incidents_to_triage,
)
