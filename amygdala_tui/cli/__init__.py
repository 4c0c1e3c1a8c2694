"""The `amygdala` command. `root.py` lists the commands, and each imports the core only when it runs."""

import io
import os
import sys
from collections.abc import Sequence

from amygdala_core.model.errors import AmygdalaError


def main(arguments: Sequence[str] | None = None) -> int:
    _prepare_streams()
    if sys.platform == "win32":
        print("amygdala: Windows needs WSL; install and run Amygdala and your agent inside it", file=sys.stderr)
        return 1
    try:
        status = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130
    except (AmygdalaError, OSError) as error:
        from amygdala_tui.cli.output import cause_of, warn

        warn(cause_of(error))
        return 1
    return status


def _prepare_streams() -> None:
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # the caller closed it
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a title may not fit the locale's encoding


def _run(arguments: Sequence[str]) -> int:
    """The app's first frame does not wait for the parser and the commands. A shell's completion needs them."""
    if not arguments and "_AMYGDALA_COMPLETE" not in os.environ:
        from amygdala_tui.cli.app import open_app

        return open_app()
    from amygdala_tui.cli.root import build, run

    return run(build(), arguments)
