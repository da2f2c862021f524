import json
import subprocess
import tomllib

import pytest

from tests.hooks.replay import Agent, started
from tests.project import Project
from ustht_tui.agents.adapter import Handler
from ustht_tui.agents.registry import AGENTS
from ustht_tui.config.places import project_state
from ustht_tui.config.settings import Settings
from ustht_tui.features.setup import program

FILES = {
    "claude": ".claude/settings.local.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
}
THEIRS = """{
\t"theme": "深色",
\t"version": 1,
\t"hooks": {"SessionStart": [{"hooks": [{"command": "ustht hook claude"}]}]}
}
"""


def put(project, name, text, encoding="utf-8"):
    path = project.path / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def files(project):
    return {path for path in project.path.rglob("*") if path.is_file() and ".ustht" not in path.parts}


def handler_count(project, tool):
    return len(AGENTS[tool].hooks.handlers(Settings(project.path)))


def installed_command(project, tool):
    group = next(iter(json.loads((project.path / FILES[tool]).read_text())["hooks"].values()))[0]
    return group.get("command") or group["hooks"][0]["command"]


@pytest.mark.parametrize("tool", FILES)
def test_installing_shows_what_it_writes_once_and_uninstalling_leaves_nothing(project, tool):
    out = project.run("agent", "install", tool, "--mcp").out
    assert f"+++ {FILES[tool]}" in out and f"hook {tool}" in out and "trust" in out
    assert not any("trust" in path.read_text().lower() for path in files(project))
    assert not project.ok("agent", "install", tool, "--mcp")["changed"]
    assert [(i["tool"], i["mcp"]) for i in project.ok("agent", "status")["items"] if i["hooks"]] == [
        (tool, True)
    ]
    project.ok("agent", "uninstall", tool)
    assert files(project) == set()


@pytest.mark.parametrize("tool", FILES)
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (THEIRS, "utf-8"),
        (THEIRS.replace("\n", "\r\n"), "utf-8-sig"),
        ('{"a":1,"version":1}', "utf-8"),
        (THEIRS, "utf-16"),
    ],
)
def test_other_settings_and_hooks_keep_their_bytes(project, tool, text, encoding):
    path = put(project, FILES[tool], text, encoding)
    project.ok("agent", "install", tool)
    assert (
        path.read_text(encoding).count("|| true") == handler_count(project, tool)
        and json.loads(path.read_text(encoding))["version"] == 1
    )
    project.ok("agent", "uninstall", tool)
    assert path.read_bytes() == text.encode(encoding)


@pytest.mark.parametrize(
    ("tool", "name", "text"),
    [
        ("claude", FILES["claude"], '{\n  "hooks": {\n    "SessionStart": []\n  }\n}\n'),
        ("claude", FILES["claude"], '{"hooks": {"Stop": [], "UserPromptSubmit": [{"hooks": []}]}}'),
        ("claude", FILES["claude"], '{"a": 1, "hooks": {}}\n'),
        ("claude", ".mcp.json", '{"mcpServers": {}}\n'),
        ("claude", ".claude/.gitignore", ""),
        ("codex", FILES["codex"], "{}\n"),
        ("codex", FILES["codex"], ""),
        ("codex", ".codex/config.toml", ""),
        ("codex", ".codex/config.toml", "[mcp_servers]\n"),
        ("codex", ".codex/config.toml", 'model = "x"\n\n\n'),
        ("gemini", FILES["gemini"], '{"mcpServers": {}, "hooks": {"BeforeAgent": []}}'),
        ("cursor", FILES["cursor"], '{"version": 1}\n'),
        ("cursor", FILES["cursor"], '{"a": 1}\n'),
        ("cursor", FILES["cursor"], '{"version": 1, "hooks": {"sessionStart": []}}\n'),
    ],
)
def test_uninstalling_leaves_what_the_person_had_however_empty(project, tool, name, text):
    path = put(project, name, text)
    project.ok("agent", "install", tool)
    project.ok("agent", "install", tool, "--mcp")
    project.ok("agent", "uninstall", tool)
    assert files(project) == {path} and path.read_text() == text


def test_an_earlier_installs_note_does_not_outlive_its_file(project):
    path = put(project, FILES["codex"], "{}\n")
    project.ok("agent", "install", "codex")
    path.unlink()
    project.ok("agent", "install", "codex")
    project.ok("agent", "uninstall", "codex")
    assert files(project) == set()


@pytest.mark.parametrize("tool", FILES)
def test_a_teammate_without_the_note_can_uninstall(project, tool):
    project.ok("agent", "install", tool, "--mcp")
    (project_state(project.path) / "before-install.json").unlink()
    project.ok("agent", "uninstall", tool)
    assert files(project) == set()


@pytest.mark.parametrize(
    "text",
    [
        '// mine\n{\n  // why\n  "url": "https://a.example/*", // last\n  "b": 1 /* end */\n}\n',
        "{\n  // empty\n}\n",
    ],
)
def test_geminis_comments_stay(project, text):
    path = put(project, FILES["gemini"], text)
    comments = [word for word in ("// mine", "// why", "// last", "/* end */", "// empty") if word in text]
    for verb, hooks in (("install", True), ("uninstall", False)):
        project.ok("agent", verb, "gemini")
        assert [path.read_text().count(comment) for comment in comments] == [1] * len(comments)
        assert any(item["hooks"] for item in project.ok("agent", "status")["items"]) == hooks


def test_codexs_config_keeps_its_comments_and_servers(project):
    path = put(
        project, ".codex/config.toml", text := '# mine\nmodel = "x"\n\n[mcp_servers.docs]\ncommand = "docs"\n'
    )
    project.ok("agent", "install", "codex", "--mcp")
    assert tomllib.loads(path.read_text())["mcp_servers"].keys() == {"docs", "ustht"}
    project.ok("agent", "uninstall", "codex")
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("text", "line"),
    [('{\n"a": 1\n"b": 2}', 3), ("[]", 1), ('{\n\n"hooks": []}', 3), ('{"hooks":\n{"SessionStart": 1}}', 2)],
)
def test_broken_settings_are_refused_with_their_line(project, text, line):
    path = put(project, FILES["claude"], text)
    assert f"settings.local.json:{line} " in project.json("agent", "install", "claude")["error"]["message"]
    assert files(project) == {path} and path.read_text() == text


def test_hooks_go_where_the_flags_say(project):
    project.ok("agent", "install", "claude", "--no-hooks")
    assert {path.name for path in files(project)} == {"SKILL.md"}
    project.ok("agent", "install", "claude", "--shared")
    assert {path.name for path in files(project)} == {"SKILL.md", "settings.json"}
    project.ok("undo")
    assert {path.name for path in files(project)} == {"SKILL.md"}


@pytest.mark.parametrize("tool", FILES)
def test_the_hook_needs_no_path_and_harms_no_teammate(project, tool, monkeypatch, home):
    def run():
        command, event = installed_command(project, tool), Agent(project, tool).event("start")
        environment = {"PATH": str(home), "HOME": str(home)}
        return subprocess.run(command, shell=True, input=event, env=environment, capture_output=True)

    project.ok("agent", "install", tool)
    assert b"[ustht]" in run().stdout
    monkeypatch.setattr(program, "_words", lambda: [str(home / "it's gone/ustht")])
    project.ok("agent", "install", tool)
    assert str(home) not in installed_command(project, tool)
    assert (project.path / FILES[tool]).read_text().count("|| true") == handler_count(project, tool)
    assert (run().returncode, run().stdout, run().stderr) == (0, b"", b"")


def test_status_and_the_doctor_tell_hooks_that_never_ran(project, home):
    def codes():
        return [item["code"] for item in project.json("doctor")["items"] if item["code"].startswith("hooks.")]

    project.ok("agent", "install", "codex")
    assert codes() == []  # as for a teammate without Codex
    (home / ".codex").mkdir()
    assert codes() == ["hooks.never_ran"] and project.ok("agent", "status")["items"][1]["last_seen"] is None
    started(project, "codex")
    assert codes() == [] and project.ok("agent", "status")["items"][1]["last_seen"]


def test_a_skill_that_is_anothers_through_a_link_is_not_removed(project):
    project.ok("agent", "install", "codex")
    (project.path / ".claude").mkdir()
    (project.path / ".claude/skills").symlink_to("../.agents/skills")
    error = project.json("agent", "uninstall", "claude")["error"]
    assert error["code"] == "agent.shared_by_link" and ".claude/skills" in error["message"]
    assert (project.path / ".agents/skills/ustht/SKILL.md").exists()


def test_a_project_whose_hooks_came_before_its_store_is_listed(bare, home):
    bare.ok("agent", "install", "codex")
    bare.ok("init")
    assert [item["path"] for item in Project(home).ok("projects")["items"]] == [str(bare.path)]


def test_installing_again_adds_changes_and_drops_our_hooks_and_no_others(project, monkeypatch):
    def install(*handlers):
        monkeypatch.setattr(AGENTS["codex"].hooks, "handlers", lambda settings: list(handlers))
        project.ok("agent", "install", "codex")
        return json.loads(path.read_text())["hooks"]

    text = '{"hooks": {"Stop": [], "SessionStart": [{"hooks": [{"command": "date"}]}]}}'
    path = put(project, FILES["codex"], text)
    install(Handler("SessionStart", keys={"limit": 1}), Handler("Old"), Handler("Tool", matcher="Read"))
    hooks = install(
        Handler("SessionStart", keys={"limit": 2}),
        Handler("SessionStart", arguments=("--part", "2")),
        Handler("Tool", matcher="Read|Edit"),
        Handler("Stop"),
    )
    theirs, first, second = (group["hooks"][0] for group in hooks["SessionStart"])
    assert theirs == {"command": "date"} and first["limit"] == 2
    assert second["command"].count(" hook codex --part 2 ") == 2
    assert [group["matcher"] for group in hooks["Tool"]] == ["Read|Edit"]
    assert hooks.keys() == {"SessionStart", "Tool", "Stop"}
    project.ok("agent", "uninstall", "codex")
    assert path.read_text() == text
