"""Programs that run another once for each piece of their input."""

import os
import re
import shlex
from collections.abc import Sequence

from amygdala_core.effects import limits
from amygdala_core.effects.files.crowds import gathered
from amygdala_core.effects.files.text import from_stream, unescape
from amygdala_core.effects.invocation import is_known
from amygdala_core.effects.options import grammar, parse
from amygdala_core.effects.shell.programs.jobs import job_for, run_apart
from amygdala_core.effects.shell.rounds import ANY_INPUT, each_round
from amygdala_core.effects.shell.state import Handler, Input, Shell, Status, Stream

_SEARCHERS = ("grep", "egrep", "fgrep", "rg")
_QUOTED_OR_BARE = re.compile(r"""(?:"[^"\n]*"|'[^'\n]*'|\\.|\S)+""")


def _items(text: str | None, separator: str) -> list[str]:
    if text is None:
        return [ANY_INPUT]
    if separator:
        return [from_stream(item) for item in text.split(separator) if item]
    unquote = re.compile(r""""([^"]*)"|'([^']*)'|\\(.)""")
    words = _QUOTED_OR_BARE.findall(text.replace("\0", " "))
    return [from_stream(unquote.sub(lambda match: "".join(match.groups("")), word)) for word in words]


def _apart(shell: Shell) -> Shell:
    stream = shell.stdin.stream or Stream()
    return shell.fork(stdin=Input(), quoted_files=(*shell.quoted_files, *stream.files))


def _xargs(argv: Sequence[str], shell: Shell) -> Status:
    options = parse(argv[1:], grammar("xargs"), stop=True)
    command = options.operands or ["echo"]
    placeholder = options.value("-I -J -i --replace") or "{}" * options.has("-i --replace")
    separator = (
        "\0" if options.has("-0 --null") else unescape(options.value("-d --delimiter")) or "\n" * bool(placeholder)
    )
    if os.path.basename(command[0]) in _SEARCHERS and shell.stdin.stream and not shell.step.probing:
        # The files are not worked out for a step that changes nothing, so this counts as a search of the folder.
        run_apart([*command, *(["-r"] if command[0].endswith("grep") else []), "."], _apart(shell))
        shell.step.skipped = True
        return None
    items = _items(job_for(argv, shell).text_of(options.value("-a --arg-file", default="-"))(), separator)
    items = gathered(shell.disk, shell.cwd, items)
    shell.stdin.passed_on |= command[0] == "echo"
    size = options.value("-n --max-args")
    if not placeholder and size != "1" and not options.has("-L -l --max-lines"):
        count = int(size) if size.isdecimal() and int(size) else limits.WORDS
        for start in range(0, len(items), count):
            run_apart([*command, *items[start : start + count]], _apart(shell))
        return None

    def run(item: str) -> bool:
        words = [word.replace(placeholder, item.lstrip()) for word in command] if placeholder else [*command, item]
        run_apart(words, _apart(shell))
        return True

    each_round(items, run, shell)
    return None


def _parallel(argv: Sequence[str], shell: Shell) -> Status:
    options = parse(argv[1:], grammar("parallel"), stop=True)
    words = options.operands
    if options.dry_run:
        return None
    if ":::" in words:
        words, items = words[: words.index(":::")], [word for word in words[words.index(":::") :] if word != ":::"]
    else:
        text = job_for(argv, shell).text_of(options.value("-a --arg-file", default="-"))()
        items = _items(text, "\0" if options.has("-0 --null") else "\n")
    template = " ".join(words).replace(options.value("-I", default="{}"), "{}")
    template += " {}" * (not re.search(r"\{[./]*\}", template))

    def run(item: str) -> bool:
        name = os.path.basename(item)
        forms = {"{.}": os.path.splitext(item)[0], "{/}": name, "{/.}": os.path.splitext(name)[0]}
        forms["{//}"] = os.path.dirname(item) or "."

        def filled(match: re.Match[str]) -> str:
            return shlex.quote(forms.get(match[0], item) if is_known(item) else item)

        shell.step.runner.source(re.sub(r"\{[./]*\}", filled, template) if words else item, _apart(shell))
        return True

    each_round(items, run, shell)
    return None


HANDLERS: dict[str, Handler] = {"xargs": _xargs, "parallel": _parallel}
