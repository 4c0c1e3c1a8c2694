"""Programs that pack and unpack."""

import os
from collections.abc import Sequence
from dataclasses import replace

from amygdala_core.effects import limits
from amygdala_core.effects.files.job import Job, is_sink
from amygdala_core.effects.files.text import Lazy, nothing_known
from amygdala_core.effects.options import grammar, parse
from amygdala_core.model.effect import Shows, Verb, within
from amygdala_core.world.duplicates import member_names

_SUFFIXES = {"gzip": ".gz", "pigz": ".gz", "bzip2": ".bz2", "xz": ".xz", "zstd": ".zst"}
_UNPACKERS = {"gunzip": ".gz", "bunzip2": ".bz2", "unxz": ".xz", "unzstd": ".zst"}


def _pack(job: Job, archive: str, members: Sequence[str], whole: bool, adding: bool = False) -> None:
    """`whole` is False where some files are left out, so that the archive is no copy of its members."""
    if archive in ("", "-") or is_sink(archive):
        job.look(members, "")
        return
    paths = [job.path(word) for word in members if job.knows(word)]
    if adding and job.exists(archive):
        job.edit(archive)
    elif whole and paths:
        effect = job.effect(Verb.WRITE, "file.write", archive)
        job.emit([replace(effect, source=path) for path in paths])
    else:
        job.write(archive)
    if job.knows(archive):
        job.disk.fill(job.path(archive, follow=True), nothing_known, None, (), paths, whole)


def _members(job: Job, archive: str) -> list[str]:
    return member_names(job.disk.at(job.path(archive, follow=True)).origin) if job.knows(archive) else []


def _unpack(job: Job, archive: str, folder: str, wanted: Sequence[str], strip: int = 0) -> None:
    if job.is_dir(folder):
        for name in _members(job, archive):
            limits.check_time(job.disk.deadline)
            word = os.path.join(folder, "/".join(name.lstrip("/").split("/")[strip:]))
            chosen = not wanted or any(within(os.path.normpath(name), os.path.normpath(each)) for each in wanted)
            if chosen and job.exists(word):
                job.write(word, follow=False)
    job.disk.stale = True


def read_tar(job: Job) -> Lazy:
    words = list(job.arguments)
    if words and not words[0].startswith("-"):
        letters, rest = words[0], iter(words[1:])
        words = [
            each
            for letter in letters
            for each in ([f"-{letter}", next(rest, "")] if letter in "fCTX" else [f"-{letter}"])
        ]
        words += rest
    options = parse(words, grammar("tar"))
    archive, folder = options.value("-f --file"), options.value("-C --directory", default=".")
    if options.has("-c --create -r --append -u --update"):
        members = [os.path.join(folder, word) for word in options.operands]
        whole = not any(name.startswith(("--exclude", "-X", "--newer", "--no-recursion")) for name, _ in options.flags)
        _pack(job, archive, members, whole, adding=not options.has("-c --create"))
        if options.has("--remove-files"):
            job.delete(members)
    elif options.has("-x --extract --get") and not options.has("-O --to-stdout -k --keep-old-files --skip-old-files"):
        strip = options.value("--strip-components")
        _unpack(job, archive, folder, options.operands, int(strip) if strip.isdecimal() else 0)
    elif archive:
        job.look([archive], Shows.CONTENT)
    return nothing_known


def read_zip(job: Job) -> Lazy:
    words = list(job.arguments)
    cut = next((place for place, word in enumerate(words) if word in ("-x", "-i", "--exclude", "--include")), None)
    options = parse(words[:cut], "-P -b -n -t --password")
    if options.operands:
        archive, *members = options.operands
        archive += ".zip" * ("." not in os.path.basename(archive) and archive != "-")
        members = [word for word in members if options.has("-r --recurse-paths") or not job.is_dir(word)]
        _pack(job, archive, members, cut is None, adding=True)
        if options.has("-m --move") and cut is None:
            job.delete(members)
    return nothing_known


def read_unzip(job: Job) -> Lazy:
    options = parse(job.arguments, "-d -P -x")
    if options.has("-l -t -p -v -Z -c"):
        job.look(options.operands[:1], Shows.CONTENT)
    elif options.operands and options.has("-o"):  # otherwise it asks before it replaces a file
        _unpack(job, options.operands[0], options.value("-d", default="."), options.operands[1:])
    job.disk.stale = True
    return nothing_known


def read_compress(job: Job) -> Lazy:
    program, options = job.argv[0], parse(job.arguments, "-S --suffix -o -T")
    suffix = options.value("-S --suffix") or (_SUFFIXES | _UNPACKERS)[program]
    if options.has("-c --stdout -t --test -l --list"):
        job.look(options.operands, "")
        return nothing_known
    for word in options.operands:
        unpacks = program in _UNPACKERS or options.has("-d --decompress")
        target = options.value("-o") or (word.removesuffix(suffix) if unpacks else word + suffix)
        if job.knows(word) and not job.is_dir(word) and (options.has("-f --force") or not job.exists(target)):
            job.copy(word, target, move=not options.has("-k --keep") and suffix != ".zst")
    return nothing_known
