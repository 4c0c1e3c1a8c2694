"""Where a watcher hears of changes from."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_NETWORK_DISK = re.compile(
    r"nfs4?|cifs|smb3|smbfs|afpfs|webdav|afs|ceph|lustre|gpfs|9p|drvfs|virtiofs|vboxsf|prl_fs|fakeowner|macfuse"
    r"|fuse\.(sshfs|rclone|s3fs|gcsfuse|glusterfs|grpcfuse|vmhgfs-fuse)"
)


class CannotWatch(Exception):
    """The message says why, as a clause."""


class Source:
    """This one hears nothing, so each look is a scan."""

    def add(self, folder: str) -> None:
        """Called before a folder is listed."""

    def remove(self, folder: str) -> None: ...

    def drain(self) -> set[str] | None:
        """The files and folders that were touched up to this moment, or None if that is not known."""
        return None

    def close(self) -> None: ...


class Inotify(Source):
    """Linux queues an event before the call that caused it returns, so to empty the queue is the sync point."""

    def __init__(self) -> None:
        from inotify_simple import INotify, flags

        with explained():
            self._queue = INotify()
        self._mask = int(
            (flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO)
            | (flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE)  # a write through mmap shows only at the close
            | (flags.ONLYDIR | flags.DONT_FOLLOW | flags.EXCL_UNLINK)
        )
        self._lost = int(flags.Q_OVERFLOW | flags.UNMOUNT)
        self._folders: dict[int, str] = {}
        self._watches: dict[str, int] = {}

    def add(self, folder: str) -> None:
        with explained(), suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            watch = self._queue.add_watch(folder, self._mask)
            if self._watches.get(folder) != watch:
                self.remove(folder)
            self._folders[watch], self._watches[folder] = folder, watch

    def remove(self, folder: str) -> None:
        watch = self._watches.pop(folder, -1)
        if self._folders.get(watch) == folder:  # a folder that moved has taken its watch along
            del self._folders[watch]
            with suppress(OSError):
                self._queue.rm_watch(watch)

    def drain(self) -> set[str] | None:
        events = self._queue.read(timeout=0)
        if any(event.mask & self._lost for event in events):
            return None
        known = (event for event in events if event.wd in self._folders)  # one with no name is about the folder
        return {os.path.normpath(os.path.join(self._folders[event.wd], event.name)) for event in known}

    def close(self) -> None:
        self._queue.close()


def refuse_network_disk(root: str) -> None:
    """What another machine writes to such a disk causes no event here."""
    import psutil

    with explained():
        kinds = {os.path.join(disk.mountpoint, ""): disk.fstype for disk in psutil.disk_partitions(all=True)}
    root = os.path.join(root, "")
    own = max(filter(root.startswith, kinds), key=len, default="")
    for mount, kind in kinds.items():
        if (mount == own or mount.startswith(root)) and _NETWORK_DISK.fullmatch(kind):
            raise CannotWatch(f"{os.path.dirname(mount)} is a network disk ({kind})")


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        limit = {errno.ENOSPC: "max_user_watches", errno.EMFILE: "max_user_instances"}.get(error.errno or 0)
        raise CannotWatch(f"the limit fs.inotify.{limit} is reached" if limit else str(error)) from error
