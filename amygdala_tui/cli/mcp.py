"""`amygdala mcp`: the ledger and this project's holds, as tools for an agent."""

import os
import sys

from amygdala_core.model.errors import AmygdalaError


def mcp() -> None:
    """Serve this project's ledger and holds to an agent, over MCP on stdin and stdout."""
    if sys.stdin.isatty():
        raise AmygdalaError("invalid_arg", "mcp talks to an agent, not a terminal; add it to the agent's MCP servers")
    from amygdala_core.agents.mcp_server import serve
    from amygdala_core.config.home import Home

    serve(Home.find(), os.getcwd())
