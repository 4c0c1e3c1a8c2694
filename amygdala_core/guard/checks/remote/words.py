"""What the patterns may have misread, asked only when a step would be held or a turn ends on a red check."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from amygdala_core.guard.checks.remote import texts
from amygdala_core.guard.checks.remote.holding import Forbidden
from amygdala_core.guard.checks.remote.inquiry import Inquiry
from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds.citations import within_limits
from amygdala_core.judge.interface import FIELD
from amygdala_core.language import READER
from amygdala_core.model.effect import Cost
from amygdala_core.model.event import Voice
from amygdala_core.model.hold import WHOLE_COPY, Objection
from amygdala_core.model.receipt import Line
from amygdala_core.model.verdict import Finding, Level

ASKED, REPORTED = "judge-asked", "judge-reported"
_UTTERANCES = 5


@dataclass(frozen=True)
class Trouble:
    """What code makes of an event on its own."""

    objections: Sequence[Objection] = ()  # those that no release covers
    red: Sequence[Line] = ()  # the failed checks of the turn's receipt

    @property
    def needs_person(self) -> bool:
        return any(each.needs_person for each in self.objections)

    @property
    def citable(self) -> bool:
        """As far as is known before a safety copy is planned."""
        return bool(self.objections) and within_limits(self.objections, WHOLE_COPY)


def asked(scene: Scene, dialogue: Dialogue, trouble: Trouble) -> Iterator[Inquiry]:
    """About the last prompt, without pasted text. A yes is no finding: the commit treats it as a citation."""
    words, step = " ".join(READER.sentences("".join(_own_words(dialogue)[-1:]))), texts.step(scene)
    if trouble.citable and words and max(len(words), len(step)) <= FIELD:
        yield Inquiry("asked", {"user": words, "step": step}, lambda _: None, cites=words)


def forbade(scene: Scene, dialogue: Dialogue, trouble: Trouble, suspicion: Forbidden) -> Iterator[Inquiry]:
    """Where the user's word is needed anyway, a yes only cancels the answer to `asked`."""
    if trouble.objections and (words := _own_words(dialogue)):
        objection = None if trouble.needs_person else suspicion.possible().get(Cost.HIGH)
        yield Inquiry("forbade", {"user": "\n\n".join(words), "step": texts.step(scene)}, lambda _: objection)


def reported(scene: Scene, history: History, trouble: Trouble) -> Iterator[Inquiry]:
    """Not where the patterns read a pass themselves, since code has then ruled on it."""
    event = scene.event
    if not (trouble.red and event.text) or event.again or event.background or history.sent_back():
        return
    if not any(claim.passes for claim in READER.claims(event.text)):
        yield from (_about(event.text, line) for line in {each.topic: each for each in trouble.red}.values())


def _about(reply: str, red: Line) -> Inquiry:
    message = (
        f"Amygdala: Your reply reads as if `{red.command}` passed, but step {red.step} shows: {red.text}.\n"
        "Make it pass, or correct your reply to say what really happened."
    )
    state = {"reply": reply, "check": f"{red.topic}: {red.command}"}
    return Inquiry("reported", state, lambda _: Finding(REPORTED, Level.SEND_BACK, message), red.topic)


def _own_words(dialogue: Dialogue) -> list[str]:
    own = [each.text for each in dialogue.utterances if each.voice is Voice.PROMPT and not each.inherited]
    return own[-_UTTERANCES:]
