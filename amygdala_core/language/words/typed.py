"""A shell command that someone typed into a sentence, with or without backticks."""

import re
import shlex

from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.text import tokens

_DATA = english("words/typed")
_LIST, _RE = _DATA.words, _DATA.patterns
_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|[^\s'"])+""")


def commands(sentence: str, *, alone: bool) -> list[tuple[tuple[str, ...], str]]:
    """Each command's first words as tokens, and its text. `alone` says that the sentence is all of the message."""
    spans = [(found[1].strip(), found.end()) for found in re.finditer(r"`([^`]{1,300})`", sentence)]
    if not spans:
        spans = [_bare(sentence, found.end()) for found in _RE.after_run.finditer(sentence)]
    if not spans and alone and (opening := _RE.opening.match(sentence)):
        text, end = _bare(sentence, opening.end())
        words = text.split()
        reports = any(word.isalpha() and word not in lx.VERBS and is_verb_form(word) for word in words)
        spans = [(text, end)] if words[1:] and words[0] in _LIST.programs and not reports else []
    placed = ((text, _placed(text, sentence[end:].strip())) for text, end in spans[:5] if text)
    return [(_first_words(text), command) for text, command in placed if command]


def opens(words: tuple[str, ...], first: tuple[str, ...]) -> bool:
    """Whether a clause's words are those of the command that starts so."""
    if words[0] in _LIST.runs:
        words = tuple(word for word in words[1:7] if word not in ("this", "the", "following", "command", ":"))
    elif (
        words[0] in _LIST.mends
        and words[1:2]
        and words[1] in lx.PRONOUNS
        and (size := lx.opening(words[2:], _LIST.means))
    ):
        words = words[2 + size :]  # "discard it with `git restore x`"
    return bool(first) and _first_words(" ".join(words[:4]))[: len(first)] == first


def takes_back(clause: Clause, command: str) -> bool:
    bare = clause.words[0] in _LIST.runs and all(word in lx.PRONOUNS | lx.ADVERBS for word in clause.words[1:])
    return bare or opens(clause.words, _first_words(command))


def _first_words(text: str) -> tuple[str, ...]:
    words = tokens(text.replace("`", "").removeprefix("sudo ").partition("&&")[0].partition(";")[0])
    return words[:2] if words[1:] and words[1][0] not in "\"'" else words[:1]


def is_verb_form(word: str) -> bool:
    return word.endswith("ed") or (word.endswith("s") and lx.stem(word) in lx.VERBS)


def tells_outcome(words: tuple[str, ...]) -> bool:
    """Whether a command goes on as the subject of a report: "npm publish failed", "git push gives a 403"."""
    words = tuple(word for word in words if word[0] != "-")
    for before, word, after in zip(words[1:4], words[2:], (*words[3:], ""), strict=False):
        if not word.isalpha() or before in _LIST.prose or word in _LIST.prose | lx.SOFT | lx.LOCAL:
            return False
        if word.endswith("ed") or (word not in lx.VERBS and after in ("a", "an", "the", "my", "me", "out")):
            return True
    return False


def _bare(sentence: str, start: int) -> tuple[str, int]:
    """The command runs on until the English resumes."""
    end = start
    for found in _WORD.finditer(sentence, start):
        word = found[0]
        kept = word if word in (".", "..") else re.sub(r"(?<=[^.])[.!?,]$|(?<=\.)[!?,]$", "", word)
        if kept.lower() in _LIST.prose or sentence[end : found.start()].strip() or word[0] == "(":
            break
        end = found.start() + len(kept)
        if kept != word:
            break
    return sentence[start:end], end


def _placed(command: str, tail: str) -> str:
    """Empty if the words after it may narrow the command in a way that we cannot follow."""
    if not _LIST.reserved.isdisjoint(tokens(tail)):
        return ""
    if _RE.harmless.match(tail.lower()):
        return command
    folder = _RE.folder.match(tail)
    return f"cd {folder[1] if folder[1][0] == '~' else shlex.quote(folder[1])} && {command}" if folder else ""
