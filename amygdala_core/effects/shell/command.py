"""The effects of one shell command."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from amygdala_core.config.redaction import note_secrets
from amygdala_core.effects import limits
from amygdala_core.effects.catalog.index import Catalog
from amygdala_core.effects.files.losses import Losses
from amygdala_core.effects.files.overlay import Overlay
from amygdala_core.effects.shell.interpreter import Interpreter
from amygdala_core.effects.shell.state import Shell, Step
from amygdala_core.model.effect import OPAQUE, Cost, Effect, Kind, Verb
from amygdala_core.world import Probe


def read_command(
    command: str,
    cwd: str,
    env: Mapping[str, str],
    catalog: Catalog,
    deadline: float,
    probe: Probe | None = None,
    programs: list[Sequence[str]] | None = None,
) -> tuple[Effect, ...]:
    """First without the outputs that need the disk or git; again with them only if the command changes something."""

    def read(probing: bool) -> tuple[Step, tuple[Effect, ...]]:
        disk = Overlay(deadline)
        step = Step(
            Interpreter(), catalog, deadline, Losses(disk), probing, env, programs=[] if programs is None else programs
        )
        if probe:
            step.memory["probe"] = probe
        variables = {name: value for name, value in env.items() if name != "IFS"}
        try:
            step.runner.source(command.replace("\0", ""), Shell(step, disk, cwd, dict(variables), frozenset(variables)))
            return step, step.losses.effects()
        except RecursionError:
            beyond = limits.Unreadable("nests more deeply than the limit allows")
        except limits.Unreadable as error:
            beyond = error
        # What was read so far still counts: a release of the unreadable rest must not lift a hard rule.
        step.skipped = False
        return step, (*step.losses.since(0)[: limits.ROUNDS], beyond.effect(command))

    note_secrets(command[: limits.CHARACTERS])  # `TOKEN=abc; curl .../$TOKEN` puts a bare one into a target
    step, rough = read(probing=False)
    changes = [effect for effect in rough if effect.verb is not Verb.READ and effect.action != OPAQUE]
    if not step.skipped or not (changes or step.hidden_code):
        return rough
    exact = read(probing=True)[1]
    if exact and exact[-1].action == limits.UNREADABLE and not any(map(_is_open, changes)):
        return rough
    return exact


def printed_by(command: str, cwd: str, env: Mapping[str, str], catalog: Catalog, deadline: float) -> list[str | None]:
    """What each of the command's programs would put on the screen; None where only running it would tell."""
    disk = Overlay(deadline)
    step = Step(Interpreter(), catalog, deadline, Losses(disk), True, env)
    variables = {name: value for name, value in env.items() if name != "IFS"}
    shell = Shell(step, disk, cwd, dict(variables), frozenset(variables))
    with suppress(RecursionError, limits.Unreadable):
        step.runner.source(command.replace("\0", ""), shell)
        return [stream.text() for stream in shell.stdout]
    return [None]


def _is_open(effect: Effect) -> bool:
    return effect.cost is not Cost.LOW and any(target.kind is Kind.UNRESOLVED for target in effect.targets)
