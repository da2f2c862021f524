import os

import pytest
from skills_ref import read_properties, validate

LINT = "data/skills/lint/SKILL.md"


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("description", [None, "Use when: it's #1 --- or [not]", "发布时使用：先测试", "no"])
def test_a_new_skill_passes_the_reference_validator(tree, description, language):
    tree.write(".ustht/config.toml", f'language = "{language}"\n')
    assert (
        tree.run("skills", "new", "ship-it", *(["--description", description] if description else [])).status
        == 0
    )
    folder = tree.path / ".claude/skills/ship-it"
    assert validate(folder) == []
    if description:
        assert read_properties(folder).description == description
    else:
        assert tree.problems() == {}


@pytest.mark.parametrize(
    ("kind", "tool", "path"),
    [
        ("skills", "claude", ".claude/skills/tidy/SKILL.md"),
        ("skills", "codex", ".agents/skills/tidy/SKILL.md"),
        ("skills", "cursor", ".cursor/skills/tidy/SKILL.md"),
        ("skills", "determinflow", "data/skills/tidy/SKILL.md"),
        ("rules", "claude", ".claude/rules/tidy.md"),
        ("rules", "codex", "AGENTS.md"),
        ("rules", "cursor", ".cursor/rules/tidy.mdc"),
        ("rules", "determinflow", "data/rules/tidy/RULE.md"),
    ],
)
def test_new_writes_the_tools_own_format_and_can_be_undone(flow, kind, tool, path):
    before = flow.contents()
    made = flow.ok(kind, "new", "tidy", "--tool", tool, "--text", "Leave it tidy.")
    assert made["path"] == str(flow.path / path)
    shown = flow.ok(kind, "show", made["id"])
    assert (shown["tool"], shown["problems"]) == (tool, [])
    assert "Leave it tidy." in shown["body"] and shown["tokens"] > 0
    flow.ok("undo")
    assert flow.contents() == before


def test_new_follows_the_tool_in_use_and_names_the_right_twin(tree):
    tree.skill(".cursor/skills/lint")
    assert tree.ok("skills", "new", "ship")["tool"] == "cursor"
    tree.ok("skills", "new", "ship", "--tool", "claude")
    made = tree.ok("skills", "new", "ship", "--tool", "codex")
    assert tree.ok("skills", "show", made["id"])["path"] == made["path"]
    assert tree.ok("skills", "new", "ship", "--root", "shared")["path"] == str(
        tree.path / "shared/ship/SKILL.md"
    )


def test_a_codex_rule_is_added_to_agents_md(tree):
    tree.write("AGENTS.md", "# Notes\r\n\r\nRun make.")
    tree.ok("rules", "new", "no-force", "--tool", "codex", "--text", "Never force push.")
    assert tree.read("AGENTS.md").startswith(
        "# Notes\r\n\r\nRun make.\r\n\r\n## No force\r\n\r\nNever force push."
    )


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["new", "../up"], "refused_name"),
        (["new", "Two--Words"], "refused_name"),
        (["new", "invoice"], "taken"),
        (["new", "long", "--tool", "claude", "--description", "x" * 1025], "would_break"),
        (["edit", "lint", "--description", " "], "would_break"),
        (["edit", "lint", "--text", "x" * 100_001], "would_break"),
        (["patch", "lint", "description:", "about:"], "would_break"),
        (["patch", "lint", "name: lint", "name: other"], "name_is_id"),
        (["patch", "lint", "", "x"], "empty_match"),
        (["write-file", "lint", "notes.md", "x"], "bad_support_path"),
        (["write-file", "lint", "scripts/../../x.md", "x"], "bad_support_path"),
        (["write-file", "lint", "assets/big.txt", "x" * (1024 * 1024 + 1)], "large_file"),
        (["remove-file", "lint", "SKILL.md"], "no_such_file"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_bad_input_is_refused_and_changes_nothing(flow, words, code):
    assert flow.refusal("skills", *words)["code"] == f"skills.{code}"


@pytest.mark.parametrize(
    "words",
    [["edit", "--text", "x"], ["patch", "e", "x"], ["delete"], ["set", "--enabled", "off"], ["assign", "default"],
     ["write-file", "scripts/a", "x"], ["remove-file", "scripts/a"]],
)  # fmt: skip
def test_a_refused_edit_says_where_the_source_is(flow, words):
    assert "the plugin acme" in flow.refusal("skills", words[0], "invoice", *words[1:])["message"]
    assert (
        "src/core/defaults/skills/guide" in flow.refusal("skills", words[0], "guide", *words[1:])["message"]
    )


def test_edit_and_patch_touch_only_their_own_lines(tree):
    text = "\ufeff---\r\nname: a # mine\r\ndescription: Use when old.\r\nmodel: x\r\n---\r\n\r\nOne.\r\nTwo."
    path = tree.write(".claude/skills/a/SKILL.md", text)
    tree.ok("skills", "edit", "a", "--description", "Use when new.")
    tree.ok("skills", "patch", "a", "One.\nTwo", "One.\n二")
    assert tree.read(path) == text.replace("old", "new").replace("Two", "二")
    same = tree.ok("skills", "show", "a")
    assert not tree.ok("skills", "edit", "a", "--text", same["body"], "--description", same["description"])[
        "changed"
    ]


def test_patch_gives_the_count_unless_there_is_exactly_one_match(flow):
    assert "0 matches" in flow.refusal("skills", "patch", "lint", "lin.", "x")["message"]
    assert "3 matches" in flow.refusal("skills", "patch", "lint", "lint", "x")["message"]


def test_support_files_are_written_patched_and_removed(flow):
    script = flow.path / "data/skills/lint/scripts/ci/run.sh"
    flow.ok("skills", "write-file", "lint", "scripts/ci/run.sh", "#!/bin/sh\nruff check")
    flow.ok("skills", "patch", "lint", "check", "format", "--file", "scripts/ci/run.sh")
    assert script.read_text() == "#!/bin/sh\nruff format" and os.access(script, os.X_OK)
    flow.ok("skills", "patch", "lint", "the linter", "scripts/ci/run.sh")
    removed = flow.ok("skills", "remove-file", "lint", "scripts/ci/run.sh")
    assert removed["references"] == [{"path": str(flow.path / LINT), "line": 6}]
    assert not script.parent.exists()


def test_deleting_cleans_the_config_and_lists_what_still_mentions_it(flow):
    flow.write("data/skills/lint/assets/logo.png", bytes(range(256)))
    prompts = flow.write("config/prompts_config.json", '{\n"a": "Use eslint.",\n"b": "First:\\nlint 技能"\n}')
    before = flow.contents()
    assert flow.ok("skills", "delete", "lint")["references"] == [{"path": str(prompts), "line": 3}]
    assert not (flow.path / "data/skills/lint").exists()
    assert flow.config()["skills"] == flow.config()["skill_configs"] == {}
    flow.ok("undo")
    assert flow.contents() == before


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"])
def test_deleting_notices_a_mention_in_any_instruction_file(tree, name):
    tree.skill(".claude/skills/lint")
    instructions = tree.write(name, "# Notes\n\nRun lint before a commit.\n")
    assert tree.ok("skills", "delete", "lint")["references"] == [{"path": str(instructions), "line": 3}]


def test_nothing_is_deleted_or_written_through_a_link(tree):
    tree.skill(".agents/skills/lint")
    kept = tree.write("notes/mine.md", "Mine.\n")
    (tree.path / ".agents/skills/lint/references").symlink_to(kept.parent)
    (tree.path / ".agents/skills/lint/linked.md").symlink_to(kept)
    (tree.path / ".claude/skills").mkdir(parents=True)
    (tree.path / ".claude/skills/lint").symlink_to(tree.path / ".agents/skills/lint")
    assert tree.refusal("skills", "delete", "lint")["code"] == "library.is_symlink"
    assert tree.refusal("skills", "write-file", "lint", "references/mine.md", "x")["code"] == "files.symlink"
    assert tree.ok("skills", "delete", "lint@codex")["notices"][0]["code"] == "skills.left_behind"
    assert kept.read_text() == "Mine.\n"


def test_deleting_a_skill_at_the_top_of_a_repository_keeps_the_rest(tree):
    tree.skill("repo")
    tree.skill("repo/inner")
    code = tree.write("repo/src/main.py", "pass\n")
    tree.ok("skills", "delete", "repo", "--root", "repo")
    assert code.exists() and tree.items("skills", "--root", "repo").keys() == {"inner"}


def test_dry_and_readonly_write_nothing(flow):
    before = flow.contents()
    assert "-Run the linter." in flow.ok("skills", "delete", "lint", "--dry")["diff"]
    assert flow.refusal("--readonly", "skills", "delete", "lint")["code"] == "session.readonly"
    assert flow.contents() == before
