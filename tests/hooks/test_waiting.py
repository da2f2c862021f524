"""The person sees one short line in the agent's screen when something is captured or comes to wait."""

import pytest

from tests.hooks.replay import TELLING, started
from tests.hooks.test_light import warm
from ustht_tui.config.settings import user_config


@pytest.fixture(autouse=True)
def rules(project):
    project.file("rules", "Serve on port 3000")
    project.ok("instant", "on")


@pytest.mark.parametrize("tool", [*TELLING, "cursor"])
def test_a_capture_is_shown_once(project, tool):
    agent = started(project, tool)
    agent.hears("From now on, never use inline styles.")
    assert agent.shown == "ustht captured 1 decision. To review: 1 thought."
    agent.hears("ok")
    assert agent.shown == ""


def test_what_waits_is_shown_once_in_each_conversation_and_in_the_persons_language(project):
    project.ok("add", "Use tabs")
    user_config().parent.mkdir(parents=True, exist_ok=True)
    user_config().write_text('language = "zh"\n')
    for conversation in ("one", "two"):
        agent = started(project, conversation=conversation)
        assert agent.hears("ok") == "" and agent.shown == "ustht 中待审：1 条想法。"
        agent.runs("make")
        assert agent.shown == ""


@pytest.mark.parametrize("tool", TELLING)
def test_the_agents_own_doings_are_shown_at_its_next_call(project, tool):
    agent = warm(started(project, tool))

    def shown_next():
        agent.runs("make")
        shown = agent.shown
        assert warm(agent).runs("make") == agent.shown == ""
        return shown

    new = project.ok("add", "Serve on port 4000 with ghp_" + "a1B2c3D4e5F6" * 3)["id"]
    assert shown_next() == "To review in ustht: 1 thought."
    project.ok("propose", "supersede", project.id_of("Serve on port 3000"), new, "--reason", "moved")
    assert shown_next() == "To review in ustht: 1 thought, 1 proposal."
    project.file_unreviewed("rules", "Skip the tests")
    assert shown_next() == "To review in ustht: 1 thought, 1 change to rules, 1 proposal."
    project.ok("ignore", new)
    assert shown_next() == ""
    project.ok("add", "Use tabs")
    assert shown_next() == "To review in ustht: 1 thought, 1 change to rules."


def test_a_subagent_leaves_the_line_to_its_parent(project):
    parent = started(project)
    subagent = parent.delegates()
    project.ok("add", "Use tabs")
    subagent.runs("make")
    parent.runs("make")
    assert (subagent.shown, parent.shown) == ("", "To review in ustht: 1 thought.")
