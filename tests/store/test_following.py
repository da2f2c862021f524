"""Imported entries follow their source."""

import shutil

import pytest

from tests.git.clones import Clone, start
from tests.store.test_importing import put
from ustht_tui.text.judging.identity import identity_key
from ustht_tui.text.judging.keys import key_of

RECORD = "# Queues\n\n## Status\n\n{}\n\n## Decision\n\n{}\n"
OLD, NEW, OTHER = (
    "Never keep jobs for more than 7 days.",
    "Never keep jobs for more than 30 days.",
    "禁止提交密钥",
)
FIRST = "adr/0001-queues.md"


def record(project, status="Accepted", text=OLD, name=FIRST):
    return put(project, name, RECORD.format(status, f"{text}\n\n{OTHER}" if name == FIRST else text))


def offers(project):
    """The doctor and resort must agree."""
    items = [
        item for item in project.ok("resort", "--dry")["items"] if item["kind"] in ("update", "deprecate")
    ]
    findings = [item for item in project.json("doctor")["items"] if item["code"].startswith("imports.")]
    assert len(findings) == len(items)
    assert all(item["key"] in finding["message"] for item, finding in zip(items, findings, strict=True))
    return items


def accept(project):
    items = offers(project)
    project.ok("resort", "--accept", *(item["key"] for item in items))
    assert offers(project) == []
    return [item["kind"] for item in items]


@pytest.fixture
def imported(project):
    record(project)
    project.ok("import", "adr")
    assert offers(project) == []
    return project


def test_a_changed_source_updates_the_entry_and_keeps_the_old_wording(imported):
    record(imported, text=NEW)
    before = imported.contents()
    assert accept(imported) == ["update"]
    assert (set(imported.filed()), imported.filed(status="superseded")) == ({NEW, OTHER}, [OLD])
    assert not imported.ok("import", "adr")["changed"]
    imported.ok("undo")
    assert imported.contents() == before


@pytest.mark.parametrize("status", ["Superseded by [2](0002.md)", "Deprecated", "已废弃"])
def test_a_withdrawn_record_deprecates_its_entries(imported, status):
    record(imported, status)
    assert accept(imported) == ["deprecate"] * 2
    assert imported.filed() == []


@pytest.mark.parametrize(
    ("status", "sure"),
    [
        ("Accepted\n\nSupersedes [1. Queues](0001-queues.md)", [True] * 2),
        ("Accepted. **Supersedes:** ADR-7 and ADR-001", [True] * 2),
        ("已接受，取代 ADR-0001", [True] * 2),
        ("Accepted. Partially supersedes ADR-1", [False] * 2),
        ("Proposed\n\nSupersedes ADR-1", []),
        ("Accepted. Supersedes ADR-11", []),
        ("已接受，不取代 ADR-0001", []),
    ],
)
def test_a_newer_record_supersedes(imported, status, sure):
    record(imported, status, "We use Kafka.", "adr/0002-kafka.md")
    assert [item["sure"] for item in offers(imported)] == sure


def test_in_a_log_only_the_superseded_record_goes(project):
    put(
        project,
        "log.md",
        "# Log\n## ADR-1\nWe use Redis.\n## ADR-2\nNever push.\n## ADR-3\nSupersedes ADR-1\n\nWe use Kafka.",
    )
    project.ok("import", "log.md")
    assert [item["texts"] for item in offers(project)] == [["We use Redis."]]


def test_a_removed_line_and_a_removed_file(imported):
    record(imported, text="")
    assert accept(imported) == ["deprecate"] and imported.filed() == [OTHER]
    shutil.rmtree(imported.path / "adr")
    assert accept(imported) == ["deprecate"] and imported.filed() == []


def test_a_renamed_file_is_followed(imported):
    (imported.path / FIRST).rename(imported.path / "adr/0001-jobs.md")
    assert accept(imported) == ["update"] * 2
    assert f"[source:adr/0001-jobs.md] {OLD}" in imported.read("mdbase/details/rules.md")


def test_formatting_is_no_change(imported):
    text = RECORD.format("Accepted", f"- **Never** keep jobs\n  for more than 7 days\n- {OTHER}。")
    put(imported, FIRST, text.replace("\n", "\r\n"), "utf-16")
    assert offers(imported) == []


def test_a_heading_that_turns_a_rule_round_is_a_change(project):
    put(project, "a.md", "## Rules\n- Use mocks")
    project.ok("import", "a.md")
    put(project, "a.md", "## Never\n- Use mocks")
    assert accept(project) == ["update"] and project.filed() == ["Never: Use mocks"]


@pytest.mark.parametrize("command", ["edit", "restate"])
def test_own_wording_is_no_change_but_is_still_followed(imported, command):
    imported.ok(command, imported.id_of(OLD), "任务一周后删除")
    assert offers(imported) == []
    record(imported, text=NEW)
    assert [(item["kind"], item["sure"]) for item in offers(imported)] == [("update", False)]


def test_a_rejection_holds_until_the_next_change(imported):
    record(imported, text=NEW)
    imported.ok("resort", "--reject", offers(imported)[0]["key"])
    assert offers(imported) == [] and OLD in imported.filed()
    record(imported, text=NEW.replace("30", "60"))
    assert len(offers(imported)) == 1


def test_a_secret_in_the_new_wording_is_not_filed(imported):
    record(imported, text=f"{OLD} sk-" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4")
    assert accept(imported) == ["deprecate"] and imported.filed() == [OTHER]


def test_a_proposed_record_that_was_taken_stays(project):
    record(project, "Proposed")
    assert project.ok("import", "adr", "--proposed")["imported"] == 2
    assert offers(project) == []


@pytest.mark.parametrize("mark", ["https://example.invalid/a.md", "meeting", "../outside.md"])
def test_a_source_that_is_no_file_of_the_project_is_not_followed(project, mark):
    project.file("rules", f"[source:{mark}] {OLD}")
    assert offers(project) == []


def test_a_clone_tells_a_changed_source_from_a_reworded_entry(tmp_path):
    ours = start(tmp_path / "ours")
    record(ours)
    ours.ok("import", "adr")
    ours.commit()
    ours.ok("edit", ours.id_of(OTHER), "No keys in git")
    ours.commit()
    ours.git("clone", "-q", ".", "../theirs")
    theirs = Clone(tmp_path / "theirs")
    assert offers(theirs) == []
    record(theirs, text=NEW)
    theirs.commit()
    assert accept(theirs) == ["update"] and set(theirs.filed()) == {NEW, "No keys in git"}
    put(theirs, FIRST, RECORD.format("Accepted", NEW))
    assert [item["texts"] for item in offers(theirs)] == [["No keys in git"]]


def test_a_source_in_another_worktree_is_not_gone(tmp_path):
    main = start(tmp_path / "main")
    main.ok("share", "none")
    main.commit()
    main.git("worktree", "add", "../beside")
    beside = Clone(tmp_path / "beside")
    record(beside)
    assert beside.ok("import", "adr")["imported"] == 2
    assert offers(main) == []


async def test_the_app_offers_it_under_resort(imported):
    record(imported, text=NEW)
    async with imported.open() as app:
        await app.press("R")
        await app.press("a", "enter")
    assert set(imported.filed()) == {NEW, OTHER}


@pytest.mark.parametrize(
    ("document", "wording"),
    [
        ("```\nx\n```\n## Adding a page\nIn The Title:\n- Use nouns\n```\ny\n```", "In The Title: Use nouns"),
        ("Comment ONLY when:\n1. it is unclear\n2. it is slow", "Comment ONLY when: it is slow"),
        ("<ui_rules>\n\n- Never nest tabs\n</ui_rules>", "Never nest tabs </ui_rules>"),
    ],
)
def test_what_an_earlier_release_worded_otherwise_has_not_changed(project, document, wording):
    put(project, "a.md", document)
    project.file("rules", f"[source:a.md] {wording}")
    project.write(".tui/imported", key_of(identity_key(wording).lower()) + "\n")
    assert offers(project) == []
    put(project, "a.md", "Nothing here.")
    assert accept(project) == ["deprecate"]
