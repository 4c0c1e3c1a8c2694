"""Programs that run another program on this machine."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from amygdala_core.effects.files.text import as_settings
from amygdala_core.effects.options import is_switch, parse
from amygdala_core.effects.shell.programs.jobs import job_for, run_apart, run_other
from amygdala_core.effects.shell.state import Shell, Status
from amygdala_core.effects.tables import by_name, listed, table


@dataclass(frozen=True)
class Wrapper:
    values: str = ""  # its options that take a value
    subcommands: Sequence[str] = ("",)  # those that run a program
    skip: int = 0  # operands before the program
    folder: str = ""  # options that change the folder
    code: str = ""  # options whose value is shell code
    joins: bool = False  # it gives its operands to a shell as one text
    dashes: bool = False  # the program comes only after `--`
    env_files: str = ""  # options that name a file of variables
    packaged: bool = False  # the program may be written `name@version`


def package_program(word: str) -> str:
    name = re.sub(r"(?<=.)(@|==)[^/]*$", "", word)
    return str(table("programs.of_package").get(name, name))


def is_program(name: str, shell: Shell) -> bool:
    described = shell.step.catalog.describes(name)
    return described or name in ("rimraf", "tsx", "ts-node", "node", "shx", "dotenv")


def with_unlisted(words: Sequence[str], valued: str, starts: Callable[[str], bool]) -> str:
    """`valued`, and the unknown long flags that must take a value for the first operand to be one that `starts`."""
    tried = valued
    while operands := parse(words, tried, stop=True).operands:
        flag = words[-len(operands) - 1] if len(operands) < len(words) else ""
        in_doubt = re.fullmatch(r"--[\w-]+", flag) and not is_switch(flag) and flag not in tried.split()
        if (in_doubt or tried != valued) and starts(operands[0]):
            return tried
        if not in_doubt:
            break
        tried += f" {flag}"
    return valued


def run_wrapper(argv: Sequence[str], shell: Shell) -> Status:
    wrapper = Wrapper(**by_name("wrappers")[argv[0]])
    heads = [each.split() for each in wrapper.subcommands]

    def starts(word: str) -> bool:
        return (
            word in listed("programs.everyday")
            or any(word in each for each in heads)
            or is_program(package_program(word), shell)
        )

    valued = wrapper.values if wrapper.skip else with_unlisted(argv[1:], wrapper.values, starts)
    outer = parse(argv[1:], valued, stop=True)
    head = next((each for each in heads if outer.operands[: len(each)] == each), None)
    if head is None:
        return run_other(argv, shell)
    rest = [*argv[1 : len(argv) - len(outer.operands)], *outer.operands[len(head) :]]
    cut = rest.index("--") if wrapper.dashes and "--" in rest else len(rest)
    if head:
        valued = with_unlisted(rest, valued, starts)
    options = parse(rest[:cut], valued, stop=not wrapper.dashes)
    words = rest[cut + 1 :] if wrapper.dashes else options.operands[options.operands[:1] == ["-"] :]
    words = words[wrapper.skip :]
    if wrapper.skip and words[:1] and words[0].startswith("-"):
        options = parse(words, wrapper.values, stop=True)
        words = options.operands
    inner = shell.fork()
    if folder := options.value(wrapper.folder):
        inner.cwd = shell.absolute(folder)
    for file in options.values(wrapper.env_files) or [".env"] * argv[0].startswith("dotenv"):
        _load(file, inner)
    while words and re.match(r"\w+=", words[0]):
        name, _, value = words.pop(0).partition("=")
        inner.export({name: value})
    if options.has(wrapper.code) or (wrapper.joins and words):
        return shell.step.runner.source(" ".join([*options.values(wrapper.code), *words]), inner.child(["sh"]))
    if not words and argv[0] == "env":
        shell.print(as_settings(inner.environment()))
        return True
    if not words:
        return run_other(argv, shell)
    if argv[0] == "uv" and (options.has("-m --module") or words[0].endswith(".py") or words[0] == "-"):
        words = ["python", *["-m"] * options.has("-m --module"), *words]
    return run_apart([package_program(words[0]) if wrapper.packaged else words[0], *words[1:]], inner)


def _load(file: str, shell: Shell) -> None:
    text = job_for(["dotenv"], shell).code_of(file) or ""
    for name, value in re.findall(r"^(?:export +)?(\w+)=(.*)$", text, re.MULTILINE):
        if name not in shell.exported:
            shell.export({name: value.strip().strip("\"'")})
