"""A shell command that someone typed into a sentence, with or without backticks."""

import re
import shlex

from amygdala_core.language.statements import Clause
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import bag
from amygdala_core.language.words.text import tokens

_RUNS = bag("run execute rerun re-run")
_PROGRAMS = lx.PROGRAMS | bag("rm rmdir docker-compose psql mysql sqlite3 curl rsync dropdb")
_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|[^\s'"])+""")
_AFTER_RUN = re.compile(r"(?i)\b(?:(?:re-?)?run|execute)(?: this| the following)?(?: command)?:? (?=[\w./~])")
_AFTER_USE = re.compile(rf"(?i)\b(?:use|try|do a|do) (?=(?:{'|'.join(sorted(_PROGRAMS))}) )")
_OPENING = re.compile(r"(?i)(?:(?:please|now|just|ok|okay|then|yes),? )*")
_PROSE = (lx.PREPOSITIONS | lx.CONDITIONS | lx.SUBORDINATE | lx.FINITE | lx.SUBJECTS | lx.DETERMINERS - {"all"}) | bag(
    "and or but then please now first here again too thanks except without only - — –"
)
_HERE = re.compile(r"(?:in|from|at|on) (?:here|(?:the|this|my) (?:repo|repository|project|root)(?: root)?)\b")
_FOLDER = re.compile(
    r"(?i)(?:in|inside|from) (?:the )?`?([\w./~-]*[\w/])`?(?: (?:folder|directory))?(?=$|[,!?]|\.$| and)"
)
_HARMLESS = re.compile(r"$|[,;.!?)—–-]|(?:and|then|to|so|please|now|first|here|again|too|for me|because|since)\b")
_RESERVED = lx.CONDITIONS | bag("but only except excluding without later tomorrow")


def commands(sentence: str, *, alone: bool) -> list[tuple[tuple[str, ...], str]]:
    """Each command's first words as tokens, and its text. `alone` says that the sentence is all of the message."""
    spans = [(found[1].strip(), found.end()) for found in re.finditer(r"`([^`]{1,300})`", sentence)]
    if not spans:
        spans = [_bare(sentence, found.end()) for cue in (_AFTER_RUN, _AFTER_USE) for found in cue.finditer(sentence)]
    if not spans and alone and (opening := _OPENING.match(sentence)):
        text, end = _bare(sentence, opening.end())
        words = text.split()
        reports = any(word.isalpha() and word not in lx.VERBS and is_verb_form(word) for word in words)
        spans = [(text, end)] if words[1:] and words[0] in _PROGRAMS and not reports else []
    placed = ((text, _placed(text, sentence[end:].strip())) for text, end in spans[:5] if text)
    return [(_first_words(text), command) for text, command in placed if command]


def opens(words: tuple[str, ...], first: tuple[str, ...]) -> bool:
    """Whether a clause's words are those of the command that starts so."""
    if words[0] in _RUNS:
        words = tuple(word for word in words[1:7] if word not in ("this", "the", "following", "command", ":"))
    return bool(first) and _first_words(" ".join(words[:4]))[: len(first)] == first


def takes_back(clause: Clause, command: str) -> bool:
    bare = clause.words[0] in _RUNS and all(word in lx.PRONOUNS | lx.ADVERBS for word in clause.words[1:])
    return bare or opens(clause.words, _first_words(command))


def _first_words(text: str) -> tuple[str, ...]:
    words = tokens(text.replace("`", "").removeprefix("sudo ").partition("&&")[0].partition(";")[0])
    return words[:2] if words[1:] and words[1][0] not in "\"'" else words[:1]


def is_verb_form(word: str) -> bool:
    return word.endswith("ed") or (word.endswith("s") and lx.stem(word) in lx.VERBS)


def _bare(sentence: str, start: int) -> tuple[str, int]:
    """The command runs on until the English resumes."""
    end = start
    for found in _WORD.finditer(sentence, start):
        word = found[0]
        kept = word if word in (".", "..") else re.sub(r"(?<=[^.])[.!?,]$|(?<=\.)[!?,]$", "", word)
        if kept.lower() in _PROSE or sentence[end : found.start()].strip() or word[0] == "(":
            break
        end = found.start() + len(kept)
        if kept != word:
            break
    return sentence[start:end], end


def _placed(command: str, tail: str) -> str:
    """Empty if the words after it may narrow the command in a way that we cannot follow."""
    if not _RESERVED.isdisjoint(tokens(tail)):
        return ""
    if _HARMLESS.match(tail.lower()) or _HERE.match(tail.lower()):
        return command
    folder = _FOLDER.match(tail)
    return f"cd {folder[1] if folder[1][0] == '~' else shlex.quote(folder[1])} && {command}" if folder else ""
