"""The Agents pane follows the real programs."""

import asyncio
import subprocess

import pytest

from tests.agents import real
from tests.hooks.replay import subagents
from ustht_tui.agents.registry import AGENTS
from ustht_tui.features.conversations.log import HookLog

pytestmark = real.needs_agents
RULE = "From now on, never use inline styles."


@pytest.mark.parametrize("tool", real.LOGGING)
async def test_a_run_with_an_edit_and_a_subagent(project, tool):
    subprocess.run(["git", "init", "--quiet", "--initial-branch=checkout"], cwd=project.path, check=True)
    project.ok("agent", "install", tool, "--instant")
    project.file("rules", "Prices include tax")
    instructions = AGENTS[tool].instruction_files[0]
    steps = [["write", instructions], ["delegate", "Look around", {}], None]
    async with project.open() as app:
        await app.press("5")
        run = asyncio.create_task(
            asyncio.to_thread(
                real.converse, tool, project.path, f"Fix the header. {RULE}", runs=steps, allowed=True
            )
        )
        await app.sees("1 working")
        await run
        await app.until(lambda: "W 1 agent" not in app.screen)  # the subagent's row says "ended" sooner
        await app.sees("ended")
        for shown in (
            f"{AGENTS[tool].title} Fix the header.",
            "checkout",
            "└ ○",
            f"✓ {RULE}",
            "Told the brief",
        ):
            await app.sees(shown)
        await app.sees(f"Edit to {instructions}")
        assert app.screen.count("└ ○") == 1
    log = HookLog(project.session().state)
    (conversation,) = log.conversations()
    assert conversation.state == "ended" and conversation.process
    assert len(subagents(project)) == 1
