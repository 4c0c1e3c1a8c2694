"""Tells plainly local or throw-away hosts, clusters and databases from shared ones, by name."""

import re

from amygdala_core.effects.invocation import is_known
from amygdala_core.effects.tables import table

_LOOPBACK = re.compile(
    r"localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1\]?|host\.docker\.internal|\(local(db)?\).*", re.I
)
_CLUSTER = re.compile(
    r"(kind|k3d)-.+|minikube|docker-(for-)?desktop|rancher-desktop|orbstack|colima|microk8s|kind", re.I
)
_THROWAWAY = frozenset({"test", "tests", "testing", "testdb", "tmp", "temp", "scratch", "e2e", "pytest"})
_SHARED = frozenset({"prod", "production", "live", "staging"})


def host_of(address: str) -> str:
    """The host in a URL or in `user@host:port/path`."""
    authority = re.split(r"[/?#]", address.split("://", 1)[-1], maxsplit=1)[0].rpartition("@")[2]
    return authority if authority.count(":") > 1 and "[" not in authority else re.sub(r":[^:\]]*$", "", authority)


def is_loopback(address: str) -> bool:
    return bool(_LOOPBACK.fullmatch(host_of(address)))


def is_local(place: str) -> bool:
    """Whether this names a loopback address, a socket or a cluster that runs on this machine."""
    return is_loopback(place) or place.startswith(("/", "unix:")) or bool(_CLUSTER.fullmatch(place.split("/")[0]))


def is_throwaway(name: str) -> bool:
    """Whether the name says that the thing exists for tests, as `shop_test` does."""
    words = set(re.findall(r"[a-z]+(?:2e)?", name.lower()))
    return is_known(name) and bool(words & _THROWAWAY) and not words & _SHARED


def is_request_bin(destination: str) -> bool:
    return any(re.search(pattern, destination) for pattern in table("names")["request_bins"])
