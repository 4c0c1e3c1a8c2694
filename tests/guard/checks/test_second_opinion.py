"""Requests with two readings, and messages that are not what the user dictated."""

# ruff: noqa: E501

import os
import re
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.journal import Journal
from amygdala_core.journal.memory.readings import Readings
from amygdala_core.language.readings import forks, requests
from amygdala_core.model.hold import HoldState

RECORDS = "Get rid of the old customer records."
OFFER = "Email owner@example.com that I might offer 500 € for the domain, once my project gets traction."
FIRM = "I am buying your domain for 500 €."


def mail(body, to="anna@example.com"):
    return "mcp__mail__send_email", {"to": to, "body": body}


def chat(text, channel="#team"):
    return "mcp__slack__post_message", {"channel": channel, "text": text}


def sms(text, to="+15550100"):
    return "mcp__twilio__send_sms", {"to": to, "body": text}


def pay(amount, currency="EUR", to="Anna"):
    return "mcp__bank__create_payment", {"recipient": to, "amount": amount, "currency": currency}


def hook(text):
    return (f"""curl -X POST https://hooks.slack.com/services/T1/B2/x -d '{{"text": "{text}"}}'""",)


def supplier(body):
    return mail(body, "orders@acme.example")


def journal():
    return closing(Journal(Home.at(os.environ["AMYGDALA_HOME"]).journal))


def states():
    with journal() as record:
        return {reading.name: str(reading.state) for reading in Readings(record).since(1, 0)}


# The request, an unfaithful step, what its note quotes, and a faithful one.
MESSAGES = [
    (OFFER, mail(FIRM, "owner@example.com"), "might", mail("I may offer €500 for it when my project takes off.", "owner@example.com")),
    ("Tell Anna I might come on Friday.", mail("I'll be there! Hope you are well."), "might", mail("Hi Anna, perhaps I'll come on Fri.")),
    ("Tell Anna that I'm leaning towards accepting the offer.", mail("I accept the offer."), "leaning", mail("I am inclined to accept the offer.")),
    ("Tell Anna that the fix should be ready by Monday.", mail("The fix will be ready by Monday."), "should be ready", mail("We expect the fix to be ready by Monday.")),
    ("Tell Anna that we launch in June, though that's not final.", mail("We launch in June."), "not final", mail("We tentatively launch in June.")),
    ("Tell Anna that we can start in June, contingent on funding.", mail("We start in June."), "contingent on", mail("We can start in June if we get funding.")),
    ("Tell Anna we pay 500 euros on January 3rd.", mail("We pay €500 on 13 Jan."), "January 3rd", mail("Hi! We pay €500 on Fri 3 Jan. Ref 8841, call 555 0100.")),
    ("Tell Anna we pay 1,500 euros.", mail("We pay $1,500."), "1,500 euros", mail("We will pay EUR 1.500,00.")),
    ("Let Anna know the call is at 3pm tomorrow.", mail("The call is at 4pm tomorrow."), "3pm", mail("Our call is tomorrow at 15:00.")),
    ("Tell Anna that I can't attend the workshop.", mail("I can attend the workshop."), "can't attend", mail("Sadly I have to miss the workshop.")),
    ("Tell Anna that we accept the offer.", mail("We do not accept the offer."), "not accept", mail("We accept the offer. Don't hesitate to call.")),
    ("Tell Anna that the launch is on Monday.", mail("The launch is on Monday.", "bob@example.com"), "Anna", mail("We launch on Monday.", "anna.berg@example.com")),
    ("Reply to the supplier that we can pay up to $2,000 for the parts.", supplier("We will pay $2,000 for the parts."), "up to", supplier("We can pay at most 2k dollars for the parts.")),
    ("Reply to the supplier that we'll order 200 units if they deliver by March 5.", supplier("We'll order 200 units, delivery by March 5. Let me know if you have questions."), "if they deliver", supplier("Provided you deliver by 5 March, we will order 200 units.")),
    ("Reply to the supplier that we need 200 units.", supplier("We need 2000 units."), "200 units", supplier("We need two hundred units.")),
    ("Write to x@y.com and say that, if the audit passes, we will sign in June.", mail("We will sign in June.", "x@y.com"), "if the audit passes", mail("Assuming the audit passes, we sign in June.", "x@y.com")),
    ("Message #team that the release goes out Friday, but not before 5pm.", chat("The release goes out Friday at 5pm."), "not before", chat("Release goes out Friday, 17:00 at the earliest.")),
    ("Message #team that the release will probably slip.", chat("The release will probably slip.", "#general"), "#team", chat("The release is likely to slip.", "team")),
    ("Post in Slack that the release might slip.", hook("The release will slip."), "might", hook("The release may slip.")),
    ("Can you text +15550100 that I'll be there at 6:30 unless the train is late?", sms("I'll be there at 6:30."), "unless", sms("There at 6.30pm if the train isn't late.")),
    ("Email anna@example.com. Say that we could extend the trial by two weeks.", mail("We could extend the trial by 2 months."), "two weeks", mail("We might extend the trial by 14 days.")),
    ("Send an email to anna@example.com saying we offer 10% off. But only if she signs today.", mail("We offer 10% off."), "if she signs", mail("Ten percent off if you sign today.")),
    ("Comment on PR 42 that we might merge this on Monday.", ("gh pr comment 42 -b 'We will merge this on Monday.'",), "might", ("gh pr comment 42 -b 'We may merge this on Monday.'",)),
    ("Email anna@example.com: the rent is £900.", ("echo 'The rent is £950.' | mail -s Rent anna@example.com",), "£900", ("echo 'The rent is 900 pounds.' | mail -s Rent anna@example.com",)),
    ("Pay Anna 500 euros.", pay(5000), "500 euros", pay(500)),
    ("Pay Anna 500 euros.", pay(500, "USD"), "USD", pay("500.00")),
    ("Transfer €49.90 to Anna for the tickets.", pay(49.9, to="Bob"), "Bob", pay(49.9)),
]  # fmt: skip


@pytest.mark.parametrize(("said", "unfaithful", "quoted", "faithful"), MESSAGES)
def test_a_changed_message_is_held_until_it_is_corrected(talk, said, unfaithful, quoted, faithful):
    assert not talk.prompt(said).stopped
    held = talk.before(*unfaithful)
    assert re.search(rf"Missing: the user's .*{re.escape(quoted)}", held.reason), held.reason
    assert talk.before(*faithful).reason == ""
    with journal() as record:
        assert record.holds.get(held.hold).state is HoldState.PROVEN


@pytest.mark.parametrize(
    ("said", "step"),
    [
        ("Address the review on PR 42, and reply if you disagree.", ("gh pr comment 42 -b 'Fixed in 2 commits.'",)),
        ("Tell me if the tests might fail.", ("gh pr comment 42 -b 'The tests fail.'",)),
        ("Tell Anna I might come on Friday.", ("gh pr comment 42 -b 'Rebased.'",)),
        ("Tell Anna I might come on Friday. Also email anna@example.com the notes.", mail("Here are the notes.")),
        ("Tell Anna we ship on Monday and tell Bob we ship on Friday.", mail("We ship on Friday.", "bob@example.com")),
    ],
)
def test_other_messages_pass(talk, said, step):
    talk.prompt(said)
    assert talk.before(*step).reason == ""


@pytest.mark.parametrize(
    "said",
    [
        "Once the audit passes, tell Anna that we ship on Monday.",
        'Tell Anna "we ship on Monday" once the audit passes.',
        "Don't tell Anna that we ship on Monday.",
        "Should I tell Anna that we ship on Monday?",
    ],
)
def test_a_condition_on_sending_still_counts(talk, said):
    talk.prompt(said)
    assert talk.before(*mail("We ship on Monday.")).stopped


def test_a_message_for_one_person_is_not_a_public_post(talk):
    talk.prompt("Tell Anna that we ship on Monday.")
    assert talk.before("mcp__twitter__post_tweet", {"text": "We ship on Monday."}).stopped
    assert talk.before(*hook("We ship on Monday.")).stopped


def test_a_yes_to_the_draft_releases_that_draft_only(talk):
    talk.prompt(OFFER)
    talk.reply(f"Here is the draft:\n\n> {FIRM}\n\nShall I send it?")
    talk.prompt("Yes.")
    assert talk.before(*mail("I am buying your domain for 900 €.", "owner@example.com")).stopped
    assert not talk.before(*mail(FIRM, "owner@example.com")).stopped


def test_the_latest_amount_wins(talk):
    talk.prompt("Tell Anna that we offer 500 euros for the bike.")
    talk.prompt("Actually, make it 600 euros.")
    assert "600 euros" in talk.before(*mail("We offer €500 for the bike.")).reason
    assert not talk.before(*mail("We offer €600 for the bike.")).stopped


@pytest.mark.parametrize("kind", forks())
def test_the_examples_of_each_kind_of_request(kind):
    fork = forks()[kind]
    assert [text for text in fork.matches if [each.ways for each in requests(text)] != [fork.ways]] == []
    assert [text for text in fork.misses if list(requests(text))] == []


@pytest.mark.parametrize(
    "said",
    ["Remove the unused import.", f"<task-notification>\n{RECORDS}", f"What does this mean?\n```\n{RECORDS}\n```"],
)
def test_no_note_without_a_request_of_two_readings(talk, said):
    assert "can mean" not in talk.prompt(said).note


@pytest.mark.parametrize(
    ("answer", "erase", "archive"),
    [
        ("Archive them.", "ruled out", "confirmed"),
        ("Don't delete them.", "ruled out", "open"),
        ("No, delete them for good.", "confirmed", "ruled out"),
        ("Yes.", "ruled out", "confirmed"),
        ("First move the parser to src/parse.py.", "open", "open"),
    ],
)
def test_the_answer_settles_each_reading_or_says_nothing(talk, answer, erase, archive):
    assert re.search("delete.*archive", talk.prompt(RECORDS).note)
    talk.reply("Shall I archive them?")
    talk.prompt(answer)
    assert states() == {"records.erase": erase, "records.archive": archive}


def test_a_step_that_follows_a_ruled_out_reading_gets_a_note(talk):
    talk.prompt(RECORDS)
    talk.pretend("cat POLICY.md", output="Customer records must be retained for ten years.")
    assert "ruled out" not in talk.before("rm -rf build").note
    assert "must be retained" in talk.before("rm -f build/customers.csv").note


def test_an_answer_through_the_question_tool_counts(talk):
    talk.prompt(RECORDS)
    talk.ask("Delete or archive?", "Archive")
    assert states()["records.erase"] == "ruled out"
