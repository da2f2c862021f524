import json
import os
import subprocess

from mcp import Client, StdioServerParameters

from tests.project import USTHT
from ustht_tui.features.mcp import commands as mcp


async def test_an_agent_can_read_add_and_propose_but_not_decide(project):
    project.file("dev-stack", "Orders are stored in MySQL", "the database password is Tr0ub4dorHorse9")
    server = StdioServerParameters(command=USTHT, args=["mcp"], cwd=project.path, env=dict(os.environ))
    async with Client(server) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return result.is_error, result.content[0].text

        tools = {tool.name for tool in (await client.list_tools()).tools}
        assert tools == {"brief", "recall", "add", "propose", "consult_cards", "list_drafts", "new_draft"}
        failed, brief = await call("brief")
        assert not failed and "MySQL" in brief and "Tr0ub4dor" not in brief
        assert "MySQL" in (await call("recall", text="where do orders go"))[1]
        assert "MySQL" in (await call("add", text="--help: orders are stored in SQLite"))[1]
        old, new = map(project.id_of, ("Orders are stored in MySQL", "--help: orders are stored in SQLite"))
        assert not (await call("propose", verb="supersede", id=old, to=new, reason="-switched"))[0]
        assert not (await call("propose", verb="restate", id=new, to="Orders use SQLite", reason="clearer"))[
            0
        ]
        assert "MySQL" in (await call("brief", path="api/a.py"))[1]
        assert (
            "--keep-lines"
            not in (await call("add", text="a\n  b", keep_lines=True, keywords=["-x", "y z"]))[1]
        )
        assert ["-x", "y z"] in [item["keywords"] for item in project.ok("raw")["items"]]
        assert "a\n  b" in project.inbox()
        failed, said = await call("propose", verb="move", id="ffffffff", to="rules", reason="x")
        assert failed and "ffffffff" in said
        parts = ("title", "description", "trigger", "fix", "reuse", "verify", "expected", "failure_next")
        texts = {part: f"The {part} of a stuck port" for part in parts}
        assert not (await call("new_draft", id="stuck-port", type="engineering", **texts))[0]
        assert "stuck-port" in (await call("list_drafts"))[1]
        assert not (await call("consult_cards", problem="stuck port"))[0]
        project.ok("skill", "off")  # the server holds no lock between calls
    assert project.filed(status="superseded") == [] and len(project.inbox()) == 2


def test_a_client_that_gave_up_waiting_for_discovery_is_served_the_older_protocol(project):
    client = {"name": "impatient", "version": "1"}
    envelope = {"protocolVersion": "2026-07-28", "clientInfo": client, "clientCapabilities": {}}
    newer = {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in envelope.items()}}
    older = {"protocolVersion": "2025-11-25", "clientInfo": client, "capabilities": {}}
    messages = [
        {"id": 0, "method": "server/discover", "params": newer},
        {"id": 1, "method": "initialize", "params": older},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([USTHT, "mcp"], cwd=project.path, text=True, **pipes) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
        replies = [json.loads(server.stdout.readline()) for _ in range(3)]
    assert [reply for reply in replies if "error" in reply] == []
    results = {reply["id"]: reply["result"] for reply in replies}
    assert results[1]["protocolVersion"] == "2025-11-25"
    assert "brief" in [tool["name"] for tool in results[2]["tools"]]
    assert server.returncode == 0


def test_without_the_extra_the_command_names_it(project, monkeypatch):
    monkeypatch.setattr(mcp, "find_spec", lambda name: None)
    assert "'.[mcp]'" in project.json("mcp")["error"]["message"]
