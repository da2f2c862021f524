from pathlib import Path

import pytest
from skills_ref import validate

from tests.project import DAY
from ustht_tui.features.promotion.homes import recommend

STEPS = "To release: first bump the version, then tag it, then push the tag"


def thought(project, text, dimension="rules"):
    project.file(dimension, text)
    return project.id_of(text)


@pytest.mark.parametrize(
    ("text", "home"),  # model-labelled
    [
        ("Never commit directly to main", "rule"),
        ("Always use pnpm, because npm breaks the lockfile", "rule"),
        ("按钮不要用蓝色", "rule"),
        ("提交前必须跑完测试", "rule"),
        ("No console.log in production code", "rule"),
        (STEPS, "skill"),
        ("To add a locale, copy en.json, translate it and run make check", "skill"),
        ("Deploy:\n1. Build\n2. Upload\n3. Restart", "skill"),
        ("发版流程：先改版本号，再打标签，最后推送", "skill"),
        ("If the dev server fails with EADDRINUSE, run lsof -i :3000 and kill the old one", "card"),
        ("The tests were flaky because two of them shared a temp folder", "card"),
        ("pip 安装超时是因为代理没配，设置 HTTPS_PROXY 就好", "card"),
        ("I'm a data scientist and new to React", "memory"),
        ("我习惯用中文交流", "memory"),
        ("Pipeline bugs are tracked in the Linear project INGEST", "memory"),
        ("需求文档都在飞书里", "memory"),
        ("Login uses the dark theme", "mdbase"),
        ("数据库还是换成 PostgreSQL 吧", "mdbase"),
        ("Pricing has three tiers, free, pro and team", "mdbase"),
        ("Use Sentry for the mobile app", "mdbase"),
        ("The export must cover " + "invoices and receipts and " * 20, "mdbase"),
    ],
)
def test_the_recommended_home(text, home):
    assert recommend(text).home == home
    assert recommend(text).reason.render("zh")


def test_without_a_home_it_only_recommends(project):
    known = thought(project, "Never commit directly to main")
    answer = project.ok("promote", known[:5])
    assert (answer["recommended"], answer["name"]) == ("rule", "never-commit-directly-main")
    assert f"ustht promote {known} --to rule" in project.run("promote", known).out
    assert not (project.path / ".claude").exists()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("按钮不要用蓝色", "button-no-blue"),
        ("数据库还是换成 PostgreSQL 吧", "database-postgresql"),
        ("Don't ship the café menu", "no-ship-cafe-menu"),
        ("一切从简", "rules-{id}"),
    ],
)
def test_the_suggested_name(project, text, name):
    known = thought(project, text)
    assert project.ok("promote", known)["name"] == name.format(id=known)


@pytest.mark.parametrize(
    ("home", "source"), [("card", "drafts"), ("memory", "memory"), ("rule", "rules"), ("skill", "skills")]
)
def test_promotion_keeps_the_wording_and_says_where_it_came_from(project, home, source):
    text = '金额用 "分" 存: never floats --- see #12 {x} [a]'
    known = thought(project, text)
    store = project.contents()
    made = project.ok("promote", known, "--to", home, "--name", "money")
    assert made["source"] == source and project.contents() == store
    written = Path(made["path"]).read_text(encoding="utf-8")
    assert known in written and DAY in written
    assert text in project.ok(source, "show", made["id"])["body"]

    again = project.ok("promote", known)
    assert [(found["source"], found["id"]) for found in again["elsewhere"]] == [(source, made["id"])]
    project.ok("undo")
    assert not Path(made["path"]).exists()


@pytest.mark.parametrize(
    "text", [STEPS, "发版流程：先改版本号，再打标签，最后推送", "Then wait. " * 300 + "Done"]
)
def test_a_promoted_skill_is_valid(project, text):
    made = project.ok("promote", thought(project, text), "--to", "skill", "--tool", "codex")
    assert validate(Path(made["path"]).parent) == []
    assert project.ok("skills", "check")["items"] == []


def test_it_warns_when_the_same_thing_lives_elsewhere(project):
    project.ok(
        "rules", "new", "git", "--text", "- Sign commits.\n- Never commit directly to the main branch."
    )
    project.ok("rules", "new", "logs", "--text", "Never log passwords.")
    made = project.ok("promote", thought(project, "Never commit directly to main"), "--to", "rule")
    assert [notice["message"] for notice in made["notices"]] == [
        "The rule git already says this (.claude/rules/git.md)."
    ]


def test_an_existing_name_is_never_overwritten(project):
    project.ok("rules", "new", "git", "--text", "Sign commits.")
    refused = project.json("promote", thought(project, "Never force push"), "--to", "rule", "--name", "git")
    assert refused["error"]["code"] == "skills.taken"
    assert "Sign commits." in project.ok("rules", "show", "git")["body"]


def test_a_secret_needs_a_yes_and_stays_out_of_the_name(project):
    known = thought(project, "Token ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6 staging")
    assert project.json("promote", known, "--to", "rule")["error"]["code"] == "promote.secret_needs_yes"
    assert project.ok("promote", known, "--to", "rule", "--yes")["id"] == "token-staging"


def test_a_pending_thought_can_be_promoted_dry(project):
    project.capture("14:30", "Never force push")
    answer = project.ok("promote", project.id_of("Never force push"), "--to", "rule", "--dry")
    assert "+Never force push" in answer["diff"]
    assert project.ok("rules", "list")["items"] == [] and project.inbox() == ["Never force push"]
