"""Programs that run another program on a host or in a container."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace

from amygdala_core.effects.catalog.facts import fact
from amygdala_core.effects.files.overlay import Overlay
from amygdala_core.effects.invocation import is_known, opaque_effect, spelled
from amygdala_core.effects.options import Options, grammar, parse, values_apart
from amygdala_core.effects.places import is_local
from amygdala_core.effects.shell.programs.jobs import aims, emit, files_given, invocation_for, run_apart, run_other
from amygdala_core.effects.shell.programs.remote_disk import OUTSIDE_MOUNTS
from amygdala_core.effects.shell.state import Handler, Remote, Shell, Status
from amygdala_core.model.effect import Cost, Effect, Kind, Outgoing, Target, Verb

_SHELL_FLAGS = {
    "gcloud": ("--command",),
    "fly": ("--command", "-C"),
    "flyctl": ("--command", "-C"),
    "vagrant": ("--command", "-c"),
}
_HEROKU_FLAG = re.compile(r"(-[arse]|--(app|remote|size|env|type))(?==|$)")
_DYNO_FOLDER = "/tmp/dyno"  # its disk is thrown away with it


def _there(shell: Shell, remote: Remote, cwd: str = ".") -> Shell:
    remote = replace(remote, aims=(*(shell.remote.aims if shell.remote else ()), *aims(shell)))
    disk = Overlay(shell.step.deadline, visible=False)
    return shell.fork(remote=remote, disk=disk, cwd=cwd, variables={"HOME": "~"}, exported=frozenset(), functions={})


def _ssh(argv: Sequence[str], shell: Shell) -> Status:
    options = parse(argv[1:], grammar("ssh"), stop=True)
    words = parse(options.operands[1:], grammar("ssh"), stop=True).operands
    if not options.operands or not (words or shell.stdin.stream):
        return run_other(argv, shell)
    address = spelled(options.operands[0])
    host = address.rpartition("@")[2]
    if files := files_given(argv, shell):
        target = Target(Kind.RESOURCE, host)
        emit(shell, [Effect(Verb.SEND, "ssh.send", (target,), Cost.LOW, outgoing=Outgoing(host, files=files))])
    route = [
        f"-{flag}{spelled(value)}" for flag in "piJFl" if (value := options.value(f"-{flag}")) and " " not in value
    ]
    prefix = " ".join([*([shell.remote.prefix] if shell.remote else []), "ssh", *route, address])
    inner = _there(shell, Remote(host, True, prefix))
    return shell.step.runner.source(" ".join(words) or "sh", inner)


def _docker(argv: Sequence[str], shell: Shell) -> Status:
    program = argv[0]
    outer = parse(argv[1:], grammar("compose") if "compose" in program else grammar("docker"), stop=True)
    words, compose = outer.operands, "compose" in program
    if words[:1] in (["compose"], ["container"]):
        compose = words[0] == "compose"
        words = parse(words[1:], grammar("compose"), stop=True).operands
    options = parse(words[1:], grammar("docker-run"), stop=True)
    if words[:1] not in (["exec"], ["run"]) or not options.operands:
        return run_other(argv, shell)
    name, *command = options.operands
    command = [*filter(None, [options.value("--entrypoint")]), *command[command[:1] == ["--"] :]]
    if not command or command[0].startswith("-"):
        return run_other(argv, shell)
    daemon = outer.value("-H --host -c --context") or shell.get("DOCKER_HOST") or ""
    shared = bool(shell.remote and shell.remote.shared) or not (daemon in ("", "default") or is_local(daemon))
    prefix = spelled(" ".join([*argv[: len(argv) - len(words)], words[0], name]))
    prefix = f"{shell.remote.prefix} {prefix}" if shell.remote else prefix
    name = f"{shell.remote.name}/{spelled(name)}" if shell.remote else spelled(name)
    if words[0] == "run" and not compose and not shared and not shell.remote:
        emit(shell, [opaque_effect(argv)])
        if "/" in name and len(command) > 1 and not re.fullmatch(r".*sh|rm|python[\d.]*|node", command[0]):
            command = _with_entrypoint(name, command)
        inner, command = _throwaway(shell, name, prefix, options, command)
    else:
        inner = _there(shell, Remote(name, shared, prefix), options.value("-w --workdir", default="."))
    for each in options.values("-e --env"):
        variable, sign, value = each.partition("=")
        inner.export({variable: value if sign else shell.get(variable) or ""})
    return run_apart(command, inner)


def _with_entrypoint(image: str, command: list[str]) -> list[str]:
    """The images of these tools start the tool itself."""
    tool = os.path.basename(image).partition(":")[0].removesuffix("-cli")
    return [tool, *command] if tool in ("terraform", "aws", "kubectl", "helm") and command[0] != tool else command


def _throwaway(shell: Shell, name: str, prefix: str, options: Options, command: list[str]) -> tuple[Shell, list[str]]:
    """Spells the paths in bind mounts as local ones, so that the local disk can be asked about them."""
    specs = [each.split(":") for each in options.values("-v --volume")]
    for each in options.values("--mount"):
        fields = {key: value for key, _, value in (field.partition("=") for field in each.split(","))}
        source = fields.get("source") or fields.get("src") or ""
        place = fields.get("target") or fields.get("dst") or fields.get("destination") or ""
        specs.append([source, place, "ro" * bool(fields.keys() & {"ro", "readonly"})])
    mounts = [
        (shell.disk.real(shell.absolute(spec[0]), follow=True) if spec[0][0] in "./" else spec[0], spec[1].rstrip("/"))
        for spec in specs
        if spec[1:]
        and spec[0]
        and spec[1]
        and "ro" not in "".join(spec[2:]).split(",")
        and is_known(spec[0] + shell.cwd)
    ]
    binds = {place: source for source, place in mounts if os.path.isabs(source) and place}
    places = "|".join(map(re.escape, sorted(binds, key=len, reverse=True)))

    def local(text: str) -> str:
        return re.sub(rf"(?<![\w./-])({places})(?![\w.-])", lambda found: binds[found[1]], text) if binds else text

    inner = _there(
        shell, Remote(name, False, prefix, tuple(mounts)), local(options.value("-w --workdir", default=OUTSIDE_MOUNTS))
    )
    if binds:
        inner.disk = shell.disk.copy()
    return inner, list(map(local, command))


def _kubectl(argv: Sequence[str], shell: Shell) -> Status:
    cut = argv.index("--") if "--" in argv else len(argv)
    options = parse(argv[1:cut], grammar("kubectl"))
    command = [*options.operands[2:], *argv[cut + 1 :]]
    if options.operands[:1] != ["exec"] or not options.operands[1:] or not command:
        return run_other(argv, shell)
    context = options.value("--context")
    name = spelled("/".join(filter(None, [context, options.value("-n --namespace"), options.operands[1]])))
    prefix = spelled(" ".join(word for word in argv[:cut] if word not in ("-it", "-ti", "-t")) + " --")
    prefix = f"{shell.remote.prefix} {prefix}" if shell.remote else prefix
    local = not shell.remote and is_local(context or fact("kube_context", invocation_for(argv, shell)))
    return run_apart(command, _there(shell, Remote(name, not local, prefix)))


def _platform_shell(argv: Sequence[str], shell: Shell) -> Status:
    """`gcloud compute ssh VM --command`, `fly ssh console -C` and `vagrant ssh -c`."""
    flags = _SHELL_FLAGS[argv[0]]
    words = values_apart(argv)
    at = next((at for at, word in enumerate(words[:-1]) if word in flags), 0)
    if not at or "ssh" not in words[:at]:
        return run_other(argv, shell)
    others = [*words[:at], *words[at + 2 :]]
    options = parse(others[1:], "-a --app --zone --project")
    name = options.value("-a --app") or next(iter(options.operands[-1:]), argv[0])
    prefix = shlex.join(map(spelled, [*others, flags[0]]))
    return shell.step.runner.source(words[at + 1], _there(shell, Remote(spelled(name), argv[0] != "vagrant", prefix)))


def _heroku(argv: Sequence[str], shell: Shell) -> Status:
    """`heroku run` takes its own flags from anywhere before `--`, and gives the other words to a shell."""
    if len(argv) < 3 or argv[1] not in ("run", "run:detached") or "--help" in argv:
        return run_other(argv, shell)
    cut = argv.index("--") if "--" in argv else len(argv)
    given = iter(part for word in argv[2:cut] for part in (word.split("=", 1) if _HEROKU_FLAG.match(word) else [word]))
    words, route = [], []
    for word in given:
        if _HEROKU_FLAG.fullmatch(word):
            value = spelled(next(given, ""))
            route += [word, value] * (word in ("-a", "--app", "-r", "--remote"))
        elif word not in ("-x", "--exit-code", "--no-tty", "--no-notify"):
            words.append(word)
    words += argv[cut + 1 :]
    name = route[-1] if route else spelled(shell.get("HEROKU_APP") or "heroku")
    inner = _there(shell, Remote(name, True, shlex.join(["heroku", "run", *route, "--"])), _DYNO_FOLDER)
    return shell.step.runner.source(words[0], inner) if len(words) == 1 else run_apart(words, inner)


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("docker", "podman", "nerdctl", "docker-compose", "podman-compose"), _docker),
    **dict.fromkeys(("kubectl", "oc"), _kubectl),
    **dict.fromkeys(_SHELL_FLAGS, _platform_shell),
    "heroku": _heroku,
    "ssh": _ssh,
}
