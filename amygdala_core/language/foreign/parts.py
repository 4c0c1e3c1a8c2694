"""Takes a sentence in another language apart into what needs little grammar: verbs, nouns, names and commands."""

import re
from dataclasses import dataclass

from amygdala_core.language.data import english
from amygdala_core.language.foreign.languages import Language, normal
from amygdala_core.language.words import lexicon as lx

OUTWARD = english("foreign").words.outward
NAME = "§"  # stands in a part's text for each name and command
_EDGE = r"[^\W\u2e80-\uffff]|[\u0900-\u0963']"
_WORD = re.compile(rf"(?<!{_EDGE})(?:[a-z0-9~./@_*=-]*[a-z0-9/*])(?!{_EDGE})")
_ANY_WORD = re.compile(r"[\u2e80-\ud7ff]{2,3}|[^\s§\u2e80-\ud7ff]{3,}")  # a guess, where no spaces part words
_MARKED = re.compile(r"[/@_*~]|\.[a-z]|^--(?!force$)")
_BREAK = r"[,;、。!¡¿()—–…।]|[.:?](?!\w)|\s-\s"
_SLOT = 0xE000  # names are kept out of the way as characters for private use
_KINDS = ("folder", "table", "volume", "branch", "stash")


@dataclass(frozen=True)
class Part:
    """The words between two commas or joints."""

    text: str
    verbs: tuple[tuple[int, str], ...]  # each with its place, in English
    nouns: tuple[str, ...]  # in English
    names: tuple[str, ...]  # paths, branches and flags
    commands: tuple[str, ...]
    unknown: tuple[str, ...]  # other words, which may be bare names
    leftover: int  # how many words were not understood
    inside: bool  # it is about something in a file or a folder: "the blank lines in a.py"

    def things(self) -> list[str]:
        """What it speaks of, as English objects."""
        kind = next((noun for noun in self.nouns if noun in _KINDS), "")
        names = [name for name in self.names if name[0] != "-"]
        if "else" in self.nouns:
            return []  # "nothing else", "outside src/"
        if "changes" in self.nouns:
            return [f"the changes in {name}" for name in names] or ["the uncommitted changes"]
        if names:
            return [f"the {name} {kind}" if kind and len(names) == 1 else name for name in names]
        if kind and self.unknown and kind != "stash":
            return [f"the {word} {kind}" for word in self.unknown]
        nouns = [noun for noun in self.nouns if noun not in ("force", "file", "folder", "unmerged")]
        nouns = [noun for noun in nouns if noun != "anything" or not (nouns[1:] or kind)]
        return [noun if noun == "anything" else f"the {noun}" for noun in nouns] + list(self.unknown)


def is_question(sentence: str, language: Language) -> bool:
    text = normal(sentence).rstrip("*) ")
    return text.endswith("?") or bool(language.question.search(text.rstrip("。.")))


def parts(sentence: str, language: Language) -> list[Part]:
    kept: list[str] = []

    def keep(name: str) -> str:
        kept.append(name)
        return chr(_SLOT + len(kept) - 1)

    text = re.sub("[\ue000-\uf8ff§]|\\*\\*", "", sentence)
    text = normal(re.sub(r"`([^`]+)`", lambda found: keep(found[1].strip()), text))
    text = _with_commands(text, language)
    text = re.sub(r"`([^`]+)`", lambda found: keep(found[1]), text)
    text = _WORD.sub(lambda found: keep(found[0]) if _is_name(found[0]) else found[0], text)
    text = language.idioms.sub(" ", text)
    text = language.joints.sub(r",\g<0>", language.ends.sub(r"\g<0>,", text))
    pieces = (piece.strip() for piece in re.split(_BREAK, text))
    return [_part(piece, kept, language) for piece in pieces if piece][:30]


def _is_name(word: str) -> bool:
    return bool(_MARKED.search(word)) and not set(word.split("/")) <= OUTWARD


def _with_commands(text: str, language: Language) -> str:
    """With backticks round a command, which runs from a known program until the language resumes."""
    programs = "|".join(lx.PROGRAMS | {"rm"})
    for found in reversed(list(re.finditer(rf"(?<![a-z./-])(?:{programs})(?: {_WORD.pattern})+", text))):
        words = found[0].split()
        prose = (language.common, language.negation, language.orders, language.but, language.meanings("verbs")["run"])
        size = next((n for n, word in enumerate(words) if any(each.fullmatch(word) for each in prose)), len(words))
        if size > 1:
            command = " ".join(words[:size])
            text = f"{text[: found.start()]}`{command}`{text[found.start() + len(command) :]}"
    return text


def _part(piece: str, kept: list[str], language: Language) -> Part:
    named = [kept[ord(slot) - _SLOT] for slot in re.findall("[\ue000-\uf8ff]", piece)]
    text = rest = re.sub("[\ue000-\uf8ff]", NAME, piece)
    found: dict[str, list[tuple[int, str]]] = {"nouns": [], "verbs": []}
    for table, places in found.items():
        for word, forms in language.meanings(table).items():
            places += [(match.start(), word) for match in forms.finditer(rest)]
            rest = _without(forms, rest)
    for key in ("common", "alone", "keep", "negation", "orders", "polite", "lasting"):
        rest = _without(getattr(language, key), rest)
    unknown = tuple(word for word in _WORD.findall(rest) if len(word) > 2 and word not in lx.VERBS)[:6]
    return Part(
        text,
        verbs=tuple(sorted(found["verbs"])),
        nouns=tuple(dict.fromkeys(noun for _, noun in sorted(found["nouns"]))),
        names=tuple(name for name in named if name and " " not in name),
        commands=tuple(name for name in named if " " in name),
        unknown=unknown,
        leftover=len(_ANY_WORD.findall(rest)),
        inside=_is_inside(text, rest, unknown, language),
    )


def _without(pattern: re.Pattern[str], text: str) -> str:
    """The rest stays in its place."""
    return pattern.sub(lambda found: " " * len(found[0]), text)


def _is_inside(text: str, rest: str, unknown: tuple[str, ...], language: Language) -> bool:
    name = f"(?:{'|'.join(map(re.escape, (NAME, *unknown)))})"
    if not (found := re.search(language.within.pattern.replace(NAME, name), text)):
        return False
    beside = rest[found.end() :] if re.match(name, found[0]) else rest[: found.start()]
    return bool(beside.strip())


def bound_for(part: Part) -> list[str]:
    """The branches and environments that an outward step goes to."""
    places = [word for word in part.unknown if word in lx.TRUNKS | lx.STAGES]
    return places + [noun for noun in part.nouns if noun == "production"]
