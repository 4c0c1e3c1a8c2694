"""The files that a subcommand writes in place of printing, as `git diff --output=FILE` does."""

import os

from amygdala_core.effects.git.call import Call
from amygdala_core.effects.git.options import parse
from amygdala_core.model.effect import Effect, Kind, Verb

_DIFFS = "diff diff-files diff-index diff-tree format-patch log range-diff reflog rev-list show stash whatchanged"
_GRAMMARS = {
    **dict.fromkeys(_DIFFS.split(), "output= S= G= m? message= grep="),
    "archive": "o,output= format= prefix= remote=",
}


def files_written(call: Call) -> list[Effect]:
    if call.name == "bundle":
        words = parse(call.arguments).operands
        names = words[1:2] if words[:1] == ["create"] else []
    elif call.name in _GRAMMARS:
        names = parse(call.arguments, _GRAMMARS[call.name]).values("output")
    else:
        return []
    names = [name for name in names if name not in ("", "-") and not name.startswith(("/dev/null", "/dev/std"))]
    targets = (call.invocation.path(os.path.join(call.cwd, name), follow=True) for name in names)
    return [Effect(Verb.WRITE, "file.write", (target,)) for target in targets if target.kind is Kind.PATH]
