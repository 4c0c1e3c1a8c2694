"""Programs that remove, create or alter files in place."""

import os
import re
from dataclasses import replace

from amygdala_core.effects.files.globbing import glob
from amygdala_core.effects.files.job import Job
from amygdala_core.effects.files.overlay import Entry
from amygdala_core.effects.files.patterns import has_magic
from amygdala_core.effects.files.text import Lazy, nothing_known
from amygdala_core.effects.invocation import is_known, spelled
from amygdala_core.effects.options import Grammar, parse
from amygdala_core.model.effect import FILE_MODE, TREE_MODE, Cost, Verb

_ERASES = re.compile(r"(apfs )?(erase|zerodisk|randomdisk|secureerase|partitiondisk|reformat|delete)", re.IGNORECASE)


def read_rm(job: Job) -> None:
    options = parse(job.arguments)
    recursive = options.has("-r -R --recursive")
    job.delete(word for word in options.operands if recursive or not job.is_dir(word, follow=False))


def read_rmdir(job: Job) -> None:
    """It fails on a folder that holds anything."""
    words = parse(job.arguments).operands
    job.delete([word for word in words if job.is_dir(word, follow=False) and not job.names(word)], Cost.LOW)


def read_rimraf(job: Job) -> None:
    options = parse(job.arguments, Grammar(dry_run="--dry-run"))
    if not options.dry_run:
        for word in options.operands:
            found = glob(job.disk, job.cwd, word, deep=True) if has_magic(word) and job.knows(word) else []
            job.delete(found or [word])


def read_shred(job: Job) -> None:
    options = parse(job.arguments, "-n -s --iterations --size --random-source")
    for word in options.operands:
        if options.has("-u --remove") and not word.startswith("/dev/"):
            job.delete([word], follow=True)
        else:
            job.write(word)


def read_trash(job: Job) -> None:
    job.delete(parse(job.arguments).operands, Cost.LOW)


def read_truncate(job: Job) -> None:
    options = parse(job.arguments, "-s --size -r --reference")
    size = options.value("-s --size")
    for word in options.operands:
        if size.startswith(("+", ">", "%")) or size == "-1":
            job.edit(word)
        else:
            job.write(word, "" if size == "0" else None)


def read_dd(job: Job) -> Lazy | None:
    values = {name: value for name, _, value in (word.partition("=") for word in job.arguments)}
    source, target = values.get("if", "-"), values.get("of")
    if target is None:
        job.look([source], "")
        return nothing_known
    if "append" in values.get("oflag", "") and "notrunc" in values.get("conv", ""):
        job.edit(target)
    elif source.startswith("/dev/") or values.keys() & {"count", "skip", "seek"}:
        job.write(target)
    else:
        job.copy(source, target, follow=True)
    return None


def read_format(job: Job) -> Lazy:
    program, options = job.argv[0], parse(job.arguments, "-t -L -b -o -U" if job.argv[0] != "wipefs" else "-t -o")
    if program == "wipefs" and (options.has("-n --no-act") or not options.has("-a --all -o --offset")):
        return nothing_known
    if program == "sgdisk" and not options.has("-Z -z --zap --zap-all -o --clear -d --delete"):
        return nothing_known
    if program == "parted" and not {"mklabel", "mktable", "rm"} & set(job.arguments):
        return nothing_known
    devices = [word for word in job.arguments if word.startswith("/dev/")]
    for word in devices or options.operands[-1:]:
        job.write(word)
    return nothing_known


def read_diskutil(job: Job) -> Lazy:
    if _ERASES.match(" ".join(job.arguments)):
        for word in job.arguments:
            if re.fullmatch(r"(/dev/)?r?disk\d\w*", word):
                job.write(os.path.join("/dev", word))
            elif word.startswith("/Volumes/") or not is_known(word):
                job.delete([word])
    return nothing_known


def read_touch(job: Job) -> None:
    options = parse(job.arguments, "-d -t -r --date --reference")
    for word in options.operands:
        if job.knows(word) and not job.exists(word) and not options.has("-c --no-create"):
            job.write(word, "")


def read_mkdir(job: Job) -> None:
    for word in parse(job.arguments, "-m --mode").operands:
        job.make_folder(word)


def read_mktemp(job: Job) -> Lazy:
    options = parse(job.arguments, "-p --suffix")
    template = options.operands[0] if options.operands else "tmp.XXXXXX"
    in_temp = not options.operands or options.has("-t -p --tmpdir")
    folder = (options.value("-p --tmpdir") or job.env.get("TMPDIR") or "/tmp") if in_temp else ""
    stem = os.path.join(folder, re.sub(r"X{3,}", "", template))
    if not is_known(job.path(stem)):
        stem = "/tmp/tmp."
    number = len(job.disk.entries)
    while job.exists(word := f"{stem}fresh{number}{options.value('--suffix')}"):
        number += 1
    job.disk.put(job.path(word), Entry(folder=options.has("-d --directory")))
    return lambda: word + "\n"


def read_mode(job: Job) -> None:
    words = [word.lstrip("-") if re.fullmatch(r"-[rwxXst]+", word) else word for word in job.arguments]
    options = parse(words)
    action = TREE_MODE if options.has("-R --recursive") else FILE_MODE
    files = options.operands[0 if options.has("--reference") else 1 :]
    terms = spelled(" ".join(options.operands[:1]))
    job.emit([replace(job.effect(Verb.CHANGE, action, word), terms=terms) for word in files])


def read_sponge(job: Job) -> None:
    for word in parse(job.arguments).operands:
        job.edit(word)
