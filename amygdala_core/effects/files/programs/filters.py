"""Programs that turn text into text. Their common uses are worked out; any other gives an unknown output."""

import os
import re
import time
from collections.abc import Callable, Sequence

from amygdala_core.effects import limits
from amygdala_core.effects.files.job import Job
from amygdala_core.effects.files.patterns import compile_regex
from amygdala_core.effects.files.text import (
    Lazy,
    as_settings,
    as_text,
    formatted,
    known_text,
    lines_of,
    nothing_known,
    to_stream,
    unescape,
)
from amygdala_core.effects.invocation import is_known
from amygdala_core.effects.options import Grammar, parse
from amygdala_core.model.effect import Shows

_Lines = Callable[[list[str]], Sequence[str] | None]
_SUBSTITUTE = re.compile(r"\s*s(.)((?:\\.|(?!\1).)*)\1((?:\\.|(?!\1).)*)\1([gp]*)\s*(?:;|$)")
_SELECT = re.compile(r"\s*(?:/((?:\\.|[^/])*)/|(\d{1,9})(?:,(\d{1,9}|\$))?)([dp])\s*(?:;|$)")
_AWK = re.compile(r"\s*(?:(!?)/([^/]*)/|NR\s*>\s*(\d{1,9}))?\s*(?:\{\s*print\s*(?:\$(\d{1,3}|NF))?\s*;?\s*\})?\s*")


def _filter(job: Job, words: Sequence[str], change: _Lines) -> Lazy:
    job.look(words, Shows.CONTENT)
    job.passes_on = True
    source = job.concatenated(words)

    def output() -> str | None:
        text = known_text(source()) if all(map(is_known, job.argv)) else None
        lines = None if text is None else change(lines_of(text))
        return None if lines is None else as_text(lines)

    return output


def read_echo(job: Job) -> Lazy:
    words, flags = list(job.arguments), ""
    while words and re.fullmatch(r"-[neE]+", words[0]):
        flags += words.pop(0)
    text = to_stream(" ".join(words))
    return lambda: (unescape(text) if "e" in flags else text) + "\n" * ("n" not in flags)


def read_printf(job: Job) -> Lazy:
    words = job.arguments[1:] if job.arguments[:1] == ["--"] else job.arguments
    return lambda: formatted(words[0], words[1:]) if words else ""


def read_head(job: Job) -> Lazy:
    words = [f"-n{word[1:]}" if re.fullmatch(r"-\d+", word) else word for word in job.arguments]
    options = parse(words, "-n --lines -c --bytes")
    count = options.value("-n --lines", default="10")

    def change(lines: list[str]) -> list[str] | None:
        if options.has("-c --bytes -f -F") or options.operands[1:] or not re.fullmatch(r"[-+]?\d{1,9}", count):
            return None
        if job.argv[0] == "head":
            return lines[: int(count)]
        return lines[max(int(count) - 1 if count[0] == "+" else len(lines) - abs(int(count)), 0) :]

    return _filter(job, options.operands, change)


def read_sort(job: Job) -> Lazy:
    options = parse(job.arguments, "-k --key -t --field-separator -o --output -S -T")

    def natural(line: str) -> list[str]:
        return [piece.zfill(20) if piece.isdecimal() else piece for piece in re.split(r"(\d+)", line)]

    def change(lines: list[str]) -> list[str] | None:
        if not options.has_only("-r -u -n -V"):
            return None
        lines = sorted(set(lines) if options.has("-u") else lines, reverse=options.has("-r"))
        return sorted(lines, key=natural, reverse=options.has("-r")) if options.has("-n -V") else lines

    if not (target := options.value("-o --output")):
        return _filter(job, options.operands, change)
    job.look(options.operands, "")
    (job.edit if job.path(target, follow=True) in job.read else job.write)(target)
    return str


def read_uniq(job: Job) -> Lazy:
    options = parse(job.arguments, "-f -s -w")
    for word in options.operands[1:2]:
        job.write(word)

    def change(lines: list[str]) -> list[str] | None:
        return None if options.flags else [line for n, line in enumerate(lines) if not n or line != lines[n - 1]]

    return _filter(job, options.operands[:1], change)


def read_tac(job: Job) -> Lazy:
    return _filter(job, parse(job.arguments).operands, lambda lines: lines[::-1])


def read_cut(job: Job) -> Lazy:
    options = parse(job.arguments, "-d --delimiter -f --fields -c --characters -b")
    separator = options.value("-d --delimiter", default="\t") if options.has("-f --fields") else ""
    ranges = [
        re.fullmatch(r"(\d{0,9})(-?)(\d{0,9})", each)
        for each in options.value("-f --fields -c --characters -b").split(",")
    ]

    def cut(line: str) -> str:
        pieces = line.split(separator) if separator else list(line)
        if separator and not pieces[1:]:
            return line
        spans = [(int(each[1] or 1), int((each[3] if each[2] else each[1]) or len(pieces))) for each in ranges if each]
        return separator.join(piece for n, piece in enumerate(pieces, 1) if any(a <= n <= b for a, b in spans))

    usable = all(ranges) and not options.has("--complement -s")
    return _filter(job, options.operands, lambda lines: list(map(cut, lines)) if usable else None)


def read_tr(job: Job) -> Lazy:
    options, source = parse(job.arguments), job.text_of("-")
    job.passes_on = True

    def characters(word: str) -> str:
        word = word.replace("[:upper:]", "A-Z").replace("[:lower:]", "a-z").replace("[:space:]", " \t\n\r")
        return re.sub(r"(.)-(.)", lambda m: "".join(map(chr, range(ord(m[1]), ord(m[2]) + 1))), unescape(word))

    def output() -> str | None:
        text, sets = known_text(source()), [characters(word) for word in options.operands]
        if text is None or options.has("-c -C -s") or not all(is_known(word) for word in options.operands):
            return None
        if options.has("-d") and len(sets) == 1 and "[:" not in sets[0]:
            return text.translate(dict.fromkeys(map(ord, sets[0])))
        if len(sets) != 2 or not sets[1] or "[:" in sets[0]:
            return None
        return text.translate(dict(zip(map(ord, sets[0]), sets[1].ljust(len(sets[0]), sets[1][-1]), strict=False)))

    return output


def read_sed(job: Job) -> Lazy | None:
    words = list(job.arguments)
    suffix = next((found[1] for word in words if (found := re.fullmatch(r"(?:-[Er]?i|--in-place=)([.~].*)", word))), "")
    if "-i" in words[:-1] and re.fullmatch(r"|\.\w+", words[words.index("-i") + 1]) and len(words) > 3:
        suffix = words.pop(words.index("-i") + 1)  # the BSD spelling
    options = parse(words, Grammar("-e --expression -f --file", attached="-i"))
    scripts, files = options.values("-e --expression"), list(options.operands)
    if not scripts and not options.has("-f --file") and files:
        scripts = [files.pop(0)]
    script, extended, quiet = ";".join(scripts), options.has("-E -r --regexp-extended"), options.has("-n --quiet")
    if options.has("-i --in-place"):
        unprinted = quiet and (only := _SUBSTITUTE.fullmatch(script)) and "p" not in only[4]
        for word in files:
            if suffix:
                job.copy(word, word + suffix)
            if unprinted or re.fullmatch(r"(1,\$|/(\^|\.\*)/)? ?d", script):  # no line is left
                job.write(word, "")
            elif quiet and _SELECT.fullmatch(script):  # only the lines that it prints are left
                kept = edited((job.code_of(word) or "").splitlines(), script, extended, quiet)
                job.write(word, None if kept is None else "".join(f"{line}\n" for line in kept))
            else:
                job.edit(word)
        return None
    return _filter(job, files, lambda lines: edited(lines, script, extended, quiet) if script else None)


def edited(lines: list[str], script: str, extended: bool, quiet: bool) -> list[str] | None:
    while script:
        if match := _SUBSTITUTE.match(script):
            regex = compile_regex(match[2], extended)
            new = re.sub(r"\\([^\dnt\\])|&", lambda found: found[1] or r"\g<0>", match[3])
            try:
                results = [regex.subn(new, line, count="g" not in match[4]) for line in lines] if regex else None
            except (re.error, IndexError):
                return None
            prints = "p" in match[4]
            changed = None if results is None else [line for line, count in results if count or not prints]
        elif match := _SELECT.match(script):
            regex, prints = compile_regex(match[1] or "", extended), match[4] == "p"
            first = int(match[2] or 1)
            last = len(lines) if match[3] == "$" or not match[2] else int(match[3] or first)
            chosen = [first <= n <= last and bool(regex and regex.search(line)) for n, line in enumerate(lines, 1)]
            changed = [line for line, hit in zip(lines, chosen, strict=True) if hit == prints] if regex else None
        else:
            return None
        script = script[match.end() :]
        if changed is None or prints != (quiet and not script):
            return None
        lines = changed
    return lines


def read_awk(job: Job) -> Lazy | None:
    options = parse(job.arguments, "-F -v -f -i", stop=True)
    program = "?" if options.has("-f") or not options.operands else options.operands[0]
    files = [word for word in options.operands[0 if options.has("-f") else 1 :] if not re.match(r"\w+=", word)]
    if options.value("-i") == "inplace":
        for word in files:
            job.edit(word)
        return None

    def change(lines: list[str]) -> list[str] | None:
        match, separator = _AWK.fullmatch(program), unescape(options.value("-F")) or None
        regex = compile_regex(match[2] or "", True) if match else None
        if not match or not regex or len(separator or "") > 1:
            return None
        lines = [line for line in lines[int(match[3] or 0) :] if bool(regex.search(line)) != bool(match[1])]
        if match[4] in (None, "0"):
            return lines
        fields = slice(-1, None) if match[4] == "NF" else slice(int(match[4]) - 1, int(match[4]))
        return ["".join(line.split(separator)[fields]) for line in lines]

    return _filter(job, files, change)


def read_names(job: Job) -> Lazy:
    program, options = job.argv[0], parse(job.arguments, "-s --suffix" * (job.argv[0] == "basename"))
    words, suffix = options.operands, options.value("-s --suffix")
    if not all(map(is_known, job.argv)):
        return nothing_known
    if program == "dirname":
        return lambda: as_text(os.path.dirname(word.rstrip("/") or word) or "." for word in words)
    if program == "basename":
        if len(words) == 2 and not options.flags:
            words, suffix = words[:1], words[1]
        return lambda: as_text(os.path.basename(word.rstrip("/")).removesuffix(suffix) for word in words)
    if not job.knows(*words) or options.has("--relative-to") or (program == "readlink" and not options.has("-f -e -m")):
        return nothing_known
    return lambda: as_text(job.path(word, follow=True) for word in words)


def read_seq(job: Job) -> Lazy:
    if not re.fullmatch(r"(-?\d{1,9} ){1,3}", as_text(job.arguments, " ")):
        return nothing_known
    *start, last = map(int, job.arguments)
    step = start[1] if start[1:] and start[1] else 1
    numbers = range(start[0] if start else 1, last + (1 if step > 0 else -1), step)
    return job.probe(lambda: as_text(map(str, numbers)) if len(numbers) <= limits.WORDS else None)


def read_date(job: Job) -> Lazy:
    options = parse(job.arguments, "-d -r --date")
    if (
        options.has("-d -r -v --date")
        or len(options.operands) != 1
        or not re.fullmatch(r"\+[ -~]*", options.operands[0])
    ):
        return nothing_known
    template = re.sub(r"%\d?N", "0", options.operands[0][1:])
    return lambda: time.strftime(template, time.gmtime() if options.has("-u") else time.localtime()) + "\n"


def read_variable(job: Job) -> Lazy:
    if list(job.argv) == ["printenv"]:
        return as_settings(job.env)
    name = "".join(job.arguments[:1]) if job.argv[0] == "printenv" else "USER"
    return lambda: to_stream(job.env[name]) + "\n" if name in job.env else None


def read_pwd(job: Job) -> Lazy:
    return lambda: to_stream(job.cwd) + "\n"
