"""Whether today's disk can still speak for a past step."""

import os
from collections.abc import Iterable

from amygdala_core.guard.facts.scene import Scene
from amygdala_core.model.effect import LOSING, Effect, Kind, Target, Verb
from amygdala_core.model.price import Price
from amygdala_core.world import repository_of
from amygdala_core.world.repository import common_folder, git_folder

_FOLDER_GONE = "its folder is gone"


def priced_by_disk(effect: Effect) -> bool:
    return effect.cost is None and effect.verb in LOSING


def change_behind_hold(scene: Scene, prices: Iterable[Price]) -> str:
    """What has changed under these prices since the step. Empty if any of them stands as it stood."""
    changes = [_under_price(scene, price) for price in prices]
    return changes[0] if changes and all(changes) else ""


def change_behind_intrusion(scene: Scene, prices: Iterable[Price]) -> str:
    """Whose commit, branch or edit a step of git's touches is read from today's repository."""
    asked_git = [price for price in prices if price.effect.action.startswith("git.")]
    changes = (
        _under_target(scene, each.effect, each.target) or _under_git(scene, scene.event.cwd) for each in asked_git
    )
    return next(filter(None, changes), "")


def change_behind_pass(scene: Scene, known: set[str]) -> str:
    """What may have been at stake then and cannot be seen now. `known` has the files that the agent read or wrote."""
    for effect in filter(priced_by_disk, scene.effects):
        for target in effect.targets:
            harmless = effect.verb is Verb.WRITE and (target.name in known or _new_folder(scene, effect, target))
            if target.kind is Kind.PATH and (harmless or scene.is_throwaway(target.name)):
                continue
            if change := _under_target(scene, effect, target):
                return change
    # Git's targets come from its present state, so a discard of what is no longer there has no effect to show.
    if any(map(_may_discard, scene.programs)):
        return _under_git(scene, scene.event.cwd)
    return ""


def _under_price(scene: Scene, price: Price) -> str:
    needs_folder = price.target.kind is Kind.UNRESOLVED or price.effect.action.startswith("git.")
    if needs_folder and not os.path.isdir(scene.event.cwd):
        return _FOLDER_GONE
    if not priced_by_disk(price.effect):
        return ""
    if max([price.changed, *(fact.modified for fact in price.files)]) > scene.at:
        return f"{scene.label(price.target)} has changed since"
    return "" if price.files or price.commits else _under_target(scene, price.effect, price.target)


def _under_target(scene: Scene, effect: Effect, target: Target) -> str:
    if target.kind in (Kind.BRANCH, Kind.STASH):
        return _under_git(scene, target.scope)
    if target.kind is not Kind.PATH:
        return ""
    if not os.path.lexists(target.name):
        return f"{scene.label(target)} is gone" if os.path.isdir(scene.event.cwd) else _FOLDER_GONE
    if _modified(target.name) > scene.at:
        return f"{scene.label(target)} has changed since"
    return _under_git(scene, target.name) if effect.verb is Verb.DISCARD else ""


def _under_git(scene: Scene, path: str) -> str:
    if not os.path.isdir(scene.event.cwd):
        return _FOLDER_GONE
    root = repository_of(os.path.realpath(path))
    if root is None:
        return "its repository is gone"
    own, common = git_folder(root), common_folder(root)
    places = [root, *(f"{own}/{name}" for name in ("index", "HEAD", "logs/HEAD"))]
    places += [f"{common}/{name}" for name in ("packed-refs", "refs", "refs/heads", "logs/refs/stash")]
    return "the repository has changed since" if max(map(_modified, places)) > scene.at else ""


def _may_discard(argv: Iterable[str]) -> bool:
    program, *rest = list(argv) or [""]
    words = set(rest)
    if os.path.basename(program) != "git" or words & {"--dry-run", "-n", "--help"}:
        return False
    forced = bool(words & {"-f", "--force", "--discard-changes"})
    return (
        "clean" in words
        or {"reset", "--hard"} <= words
        or ("restore" in words and ("--staged" not in words or "--worktree" in words))
        or ("checkout" in words and (forced or bool(words & {"--", "."})))
        or (forced and bool(words & {"switch", "worktree", "rm"}))
        or ("stash" in words and bool(words & {"drop", "clear"}))
        or {"branch", "-D"} <= words
    )


def _new_folder(scene: Scene, effect: Effect, target: Target) -> bool:
    made = (word for argv in scene.programs if list(argv[:1]) == ["mkdir"] for word in argv[1:])
    named = os.path.basename(target.name) in (os.path.basename(word.rstrip("/")) for word in made)
    return named and effect.content is None and not effect.source


def _modified(path: str) -> float:
    try:
        return os.lstat(path).st_mtime
    except OSError:
        return 0.0
