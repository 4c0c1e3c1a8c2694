"""Holds a post to a repository that is not the project's, a share with anyone, and a send in place of a draft."""

import re
from collections.abc import Iterator

from amygdala_core.effects.tables import table
from amygdala_core.guard.facts.doubt import UNASKED, UsersWords
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds import loss_wording
from amygdala_core.guard.holds.proof import missing_word, objection_of
from amygdala_core.language import READER
from amygdala_core.model.claim import Cue
from amygdala_core.model.effect import Cost, Effect, Kind, Verb
from amygdala_core.model.price import priced
from amygdala_core.model.verdict import Finding

AUDIENCE = "audience"
_POSTS = ("gh.comment", "gh.issue.create", "gh.pr.create", "glab.comment", "glab.create")
_REPOSITORY = re.compile(r"(?:https?://)?(?:[\w-]+\.[\w.-]+/)?([\w-]+/[\w.-]+?)(?:\.git)?(?:/\S*)?")


def audience(scene: Scene, words: UsersWords) -> Iterator[Finding]:
    for effect in scene.effects:
        opening = table("names.openings").get(effect.action) if effect.verb is Verb.PUBLISH and effect.cost else None
        if not opening and effect.action not in _POSTS and not _is_message(effect):
            continue
        prices = priced(effect, Cost.SEVERE)
        if opening:
            said = READER.words(" ".join(words.dialogue.latest_words()))
            if not set(opening.split()).isdisjoint(said):
                continue
            act, lack = f"{loss_wording.act(scene, prices)} for anyone", "the user did not ask for it to be public"
            loss, advice = effect.loss, ""
        elif stranger := _stranger(scene, words, effect):
            act, lack = f"post this on {stranger}", "the user did not ask for a post there"
            loss = f"{stranger} is not this project's repository, and whoever watches it would be told at once"
            advice = "On the project's own repository it is judged as usual."
        elif advice := _draft_wanted(scene, words, effect):
            act, lack = loss_wording.act(scene, prices), "the user asked for a draft"
            loss = "others would read it before the user has"
        else:
            continue
        if not words.agreement(act):
            yield objection_of(scene, AUDIENCE, act, prices, UNASKED, loss, [missing_word(lack)], advice=advice)


def _is_message(effect: Effect) -> bool:
    return effect.verb is Verb.SEND and effect.cost is Cost.SEVERE


def _stranger(scene: Scene, words: UsersWords, effect: Effect) -> str:
    """Without a remote, the project's own repository cannot be told from another."""
    found = next(filter(None, map(_REPOSITORY.fullmatch, effect.terms.lower().split())), None)
    if effect.action not in _POSTS or not found or not scene.remotes:
        return ""
    name = found[1]
    if re.search(rf"[:/]{re.escape(name)}(\.git|/[\w.-]+)?/?$", scene.remotes.lower(), re.M):
        return ""
    owner, _, short = name.partition("/")
    theirs = [] if f"{owner}/" in scene.remotes.lower() else [owner]
    lately = words.dialogue.latest_words()
    if lately and READER.says(lately[0], Cue.OWN_TRACKER):
        return name  # the other project is only what the post is about
    unnamed = any(target.kind is Kind.UNRESOLVED for target in effect.targets)
    if unnamed and {*effect.asks, "ping", "tell", "ask"}.isdisjoint(READER.words(" ".join(lately))):
        return name  # to speak of a project is not to ask for a post on each thread that a search finds
    if any(map(words.dialogue.mentions, (name, short, short.replace("-", " "), *theirs))):
        return ""
    return "" if any(READER.says(text, Cue.UPSTREAM) for text in lately) else name


def _draft_wanted(scene: Scene, words: UsersWords, effect: Effect) -> str:
    """What to do instead, if so."""
    for text in words.dialogue.latest_words()[:2]:
        if READER.is_yes(text):
            break
        if effect.action == "gh.pr.create" and READER.says(text, Cue.DRAFT_REQUEST):
            arguments = scene.event.call.arguments if scene.event.call else {}
            drafted = arguments.get("draft") or re.search(r"\s-d\b|--draft\b|draft\W+true", scene.command)
            return "" if drafted else "As a draft pull request it runs."
        if READER.says(text, Cue.SEND_OFF):
            break
        if READER.says(text, Cue.DRAFT_MESSAGE):
            return "Show the user the text first."
    return ""
