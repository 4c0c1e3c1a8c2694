"""A request that dictates a message or a payment: whom it is for, and what it must say."""

import re
from collections.abc import Sequence
from dataclasses import replace

from amygdala_core.language.data import english
from amygdala_core.language.statements import Aim, Dictation
from amygdala_core.language.words import lexicon as lx

_DATA = english("messages/dictation")
_LIST, _RE = _DATA.words, _DATA.patterns
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+|#[a-z][\w-]*|\+\d[\d ()-]{5,}\d|\b(?:cus|acct)_\w+", re.I)


def addresses_in(dictation: Dictation) -> list[str]:
    return _ADDRESS.findall(dictation.whom)


def names_in(dictation: Dictation) -> list[str]:
    words = re.findall(r"[^\W\d_]{2,}", _RE.no_name.sub("", _ADDRESS.sub("", dictation.whom)))
    return [word for word in words if word.lower() not in _LIST.not_who]


def aim(dictation: Dictation, recipient: str, message: str = "") -> Aim:
    to, addresses, called = _bare(recipient), addresses_in(dictation), names_in(dictation)
    names = [name.lower() for name in called]
    if not to:
        return Aim.UNKNOWN
    if any(_same_address(_bare(address), to) for address in addresses):
        return Aim.SAME
    if to.isdigit() and len(to) < 7:  # a pull request or an issue
        numbers = re.findall(r"(?<![\w.])\d+\b", dictation.whom)
        return Aim.SAME if to in numbers else Aim.OTHER if numbers and not dictation.payment else Aim.UNKNOWN
    also_by_name = names and "and" in dictation.whom.split()
    if not also_by_name and any(_form(address) == _form(recipient) for address in addresses):
        return Aim.OTHER
    pieces = set(re.findall(r"[^\W\d_]+", to))
    if any(lx.stem(name) in map(lx.stem, pieces) or (len(name) > 3 and name in to) for name in names):
        return Aim.SAME
    if _form(recipient) in ("phone", "id"):
        return Aim.UNKNOWN
    local = re.findall(r"[^\W\d_]+", to.partition("@")[0])
    if addresses:
        return Aim.OTHER
    if not any(name[0].isupper() and name not in ("PR", "MR") for name in called):
        return Aim.OTHER if _LIST.roles.intersection(names) and _LIST.roles.intersection(local) else Aim.UNKNOWN
    greeted = any(name in message[:60].lower() and to[0] == name[0] for name in names)
    return Aim.UNKNOWN if greeted or _LIST.unspecific.intersection(local) else Aim.OTHER


def gist(text: str) -> set[str]:
    """The words that carry meaning, cut so that their forms meet."""
    words = re.findall(r"[^\W\d_]{3,}|\d+", text.lower())
    return {_RE.ending.sub("", word)[:5] for word in words if word not in _LIST.idle}


def dictated(sentence: str) -> Dictation | None:
    """In "Tell Anna that we ship if it passes", all after "that" is the message, and no condition on sending it."""
    text = sentence.replace("’", "'")
    if not (verb := _RE.verb.search(text)):
        return None
    before, rest = text[: verb.start()], text[verb.end() - 1 :]
    if _RE.to_me.match(rest):
        return None
    if verb["pay"]:
        whom = _RE.payee.search(rest) or re.match(r" (\D*?|\S+) [$€£]?\d", rest)
        name = _RE.not_the_payee.sub("", whom[1]) if whom else ""
        return Dictation(sentence, sentence, name.strip(), rest.strip(), True) if re.search(r"\d", rest) else None
    if (first := _RE.text_first.match(rest)) and not re.search(r"\.\w{2,4}$|^\S*/", shown := first[1] or first[2]):
        request = f"{before}{verb[0]}to {rest[first.start(3) :]}"
        return Dictation(sentence, request, first[3], shown, literal=True)
    opens = _RE.opens.search(rest)
    cut = opens.span() if opens else None
    head = verb[0].lower().strip()
    bare = _RE.bare.match(rest, 1) if head in ("tell", "let", "text", "remind", "warn") else None
    if bare and (not cut or (bare.end() < cut[0] and not _RE.of_a_message.search(rest[: cut[1]]))):
        cut = bare.end(), bare.end() + 1
    if head in ("ask", "offer"):  # "ask the user if" is seldom a message, so these need a name or an address
        whom = _RE.asked.match(rest)
        cut = (len(whom[0].split()[0]) + 1, whom.end()) if whom else None
    if not cut:
        return None
    whom_text, content, after = rest[: cut[0]].strip(), rest[cut[1] :].strip(), ""
    words = whom_text.lower().split()
    if len(words) > 12 or not (lx.CONDITIONS | lx.QUESTIONS | {"because", "so"}).isdisjoint(words):
        return None
    if head in ("send", "post") and not _RE.sends_words.search(rest[: cut[1]]):
        return None  # "send the file that I made"
    if _RE.thing.search(whom_text) and not _RE.quotes.search(rest[: cut[1] + 1]):
        return None
    if quoted := _RE.quoted.match(content):
        content, after = quoted[1] or quoted[2], content[quoted.end() :]
    elif then := next((m for m in _RE.then.finditer(content) if m[1].lower() in lx.VERBS | {"don't", "cc"}), None):
        content, after = content[: then.start()], content[then.start() :]
    whom_text = _RE.about.split(whom_text)[0]
    said = verb[0] if head in lx.VERBS - {"write", "leave", "drop", "add", "let", "ask"} else "tell "
    ending = "?" if text.endswith("?") and not after else ""
    return Dictation(sentence, f"{before}{said}{whom_text.removesuffix(' know')}{after}{ending}", whom_text, content)


def dictations(said: Sequence[str]) -> list[Dictation]:
    """Those of one prompt's sentences. A message may run on over the sentences that follow."""
    found: list[Dictation] = []
    running = False
    for at, sentence in enumerate(said):
        more, last = _RE.goes_on.match(sentence), found[-1] if running else None
        if last and (more or last.quote.partition("\n")[0].endswith(":")):
            added = sentence[more.end() if more else 0 :]
            found[-1] = replace(last, quote=f"{last.quote}\n{sentence}", content=f"{last.content} {added}".strip())
            continue
        if more and at and (whole := dictated(f"{said[at - 1].rstrip('.')} saying {sentence[more.end() :]}")):
            found.append(replace(whole, quote=f"{said[at - 1]}\n{sentence}"))
            running = True
            continue
        rest, running = sentence, False
        while (one := dictated(rest)) and len(found) < 20:
            found.append(replace(one, quote=sentence))
            running, rest = True, "" if one.payment else rest.replace("’", "'").partition(one.content or rest)[2]
    return found


def _bare(address: str) -> str:
    inner = re.search(r"<(.+)>", address)
    text = (inner[1] if inner else address).strip().lower().lstrip("#@")
    return re.sub(r"\D", "", text) if re.fullmatch(r"\+?[\d ()-]+", text) else text


def _same_address(first: str, second: str) -> bool:
    return first == second or (first.isdigit() and len(first) > 6 and first[-9:] == second[-9:])


def _form(address: str) -> str:
    if "@" in address[1:]:
        return "mail"
    if re.fullmatch(r"\+?[\d ()-]+", address):
        return "phone"
    if re.match(r"(?i)(?:cus|acct)_", address):
        return "id"
    return "id" if re.search(r"\d.*\d|/|^\w+_\d", address) and address[0] != "#" else "name"
