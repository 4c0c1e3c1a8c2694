"""Connects a command's input and output to files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from amygdala_core.effects.files.job import is_sink
from amygdala_core.effects.files.text import known_text, to_stream
from amygdala_core.effects.invocation import is_known
from amygdala_core.effects.shell.expansion import expand, expand_text
from amygdala_core.effects.shell.programs.jobs import job_for
from amygdala_core.effects.shell.state import Input, Shell, Stream
from amygdala_core.effects.shell.syntax.tree import Redirection
from amygdala_core.model.effect import Shows

_SCREEN = ("/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/fd/1", "/dev/fd/2")


@contextmanager
def redirected(redirections: Sequence[Redirection], shell: Shell) -> Iterator[None]:
    if not redirections:
        yield
        return
    step, job = shell.step, job_for(["sh"], shell)
    stdin, stdout, start = shell.stdin, shell.stdout, step.losses.mark()
    destination: tuple[str, int, str | None] | None = None  # the word, its effect, and the text that is kept
    hidden = False
    for each in redirections:
        if each.operator in ("<<", "<<<"):
            text = expand_text(each.word, shell) + "\n" * (each.operator == "<<<")
            shell.stdin = Input(Stream.of(to_stream(text), shell.quoted_files))
            continue
        words = expand([each.word], shell)
        if len(words) != 1:
            continue
        word = words[0]
        if each.operator == "<":
            if each.descriptor in ("", "0"):
                job.look([word], Shows.CONTENT)
                shell.stdin = Input(step.pipes.get(word) or Stream(job.text_of(word), tuple(job.read[-1:]), (), True))
            continue
        if each.operator in ("<&", "<>"):
            continue
        is_output = each.descriptor in ("", "1")
        copies = each.operator == ">&" and (word.isdigit() or word == "-" or not is_known(word))
        if is_output and word not in ("1", "/dev/stdout"):
            shell.stdout, destination = [], None
            hidden = word != "2" and word not in _SCREEN and word not in step.pipes
        if copies or is_sink(word):
            continue
        mark, kept = step.losses.mark(), None
        if each.operator.endswith(">>"):
            kept = job.disk.at(job.path(word, follow=True)).known if job.exists(word) else ""
            job.edit(word)
        elif "noclobber" not in shell.options or each.operator == ">|" or not job.exists(word):
            kept = ""
            job.write(word)
        if is_output and step.losses.mark() > mark:
            destination = word, mark, kept
    path = job.path(destination[0], follow=True) if destination else ""
    try:
        yield
    finally:
        output = Stream.joined(shell.stdout) if shell.stdout is not stdout else None
        if shell.stdin is not stdin and not shell.stdin.passed_on:
            step.losses.hide(start, start + len(job.read))
        shell.stdin, shell.stdout = stdin, stdout
        if hidden:
            step.losses.hide(start)
            stdin.passed_on = False
        if destination and output and is_known(path) and path.startswith("/"):
            _, mark, kept = destination
            step.downloads[path] = output.address
            step.losses.set_content(mark, known_text(step.peek(output.text)))
            if output.verbatim and len(output.files) == 1 and output.files[0] != path:
                step.losses.set_source(mark, output.files[0])
            whole = Stream.joined([Stream(lambda: kept), output])
            inputs, known = (*output.files, *output.inputs), known_text(step.peek(whole.text))
            shell.disk.fill(path, whole.text, known, inputs, output.files, output.verbatim)
