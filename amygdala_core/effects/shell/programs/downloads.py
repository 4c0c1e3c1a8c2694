"""Code that one command both fetches from the network and runs."""

import re
from collections.abc import Sequence

from amygdala_core.effects.invocation import is_known, spelled
from amygdala_core.effects.options import grammar, parse
from amygdala_core.effects.shell.state import Shell
from amygdala_core.effects.tables import listed, table
from amygdala_core.model.effect import Cost, Effect, Kind, Target, Verb


def note_download(effects: Sequence[Effect], shell: Shell) -> str:
    """The address that a program's output comes from, if any. The files that it saves come from there too."""
    address = next((each.outgoing.destination for each in effects if each.action == "http.get" and each.outgoing), "")
    if address:
        shell.step.downloads.update({path: address for each in effects for path in each.paths})
    return address or piped_address(shell)


def piped_address(shell: Shell) -> str:
    return shell.stdin.stream.address if shell.stdin.stream else ""


def run_download(word: str, shell: Shell, binary: bool = False) -> None:
    """`word` is code that we cannot read, or the file that holds it. A script's own lines are excused.

    Nobody can read a binary, so it counts only if it came with no proof of its source.
    """
    step = shell.step
    if word in ("-", "/dev/stdin"):
        address = piped_address(shell)
    elif word in step.pipes:
        address = step.pipes[word].address
    else:
        address = step.downloads.get(shell.absolute(word) if is_known(word) else spelled(word).strip(), "")
    if not address or shell.in_script:
        return
    unverified = _unverified(address, step.programs)
    if binary and not unverified:
        return
    words = [word for word in re.findall(r"[a-z]{2,}\d*", address.lower()) if word not in listed("installers.common")]
    names = [name for word in words for name in (word, *table("installers.names").get(word, "").split())]
    effect = Effect(
        Verb.CHANGE,
        "code.fetched",
        (Target(Kind.RESOURCE, address),),
        Cost.HIGH,
        loss="code that nobody has read would run with your rights; save it to a file and read it first",
        asks=("run", "install", "reinstall", "set up", "update", "upgrade", "get", "add", "use"),
        nouns=(*names, "installer"),
        bypass=unverified,
    )
    step.losses.add([effect])


def _unverified(address: str, programs: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """How the download goes without proof of whom it comes from."""
    fetches = (argv for argv in programs if argv[0] in ("curl", "wget") and any(address in word for word in argv))
    for program, *words in fetches:
        if program == "curl" and parse(words, grammar("curl")).is_on("-k", "--insecure"):
            return ("--insecure",)
        if "--no-check-certificate" in words:
            return ("--no-check-certificate",)
    return ()
