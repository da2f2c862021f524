"""`context` against what the real programs send."""

import pytest

from tests.agents.layouts import LAYOUTS, Layout
from tests.agents.real import TOOLS, ask, needs_agents
from tests.project import Project
from ustht_tui.agents.registry import AGENTS
from ustht_tui.features.context.context import Context

pytestmark = needs_agents


def foretold(layout, tool):
    rows = [row for row in Context(Project(layout.start).session()).rows(tool) if row.loaded == "start"]
    names = "<name>{}<" if tool in ("gemini", "copilot", "opencode") else "{}:"
    return "\n".join(
        f"{names.format(row.name)} {row.text.partition(': ')[2]}" if row.name else row.text for row in rows
    )


def sent(layout, tool):
    """Claude Code writes no colon after a name that stands alone."""
    return ask(tool, layout.start, "Hello").replace("\n- brief\n", "\n- brief:\n")


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("build", LAYOUTS)
def test_context_and_the_request_agree_on_every_marker(build, tool, tmp_path, home):
    layout = Layout(tmp_path / "heron", home)
    build(layout)
    if tool == "opencode":  # which of two skills with one name it keeps differs from run to run
        for namesake in list(home.glob(".*/skills/plain*/SKILL.md")):
            namesake.unlink()
    expected, request = foretold(layout, tool), sent(layout, tool)
    wrong = [
        f"{path}: {marker} {'was' if marker in request else 'was not'} sent"
        for marker, path in layout.markers.items()
        if (marker in expected) != (marker in request)
    ]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("tool", [tool for tool in TOOLS if AGENTS[tool].skills.has_switches])
def test_a_skill_that_is_switched_off_is_not_sent(tool, tmp_path, home):
    layout = Layout(tmp_path / "heron", home)
    for name in ("needless", "wanted"):
        layout.skill(f"{'.claude' if tool == 'claude' else '.agents'}/skills/{name}-one")
    Project(layout.top).ok("skills", "set", "needless-one", "--enabled", "off", "--tool", tool)
    request = ask(tool, layout.top, "Hello")
    names = "<name>{}-one" if tool == "gemini" else "- {}-one"
    assert (names.format("needless") in request, names.format("wanted") in request) == (False, True)
