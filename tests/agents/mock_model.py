"""`python mock_model.py TOOL RECORD WORDS…`: run a real agent beside a model that says "ok", or `MOCK_ANSWER`.

First the model takes the steps in `MOCK_COMMANDS`, a JSON list, with the agent's own tools. A step is a shell command,
`["read", PATH]`, `["write", PATH]`, `["edit", PATH, OLD LINE, NEW LINES]`,
`["delegate", PROMPT, ARGUMENTS]`, after which the subagent takes the steps, or
null, at which whoever is asked ends its turn. Gemini CLI also takes `["run", COMMAND, FOLDER]`. Claude Code,
Copilot CLI and OpenCode take `["call", TOOL, ARGUMENTS]`, and `["overflow"]`, which reports a full context.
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
_ANSWER = os.environ.get("MOCK_ANSWER", "ok")
_TEXT = "written"
_delegating = set()  # Codex's threads that have yet to wait for their subagent


def _typed(*events):
    return "".join(
        f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n" for kind, fields in events
    )


def _claude_call(step):
    """The name and the arguments of the tool that takes a step."""
    if isinstance(step, str):
        return "Bash", {"command": step}
    if step[0] == "call":
        return step[1], step[2]
    if step[0] == "delegate":
        return "Agent", {"prompt": step[1], "description": "help", "run_in_background": False, **step[2]}
    if step[0] == "read":
        return "Read", {"file_path": os.path.abspath(step[1])}
    if step[0] == "edit":
        return "Edit", {"file_path": os.path.abspath(step[1]), "old_string": step[2], "new_string": step[3]}
    return "Write", {"file_path": os.path.abspath(step[1]), "content": _TEXT}


def _copilot_call(step):
    if isinstance(step, str):
        return "bash", {"command": step, "description": "run", "initial_wait": 120}
    if step[0] == "delegate":
        naming = {"name": "help", "description": "help", "agent_type": "general-purpose"}
        return "task", {"prompt": step[1], "mode": "sync", **naming, **step[2]}
    if step[0] == "read":
        return "view", {"path": os.path.abspath(step[1])}
    if step[0] == "write":
        return "create", {"path": os.path.abspath(step[1]), "file_text": _TEXT}
    return step[1], step[2]


def _opencode_call(step):
    if isinstance(step, str):
        return "bash", {"command": step, "description": "run"}
    if step[0] == "delegate":
        return "task", {"prompt": step[1], "description": "help", "subagent_type": "general", **step[2]}
    if step[0] == "read":
        return "read", {"filePath": os.path.abspath(step[1])}
    if step[0] == "write":
        return "write", {"filePath": os.path.abspath(step[1]), "content": _TEXT}
    return step[1], step[2]


_ANTHROPIC_CALLS = {"claude": _claude_call, "copilot": _copilot_call, "opencode": _opencode_call}


def _anthropic(tool, step):
    usage = {"input_tokens": 9, "output_tokens": 1}
    if step == ["overflow"]:
        usage["input_tokens"] = 2_000_000
        step = "true"
    opening = {
        "id": _new_id(),
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
        "usage": usage,
    }
    block = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": _ANSWER}
    if step:
        name, arguments = _ANTHROPIC_CALLS[tool](step)
        block = {"type": "tool_use", "id": _new_id(), "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    return _typed(
        ("message_start", {"message": opening}),
        ("content_block_start", {"index": 0, "content_block": block}),
        ("content_block_delta", {"index": 0, "delta": delta}),
        ("content_block_stop", {"index": 0}),
        ("message_delta", {"delta": {"stop_reason": "tool_use" if step else "end_turn"}, "usage": usage}),
        ("message_stop", {}),
    )


def _codex_call(step, thread):
    """Its shell and its patches are functions in its script tool."""
    if isinstance(step, str):
        function, argument = "exec_command", {"cmd": step, "yield_time_ms": 30_000}
    elif step[0] == "delegate":
        _delegating.add(thread)
        return _codex_teamwork("spawn_agent", task_name="help", message=step[1], **step[2])
    elif step[0] == "read":
        return _codex_call(f"sed -n '1,200p' {step[1]}", thread)
    elif step[0] == "edit":
        added = step[3].replace("\n", "\n+")
        function = "apply_patch"
        argument = f"*** Begin Patch\n*** Update File: {step[1]}\n@@\n-{step[2]}\n+{added}\n*** End Patch"
    else:
        function, argument = (
            "apply_patch",
            f"*** Begin Patch\n*** Add File: {step[1]}\n+{_TEXT}\n*** End Patch",
        )
    script = f"const ran = await tools.{function}({json.dumps(argument)}); text(ran)"
    return {"type": "custom_tool_call", "call_id": _new_id(), "name": "exec", "input": script}


def _codex_teamwork(name, **arguments):
    call = {"type": "function_call", "call_id": _new_id(), "namespace": "collaboration", "name": name}
    return {**call, "arguments": json.dumps(arguments)}


def _codex(request):
    item = {
        "id": "m",
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": _ANSWER}],
    }
    thread = request.get("client_metadata", {}).get("thread_id")
    if thread in _delegating:
        _delegating.remove(thread)
        item = _codex_teamwork("wait_agent", timeout_ms=150_000)
    else:
        step = _next_step(request)
        if step:
            item = _codex_call(step, thread)
    return _typed(
        ("response.created", {"response": {"id": "r"}}),
        ("response.output_item.done", {"item": item}),
        ("response.completed", {"response": {"id": "r"}}),
    )


def _gemini_call(step):
    if isinstance(step, str):
        return {"name": "run_shell_command", "args": {"command": step}}
    if step[0] == "run":
        return {"name": "run_shell_command", "args": {"command": step[1], "dir_path": step[2]}}
    if step[0] == "delegate":
        return {"name": "invoke_agent", "args": {"agent_name": "generalist", "prompt": step[1], **step[2]}}
    if step[0] == "read":
        return {"name": "read_file", "args": {"file_path": step[1]}}
    if step[0] == "edit":
        change = {"file_path": step[1], "instruction": "Edit", "old_string": step[2], "new_string": step[3]}
        return {"name": "replace", "args": change}
    return {"name": "write_file", "args": {"file_path": step[1], "content": _TEXT}}


def _gemini(request):
    part = {"text": _ANSWER}
    step = _next_step(request)
    if step:
        part = {"functionCall": _gemini_call(step)}
    elif '"name": "complete_task"' in json.dumps(request.get("tools")):  # a subagent can't just answer
        part = {"functionCall": {"name": "complete_task", "args": {"result": {"response": "ok"}}}}
    candidate = {"finishReason": "STOP", "content": {"role": "model", "parts": [part]}}
    return f"data: {json.dumps({'candidates': [candidate]})}\n\n"


def _new_id():
    return f"call_{uuid.uuid4().hex}"


def _next_step(request):
    """Claude Code and Gemini CLI also ask the model things on the side, without tools."""
    is_main = request.get("tools") or "input" in request
    return _COMMANDS.pop(0) if _COMMANDS and is_main else None


def _reply(tool, endpoint, request):
    if endpoint == "messages":
        return _anthropic(tool, _next_step(request))
    if endpoint == "responses":
        return _codex(request)
    if endpoint.endswith(":streamGenerateContent"):
        return _gemini(request)
    if endpoint.endswith(":generateContent"):  # Gemini CLI asks for its summary this way
        summary = {"role": "model", "parts": [{"text": "<state_snapshot>ok</state_snapshot>"}]}
        return json.dumps({"candidates": [{"finishReason": "STOP", "content": summary}]})
    return None


def _serve(tool, record):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = _reply(tool, self.path.split("?")[0].split("/")[-1], request)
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
            # A busy machine starts a server more slowly than the only prompt would wait for it.
            "MCP_CONNECTION_NONBLOCKING": "false",
            "MCP_CONNECT_TIMEOUT_MS": "120000",
            "MCP_TIMEOUT": "120000",
        }
    if tool == "copilot":
        return {
            "COPILOT_PROVIDER_BASE_URL": url,
            "MOCK_URL": url,  # for a second one that its command starts
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_API_KEY": "mock",
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
        }
    if tool == "opencode":
        provider = {"anthropic": {"options": {"baseURL": f"{url}/v1", "apiKey": "mock"}}}
        config = {"model": "anthropic/claude-sonnet-4-5", "autoupdate": False, "provider": provider}
        return {
            "OPENCODE_CONFIG_CONTENT": json.dumps(config),
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "npm_config_offline": "true",
            "npm_config_fetch_retries": "0",
            "PWD": os.getcwd(),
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
    environment = {**os.environ, **_point_at(tool, _serve(tool, Path(record)))}
    sys.exit(subprocess.call(words, env=environment, stdin=subprocess.DEVNULL))
