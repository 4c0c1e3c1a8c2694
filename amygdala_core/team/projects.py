"""The name by which every machine knows a project."""

import os
import re
import time

from amygdala_core.team.records import text
from amygdala_core.world.git_process import Git
from amygdala_core.world.repository import main_worktree, repository_of

_GIT_SECONDS = 10
_ADDRESS = re.compile(r"(?:[a-z][\w+.-]*://(?:.*@)?([^/:]*)(?::\d*)?|(?:[^/]*@)?([^/:]+):)?([^?#]*)", re.IGNORECASE)


def project_of(folder: str) -> str:
    """Its remote, as `host/owner/name`: `origin`, or else the first. With no remote, the name of its folder."""
    if not (root := repository_of(folder)):
        return text(os.path.basename(folder))
    settings = Git(os.environ, time.monotonic() + _GIT_SECONDS).config(root)
    urls = {key: url for key, url in settings.items() if key.startswith("remote.") and key.endswith(".url")}
    url = urls.get("remote.origin.url") or next(iter(urls.values()), "")
    return text(remote_name(url) or os.path.basename(main_worktree(root)))


def remote_name(url: str) -> str:
    """The same for each way to reach a repository, and without credentials."""
    match = _ADDRESS.match(url.strip())
    assert match
    host, path = match[1] or match[2] or "", match[3].rstrip("/").removesuffix(".git").rstrip("/")
    return f"{host.lower()}/{path.lstrip('/')}" if host else path
