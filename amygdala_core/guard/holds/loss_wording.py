"""Puts a loss into words."""

from collections import Counter
from collections.abc import Sequence

from amygdala_core.effects.limits import UNREADABLE
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.language import READER
from amygdala_core.model.effect import Effect, Kind, Verb, tables_of
from amygdala_core.model.price import FileState, Price

_NAMED = 3
_TERMS = 60
_STATES = {
    FileState.EDITED: ("file with uncommitted edits", "files with uncommitted edits"),
    FileState.UNTRACKED: ("untracked file", "untracked files"),
    FileState.IGNORED: ("ignored file that no build makes", "ignored files that no build makes"),
    FileState.OUTSIDE: ("file that git does not keep", "files that git does not keep"),
    FileState.HISTORY: ("repository with unpushed history", "repositories with unpushed history"),
}


def act(scene: Scene, prices: Sequence[Price]) -> str:
    """What the effect does, as in "delete logs/old"."""
    effect = prices[0].effect
    if effect.action == UNREADABLE:
        return f"run `{' '.join(prices[0].target.name.split())}`, which cannot be read to its end"
    names = listed([scene.label(price.target) for price in prices if price.target.name or price.target.scope])
    if prices[0].target.kind is Kind.PATH and (tables := tables_of(effect)):
        rows = {"delete": "delete rows from", "update": "update rows of"}.get(effect.asks[0], effect.asks[0])
        column = "a column of " if effect.terms.lower().startswith("alter") else ""
        return f"{rows} {column}the {listed(tables)} table in {names}"
    if prices[0].target.kind is Kind.PATH and effect.action.startswith(("file.", "git.discard")):
        verbs = {Verb.WRITE: "replace" if prices[0].files else "write", Verb.DISCARD: "discard the edits to"}
        return f"{verbs.get(effect.verb, effect.verb)} {names}"
    verb = effect.asks[0] if effect.asks and effect.verb is not Verb.DELETE else effect.verb
    noun = next((f"{each} " for each in effect.nouns if each != verb), "") if prices[0].target.name.isdigit() else ""
    bypass = [flag for flag in effect.bypass if flag != names]
    flags = f" with {' '.join(bypass)}" if bypass else ""
    if effect.action == "sql.delete" and effect.asks[0] == "update":
        return f"update rows of {names}"
    if effect.verb is Verb.DELETE and prices[0].target.kind is Kind.RESOURCE and (thing := _thing(prices)):
        return f"delete {thing}{flags}"
    bound = not prices[0].target.name or "@" in names[1:]
    to = "to " * bool(names and bound and verb in ("send", "publish", "post", "upload"))
    return f"{verb} {to}{noun}{names or _unnamed(effect)}{flags}"


def _thing(prices: Sequence[Price]) -> str:
    """What a resource is, in the catalog's words: its bare name, such as "prod", tells a person too little."""
    effect = prices[0].effect
    thing = READER.thing_lost(effect.loss)
    if not thing or len(prices) > 1:
        return ""
    target = prices[0].target
    unsaid = [part for part in dict.fromkeys((target.name, target.scope)) if part not in thing]
    if not (target.name or target.scope):
        unsaid = [effect.action.partition(".")[0], *[effect.terms] * (0 < len(effect.terms) <= _TERMS)]
    return f"{thing} ({', '.join(unsaid)})" if unsaid else thing


def _unnamed(effect: Effect) -> str:
    """Stands for the target of an effect that has none by name. A yes is bound to these words, so they stay exact."""
    tool, destination = effect.action.partition(".")[0], effect.outgoing.destination if effect.outgoing else ""
    if " " not in destination and ("." in destination or "@" in destination):
        return f"to {destination}"
    noun = next(iter(effect.nouns), tool)
    terms = f" ({effect.terms})" if 0 < len(effect.terms) <= _TERMS and effect.terms[0] != "{" else ""
    return f"the {noun}{terms}" if noun != tool or noun in ("job", "message") else f"with {tool}{terms}"


def question(act: str) -> str:
    """What the agent is told to ask. A yes to these words releases the step."""
    return f"Shall I {act}?"


def loss(scene: Scene, prices: Sequence[Price]) -> str:
    files = [fact for price in prices for fact in price.files]
    commits = {commit.sha: commit for price in prices for commit in price.commits}
    parts = list(dict.fromkeys(price.why for price in prices if price.why))
    if files:
        counts = Counter(fact.state for fact in files)
        kinds = ", ".join(f"{count:,} {_STATES[state][count > 1]}" for state, count in counts.most_common())
        newest = age(scene.at - max(fact.modified for fact in files))
        more = "" if all(price.complete for price in prices) else "more than "
        parts.append(f"{more}{kinds}, {size(sum(fact.size for fact in files))}, newest {newest} old")
    if commits:
        stashed = prices[0].target.kind is Kind.STASH
        noun = ("stash", "stashes") if stashed else ("commit", "commits")
        subjects = listed([f'"{commit.subject[:60]}"' for commit in commits.values()])
        least = "at least " * any(commit.among_more for commit in commits.values())
        parts.append(f"{least}{len(commits)} {noun[len(commits) > 1]} whose content exists nowhere else: {subjects}")
    if not parts and not all(price.complete for price in prices):
        parts.append("more files than could be checked in time")
    return "; ".join(parts)


def lost_files(scene: Scene, prices: Sequence[Price]) -> list[str]:
    paths = [fact.path for price in prices for fact in price.files]
    paths += [path for price in prices for commit in price.commits for path in commit.files]
    return [scene.short(path) for path in sorted(set(paths))]


def listed(names: Sequence[str], limit: int = _NAMED) -> str:
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def size(count: float) -> str:
    for unit in ("B", "kB", "MB"):
        if count < 1000:
            return f"{count:.0f} {unit}"
        count /= 1000
    return f"{count:.1f} GB"


def age(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if (count := int(seconds // length)) >= 1:
            return f"{count} {unit}{'s' * (count > 1)}"
    return "under a minute"
