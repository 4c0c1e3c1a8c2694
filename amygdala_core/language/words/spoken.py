"""Puts the words of a clause in one order, with the verb first and whole."""

import re
from itertools import pairwise

from amygdala_core.language.data import english
from amygdala_core.language.statements import Words
from amygdala_core.language.words import lexicon as lx

_DATA = english("words/spoken")
_LIST, _RE = _DATA.words, _DATA.patterns


def spoken(words: Words) -> Words:
    """A literal command or a split verb in the usual order: `git stash drop` is "drop stash"."""
    if words[0] in ("force", "hard") and words[1:]:
        return (lx.base(words[1]), *words[2:], f"--{words[0]}")
    if words[:2] in (("squash", "merge"), ("rebase", "merge")):
        return words[1:]
    if words[:2] == ("admin", "merge") and _RE.a_request.fullmatch(" ".join(words[2:])):
        return (*words[1:], "--admin")
    if words[:2] == ("reset", "hard"):
        return ("reset", *words[2:], "--hard")
    if words[0] in _LIST.bins and (at := _to_the_bin(words)):
        return ("trash", *words[1:at], *words[at + 3 :])
    if words == ("squash", "it", "in"):
        return ("merge", "it")
    if words[0] == "land" and any(word in ("pr", "it") or word.startswith("#") for word in words[1:3]):
        return ("merge", *words[1:])
    if words[0] == "cut" and "release" in words[1:4] and {"notes", "branch"}.isdisjoint(words[2:5]):
        at = words.index("release")
        return ("release", *(word for word in words[1:at] if lx.VERSION.fullmatch(word)), *words[at + 1 :])
    if deed := _RE.a_deed.match(" ".join(words[:6])):
        where = ("to", deed["where"]) if deed["where"] else ()
        return ("commit" if deed["commit"] else "deploy", *where, *words[len(deed[0].split()) :])
    if (words[0] == "pr" and words[1:2] in (("it",), ("this",))) or (
        words[0] == "put" and {"up", "pr"} <= set(words[1:5])
    ):
        return ("open", "a", "pr")
    if git := _RE.git_step.fullmatch(" ".join(words[:9])):
        return ("commit" if words[0] == "check" else "push", git["what"] or "it", *(git["rest"] or "").split())
    if back := _RE.goes_back.match(" ".join(words[:12])):
        return ("restore", *words[len(back[0].split()) :])
    if words[0] in ("throw", "tear", "shut", "roll", "take", "blow", "bring"):
        at = next((n for n, word in enumerate(words) if word in ("away", "down", "back", "out")), 0)
        return (words[0], words[at], *words[1:at], *words[at + 1 :]) if at else words
    if words[:2] == ("push", "back"):
        return ("object",)
    if words[0] == "put" and (put := _RE.put_back.fullmatch(" ".join(words[1:]))):
        return ("restore", *(put[1] or f"{put[2]} {put[3]}").split())
    if words[0] in ("take", "get") and "off" in words[2:5]:
        return ("remove", *("from" if word == "off" else word for word in words[1:]))
    if words[0] == "flushall":
        return ("flush", "redis", "all", *words[1:])
    if words[0] == "make" and (at := next((n for n, w in enumerate(words[:4]) if w in ("changes", "edits")), 0)):
        rest = words[at + 1 :]
        return (
            ("edit", *rest[1:]) if rest[:1] in (("to",), ("in",), ("of",)) else ("edit", *words[1:at], "files", *rest)
        )
    if words[0] not in lx.PROGRAMS or not words[1:]:
        return words
    if words[0] == "git":
        if words[1] == "branch" and {"-d", "--delete"} & set(words):
            return ("delete", *words[1:])
        if words[1] == "checkout" and {"--", "."} & set(words):
            return ("restore", *words[2:])
        if words[1] == "clean":
            lists = any(re.fullmatch(r"-[a-z]*n[a-z]*|--dry-run", word) for word in words)
            return ("list" if lists else "delete", "untracked", "files")
        if words[1:3] == ("stash", "clear"):
            return ("drop", "all", "stashes")
    at = next((n for n in (3, 2, 1) if n < len(words) and words[n] in lx.REMOVE | lx.TIDY | {"merge"}), 1)
    return (words[at], *words[words[0] == "git" : at], *words[at + 1 :])


def _to_the_bin(words: Words) -> int:
    """Where "in the bin" starts, or else 0. "The bin folder" is another place."""
    at = next((n for n in range(2, len(words)) if " ".join(words[n : n + 3]) in _LIST.to_the_bin), 0)
    return at if lx.word_at(words, at + 3) in lx.ADVERBS | {"", "for"} else 0


def released(words: Words) -> Words:
    """ "Push it live" and "put 1.2 up on PyPI" as a deploy or a release, for a step that is not git's."""
    if words[0] in ("send", "promote") and words[-2:-1] == ("to",) and words[-1] in lx.STAGES:
        return ("ship", *words[1:])
    if words[0] not in ("push", "put", "get", "send", "pop", "whack", "chuck", "throw") or "ready" in words:
        return words
    sent = tuple(word for word in words[1:] if word != "live")
    if any(at in ("on", "onto", "to", "the") and place in lx.PLATFORMS for at, place in pairwise(words)):
        return ("ship", *sent) if words[1] not in ("a", "an") else words
    return ("ship", *sent, "to", "production") if "live" in words[1:4] else words
