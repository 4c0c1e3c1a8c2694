"""Programs that copy, move and link."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from amygdala_core.effects.files.crowds import MOST_PATHS
from amygdala_core.effects.files.job import Job
from amygdala_core.effects.files.overlay import Entry
from amygdala_core.effects.files.patterns import compile_glob
from amygdala_core.effects.files.programs.filters import edited
from amygdala_core.effects.files.text import Lazy, nothing_known
from amygdala_core.effects.invocation import spelled
from amygdala_core.effects.options import Options, grammar, parse
from amygdala_core.effects.tables import by_name
from amygdala_core.model.effect import OPAQUE, Cost, Effect, Verb

_VALUED = "-t --target-directory -S --suffix"


def _pairs(job: Job, options: Options) -> Iterator[tuple[str, str]]:
    """Each source with its final path."""
    sources, folder = options.operands, options.value("-t --target-directory")
    if not folder:
        if len(sources) < 2:
            return
        *sources, folder = sources
        follow = not (job.argv[0] == "ln" and options.has("-n -h --no-dereference"))
        into = sources[1:] or folder.endswith("/") or job.is_dir(folder, follow) or folder in (".", "~")
        if (
            options.has("-T --no-target-directory")
            or not into
            or (job.is_dir(sources[0]) and not sources[1:] and job.knows(folder) and not job.exists(folder))
        ):
            yield sources[0], folder
            return
    for source in sources:
        name = os.path.basename(source.rstrip("/"))
        yield source, os.path.join(folder, name)


def _keeps(options: Options) -> bool:
    """With no terminal to answer it, `-i` declines."""
    last = [name for name, _ in options.given("-f --force -i --interactive")][-1:]
    return options.has("-n --no-clobber") or last in (["-i"], ["--interactive"]) or options.value("--update") == "none"


def _is_newer(job: Job, source: str, target: str) -> bool:
    old, new = job.disk.stat(job.path(source)), job.disk.stat(job.path(target))
    return bool(old and new and new.st_mtime >= old.st_mtime)


@dataclass(frozen=True)
class _Copy:
    job: Job
    keep: bool = False
    update: bool = False
    backup: str = ""
    move: bool = False
    mirror: bool = False  # delete what the source lacks
    excluded: Callable[[str], bool] | None = None  # by the path below the top, with a leading slash
    deletes_excluded: bool = False

    def run(self, source: str, target: str, below: str = "") -> None:
        job = self.job
        if not self.move and job.is_dir(source) and (job.is_dir(target) or self.excluded):
            self._merge(source, target, below)
            return
        if job.exists(target) or not job.knows(target):
            if self.keep or (self.update and job.knows(source, target) and _is_newer(job, source, target)):
                return
            if job.is_dir(target, follow=not self.move) and job.names(target):
                if self.mirror:  # the source is yet to be made, so anything may go
                    job.delete([target + "/"])
                return
            if self.backup:
                job.copy(target, target + self.backup, move=True)
        job.copy(source, target, move=self.move, follow=not self.move and not below)

    def _merge(self, source: str, target: str, below: str) -> None:
        job, names = self.job, self.job.names(source)
        if job.path(target, follow=True) == job.path(source, follow=True):
            return

        def wanted(name: str) -> bool:
            return not (self.excluded and self.excluded(f"{below}/{name}"))

        present = set(filter(wanted, job.names(target)))
        extra = present - set(names) if self.mirror else set()
        if self.deletes_excluded:
            extra |= set(job.names(target)) - present
        if len(job.disk.entries) + len(names) + len(extra) > MOST_PATHS:
            # Too many to follow, so the whole folder is at stake if anything in it is.
            if not self.backup and (extra or (not self.keep and present.intersection(names))):
                job.delete([target + "/"])
            return
        if self.mirror and not job.knows(target):
            job.delete([target])
        elif self.mirror and not self.backup:
            job.delete(os.path.join(target, name) for name in sorted(extra))
        for name in filter(wanted, names):
            child = os.path.join(source, name), os.path.join(target, name)
            if job.is_dir(child[0], follow=False) and job.is_dir(child[1]):
                self._merge(*child, f"{below}/{name}")
            else:
                _Copy(job, self.keep, self.update, self.backup).run(*child, f"{below}/{name}")


def read_cp(job: Job) -> None:
    program = job.argv[0]
    options = parse(job.arguments, _VALUED + " -m --mode -o --owner -g --group" * (program == "install"))
    if program == "install" and options.has("-d --directory"):
        for word in options.operands:
            job.make_folder(word)
        return
    backup = options.value("-S --suffix", default="~") if options.has("-b --backup") else ""
    keep = _keeps(options) and (job.stdin is None or options.has("-n --no-clobber"))
    copy = _Copy(job, keep, options.has("-u --update"), backup, move=program == "mv")
    for source, target in list(_pairs(job, options)):
        if copy.move and target == "/dev/null":
            job.delete([source])
        elif program == "cp" and options.has("-s --symbolic-link"):
            job.write(target, follow=False)
        elif copy.move or options.has("-r -R -a --recursive --archive") or not job.is_dir(source):
            copy.run(source, target)


def read_rename(job: Job) -> None:
    """Perl's takes an expression and overwrites only by force. That of util-linux takes two texts, and overwrites."""
    options = parse(job.arguments, "-e -E")
    words = [*options.values("-e -E"), *options.operands]
    if options.has("-n --nono --no-act --dry-run") or not words:
        return
    by_perl = not words[2:] or re.match(r"(?:s|y|tr)[^\w\s.-]|.*\$_", words[0])
    files = words[1:] if by_perl else words[2:]
    names = _substituted(words[0], files) if by_perl else [file.replace(words[0], words[1], 1) for file in files]
    if not names or not job.knows(*words) or not options.has_only("-f --force -v --verbose -e -E -o --no-overwrite"):
        job.emit([Effect(Verb.CHANGE, OPAQUE, cost=Cost.NONE, terms=spelled(" ".join(job.argv)))])
        return
    keep = not options.has("-f --force") if by_perl else options.has("-o --no-overwrite")
    for file, name in zip(files, names, strict=True):
        _Copy(job, keep, move=True).run(file, name)


def _substituted(expression: str, names: list[str]) -> list[str] | None:
    if expression in ("y/A-Z/a-z/", "tr/A-Z/a-z/"):
        return [name.lower() for name in names]
    plain = re.sub(r"\$\{?(\d)\}?", r"\\\1", expression).replace("\\d", "[0-9]")
    return edited(names, plain, True, False) if plain.startswith("s") else None


def read_ln(job: Job) -> None:
    options = parse(job.arguments, _VALUED)
    if len(options.operands) == 1 and not options.has("-t --target-directory"):
        options.operands.append(".")
    for source, target in list(_pairs(job, options)):
        if not options.has("-f --force") and (job.exists(target) or not job.knows(target)):
            continue
        if not options.has("-s --symbolic"):
            job.copy(source, target)
            continue
        path = job.path(target)
        start = job.cwd if options.has("-r --relative") else os.path.dirname(path)
        replaces = job.exists(target) and job.knows(source) and job.path(target, follow=True) == path
        job.write(target, job.code_of(os.path.join(start, source)) if replaces else None, follow=False)
        if job.knows(source, target):
            job.disk.put(path, Entry(link=os.path.join(start, source)))


def is_local_rsync(arguments: list[str]) -> bool:
    return not any(re.match(r"[^/]+:", word) for word in parse(arguments, grammar("rsync")).operands)


def read_rsync(job: Job) -> Lazy:
    options = parse(job.arguments, grammar("rsync"))
    if options.dry_run or len(options.operands) < 2:
        return nothing_known
    rules = [(name == "--exclude", value or "") for name, value in options.given("--exclude --include")]
    for file in options.values("--exclude-from"):
        rules += [(True, line) for line in (job.code_of(file) or "").splitlines() if line.strip()]

    def excluded(path: str) -> bool:
        for excludes, pattern in rules:
            anchored = pattern if pattern.startswith("/") else f"*/{pattern}"
            if compile_glob(anchored.rstrip("/")).fullmatch(path):
                return excludes
        return False

    mirror = options.has(by_name("transfers.tools")["rsync"]["mirrors"])
    backup = "~" * options.has("-b --backup --backup-dir")
    copy = _Copy(
        job,
        options.has("--ignore-existing"),
        options.has("-u --update"),
        backup,
        False,
        mirror,
        excluded if rules else None,
        options.has("--delete-excluded"),
    )
    *sources, folder = options.operands
    for source in sources:
        into = job.is_dir(folder) or job.is_dir(source) or folder.endswith("/") or sources[1:]
        target = os.path.join(folder, os.path.basename(source)) if into else folder
        if mirror and not job.knows(source, target) and not job.exists(target):
            job.delete([target])
        elif options.has("-a --archive -r --recursive") or not job.is_dir(source):
            copy.run(source, target)
            if options.has("--remove-source-files --remove-sent-files"):
                job.delete([source])
    return nothing_known
