"""How many things of what size a command line orders."""

import re
from dataclasses import replace

from amygdala_core.effects.catalog.template import Line
from amygdala_core.effects.invocation import is_known, spelled
from amygdala_core.effects.options import loose, parse
from amygdala_core.effects.tables import listed
from amygdala_core.model.effect import Effect, Verb

_NUMBER = re.compile(r"(?:\d+:|\w+=)?(\d{1,9})")  # also the most of `1:5`, and `web=5`


def with_amount(effect: Effect, line: Line) -> Effect:
    if effect.verb is Verb.SPEND:
        if effect.outgoing:
            return effect  # a payment, which orders nothing
    elif effect.verb is not Verb.CHANGE or listed("spending.scaling").isdisjoint(
        re.split("[ :-]", " ".join(line.command))
    ):
        return effect
    counts, sizes = sorted(listed("spending.counts")), sorted(listed("spending.sizes"))
    options = parse(line.invocation.argv[1:], loose(" ".join(counts + sizes)))
    given, sized = options.values(*counts), options.values(*sizes)
    if effect.verb is Verb.CHANGE:
        given = given or [word for word in (*sized, *line.command, *line.rest) if _NUMBER.fullmatch(word)]
    numbers = [int(found[1]) for word in given if (found := _NUMBER.fullmatch(word))]
    if not numbers and "instances" in line.command:  # one for each name
        numbers = [len(line.each("{operands}")) or 1]
    size = spelled(" ".join(word for word in sized if not word.isdigit()))
    return replace(effect, count=max(numbers, default=1) if all(map(is_known, given)) else None, size=size, billed=True)
