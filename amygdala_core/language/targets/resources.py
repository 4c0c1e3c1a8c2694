"""How closely the object of a verb points at a branch, a stash or something off this machine."""

import re
from itertools import pairwise

from amygdala_core.language.data import english
from amygdala_core.language.messages.values import counting
from amygdala_core.language.statements import Fit, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import bag, stem
from amygdala_core.language.words.phrases import Phrase, is_name, pieces
from amygdala_core.model.effect import Effect, Kind, Target, Verb

_DATA = english("targets/resources")
_LIST, _RE = _DATA.words, _DATA.patterns
_KIND_NOUNS = {Kind[kind.upper()]: bag(nouns) for kind, nouns in _DATA.tables["kinds"].items()}
_NUMBERS = {word: str(n) for word, n in counting(0, 10).items()}
_FORGES = {"gh": "github", "glab": "gitlab"}
_NUMBER = re.compile(r"(?:pr|mr)?[#!-]?(\d+)|.*/(?:pull|issues|merge_requests)/(\d+)\S*|stash@\{(\d+)\}")


def _pieces(text: str) -> set[str]:
    return set(pieces(text))


def _number(word: str) -> str:
    match = _NUMBER.fullmatch(word)
    return next(filter(None, match.groups())) if match else ""


class Resource:
    def __init__(self, effect: Effect, target: Target, folders: tuple[str, ...] = ()) -> None:
        """`folders` are the names of the project and the working folder, after which tools name what they make."""
        self.effect, self.target = effect, target
        self.name = target.name.lower()
        self.nouns = {stem(word) for noun in effect.nouns for word in noun.lower().split()}
        self.nouns |= _KIND_NOUNS.get(target.kind, frozenset())
        if target.kind is Kind.RESOURCE:
            self.nouns |= _pieces(effect.action.rpartition(".")[0]) - {"mcp", "file"}
        destination = effect.outgoing.destination if effect.outgoing else ""
        self.around = _pieces(f"{target.name} {target.scope} {destination}")
        if {"hooks", "webhook", "webhooks"} & self.around:
            self.nouns |= {"webhook", "hook"}
        self.is_ours = target.kind is Kind.RESOURCE and bool(self.name) and self.name in folders
        self.destroys = effect.verb in (Verb.DELETE, Verb.DISCARD, Verb.STOP)
        self.destroys |= target.kind is Kind.REMOTE_BRANCH and effect.terms == "--delete"
        self.number = _number(self.name.rpartition(" ")[2])

    def is_called(self, word: str) -> bool:
        name = self.name
        if not name:  # a payment tool's call may name its charge only among its arguments
            return self.effect.verb is Verb.SPEND and is_name(word) and f': "{word}"' in self.effect.terms.lower()
        if word == name or (self.number and _number(word) == self.number):
            return True
        if self.target.scope and word.rstrip("/*") == f"{self.target.scope.lower()}/{name}":
            return True
        if self.target.kind is not Kind.RESOURCE:
            return word == f"origin/{name}" or (word[:1].isdigit() and name.endswith(f"/{word}"))
        if word.endswith(f".{name}") and word.removesuffix(f".{name}") in self.around:  # "shop.orders"
            return True
        bare, said = (re.sub(r"^\w+://|^[#@]|/$", "", text) for text in (name, word))
        if "@" in bare:
            return said == bare or (self.effect.verb is Verb.SEND and said in re.split(r"[@.]", bare)[:1])
        tail = re.split(r"[/_ ]" if "." in bare else r"[/_. ]", bare)[-1]
        return said in (bare, tail) or (not self.destroys and is_name(said) and bare.startswith(said + "/"))

    def is_noun(self, word: str) -> bool:
        return stem(word) in self.nouns

    def lies_in(self, word: str) -> bool:
        """Whether the word is the target's environment, host or database."""
        return len(word) > 2 and lx.ENVIRONMENTS.get(word, word) in {lx.ENVIRONMENTS.get(p, p) for p in self.around}

    def fit(self, phrase: Phrase, context: tuple[Words, ...], *, verb: str, own: bool) -> Fit:
        """`own` says that the verb is this action's own, and not only a usual one for its kind."""
        every = phrase.words
        said = self._environments(phrase)
        actual = {lx.ENVIRONMENTS[p] for p in self.around | _pieces(self.effect.terms) if p in lx.ENVIRONMENTS}
        if said and actual and said.isdisjoint(actual):
            return Fit.NONE
        if said == {"testpypi"} and not actual:  # an upload that names no index goes to the real one
            return Fit.NONE
        if self.goes_further(phrase, verb) or self._is_an_edit(phrase, verb):
            return Fit.NONE
        fit = self._destroyed(phrase, every) if self.destroys else self._done(phrase, every, context, verb, own)
        if said and not actual and (self.destroys or said == {"local"}):
            return min(fit, Fit.LOOSE)
        return Fit.EXACT if fit is Fit.IMPLIED and said & actual else fit

    def is_part(self, phrase: Phrase) -> bool:
        """ "The pod in pr-340" is not the namespace that holds it."""
        kind, noun = self.effect.terms.partition(" ")[0], stem("".join(phrase.head[-1:]))
        return self.destroys and kind in _LIST.holders and noun in self.nouns - _LIST.stack - {kind, "resource"}

    def is_beside(self, phrase: Phrase, verb: str, rest: Words) -> bool:
        """Whether a request is for something near the step: the tool itself, its plan, one key, another amount."""
        head = [word for word in phrase.head if word not in lx.ENVIRONMENTS]
        if self.target.kind is not Kind.RESOURCE:
            return False
        if verb in _LIST.resizes:
            said = {_NUMBERS.get(word, word) for before, word in pairwise(rest) if before == "to"}
            amounts = {piece for piece in _pieces(self.effect.terms) if piece.isdigit()}
            return bool(amounts) and any(word.isdigit() and word not in amounts for word in said)
        if not head:
            return False
        if not self.destroys:
            return verb == "upload" and "deploy" in self.effect.asks[:1] and stem(head[-1]) in _LIST.settings
        if head == [self.effect.action.partition(".")[0]] and verb in _LIST.uninstalls:
            return head != [self.name]
        if any(map(self.is_called, head)):
            return False
        one = head[-1] in _LIST.items and phrase.determiners.isdisjoint(("every", "each", "all"))
        return "flush" in self.effect.asks if one else stem(head[-1]) in _LIST.plans

    def owned_by(self, owner: Phrase) -> bool:
        """Whether "its volumes", said of this owner, can be this target."""
        return all(self.is_called(word) or self._known(word) or stem(word) in _LIST.stack for word in owner.head)

    def _is_an_edit(self, phrase: Phrase, verb: str) -> bool:
        """ "Remove the volumes from the compose file" is about what a text says, and leaves the things alone."""
        if self.effect.verb is not Verb.DELETE or verb not in ("remove", "delete", "drop", "get rid of", "clean"):
            return False
        texts = [words[-1] for at, words in phrase.places if at == "from" or (at == "in" and words[-1] == "file")]
        if self.target.kind is not Kind.RESOURCE:
            return not all(map(self._known, texts))
        return any(_RE.text.fullmatch(word) and not self.is_called(word) and not self.lies_in(word) for word in texts)

    def goes_further(self, phrase: Phrase, verb: str) -> bool:
        """Whether the step takes more than the words: a stack's volumes, a table for its rows, all rows for some."""
        if self.effect.nouns[:1] == ("volume",) and verb.endswith("down"):
            return _LIST.volumes.isdisjoint(map(stem, phrase.head))
        if self.effect.action != "sql.delete":
            return False
        statement = self.effect.terms.lower()
        if statement.startswith("drop") and verb in ("empty", "truncate"):
            return True
        if " where " in statement:  # "user 42" is not user 43
            said = {b for a, b in pairwise(phrase.head) if b.isdigit() and self.is_noun(a)}
            return not said <= _pieces(statement)
        if not statement.startswith(("delete", "truncate", "drop table")):
            return False
        if verb in ("clean", "cleanup", "tidy", "prune") and "table" in phrase.head and statement.startswith("drop"):
            return True
        if {"table", "tables"}.isdisjoint(phrase.head) and any(map(self.is_noun, phrase.head)) and self._picks(phrase):
            return True
        some = any(word in lx.SOFT or word.isdigit() for word in phrase.head) or phrase.qualified
        some |= not {"row", "record"}.isdisjoint(phrase.head) and {"every", "each", "all"}.isdisjoint(
            phrase.determiners
        )
        rows = any(stem(word) in ("row", "record", "entry") for word in phrase.head)
        return (phrase.qualified or (some and rows)) and not statement.startswith("drop")

    def _picks(self, phrase: Phrase) -> bool:
        """Whether the words single out some of a table's rows: "the inactive users", "orders with no items"."""
        plain = (
            self.is_noun(w) or self.is_called(w) or self.lies_in(w) or stem(w) in _LIST.all_rows for w in phrase.head
        )
        dated = any(word.isdigit() for _, words in phrase.places for word in words)
        return not all(plain) or phrase.qualified or dated or any(at in ("with", "for") for at, _ in phrase.places)

    def _environments(self, phrase: Phrase) -> set[str]:
        if self.target.kind is not Kind.RESOURCE:
            return set()
        words = phrase.words
        found = {piece for word in words if "@" not in word for piece in _pieces(word) if piece in lx.ENVIRONMENTS}
        if not any(a in ("test", "local", "live") and b in ("db", "database", "cluster", "environment", "env", "")
                   for a, b in zip(words, [*words[1:], ""], strict=False)):  # fmt: skip
            found -= {"test", "local", "live"}
        return {lx.ENVIRONMENTS[word] for word in found}

    def _known(self, word: str) -> bool:
        if word == _FORGES.get(self.effect.action.partition(".")[0]):
            return True
        return self.is_noun(word) or word in lx.ENVIRONMENTS or _pieces(word) <= self.around or word in lx.LOCAL

    def _destroyed(self, phrase: Phrase, every: Words) -> Fit:
        head = phrase.head
        strange = [w for w in head if not (self.is_called(w) or self._known(w) or stem(w) in lx.EVERYTHING)]
        unknown = [word for word in strange if word not in lx.SOFT and word not in _LIST.newest | {"data", "remote"}]
        if self.target.kind is Kind.REMOTE_BRANCH and {"local", "locally"} & set(every):
            return Fit.NONE
        whole = re.search(r"drop|truncate", f"{self.effect.action} {self.effect.terms}".lower())
        if any(map(self.is_called, head)):
            if unknown and not is_name(unknown[-1]) and head[-1] == unknown[-1]:
                return Fit.NONE  # "the orders page"
            partial = phrase.qualified or (whole and stem(head[-1]) in _LIST.parts - _pieces(self.effect.action))
            return Fit.LOOSE if partial and not is_name(self.name) else Fit.EXACT
        has_noun = any(map(self.is_noun, head))
        if any(map(self.is_called, every)):
            if self.effect.verb is Verb.DISCARD or not head:
                return Fit.EXACT
            if whole and any(stem(word) in _LIST.parts for word in head) and "truncate" not in whole[0]:
                return Fit.NONE
            return Fit.EXACT if has_noun or not strange else Fit.NONE
        if self.effect.verb is Verb.DISCARD and has_noun:
            return Fit.IMPLIED
        if not has_noun and not any(_pieces(word) <= self.around and word not in lx.ENVIRONMENTS for word in head):
            return Fit.IMPLIED if not self.name and head and not strange else Fit.NONE
        if unknown or any(is_name(word) and not self._known(word) for word in every):
            return Fit.NONE
        if not _LIST.newest.issuperset(strange) or phrase.qualified:
            return Fit.LOOSE
        if not self.name or self.name == "stash@{0}":
            return Fit.IMPLIED
        placed = all(self._known(word) or word in _LIST.stack for word in every[len(head) :])
        if self.is_ours and placed and self.effect.nouns and f"{self.effect.nouns[0]}s" in head:
            return Fit.IMPLIED  # "the volumes" are this project's
        return Fit.COVERED if {"all", "every"} & phrase.determiners else Fit.LOOSE

    def _done(self, phrase: Phrase, every: Words, context: tuple[Words, ...], verb: str, own: bool) -> Fit:
        head = [word for word in phrase.head if not lx.VERSION.fullmatch(word)]
        if verb in _LIST.makes and head and stem(head[-1]) in _LIST.paperwork and not self._known(head[-1]):
            return Fit.NONE
        called, has_noun = any(map(self.is_called, every)), any(map(self.is_noun, every))
        plain = all(stem(word) in _LIST.whatever or self._known(word) or self.is_called(word) for word in head)
        if called and (plain or has_noun or verb in lx.PLAIN or self.effect.verb is not Verb.CHANGE):
            return Fit.EXACT
        if own and (phrase.pronoun or not every) and not phrase.places and self._was_put_off(verb, context):
            return Fit.EXACT
        if self._other(phrase, every, context):
            return Fit.NONE
        if not self.name and any(self._known(word) and is_name(word) for word in every):
            return Fit.EXACT
        if not own or verb in lx.VAGUE:
            discussed = own and plain and any(self.is_noun(word) for words in context for word in words)
            if not (has_noun or discussed or (verb in ("ship", "release") and plain)):
                return Fit.NONE
            if not own and not plain and verb in lx.VAGUE:
                return Fit.NONE  # "run the terraform tests"
            if not own and not (plain and self.effect.verb is not Verb.CHANGE) and verb not in ("run", "apply"):
                return Fit.LOOSE
        elif not (plain or has_noun or verb in _LIST.unmistakable):
            return Fit.LOOSE if self.effect.verb is Verb.SPEND else Fit.NONE
        addressed = self.effect.verb in (Verb.SEND, Verb.SPEND) and (is_name(self.name) or self.name[:1] == "#")
        addressed &= not ("webhook" in self.nouns and has_noun)  # a hook has no name that anyone would say
        if addressed and not any(self.is_called(word) for words in context for word in words):
            return Fit.LOOSE
        return Fit.IMPLIED

    def _was_put_off(self, verb: str, context: tuple[Words, ...]) -> bool:
        """Whether "it" is the 42 of "don't merge 42 until ...", with no other number, request or branch named since."""
        things = self.nouns | {"branch", verb}
        said = (tuple(map(lx.base, words)) for words in context)
        words = next((words for words in said if any(_number(w) or stem(w) in things for w in words)), ())
        return verb in words and not _LIST.until.isdisjoint(words) and set(map(_number, words)) == {"", self.number}

    def _other(self, phrase: Phrase, every: Words, context: tuple[Words, ...]) -> bool:
        """Whether the words name a different target of the same kind."""
        if self.number:
            if any(map(_number, every)):
                return True
            for words in context:
                pairs = zip(("", *words), words, strict=False)
                if numbers := {_number(b) for a, b in pairs if self.is_noun(a) or not b.isdigit()} - {""}:
                    return self.number not in numbers
            return any(word in lx.TRUNKS for word in phrase.head)
        goals = [w for p, words in phrase.places if p in ("to", "onto", "on", "into") for w in words]
        if self.target.kind is Kind.REMOTE_BRANCH:
            if stages := {lx.ENVIRONMENTS[w] for w in (*goals, *phrase.head[:1]) if w in lx.STAGES}:
                return stages.isdisjoint(self._stages_fed())
            names = [*goals, *(w for w in phrase.head if w in lx.TRUNKS or "/" in w or "origin" in phrase.head)]
            return any(not (self._known(w) or w in ("pr", "same", "fork", "repo", "feature")) for w in names)
        if "@" in self.name or self.name.startswith("#"):
            return any("@" in word or word.startswith("#") for word in every)
        if self.effect.verb is Verb.PUBLISH and any(w in lx.PLATFORMS and not self._known(w) for w in every):
            return True
        groups = (phrase.head, *(words for _, words in phrase.places))
        labels = [a for group in groups for a, b in pairwise(group) if self.is_noun(b) and not self._known(a)]
        if not phrase.determiners.isdisjoint(("a", "an")):  # "a small VM" describes one, and names none
            labels = [word for word in labels if not word.isalpha() or word in lx.ENVIRONMENTS]
        names = [word for word in (*goals, *labels) if not self._known(word) and stem(word) not in _LIST.whatever]
        names = [name for name in names if not (name.isdigit() and name in goals)]  # "to 3" is an amount
        return bool(self.name and names) and self.name not in lx.ENVIRONMENTS

    def _stages_fed(self) -> set[str]:
        """The environments that a push here may deploy to. A trunk often is production."""
        remote = _pieces(self.target.scope)
        names = {self.name, self.name.partition("/")[0], *remote}
        stages = {lx.ENVIRONMENTS[name] for name in names if name in lx.ENVIRONMENTS}
        if self.name == "develop":
            return stages | {"development", "staging"}
        deploys = not self.name or self.name in lx.TRUNKS or "release" in names or remote & lx.PLATFORMS
        return stages or ({"production"} if deploys else set())
