"""`why` against what the real programs send, rule by rule."""

import subprocess

import pytest

from tests.agents.real import TOOLS, ask, needs_agents
from ustht_tui.agents.registry import AGENTS
from ustht_tui.config.settings import user_config

pytestmark = [needs_agents, pytest.mark.parametrize("tool", TOOLS)]
OWN_FILE = {tool: AGENTS[tool].instruction_files[0] for tool in TOOLS} | {"copilot": "AGENTS.md"}


@pytest.fixture
def repository(project):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    return project


def rules(name, count):
    english = [f"Service {name}-{number:03} must answer on a port of its own" for number in range(count // 2)]
    return english + [f"服务 {name}-{number:03} 的金额必须以分为单位" for number in range(count // 2)]


def import_rules(project, file, texts):
    (project.path / file).write_text("# Rules\n\n" + "".join(f"- {text}\n" for text in texts))
    project.ok("import", project.path / file)


def agreed_deliveries(project, tool):
    """The kinds of delivery that `why` foretold, once the request has borne out each rule's."""
    items = project.ok("why", "--tool", tool)["items"]
    assert len(items) == len(project.filed())
    request = ask(tool, project.path, "Hello")
    wrong = [
        f"{item['delivery']}, and sent {request.count(item['text'])} times: {item['text']}"
        for item in items
        if request.count(item["text"]) != (item["delivery"] in ("start", "file"))
    ]
    assert not wrong, "\n".join(wrong)
    return {item["delivery"] for item in items}


def test_a_store_over_the_budget_with_imported_rules(repository, tool):
    repository.ok("agent", "install", tool)
    import_rules(repository, OWN_FILE[tool], rules("own", 20))
    import_rules(repository, "CONTRIBUTING.md", rules("docs", 300))
    repository.file("rules", *rules("said", 700))
    assert agreed_deliveries(repository, tool) == {"start", "file", "on-demand"}


def test_a_kept_brief_that_holds_only_some(repository, tool):
    user_config().parent.mkdir(parents=True, exist_ok=True)
    user_config().write_text("[brief]\ncharacters = 2000\n")
    repository.ok("agent", "install", tool)
    repository.file("rules", *rules("said", 200))
    repository.ok("brief", "--write", OWN_FILE[tool], "--keep", "--budget", "500")
    assert agreed_deliveries(repository, tool) == {"start", "file", "on-demand"}


def test_a_long_kept_brief_without_hooks(repository, tool):
    repository.file("rules", *rules("said", 800))
    repository.ok("brief", "--write", OWN_FILE[tool], "--keep")
    cut_off = {"never"} if tool == "codex" else set()
    assert agreed_deliveries(repository, tool) == {"file", *cut_off}


def test_without_hooks_only_the_agents_own_file_arrives(repository, tool):
    import_rules(repository, OWN_FILE[tool], rules("own", 10))
    repository.file("rules", *rules("said", 10))
    assert agreed_deliveries(repository, tool) == {"file", "never"}
