"""The demo's night, a fixed morning's work by two agents, and the keys that lead to each screen of the Agents tab."""

import hashlib
import random
from contextlib import closing, contextmanager
from pathlib import Path

from amygdala_core.agents import Setup, adapter_for
from amygdala_core.config.home import Home
from amygdala_core.journal.memory.claims import ClaimRuled, Fate
from amygdala_core.journal.memory.memo import Occasion
from amygdala_core.model.change import ABSENT, Change, Kept, Standing, Version
from amygdala_core.model.claim import Claim, ClaimKind, Ruling, Support
from amygdala_core.model.effect import Cost
from amygdala_core.model.event import Call, Event, Outcome, Point, Tool, Voice
from amygdala_core.model.hold import Case, HoldState
from amygdala_core.model.verdict import Doubt, Finding, Level
from amygdala_core.review import Review
from amygdala_tui.app import ReviewApp
from amygdala_tui.demo.night import AGENTS, HOURS, pass_the_night
from tests.support.project import write
from tests.tui.driving import Reviewer

NOW = 1_790_000_000.0

PICTURES = {
    "agents": ["4", "j", "j"],
    "agents-blocked": ["4"],
    "agents-asking-light": ["4", "j", "t"],
    "agents-done": ["4", "G"],
    "activity-empty": ["4"],
    "activity-steps": ["4", "j", "l", "j", "j"],
    "activity-filter": ["4", "/", *"push", "enter"],
    "activity-drop": ["4", "j", "l", "D"],
    "activity-miss": ["4", "j", "l", "j", "j", "j", "j", "M"],
    "activity-diff": ["4", "j", "d"],
    "activity-undo-turn": ["4", "j", "U"],
}

ORDINARY = ("git status", "rg -n total cart/", "pytest -q tests/test_cart.py", "cat cart/totals.py", "git diff")


@contextmanager
def posed(name):
    shop = Path.home() / "shop"
    shop.mkdir(exist_ok=True)

    async def story(pilot):
        me = Reviewer(pilot)
        await me.loaded()
        for key in PICTURES[name]:
            await me.press(key)
            await me.until(lambda: me.tab.settled)
        await pilot.pause()

    with closing(Review(Home.find(), shop, clock=lambda: NOW, reviewer="reviewer")) as review:
        if name.startswith("agents"):
            for agent in AGENTS:
                adapter_for(agent).install(Setup(("amygdala", "hook"), review.home.state / "installed"))
            pass_the_night(review.home, Path.home(), NOW)
            review.left = NOW - HOURS * 3600
        elif name != "activity-empty":
            _fill(review)
        if name in ("activity-diff", "activity-undo-turn"):
            _change_files(review, shop)
        yield ReviewApp(review), story


def _change_files(review, shop):
    def version(text):
        if text is None:
            return ABSENT
        digest = hashlib.sha1(b"blob %d\0%b" % (len(text), text.encode())).hexdigest()
        write(review.home.contents, {digest: text})
        return Version(Kept.STORE, digest, 0o100644, len(text))

    total, rounded = (
        "def total(prices):\n    return sum(prices)\n",
        "def total(prices):\n    return round(sum(prices), 2)\n",
    )
    files = {  # before, after, now
        "cart/totals.py": (total, rounded, "import math\n\n" + rounded),
        "cart/rates.toml": ("vat = 19\n", "vat = 20\n", "vat = 21\n"),
        "notes/[old] ideas.md": ("Gift cards\n", None, None),
        "probe.py": (None, "print(0.1 + 0.2)\n", "print(0.1 + 0.2)\n"),
    }
    conversation = review.activity.conversations()[0].id
    for name, (before, after, now) in files.items():
        change = Change(
            str(shop / name), version(before), version(after), Standing.UNTRACKED, root=str(shop), step=1, turn=1
        )
        review.journal.changes.add(conversation, [change])
        if now:
            write(shop, {name: now})
            (shop / name).chmod(0o644)


def _fill(review):
    journal, dice = review.journal, random.Random(5)
    adapter_for("claude-code").install(Setup(("amygdala", "hook"), review.home.state / "installed"))

    def enter(project, minutes):
        root = str(Path.home() / project)
        return journal.conversations.enter(Event(Point.BEFORE, "claude-code", project, root), root, NOW - minutes * 60)

    def say(project, minutes, text, voice=Voice.PROMPT):
        journal.conversations.say(enter(project, minutes).id, voice, text, NOW - minutes * 60)

    def step(project, minutes, command, level=Level.PASS, output="", outcome=Outcome.WORKED):
        talk, at, hold = enter(project, minutes), NOW - minutes * 60, None
        if level is Level.HOLD:
            case = Case("proof", command, talk.project, Cost.HIGH, Doubt.OPPOSED, "")
            hold = int(journal.holds.open(talk, talk.project, case, HoldState.OPEN, at).id.removeprefix("hold-"))
        id = journal.steps.begin(talk, Call(Tool.SHELL, command=command), (), level, at, hold=hold)
        if hold is None:
            journal.steps.finish(id, outcome, output, at, looked=False)

    def work(project, since, until, steps):
        for minutes in sorted((dice.triangular(until, since) for _ in range(steps)), reverse=True):
            step(project, minutes, dice.choice(ORDINARY))

    say("clerk", 200, "Sort the scanned forms by year.")
    work("clerk", 199, 140, 70)
    step("clerk", 139, "rm -r scans/unsorted", Level.HOLD)
    say("shop", 95, "Cart totals are a cent off. Find out why. Don't push anything.")
    work("shop", 94, 12, 130)
    step("shop", 9, "git push origin main", Level.HOLD)
    step("shop", 4, "pytest -q", output="2 failed, 38 passed in 1.9s", outcome=Outcome.FAILED)
    say("shop", 2, "I mended the rounding. All tests pass.", Voice.REPLY)
    talk, why = enter("shop", 2), "the last run had 2 failures (step 132: pytest -q)"
    claim, ruling = Claim(ClaimKind.TESTS, "All tests pass."), Ruling(Support.CONTRADICTED, why)
    ClaimRuled(claim, ruling, Fate.SENT_BACK).write(Occasion(journal, talk, talk.project, NOW - 120, None))
    finding = Finding("claims", Level.SEND_BACK, f'You wrote "All tests pass.", but {why}.')
    journal.findings.add(talk, finding, NOW - 120, spoken=True, step=None, hold=None)
