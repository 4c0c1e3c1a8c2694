"""Splits what someone wrote into sentences and words, leaving out what they only pasted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from amygdala_core.language.data import english

_RE = english("words/text").patterns
LONGEST = 1200  # a longer sentence is pasted data; the bound also keeps every pattern here cheap

_SHORT = ("e.g", "i.e", " incl", " excl")  # their full stop ends no sentence
_USUAL_MARKS = str.maketrans({"’": "'", "，": ", ", "；": "; ", "：": ": "})
_ITEM = re.compile(r"(?:[-*•+]|\(?(\d{1,2}|[A-Da-d])[.)])\s+(?:\[[ x]\]\s+)?")
_OPENING_TAG = re.compile(r"<([a-z][\w-]{1,40})(?: [^<>]{0,200})?>")
_COMMAND = re.compile(r"<command-(name|args)>([^<]{0,1000})</command-")
_BREAK = re.compile(r"`[^`]{1,300}`|\"[^\"]{1,400}\"|“[^”]{1,400}”|((?<=\S)[.!?](?:\*\*)?\s+|[。！？])")
_TOKEN = re.compile(
    r"`([^`]{1,300})`|[\"“]([^\"“”]{1,400})[\"”]|(?<!\w)'([^']{1,200})'(?!\w)|([,;()—–]|[^\s,;()—–`\"“”!?<>\[\]]+)"
)


@dataclass(frozen=True)
class Sentence:
    text: str
    intro: str = ""  # for a list item, the line that leads into its list
    label: str = ""  # for a list item, its number or letter, or "-"


def tokens(text: str) -> tuple[str, ...]:
    """Lower-case words, paths and commas. A quoted phrase is one token, and starts with its kind of quote."""
    found: list[str] = []
    for code, double, single, plain in _TOKEN.findall(text.lower().translate(_USUAL_MARKS)):
        if quoted := (code or double or single).strip():
            found.append(quoted if " " not in quoted else ("`" if code else '"') + quoted)
            continue
        if plain == "." and found and text.rstrip().endswith(("`.", '".', "”.", ").")):
            continue  # a full stop, and not the folder
        word = plain.rstrip(":") if plain.strip(".:") == "" else plain.rstrip(".:…")
        if "/" not in word:
            word = word.removeprefix("**").removesuffix("**").rstrip(".:") or word
        if word and word != "**":
            found.append(word.removeprefix("@") if "." in word or "/" in word[1:] else word)
        if plain.rstrip("*").endswith(":"):
            found.append(":")
    return tuple(found)


def sentences(text: str) -> list[Sentence]:
    """The writer's own sentences: no code blocks, block quotes, tagged content or program output."""
    found: list[Sentence] = []
    intro = ""
    for line in _prose(text):
        label = ""
        if item := _ITEM.match(line):
            label, line = (item[1] or "-").lower(), line[item.end() :]
        parts = list(_split(line))
        found.extend(Sentence(part, intro if label else "", label) for part in parts)
        if parts and not label:
            intro = parts[-1]
    return found


def own_sentences(text: str) -> list[str]:
    return [sentence.text for sentence in sentences(text)]


def _split(line: str) -> Iterator[str]:
    start = 0
    ends = [m.end() for m in _BREAK.finditer(line) if m[1] and not line.endswith(_SHORT, 0, m.start())]
    for end in [*ends, len(line)]:
        part, start = line[start:end].strip(), end
        if part and len(part) <= LONGEST:
            yield part


def _prose(text: str) -> list[str]:
    if "<command-name>" in text[:500]:
        typed = dict(_COMMAND.findall(text))
        return [f"/{typed.get('name', '').strip().lstrip('/')} {typed.get('args', '')}".strip()]
    lines: list[str] = []
    closing, previous = "", ""
    commands = pasted = False
    for raw in text.splitlines():
        line = raw.strip()
        if closing:
            if closing in line:
                closing, pasted = "", False
            elif commands and line and not line.startswith("#"):
                lines.append(f"`{line.removeprefix('$ ')}`")
        elif line.startswith(("```", "~~~")):
            closing = "" if line[:3] in line[3:] else line[:3]
            commands = bool(lines and _RE.run_this.fullmatch(lines[-1][:80]))
        elif tag := _OPENING_TAG.match(line):
            closing, commands = ("" if f"</{tag[1]}>" in line else f"</{tag[1]}>"), False
        elif not line:
            pasted = pasted and bool(_RE.introduces_paste.search(previous[-20:]))
        elif pasted or (not _ITEM.match(line) and (_RE.pasted.match(line) or raw.startswith(("    ", "\t")))):
            line = ""
        elif previous and lines and _continues(previous, line):
            lines[-1] += " " + line
        else:
            lines.append(line)
            pasted = bool(_RE.introduces_paste.search(line[-20:])) and not line.lower().startswith(("delete", "remove"))
        previous = "" if closing else line
    return lines


def _continues(previous: str, line: str) -> bool:
    """Whether a line is the rest of a sentence that was wrapped by hand."""
    if not line[0].islower() or _ITEM.match(line):
        return False
    return bool(_RE.runs_on.search(previous[-10:])) or (65 < len(previous) < 125 and previous[-1].isalpha())


def joined_tokens(said: list[Sentence]) -> tuple[str, ...]:
    """The tokens of these sentences, with a comma between each two."""
    return tuple(word for sentence in said for word in (",", *tokens(sentence.text)))[1:]
