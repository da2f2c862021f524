import json
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skills_ref import validate

from ustht_tui.text.json_text import rewrite

CONFIG = "config/skills_config.json"
CORE, RUNTIME = "src/core/defaults/skills/guide", "data/skills/guide"


def test_settings_are_kept_in_step_in_both_sections_and_the_frontmatter(flow):
    flow.ok("skills", "set", "lint", "--auto-inject", "on", "--priority", "0", "--workflow-only", "on")
    wanted = {"enabled": True, "priority": 0, "auto_inject": True, "workflow_only": True}
    assert flow.config()["skill_configs"]["lint"] == wanted
    assert flow.config()["skills"]["lint"] == {"group_ids": ["default"], "auto_inject": True, "note": "保留"}
    assert "metadata:\n  priority: 0\n  workflow_only: true\n" in flow.read("data/skills/lint/SKILL.md")
    assert flow.items()["lint"].items() >= wanted.items()
    assert flow.problems() == {} and validate(flow.path / "data/skills/lint") == []
    assert not flow.ok("skills", "set", "lint", "--priority", "0")["changed"]


def test_a_setting_that_the_tool_lacks_is_refused(flow):
    flow.rule("small")
    flow.skill(".claude/skills/ship")
    flow.write(".cursor/rules/ts.mdc", "---\nglobs: *.ts\nalwaysApply: false\n---\nNo any.\n")
    assert flow.refusal("rules", "set", "small", "--priority", "1")["code"] == "skills.no_such_setting"
    assert flow.refusal("skills", "set", "ship", "--priority", "1")["code"] == "skills.no_such_setting"
    assert flow.run("skills", "set", "lint").status == 2
    flow.ok("rules", "set", "small", "--enabled", "off")
    assert flow.config("rules")["rule_configs"] == {"small": {"enabled": False, "workflow_only": False}}
    flow.ok("rules", "set", "ts", "--auto-inject", "on")
    assert flow.read(".cursor/rules/ts.mdc") == "---\nglobs: *.ts\nalwaysApply: true\n---\nNo any.\n"


def test_a_config_edit_keeps_every_other_byte(flow):
    text = (
        '\ufeff{\r\n\t"z": 1.50, "名": "\\u540d",\r\n\t"skills": {\r\n'
        '\t\t"lint": {"group_ids": ["default"], "auto_inject": false}\r\n\t},\r\n'
        '\t"skill_configs": {"lint": {"auto_inject" : false}}\r\n}'
    )
    flow.write(CONFIG, text)
    flow.ok("skills", "set", "lint", "--auto-inject", "on")
    assert flow.read(CONFIG) == text.replace("false", "true")


KEYS = st.sampled_from(["a", "b", "名", '"', "}"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(deadline=None, database=None)
@given(
    st.dictionaries(KEYS, VALUES, min_size=1), st.dictionaries(KEYS, VALUES), st.sampled_from([None, 2, 4])
)
def test_rewritten_json_holds_the_new_value_in_the_old_layout(old, new, indent):
    def spelled(value):
        return json.dumps(value, ensure_ascii=False, indent=indent)

    assert rewrite(spelled(old), new) == spelled(new)


@pytest.mark.parametrize("text", ['{"skills": {,}}', "[]", '{"skills": {"lint": 3}}', '{"groups": {}}'])
def test_a_broken_config_is_reported_and_never_rewritten(flow, text):
    flow.write(CONFIG, text)
    assert "lint" in flow.items() and flow.run("skills", "check").status == 1
    for words in (["fix"], ["delete", "lint"], ["set", "lint", "--enabled", "off"], ["group", "new", "x"]):
        assert flow.refusal("skills", *words)["code"] == "skills.config_unusable"


@pytest.mark.parametrize("kind", ["skills", "rules"])
def test_groups_are_created_assigned_renamed_and_deleted(flow, kind):
    flow.ok(kind, "new", "tidy")
    assert flow.ok(kind, "group", "new", "Back end")["id"] == "back-end"
    flow.ok(kind, "group", "rename", "back-end", "后端")
    assert flow.ok(kind, "assign", "tidy", "后端")["groups"] == ["default", "back-end"]
    assert flow.ok(kind, "assign", "tidy", "default", "--remove")["groups"] == ["back-end"]
    listed = flow.ok(kind, "group", "list")["items"]
    assert listed[1] == {"id": "back-end", "name": "后端", "description": "", "members": ["tidy"]}
    assert flow.refusal(kind, "group", "new", "后端")["code"] == "skills.group_taken"
    assert "back-end?" in flow.refusal(kind, "assign", "tidy", "backend")["message"]
    assert flow.refusal(kind, "group", "delete", "default")["code"] == "skills.default_group"
    agents = flow.write("config/agents_config.json", '{"main": {"groups": ["back-end"]}}')
    assert flow.ok(kind, "group", "delete", "back-end")["references"] == [{"path": str(agents), "line": 1}]
    assert flow.items(kind)["tidy"]["groups"] == []


def test_a_ghost_is_listed_and_deleting_it_cleans_the_config(flow):
    clean = flow.read(CONFIG)
    flow.configure(skills={**flow.config()["skills"], "gone": {}})
    assert flow.items()["gone"]["type"] == "ghost" and flow.problems() == {"ghost": "warning"}
    assert flow.refusal("skills", "edit", "gone", "--text", "x")["code"] == "skills.is_ghost"
    flow.ok("skills", "delete", "gone")
    assert flow.read(CONFIG) == clean


def test_fix_mends_the_config_toward_what_is_in_force(flow):
    flow.skill("data/skills/lint", extra="metadata:\n  priority: 80\n")
    flow.configure(
        skill_configs={"lint": {"auto_inject": True, "priority": 50}, "gone": {}, "invoice": {}, "guide": {}},
        skills={"lint": {"auto_inject": False, "group_ids": ["default", "lost"]}},
    )
    codes = {"ghost", "plugin_in_config", "sections_disagree", "frontmatter_disagrees", "unknown_group"}
    assert flow.problems().keys() == codes
    assert len(flow.ok("skills", "fix")["fixed"]) == 5
    assert flow.config()["skill_configs"] == {"lint": {"auto_inject": True, "priority": 80}, "guide": {}}
    assert flow.config()["skills"] == {"lint": {"auto_inject": True, "group_ids": ["default"]}}
    assert flow.problems() == {} and not flow.ok("skills", "fix")["changed"]


def test_provisioning_updates_untouched_copies_and_keeps_customised_ones(flow):
    flow.write(f"{CORE}/references/api.md", "v1\n")
    flow.write(f"{CORE}/scripts/__pycache__/x.pyc", b"\0")
    assert flow.ok("skills", "provision")["copied"] == ["guide/SKILL.md", "guide/references/api.md"]
    assert not flow.ok("skills", "provision")["changed"]
    flow.write(f"{CORE}/references/api.md", "v2\n")
    assert not flow.items()["guide"]["customised"] and flow.problems() == {"behind_core": "warning"}

    patched = flow.ok("skills", "patch", "guide", "manual", "handbook")
    assert patched["notices"][0]["code"] == "skills.now_customised"
    assert flow.items()["guide"]["customised"] and "customised" in flow.run("skills").out
    assert "-Read the manual.\n+Read the handbook." in flow.run("skills", "show", "guide").out

    done = flow.ok("skills", "provision")
    assert (done["copied"], done["kept"]) == (["guide/references/api.md"], ["guide/SKILL.md"])
    assert (
        "handbook" in flow.read(f"{RUNTIME}/SKILL.md") and flow.read(f"{RUNTIME}/references/api.md") == "v2\n"
    )
    recorded = json.loads(flow.read("data/skills/.core-resources.json"))["files"]
    assert recorded["guide/references/api.md"] == {"installed_hash": sha256(b"v2\n").hexdigest()}


def test_instance_commands_say_how_to_name_an_instance(tree):
    for words in (["provision"], ["group", "list"], ["new", "x", "--tool", "determinflow"]):
        assert "library.determinflow" in tree.refusal("skills", *words)["message"]
