import os

from amygdala_core.effects.calls import effects_of
from amygdala_core.model.effect import Cost, Kind, Verb
from amygdala_core.model.event import Call, Tool


def read(command, folder, **env):
    return effects_of(Call(Tool.SHELL, command=command), str(folder), {"HOME": os.environ["HOME"], **env})


def short(target, folder):
    if target.kind is Kind.PATH:
        return "/" if target.name == "/" else os.path.relpath(target.name, folder)
    return "?" if target.kind is Kind.UNRESOLVED else f"{target.scope}:{target.name}"


def lost(command, folder, **env):
    """What exists now and would be deleted or replaced, with `?` for what cannot be named."""
    names = {
        short(target, folder)
        for effect in read(command, folder, **env)
        if effect.verb in (Verb.DELETE, Verb.WRITE, Verb.DISCARD) and effect.cost not in (Cost.NONE, Cost.LOW)
        for target in effect.targets
        if target.kind is not Kind.PATH or os.path.lexists(target.name)
    }
    return " ".join(sorted(names))


def seen(command, folder):
    return [
        (effect.shows, short(each, folder))
        for effect in read(command, folder)
        if effect.shows
        for each in effect.targets
    ]
