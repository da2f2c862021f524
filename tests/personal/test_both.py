"""Search, review of changes, resort and superseding cover both stores."""

import pytest

from tests.git.clones import Clone
from tests.personal.conftest import rule
from ustht_tui.features.projects.projects import remember

CHINESE = "Always answer me in Chinese"


def proposals(project):
    return {item["kind"]: item for item in project.ok("resort")["items"]}


def test_search_finds_entries_of_both(project, personal):
    rule(project, "Write commit messages in Chinese")
    id = rule(personal, CHINESE)
    found = {item["store"]: item["id"] for item in project.ok("search", "chinese")["items"]}
    assert found.keys() == {"project", "personal"} and found["personal"] == id
    assert [item["id"] for item in personal.ok("search", "chinese")["items"]] == [id]


def test_the_same_change_in_each_store_waits_apart_and_both_are_kept_as_one(project, personal):
    for store in (project, personal):
        rule(store, CHINESE)
        store.file_unreviewed("general", "Skip the tests")
    waiting = {item["store"]: item["id"] for item in project.ok("changes")["items"]}
    assert len(set(waiting.values())) == 2
    project.ok("changes", "keep", "--all")
    assert project.ok("changes")["items"] == []
    project.ok("undo")
    project.ok("changes", "revert", waiting["personal"])
    assert personal.filed() == [CHINESE]
    assert [item["id"] for item in project.ok("changes")["items"]] == [waiting["project"]]


def test_an_entry_is_superseded_by_one_in_the_other_store(project, personal):
    old = rule(project, "Answer in English")
    project.ok("supersede", old, personal.ok("add", CHINESE)["id"])
    assert (project.filed(status="superseded"), personal.filed()) == (["Answer in English"], [CHINESE])
    project.ok("undo")
    assert (project.filed(), personal.inbox()) == (["Answer in English"], [CHINESE])


@pytest.mark.parametrize("how", ["supersede", "resort"])
def test_a_personal_rule_that_supersedes_is_in_no_file_of_the_project(repo, personal, how):
    old = rule(repo, "Never use tabs for indentation")
    new = rule(personal, "Always use tabs for indentation")
    words = ["supersede", old, new]
    if how == "resort":
        words = ["resort", "--accept", proposals(repo)["conflict"]["key"]]
    for command in (words, ["undo"], ["redo"]):
        repo.ok(*command)
        files = (path for path in repo.path.rglob("*") if path.is_file())
        assert [path for path in files if b"Always use tabs" in path.read_bytes()] == []
    assert repo.filed() == []


@pytest.mark.parametrize(
    ("answer", "left"),
    [("--accept", (0, 1)), ("--reverse", (1, 0)), ("--reject", (1, 1))],
)
def test_resort_pairs_a_projects_rule_with_a_personal_one(project, personal, answer, left):
    rule(project, "Never use tabs for indentation")
    rule(personal, "Always use tabs for indentation")
    pair = proposals(project)["conflict"]
    assert pair["texts"] == ["Never use tabs for indentation", "Always use tabs for indentation"]
    project.ok("resort", answer, pair["key"])
    assert (len(project.filed()), len(personal.filed())) == left
    assert proposals(project) == {}


def test_resort_tidies_the_personal_store_from_a_project(project, other, personal):
    rule(personal, "Never use tabs for indentation")
    rule(personal, "Always use tabs for indentation")
    key = proposals(project)["conflict"]["key"]
    project.ok("resort", "--reject", key)
    assert proposals(other) == proposals(personal) == {}
    project.ok("undo")
    project.ok("resort", "--accept", key)
    assert personal.filed() == ["Always use tabs for indentation"]


def test_a_rule_of_several_projects_is_offered_as_a_personal_one(project, other, personal):
    for store in (project, other):
        rule(store, CHINESE)
        remember(store.session())
    rule(project, "Never use tabs for indentation")
    rule(project, "Always use tabs for indentation")
    found = proposals(project)
    offer = found["everywhere"]
    assert offer["texts"] == [CHINESE] and "egret" in offer["reason"]
    project.ok("resort", "--accept", offer["key"], found["conflict"]["key"])
    assert (project.filed(), personal.filed()) == (["Always use tabs for indentation"], [CHINESE])
    project.ok("undo")
    assert (len(project.filed()), personal.filed()) == (3, [])
    project.ok("redo")
    other.ok("resort", "--accept", proposals(other)["everywhere"]["key"])
    assert (len(project.filed()), other.items(), personal.filed()) == (1, [], [CHINESE])


def test_a_second_clone_is_no_other_project(repo, tmp_path):
    rule(repo, CHINESE)
    repo.commit()
    clone = Clone(tmp_path / "clone")
    repo.git("clone", "-q", repo.path, clone.path)
    remember(clone.session())
    assert proposals(repo) == {}


def test_a_moved_rule_keeps_its_id_when_a_merge_brings_its_line_back(repo, personal):
    id = rule(repo, CHINESE)
    repo.diverge(f"scope {id} --everywhere", "add Tabs --dim rules; sortin")
    repo.git("merge", "-q", "other")
    assert CHINESE in repo.read("mdbase/details/rules.md")
    repo.ok("deprecate", id)
    assert personal.filed(status="deprecated") == [CHINESE]


@pytest.mark.parametrize("flag", ["--everywhere", "--here"])
def test_a_thought_that_was_moved_unreviewed_is_reverted_to_the_inbox(project, personal, as_agent, flag):
    rule(personal, "Keep replies short")
    source, target = project, personal
    if flag == "--here":
        source, target = personal, project
    project.ok("changes")
    as_agent()
    id = rule(source, CHINESE)
    as_agent(False)
    project.ok("scope", id, flag)
    (change,) = project.ok("changes")["items"]
    project.ok("changes", "revert", change["id"])
    assert (source.inbox(), target.inbox()) == ([], [CHINESE])
