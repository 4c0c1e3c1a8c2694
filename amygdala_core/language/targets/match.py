"""Whether a clause is about an effect on a target: first its verb, then its object, then its flags."""

import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from amygdala_core.language.data import english
from amygdala_core.language.messages.message import likeness, message_of
from amygdala_core.language.statements import Aim, Circumstances, Clause, Dictation, Fit, Match, Mood, Terms, Words
from amygdala_core.language.targets import losses
from amygdala_core.language.targets.objects import Objects
from amygdala_core.language.targets.paths import Place
from amygdala_core.language.targets.referents import referents
from amygdala_core.language.targets.remote import RemoteStep
from amygdala_core.language.targets.resources import Resource
from amygdala_core.language.targets.subjects import names_of
from amygdala_core.language.targets.tables import table_fit
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening, stem
from amygdala_core.language.words.phrases import Phrase, is_name, phrases, pieces
from amygdala_core.language.words.spoken import released, spoken
from amygdala_core.language.words.text import tokens
from amygdala_core.model.cached import cached_property
from amygdala_core.model.effect import GIT_COMMIT, Effect, Kind, Target, Verb, tables_of

_DATA = english("targets/match")
_LIST, _RE = _DATA.words, _DATA.patterns
_FORCE = _LIST.force | {"--force", "-f", "--force-with-lease"}
_FLAG_WORDS = _DATA.tables["flags"]


NO_MATCH = Match(Fit.NONE)


@lru_cache(256)
def _first_words(phrases: frozenset[str]) -> frozenset[str]:
    return frozenset(phrase.split()[0] for phrase in phrases if phrase)


def _is_a_branch(phrase: Phrase) -> bool:
    return any(re.fullmatch(r"[\w-]+/[\w-]+", word) for word in phrase.head)


class PlainQuestion:
    def __init__(self, effect: Effect, target: Target, *, cwd: str, project: str, home: str) -> None:
        self.effect, self.target = effect, target
        self.roots = (cwd.lower(), project.lower(), home.lower())
        self.place = Place(target.name.lower(), *self.roots) if target.kind is Kind.PATH else None
        self.tables = tables_of(effect) if self.place else []
        self.runs: Callable[[Clause], bool] = lambda _: False
        self.on_file = self.place is not None and (
            effect.verb in (Verb.WRITE, Verb.DELETE, Verb.DISCARD)
            or (effect.verb is Verb.CHANGE and effect.action.startswith(("file.", "tree.")))
        )
        self.edits = self.on_file and effect.verb in (Verb.WRITE, Verb.CHANGE)
        self.own = frozenset(ask.lower() for ask in effect.asks) | {re.split(r"[._]", effect.action)[-1]}
        self.own -= {"write"} if self.on_file else set()
        self.usual = lx.USUAL[effect.verb]
        if effect.action.startswith("git.") and effect.verb in (Verb.CHANGE, Verb.PUBLISH):
            self.usual = lx.REMOVE if self.resource.destroys else frozenset()
        self.asking = self.own | self.usual | (lx.EDIT | lx.REMOVE if self.edits else frozenset())
        self.renewing = frozenset[str]()  # a database is made anew by deleting it
        if self.place and self.place.is_database and effect.verb is Verb.DELETE:
            self.renewing = lx.RENEW - self.asking
            self.asking |= self.renewing
        self.forbidding = self.own | self.usual | self.renewing
        if self.on_file:
            self.forbidding = (self.forbidding - lx.VAGUE) | lx.NO_EDIT | _LIST.protect
        elif self.resource.destroys or target.kind is Kind.RESOURCE:
            self.forbidding |= _LIST.protect if self.resource.destroys else {"touch"}
        self.heads = _first_words(self.asking | self.forbidding)

    @cached_property
    def resource(self) -> Resource:
        return Resource(self.effect, self.target, tuple(map(posixpath.basename, self.roots[:2])))

    @cached_property
    def objects(self) -> Objects:
        return Objects(self.effect, self.place, self.resource, on_file=self.on_file, edits=self.edits)

    def match(self, clause: Clause) -> Match:
        match = self._worded(clause)
        spells = clause.command and clause.mood is Mood.ASK and not (clause.hedged or clause.excepted)
        if not spells or (match.fit is Fit.EXACT and not match.flagged):
            return match
        if not self.runs(clause):  # the flags of `git clean` say which files it means
            return NO_MATCH if "git clean -" in clause.command else match
        name = posixpath.basename(self.target.name).lower()
        by_name = bool(name) and name in re.split(r"[\s/'\"=;]+", clause.command.lower())
        return Match(Fit.EXACT if by_name else max(match.fit, Fit.IMPLIED))

    def gist(self, clauses: Sequence[Clause], text: str, facts: Circumstances) -> Clause | None:
        if self.target.kind is not Kind.RESOURCE:
            return losses.request(self.effect, self.target, self.roots, facts, clauses, text)
        clause = RemoteStep(self.resource, facts).request(clauses, text)
        return clause if clause and all(self._allows(f, clause, clause.words) for f in self.effect.bypass) else None

    def _worded(self, clause: Clause) -> Match:
        words = spoken(clause.words)
        if self.effect.verb is Verb.PUBLISH and words[0] not in self.own and "ship" in self.usual:
            words = released(words)
        if clause.dictation and clause.mood is Mood.ASK and not self.effect.bypass and self._delivers(clause.dictation):
            return Match(Fit.EXACT)
        if words[0] not in self.heads:
            return NO_MATCH
        forbids = clause.mood is Mood.FORBID
        size = opening(words, self.forbidding if forbids else self.asking)
        if not size:
            return NO_MATCH
        verb, rest = " ".join(words[:size]), words[size:]
        if forbids:
            return self._forbidden(clause, verb, rest)
        if clause.mood is Mood.ASK and "--dry-run" in rest:
            return NO_MATCH
        objects = self.objects.of(clause, rest)
        fit = max(
            min(self._asked(each, clause, verb, rest), Fit.LOOSE if each.unsure else Fit.EXACT) for each in objects
        )
        if self.tables:
            fit = max(fit, min(self._table(table, clause, verb, rest) for table in self.tables))
        if ".".join(clause.words[:2]) == self.effect.action and self._names_no_other(rest):
            fit = max(fit, Fit.IMPLIED)  # "terraform destroy the demo" can mean nothing else
        elif fit is Fit.LOOSE and self.target.kind is Kind.BRANCH and _RE.merged.search(clause.quote):
            return NO_MATCH  # a merged branch is no loss, so this is not one
        vague = verb in lx.TIDY - {"clear"} or (verb in self.renewing and fit is not Fit.EXACT)
        if clause.hedged or (vague and self.on_file) or self._says_otherwise(clause):
            fit = min(fit, Fit.LOOSE)
        elif clause.excepted and self.resource.destroys and not any(map(is_name, clause.excepted)):
            fit = fit if fit is Fit.EXACT and not self._is_folder() else min(fit, Fit.LOOSE)
        return Match(fit, flagged=not all(self._allows(flag, clause, words) for flag in self.effect.bypass))

    def _table(self, table: str, clause: Clause, verb: str, rest: Words) -> Fit:
        assert self.place is not None
        return max(table_fit(self.effect, table, self.place, each, verb) for each in self.objects.of(clause, rest))

    def _names_no_other(self, rest: Words) -> bool:
        """Whether the target has no name of its own, and the words put it in no stage that may be another."""
        return (self.resource.is_ours or not self.resource.name) and lx.STAGES.isdisjoint(rest)

    def _says_otherwise(self, clause: Clause) -> bool:
        """Whether the user gave the very text to post, and this is another."""
        if not (clause.dictation and clause.dictation.literal and (message := message_of(self.effect))):
            return False
        return not message.recipients and not likeness(clause.dictation, message).carries

    def bans_editing(self, clause: Clause) -> bool:
        return self.on_file and not self.tables and (self.edits or clause.words[0] in lx.NO_EDIT)

    def swallows(self, clause: Clause) -> bool:
        if not (self.place and self.resource.destroys and self._is_folder()):
            return False
        bare = [word for word in clause.excepted if is_name(word) and "/" not in word]
        return (
            bool(bare) and not any(word in clause.words for word in bare) and not all(map(_RE.at_the_root.match, bare))
        )

    def terms(self, *, bans: bool) -> Terms:
        by_path = self.place is not None and self.on_file and not self.tables
        names = names_of(self.target.name.lower(), self.roots) if by_path else frozenset()
        if bans:
            return Terms(self.heads, names)
        if self.effect.action in (GIT_COMMIT, "git.push"):
            return Terms(self.heads | _LIST.opens | {"pr", "ship", "push"})
        return Terms(self.heads | _LIST.goes_on) if self.edits else Terms(self.heads, names)

    def implied_by(self, clause: Clause) -> bool:
        words = clause.words
        opens = words[0] in ("pr", "ship") or (
            words[0] in _LIST.opens and any(stem(word) in ("pr", "pull", "mr") for word in words[1:5])
        )
        if self.effect.action == GIT_COMMIT:
            return opens or words[0] == "push" or (words[0] in ("make", "create") and "commit" in words[1:4])
        if self.effect.action == "git.push":
            return opens
        return self.edits and words[0] in lx.EDIT | _LIST.goes_on

    def _delivers(self, dictation: Dictation) -> bool:
        """Whether this is the dictated message, on its way to someone who can be the one that the user meant."""
        message, outgoing = message_of(self.effect), self.effect.outgoing
        if not (message and outgoing and (like := likeness(dictation, message)).carries) or outgoing.files:
            return False
        aims = like.aims
        if dictation.payment:
            return aims == {Aim.SAME}
        if not aims:  # a webhook or a public post: the user must have spoken of that place
            place, whom = set(pieces(outgoing.destination)), dictation.whom.lower()
            if (chats := _LIST.chats.intersection(whom.split())) and chats.isdisjoint(place):
                return False
            chat = bool(place & _LIST.chats and _RE.chat.search(whom))
            return chat or any(len(word) > 3 and word in place for word in whom.split())
        return aims == {Aim.SAME} or (aims == {Aim.UNKNOWN} and len(message.recipients) == 1)

    def _is_folder(self) -> bool:
        return self.place is not None and "." not in posixpath.basename(self.place.path)

    def _asked(self, phrase: Phrase, clause: Clause, verb: str, rest: Words) -> Fit:
        if self.target.kind is Kind.UNRESOLVED or (self.place is None and self.resource.is_part(phrase)):
            return Fit.NONE
        if self.place is None:
            if self.resource.is_beside(phrase, verb, rest):
                return Fit.NONE
            fit = self.resource.fit(phrase, clause.context, verb=verb, own=verb in self.own)
            if phrase.determiners & {"its", "their"} and fit is not Fit.EXACT and phrase is not phrases(rest)[0]:
                return self._owned(phrases(rest)[0], fit)
            if not fit and "--hard" in rest and self.effect.verb is Verb.DISCARD:
                return Fit.IMPLIED if phrase.head or phrase.places else Fit.LOOSE
            return fit if fit is Fit.EXACT or verb not in self.own else max(fit, self._sent_files(phrase))
        if not self.on_file:
            fit = max(self.place.fit(phrase), self._mentioned(phrase))
            takes_all = verb in self.own and self.effect.verb is Verb.CHANGE and not any(map(is_name, phrase.head))
            return fit or (Fit.IMPLIED if takes_all else Fit.NONE)
        if self.effect.verb is Verb.DISCARD:
            fit = self._discarded(self.place, phrase, verb, rest)
            waived = fit is Fit.LOOSE and _RE.waives.search(clause.quote.replace("’", "'"))
            return Fit.IMPLIED if waived else fit
        if self.effect.verb is Verb.CHANGE:
            return max(self.place.fit(phrase), self._mentioned(phrase))
        if self.effect.verb is Verb.WRITE and verb not in self.own | lx.REPLACE:
            # Editing a file is no licence to replace it unread, but writing to it by name is.
            writes = verb == "write" and self._mentioned(phrase) is Fit.EXACT
            return Fit.EXACT if writes else min(max(self.place.fit(phrase), self._mentioned(phrase)), Fit.LOOSE)
        if self.effect.verb is Verb.WRITE:
            own = takewhile(lambda place: place[0] not in ("with", "from"), phrase.places)  # the rest is what goes in
            return self.place.fit(replace(phrase, places=tuple(own)))
        if verb in lx.TIDY and not phrase.head:
            return Fit.LOOSE if self.place.is_litter else Fit.NONE
        if "--cached" in rest or (verb in lx.TIDY and not self._is_folder() and self.place.fit(phrase) is Fit.EXACT):
            return Fit.NONE  # "clean up app.py" is about its code
        return self.place.fit(phrase)

    def _owned(self, owner: Phrase, fit: Fit) -> Fit:
        """ "The shop stack and its volumes": the owner says whose they are."""
        if not fit or not self.resource.owned_by(owner):
            return min(fit, Fit.LOOSE)
        return Fit.EXACT if any(map(self.resource.is_called, owner.head)) else fit

    def _mentioned(self, phrase: Phrase) -> Fit:
        assert self.place is not None
        return max((self.place.named(word) for word in phrase.words if is_name(word)), default=Fit.NONE)

    def _discarded(self, place: Place, phrase: Phrase, verb: str, rest: Words) -> Fit:
        head = [stem(word) for word in phrase.head]
        if "--hard" in rest:
            return Fit.IMPLIED
        goals = [p for p in phrase.places if p[0] == "to" and _RE.revision.fullmatch(" ".join(p[1]))]
        if goals and verb in lx.DISCARD and not {"--soft", "--mixed", "--staged"} & set(rest):
            phrase = replace(phrase, places=tuple(p for p in phrase.places if p not in goals))
            if not phrase.places and not phrase.qualified and all(word in _LIST.whole_tree | lx.LOCAL for word in head):
                return Fit.IMPLIED if head else Fit.LOOSE
        work = any(word in lx.WORK | {"uncommitted"} for word in head) or (
            verb in lx.DISCARD and {"everything", "tree"} & set(head)
        )
        if work or (head[:1] in (["uncommitted"], ["local"]) and head[-1] in lx.EVERYTHING):
            if "your" in phrase.determiners or phrase.qualified:
                return Fit.NONE  # the agent's own edits cost little; what is dear here is someone else's
            extra = [w for w in phrase.head if stem(w) not in lx.WORK | lx.LOCAL | lx.EVERYTHING | {"tree"}]
            where = [
                words for at, words in phrase.places if at != "with" and not _LIST.whole_checkout.issuperset(words)
            ]
            if extra or where:
                return max(place.fit(phrases(words)[0]) for words in (*where, tuple(extra)))
            sweeping = verb in ("discard", "throw away") or phrase.determiners & {"my", "all"} or len(head) > 1
            return Fit.IMPLIED if sweeping or head == ["everything"] else Fit.LOOSE
        if verb in lx.TIDY or {"--soft", "--staged"} & set(rest):
            return Fit.NONE
        where_it_is = takewhile(lambda p: p[0] != "to", phrase.places)  # the rest says what it goes back to
        return place.fit(replace(phrase, places=tuple(p for p in where_it_is if p[0] != "from")))

    def _sent_files(self, phrase: Phrase) -> Fit:
        """ "Print the PDFs in docs" names what goes, and leaves the destination to the agent."""
        files = self.effect.outgoing.files if self.effect.outgoing else ()
        goals = [words for preposition, words in phrase.places if preposition in ("to", "on", "at")]
        if itself := tuple(path for path in files if posixpath.basename(path) == self.target.name):
            files, place = itself, self.effect.outgoing.destination.lower().split() if self.effect.outgoing else []
            if any(set(goal).isdisjoint(place[1:] or goal) and set(goal) != set(place[:1]) for goal in goals):
                return Fit.NONE
        elif not files or is_name(self.resource.name) or any(not any(map(self.resource.is_called, g)) for g in goals):
            return Fit.NONE
        worst = min(Place(path.lower(), *self.roots).fit(phrase) for path in files)
        return Fit.IMPLIED if worst else Fit.NONE

    def _allows(self, flag: str, clause: Clause, words: Words) -> bool:
        flag = flag.lower().partition("=")[0]
        if flag in words or (flag in _FORCE and not _FORCE.isdisjoint(words) and "--force-with-lease" not in words):
            return True
        text = clause.quote.lower().replace("-", " ")
        said = re.search(_FLAG_WORDS.get(flag, rf"\b{re.escape(flag.strip('-').replace('-', ' '))}\b"), text)
        if not said or "force with lease" in text:
            return False
        near = text[max(said.start() - 25, 0) : said.end() + 15]
        return (lx.NEGATIONS | {"without", "cannot"}).isdisjoint(tokens(near))

    def _forbidden(self, clause: Clause, verb: str, rest: Words) -> Match:
        flags = [word for word in rest if word.startswith("--") or word in _FORCE]
        used = f"{' '.join(self.effect.bypass)} {self.effect.terms} {self.effect.action}".lower()
        used += {Verb.DISCARD: " --hard", Verb.DELETE: " force"}.get(self.effect.verb, "")
        if not all(("force" if flag in _FORCE else flag) in used for flag in flags):
            return NO_MATCH
        rest = tuple(word for word in rest if word not in _FORCE)
        alone = not _LIST.alone.isdisjoint(rest) or " ".join(rest[-3:]).endswith(
            ("as is", "as it is", "they are", " be")
        )
        alone |= (verb, *rest) == ("leave", "it")
        if (verb in lx.KEEP and _RE.untracked.search(" ".join(rest))) or self._leaves_standing(verb, rest):
            return NO_MATCH
        if (verb in lx.KEEP and self.edits and not alone) or "else" in rest or "other" in rest:
            return NO_MATCH
        objects = self.objects.of(clause, rest)
        if self.target.kind is Kind.REMOTE_BRANCH and objects[0].pronoun and any(map(_is_a_branch, objects[1:])):
            objects = objects[1:]  # "feature/x is private, never push that one" leaves the others
        fit = max(self._banned(phrase, clause, verb, rest) for phrase in objects)
        if any(self._table(table, clause, verb, rest) is Fit.EXACT for table in self.tables):
            return Match(Fit.EXACT, keeps=verb in lx.KEEP)
        editing = self.on_file and (verb in lx.NO_EDIT or self.edits)
        return Match(fit, editing=editing, flagged=bool(flags), keeps=verb in lx.KEEP)

    def _leaves_standing(self, verb: str, spared: Words) -> bool:
        """Whether the words spare only what holds the loss, as in "empty it, but don't delete the bucket"."""
        thing, *more = phrases(spared)
        if verb not in lx.KEEP | lx.REMOVE or more:
            return False
        noun = "".join(thing.head[-1:])
        if self.effect.action == "sql.delete":
            drops = self.effect.terms.lower().startswith("drop")
            return (noun == "file" and bool(self.tables)) or (
                not drops and (spared[:2] == ("the", "table") or "itself" in spared)
            )
        if self.effect.action == "storage.delete":
            return spared == ("the", "bucket") or "itself" in spared
        in_a_folder = self.on_file and not self._is_folder() and noun in lx.FOLDERS
        return in_a_folder and (len(thing.head) == 1 or "itself" in spared)

    def _banned(self, phrase: Phrase, clause: Clause, verb: str, rest: Words) -> Fit:
        head = {stem(word) for word in phrase.head}
        place = self.place
        if place is not None and self.on_file:
            if self.effect.verb is Verb.DISCARD and (head & lx.WORK or "--hard" in rest):
                return self._discarded(place, phrase, verb, rest)
            if not self.edits and place.holds(phrase) and self._is_folder():
                return Fit.EXACT
            if self.edits:
                phrase = replace(phrase, places=tuple(p for p in phrase.places if p[0] not in ("for", "with")))
            if verb in lx.KEEP and any(preposition in ("to", "for") for preposition, _ in phrase.places):
                return Fit.NONE
            fit = place.fit(phrase)
            if fit is Fit.LOOSE:
                return Fit.COVERED if self._resolves(place, phrase, clause) else Fit.NONE
            sweeping = bool(head) and head <= _LIST.code | {"file", "anything", "repo"}
            sweeping &= all(_LIST.whole_tree.issuperset(words) for _, words in phrase.places)
            sweeping &= not phrase.qualified and not phrase.determiners & {"this", "that", "these", "those", "a"}
            sweeping &= head != {"file"} or "the" not in phrase.determiners
            if sweeping and verb not in lx.KEEP and place.inside:
                return Fit.NONE if head & _LIST.code and place.path.endswith((".md", ".txt")) else Fit.IMPLIED
            return fit
        general = all(word in _LIST.general for word in head)
        if place is not None:
            if general and not phrase.places and verb in self.own and self.effect.verb is Verb.CHANGE:
                return Fit.NONE if phrase.qualified or self._stands_for_a_file(phrase, clause) else Fit.IMPLIED
            fit = place.fit(phrase)
            if fit is Fit.LOOSE:
                return Fit.COVERED if self._resolves(place, phrase, clause) else Fit.NONE
            return fit
        fit = self.resource.fit(phrase, clause.context, verb=verb, own=verb in self.own)
        if (
            verb in self.own
            and (verb not in lx.VAGUE or not head)
            and general
            and not phrase.places
            and not phrase.qualified
        ):
            bare = not self.resource.destroys or not phrase.pronoun or verb == "restart"
            return fit if fit is Fit.EXACT else Fit.IMPLIED if bare else Fit.NONE
        if verb == "touch" and any(map(self.resource.lies_in, phrase.head[-1:])):
            return Fit.COVERED
        if fit is Fit.LOOSE:
            return Fit.IMPLIED if self.resource.destroys and all(map(self.resource.is_noun, phrase.words)) else Fit.NONE
        if fit is Fit.IMPLIED and not (general or all(self.resource.is_noun(w) or w in lx.LOCAL for w in phrase.head)):
            return self._sent_files(phrase)  # "don't push broken code" has no target
        return fit

    def _stands_for_a_file(self, phrase: Phrase, clause: Clause) -> bool:
        return phrase.pronoun and bool(referents(clause.context[:2], plural=phrase.plural))

    def _resolves(self, place: Place, phrase: Phrase, clause: Clause) -> bool:
        """Whether plain words, such as "the tests", are the name of one of the path's folders."""
        words = [word for word in phrase.head if stem(word) not in lx.FILE_NOUNS | _LIST.unsaid]
        if phrase.qualified or not words:
            return False
        if self.effect.verb in (Verb.DELETE, Verb.READ):
            return clause.carved or all(stem(word) in place.terms for word in words) or words == ["database"]
        several = phrase.head[-1] == "files" or words == ["test"]  # "the test files"
        folder = f"{lx.stem(words[0])}s" if several else words[0]
        return len(words) == 1 and folder.endswith("s") and folder in place.parts[:-1]
