"""The parts of a reply in which the agent speaks for itself about the past."""

import re
from collections.abc import Iterator

from amygdala_core.language.claims.tallies import is_ticked
from amygdala_core.language.data import english

_SAID = english("claims/prose").patterns
_REPLY, _SENTENCE = 20_000, 600  # longer texts are cut, which bounds the patterns' work
FENCE = re.compile(r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)")
ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+")
QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”|(?<!\w)['‘][^'’]+['’](?!\w)|~~.*?~~|`[^`]*`")
_MARKS = re.compile("\\*+|[\u2705\u2713\u2714\u2611\ufe0f\U0001f300-\U0001faff]|\\[x\\]|^#+ ")
_TICK = re.compile(r"(?<=:)\s*[\u2705\u2713\u2714]\W*$")
_TICKED_ROW = re.compile(r"(?i)\|?([^|]+)\| *([\u2705\u2713\u2714][^|]*|(?:\d+ )?pass(?:e[ds])? *|clean *)(?:\|.*)?")
_FULL_SCORE = re.compile(r"(?:^|(?<=\. ))(\d+)/\1 *[\u2705\u2713\u2714]\W*$")
_BREAK = re.compile(r"(?<=[.!?])\s+")
_COMMIT_LINE = re.compile(r"`([0-9a-f]{7,40}) ")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\(([^()\s]{1,300})\)")
_LISTED_FILE = re.compile(r"(`?[\w./-]+\.\w+`?)(?::| [—–-] |$)")


def _masked(quoted: re.Match[str]) -> str:
    """Of the same length. A command that runs a check stands for that check, unless it quotes a result."""
    if quoted[0].startswith("`") and " " not in quoted[0]:
        return quoted[0]
    if commit := _COMMIT_LINE.match(quoted[0]):
        return commit[1].ljust(len(quoted[0]), "\0")
    command = None if _SAID.result.search(quoted[0]) else _SAID.command.fullmatch(quoted[0])
    return command[1].ljust(len(quoted[0]), "\0") if command else "§" * len(quoted[0])


def _unlinked(link: re.Match[str]) -> str:
    return f"{link[1]} ({link[2]})" if "/pull/" in link[2] else link[1]


def _row(line: str) -> str:
    """A table's row with a tick or a pass in its second cell, as "Tests: ✅ 12 passed"; "8/8 ✅" as "8/8 passed"."""
    row = _TICKED_ROW.fullmatch(line[:_SENTENCE].strip())
    return f"{row[1].strip()}: {row[2].strip()}" if row else _FULL_SCORE.sub(r"\1/\1 passed", line)


def clauses(text: str) -> Iterator[tuple[str, str]]:
    """Each clause with its sentence. Code, quotations, questions and lists under a plan's heading are left out."""
    heading = lead = drafted = changes = passed = False
    for line in FENCE.sub("", text[:_REPLY].replace("’", "'")).splitlines():
        item = ITEM.match(line)
        if not line.strip() or line.lstrip().startswith(">") or (not item and line.startswith(("    ", "\t"))):
            continue
        line = _LINK.sub(_unlinked, _row(line))
        body = _MARKS.sub("", _TICK.sub(" ok", line[item.end() :] if item else line)).strip()
        sentences = _BREAK.split(body)
        changes = changes if item else bool(_SAID.own_changes.fullmatch(body))
        passed = passed if item else bool(_SAID.passed_checks.fullmatch(body))
        if re.match(r"#(?!\d)", line):
            heading, lead = bool(_SAID.not_ours.search(body)), False
            continue
        if drafted:  # the line after "Here is a commit message:" is not the agent's own report
            drafted, lead = False, True
            continue
        drafted = bool(_SAID.draft.search(body))
        if not item:
            introduces = body.endswith(":") or line.rstrip().endswith("**")
            lead = introduces and bool(_SAID.not_ours.search(sentences[-1]))
        if (item and (heading or lead)) or body.startswith(("[ ]", "❌")):
            continue
        if item and changes and (listed := _LISTED_FILE.match(body)) and not _SAID.untouched.search(body):
            yield f"Updated {listed[1]}", body[:_SENTENCE]
        plain = QUOTED.sub(_masked, body)
        if is_ticked(line, plain):
            yield " ".join((*plain.split(), "ok")), body[:_SENTENCE]
        elif is_ticked(_BREAK.split(line)[-1], last := _BREAK.split(plain)[-1]):
            yield " ".join((*last.split(), "ok")), sentences[-1][:_SENTENCE]
        if item and passed and body.startswith("`") and re.fullmatch(r"\w+\0*", plain):
            yield f"{plain.rstrip(chr(0))} passed", body[:_SENTENCE]
        for found in re.finditer(r"\S.*?(?:[.!?](?=\s)|$)", plain):
            sentence = re.sub("§+", "§", found[0][:_SENTENCE].replace("\0", ""))
            parts = _SAID.clauses.split(sentence)
            if sentence.endswith("?"):
                parts = [] if _SAID.asks.match(sentence) else [*parts[:-1], *_SAID.offer.split(parts[-1])[:-1]]
            for part in parts:
                yield part.strip(), body[found.start() : found.end()][:_SENTENCE]
