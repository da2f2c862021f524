"""What purge, resort, import and the doctor make of a shaped thought."""

import pytest

from tests.shaping.test_commands import SECRET, shapes


@pytest.mark.parametrize("sort", [["status"], ["sortin"]])
def test_a_purge_takes_both_wordings(project, sort):
    id = project.ok("add", "wretched azure")["id"]
    project.ok(*sort)
    project.ok("mdbase", "export")
    project.ok("purge", project.ok("restate", id, "spotless cerulean")["id"], "--yes")
    left = b"".join(path.read_bytes() for path in project.store.rglob("*") if path.is_file())
    assert b"azure" not in left and b"cerulean" not in left


@pytest.mark.parametrize("sort", [["status"], ["sortin"]])
def test_purging_one_part_leaves_the_other_without_the_original(project, sort):
    project.ok("split", project.ok("add", "tabs and wretched azure")["id"], "Use tabs", "No azure")
    project.ok(*sort)
    project.ok("mdbase", "export")
    project.ok("purge", project.id_of("No azure"), "--yes")
    assert shapes(project) == [("Use tabs", None, [], None)]
    assert b"azure" not in b"".join(project.contents().values())


def test_resort_folds_nothing_that_differs_in_scope(project):
    project.file("rules", "Use tabs", "Use tabs <!-- ustht:paths web/** -->")
    project.capture("14:30", "Use tabs <!-- ustht:paths api/** -->", "rules", day="2026-06-02")
    assert project.ok("resort")["folded"] == 0
    assert [paths for _, _, paths, _ in shapes(project)] == [[], ["web/**"], ["api/**"]]


def test_a_restated_import_is_not_offered_again(project):
    (project.path / "notes.md").write_text("Never push to main.\n")
    project.ok("import", "notes.md")
    project.ok("restate", project.items()[0]["id"], "Open a pull request")
    project.ok("import", "notes.md", "--again")
    assert len(project.items()) == 1


def test_a_secret_in_the_original_is_gated_and_reported(project):
    id = project.ok("restate", project.ok("add", SECRET)["id"], "Keep keys in the vault")["id"]
    assert project.json("approve", id)["error"]["code"] == "cli.secret_needs_yes"
    assert "health.secret" in [item["code"] for item in project.json("doctor")["items"]]


def test_the_doctor_keeps_marks_as_it_respells(project):
    project.write("raw/2026-06-01.md", "* [9:05] one <!-- ustht:paths a -->\n")
    project.file("general", "two <!-- ustht:paths b --> | 待归入:rules")
    project.ok("doctor", "--fix")
    assert shapes(project) == [("one", None, ["a"], None), ("two", None, ["b"], None)]


@pytest.mark.parametrize("home", ["rule", "instructions"])
def test_a_promoted_thought_still_says_which_files_it_is_for(project, home):
    project.file("rules", "Use tabs <!-- ustht:paths web/** -->")
    assert (
        "Use tabs (only for `web/**`)"
        in project.ok("promote", project.id_of("Use tabs"), "--to", home, "--dry")["diff"]
    )
