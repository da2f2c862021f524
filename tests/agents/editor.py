"""`python editor.py GEMINI MESSAGE…`: send messages to Gemini CLI as an editor does, by the Agent Client Protocol."""

import json
import os
import subprocess
import sys


def request(agent, method, **params):
    """Send a request, and wait for its result."""
    print(json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}), file=agent.stdin)
    agent.stdin.flush()
    for line in agent.stdout:
        reply = json.loads(line)
        if reply.get("id") == method:
            return reply["result"]
    raise EOFError(method)


if __name__ == "__main__":
    program, *messages = sys.argv[1:]
    command = [program, "--acp", "--model", "gemini-2.5-pro"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as gemini:
        request(gemini, "initialize", protocolVersion=1, clientCapabilities={})
        session = request(gemini, "session/new", cwd=os.getcwd(), mcpServers=[])["sessionId"]
        for message in messages:
            request(gemini, "session/prompt", sessionId=session, prompt=[{"type": "text", "text": message}])
        gemini.terminate()
