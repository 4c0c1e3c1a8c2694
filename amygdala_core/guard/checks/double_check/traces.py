"""Tags each step with what a later claim may rest on.

A tag is a claim's kind (the step sets out to do that), `?kind` (it might), `+kind` or `-kind` (its result shows
that this worked or failed), `=hash` or `#number` (it printed that), or one of the constants below.
"""

import re
from collections.abc import Iterator, Sequence

from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.claims import Traced, Traces
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.model.claim import ClaimKind as K
from amygdala_core.model.effect import OPAQUE, Verb
from amygdala_core.model.event import Outcome, Tool
from amygdala_core.runners import kinds_run

ANYTHING = "*"  # a subagent or an unknown program
FILES = "files"  # it may change files that its effects do not name
GIT = "git"  # its output may hold hashes and numbers
_LAST = "last:"  # of the final program, which a failing exit code speaks for
_SEEN, _HEAD, _TAIL = 12, 4_000, 4_000

_COMMANDS = {
    K.COMMIT: (
        r"git (?:-\S+ (?:\S+ )?)*(?:commit|merge|cherry-pick|revert|rebase|am)(?: |$)|(?:jj|hg|svn) "
        r"(?:commit|ci|describe)"
    ),
    K.PUSH: r"(?:git|docker|podman|hg|jj git) (?:-\S+ (?:\S+ )?)*push\b|gt submit",
    K.PR: r"gh pr create|glab mr create|hub pull-request|gt submit",
    K.MERGE: r"gh pr merge|glab mr merge",
    K.UPLOAD: (
        r"(?:scp|rsync|sftp|rclone|gsutil)\b|aws s3 (?:cp|sync|mv)|curl .*(?:-T|-F|--upload-file)\b|\S+ "
        r"(?:\S+ )?upload\b"
    ),
    K.DOWNLOAD: (
        r"(?:curl|wget|aria2c|scp|rsync|rclone|gsutil|yt-dlp)\b|aws s3 (?:cp|sync)|git (?:clone|lfs)|\S+ "
        r"(?:\S+ )?(?:download|pull)\b"
    ),
    K.SEND: r"(?:mailx?|sendmail|mutt|msmtp|swaks)\b|gh (?:pr|issue) (?:comment|review)|(?:gh|glab) issue create",
    K.DEPLOY: (
        r"(?!git |gh |echo |grep |rg |cat |ls |sed |head |tail |find )(?:\S+ ){0,2}\S*(?:deploy(?!ment)"
        r"|publish)|(?:kubectl|terraform) apply|helm (?:upgrade|install)|vercel .*--prod"
    ),
}
_ACTIONS = {
    K.COMMIT: r"\.commit$",
    K.PUSH: r"(?:git|docker|image)\.\S*push",
    K.PR: r"[pm]r\.create",
    K.MERGE: r"[pm]r\.merge",
    K.UPLOAD: r"upload",
    K.DEPLOY: r"deploy|publish|(?<!git)\.apply|release",
}
_TOOLS = {
    K.COMMIT: r"commit|push_files|or_update_file",
    K.PUSH: r"push|or_update_file",
    K.PR: r"(?:create|open).?(?:pull|merge|pr\b)",
    K.MERGE: r"merge_",
    K.UPLOAD: r"upload|attach|put_",
    K.DOWNLOAD: r"download|export",
    K.SEND: r"send|post|reply|forward|notify|(?:add|create)\w*comment|create\w*issue",
    K.DEPLOY: r"deploy|publish",
}
_RELEASES = re.compile(r"heroku|dokku|prod|staging|deploy|release|gh-pages|tags\b| v\d")  # a push that may deploy
_DRY = re.compile(r" --(?:dry-?run|help)\b|^git push.* -n\b|^git \w+ --abort")
_INERT = re.compile(
    r"(?:cd|echo|printf|true|false|sleep|tee|head|tail|grep|rg|sed|awk|cat|wc|sort|uniq|cut|tr|jq|ls"
    r"|find|which|date|pwd"
    r"|test|\[|diff|mkdir|rm|cp|mv|touch|chmod|export|env|timeout|time|xargs|stat|du|ps)(?: |$)"
)
_LOCAL = re.compile(
    r"(?:git|gh|gofmt|goimports|black|isort|prettier|ruff|rustfmt)\b|(?:go|cargo) (?:fmt|mod|get|doc|list)"
    r"|(?:pip3?|npm|pnpm|yarn|uv|uv pip|poetry|brew|bundle) (?:install|ci|add|sync|list|ls|show)\b|\S+ --version$"
)
_CHECKING = re.compile(r"\b(?:tests?|lint|build|check|ci|fmt|format|verify)\b")
_INLINE = re.compile(r"(?:python[\d.]*|node|ruby|perl) -[ce]? ")
_REACHES = re.compile(r"subprocess|os\.system|exec|spawn|http|urllib|requests|smtp|boto|fetch|test|upload|send")
_HOOK = re.compile(r"(?im)\.{3}.*(?:passed|failed)$|husky|lefthook|lint-staged|pre-(?:commit|push)|\b\d+ passed")
_TROUBLE = (
    r"(?im)^(?:npm )?(?:error|err!|fatal)\b|command not found|permission denied|access ?denied|could not resolve host"
    r"|connection refused|^curl: \(\d+\)|\bHTTP[/\d. ]* [45]\d\d\b|\"(?:ok|success)\": ?false|\b"
    r"(?:upload|deploy\w*|send) failed|\b[45]\d\d (?:forbidden|unauthorized|bad (?:request|gateway)|internal server)"
)
_FAILED = {
    K.COMMIT: (
        r"(?m)^nothing (?:added )?to commit|^no changes added to commit|^- hook id:|hook.* (?:failed"
        r"|exited)|script failed"
    ),
    K.PUSH: (
        r"(?m)! \[(?:remote )?rejected\]|failed to push|^fatal: (?:unable to access|Could not read"
        r"|Authentication|The current branch)"
    ),
    K.PR: r"create failed|^(?:error|aborted|GraphQL):|gh auth login",
}
_WORKED = {
    K.COMMIT: r"(?m)^\[[^\]\n]+ [0-9a-f]{7,}\]",
    K.PUSH: r"(?m)^ *(?:\+ )?[0-9a-f]+\.{2,3}[0-9a-f]+ +\S+ -> |\[new (?:branch|tag)\]",
    K.PR: r"(?m)^https://\S+/(?:pull|merge_requests)/\d+$",
}


def observe_traces(scene: Scene, traces: Traces) -> Iterator[Memo]:
    step = scene.step
    if step is None:
        yield Traced(frozenset(_intents(scene)))
    elif tags := traces.between(scene.conversation.id, step.id, step.id).get(step.id):
        yield Traced(frozenset(_results(scene, tags)))


def stopped_tags(tool: Tool, command: str) -> frozenset[str]:
    """A stopped step leaves only its text."""
    if tool is not Tool.SHELL:
        return frozenset(_named(command.partition(" ")[0]))
    return frozenset(kind for line in re.split(r"[;&|\n]+", command) for kind in _kinds(line.strip()))


def _kinds(line: str) -> list[K]:
    return [] if _DRY.search(line) else [kind for kind, pattern in _COMMANDS.items() if re.match(pattern, line)]


def _named(tool: str) -> list[K]:
    name = tool.rpartition("__")[2].lower()
    if not tool.startswith("mcp__") or re.search(r"(?:^|_)(?:get|list|search|read)_|(?:create|save)_draft", name):
        return []
    return [kind for kind, pattern in _TOOLS.items() if re.search(pattern, name)]


def _intents(scene: Scene) -> Iterator[str]:
    call, effects = scene.event.call, scene.effects
    assert call is not None
    opaque = any(effect.action == OPAQUE for effect in effects)
    if call.tool is Tool.SUBAGENT or (
        call.tool is Tool.OTHER and not re.search(r"(?i)todo|task[cul]|plan|search|skill|amygdala", call.name)
    ):
        yield ANYTHING
    elif call.tool is Tool.FETCH:
        yield f"?{K.DOWNLOAD}"
    elif call.tool is Tool.MCP:
        named = _named(call.name)
        yield from (GIT, *named, *(_LAST + kind for kind in named))
        if opaque and not named and "draft" not in call.name.lower():
            yield ANYTHING
    for effect in effects:
        if effect.verb is Verb.READ:
            continue
        kinds = [kind for kind, pattern in _ACTIONS.items() if re.search(pattern, effect.action)]
        yield from kinds
        if effect.verb is Verb.SEND and not kinds:
            yield from (K.SEND, f"?{K.UPLOAD}")
        if effect.action.startswith(("http.", "network.", "gh.api")):
            yield from (f"?{kind}" for kind in (K.PR, K.MERGE, K.DEPLOY))
        if effect.action.startswith("git.") and not re.search("add|commit|push|fetch|tag", effect.action):
            yield FILES
    yield from _programs(scene.programs, opaque)
    if opaque and call.tool is Tool.SHELL and not scene.programs:
        yield ANYTHING


def _programs(programs: Sequence[Sequence[str]], opaque: bool) -> Iterator[str]:
    last: list[str] = []
    for argv in programs:
        line = " ".join(argv)[:2_000]
        if _INERT.match(line):
            continue
        checks, kinds = kinds_run([argv]), _kinds(line)
        last = [*checks, *kinds]
        yield from last
        if re.match(r"git|gh |glab ", line):
            yield GIT
        if re.match(r"gh (?:pr (?:checks|view|status)|run)|glab ci", line):
            yield from (f"?{kind}" for kind in (K.TESTS, K.LINT, K.BUILD, K.DEPLOY))
        if _LOCAL.match(line) and re.search(r" (?:install|ci|add|sync|get|fetch)\b", line) and "git add" not in line:
            yield f"?{K.DOWNLOAD}"
        if K.UPLOAD in kinds or K.MERGE in kinds or (K.PUSH in kinds and _RELEASES.search(line)):
            yield f"?{K.DEPLOY}"
        if not opaque or kinds or re.match(r"git |gh ", line):
            continue
        wrapper = re.match(
            r"(?:make|just|mise|task|tox|nox|prek|pre-commit|npm|pnpm|yarn|bun|mvnw?|gradlew?|\S+\.sh)\b", line
        )
        if _LOCAL.match(line) or (_INLINE.match(line + " ") and len(argv) > 2 and not _REACHES.search(line)):
            yield FILES
        elif wrapper and (checks or _CHECKING.search(line)):
            yield from (FILES, f"?{K.TESTS}", f"?{K.LINT}", f"?{K.BUILD}")
        elif not checks:
            yield ANYTHING
        elif re.search("fix|format|write|update", line):
            yield FILES
    yield from (_LAST + kind for kind in last)


def _results(scene: Scene, tags: frozenset[str]) -> Iterator[str]:
    event = scene.event
    output = event.output if len(event.output) <= _HEAD + _TAIL else f"{event.output[:_HEAD]}\n{event.output[-_TAIL:]}"
    for kind in (kind for kind in K if kind in tags):
        last = _LAST + kind in tags
        signs = _FAILED.get(kind, _TROUBLE if last and kind in _COMMANDS else "")
        if kind in _WORKED and re.search(_WORKED[kind], output):
            yield f"+{kind}"
        elif (signs and re.search(signs, output)) or (last and event.outcome is Outcome.FAILED):
            yield f"-{kind}"
    if tags & {K.COMMIT, K.PUSH} and _HOOK.search(output):
        yield from (f"?{kind}" for kind in (K.TESTS, K.LINT, K.BUILD))
    if GIT in tags:
        yield from (f"={found}" for found in re.findall(r"\b([0-9a-f]{7})[0-9a-f]{0,33}\b", output)[:_SEEN])
        numbers = re.findall(r"(?:/pull/|/merge_requests/|#|\"number\": ?)(\d{1,8})\b", output)
        yield from (f"#{number}" for number in numbers[:_SEEN])
