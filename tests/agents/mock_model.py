"""`python mock_model.py TOOL RECORD WORDS…`: run a real agent beside a model that only ever says "ok".

It must be started in a network namespace of its own. Each request body is appended to RECORD as one line.
"""

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

_SET_INTERFACE_FLAGS = 0x8914


def _typed(*events):
    return "".join(
        f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n" for kind, fields in events
    )


def _reply(endpoint):
    if endpoint == "messages":
        usage = {"input_tokens": 9, "output_tokens": 1}
        opening = {
            "id": "m",
            "type": "message",
            "role": "assistant",
            "model": "mock",
            "content": [],
            "usage": usage,
        }
        return _typed(
            ("message_start", {"message": opening}),
            ("content_block_start", {"index": 0, "content_block": {"type": "text", "text": ""}}),
            ("content_block_delta", {"index": 0, "delta": {"type": "text_delta", "text": "ok"}}),
            ("content_block_stop", {"index": 0}),
            ("message_delta", {"delta": {"stop_reason": "end_turn"}, "usage": usage}),
            ("message_stop", {}),
        )
    if endpoint == "responses":
        said = {
            "id": "m",
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": "ok"}],
        }
        return _typed(
            ("response.created", {"response": {"id": "r"}}),
            ("response.output_item.done", {"item": said}),
            ("response.completed", {"response": {"id": "r"}}),
        )
    if endpoint.endswith(":streamGenerateContent"):
        candidate = {"finishReason": "STOP", "content": {"role": "model", "parts": [{"text": "ok"}]}}
        return f"data: {json.dumps({'candidates': [candidate]})}\n\n"
    if endpoint.endswith(":generateContent"):  # Gemini CLI asks for its summary this way
        summary = {"role": "model", "parts": [{"text": "<state_snapshot>ok</state_snapshot>"}]}
        return json.dumps({"candidates": [{"finishReason": "STOP", "content": summary}]})
    return None


def _serve(record):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = _reply(self.path.split("?")[0].split("/")[-1])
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
