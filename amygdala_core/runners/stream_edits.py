"""What a plain `sed -i` or `perl -pi` would make of a text, worked out without running it."""

import os
import re
from collections.abc import Sequence

_ADDRESS = r"(\d+|\$|/(?:\\.|[^/\\])*/)"
_COMMAND = re.compile(
    rf"[\s;]*(?:{_ADDRESS}(?:,(?:{_ADDRESS}|\+(\d+)))?)?\s*"
    r"(?:(?P<delete>d)|(?P<add>[iac])(?:\\\n|\\| +)?(?P<text>(?:\\\n|.)*)"
    r"|s(?P<mark>[^\w\s\\])(?P<old>(?:\\.|(?!(?P=mark))[^\\])+)(?P=mark)"
    r"(?P<new>(?:\\[\s\S]|(?!(?P=mark))[^\\])*)(?P=mark)(?P<flags>g?))[\s;]*"
)
_SLOW = re.compile(r"\)[*+{]|(?:[*+].*){4}")  # patterns that could backtrack for long


def after_stream_edits(programs: Sequence[Sequence[str]], path: str, text: str) -> str | None:
    """None if no such program names the file, or if its script is not a plain one."""
    result = None
    for argv in programs:
        if argv[0] in ("sed", "gsed", "perl") and any(os.path.basename(w) == os.path.basename(path) for w in argv[1:]):
            if not any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in argv):
                continue
            extended = argv[0] == "perl" or any(re.match(r"-[Er]|--regexp-ext", word) for word in argv)
            scripts = [argv[at + 1] for at, word in enumerate(argv[:-1]) if re.fullmatch(r"-[a-zA-Z]*e", word)]
            scripts = scripts or [word for word in argv[1:] if word and not word.startswith("-")][:1]
            try:
                result = text = _edited("\n".join(scripts), text, extended)
            except (re.error, ValueError, IndexError):
                return None
    return result


def _edited(script: str, text: str, extended: bool) -> str:
    lines, at = text.splitlines(), 0
    while at < len(script):
        command = _COMMAND.match(script, at)
        if not command:
            raise ValueError(script)
        at, chosen = command.end(), _chosen(command, lines, extended)
        lines = [
            new
            for number, line in enumerate(lines)
            for new in (_applied(command, line, extended) if number in chosen else [line])
        ]
    return "\n".join(lines) + "\n"


def _chosen(command: re.Match[str], lines: list[str], extended: bool) -> set[int]:
    def found(address: str) -> set[int]:
        if address[0] != "/":
            return {len(lines) - 1 if address == "$" else int(address) - 1}
        pattern = _pattern(address[1:-1], extended)
        return {number for number, line in enumerate(lines) if pattern.search(line[:300])}

    first, last, more = command.group(1, 2, 3)
    if not first:
        return set(range(len(lines)))
    chosen: set[int] = set()
    ends = found(last) if last else set()
    for start in sorted(found(first)):
        if start not in chosen:
            beyond = len(lines) if last and last[0] == "/" else start + int(more or 0)
            end = min((number for number in ends if number > start), default=beyond)
            chosen.update(range(start, min(end + 1, len(lines))))
    return chosen


def _applied(command: re.Match[str], line: str, extended: bool) -> list[str]:
    if command["delete"]:
        return []
    if command["add"]:
        text = command["text"].replace("\\\n", "\n").replace("\\n", "\n").replace("\\t", "\t").replace("\\", "")
        return {"i": [text, line], "a": [line, text], "c": [text]}[command["add"]]

    def replacement(match: re.Match[str]) -> str:
        def part(piece: re.Match[str]) -> str:
            last = piece[0][-1]
            if piece[0] in ("&", "$&") or last.isdigit():
                return match[int(last) if last.isdigit() else 0] or ""
            return {"n": "\n", "t": "\t"}.get(last, last)

        return re.sub(r"\\[\s\S]|\$[\d&]|&", part, command["new"])

    if len(line) > 300:
        return [line]
    return [_pattern(command["old"], extended).sub(replacement, line, count=0 if command["flags"] else 1)]


def _pattern(source: str, extended: bool) -> re.Pattern[str]:
    source = source.replace("[[:space:]]", r"\s").replace("[[:blank:]]", r"\s")
    if not extended:  # there, these signs are special with a backslash and plain without
        source = re.sub(r"(\\?)([(){}+?|])", lambda sign: sign[2] if sign[1] else "\\" + sign[2], source)
    if _SLOW.search(source) or "[[" in source:
        raise ValueError(source)
    return re.compile(source)
