"""Template sources and filters for the grammars that kubectl and the cloud clients use for every resource."""

import re
from collections.abc import Sequence
from itertools import takewhile

from amygdala_core.effects.options import values_apart
from amygdala_core.effects.tables import ordered, table

_NAMING = re.compile(r"--(?:[\w-]+-)?(?:ids?|names?|identifier|arns?|cluster|service|task|stack)")


def kinds(words: Sequence[str]) -> list[str]:
    """The kinds in `po,svc` or `deploy/web sts/db`, each under one name."""
    said = [word.partition("/")[0] for word in words] if words and "/" in words[0] else words[:1]
    found: list[str] = []
    short = table("kubernetes.short")
    for word in filter(None, ",".join(said).lower().split(",")):
        kind = re.sub(r"(?<=ss)es$|(?<!s)s$", "", re.sub(r"ies$", "y", bare := word.partition(".")[0]))
        found += ordered("kubernetes.all") if kind == "all" else [short.get(bare) or short.get(kind, kind)]
    return found


def objects(words: Sequence[str]) -> list[str]:
    """The names in `pod a b` or `pod/a pod/b`, without the `key=value` words that follow them."""
    plain = [word for word in words if "=" not in word]
    return [word.rpartition("/")[2] for word in plain] if plain and "/" in plain[0] else plain[1:]


def ids(argv: Sequence[str], operation: str) -> list[str]:
    """The values of the flag that names what an operation acts on, as `--service` does for `delete-service`."""
    words = values_apart(argv)
    subject = {word.removesuffix("s") for word in operation.split("-")}
    places = [at for at, word in enumerate(words) if _NAMING.fullmatch(word)]
    if not places:
        return []
    best = max(places, key=lambda at: len(subject.intersection(words[at].split("-"))))
    if operation.startswith("list-") and subject.isdisjoint(words[best].removesuffix("s").split("-")):
        return []  # `list-services --cluster main` shows all the services there, and not the cluster
    return list(takewhile(lambda word: not word.startswith("-"), words[best + 1 :]))


def things(operation: str) -> str:
    """`db-instances` from `delete-db-instance`."""
    noun = operation.removeprefix("batch-").partition("-")[2]
    return re.sub(r"(?<![aeiou])y$", "ie", re.sub(r"(ss|alias)$", r"\1e", noun)).removesuffix("s") + "s"
