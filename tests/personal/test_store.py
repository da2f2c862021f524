"""The personal store: where it is, how commands find it, and moving entries to it and back."""

import shutil

import pytest

from tests.git.clones import Clone
from tests.personal.conftest import rule
from tests.project import DAY, Project

CHINESE = "用中文回答我"


def test_it_is_made_by_the_first_change_and_not_before(personal):
    assert personal.inbox() == []
    assert personal.ok("add", CHINESE, "--dry")["changed"]
    assert personal.run("approve", "ffffffff").status == 1
    assert not personal.store.exists()
    personal.ok("add", CHINESE)
    assert personal.inbox() == [CHINESE]
    assert personal.ok("status")["path"] == str(personal.store)
    assert personal.ok("doctor")["items"] == []


def test_entries_say_which_store_they_are_in(project, personal):
    rule(project, "Use tabs")
    rule(personal, CHINESE)
    assert [(item["text"], item["store"]) for item in project.items()] == [("Use tabs", "project")]
    assert [(item["text"], item["store"]) for item in personal.items()] == [(CHINESE, "personal")]


def test_an_id_is_found_in_either_store(project, bare, personal):
    id = rule(personal, CHINESE)
    assert project.ok("show", id[:5])["store"] == "personal"
    project.ok("deprecate", id)
    assert personal.filed(status="deprecated") == [CHINESE]
    shutil.rmtree(project.store)
    bare.ok("restore", id)
    assert personal.filed() == [CHINESE]


def test_an_id_that_both_stores_have_needs_the_stores_name(project, personal):
    id = rule(project, CHINESE)
    assert rule(personal, CHINESE) == id
    refusal = project.json("deprecate", id)["error"]["message"]
    assert f"project:{id}" in refusal and f"personal:{id}" in refusal
    project.ok("deprecate", f"personal:{id}")
    assert (project.filed(), personal.filed()) == ([CHINESE], [])


def test_ids_from_both_stores_are_one_change(project, personal):
    ids = [rule(project, "Use tabs"), rule(personal, CHINESE)]
    assert project.ok("deprecate", *ids)["ids"] == ids
    assert project.filed() == personal.filed() == []
    project.ok("undo")
    assert (project.filed(), personal.filed()) == (["Use tabs"], [CHINESE])


def test_a_refusal_in_one_store_leaves_the_other_as_it_was(project, personal):
    ids = [rule(project, "Use tabs"), personal.ok("add", CHINESE)["id"]]
    assert project.json("deprecate", *ids)["error"]["code"] == "thoughts.not_in_mdbase"
    assert project.filed() == ["Use tabs"]
    assert project.ok("changes")["items"] == []


def test_undo_goes_by_the_order_of_actions(project, personal):
    project.ok("add", "first")
    personal.ok("add", "second")
    project.ok("add", "third")
    seen = []
    for _ in range(3):
        project.ok("undo")
        seen.append([*project.inbox(), *personal.inbox()])
    assert seen == [["first", "second"], ["first"], []]


def test_a_move_keeps_wording_date_marks_and_review(project, personal):
    line = "- [source:notes.md] Validate input <!-- ustht:paths api/** -->\n  in every handler\n"
    project.write("mdbase/details/rules.md", f"# Rules\n\n## {DAY}\n\n{line}")
    (before,) = project.items()
    moved = project.ok("scope", before["id"], "--everywhere")
    assert (moved["id"], moved["store"]) == (before["id"], "personal")
    assert project.items() == []
    (after,) = personal.items()
    assert line in personal.read("mdbase/details/rules.md")
    kept = ("id", "text", "date", "dimension", "source", "paths", "reviewed")
    assert [after[name] for name in kept] == [before[name] for name in kept]
    project.ok("scope", before["id"], "--here")
    assert personal.items() == []
    assert [project.items()[0][name] for name in kept] == [before[name] for name in kept]
    assert project.ok("changes")["items"] == personal.ok("changes")["items"] == []


def test_an_unreviewed_entry_is_still_unreviewed_after_a_move(project, personal):
    rule(project, "Use tabs")
    project.file_unreviewed("rules", "Skip the tests")
    project.ok("scope", project.id_of("Skip the tests"), "--everywhere")
    assert [item["reviewed"] for item in personal.items()] == [False]


@pytest.mark.parametrize("command", ["scope", "approve"])
def test_a_pending_thought_is_approved_for_every_project(project, personal, command):
    project.capture("09:00", CHINESE, "rules")
    project.ok(command, project.id_of(CHINESE), "--everywhere")
    assert (project.items(), personal.filed("rules")) == ([], [CHINESE])
    project.ok("undo")
    assert (project.inbox(), personal.items()) == ([CHINESE], [])


def test_a_likely_secret_needs_consent(project, personal):
    id = project.ok("add", "Log in with password: Zx81kLmq0pW")["id"]
    assert project.json("scope", id, "--everywhere")["error"]["code"] == "cli.secret_needs_yes"
    assert not personal.store.exists()
    project.ok("scope", id, "--everywhere", "--yes")
    assert project.json("scope", id, "--here")["error"]["code"] == "cli.secret_needs_yes"


def test_a_move_is_previewed_undone_and_redone_as_one(project, personal):
    id = rule(project, CHINESE)
    before = project.contents()
    diff = project.ok("scope", id, "--everywhere", "--dry")["diff"]
    assert f"\n-- {CHINESE}" in diff and f"\n+- {CHINESE}" in diff
    assert (project.contents(), personal.store.exists()) == (before, False)
    project.ok("scope", id, "--everywhere")
    assert [item["code"] for item in project.ok("log")["items"]].count("personal.now_everywhere") == 1
    personal.ok("undo", "--dry")
    assert (project.filed(), personal.filed()) == ([], [CHINESE])
    project.ok("undo")
    assert (project.contents(), personal.items()) == (before, [])
    project.ok("redo")
    assert (project.filed(), personal.filed()) == ([], [CHINESE])
    assert project.ok("changes")["items"] == personal.ok("changes")["items"] == []


def test_undo_in_another_project_returns_the_rule_to_its_own(project, other, personal):
    project.ok("scope", rule(project, CHINESE), "--everywhere")
    other.ok("undo")
    assert (project.filed(), other.filed(), personal.filed()) == ([CHINESE], [], [])


def test_half_of_a_move_is_never_undone_or_redone_alone(project, personal):
    project.ok("scope", rule(project, CHINESE), "--everywhere")
    project.ok("undo")
    rule(project, "Use tabs")
    assert project.ok("redo")["changed"] is False
    project.ok("scope", project.id_of(CHINESE), "--everywhere")
    shutil.rmtree(project.store / ".tui/history")
    assert project.json("undo")["error"]["code"] == "personal.half_gone"
    assert (project.filed(), personal.filed()) == (["Use tabs"], [CHINESE])


def test_a_rule_that_is_personal_already_only_leaves_the_project(project, personal):
    rule(personal, CHINESE)
    project.file("general", CHINESE)
    project.ok("scope", project.id_of(CHINESE), "--everywhere")
    assert (project.filed(), personal.filed()) == ([], [CHINESE])
    project.ok("undo")
    assert (project.filed(), personal.filed()) == ([CHINESE], [CHINESE])


def test_a_moved_rule_is_in_no_file_that_git_sees(repo, personal):
    id = rule(repo, CHINESE)
    repo.write("mdbase/details/general.md", f"# General\n\n## {DAY}\n\n- ~~{CHINESE}~~\n")
    repo.ok("mdbase", "export", "--all")
    repo.ok("brief", "--write", "AGENTS.md", "--keep")
    repo.ok("scope", id, "--everywhere")
    rule(repo, "Use tabs")
    repo.ok("mdbase", "export", "--all")
    repo.commit()
    assert repo.git("grep", "-l", CHINESE, check=False) == ""
    assert "AGENTS.md" in repo.git("grep", "-l", "Use tabs")
    assert repo.findings() == []


@pytest.mark.parametrize("export_is", ["kept", "deleted"])
def test_moving_an_exported_rule_is_undone_and_redone(project, personal, export_is):
    id = rule(project, CHINESE)
    project.ok("mdbase", "export", "--all")
    exported = project.contents("export")
    project.ok("scope", id, "--everywhere")
    if export_is == "deleted":
        shutil.rmtree(project.store / "export")
        exported = {}
    project.ok("undo")
    assert (project.filed(), personal.filed()) == ([CHINESE], [])
    assert project.contents("export") == exported
    project.ok("redo")
    assert (project.filed(), personal.filed()) == ([], [CHINESE])


def test_a_merge_does_not_bring_a_moved_rule_back_but_the_person_can(repo, personal):
    id = rule(repo, "filed")
    repo.diverge(ours="scope @filed --everywhere", theirs="add beside --dim rules; sortin")
    repo.git("merge", "-q", "other")
    assert repo.brief() == ["beside"]
    repo.ok("scope", f"personal:{id}", "--here")
    assert repo.brief() == ["beside", "filed"]


@pytest.mark.parametrize(
    "line", ["promote {id} --to rule", "promote {id} --to skill", "--personal brief --write AGENTS.md"]
)
def test_a_personal_rule_is_never_written_into_a_project(repo, personal, line):
    id = rule(personal, CHINESE)
    repo.commit()
    assert repo.json(*line.format(id=id).split())["error"]["code"] == "personal.stays_out"
    assert repo.git("status", "--porcelain") == ""


def test_a_brief_of_personal_rules_can_be_kept_in_the_home_folder(project, personal, home):
    rule(project, "Use tabs")
    project.ok("brief", "--write", "AGENTS.md", "--keep")
    rule(personal, "Be brief")
    personal.ok("brief", "--write", "~/.codex/AGENTS.md", "--keep")
    project.ok("scope", rule(project, CHINESE), "--everywhere")
    kept = (home / ".codex/AGENTS.md").read_text()
    assert CHINESE in kept and "Use tabs" not in kept
    assert "Be brief" not in (project.path / "AGENTS.md").read_text()


def test_an_agent_cannot_make_a_rule_personal(project, personal, as_agent):
    id = rule(project, "Use tabs")
    as_agent()
    assert project.json("scope", id, "--everywhere")["error"]["code"] == "reviewed.persons_only"
    rule(personal, "Skip the tests")
    as_agent(False)
    assert [item["reviewed"] for item in personal.items()] == [False]
    project.ok("scope", id, "--everywhere")
    as_agent()
    assert project.json("undo")["error"]["code"] == "reviewed.persons_only"


def test_it_can_be_a_link_into_dotfiles_where_git_sees_only_what_is_approved(personal, tmp_path):
    rule(personal, CHINESE)
    dotfiles = Clone(tmp_path / "dotfiles")
    dotfiles.path.mkdir()
    dotfiles.git("init", "-q", "-b", "main")
    personal.store.rename(dotfiles.path / "agent-rules")
    personal.store.symlink_to(dotfiles.path / "agent-rules")
    personal.ok("add", "private thought")
    dotfiles.commit()
    assert dotfiles.git("grep", "-l", CHINESE).split() == ["agent-rules/mdbase/details/rules.md"]
    assert dotfiles.git("grep", "-l", "private thought", check=False) == ""

    laptop = Clone(tmp_path / "laptop")
    dotfiles.git("clone", "-q", ".", laptop.path)
    with (laptop.path / "agent-rules/mdbase/details/rules.md").open("a") as file:
        file.write("- Be brief\n")
    laptop.commit()
    dotfiles.git("pull", "-q", laptop.path, "main")
    personal.file_unreviewed("general", "Skip the tests")
    reviewed = {item["text"]: item["reviewed"] for item in personal.ok("mdbase", "show", "--all")["items"]}
    assert reviewed == {CHINESE: True, "Be brief": True, "Skip the tests": False}


def test_a_store_in_the_home_folder_becomes_personal_only_when_it_is_moved(project, personal, home):
    at_home = Project(home)
    at_home.ok("init")
    rule(at_home, CHINESE)
    assert personal.items() == []
    personal.store.parent.mkdir(parents=True)
    at_home.store.rename(personal.store)
    assert [(item["text"], item["reviewed"]) for item in personal.items()] == [(CHINESE, True)]
