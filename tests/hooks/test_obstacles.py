"""Whatever keeps the hooks from an agent is named, with the step that mends it."""

import json
import os
from pathlib import Path

import pytest

from tests.git.clones import Clone, start
from tests.hooks.replay import started
from tests.project import USTHT, Project
from ustht_tui.agents.codex.setup import fingerprint, state_key
from ustht_tui.agents.registry import AGENTS
from ustht_tui.features.setup import program
from ustht_tui.features.setup.installed import installed_hooks
from ustht_tui.features.setup.obstacles import obstacles

TOOLS = ("claude", "codex", "gemini")


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def in_the_way(project, tool):
    return [(found.message.code, found.blocks_all) for found in obstacles(project.session(), AGENTS[tool])]


def reported(project):
    """The problems that `status`, `agent status` and the doctor all name."""
    lists = [project.ok("status")["problems"], project.ok("agent", "status")["problems"]]
    lists.append(project.json("doctor")["items"])
    first, *others = ([item["code"] for item in items] for items in lists)
    assert others == [first, first]
    return first


def approvals(project):
    """What Codex writes when the person approves each of our hooks."""
    hooks = installed_hooks(project.path, AGENTS["codex"])
    return "".join(
        f'[hooks.state."{state_key(hook)}"]\ntrusted_hash = "{fingerprint(hook)}"\n' for hook in hooks
    )


@pytest.fixture
def repository(tmp_path):
    clone = start(tmp_path / "heron", "none")
    clone.ok("approve", clone.ok("add", "Prices are in cents")["id"])
    return clone


def working(project, tool, *flags):
    AGENTS[tool].home.mkdir(exist_ok=True)
    project.ok("agent", "install", tool, *flags)
    started(project, tool, project.path.name)
    assert in_the_way(project, tool) == []


def test_a_fresh_clone_has_no_hooks_for_the_agent_that_the_teammate_has(tmp_path, home):
    origin = start(tmp_path / "origin", "approved")
    origin.do("add cents; approve @cents")
    origin.do("agent install claude; agent install codex")
    origin.commit()
    origin.git("clone", "-q", ".", "../clone")
    clone = Clone(tmp_path / "clone")
    assert reported(clone) == []
    (home / ".claude").mkdir()
    assert reported(clone) == ["reach.no_hooks"]
    assert "`ustht setup claude`" in clone.run("status").err


@pytest.mark.parametrize("words", [("uninstall", "claude"), ("install", "claude", "--no-hooks")])
def test_going_without_hooks_on_purpose_is_no_problem(repository, home, words):
    (home / ".claude").mkdir()
    assert reported(repository) == ["reach.no_hooks"]
    repository.ok("agent", *words)
    assert reported(repository) == []
    assert in_the_way(repository, "claude") == [("reach.declined", True)]


def test_a_second_agent_that_was_never_set_up_gets_only_a_hint(repository, home):
    working(repository, "claude")
    (home / ".gemini").mkdir()
    assert repository.findings() == ["reach.unused"]
    assert repository.ok("status")["problems"] == []


@pytest.mark.parametrize(
    ("tool", "name", "content"),
    [
        ("claude", "~/.claude/settings.json", {"disableAllHooks": True}),
        ("claude", ".claude/settings.json", {"disableAllHooks": True}),
        ("claude", ".claude/settings.json", '\ufeff{"disableAllHooks":\r\ntrue}'),
        ("codex", "~/.codex/config.toml", "features.hooks = false"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n"),
        ("gemini", "~/.gemini/settings.json", '// off\n{"hooksConfig": {"enabled": false}}'),
    ],
)
def test_hooks_that_are_switched_off(repository, tool, name, content):
    working(repository, tool)
    path = repository.path / Path(name).expanduser()
    put(path, content)
    assert reported(repository) == ["reach.switched_off"]
    status = repository.ok("agent", "status")
    assert status["problems"][0]["path"] == str(path)
    assert not any(item["told"] for item in status["items"])
    assert "switches off" in repository.run("agent", "install", tool).err


def test_only_the_persons_own_settings_switch_claudes_hooks_on_again(repository, home):
    working(repository, "claude", "--shared")
    put(home / ".claude/settings.json", {"disableAllHooks": True})
    shared = repository.path / ".claude/settings.json"
    put(shared, json.loads(shared.read_text()) | {"disableAllHooks": False})
    assert in_the_way(repository, "claude") == [("reach.switched_off", True)]
    put(repository.path / ".claude/settings.local.json", {"disableAllHooks": False})
    assert in_the_way(repository, "claude") == []


def test_an_administrators_ban_is_not_the_persons_to_lift(repository, tmp_path, monkeypatch):
    working(repository, "claude")
    put(tmp_path / "managed.json", {"allowManagedHooksOnly": True})
    monkeypatch.setattr("ustht_tui.agents.claude.setup.managed_settings", lambda: tmp_path / "managed.json")
    assert reported(repository) == ["reach.forbidden"]


def test_a_hook_that_is_disabled_in_gemini(repository, home):
    working(repository, "gemini")
    command = program.hook_command("gemini", shell="sh or powershell")
    put(home / ".gemini/settings.json", {"hooksConfig": {"disabled": [command]}})
    assert in_the_way(repository, "gemini") == [("reach.disabled", True)]


def test_codex_skips_what_changed_since_it_was_approved(repository, home, monkeypatch):
    working(repository, "codex")
    config = home / ".codex/config.toml"
    put(config, approvals(repository))
    assert in_the_way(repository, "codex") == []
    put(config, approvals(repository).replace("sha256:", "sha256:0", 1))
    assert in_the_way(repository, "codex") == [("reach.unapproved", False)]
    put(config, approvals(repository) + "enabled = false\n")
    assert in_the_way(repository, "codex") == [("reach.disabled", False)]
    monkeypatch.setattr(program, "_words", lambda: [USTHT, "-C", "."])
    put(config, approvals(repository))
    repository.ok("agent", "install", "codex")
    assert in_the_way(repository, "codex") == [("reach.unapproved", True)]


def test_codex_runs_no_hooks_of_an_untrusted_project(repository, home):
    working(repository, "codex")
    put(home / ".codex/config.toml", f'[projects."{repository.path}"]\ntrust_level = "untrusted"\n')
    assert reported(repository) == ["reach.distrusted"]


@pytest.mark.parametrize("gone", ["old env/ustht", "python3.9"])
def test_a_hook_whose_program_went_in_an_upgrade(repository, home, monkeypatch, gone):
    script = home / "old env/ustht"
    put(script, f"#!{home}/python3.9\n")
    put(home / "python3.9", "")
    script.chmod(0o755)
    monkeypatch.setenv("PATH", os.defpath)
    with monkeypatch.context() as before:
        before.setattr(program, "_words", lambda: [str(script)])
        working(repository, "claude")
    (home / gone).unlink()
    assert reported(repository) == ["reach.dead_path"]
    assert str(home / gone) in repository.ok("status")["problems"][0]["message"]
    with monkeypatch.context() as found_by_name:
        found_by_name.setenv("PATH", os.path.dirname(USTHT))
        assert in_the_way(repository, "claude") == [("reach.needs_path", False)]
    repository.ok("agent", "install", "claude")
    assert reported(repository) == []


@pytest.mark.parametrize("tool", TOOLS)
def test_hooks_of_an_older_install_are_brought_up_to_date(repository, tool):
    working(repository, tool)
    hooks = AGENTS[tool].hooks
    entries = [{"hooks": [{"type": "command", "command": program.hook_command(tool)}]}]
    put(
        repository.path / hooks.files[0], {"hooks": {hooks.start_event: entries, hooks.prompt_event: entries}}
    )
    assert in_the_way(repository, tool) == [("reach.outdated", False)]
    assert reported(repository) == ["reach.outdated"]
    repository.ok("agent", "install", tool)
    assert reported(repository) == []


def test_broken_settings_are_not_taken_for_missing_hooks(repository):
    working(repository, "codex")
    put(repository.path / ".codex/hooks.json", '{\n"hooks": {,}}')
    assert reported(repository) == ["reach.broken"]
    assert "line 2" in repository.run("status").err


@pytest.fixture
def worktree(repository):
    repository.commit()
    repository.git("worktree", "add", "../beside")
    return Clone(repository.path.with_name("beside"))


def test_codexs_hooks_for_a_worktree_go_into_the_main_checkout(repository, worktree):
    working(worktree, "codex")
    hooks = repository.path / ".codex/hooks.json"
    (worktree.path / ".codex/hooks.json").write_bytes(hooks.read_bytes())
    hooks.unlink()
    assert reported(worktree) == ["reach.worktree"]
    worktree.ok("agent", "install", "codex")
    assert reported(worktree) == []
    worktree.ok("agent", "uninstall", "codex")
    assert repository.git("status", "--short") == worktree.git("status", "--short") == ""


def test_uninstalling_in_a_worktree_leaves_the_main_checkouts_own_hooks(repository, worktree):
    working(repository, "codex")
    assert reported(worktree) == ["reach.worktree"]
    working(worktree, "codex")
    worktree.ok("agent", "uninstall", "codex")
    assert in_the_way(repository, "codex") == []


def test_codexs_root_markers_decide_what_a_subfolder_gets(repository, home):
    working(repository, "codex")
    put(repository.path / "AGENTS.md", "- Use tabs\n")
    put(repository.path / "web/package.json", {})
    below = Project(repository.path / "web")

    def loaded():
        rows = below.ok("context", "codex")["items"]
        return [Path(row["path"]).name for row in rows if row["loaded"] == "start"]

    assert {"AGENTS.md", ".ustht"} <= set(loaded())
    put(home / ".codex/config.toml", 'project_root_markers = ["package.json"]')
    assert not {"AGENTS.md", ".ustht"} & set(loaded())
    assert in_the_way(below, "codex") == [("reach.subfolder", True)]


def test_every_hook_of_geminis_keeps_the_shell_quiet(repository):
    working(repository, "gemini")
    assert {hook.keys["env"]["SHLVL"] for hook in installed_hooks(repository.path, AGENTS["gemini"])} == {"1"}


def test_geminis_home_moves_with_its_variable(repository, tmp_path, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path))
    working(repository, "gemini")
    put(tmp_path / ".gemini/settings.json", {"hooksConfig": {"enabled": False}})
    assert reported(repository) == ["reach.switched_off"]


async def test_the_header_names_the_agent_that_is_not_told_and_its_list_the_step(repository, home):
    working(repository, "claude")
    put(home / ".claude/settings.json", {"disableAllHooks": True})
    async with repository.open() as app:
        await app.sees("W Claude Code not told")
        await app.press("W")
        await app.sees("`disableAllHooks` switches off")
        (home / ".claude/settings.json").unlink()
        await app.press("W")
        await app.until(lambda: "not told" not in app.screen)
