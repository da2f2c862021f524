import json

import pytest

CACHE = ".claude/plugins/cache/shop"


@pytest.fixture
def install(tree, home):
    def write(**plugins):
        listed = {f"{name}@shop": installations for name, installations in plugins.items()}
        tree.write(home / ".claude/plugins/installed_plugins.json", json.dumps({"plugins": listed}))

    return write


def record(home, folder, **more):
    return {"scope": "user", "installPath": str(home / CACHE / folder), **more}


def test_the_installed_version_is_listed_under_its_plugin_and_is_read_only(tree, home, install):
    for folder in ("tidy/1.0/skills/old", "tidy/2.0/skills/lint", "tidy/2.0/extra/format"):
        tree.skill(home / CACHE / folder)
    tree.write(
        home / CACHE / "tidy/2.0/.claude-plugin/plugin.json", '{"skills": ["./extra/format", "../1.0"]}'
    )
    tree.skill(".claude/skills/lint")
    install(tidy=[record(home, "tidy/2.0")])
    items = tree.items()
    assert items.keys() == {"lint", "tidy:lint", "tidy:format"} and tree.problems() == {}
    assert [items["tidy:lint"][key] for key in ("type", "owner", "read_only", "loading")] == [
        "claude/plugin",
        "tidy@shop",
        True,
        "description",
    ]
    for root in ([], ["--root", home / CACHE]):
        error = tree.refusal("skills", "delete", "tidy:lint", *root)
        assert error["code"] == "skills.read_only_plugin" and "tidy@shop" in error["message"]
    new = tree.refusal("skills", "new", "mine", "--root", home / CACHE / "tidy/2.0/skills")
    assert new["code"] == "skills.read_only_plugin"


def test_a_plugin_that_is_off_costs_nothing_and_another_projects_is_left_out(tree, home, install):
    for name in ("tidy", "here", "there"):
        tree.skill(home / CACHE / name / "1/skills/lint")
    install(
        tidy=record(home, "tidy/1"),
        here=[record(home, "here/1", scope="project", projectPath=str(tree.path))],
        there=[record(home, "there/1", scope="project", projectPath=str(home / "other"))],
    )
    tree.write(home / ".claude/settings.json", '{"enabledPlugins": {"tidy@shop": true}}')
    tree.write(".claude/settings.local.json", '{"enabledPlugins": {"tidy@shop": false}}')
    assert {id: item["tokens"] > 0 for id, item in tree.items().items()} == {
        "tidy:lint": False,
        "here:lint": True,
    }


@pytest.mark.parametrize(
    "odd", [None, 3, [[]], [{"installPath": 3}], [{"installPath": "/\0"}], {"installPath": "."}]
)
def test_an_odd_record_is_passed_over(tree, install, odd):
    tree.skill("skills/lint")
    install(tidy=odd)
    assert tree.items() == {}
