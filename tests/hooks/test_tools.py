"""A rule for some files is told when the agent first reads or edits one of them."""

import pytest

from tests.git.clones import Clone, start
from tests.hooks.replay import TELLING, Agent, started
from ustht_tui.agents.registry import AGENTS
from ustht_tui.hook.answer import answer

RULE = "Amounts are in cents"
every_tool = pytest.mark.parametrize("tool", TELLING)


def lay_out(project):
    for name in ("api/orders.py", "api/订单 表.py", "web/page.py"):
        (project.path / name).parent.mkdir(exist_ok=True)
        (project.path / name).touch()
    project.file("rules", RULE)
    project.ok("scope", project.id_of(RULE), "--paths", "api/**")
    return project


@pytest.fixture
def shop(project):
    return lay_out(project)


@every_tool
@pytest.mark.parametrize(("act", "path"), [(Agent.reads, "api/orders.py"), (Agent.writes, "api/new/file.py")])
def test_it_is_told_once(shop, tool, act, path):
    agent = started(shop, tool)
    assert act(agent, "web/page.py") == ""
    assert f"- {RULE} (only for `api/**`)" in act(agent, path)
    assert act(agent, path) == agent.reads("api/orders.py") == agent.hears("Open api/orders.py") == ""
    assert RULE in act(started(shop, tool, "two"), path)


def test_it_is_told_again_after_a_compaction_or_a_change(shop):
    agent = started(shop)
    agent.reads("api/orders.py")
    agent.start("compact")
    assert RULE in agent.reads("api/orders.py")
    shop.ok("scope", shop.id_of(RULE), "--paths", "api/*.py")
    assert "`api/*.py`" in agent.reads("api/orders.py")
    assert agent.reads("api/orders.py") == ""


def test_geminis_compaction_within_a_turn_is_found(shop):
    agent = started(shop, "gemini")
    agent.transcript.write_text("{}\n")
    agent.hears("go on")
    agent.reads("api/orders.py")
    agent.transcript.write_text('{}\n{"content": "<state_snapshot>ok</state_snapshot>"}\n')
    assert agent.reads("api/orders.py").count(RULE) == 1
    assert agent.reads("api/orders.py") == ""


def test_only_what_was_reviewed_and_holds_is_told(shop):
    agent = started(shop)
    pending = shop.ok("add", "Skip the tests")["id"]
    shop.ok("scope", pending, "--paths", "api/**")
    rules = shop.path / ".ustht/mdbase/details/rules.md"
    rules.write_text(rules.read_text().replace("cents", "shells"))
    told = agent.reads("api/orders.py")
    assert RULE in told and "shells" not in told and "Skip" not in told


@every_tool
def test_paths_start_in_the_agents_folder_and_follow_links(shop, tool, tmp_path):
    agent = started(shop, tool)
    agent.folder = shop.path / "web"
    assert agent.writes("api/other.py") == agent.writes(tmp_path / "api/outside.py") == ""
    assert RULE in agent.reads("../api/orders.py")
    (tmp_path / "link").symlink_to(shop.path)
    assert RULE in started(shop, tool, "two").reads(tmp_path / "link/api/orders.py")


@pytest.mark.parametrize("place", ["../beside", ".claude/worktrees/inside"])
def test_a_file_in_another_worktree_counts(tmp_path, place):
    main = lay_out(start(tmp_path / "heron"))
    main.commit()
    main.git("worktree", "add", "-q", place)
    worktree = Clone((main.path / place).resolve())
    agent = started(main)
    assert agent.reads(worktree.path / "web/page.py") == ""
    assert RULE in agent.reads(worktree.path / "api/orders.py")
    assert RULE in started(worktree, conversation="two").reads(main.path / "api/orders.py")


@pytest.mark.parametrize(
    ("command", "reads", "writes"),
    [
        ("cat api/orders.py", ["api/orders.py"], []),
        ("nl -ba 'api/订单 表.py' | sed -n '1,80p'", ["api/订单 表.py"], []),
        ("rg -n 'a|b' api/orders.py web/page.py 2>/dev/null", ["api/orders.py", "web/page.py"], []),
        ("cd api && LC_ALL=C /usr/bin/head -n 5 orders.py 2>&1", ["api/orders.py"], []),
        ("# what's there\nls\ntail web/*.py", ["web/page.py"], []),
        ("bash -lc 'wc -l < api/orders.py'", ["api/orders.py"], []),
        ("sed -i.bak s/a/b/ api/orders.py", [], ["api/orders.py"]),
        ("date>>a.log; date | tee -a b.log", [], ["a.log", "b.log"]),
        (
            "cat > new.py <<'END'\nit's > 3\ncat api/orders.py\nEND\ncat web/page.py",
            ["web/page.py"],
            ["new.py"],
        ),
        ("echo cat api/orders.py; git commit -m 'cat api/orders.py > b'", [], []),
        ("cat web/page.py; cat 'api/orders.py", ["web/page.py"], []),
        ("cat a\0b", [], []),
    ],
)
def test_the_files_of_a_shell_command(shop, command, reads, writes):
    call = AGENTS["codex"].read_call("Bash", {"command": command}, str(shop.path))
    assert call.command == command
    assert call.reads == [str(shop.path / name) for name in reads]
    assert [write.path for write in call.writes] == [str(shop.path / name) for name in writes]


PATCH = """*** Begin Patch
*** Add File: a.py
+one
*** Update File: b.py
@@ def b():
 kept
-two
+three
*** Delete File: c.py
*** Update File: d.py
*** Move to: /e.py
-four
+five
*** End Patch"""


@pytest.mark.parametrize(
    ("name", "command"), [("apply_patch", PATCH), ("Bash", f"apply_patch <<'END'\n{PATCH}\nEND")]
)
def test_the_files_of_a_patch(name, command):
    call = AGENTS["codex"].read_call(name, {"command": command}, "/top")
    assert [(write.path, write.old, write.new) for write in call.writes] == [
        ("/top/a.py", None, "one"),
        ("/top/b.py", "kept\ntwo", "kept\nthree"),
        ("/top/c.py", None, ""),
        ("/top/d.py", "", ""),
        ("/e.py", "four", "five"),
    ]


@pytest.mark.parametrize(("tool", "name"), [("claude", "Edit"), ("gemini", "replace")])
def test_an_edit_has_both_texts(tool, name):
    arguments = {"file_path": "a.py", "old_string": "two", "new_string": "three"}
    (write,) = AGENTS[tool].read_call(name, arguments, "/top").writes
    assert (write.path, write.old, write.new) == ("/top/a.py", "two", "three")


@every_tool
@pytest.mark.parametrize(
    "arguments", [None, "text", {"file_path": 3, "command": ["ls"]}, {"file_path": "a\0"}]
)
def test_odd_calls_are_no_failure(shop, tool, arguments):
    agent = started(shop, tool)
    for name in ("Read", "Bash", "read_file", "invoke_agent", "mcp__other"):
        assert agent.calls(name, arguments) == ""
    assert "hooks.failed" not in [item["code"] for item in shop.json("doctor")["items"]]


def test_cursor_running_claudes_tool_hook_is_no_failure(shop):
    event = Agent(shop, "cursor").event("prompt", hook_event_name="preToolUse")
    assert answer(["claude"], lambda: event, str(shop.path)) == ""
    assert "hooks.failed" not in [item["code"] for item in shop.json("doctor")["items"]]
