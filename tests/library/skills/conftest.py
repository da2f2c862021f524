import json

import pytest


class Tree:
    """A project folder with skills and rules in it."""

    def __init__(self, project):
        self.path = project.path
        self.run, self.json, self.ok, self.session = project.run, project.json, project.ok, project.session

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def skill(self, folder, body="Run the linter.\n", head=None, extra=""):
        name = str(folder).rpartition("/")[2]
        head = f"name: {name}\ndescription: Use when linting.\n" if head is None else head
        return self.write(f"{folder}/SKILL.md", f"---\n{head}{extra}---\n\n{body}")

    def rule(self, name, body="Keep commits small.\n"):
        return self.write(
            f"data/rules/{name}/RULE.md", f"---\nname: {name}\ndescription: A rule.\n---\n{body}"
        )

    def config(self, kind="skills"):
        return json.loads(self.read(f"config/{kind}_config.json"))

    def configure(self, kind="skills", **sections):
        config = {**self.config(kind), **sections}
        self.write(f"config/{kind}_config.json", json.dumps(config, ensure_ascii=False, indent=2) + "\n")

    def items(self, kind="skills", *words):
        return {item["id"]: item for item in self.ok(kind, "list", *words)["items"]}

    def problems(self, kind="skills", *words):
        found = self.json(kind, "check", *words)["items"]
        return {problem["code"].removeprefix("skills."): problem["severity"] for problem in found}

    def refusal(self, *words):
        """The error of a command that must fail and change nothing."""
        before = self.contents()
        error = self.json(*words)["error"]
        assert self.contents() == before
        return error

    def contents(self):
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file()}


@pytest.fixture
def tree(bare):
    return Tree(bare)


@pytest.fixture
def flow(tree):
    """A DeterminFlow instance with one runtime skill, one core skill and one plugin skill."""
    tree.write("config/skills_config.json", "{}")
    tree.configure(
        说明="技能配置",
        groups=[{"id": "default", "name": "默认", "description": ""}],
        skill_configs={
            "lint": {"enabled": True, "priority": 50, "auto_inject": False, "workflow_only": False}
        },
        skills={"lint": {"group_ids": ["default"], "auto_inject": False, "note": "保留"}},
    )
    tree.skill("data/skills/lint")
    tree.skill("src/core/defaults/skills/guide", "Read the manual.\n")
    tree.skill("data/plugins/runtime-resources/acme/skill-bundles/0/invoice")
    return tree
