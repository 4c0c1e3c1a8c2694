"""`writer.py PATH COUNT [nervous | full | unprivileged]` writes incidents and prints each id it is given."""

import json
import os
import resource
import sys
import time
from pathlib import Path

from amygdala_core.ledger import Ledger
from amygdala_core.model.errors import AmygdalaError


def write_like_nervous(path, number):
    """Knows only the marker file."""
    marker = Path(f"{path}.lock")
    while True:
        try:
            with marker.open("x") as file:
                json.dump({"pid": os.getpid(), "ts": int(time.time() * 1000)}, file)
            break
        except FileExistsError:
            time.sleep(0.002)
    root = json.loads(path.read_bytes())
    id = f"theirs-{os.getpid()}-{number}"
    root["incidents"][id] = {"id": id}
    Path(f"{path}.tmp").write_text(json.dumps(root))
    os.replace(f"{path}.tmp", path)
    marker.unlink()
    return id


if __name__ == "__main__":
    path, count, mode = Path(sys.argv[1]), int(sys.argv[2]), "".join(sys.argv[3:])
    if mode == "full":
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
    if mode == "unprivileged" and os.geteuid() == 0:
        Ledger(path.parent.parent / "warm.json").assess("loads every module while they can be read")
        os.setuid(65534)
    try:
        for number in range(count):
            id = write_like_nervous(path, number) if mode == "nervous" else Ledger(path).assess("x").id
            os.write(1, f"{id}\n".encode())
    except AmygdalaError as error:
        sys.exit(f"{error.code}: {error}")
