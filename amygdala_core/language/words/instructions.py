"""One sentence of an instruction file. Most are advice on style, so a rule needs an action and a plain target."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from amygdala_core.language.data import english
from amygdala_core.language.statements import Bound, Clause, Instruction, Limit, Mood, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.clauses import read
from amygdala_core.language.words.limits import limits_in
from amygdala_core.language.words.text import Sentence, tokens

_DATA = english("words/instructions")
_LIST, _RE = _DATA.words, _DATA.patterns
_SPAN = re.compile(r"`([^`]+)`")
_GIT = ("git commit", "git push")
_JOINTS = (",", "or", "and", "nor", "/")


@lru_cache(4096)
def instruction(sentence: str, lead: str) -> Instruction:
    text = _plain(sentence)
    limits = tuple(filter(_is_rule, limits_in(_completed(text, _plain(lead)) or text)))
    if limits and limits[0].bound is Bound.FILES:
        return Instruction(negative=True, limits=limits)
    return replace(_stated(sentence, text, lead), limits=limits)


def _is_rule(limit: Limit) -> bool:
    """A single file to edit is a step of some recipe. Bans on reading and on commands are read below."""
    if limit.bound is Bound.FILES:
        return "," not in limit.quote.partition("/")[0] and all(name.endswith(("/", "*")) for name in limit.names)
    return limit.bound in (Bound.HOST, Bound.KEY) and not _RE.about_code.search(limit.quote)


def _stated(sentence: str, text: str, lead: str) -> Instruction:
    granted = _RE.permission.fullmatch(text)
    if granted and (grants := tuple(_clauses(_trimmed(granted["body"]), sentence, Mood.ASK))):
        return Instruction(grants=grants)
    for pattern, usual in _DATA.tables["rewordings"].items():
        text = re.sub(pattern, usual, text)
    found = _RE.ban.fullmatch(text) or _RE.ban.fullmatch(_completed(text, _plain(lead)))
    if not found or _RE.conditional.match(found["before"]):
        return Instruction(negative=bool(_RE.negative.search(text)))
    body, *excepted = _RE.exception.split(_trimmed(found["body"]), maxsplit=1)
    spared = [word for word in tokens("".join(excepted)) if _RE.path.fullmatch(word)]
    if excepted and not spared:
        return Instruction(negative=True)
    named = [word for word in tokens(found["before"]) if _RE.path.fullmatch(word)]
    if len(named) == 1 and not _split(tokens(bare := _RE.no_object.sub("", body)))[1]:
        body = f"{bare} {named[0]}"  # "`dist/` is generated: do not edit it"
    commands = _commands(body)
    # A plain commit or push is asked for in many ways, which only a clause can be weighed against.
    orders = [each.removeprefix("git ") for each in commands if each in _GIT] if commands else [body]
    verbs, rest = _split(tokens(body))
    branches = tuple(word for word in rest if word in lx.TRUNKS) if "commit" in verbs else ()
    if branches and _is_resolved("commit", rest):
        orders.append("commit")
    bans = tuple(ban for order in orders for ban in _clauses(order, sentence, Mood.FORBID))
    return Instruction(
        negative=True,
        bans=bans,
        exceptions=tuple(replace(ban, words=(ban.words[0], name)) for ban in bans for name in spared),
        commands=tuple(each for each in commands if each not in _GIT),
        branches=branches,
        only_git=all(ban.words[0] in _LIST.of_git for ban in bans) and verbs != ["open"],
        only_typed=bool(_RE.instead.search(text)),
        only_by_hand=bool(_RE.by_hand.search(sentence)),
        only_existing=bool(_RE.existing.search(text)),
    )


def _plain(text: str) -> str:
    text = _RE.aside_with_ban.sub(r"; \1", _RE.decoration.sub("", text).replace("’", "'"))
    return " ".join(_RE.pair.sub(_unpaired, _RE.aside.sub("", text)).split()).rstrip(".!")


def _unpaired(pair: re.Match[str]) -> str:
    return f"{pair[1]} or {pair[2]}" if pair[1] and pair[1] not in _LIST.folders else pair[0]


def _completed(item: str, lead: str) -> str:
    """A list item with the prohibition that leads into its list."""
    if found := _RE.lead_with_verb.fullmatch(lead):
        return f"never {found['verb']} {item}"
    if _RE.lead_of_files.fullmatch(lead):
        return f"never edit {item}"
    return f"never {item}" if _RE.lead.fullmatch(lead) else ""


def _trimmed(body: str) -> str:
    """Without its reason, its manner and "unless I ask", which holds for every rule."""
    masked = _SPAN.sub(lambda span: "`" * len(span[0]), body)
    ends = [found.start() for found in (_RE.leave.search(masked), _RE.reason.search(masked)) if found]
    parts = re.split(r"(`[^`]+`)", body[: min(ends, default=len(body))])
    return " ".join("".join(p if p.startswith("`") else _RE.manner.sub("", p) for p in parts).split()).rstrip(",:")


def _commands(body: str) -> tuple[str, ...]:
    if _RE.bare_programs.fullmatch(body):
        body = _RE.bare_program.sub(r"`\g<0>`", body)
    if not (found := _RE.command_list.fullmatch(_RE.bare_command.sub(r"`\1`", body))):
        return ()
    runs = (found["verb"] or "").lower().startswith(("run", "execute"))
    lines = [re.sub("<[^>]*>", "*", _RE.launcher.sub("", span)).split() for span in _SPAN.findall(found["spans"])]
    known = (
        w
        for w in lines
        if w and not w[0].isupper() and (runs or w[0] in _LIST.programs or w[0].startswith(("./", "--")))
    )
    # A flag alone belongs to the command before it, or else to any.
    program = lines[0][:2] if lines[0] and not lines[0][0].startswith("-") else ["*"]
    return tuple(" ".join([*program, *words] if words[0].startswith("-") else words) for words in known)


def _split(words: Words) -> tuple[list[str], Words]:
    """The verbs that open these words, and the rest."""
    verbs: list[str] = []
    while words:
        words = (lx.base(words[0]), *words[1:])
        size = lx.opening(words, _LIST.whole | _LIST.on_things) or int(words[0] in lx.VERBS)
        if not size:
            break
        verbs.append(" ".join(words[:size]))
        words = words[size:]
        if not words or words[0] not in _JOINTS:
            break
        while words and words[0] in _JOINTS:
            words = words[1:]
    return verbs, words


def _clauses(body: str, quote: str, mood: Mood) -> Iterator[Clause]:
    verbs, rest = _split(tokens(body))
    # In "commit, push or open PRs" the object is the last verb's alone.
    for verb in verbs:
        own = () if verb in _LIST.whole and verbs[-1] not in _LIST.whole else rest
        if _is_resolved(verb, own):
            said = Sentence(" ".join(["never"] * (mood is Mood.FORBID) + [verb, *own]))
            yield from (replace(each, quote=quote) for each in read([said]) if each.mood is mood)


def _is_resolved(verb: str, words: Words) -> bool:
    names = [word for word in words if _RE.path.fullmatch(word)]
    if verb in ("open", "create") and not _LIST.things.isdisjoint(set(words) - {"pr", "prs", "pull"}):
        return False
    if not all(word in _LIST.plain or word in names for word in words):
        return False
    if verb in ("create", "open") and not {"pr", "prs", "pull"}.isdisjoint(words):
        return True
    if not names and {"branch", "branches"} & set(words) and verb in lx.EDIT:
        return False
    return verb in _LIST.whole or (verb in _LIST.on_things - {"create"} and bool(names or _LIST.things & set(words)))
