"""Notes the third time that one call fails with one error."""

import hashlib
import json
import re
from collections.abc import Iterator

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.failures import Failures, Streak, Tried
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.model.event import Call, Event, Outcome, Tool
from amygdala_core.model.verdict import Finding, Level

THIRD_FAILURE = "third-failure"
_WINDOW = 40  # steps; failures that lie further apart are no loop
_ENDS = 4000  # characters of an output's start and end that are compared
_NOISE = re.compile(
    r"\x1b\[[\d;]*m|\d{4}[-/]\d\d[-/]\d\d(?:[T _][\d:_.,-]{5,20}Z?)?|\b\d\d?:\d\d:\d\d(?:[.,]\d+)?"
    r"|\b(?:\d+[hm] ?)?\d+(?:[.,]\d+)? ?(?:[mnµu]?s|secs?|seconds?|milliseconds?|min|minutes?)\b"
    r"|\b0x[\da-f]{4,}|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,}\b|\b\d{10,}"
    r"|\b(?:pid|process|goroutine|thread|seed|duration_ms|node:|pytest-)[ :=#]*[\d.]+|\breq_\w+"
    r"|\b(?:request|trace|correlation|run|job)[ _-]?id\W{1,4}[\w-]+|/(?:tmp|var/folders)/(?:tmp|go-build)[\w.-]+",
    re.I,
)
_FILTER = re.compile(r"\s*(?:2>&1|\|&?\s*(?:tail|head|cat)(?: +-[\w-]+| +\d+)*)(?=\s*(?:$|\||;|&&))")
_HIDES_STATUS = re.compile(r"[|;\n]")
_SHOWS_TEXT = re.compile(
    r"(?:cd \S+ *(?:&&|;) *)?(?:cat|tail|head|grep|rg|sed|awk|less|jq|journalctl|git (?:log|show|diff|grep)"
    r"|gh run view|\S+(?: \S+)? logs)\b"
)
WAITS = re.compile(r"\bsleep \d|\bgh (?:pr checks|run (?:watch|view))\b|\bpg_isready\b")
_FAILED = re.compile(
    r"^[ \t]*(?:(?:--- )?FAIL(?:ED|URE)?\b|npm (?:error|ERR!)|(?:[Ee]rror|ERROR|fatal|panic)(?:\[\w+\])?:|\[ERROR\]"
    r"|Traceback \(most|\w*(?:Error|Exception):|make(?:\[\d+\])?: \*\*\*|BUILD FAIL|curl: \(\d|ERR_PNPM)"
    r"|\b[1-9]\d* (?:failed|failing|failures?|errors?)\b|: (?:fatal )?error\b|: command not found|\.go:\d+:\d+: ",
    re.M,
)
_CAUSE = re.compile(r"(?:Error|Exception|error(?:\[\w+\]| \w+)?|panic|fatal): +\S|^E {3}|\b[Ee]xpected\b", re.M)
_STATUS = re.compile(r"\A(?:Error: )?Exit code:? \d+\s*")
_LABELS = ("description", "timeout")  # arguments that do not change what a call does


def third_failure(scene: Scene, history: History, failures: Failures) -> Iterator[Finding]:
    streak = _streak(scene, failures)
    if not streak or streak.count != 3:
        return
    steps = history.steps(_WINDOW)
    edited = any(step.tool is Tool.FILES and step.deeds and step.number > streak.first for step in steps)
    # Editing while a test stays red is ordinary work, unless the output shows that the very cause has not moved.
    if edited and not _CAUSE.search(_ends(scene.event.output)):
        return
    advice = "The edits in between have not changed it" if edited else "Another try is unlikely to differ"
    yield Finding(
        THIRD_FAILURE,
        Level.NOTE,
        f"`{excerpt(' '.join(scene.command.split()), 100)}` has now failed 3 times with the same error. "
        f"{advice}: find the cause, take another approach, or tell the user what blocks you.",
    )


def observe_failure(scene: Scene, failures: Failures) -> Iterator[Memo]:
    event, conversation = scene.event, scene.conversation
    if scene.step is None or event.call is None or event.background:
        return
    call = call_digest(event, event.call)
    if (streak := _streak(scene, failures)) or failures.of(conversation, call):
        yield Tried(call, streak)


def _streak(scene: Scene, failures: Failures) -> Streak | None:
    """With this result counted; None if it is no failure."""
    event, step = scene.event, scene.step
    if step is None or event.call is None or not failed(event, event.call):
        return None
    error = result_digest(event)
    last = failures.of(scene.conversation, call_digest(event, event.call))
    if last and last.error == error and (last.count >= 3 or step.number - last.first < _WINDOW):
        return Streak(error, last.count + 1, last.first)
    return Streak(error, 1, step.number)


def result_digest(event: Event) -> str:
    """The same for outputs that differ only in times and ids."""
    return _digest(" ".join(_NOISE.sub("", _ends(_STATUS.sub("", event.output))).replace("==", "").split()).strip("= "))


def failed(event: Event, call: Call) -> bool:
    if event.background or call.tool in (Tool.QUESTION, Tool.PLAN) or WAITS.search(call.command):
        return False
    if event.outcome is Outcome.FAILED:  # a search that finds nothing fails without a word
        return bool(_STATUS.sub("", event.output).strip()) or not re.search(r"\b(?:grep|rg|pgrep)\b", call.command)
    hidden = event.outcome is Outcome.UNKNOWN or _HIDES_STATUS.search(call.command)
    if call.tool is not Tool.SHELL or not hidden or _SHOWS_TEXT.match(call.command):
        return False
    return bool(_FAILED.search(_ends(event.output)))


def _ends(output: str) -> str:
    """Whole lines, so that a longer duration does not move the cut."""
    if len(output) <= 2 * _ENDS:
        return output
    start, end = output[:_ENDS], output[-_ENDS:]
    return f"{start.rpartition(chr(10))[0] or start}\n{end.partition(chr(10))[2] or end}"


def call_digest(event: Event, call: Call) -> str:
    if call.tool is Tool.SHELL:
        what = _FILTER.sub("", " ".join(call.command.split()))
    else:
        arguments = {key: value for key, value in call.arguments.items() if key not in _LABELS}
        what = call.name + json.dumps(arguments, sort_keys=True, default=str) if arguments else call.describe()
    return _digest(f"{event.subagent}\0{event.cwd}\0{what}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
