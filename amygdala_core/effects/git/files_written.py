"""The files that a subcommand writes in place of printing, as `git diff --output=FILE` does."""

import os

from amygdala_core.effects.git.call import Call
from amygdala_core.effects.options import parse
from amygdala_core.effects.tables import listed
from amygdala_core.model.effect import Effect, Kind, Verb


def files_written(call: Call) -> list[Effect]:
    if call.name == "bundle":
        words = parse(call.arguments).operands
        names = words[1:2] if words[:1] == ["create"] else []
    elif call.name == "archive" or call.name in listed("git.write_diffs"):
        names = call.options("archive" if call.name == "archive" else "diff-output").values("--output")
    else:
        return []
    names = [name for name in names if name not in ("", "-") and not name.startswith(("/dev/null", "/dev/std"))]
    targets = (call.invocation.path(os.path.join(call.cwd, name), follow=True) for name in names)
    return [Effect(Verb.WRITE, "file.write", (target,)) for target in targets if target.kind is Kind.PATH]
