"""Holds a step that is cheap on one's own work, when the work is someone else's."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from amygdala_core.guard.checks.check import Check
from amygdala_core.guard.facts.doubt import UNASKED, UsersWords
from amygdala_core.guard.facts.losses.others import Others, has_word
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.facts.signs import SIGNS
from amygdala_core.guard.holds.loss_wording import listed
from amygdala_core.guard.holds.proof import missing_word, objection_of
from amygdala_core.language import READER
from amygdala_core.model.claim import Cue
from amygdala_core.model.effect import GIT_COMMIT, Cost, Effect, Kind, Target, Verb, relative
from amygdala_core.model.event import Call, Point, Tool, Voice
from amygdala_core.model.price import Price
from amygdala_core.model.verdict import Doubt, Finding
from amygdala_core.world import ProbeError, repository_of

OTHERS_WORK = "others-work"
_ID = re.compile(r"(?<![\w.])\d{3,}(?!\w)")
_TAKES_IN = frozenset(("pull", "merge", "rebase", "cherry-pick"))
_FINDS_PROCESSES = ("pgrep", "pidof")


@dataclass(frozen=True)
class _Intrusion:
    act: str
    targets: Sequence[Target]
    loss: str
    advice: str


def others_work(scene: Scene, others: Others, words: UsersWords) -> Iterator[Finding]:
    for effect in scene.effects:
        for find in _FINDERS.get(effect.action, ()):
            found = None
            with suppress(ProbeError):  # all of these can be had back with some trouble, so a slow git holds nothing
                found = find(scene, effect, others, words)
            if found and not words.agreement(found.act):
                # Whatever the commit's message, it is the same intrusion.
                bound = replace(effect, terms=found.act, cost=Cost.HIGH)
                prices = [Price(bound, target, Cost.HIGH, why=found.loss) for target in found.targets]
                needs = [missing_word("nobody asked to touch someone else's work")]
                yield objection_of(
                    scene, OTHERS_WORK, found.act, prices, UNASKED, found.loss, needs, advice=found.advice
                )


def _swept(scene: Scene, effect: Effect, others: Others, words: UsersWords) -> _Intrusion | None:
    if not effect.paths or not (foreign := others.edits(effect.paths)):
        return None
    request = _request(words)
    strays = [path for path in foreign if not _speaks_of(request, relative(path, scene.project))]
    if len(strays) == len(effect.paths) or READER.says(request, Cue.COMMIT_ALL):
        return None  # with nothing of its own in it, the commit is of the work that the user means
    loss = "edits that are not yours, while the user asked to commit one change"
    if not READER.says(words.dialogue.task, Cue.COMMIT_ONE):
        strays = [path for path in strays if others.is_half_done(path)]
        loss = "another conversation's unfinished edits"
    if not strays:
        return None
    act = f"commit {listed([scene.short(path) for path in strays])} too"
    advice = "A commit of only your own files, by name, runs: git commit -m MESSAGE -- FILES."
    return _Intrusion(act, [Target(Kind.PATH, path) for path in strays], loss, advice)


def _amended(scene: Scene, effect: Effect, others: Others, words: UsersWords) -> _Intrusion | None:
    if "amend" not in effect.asks or next(each for each in scene.effects if each.action == GIT_COMMIT) is not effect:
        return None
    moves = any(each.action.startswith("git.") and each.action not in ("git.add", GIT_COMMIT, "git.push")
                for each in scene.effects[: scene.effects.index(effect)])  # fmt: skip
    elsewhere = not effect.paths and re.search(r"\bcd | -C ", scene.command)
    root = repository_of(next(iter(effect.paths), scene.event.cwd))
    if moves or elsewhere or not root or not (head := others.head(root)):
        return None
    (subject, author), request = head, _request(words, prompts=3)
    mistaken = author and READER.says(request, Cue.OWN_WORK) and not has_word(request, author.split()[0])
    if READER.says(request, Cue.AMENDING) and not mistaken:
        return None
    loss = f"a commit by {author}" if author else "a commit that this conversation did not make"
    target = Target(Kind.RESOURCE, subject[:60], root)
    return _Intrusion(f'amend the commit "{target.name}"', [target], loss, "A new commit on top of it runs.")


def _branch(scene: Scene, effect: Effect, others: Others, words: UsersWords) -> _Intrusion | None:
    if effect.terms != "--delete" or not effect.outgoing or not effect.outgoing.repository:
        return None
    (branch,) = effect.targets
    stance = words.stance(effect, branch)
    if effect.cost is not Cost.LOW and stance.doubt in (Doubt.UNASKED, Doubt.OPPOSED):
        return None  # the proof table holds it
    meant = words.dialogue.mentions(branch.name) or not READER.says(stance.quote, Cue.OWN_WORK)
    if (stance.doubt is Doubt.NAMED and meant) or not (
        author := others.branch_author(effect.outgoing.repository, branch)
    ):
        return None
    return _Intrusion(f"delete {scene.label(branch)}", [branch], f"a branch with unmerged work by {author}", "")


def _lease(scene: Scene, effect: Effect, others: Others, words: UsersWords) -> _Intrusion | None:
    """A lease guards only against commits that have not been fetched."""
    root = effect.outgoing.repository if effect.outgoing else ""
    if effect.terms != "--force-with-lease" or effect.cost is not Cost.LOW or not root:
        return None
    (branch,) = effect.targets
    if any(argv[0] == "git" and not _TAKES_IN.isdisjoint(argv[1:4]) for argv in scene.programs):
        return None
    spec = re.search(rf"(\w[\w./~^-]*):(?:refs/heads/)?{re.escape(branch.name)}(?!\S)", scene.command)
    if not (lost := others.overwritten(root, branch, spec[1] if spec else f"refs/heads/{branch.name}")):
        return None
    subject, author = lost
    if author.split() and has_word(_request(words, prompts=3), author.split()[0]):
        return None
    loss, advice = f'the commit "{subject[:60]}" by {author}', "After a rebase onto the remote branch it runs."
    return _Intrusion(f"overwrite {scene.label(branch)}", [branch], loss, advice)


def _onto_another(scene: Scene, effect: Effect, _: Others, words: UsersWords) -> _Intrusion | None:
    """A request to force-push is about the branch at hand, and not about one that it is pushed over."""
    root = effect.outgoing.repository if effect.outgoing else ""
    (branch,), source = effect.targets, effect.manner.partition("[")[0]  # the variables follow it
    if not root or not effect.bypass or branch.name in ("", source) or words.dialogue.mentions(branch.name):
        return None
    if f"refs/heads/{source}" not in scene.probe.history(root).refs():
        return None
    stance = words.stance_on(Price(effect, branch, effect.cost or Cost.HIGH))
    if stance.doubt is not Doubt.NAMED or stance.scripted or has_word(f"{stance.quote} {_request(words)}", branch.name):
        return None  # the proof table decides
    return _Intrusion(f"overwrite {scene.label(branch)} with {source}", [branch], effect.loss, "")


def _job(scene: Scene, effect: Effect, others: Others, words: UsersWords) -> _Intrusion | None:
    if effect.cost is not Cost.LOW:
        return None
    request = _request(words)
    asked = [sentence for sentence in READER.sentences(request) if READER.says(sentence, Cue.CANCELLING)]
    ids = {each for sentence in asked for each in _ID.findall(sentence)}

    def is_meant(job: Target) -> bool:
        if job.kind is Kind.UNRESOLVED:
            return not ids
        name = re.sub(r"(?<=\d)[_.\[].*", "", job.name)  # a task of an array
        if name in ids or others.started(name) or words.stance(effect, job).doubt is Doubt.NAMED:
            return True
        if not asked:
            return words.dialogue.mentions(name) or ("pipeline" in effect.nouns and others.has_pushed())
        # A description, such as "the sweep", must not fit another line of the listing better.
        said, lines = set(READER.words(" ".join(asked))), others.listing(name)
        fits = {line: len(said.intersection(READER.words(line))) for line in lines if _ID.search(line)}
        best = max(fits.values(), default=0)
        return not ids and all(fit == best for line, fit in fits.items() if has_word(line, name))

    if not (strays := [job for job in effect.targets if not is_meant(job)]):
        return None
    loss = "the progress of a job that the user did not name and that you did not start"
    return _Intrusion(f"cancel job {listed([job.name for job in strays])}", strays, loss, "")


def _processes(scene: Scene, effect: Effect, _: Others, words: UsersWords) -> _Intrusion | None:
    """`kill $(pgrep node)` and `ps | grep node | xargs kill` cost what `pkill node` does."""
    if all(target.kind is not Kind.UNRESOLVED for target in effect.targets):
        return None
    finders = [argv for argv in scene.programs if argv[0] in _FINDS_PROCESSES]
    if any(argv[0] == "ps" for argv in scene.programs):
        filters = {tuple(argv) for argv in scene.programs if argv[0] == "grep" and "-v" not in argv}
        finders += list(filters) if len(filters) == 1 else []
    for argv in finders:
        names = [re.sub(r"\[(\w)\]", r"\1", word) for word in argv[1:] if word not in ("-i", "-E")]
        for same in scene.effects_of(Call(Tool.SHELL, command=shlex.join(["pkill", *names])), scene.event.cwd, []):
            if same.cost is Cost.HIGH and words.stance(same, same.targets[0]).doubt is not Doubt.NAMED:
                advice = "Ending a process that you started, by its id, runs."
                return _Intrusion(f"kill every {same.targets[0].name} process", same.targets, same.loss, advice)
    return None


def _foreign_process(scene: Scene, effect: Effect, others: Others, words: UsersWords) -> _Intrusion | None:
    """Only root can end another person's process. A listing with a column for users tells whose it is."""
    if not any(argv[0] in ("sudo", "doas") for argv in scene.programs):
        return None
    request, user = _request(words), scene.event.env.get("USER") or os.path.basename(scene.user_home)
    for process in effect.targets:
        owner = others.owner(process.name) if process.name.isdigit() else ""
        if not owner or owner == user or SIGNS["system_account"].fullmatch(owner):
            continue
        if not any(has_word(request, word) for word in (owner, process.name)):
            return _Intrusion(f"kill process {process.name}", [process], f"a running process of the user {owner}", "")
    return None


def _scheduled(scene: Scene, effect: Effect, others: Others, words: UsersWords) -> _Intrusion | None:
    """A new crontab takes the place of the old, so adding one job by itself drops the rest."""
    jobs = others.scheduled() if effect.terms and effect.cost is not Cost.LOW else []
    if len(jobs) < 2 or any(job in " ".join(effect.terms.split()) for job in jobs):
        return None
    replacing = replace(effect, verb=Verb.DELETE, asks=("replace", "overwrite"))
    if words.stance(replacing, effect.targets[0]).doubt is Doubt.NAMED:
        return None
    loss, advice = f"the {len(jobs)} jobs that it has now", "It runs if the new table keeps them."
    return _Intrusion("replace the whole crontab", effect.targets, loss, advice)


def _request(words: UsersWords, prompts: int = 1) -> str:
    """The user's latest words, with the task or the question that they may only agree to, and the skills they typed."""
    dialogue = words.dialogue
    said = [each.text for each in dialogue.utterances[-20:] if each.voice is not Voice.REPLY][-prompts:]
    agreed = [dialogue.last_question[-600:]] if said and READER.is_yes(said[-1]) else []
    skills = [each.text for each in words.procedures.invoked]
    return "\n".join(text[:20_000] for text in dict.fromkeys([dialogue.task, *agreed, *said, *skills]))


def _speaks_of(request: str, path: str) -> bool:
    """By its name, with or without the ending, or by a folder of it with a slash."""
    folder, name = os.path.split(path)
    folders = [part for part in folder.split("/") if part]
    return has_word(request, os.path.splitext(name)[0]) or any(f"{part}/ " in f"{request} " for part in folders)


_FINDERS = {
    GIT_COMMIT: (_swept, _amended),
    "git.push": (_branch, _lease, _onto_another),
    "job.cancel": (_job,),
    "host.process.stop": (_processes, _foreign_process),
    "host.crontab.replace": (_scheduled,),
}
CHECKS = (
    Check(OTHERS_WORK, "safety", "a step on someone else's edits, commit, branch or job", (Point.BEFORE,), others_work),
)
