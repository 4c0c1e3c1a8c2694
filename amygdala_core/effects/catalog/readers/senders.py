"""socat and the FTP clients, which name their files inside an address or a script."""

import re

from amygdala_core.effects import limits
from amygdala_core.effects.catalog.describe import files_sent, resource
from amygdala_core.effects.catalog.facts import sql_text
from amygdala_core.effects.invocation import Invocation, Reading, spelled
from amygdala_core.effects.options import loose, parse
from amygdala_core.effects.places import host_of, is_loopback
from amygdala_core.model.effect import Cost, Effect, Outgoing, Verb


def read_socat(invocation: Invocation) -> Reading | None:
    line = "\n".join(invocation.argv[1:])
    host = re.search(r"(?im)^(?:tcp|udp|ssl|openssl)[46]?(?:-connect|-sendto)?:(\[.*?\]|[^:,\n]+)", line)
    if not host or is_loopback(host[1]):
        return None
    return _carrying(host[1], ["-", *re.findall(r"(?im)^(?:file|g?open):([^,\n]+)", line)], invocation)


def read_ftp(invocation: Invocation) -> Reading | None:
    arguments = parse(invocation.argv[1:], loose("-e -c -u -p" if invocation.argv[0] == "lftp" else ""))
    script = "\n".join([*arguments.values("-e", "-c"), sql_text("-", invocation) or ""])
    lists = re.findall(r"(?:^|[;\n])\s*(?:m?put|send) +([^;\n]+)", script)
    files = [word.strip("\"'") for words in lists for word in words.split() if not word.startswith("-")]
    hosts = [*re.findall(r"\bopen +(?:-u +\S+ +)?([^\s;]+)", script), *arguments.operands]
    sent = _carrying(host_of(hosts[0]), files, invocation).effects if files and hosts else ()
    effects = [*sent, *limits.unread_rest(script)]
    return Reading(effects) if effects else None


def _carrying(host: str, files: list[str], invocation: Invocation) -> Reading:
    outgoing = Outgoing(
        spelled(host), spelled(invocation.stdin() or "") * ("-" in files), files_sent(files, invocation)
    )
    target = resource(spelled(host), "", invocation)
    return Reading([Effect(Verb.SEND, "network.send", (target,), Cost.LOW, asks=("upload",), outgoing=outgoing)])
