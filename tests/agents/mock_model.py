"""`python mock_model.py TOOL RECORD WORDS…`: run a real agent beside a model that says "ok".

First the model runs the shell commands in `MOCK_COMMANDS`, a JSON list, with the agent's own tool.
It must be started in a network namespace of its own. Each request body is appended to RECORD as one line.
"""

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

_SET_INTERFACE_FLAGS = 0x8914
_COMMANDS = json.loads(os.environ.get("MOCK_COMMANDS", "[]"))


def _typed(*events):
    return "".join(
        f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n" for kind, fields in events
    )


def _claude(command):
    usage = {"input_tokens": 9, "output_tokens": 1}
    opening = {
        "id": _new_id(),
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
        "usage": usage,
    }
    block = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "ok"}
    if command:
        block = {"type": "tool_use", "id": _new_id(), "name": "Bash", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"command": command})}
    return _typed(
        ("message_start", {"message": opening}),
        ("content_block_start", {"index": 0, "content_block": block}),
        ("content_block_delta", {"index": 0, "delta": delta}),
        ("content_block_stop", {"index": 0}),
        ("message_delta", {"delta": {"stop_reason": "tool_use" if command else "end_turn"}, "usage": usage}),
        ("message_stop", {}),
    )


def _codex(command):
    item = {
        "id": "m",
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": "ok"}],
    }
    if command:  # its shell is a function in its script tool
        arguments = json.dumps({"cmd": command, "yield_time_ms": 30_000})
        script = f"const ran = await tools.exec_command({arguments}); text(ran)"
        item = {"type": "custom_tool_call", "call_id": _new_id(), "name": "exec", "input": script}
    return _typed(
        ("response.created", {"response": {"id": "r"}}),
        ("response.output_item.done", {"item": item}),
        ("response.completed", {"response": {"id": "r"}}),
    )


def _gemini(command):
    part = {"text": "ok"}
    if command:
        part = {"functionCall": {"name": "run_shell_command", "args": {"command": command}}}
    candidate = {"finishReason": "STOP", "content": {"role": "model", "parts": [part]}}
    return f"data: {json.dumps({'candidates': [candidate]})}\n\n"


def _new_id():
    return f"call_{uuid.uuid4().hex}"


def _next_command(request):
    """Claude Code and Gemini CLI also ask the model things on the side, without tools."""
    is_main = request.get("tools") or "input" in request
    return _COMMANDS.pop(0) if _COMMANDS and is_main else None


def _reply(endpoint, request):
    if endpoint == "messages":
        return _claude(_next_command(request))
    if endpoint == "responses":
        return _codex(_next_command(request))
    if endpoint.endswith(":streamGenerateContent"):
        return _gemini(_next_command(request))
    if endpoint.endswith(":generateContent"):  # Gemini CLI asks for its summary this way
        summary = {"role": "model", "parts": [{"text": "<state_snapshot>ok</state_snapshot>"}]}
        return json.dumps({"candidates": [{"finishReason": "STOP", "content": summary}]})
    return None


def _serve(record):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = _reply(self.path.split("?")[0].split("/")[-1], request)
            if reply:
                with record.open("a") as file:
                    file.write(json.dumps(request) + "\n")
            self.send_response(200 if reply else 404)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.wfile.write((reply or "").encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def _point_at(tool, url):
    """The environment that sends the tool to the mock, once its settings in the scratch home agree."""
    if tool == "claude":
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "mock",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
    folder = Path.home() / f".{tool}"
    folder.mkdir(exist_ok=True)
    if tool == "codex":
        provider = f'name = "mock"\nbase_url = "{url}/v1"\nenv_key = "MOCK_KEY"\nwire_api = "responses"\n'
        quiet = "check_for_update_on_startup = false\nfeatures.plugins = false\nanalytics.enabled = false\n"
        quiet += "sandbox_workspace_write.exclude_slash_tmp = true\n"  # a real home folder isn't in /tmp
        (folder / "mock.config.toml").write_text(
            f'model_provider = "mock"\n{quiet}[model_providers.mock]\n{provider}'
        )
        return {"MOCK_KEY": "mock"}
    path = folder / "settings.json"
    settings = json.loads(path.read_text()) if path.exists() else {}
    settings.update(
        security={"auth": {"selectedType": "gemini-api-key"}}, privacy={"usageStatisticsEnabled": False}
    )
    path.write_text(json.dumps(settings))
    return {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "mock", "GEMINI_CLI_TRUST_WORKSPACE": "true"}


if __name__ == "__main__":
    tool, record, *words = sys.argv[1:]
    assert len(socket.if_nameindex()) == 1, "there is a network beyond loopback"
    with socket.socket() as control:
        fcntl.ioctl(control, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", 1))
    environment = {**os.environ, **_point_at(tool, _serve(Path(record)))}
    sys.exit(subprocess.call(words, env=environment, stdin=subprocess.DEVNULL))
