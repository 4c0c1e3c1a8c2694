"""Programs that list, show and search."""

import os
import re
from collections.abc import Iterator
from itertools import islice

from amygdala_core.effects import limits
from amygdala_core.effects.files.job import Job
from amygdala_core.effects.files.patterns import compile_glob, compile_regex
from amygdala_core.effects.files.text import Lazy, as_text, known_text, lines_of, nothing_known
from amygdala_core.effects.invocation import is_known
from amygdala_core.effects.options import Options, grammar, parse
from amygdala_core.effects.tables import listed
from amygdala_core.model.effect import Shows

_MOST_SEARCHED = 10_000  # files; what a larger search prints is unknown


def read_ls(job: Job) -> Lazy:
    options = parse(job.arguments, "-I --ignore -w --width")
    words = options.operands or ["."]
    if options.has("-d --directory"):
        job.look([word for word in words if not job.is_dir(word)], Shows.LISTING, prints=False)
    else:
        job.look(words, Shows.TREE if options.has("-R --recursive --tree") else Shows.LISTING, prints=False)
    if not job.knows(*words) or not options.has_only("-1 -a -A -d -t -r --color"):
        return nothing_known

    def ordered(names: list[str], folder: str = "") -> list[str]:
        def age(name: str) -> float:
            status = job.disk.stat(job.path(os.path.join(folder, name)))
            return -status.st_mtime if status else float("-inf")

        return sorted(sorted(names), key=age if options.has("-t") else str)[:: -1 if options.has("-r") else 1]

    def output() -> str | None:
        found = [word for word in words if job.exists(word)]
        if options.has("-d") or not any(map(job.is_dir, found)):
            return as_text(ordered(found))
        if words[1:]:
            return None
        return as_text(
            ordered([name for name in job.names(words[0]) if options.has("-a -A") or name[0] != "."], words[0])
        )

    return job.probe(output)


def read_tree(job: Job) -> Lazy:
    options = parse(job.arguments, "-L -I -P -o" if job.argv[0] == "tree" else "-d --max-depth -B -t --exclude")
    shows = Shows.TREE if job.argv[0] == "tree" or options.has("-a --all") else Shows.LISTING
    if options.value("-L") == "1":
        shows = Shows.LISTING
    job.look(options.operands or ["."], shows, prints=False)
    job.write(options.value("-o"))
    return nothing_known


def read_stat(job: Job) -> Lazy:
    valued = "c format printf f" if job.argv[0] == "stat" else ""
    words = parse(job.arguments, valued).operands
    job.look([word for word in words if not job.is_dir(word)], Shows.LISTING, prints=False)
    return nothing_known


def read_cat(job: Job) -> Lazy:
    options = parse(job.arguments)
    job.look(options.operands, Shows.CONTENT)
    job.passes_on = True
    return nothing_known if options.flags else job.concatenated(options.operands)


def read_viewer(job: Job) -> Lazy:
    words = parse(job.arguments, "-l -r -s -w -n -N -j -t --language --line-range" * (job.argv[0] != "column")).operands
    job.look([word for word in words if not word.startswith("+")], Shows.CONTENT)
    job.passes_on = True
    return nothing_known


def read_xxd(job: Job) -> Lazy:
    """Its second operand is the file that it writes."""
    words = [word[:2] if re.fullmatch(r"-[a-z]{2,}", word) else word for word in job.arguments]  # `-ps`, `-cols`
    operands = parse(words, "-c -g -l -n -o -s -R").operands
    job.look(operands[:1], Shows.CONTENT)
    for word in operands[1:2]:
        if word != "-":
            job.write(word)
    job.passes_on = True
    return nothing_known


def read_encoder(job: Job) -> Lazy:
    options = parse(job.arguments, "-w --wrap -i --input -o --output")
    job.look([*options.operands, *options.values("-i --input")], "")
    for word in options.values("-o --output"):
        job.write(word)
    return nothing_known


def read_diff(job: Job) -> Lazy:
    options = parse(job.arguments, "-U -C -x --exclude -I --label")
    job.look(options.operands, Shows.LISTING if options.has("-q --brief") or job.argv[0] == "cmp" else Shows.CONTENT)
    job.passes_on = True
    return nothing_known


def read_jq(job: Job) -> Lazy:
    words: list[str] = []
    rest = iter(job.arguments)
    for word in rest:
        if word in ("--arg", "--argjson", "--slurpfile", "--rawfile"):
            next(rest, ""), next(rest, "")
        elif words or word not in ("e", "eval"):
            words.append(word)
    options = parse(words, "--indent -o -p")
    files = [] if options.has("--args --jsonargs") else options.operands[1:]
    job.look(files, Shows.CONTENT)
    for word in files if options.has("-i --inplace --in-place") else ():
        job.edit(word)
    job.passes_on = True
    return nothing_known


def read_grep(job: Job) -> Lazy:
    is_grep = job.argv[0].endswith("grep")
    options = parse(job.arguments, grammar("grep") if is_grep else grammar("rg"))
    patterns, words = options.values("-e --regexp"), list(options.operands)
    if options.has("--files"):
        job.look(words or ["."], Shows.TREE, prints=False)
        return nothing_known
    if not patterns and not options.has("-f --file") and words:
        patterns = [words.pop(0)]
    recursive = (
        options.has("-r -R --recursive --dereference-recursive") if is_grep else bool(words) or job.stdin is None
    )
    words = [word for word in words if recursive or not job.is_dir(word)] if words else ["."] if recursive else ["-"]
    silent = options.has("-q --quiet --silent -c --count")
    names_only = options.has("-l -L --files-with-matches --files-without-match")
    for pattern in patterns or [""]:
        searches = is_known(pattern) and pattern and not silent and not options.has("-v --invert-match")
        job.look(words, Shows.SEARCH if searches else "", pattern, prints=False)
    if not silent and not names_only:
        job.read += [
            job.path(word, follow=True) for word in words if word != "-" and job.knows(word) and not job.is_dir(word)
        ]
    job.passes_on = not silent
    if (not is_grep and not (words == ["-"] or names_only)) or not options.has_only(*listed("programs.grep_followed")):
        return nothing_known
    if not patterns or not all(map(is_known, patterns)) or (words != ["-"] and not job.knows(*words)):
        return nothing_known
    return job.probe(lambda: _grep_output(job, options, patterns, words))


def _grep_output(job: Job, options: Options, patterns: list[str], words: list[str]) -> str | None:
    program = job.argv[0]
    if options.has("-F") or program == "fgrep":
        regexes = [re.compile(re.escape(pattern), re.IGNORECASE if options.has("-i") else 0) for pattern in patterns]
    else:
        found = [
            compile_regex(pattern, options.has("-E") or program != "grep", options.has("-i")) for pattern in patterns
        ]
        regexes = list(filter(None, found))
    if len(regexes) != len(patterns):
        return None
    either = "|".join(f"(?:{regex.pattern})" for regex in regexes)
    frame = "^(?:{})$" if options.has("-x") else r"(?<!\w)(?:{})(?!\w)" if options.has("-w") else "{}"
    try:
        regex = re.compile(frame.format(either), regexes[0].flags)
    except re.error:
        return None
    files, output = list(islice(_searched(job, options, words), _MOST_SEARCHED + 1)), []
    if len(files) > _MOST_SEARCHED:
        return None
    for word in files:
        limits.check_time(job.disk.deadline)
        text = known_text(job.text_of(word)())
        if text is None:
            if word in words or not options.has("-l -L"):
                return None
            output.append(word)  # too large to read, so it may match
            continue
        lines = text.split("\0") if options.has("-z") else lines_of(text)
        lines = [line for line in lines if bool(regex.search(line)) != options.has("-v")]
        if options.has("-l -L"):
            output += [word] * (bool(lines) == options.has("-l"))
            continue
        if options.has("-o"):
            lines = [match[0] for line in lines for match in regex.finditer(line)]
        named = (files != words or len(files) > 1 or options.has("-H")) and not options.has("-h")
        output += [f"{word}:{line}" if named else line for line in lines]
    return as_text(output, "\0" if options.has("-Z -z --null") else "\n")


def _searched(job: Job, options: Options, words: list[str]) -> Iterator[str]:
    def named(name: str, option: str) -> bool:
        return any(compile_glob(pattern).fullmatch(name) for pattern in options.values(option))

    def wanted(name: str) -> bool:
        return not named(name, "--exclude-dir --exclude") and (job.argv[0].endswith("grep") or name[0] != ".")

    for word in words:
        if word == "-" or not job.is_dir(word):
            yield from [word] * (word == "-" or word in job.pipes or job.exists(word))
            continue
        for child, path in job.disk.walk(word, job.path(word, follow=True), wanted):
            if not job.disk.is_dir(path) and (
                not options.has("--include") or named(os.path.basename(path), "--include")
            ):
                yield child
