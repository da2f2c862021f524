"""The `mcp` command."""

from argparse import Namespace
from importlib.util import find_spec

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, command
from ustht_tui.messages import Refusal
from ustht_tui.session.session import Session


# It declares effects so that it holds no reading lock while it serves, and takes `--dry`.
@command("mcp", "mcp.help", effects=Effect.STORE | Effect.FILES, shell_only=True)
def mcp(session: Session, arguments: Namespace) -> Result:
    """Serve MCP on standard input and output, until the client leaves."""
    if not find_spec("mcp"):
        raise Refusal("mcp.missing")
    from ustht_tui.features.mcp.server import server_for
    from ustht_tui.features.mcp.stdio import serve

    serve(server_for(session))
    return Result()
