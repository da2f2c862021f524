"""The real agents, with the test's own home folder and no network. See `make agents`."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest

TOOLS = ("claude", "codex", "gemini", "copilot", "opencode")
LOGGING = TOOLS[:4]  # those whose logs ustht reads
UNASKED = ("claude", "codex", "gemini", "opencode")  # those that run the commands that we teach unasked
PROGRAMS = os.environ.get("USTHT_AGENTS_BIN")
needs_agents = pytest.mark.skipif(
    not PROGRAMS, reason="`make agents` installs the real programs and runs this"
)
# Codex asks about nothing inside its sandbox, and OpenCode about nothing inside the project.
_ALLOWING = {
    "claude": ["--allowedTools=Bash,Write,Edit"],
    "codex": [],
    "gemini": ["--allowed-tools=run_shell_command,write_file,replace,invoke_agent"],
    "copilot": ["--allow-all-tools", "--allow-all-paths"],
    "opencode": [],
}


def _arguments(tool, prompt, resume):
    """The tests, unlike the product, grant the trust that a person would be asked for."""
    if tool == "claude":
        return ["--print", *["--continue"] * resume, "--", prompt]
    if tool == "copilot":
        return [*["--continue"] * resume, f"--prompt={prompt}"]
    if tool == "opencode":
        return ["run", *["--continue"] * resume, "--", prompt]
    if tool == "codex":
        trusting = [
            "--profile",
            "mock",
            "--trust",
            "--dangerously-bypass-hook-trust",
            "--skip-git-repo-check",
        ]
        return ["exec", *trusting, *["resume", "--last"] * resume, "--", prompt]
    return ["--model", "gemini-2.5-pro", *["--resume", "latest"] * resume, f"--prompt={prompt}"]


def _trust_for_copilot(folder):
    """Its flag for that can't be given when resuming. It reads hooks at the top of the repository."""
    tops = [each for each in (folder, *folder.parents) if (each / ".git").exists()]
    config = Path.home() / ".copilot/config.json"
    config.parent.mkdir(exist_ok=True)
    config.write_text(json.dumps({"trustedFolders": [str(each) for each in (folder, *tops[:1])]}))


def _strings(value):
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)
    elif isinstance(value, str):
        yield value


class Exchange(NamedTuple):
    requests: list[str]  # all the text of each request that the model got, in order
    printed: str  # by the agent


def ask(tool, folder, prompt, **options):
    """All the text of the largest request that the model got."""
    return max(converse(tool, folder, prompt, **options).requests, key=len, default="")


def converse(tool, folder, prompt, *, resume=False, runs=(), allowed=False, words=(), variables=()):
    """Run the agent on one prompt. `resume` goes on with the last conversation.

    The model first tries the steps in `runs`. With `allowed`, the agent takes those that it would ask about.
    `words` take the place of the usual command, and `variables` are added to its environment.
    """
    allowing = _ALLOWING[tool] if allowed else []
    words = words or [Path(PROGRAMS, tool), *allowing, *_arguments(tool, prompt, resume)]
    ours = str(Path(sys.executable).parent)  # so that `ustht` is not on the agent's PATH
    path = os.pathsep.join(part for part in os.environ["PATH"].split(os.pathsep) if part != ours)
    if tool == "copilot":
        _trust_for_copilot(folder)
    with tempfile.TemporaryDirectory() as scratch:
        record = Path(scratch, "requests")
        mock = [sys.executable, "-P", Path(__file__).with_name("mock_model.py"), tool, record]
        ran = subprocess.run(
            [
                "unshare",
                "--map-root-user",
                "--net",
                *mock,
                *words,
            ],
            cwd=folder,
            env={
                "HOME": os.environ["HOME"],
                "PATH": path,
                "LANG": "C.UTF-8",
                "TZ": "UTC",
                "TMPDIR": scratch,
                "COPILOT_PKG_CACHE_HOME": str(
                    Path(PROGRAMS).with_name(".cache")
                ),  # it unpacks itself, slowly
                "MOCK_COMMANDS": json.dumps(runs),
                **dict(variables),
            },
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        requests = record.read_text().splitlines() if record.exists() else []
    return Exchange(["\n".join(_strings(json.loads(each))) for each in requests], ran.stdout + ran.stderr)
