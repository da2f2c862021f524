import json

import pytest

FINE = "description: Use when linting.\n"


@pytest.mark.parametrize(
    ("head", "code", "codex", "determinflow"),
    [
        (FINE, "no_name", "warning", "error"),
        (f"name: My Skill\n{FINE}", "bad_name", "warning", "error"),
        (f"name: other\n{FINE}", "name_mismatch", "warning", "warning"),
        ("name: odd\n", "no_description", "error", "error"),
        (f"name: odd\ndescription: Use when {'x' * 1020}\n", "long_description", "warning", "error"),
        ("name: odd\ndescription: Use when: linting\n", "invalid_yaml", None, "error"),
        ('name: odd\ndescription: "Use when linting\n', "invalid_yaml", "error", "error"),
        (f"name: {'x' * 65}\n{FINE}", "bad_name", None, "error"),
        (f"name: odd\n{FINE}metadata:\n", "bad_metadata", None, "error"),
        (f"name: odd\n{FINE}metadata:\n  priority: high\n", "bad_priority", None, "error"),
    ],
)
def test_only_what_its_own_tool_refuses_is_an_error(flow, head, code, codex, determinflow):
    for folder in (".claude/skills", ".agents/skills", "data/skills"):
        flow.skill(f"{folder}/odd", head=head)
    found = {
        item["tool"]: {problem["code"]: problem["severity"] for problem in item["problems"]}
        for item in flow.items().values()
        if "/odd/" in item["path"]
    }
    assert found["codex"].get(f"skills.{code}") == codex
    assert found["determinflow"].get(f"skills.{code}") == determinflow
    assert "error" not in found["claude"].values()


def test_check_fails_on_errors_only(flow):
    flow.skill(".claude/skills/hinted", extra="argument-hint: [verb] [file]\nmodel: opus\n")
    assert flow.run("skills", "check").status == 0
    flow.write("data/skills/lint/SKILL.md", "\ufeff" + flow.read("data/skills/lint/SKILL.md"))
    assert flow.problems()["bom"] == "error"
    assert flow.run("skills", "check").status == 1


def test_support_files_and_references(tree):
    body = (
        "See [the table](references/table.md#top), [gone](references/gone.md) and https://example.com/scripts/a.py.\n"
        "运行scripts/lost.py即可。\n\n```md\n[example](nowhere.md) assets/sample.png\n```\n"
    )
    tree.skill(".claude/skills/lint", body)
    for name in ("references/table.md", "LICENSE.txt", "helper.py"):
        tree.write(f".claude/skills/lint/{name}", "x\n")
    assert [(p["line"], p["message"]) for p in tree.items()["lint"]["problems"]] == [
        (6, "It refers to references/gone.md, which doesn't exist."),
        (7, "It refers to scripts/lost.py, which doesn't exist."),
    ]


@pytest.mark.parametrize(("owner", "problems"), [("design", {}), ("other", {"broken_reference": "warning"})])
def test_a_reference_may_be_to_a_skill_that_it_names(tree, owner, problems):
    tree.skill(".claude/skills/lint", "See [grids](references/grids.md) in the design skill.\n")
    tree.skill(f".claude/skills/{owner}")
    tree.write(f".claude/skills/{owner}/references/grids.md", "x\n")
    assert tree.problems("skills", "lint") == problems


def test_the_paths_in_a_guide_to_writing_skills_are_examples(tree):
    tree.skill(".claude/skills/lint", "Keep SKILL.md short: move tables to references/tables.md.\n" * 5)
    assert tree.problems() == {}


def test_secrets_are_found_in_scripts_too(tree):
    key = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    tree.skill(".claude/skills/lint")
    tree.write(".claude/skills/lint/scripts/push.sh", f"#!/bin/sh\nexport GH={key}\n")
    assert tree.problems() == {"secret": "warning"}
    assert key not in tree.run("skills", "check", "--json").out


def test_a_personal_skill_shadows_the_projects(tree, home):
    tree.skill(".claude/skills/lint")
    tree.skill(home / ".claude/skills/lint")
    tree.skill(".agents/skills/lint")
    assert tree.problems("skills", "lint") == {"shadowed": "warning"}
    assert tree.items()["lint"]["tokens"] == 0
    assert tree.problems("skills", "lint@user") == {"duplicate": "warning"}
    assert tree.problems("skills", "lint@codex") == {}


def test_a_repeated_id_is_an_error_in_an_instance(flow):
    flow.skill("data/skills/invoice")
    assert flow.problems("skills", "invoice@plugin") == {"duplicate_aborts": "error"}


@pytest.mark.parametrize(("body", "is_hint"), [("Lint it.\n", False), ("Read `../shared.md` first.\n", True)])
def test_a_loose_file_that_a_skill_reads_is_only_a_hint(tree, body, is_hint):
    tree.write(".claude/skills/shared.md", "Be brief.\n")
    tree.skill(".claude/skills/lint", body)
    found = json.loads(tree.run("doctor", "--all", "--json").out)["items"]
    assert [item["hint"] for item in found if item["code"] == "skills.not_a_skill"] == [is_hint]


def test_what_a_tool_passes_over_is_reported(tree):
    tree.write(".claude/skills/loose.md", "Run it.\n")
    tree.skill(".claude/skills/team/deep")
    (tree.path / ".claude/skills/moved").symlink_to("nowhere")
    assert tree.problems().keys() == {"not_a_skill", "wrong_depth", "library.broken_symlink"}
    tree.write(".cursor/rules/plain.md", "Be brief.\n")
    tree.write(".cursor/rules/manual.mdc", "---\nalwaysApply: false\n---\nBe kind.\n")
    tree.write("AGENTS.md", "A line.\n" * 5000)
    assert tree.problems("rules").keys() == {"wrong_file_name", "never_applied", "agents_file_cut"}


@pytest.mark.parametrize(
    ("in_rule", "in_skill", "repeated"),
    [
        ("Never commit directly to main.", "- **Never** commit directly to the main branch", True),
        ("提交前必须运行全部测试。", "3. 提交前必须运行全部测试", True),
        ("Never commit directly to main.", "Never log passwords.", False),
    ],
)
def test_the_same_requirement_in_a_skill_and_a_rule(tree, in_rule, in_skill, repeated):
    tree.write(".claude/rules/git.md", f"{in_rule}\n")
    tree.skill(".claude/skills/ship", f"Build it.\n{in_skill}\n")
    assert ("also_in_rule" in tree.problems()) == repeated
    assert ("also_in_skill" in tree.problems("rules")) == repeated


def test_codexs_own_skills_are_not_the_persons_to_mend(bare, home):
    for name in (".system/theirs", "mine"):
        (folder := home / ".codex/skills" / name).mkdir(parents=True)
        head = f"---\nname: {folder.name}\ndescription: Use when testing.\n---\n"
        (folder / "SKILL.md").write_text(f"{head}See [this](references/gone.md).\n")
    assert {item["path"].split("/")[-2] for item in bare.json("skills", "check")["items"]} == {"mine"}
