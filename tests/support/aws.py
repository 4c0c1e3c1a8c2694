"""AWS's operations, from the models that botocore ships. Nothing here makes a client or a request."""

import gzip
import json
import re
from dataclasses import dataclass
from pathlib import Path

import botocore
from botocore import xform_name

from amygdala_core.effects.catalog.index import bundled
from amygdala_core.effects.invocation import Invocation

DESTRUCTIVE = re.compile(r"(?:batch-delete|delete|terminate|deregister|purge|release)-(.*)")
_NAMING = re.compile(r".*-(ids?|names?|identifier|arns?|cluster)")
_FOLDERS = {"s3api": "s3"}


@dataclass(frozen=True)
class Operation:
    flags: dict  # each with its type
    required: tuple
    usable: bool  # it is not deprecated, and needs no output file


def services(names):
    """The operations of each service, by its name in the CLI."""
    data = Path(botocore.__file__).with_name("data")
    for service in sorted(names):
        newest = max(data.glob(f"{_FOLDERS.get(service, service)}/*/service-2.json.gz"))
        model = json.loads(gzip.decompress(newest.read_bytes()))
        yield service, {xform_name(name, "-"): _operation(each, model) for name, each in model["operations"].items()}


def _operation(operation, model):
    shapes = model["shapes"]
    given, result = (shapes[operation[side]["shape"]] if side in operation else {} for side in ("input", "output"))
    flags = {_flag(name): shapes[each["shape"]]["type"] for name, each in given.get("members", {}).items()}
    payload = shapes[result["members"][result["payload"]]["shape"]] if "payload" in result else {}
    streams = payload.get("type") == "blob" or payload.get("eventstream")
    return Operation(flags, tuple(map(_flag, given.get("required", ()))), not (operation.get("deprecated") or streams))


def _flag(member):
    return "--" + xform_name(member, "-")


def lines(service, name, operation):
    """The operation with only what it requires, and with every flag that names something."""
    naming = [flag for flag in operation.flags if flag in operation.required or _NAMING.fullmatch(flag)]
    for flags in dict.fromkeys([operation.required, tuple(naming)]):
        yield ["aws", service, name, *(word for flag in flags for word in _spelled(flag, operation.flags[flag]))]


def _spelled(flag, kind):
    value = "my" + flag[1:]
    return [flag, *{"boolean": [], "list": [value, f"{value}-2"]}.get(kind, [value])]


def effects(argv):
    reading = bundled().read(Invocation(tuple(argv), ".", {}, 0.0))
    return reading.effects if reading else ()


def supplies(look, effect):
    seen = [target for each in effects(look) if each.shows in effect.needs for target in each.targets]
    return bool(seen) and all(any(each.covers(target) for each in seen) for target in effect.targets)
