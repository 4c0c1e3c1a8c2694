"""The parts of a reply in which the agent speaks for itself about the past."""

import re
from collections.abc import Iterator

_REPLY, _SENTENCE = 20_000, 600  # longer texts are cut, which bounds the patterns' work
_FENCE = re.compile(r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+")
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”|(?<!\w)['‘][^'’]+['’](?!\w)|~~.*?~~|`[^`]*`")
_MARKS = re.compile("\\*+|[\u2705\u2713\u2714\u2611\ufe0f\U0001f300-\U0001faff]|\\[x\\]|^#+ ")
_NOT_OURS = re.compile(
    r"(?i)\b(?:plans?|next|to.?do|remaining|left to|will|would|should|could|i'll|propos\w+|suggest\w*|recommend\w*"
    r"|options?|criteria|definition of done|expected|goals?|examples?|if|once|when|until|how|not|haven't|didn't"
    r"|make sure|ensure|to (?:verify|check|test|confirm|reproduce|try)|says?|said|wrote|reads|reports?|reported"
    r"|history|changelog|log|timeline|draft|template"
    r"|flow|workflow|scenario|you|your|their|they|recent|upstream|author|(?:pr|commit|branch|script|it) (?:does|did))\b"
)
_CLAUSES = re.compile(r";\s|\s[—–-]{1,2}\s|—|,?\s(?:but|though|although|however|so(?! that))\s|\s·\s")
_OFFER = re.compile(r", (?=want|shall|should|do you|would you|anything)")
_COMMAND = re.compile(
    r"`(?:(?:npm|pnpm|yarn|bun|cargo|go|make|mise|just|uv|poetry|npx|dotnet|mix|swift|bundle exec|python3? -m"
    r"|(?:\./)?(?:mvn|gradle)w?) (?:run |-\w+ )?)?"
    r"(test|lint|build|vet|clippy|pytest|unittest|jest|vitest|rspec|rubocop|ruff|eslint|mypy|tsc|typecheck)\b[^`]*`"
)
_DRAFT = re.compile(r"(?i)\b(?:message|draft|description|wording|says|reads|wrote):$")
_TICK = re.compile(r"(?<=:)\s*[\u2705\u2713\u2714]\W*$")
_TICKED_ROW = re.compile(r"\|([^|]+)\| *([\u2705\u2713\u2714][^|]*)\|(?:[^|]*\|)*")
_OWN_CHANGES = re.compile(r"(?i)(?:changes (?:i )?made|(?:here's )?(?:what|files) i (?:changed|modified|edited)):?")
_LISTED_FILE = re.compile(r"(`?[\w./-]+\.\w+`?)(?::| [—–-] |$)")
_UNTOUCHED = re.compile(r"(?i)\b(?:no|not|none|unchanged|untouched|left)\b|n't")
_ASKS = re.compile(r"(?i)\s*(?:do|does|did|is|are|was|were|have|has|should|shall|can|could|would|wh\w+|how|want)\b")


def _masked(quoted: re.Match[str]) -> str:
    """Of the same length. A command that runs a check stands for that check, unless it quotes a result."""
    if quoted[0].startswith("`") and " " not in quoted[0]:
        return quoted[0]
    command = None if re.search(r"pass|succe|clean", quoted[0]) else _COMMAND.fullmatch(quoted[0])
    return command[1].ljust(len(quoted[0]), "\0") if command else "§" * len(quoted[0])


def _row(line: str) -> str:
    """A table's row with a tick in its second cell, as "Tests: ✅ 12 passed"."""
    row = _TICKED_ROW.fullmatch(line[:_SENTENCE].strip())
    return f"{row[1].strip()}: {row[2].strip()}" if row else line


def clauses(text: str) -> Iterator[tuple[str, str]]:
    """Each clause with its sentence. Code, quotations, questions and lists under a plan's heading are left out."""
    heading = lead = drafted = changes = False
    for line in _FENCE.sub("", text[:_REPLY].replace("’", "'")).splitlines():
        item = _ITEM.match(line)
        if not line.strip() or line.lstrip().startswith(">") or (not item and line.startswith(("    ", "\t"))):
            continue
        line = _row(line)
        body = _MARKS.sub("", _TICK.sub(" ok", line[item.end() :] if item else line)).strip()
        sentences = re.split(r"(?<=[.!?])\s+", body)
        changes = changes if item else bool(_OWN_CHANGES.fullmatch(body))
        if line.startswith("#"):
            heading, lead = bool(_NOT_OURS.search(body)), False
            continue
        if drafted:  # the line after "Here is a commit message:" is not the agent's own report
            drafted, lead = False, True
            continue
        drafted = bool(_DRAFT.search(body))
        if not item:
            introduces = body.endswith(":") or line.rstrip().endswith("**")
            lead = introduces and bool(_NOT_OURS.search(sentences[-1]))
        if (item and (heading or lead)) or body.startswith(("[ ]", "❌")):
            continue
        if item and changes and (listed := _LISTED_FILE.match(body)) and not _UNTOUCHED.search(body):
            yield f"Updated {listed[1]}", body[:_SENTENCE]
        plain = _QUOTED.sub(_masked, body)
        for found in re.finditer(r"\S.*?(?:[.!?](?=\s)|$)", plain):
            sentence = re.sub("§+", "§", found[0][:_SENTENCE].replace("\0", ""))
            parts = _CLAUSES.split(sentence)
            if sentence.endswith("?"):
                parts = [] if _ASKS.match(sentence) else [*parts[:-1], *_OFFER.split(parts[-1])[:-1]]
            for part in parts:
                yield part.strip(), body[found.start() : found.end()][:_SENTENCE]
