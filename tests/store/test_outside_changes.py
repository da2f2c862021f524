"""What git and people do to the files between two commands."""

import os
import shutil

import pytest

from tests.project import DAY


def put_back(project, contents, *, keep_new_files):
    for name in () if keep_new_files else project.contents().keys() - contents.keys():
        (project.store / name).unlink()
    for name, data in contents.items():
        (project.store / name).write_bytes(data)


@pytest.mark.parametrize("verdict", [["sortin"], ["ignore"], ["edit", "ID", "Other words"]])
def test_a_checkout_right_after_a_change_brings_the_thought_back(project, verdict):
    project.capture("09:00", "Base", "rules")
    committed = project.contents()
    project.ok(*[project.id_of("Base") if word == "ID" else word for word in verdict])
    put_back(project, committed, keep_new_files=False)
    assert project.inbox() == ["Base"]
    project.ok("sortin")
    assert [(item["text"], item["status"]) for item in project.items()] == [("Base", "active")]


def test_restoring_only_the_tracked_files_brings_the_thought_back(project):
    project.capture("09:00", "Base", "rules")
    committed = project.contents()
    project.ok("sortin")
    shutil.rmtree(project.store / ".tui")
    put_back(project, committed, keep_new_files=True)
    assert project.inbox() == ["Base"]
    project.ok("sortin")
    assert project.filed() == ["Base"]


def test_a_repeats_number_survives_verdicts(project):
    for time in ("09:00", "10:00", "11:00"):
        project.capture(time, "Same", "rules")
    first, second, third = (item["id"] for item in project.ok("raw")["items"])
    project.ok("approve", second)
    project.ok("ignore", first)
    assert {item["id"]: item["status"] for item in project.items()} == {
        first: "ignored",
        second: "active",
        third: "pending",
    }


def test_adding_a_repeat_prints_its_own_id(project):
    project.ok("add", "Twice", "--dim", "rules")
    project.ok("sortin")
    assert project.ok("add", "Twice")["id"] == project.ok("raw")["items"][0]["id"] != project.items()[1]["id"]


def test_within_one_minute_the_last_thought_is_in_the_file_written_last(project):
    os.utime(project.write(f"raw/{DAY}-u.md", "- [09:00] Older\n"), (1, 1))
    project.capture("09:00", "Newer")
    project.ok("ignore", "--last")
    assert project.ignored() == ["Newer"]


def test_a_deprecation_marker_among_the_entries_is_pointed_out(project):
    project.write("mdbase/details/rules.md", "# Rules\n\n- One\n<!-- deprecated -->\n- Two\n")
    (problem,) = project.ok("mdbase", "show", "rules")["problems"]
    assert (problem["code"], problem["line"]) == ("thoughts.late_marker", 4)


def test_a_suggestion_of_a_deprecated_dimension_says_why_it_is_not_used(project):
    project.ok("deprecate", "--dim", "plans")
    assert (
        "plans is deprecated" in project.run("show", project.ok("add", "Later", "--dim", "plans")["id"]).out
    )


def test_the_scripts_cannot_cut_a_thought_that_mentions_the_suffix(project):
    project.ok("add", "Write a | suggested-dim:plans after it")
    (content,) = (path.read_bytes() for path in project.store.glob("raw/*.md"))
    assert (
        content.decode().rsplit(" | suggested-dim:", 1)[0].endswith("Write a | suggested-dim:plans after it")
    )


def test_an_entry_that_leaves_the_backlog_is_no_longer_done(project):
    project.file("backlog", "Ship it")
    project.ok("backlog", project.id_of("Ship it"), "done")
    project.ok("move", project.id_of("Ship it"), "--dim", "plans")
    assert project.read("mdbase/details/plans.md").endswith("- Ship it\n")


def test_a_secret_that_was_edited_out_is_tracked_down(project):
    secret = "sk-" + "Zx81kQ0pLm4Nv7Rt2Yw9Bc5Df3Gh6Jk8"
    thought = project.ok("add", f"The key is {secret}", "--dim", "rules")["id"]
    project.ok("approve", thought, "--yes")
    project.ok("mdbase", "export")
    notices = project.ok("edit", thought, "The key is in the vault")["notices"]
    assert [notice["code"] for notice in notices] == ["thoughts.secret_in_history"]
    assert secret not in project.read(".tui/log.jsonl")
    assert [item["code"] for item in project.ok("doctor")["items"]] == ["health.secret_exported"]
    project.ok("mdbase", "export")
    project.ok("purge", "--history", "--yes")
    assert not [p for p in project.store.rglob("*") if p.is_file() and secret.encode() in p.read_bytes()]
    assert project.filed() == ["The key is in the vault"]
