"""Edits valid JSON as text, so that every byte outside the edit stays as its owner wrote it. Comments stay too."""

import json
import re
from dataclasses import dataclass
from typing import Any

Route = tuple[str | int, ...]

_SPACE = re.compile(r"[ \t\r\n]*")
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"?|//[^\r\n]*|/\*.*?(?:\*/|(?P<unclosed>\Z))', re.DOTALL)
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class _Member:
    key: str | int
    start: int
    value: int
    end: int


def loads(text: str) -> Any:
    """JSON that may have comments."""
    return json.loads(blanked(text))


def has_comments(text: str) -> bool:
    return blanked(text) != text


def append(text: str, route: Route, value: object, key: str | None = None) -> str:
    """Adds a last member to the list, or with a key to the object, in the layout of the text around it."""
    opening, members, closing = _container(text, route)
    newline = "\r\n" if "\r\n" in text else "\n"
    indented = re.search(r"\n([ \t]+)\S", text)
    unit = indented[1] if indented else "  "
    if members:
        last = members[-1]
        gap = text[len(text[: last.start].rstrip()) : last.start]
        head, tail = text[: last.end] + ",", text[last.end :]
    else:
        line = text[text.rfind("\n", 0, opening) + 1 : opening]
        margin = newline + line[: len(line) - len(line.lstrip())]
        gap = margin + unit
        head = text[: opening + 1]
        tail = text[opening + 1 :] if text[opening + 1 : closing].strip() else margin + text[closing:]
    if "\n" in gap:
        member = json.dumps(value, indent=unit).replace("\n", newline + gap.rpartition("\n")[2])
    else:
        member = json.dumps(value)
    return head + gap + ("" if key is None else f"{json.dumps(key)}: ") + member + tail


def remove(text: str, route: Route) -> str:
    """The inverse of `append`, but for the space inside a container that was empty."""
    opening, members, closing = _container(text, route[:-1])
    index = max(i for i, member in enumerate(members) if member.key == route[-1])
    member = members[index]
    before = text[members[index - 1].end if index else opening + 1 : member.start]
    after = text[member.end : members[index + 1].start if index + 1 < len(members) else closing]
    if has_comments(before) or (not index and has_comments(after)):
        start, end = member.start - len(before), member.end + len(after)
        if index:
            before = _without_comma(before)
        else:
            after = _without_comma(after)
        before = before if has_comments(before) else ""
        return text[:start] + before + after + text[end:]
    if index:
        return text[: members[index - 1].end] + text[members[index].end :]
    if len(members) > 1:
        return text[: members[0].start] + text[members[1].start :]
    return text[: opening + 1] + text[closing:]


def inside(text: str, route: Route) -> str:
    """What stands between a container's brackets."""
    opening, _, closing = _container(text, route)
    return text[opening + 1 : closing]


def with_inside(text: str, route: Route, content: str) -> str:
    opening, _, closing = _container(text, route)
    return text[: opening + 1] + content + text[closing:]


def blanked(text: str) -> str:
    """With spaces for its comments, so that every position stays."""

    def blank(match: re.Match[str]) -> str:
        kept = match[0][0] == '"' or match["unclosed"] is not None
        return match[0] if kept else re.sub(r"[^\r\n]", " ", match[0])

    return _STRING_OR_COMMENT.sub(blank, text)


def _without_comma(gap: str) -> str:
    comma = blanked(gap).find(",")
    return gap if comma < 0 else gap[:comma] + gap[comma + 1 :]


def _container(text: str, route: Route) -> tuple[int, list[_Member], int]:
    text = blanked(text)
    opening = _skip(text, 0)
    members, closing = _members(text, opening)
    for key in route:
        opening = [member for member in members if member.key == key][-1].value  # of repeated keys the last counts
        members, closing = _members(text, opening)
    return opening, members, closing


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    members: list[_Member] = []
    position = _skip(text, opening + 1)
    while text[position] not in "]}":
        start = position
        key: str | int = len(members)
        if text[opening] == "{":
            key, position = _DECODER.raw_decode(text, position)
            position = _skip(text, _skip(text, position) + 1)
        end = _DECODER.raw_decode(text, position)[1]
        members.append(_Member(key, start, position, end))
        position = _skip(text, end)
        if text[position] == ",":
            position = _skip(text, position + 1)
    return members, position


def _skip(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position
