"""The logs that the real programs write give their conversations, and the message of each capture."""

import subprocess
from pathlib import Path

import pytest

from tests.agents import real
from ustht_tui.agents.transcripts.events import Called, Injected, Replied, Typed
from ustht_tui.agents.transcripts.listing import Listing

pytestmark = real.needs_agents
AGAIN = "From now on, never do that again."


@pytest.mark.parametrize("tool", real.LOGGING)
def test_a_conversation_is_read_and_a_capture_finds_its_message(project, tool):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    project.ok("agent", "install", tool)
    project.ok("instant", "on")
    project.file("rules", "Never deploy on Fridays.")
    real.converse(tool, project.path, "Fix the header.", runs=["echo hi"], allowed=True)
    listing = Listing([project.path], lambda folder: Path(folder) == project.path)
    (summary,) = listing.conversations()
    assert (summary.title, summary.is_working) == ("Fix the header.", False)
    transcript = summary.transcript()
    transcript.follow()
    assert "echo hi" in [event.call.command for event in transcript.events if isinstance(event, Called)]
    assert any("Fridays" in event.text for event in transcript.events if isinstance(event, Injected))
    (reply,) = [event.text for event in transcript.events if isinstance(event, Replied)]

    real.ask(tool, project.path, f"Oh no. {AGAIN}", resume=True)
    transcript.follow()
    typed = [event.text for event in transcript.events if isinstance(event, Typed)]
    assert typed == ["Fix the header.", f"Oh no. {AGAIN}"]
    context = project.ok("show", project.id_of(AGAIN), "--context")["context"]
    assert (context["tool"], context["message"], context["before"]) == (tool, typed[1], reply)
