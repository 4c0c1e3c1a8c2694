"""`dying.py MODULE:CLASS.METHOD before|after [ARGUMENTS]` kills itself at that call.

With arguments it is the `amygdala` command, and without them the resident process.
"""

import os
import pkgutil
import signal
import socket
import sys

from amygdala_core.config.home import Home
from amygdala_core.service import control, server
from amygdala_tui.cli import main

if __name__ == "__main__":
    place, when, *arguments = sys.argv[1:]
    path, _, name = place.rpartition(".")
    owner = pkgutil.resolve_name(f"amygdala_core.{path}")
    method = getattr(owner, name)

    def die(*values, **options):
        if when == "after":
            method(*values, **options)
        os.kill(os.getpid(), signal.SIGKILL)

    setattr(owner, name, die)
    if arguments:
        sys.exit(main(arguments))
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(control.address(Home.find()))
    listener.listen()
    print("ready", flush=True)
    server.main("resident", str(listener.detach()))
