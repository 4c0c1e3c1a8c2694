"""Programs that run another program on this machine."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from amygdala_core.effects.catalog.arguments import is_switch
from amygdala_core.effects.files.options import parse_options
from amygdala_core.effects.shell.programs.jobs import job_for, run_apart
from amygdala_core.effects.shell.programs.others import run_other
from amygdala_core.effects.shell.state import Handler, Shell, Status


@dataclass(frozen=True)
class Wrapper:
    valued: str = ""  # its options that take a value
    subcommands: tuple[str, ...] = ("",)  # those that run a program
    skip: int = 0  # operands before the program
    folder: str = ""  # options that change the folder
    code: str = ""  # options whose value is shell code
    joins: bool = False  # it gives its operands to a shell as one text
    dashes: bool = False  # the program comes only after `--`
    env_files: str = ""  # options that name a file of variables
    packaged: bool = False  # the program may be written `name@version`


_UV = (
    "with with-requirements with-editable python p package extra group only-group no-group env-file project directory "
    "from index index-url extra-index-url default-index spec w"
)
_CONDA = Wrapper("n name p prefix cwd", ("run",), folder="cwd")
_WRAPPERS = {
    "sudo": Wrapper("u user g group h host p prompt C D chdir R T U r t", folder="D chdir"),
    "doas": Wrapper("u C"),
    "su": Wrapper("c command s shell g", skip=1, code="c command"),
    "runuser": Wrapper("u user c command g", code="c command"),
    "env": Wrapper("u unset C chdir S split-string", folder="C chdir", code="S split-string"),
    "time": Wrapper("f format o output"),
    "timeout": Wrapper("s signal k kill-after", skip=1),
    "nice": Wrapper("n adjustment"),
    "ionice": Wrapper("c n"),
    "stdbuf": Wrapper("i o e"),
    "flock": Wrapper("w timeout E c command", skip=1, code="c command"),
    "taskset": Wrapper(skip=1),
    "caffeinate": Wrapper("t w"),
    "strace": Wrapper("e o p s"),
    "xvfb-run": Wrapper("s server-args n e f"),
    "sshpass": Wrapper("p f d P"),
    "watch": Wrapper("n interval", joins=True),
    **dict.fromkeys(("nohup", "setsid", "chronic", "unbuffer", "busybox", "noglob", "shx", "cross-env"), Wrapper()),
    "corepack": Wrapper(),
    "uv": Wrapper(_UV, ("run", "tool run"), folder="directory", env_files="env-file", packaged=True),
    "uvx": Wrapper(_UV, packaged=True),
    "pipx": Wrapper("spec python", ("run",), packaged=True),
    **dict.fromkeys(("poetry", "pipenv", "pdm", "hatch", "rye", "pixi"), Wrapper("C directory e", ("run",))),
    **dict.fromkeys(("conda", "mamba", "micromamba"), _CONDA),
    **dict.fromkeys(("npx", "pnpx", "bunx"), Wrapper("p package c call w workspace", code="c call", packaged=True)),
    **dict.fromkeys(("bundle", "rbenv", "pyenv", "asdf"), Wrapper("", ("exec",))),
    "dotenv": Wrapper("e f file v", ("run", ""), env_files="e f file"),
    "dotenvx": Wrapper("e f env-file", ("run",), env_files="f env-file"),
    "direnv": Wrapper("", ("exec",), skip=1),
    "mise": Wrapper("C cd c command", ("exec", "x"), folder="C cd", code="c command", dashes=True),
    **dict.fromkeys(("doppler", "op", "infisical"), Wrapper("p c project config env", ("run",), dashes=True)),
    "railway": Wrapper("s service e environment", ("run",)),
    "aws-vault": Wrapper("", ("exec",), dashes=True),
    "nix-shell": Wrapper("run command", code="run command", dashes=True),
}
_EVERYDAY = ("python", "python3", "pytest", "sh", "bash", "git", "rm")
_PACKAGE_PROGRAMS = {
    "amygdala-tui": "amygdala",
    "aws-cdk": "cdk",
    "firebase-tools": "firebase",
    "netlify-cli": "netlify",
}


def package_program(word: str) -> str:
    name = re.sub(r"(?<=.)(@|==)[^/]*$", "", word)
    return _PACKAGE_PROGRAMS.get(name, name)


def is_program(name: str, shell: Shell) -> bool:
    described = any(name in entry.programs for entry in shell.step.catalog.entries)
    return described or name in ("rimraf", "tsx", "ts-node", "node", "shx", "dotenv")


def with_unlisted(words: Sequence[str], valued: str, starts: Callable[[str], bool]) -> str:
    """`valued`, and the unknown long flags that must take a value for the first operand to be one that `starts`."""
    tried = valued
    while operands := parse_options(words, tried, stop=True).operands:
        flag = words[-len(operands) - 1] if len(operands) < len(words) else ""
        in_doubt = re.fullmatch(r"--[\w-]+", flag) and not is_switch(flag) and flag[2:] not in tried.split()
        if (in_doubt or tried != valued) and starts(operands[0]):
            return tried
        if not in_doubt:
            break
        tried += f" {flag[2:]}"
    return valued


def run_wrapper(argv: Sequence[str], shell: Shell) -> Status:
    wrapper = _WRAPPERS[argv[0]]
    heads = [each.split() for each in wrapper.subcommands]

    def starts(word: str) -> bool:
        return word in _EVERYDAY or any(word in each for each in heads) or is_program(package_program(word), shell)

    valued = wrapper.valued if wrapper.skip else with_unlisted(argv[1:], wrapper.valued, starts)
    outer = parse_options(argv[1:], valued, stop=True)
    head = next((each for each in heads if outer.operands[: len(each)] == each), None)
    if head is None:
        return run_other(argv, shell)
    rest = [*argv[1 : len(argv) - len(outer.operands)], *outer.operands[len(head) :]]
    cut = rest.index("--") if wrapper.dashes and "--" in rest else len(rest)
    if head:
        valued = with_unlisted(rest, valued, starts)
    options = parse_options(rest[:cut], valued, stop=not wrapper.dashes)
    words = rest[cut + 1 :] if wrapper.dashes else options.operands[options.operands[:1] == ["-"] :]
    words = words[wrapper.skip :]
    if wrapper.skip and words[:1] and words[0].startswith("-"):
        options = parse_options(words, wrapper.valued, stop=True)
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
    if not words:
        return run_other(argv, shell)
    if argv[0] == "uv" and (options.has("m module") or words[0].endswith(".py") or words[0] == "-"):
        words = ["python", *["-m"] * options.has("m module"), *words]
    return run_apart([package_program(words[0]) if wrapper.packaged else words[0], *words[1:]], inner)


def _load(file: str, shell: Shell) -> None:
    text = job_for(["dotenv"], shell).code_of(file) or ""
    for name, value in re.findall(r"^(?:export +)?(\w+)=(.*)$", text, re.MULTILINE):
        if name not in shell.exported:
            shell.export({name: value.strip().strip("\"'")})


HANDLERS: dict[str, Handler] = dict.fromkeys(_WRAPPERS, run_wrapper)
