"""`amygdala hook`: one event in, one answer out."""

import os
import sys
from typing import Annotated

import typer

from amygdala_core.config.agent_layouts import INSTALLABLE
from amygdala_core.model.errors import AmygdalaError
from amygdala_tui.cli.output import warn

Agent = Annotated[str, typer.Argument(help=f"{', '.join(INSTALLABLE)} or generic.", show_default=False)]


def hook(agent: Agent) -> None:
    """Answer one event from stdin, without the resident process."""
    from contextlib import closing

    from amygdala_core.agents import adapter_for
    from amygdala_core.config.home import Home
    from amygdala_core.service.error_log import taking_warnings
    from amygdala_core.service.responder import Responder

    adapter_for(agent)
    if sys.stdin.isatty():
        raise AmygdalaError("invalid_arg", "hook reads one JSON event from stdin, and that is a terminal")
    home = Home.find()
    with taking_warnings(home), closing(Responder(home)) as responder:
        response = responder.respond(agent, sys.stdin.buffer.read(), dict(os.environ))
        if response.answer:
            print(response.answer, flush=True)
        responder.log(response)
    if response.cause:
        warn(response.cause)
        raise typer.Exit(0 if response.answer else 1)  # an agent reads a deny only from a hook that exits 0
