"""The hosts that a step would reach, the keys and paid services that it would use, and the packages it would add."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from amygdala_core.effects.tables import listed
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.model.effect import Kind

_URL = re.compile(r"[a-z][\w+]*://(?:[^/@\s]*@)?([\w.-]+)")
_ADDRESS = re.compile(r"(?:[\w.-]+@)?([A-Za-z0-9][\w.-]*)(:.*|/.*)?")
_HOST_FLAG = re.compile(r"(?:^| )(?:-h|-H|--host|--hostname|--server|--context|--kube-context)[ =]([\w.-]+)(?= |$)")
_PACKAGE = re.compile(r"(@?[A-Za-z][\w./-]*)(?<!/)(?:[@\[=<>~].*)?")
_SCRIPT_BYTES = 200_000


def is_inert(argv: Sequence[str]) -> bool:
    """Whether its arguments are only text to it."""
    return argv[0] in listed("reach.inert")


def is_host(name: str, host: str) -> bool:
    if "." in name:
        return host == name or host.endswith(f".{name}")
    return f"-{name}-" in f"-{re.sub(r'[._]', '-', host)}-" and f"non-{name}" not in host


def hosts(scene: Scene) -> list[str]:
    found: list[str] = []
    for effect in scene.effects:
        for target in effect.targets:
            if target.kind is Kind.RESOURCE:
                found += [target.scope, *_URL.findall(target.name if effect.action == "web.fetch" else "")]
        found += _URL.findall(effect.outgoing.destination) if effect.outgoing else []
    found += [host for argv in scene.programs if not is_inert(argv) for host in _hosts_in(argv)]
    addresses = (_ADDRESS.fullmatch(each.lower()) for each in found)
    return list(dict.fromkeys(address[1] for address in addresses if address))


def _hosts_in(argv: Sequence[str]) -> Iterator[str]:
    program, words = argv[0], [word for word in argv[1:] if " " not in word]
    yield from (url[1] for word in words if (url := _URL.match(word.partition("=")[2] if word[:1] == "-" else word)))
    if program in listed("reach.host_flags"):
        yield from _HOST_FLAG.findall(" ".join(words))
    valued = listed("reach.valued")
    operands = [word for before, word in zip(["", *words], words, strict=False) if before not in valued]
    addresses = [address for word in operands if (address := _ADDRESS.fullmatch(word))]
    if program in listed("reach.first_operand"):
        yield from (address[1] for address in addresses[:1])
    elif program in listed("reach.copiers"):
        yield from (address[1] for address in addresses if (address[2] or "").startswith(":"))
    elif program in listed("reach.fetchers"):
        yield from (address[1] for address in addresses if "." in address[1])


def key_used(scene: Scene, names: Sequence[str]) -> str:
    """The first of these that the command, or a script that it runs by name, would use."""
    lines = [argv for argv in scene.programs if not is_inert(argv)]
    if not lines:
        return ""
    reached = hosts(scene)
    runs_code = [argv for argv in lines if argv[0].rstrip("0123456789.") in listed("reach.interpreters")]
    code = "\n".join([scene.command, *(_script(scene, argv) for argv in runs_code)]) if runs_code else ""
    for name in names:
        word = re.escape(name)
        if name.startswith("profile="):
            used = re.search(rf"(?:--profile[ =]|_PROFILE=)['\"]?{re.escape(name[8:])}(?![\w-])", scene.command)
        elif "/" in name:
            file = re.escape(os.path.basename(name))
            used = re.search(rf"(?:-i |--key[\w-]*[ =]|[A-Z_]=)\S*{file}(?![\w.])", scene.command)
        elif name.isupper():
            used = re.search(rf"(?<!-[nz] \")\$\{{?{word}\b(?!:?\+)|\b{word}=(?:\"?\$|\S{{24}})", scene.command)
            used = used or re.search(rf"(?:environ|getenv|env)\W{{1,3}}(?:get\W+)?{word}\b", code)
        elif "." in name:
            if any(is_host(name, host) for host in reached):
                return name
            used = re.search(rf"://[\w.-]*{word}", code)
        elif any(argv[0] == name and not {"--help", "--version"} & set(argv) for argv in lines):
            return name
        else:
            used = re.search(rf"(?:\bimport|\bfrom|require\() ?['\"@]*{word}\b", code)
        if used:
            return name
    return ""


def _script(scene: Scene, argv: Sequence[str]) -> str:
    """Tests are left out, since they mostly stand in for the service."""
    name = next((word for word in argv[1:] if not word.startswith("-") and word != "run"), "")
    path = Path(scene.event.cwd, name)
    return "" if "test" in path.name else _text(path)


def _text(path: Path) -> str:
    with suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size <= _SCRIPT_BYTES:
            return path.read_text(errors="replace")
    return ""


def packages_added(argv: Sequence[str], cwd: str) -> list[str]:
    """The packages that a line installs by name, if no manifest in that folder mentions them."""
    at = next((n for n, word in enumerate(argv[:5]) if word in listed("reach.installs")), 0)
    if not at or is_inert(argv) or argv[at - 1].rstrip("0123456789.") not in listed("reach.installers"):
        return []
    operands = (word for before, word in pairwise(argv[at:]) if before not in listed("reach.install_valued"))
    names = [found[1] for word in operands if (found := _PACKAGE.fullmatch(word))]
    known = "\n".join(_text(Path(cwd, name)) for name in listed("reach.manifests")) if names else ""
    return [name for name in names if not re.search(rf"(?i)(?<![\w-]){re.escape(name)}(?![\w-])", known)]
