"""Serving MCP on standard input and output, also to a client that grew tired of waiting for us to start.

A client first asks `server/discover`. If no answer comes in time, it sends the older protocol's `initialize`.
The SDK lets a connection's first request fix the protocol, and would refuse that. So the question is answered
on a connection of its own, and the client's next request decides.
"""

import anyio
from mcp.server import MCPServer
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from mcp.types import JSONRPCRequest


def serve(server: MCPServer) -> None:
    """Serve until the client leaves."""
    anyio.run(_serve, server)


async def _serve(server: MCPServer) -> None:
    core = server._lowlevel_server  # the SDK has no public way to serve on given streams
    options = core.create_initialization_options()
    to_discovery, discovery = anyio.create_memory_object_stream[SessionMessage | Exception]()
    to_main, main = anyio.create_memory_object_stream[SessionMessage | Exception]()
    async with stdio_server() as (incoming, outgoing), anyio.create_task_group() as connections:
        connections.start_soon(core.run, discovery, outgoing.clone(), options)
        connections.start_soon(core.run, main, outgoing, options)
        async with incoming, to_discovery, to_main:
            async for item in incoming:
                if _is_discovery(item):
                    await to_discovery.send(item)
                else:
                    await to_main.send(item)


def _is_discovery(item: SessionMessage | Exception) -> bool:
    if isinstance(item, Exception):
        return False
    return isinstance(item.message, JSONRPCRequest) and item.message.method == "server/discover"
