import os
from pathlib import Path

import pytest

from ustht_tui.library.skills.source import load_rules, load_skills


def test_skills_of_every_tool_are_found_without_configuration(tree, home):
    for folder in (".claude/skills/a", ".agents/skills/b", ".cursor/skills/c"):
        tree.skill(folder)
    for folder in (".claude/skills/d", ".agents/skills/e", ".codex/skills/f", ".cursor/skills/g"):
        tree.skill(home / folder)
    assert {known: item["type"] for known, item in tree.items().items()} == {
        "a": "claude/project",
        "b": "codex/project",
        "c": "cursor/project",
        "d": "claude/user",
        "e": "codex/user",
        "f": "codex/user",
        "g": "cursor/user",
    }


def test_a_rule_costs_tokens_only_if_every_conversation_loads_it(tree):
    tree.write(".claude/rules/style/tabs.md", "Indent with tabs.\n")
    tree.write(".claude/rules/api.md", "---\npaths:\n  - src/api/**\n---\nValidate input.\n")
    tree.write(".cursor/rules/ts.mdc", "---\ndescription:\nglobs: *.ts\nalwaysApply: false\n---\nNo any.\n")
    tree.write(".cursor/rules/tone.mdc", "---\nalwaysApply: true\n---\nBe brief.\n")
    tree.write("AGENTS.md", "# Notes\n\nRun make.\n")
    tree.write("README.md", "Not a rule.\n")
    costs = {known: item["tokens"] > 0 for known, item in tree.items("rules").items()}
    assert costs == {"style/tabs": True, "api": False, "ts": False, "tone": True, "AGENTS.md": True}
    assert tree.items("rules", "--root", ".").keys() == costs.keys()
    assert tree.problems("rules") == {}


def test_layers_and_owners_of_an_instance(flow):
    assert {known: (i["layer"], i["owner"], i["read_only"]) for known, i in flow.items().items()} == {
        "lint": ("runtime", "user", False),
        "invoice": ("plugin", "acme", True),
        "guide": ("core", "core", True),
    }
    assert flow.problems() == {}


def test_auto_inject_costs_the_whole_text_and_a_disabled_skill_nothing(flow):
    flow.ok("skills", "edit", "lint", "--text", "Run the linter on it. " * 100)
    listed = flow.items()["lint"]["tokens"]
    flow.ok("skills", "set", "lint", "--auto-inject", "on")
    assert 0 < listed < 20 < 300 < flow.items()["lint"]["tokens"]
    flow.ok("skills", "set", "lint", "--enabled", "off")
    assert flow.items()["lint"]["tokens"] == 0


def test_an_instance_is_found_by_setting_or_environment(flow, home, tmp_path, monkeypatch):
    moved = tmp_path / "elsewhere"
    moved.mkdir()
    for name in ("data", "config", "src"):
        (flow.path / name).rename(moved / name)
    assert flow.items() == {}
    config = flow.write(home / ".config/ustht/config.toml", f'[library]\ndeterminflow = "{moved}"\n')
    assert flow.items().keys() == {"lint", "invoice", "guide"}
    config.unlink()
    (moved / "data").rename(tmp_path / "volume")
    monkeypatch.setenv("DETERMINFLOW_DATA_DIR", str(tmp_path / "volume"))
    monkeypatch.setenv("DETERMINFLOW_CONFIG_DIR", str(moved / "config"))
    assert flow.items()["lint"]["groups"] == ["default"]


def test_folders_from_the_settings_are_read_and_a_missing_one_is_named(tree):
    tree.write(".ustht/config.toml", '[library]\nskills = ["team", "gone"]\n')
    tree.skill("team/review")
    assert tree.items()["review"]["type"] == "other"
    assert tree.problems() == {"no_folder": "warning"}


def test_root_lists_every_skill_at_any_depth_however_odd(tree):
    tree.skill("heap/a/b/c/same")
    tree.skill("heap/x/same")
    tree.skill("heap/y/same")
    tree.write("heap/bare/SKILL.md", "No frontmatter.")
    tree.write("heap/binary/SKILL.md", bytes(range(256)))
    tree.write("heap/lower/skill.md", "---\nname: [\n")
    (tree.path / "heap/pipe").mkdir()
    os.mkfifo(tree.path / "heap/pipe/SKILL.md")
    (tree.path / "heap/loop").symlink_to(tree.path / "heap")
    items = tree.items("skills", "--root", "heap")
    assert len(items) == 7
    assert all(items[known]["problems"] for known in ("bare", "binary", "lower", "pipe"))
    assert all(tree.run("skills", "show", known, "--root", "heap").status == 0 for known in items)


def test_root_inside_an_instance_keeps_its_layers(flow):
    assert flow.items("skills", "--root", "data/plugins").keys() == {"invoice"}
    refused = flow.refusal("skills", "delete", "invoice", "--root", "data/plugins")
    assert refused["code"] == "skills.read_only_plugin"
    assert flow.items("skills", "--root", flow.path.parent)["guide"]["layer"] == "core"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("gb18030"),
        lambda text: text.replace("\n", "\r\n").rstrip().encode(),
    ],
)
def test_a_skill_reads_the_same_however_it_was_saved(tree, save):
    tree.write(
        ".claude/skills/fa/SKILL.md", save("---\nname: fa\ndescription: 发布版本时使用\n---\n先跑测试。\n")
    )
    shown = tree.ok("skills", "show", "fa")
    assert (shown["description"], shown["body"]) == ("发布版本时使用", "先跑测试。")


def test_every_detail_can_be_said_in_both_languages(flow):
    flow.ok("skills", "provision")
    flow.ok("skills", "patch", "guide", "manual", "handbook")
    flow.rule("small")
    listings = [load(flow.session().settings, None) for load in (load_skills, load_rules)]
    details = [
        d for found in listings for d in (*found.overview, *(d for i in found.items for d in i.details()))
    ]
    said = [line.render("zh") for d in details for line in (d.title, *d.lines) if not isinstance(line, str)]
    assert "guide/SKILL.md 已定制，同步时会保留。" in said
    assert flow.path / "config/skills_config.json" in listings[0].watched
    assert not {flow.path, Path.home()} & set(listings[1].watched)
