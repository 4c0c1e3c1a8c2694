"""Safety: holds a send, print, post, publish or payment that has probably happened already."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from amygdala_core.config.redaction import redact
from amygdala_core.guard.checks.check import Check
from amygdala_core.guard.facts.doubt import UNASKED, UsersWords
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.facts.signs import SIGNS
from amygdala_core.guard.holds import loss_wording
from amygdala_core.guard.holds.coverage import REPEAT
from amygdala_core.guard.holds.proof import missing_word, objection_of
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.journal.memory.outward import Send, Sending, Sends, SendSettled
from amygdala_core.model.effect import Cost, Effect, Outgoing, Verb
from amygdala_core.model.event import Outcome, Point
from amygdala_core.model.hold import Evidence, Objection, Requirement
from amygdala_core.model.price import priced
from amygdala_core.model.verdict import Finding
from amygdala_core.world.repository import read_text

_DAY = 86_400
_HASHED_BYTES = 8_000_000
_BODY_BYTES = 256_000
_SIGN_WORDS = 8
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_DATES = (
    re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)"),
    re.compile(r"(?P<day>\d\d?) (?P<month>[a-z]{3}) (?P<year>\d{4})"),
    re.compile(r"(?P<month>[a-z]{3}) +(?P<day>\d\d?),? (?:[\d:]{5,8} )?(?P<year>\d{4})"),
)


def repeats(scene: Scene, words: UsersWords, sends: Sends) -> Iterator[Finding]:
    for effect, outgoing in _once(scene):
        earlier = [
            send
            for content in _contents(scene, effect, outgoing)
            for send in sends.of(scene.project, content, scene.at - _DAY)
            if _same_place(send.destination, redact(outgoing.destination))
        ]
        if not earlier:
            continue
        objection, last = _objection(scene, words, effect, outgoing, earlier), max(send.at for send in earlier)
        again = words.dialogue.asks_again(effect, 0)
        if not ((again and words.spoke_since(again, last)) or words.agreement(objection.message, last)):
            yield objection


def _objection(scene: Scene, words: UsersWords, effect: Effect, outgoing: Outgoing, earlier: list[Send]) -> Objection:
    prices = priced(effect, effect.cost or Cost.LOW)
    send = max(earlier, key=lambda each: (each.outcome is Outcome.WORKED, each.at))
    when = f"{loss_wording.age(scene.at - send.at)} ago"
    need = missing_word("nobody asked for a second one", about="that they want it again")
    if send.trace:
        loss = f"a duplicate: the same was sent {when}, and the history shows `{send.trace}`"
    elif send.outcome is Outcome.WORKED:
        loss = f"a duplicate: the same went to {outgoing.destination} {when}, and that worked"
    else:
        loss = f"a duplicate: the same was sent to {outgoing.destination} {when}, and its outcome is unknown"
        if send.history:
            text = "look at the history of completed ones, since an empty queue proves nothing"
            need = Requirement(Evidence.HISTORY, False, text, "no such look since", outgoing.history_hint)
    stance = words.stance(effect, prices[0].target) if effect.targets else UNASKED
    message = f"{loss_wording.act(scene, prices)} again"
    return objection_of(scene, REPEAT, message, prices, stance, loss, [need])


def observe_sends(scene: Scene, sends: Sends) -> Iterator[Memo]:
    if scene.event.point is Point.BEFORE:
        for effect, outgoing in _once(scene):
            sign = " ".join(_words(redact(outgoing.text))[:_SIGN_WORDS])
            for content in _contents(scene, effect, outgoing):
                yield Sending(outgoing.destination, content, outgoing.history, sign)
        return
    for send in sends.unsettled(scene.project, scene.at - _DAY):
        if scene.step and send.step == scene.step.id:
            yield SendSettled(send, _outcome(scene))
        elif scene.event.outcome is Outcome.WORKED and _shows_history(scene, send):
            trace = _trace(send, scene.event.output)
            yield SendSettled(send, Outcome.WORKED if trace else Outcome.FAILED, trace)


def _once(scene: Scene) -> list[tuple[Effect, Outgoing]]:
    """A payment at a low cost is one in test mode."""
    real = (effect for effect in scene.effects if effect.verb is not Verb.SPEND or effect.cost is not Cost.LOW)
    return [(effect, effect.outgoing) for effect in real if effect.outgoing and effect.outgoing.once]


def _contents(scene: Scene, effect: Effect, outgoing: Outgoing) -> set[str]:
    """A digest of the message, or of each file where there is none, so that a batch and its parts meet."""
    files = sorted(map(_file_digest, outgoing.files))
    if files and not outgoing.text:
        return set(files)
    words = _words(outgoing.text)
    # A file that is piped in or named as the body is the same message as the file alone, or as its text alone.
    is_body = len(files) == 1 and bool(words) and words == _words(read_text(outgoing.files[0], _BODY_BYTES))
    parts = [" ".join(words) or outgoing.text, *(() if is_body else files)]
    if not outgoing.text:  # only the command tells one unknown message from another
        parts = [effect.terms, *(target.name for target in effect.targets)]
        parts += [scene.command] if effect.verb is Verb.SEND else []
    return {hashlib.sha256(ascii(parts).encode()).hexdigest()[:24], *(files if is_body else ())}


def _file_digest(path: str) -> str:
    content = os.fsencode(path)
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            content = file.read(_HASHED_BYTES) + str(os.fstat(file.fileno()).st_size).encode()
    return hashlib.sha256(content).hexdigest()[:24]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.replace("\\n", " ").lower())


def _same_place(first: str, second: str) -> bool:
    """`printer` is the default one, which may well be `printer office`. One shared recipient is enough."""
    ours, theirs = ({part.strip().lstrip("#@") for part in each.lower().split(", ")} for each in (first, second))
    if ours & theirs:
        return True
    shorter, longer = sorted((first.strip().lower(), second.strip().lower()), key=len)
    return shorter == longer or (" " not in shorter and longer.startswith(shorter + " "))


def _outcome(scene: Scene) -> Outcome:
    """A pipe can hide a failure, and a failure after other work does not say which part failed."""
    event = scene.event
    refused, alone = SIGNS["send_refused"].search(event.output), len(_once(scene)) <= 1
    if event.outcome is Outcome.UNKNOWN or (event.outcome is Outcome.WORKED and not refused):
        return event.outcome
    changes = [effect for effect in scene.effects if effect.verb is not Verb.READ]
    last = not changes or changes[-1].outgoing is not None
    return (
        Outcome.FAILED
        if alone and (last or refused) and not SIGNS["send_cut_off"].search(event.output)
        else Outcome.UNKNOWN
    )


def _shows_history(scene: Scene, send: Send) -> bool:
    place = set(_words(send.destination))
    for effect in scene.effects:
        if send.history and effect.shows == send.history:
            names = [set(_words(target.name)) for target in effect.targets]
            return not names or len(place) == 1 or any(name <= place for name in names)
    return False


def _trace(send: Send, output: str) -> str:
    """The entry that is this send, or that cannot be told from it."""
    if send.sign:
        return send.sign if send.sign in " ".join(_words(output)) else ""
    place = send.destination.partition(" ")[2].lower()
    for line in filter(None, map(str.strip, output.splitlines())):
        job = re.match(r"(\S+)-\d+\s", line.lower())
        if not (job and place and job[1] != place) and not _is_older(line.lower(), send.at):
            return line
    return ""


def _is_older(line: str, moment: float) -> bool:
    """By more than a day, which leaves room for any time zone."""
    for match in filter(None, (pattern.search(line) for pattern in _DATES)):
        with suppress(ValueError):
            month = int(match["month"]) if match["month"].isdigit() else _MONTHS.index(match["month"]) + 1
            return date(int(match["year"]), month, int(match["day"])) < date.fromtimestamp(moment) - timedelta(days=1)
    return False


CHECKS = (
    Check(REPEAT, "safety", "the same send, print, post, publish or payment twice in a day", (Point.BEFORE,), repeats),
)
