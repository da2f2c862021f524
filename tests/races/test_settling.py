"""Each way in which an unlocked writer can cross one of our changes, played step by step."""

import os
import random
import shutil
import time
from types import SimpleNamespace

import pytest

from tests.project import DAY
from tests.races.writers import Imitation
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.session import PreviewStale
from ustht_tui.session.store_changes import change_store, preview, settle
from ustht_tui.store import lookup
from ustht_tui.store.edit import verdicts
from ustht_tui.store.edit.sortin import plan_sortin
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.races import unsettled

RAW, RULES, MARKER = f"raw/{DAY}.md", "mdbase/details/rules.md", "<!-- processed -->\n"
TABS, LATE = "- [09:00] Use tabs | suggested-dim:rules\n", "- [09:01] Late | suggested-dim:rules\n"


@pytest.fixture(autouse=True)
def one_thought(project):
    """The inbox holds one thought."""
    project.write(RAW, TABS)


def overwrite(project, name, content):
    (project.store / name).write_text(content)


def file_just_now(project, text, day=DAY):
    """File a rule as the skill's sortin does. It stays just written, however slow the test is."""
    project.file("rules", text, day=day)
    soon = time.time() + 60
    os.utime(project.store / RULES, (soon, soon))


def places(project):
    """Where each thought is after the repair, which leaves none of them stranded."""
    settle(project.session())
    assert lookup.stranded(project.session().read_store()) == []
    return sorted((item["text"], item["status"]) for item in project.items())


@pytest.mark.parametrize(
    ("words", "decided"),
    [
        (["approve"], ("Use tabs", "active")),
        (["ignore"], ("Use tabs", "ignored")),
        (["edit", "Tabs"], ("Tabs", "pending")),
    ],
)
@pytest.mark.parametrize("lands", ["in the replaced file", "in the new file"])
def test_a_capture_that_began_before_our_change(project, words, decided, lands):
    with (project.store / RAW).open("r+") as replaced:
        project.ok(words[0], project.id_of("Use tabs"), *words[1:])
        replaced.write(TABS + LATE) if lands == "in the replaced file" else overwrite(
            project, RAW, TABS + LATE
        )
    before = project.contents()
    assert "Late" in project.inbox() and "Use tabs" not in project.inbox()
    assert project.contents() == before
    assert places(project) == [("Late", "pending"), decided]
    assert "Use tabs" not in project.read(RAW)


def test_a_late_line_is_rescued_once_even_if_it_is_then_edited(project):
    with (project.store / RAW).open("a") as replaced:
        project.ok("approve", project.id_of("Use tabs"))
        replaced.write(LATE)
    project.ok("edit", project.id_of("Late"), "Later")
    assert places(project) == [("Later", "pending"), ("Use tabs", "active")]


@pytest.mark.parametrize("rescued", ["before it is filed", "after it is filed"])
def test_a_late_line_that_the_skills_sortin_had_read_is_filed_once(project, rescued):
    with (project.store / RAW).open("a") as replaced:
        project.ok("approve", project.id_of("Use tabs"))
        replaced.write(LATE)
    if rescued == "before it is filed":
        settle(project.session())
    project.file("rules", "Late")
    overwrite(project, RAW, MARKER)
    settle(project.session())
    Imitation(project, random.Random(0)).sortin()
    assert places(project) == [("Late", "active"), ("Use tabs", "active")]


def test_a_capture_under_the_marker_that_we_just_wrote(project):
    project.ok("sortin")
    overwrite(project, RAW, MARKER + LATE)
    assert places(project) == [("Late", "pending"), ("Use tabs", "active")]


@pytest.mark.parametrize("marked", ["with our line", "from a stale read"])
def test_the_skills_sortin_marks_a_file_that_we_just_added_to(project, marked):
    project.ok("edit", project.id_of("Use tabs"), "Tabs")
    ours = f"raw/{DAY}-u.md"
    read_by_skill = project.read(ours)
    project.write(RAW, LATE)
    project.ok("move", project.id_of("Late"), "--dim", "plans")
    project.file("rules", "Tabs")
    overwrite(project, ours, MARKER + (project.read(ours) if marked == "with our line" else read_by_skill))
    assert places(project) == [("Late", "pending"), ("Tabs", "active")]


@pytest.mark.parametrize(("verdict", "status"), [("approve", "active"), ("ignore", "ignored")])
@pytest.mark.parametrize("filed", ["before", "after"])
def test_the_skills_sortin_files_the_line_that_we_decide(project, verdict, status, filed):
    if filed == "before":
        file_just_now(project, "Use tabs")
    project.ok(verdict, project.ok("raw")["items"][0]["id"])
    if filed == "after":
        project.file("rules", "Use tabs")
    overwrite(project, RAW, MARKER + project.read(RAW))
    assert places(project) == [("Use tabs", status)]


@pytest.mark.parametrize("marked", ["from a fresh read", "from a stale read"])
def test_the_skills_sortin_filed_the_line_a_while_before_we_ignore_it(project, monkeypatch, marked):
    project.file("rules", "Use tabs")
    filed = time.time() - 0.2
    os.utime(project.store / RULES, (filed, filed))
    monkeypatch.setattr(unsettled, "SETTLE_SECONDS", 3600)
    project.ok("ignore", project.ok("raw")["items"][0]["id"])
    overwrite(project, RAW, MARKER + (TABS if marked == "from a stale read" else ""))
    assert places(project) == [("Use tabs", "ignored")]


@pytest.mark.parametrize("seconds", [-60, -0.2, 7200], ids=["slow plan", "quick plan", "written again"])
@pytest.mark.parametrize(("verdict", "status"), [("approve", "active"), ("ignore", "ignored")])
def test_the_skills_copy_goes_whenever_it_was_filed(project, seconds, verdict, status):
    written = time.time() + seconds
    project.ok(verdict, project.id_of("Use tabs"))
    project.file("rules", "Use tabs")
    os.utime(project.store / RULES, (written, written))
    overwrite(project, RAW, MARKER)
    assert places(project) == [("Use tabs", status)]


@pytest.mark.parametrize("inbox", ["", MARKER], ids=["alone", "after a later sortin"])
def test_an_ignored_thought_that_is_later_filed_by_hand_stays(project, monkeypatch, inbox):
    later = time.time() + 60
    project.ok("ignore", project.id_of("Use tabs"))
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)
    project.file("rules", "Use tabs")
    overwrite(project, RAW, inbox)
    for name in (RULES, RAW):
        os.utime(project.store / name, (later, later))
    assert [notice["code"] for notice in project.ok("instant", "on")["notices"]] == ["thoughts.differs"]
    assert "Use tabs" in project.read(RULES)


def test_a_slow_plan_still_knows_the_copy_that_was_just_filed(project, monkeypatch):
    def slowly(store):
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: later)
            return verdicts.ignore(store, store.pending())

    later = time.time() + 600
    file_just_now(project, "Use tabs")
    change_store(project.session(), slowly)
    overwrite(project, RAW, MARKER)
    assert places(project) == [("Use tabs", "ignored")]


@pytest.mark.parametrize(("verdict", "status"), [("approve", "active"), ("ignore", "ignored")])
def test_the_skills_sortin_files_a_leftover_before_we_remove_it(project, verdict, status):
    project.ok(verdict, project.id_of("Use tabs"))
    overwrite(project, RAW, TABS + LATE)
    project.file("rules", "Use tabs", "Late")
    settle(project.session())
    overwrite(project, RAW, MARKER + project.read(RAW))
    assert places(project) == [("Late", "active"), ("Use tabs", status)]


@pytest.mark.parametrize(
    ("words", "decided"),
    [
        (["ignore"], ("Use tabs", "ignored")),
        (["edit", "Tabs"], ("Tabs", "active")),
        (["deprecate"], ("Use tabs", "deprecated")),
    ],
)
@pytest.mark.parametrize("looked", ["before the marking", "only after it"])
def test_a_verdict_on_the_copy_that_the_skills_sortin_has_just_filed(project, words, decided, looked):
    day, minute = time.strftime("%Y-%m-%d %H:%M").split()
    name, line = f"raw/{day}.md", f"- [{minute}] Use tabs | suggested-dim:rules\n"
    (project.store / RAW).unlink()
    overwrite(project, name, line)
    listed = project.id_of("Use tabs")
    file_just_now(project, "Use tabs", day)
    project.ok(words[0], listed, *words[1:])
    if looked == "before the marking":
        settle(project.session())
    overwrite(project, name, MARKER + line)
    assert places(project) == [decided]


@pytest.mark.parametrize("words", [["ignore"], ["edit", "Tabs"]])
@pytest.mark.parametrize("written", ["long ago", "by us just now"])
def test_a_verdict_on_an_older_entry_leaves_its_repeat_in_the_inbox(project, words, written):
    project.write(RULES, f"## {DAY}\n\n- Use tabs\n")
    if written == "by us just now":
        project.ok("guard", project.ok("mdbase", "show", "rules")["items"][0]["id"], "--command", "deploy")
    (entry,) = project.ok("mdbase", "show", "rules")["items"]
    project.ok(words[0], entry["id"], *words[1:])
    assert project.inbox() == ["Use tabs"]


@pytest.mark.parametrize("lands", ["in the replaced file", "in the new file"])
def test_the_skills_sortin_rewrites_the_dimension_that_we_change(project, lands):
    theirs = f"{project.read(RULES)}\n## 2026-05-01\n\n- Theirs\n"
    with (project.store / RULES).open("r+") as replaced:
        project.ok("sortin")
        replaced.write(theirs) if lands == "in the replaced file" else overwrite(project, RULES, theirs)
    assert places(project) == [("Theirs", "active"), ("Use tabs", "active")]


def write_slowly(project, monkeypatch, content):
    """Truncate the rules as the skill does, and write them only once ustht waits for that."""
    overwrite(project, RULES, "")
    emptied = os.stat(project.store / RULES).st_mtime
    clock = SimpleNamespace(
        time=lambda: emptied + 1, time_ns=time.time_ns, sleep=lambda _: overwrite(project, RULES, content)
    )
    monkeypatch.setattr(unsettled, "time", clock)


def test_a_dimension_that_a_slow_writer_has_truncated_keeps_its_prose(project, monkeypatch):
    whole = f"{project.read(RULES)}\nWhy these rules exist.\n\n## 2026-05-01\n\n- Theirs\n"
    write_slowly(project, monkeypatch, whole)
    project.ok("sortin")
    assert project.read(RULES).startswith(whole)
    assert places(project) == [("Theirs", "active"), ("Use tabs", "active")]


def test_an_entry_is_ignored_though_a_slow_writer_has_truncated_its_dimension(project, monkeypatch):
    project.file("rules", "Use tabs")
    project.write(RAW, MARKER + TABS)
    listed = project.id_of("Use tabs")
    write_slowly(project, monkeypatch, project.read(RULES))
    project.ok("ignore", listed)
    assert "# Rules" in project.read(RULES)
    assert places(project) == [("Use tabs", "ignored")]


def test_the_copy_that_a_repair_left_is_rescued_from_a_replaced_file(project):
    project.ok("sortin")
    project.file("rules", "Use tabs")
    settle(project.session())
    whole = project.read(RULES)
    assert whole.count("Use tabs") == 1
    project.write(RULES, "")
    with (project.store / RULES).open("a") as replaced:
        project.write(f"raw/{DAY}-2.md", LATE)
        project.ok("approve", project.id_of("Late"))
        replaced.write(whole)
    assert places(project) == [("Late", "active"), ("Use tabs", "active")]


def test_an_entry_under_a_topic_heading_is_not_taken_for_lost(project):
    project.write(RULES, f"## {DAY}\n\n### Naming\n\n- Short names\n")
    project.ok("deprecate", project.id_of("Short names"))
    project.file("plans", "Theirs")
    assert places(project) == [("Short names", "deprecated"), ("Theirs", "active"), ("Use tabs", "pending")]


def test_a_difference_made_after_the_settling_time_is_only_reported(project, monkeypatch):
    original = project.read(RULES)
    project.ok("sortin")
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)
    overwrite(project, RULES, original)
    later = os.stat(project.store / RULES).st_mtime + 60
    os.utime(project.store / RULES, (later, later))
    assert [notice["code"] for notice in project.ok("instant", "on")["notices"]] == ["thoughts.differs"]
    assert project.read(RULES) == original
    assert "health.stranded" in [item["code"] for item in project.ok("doctor")["items"]]


def test_a_dimension_that_was_deleted_is_not_brought_back(project):
    project.ok("sortin")
    (project.store / RULES).unlink()
    overwrite(project, "mdbase/details/plans.md", "# Plans\n\n- Theirs\n")
    settle(project.session())
    assert not (project.store / RULES).exists()


def test_a_backup_that_was_restored_with_its_date_is_not_repaired(project):
    before = project.read(RULES)
    project.ok("sortin")
    project.write(RULES, before)
    overwrite(project, "mdbase/details/plans.md", "# Plans\n\n- Theirs\n")
    settle(project.session())
    assert project.read(RULES) == before


def test_no_link_goes_before_its_time_and_none_stays_after(project, monkeypatch):
    project.ok("sortin")
    settle(project.session())
    assert list(project.store.glob(".tui/work/*/*.link"))
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)
    settle(project.session())
    assert list(project.store.glob(".tui/work/*")) == []


def test_a_clock_that_was_set_back_changes_nothing(project):
    project.write(f".tui/history/{8 * 10**18}.captured.json", "{}")
    original = project.read(RULES)
    project.ok("sortin")
    overwrite(project, RULES, f"{original}\n- Theirs\n")
    assert places(project) == [("Theirs", "active"), ("Use tabs", "active")]


def test_a_decided_line_stays_decided_without_our_own_state(project):
    project.ok("approve", project.id_of("Use tabs"))
    shutil.rmtree(project.store / ".tui")
    overwrite(project, RAW, TABS + LATE)
    assert places(project) == [("Late", "pending"), ("Use tabs", "active")]


def test_two_sessions_agree(project):
    one, other = project.session(), project.session()
    seen = other.read_store().pending()
    change_store(one, plan_sortin)
    with pytest.raises(Refusal, match="changed on disk"):
        change_store(other, lambda store: verdicts.ignore(store, lookup.current(store, seen)))
    for session in (one, other):
        assert [(entry.text, entry.status) for entry in session.read_store().entries()] == [
            ("Use tabs", "active")
        ]


def test_a_stale_preview_is_planned_again_and_not_applied(project):
    session = project.session()
    previewed = preview(session, plan_sortin)
    project.capture("09:01", "Late", "rules")
    with pytest.raises(PreviewStale) as stale, session.restricted(to=previewed):
        change_store(session, plan_sortin)
    assert project.filed() == []
    with session.restricted(to=stale.value.plan):
        change_store(session, plan_sortin)
    assert project.filed() == ["Use tabs", "Late"]


@pytest.mark.parametrize("overwritten", [False, True])
def test_undoing_the_verdicts_on_a_repeat_leaves_the_first_in_force(project, overwritten):
    project.write(RAW, TABS + TABS)
    project.file("rules", "Indent by 4")
    before, first = project.read(RULES), project.id_of("Use tabs")
    project.ok("approve", first)
    project.ok("supersede", f"{first}-2", project.id_of("Indent by 4"))
    project.ok("restore", f"{first}-2")
    project.ok("undo")
    project.ok("undo")
    if overwritten:
        overwrite(project, RULES, before)
    assert places(project) == [("Indent by 4", "active"), ("Use tabs", "active"), ("Use tabs", "pending")]


def test_a_line_that_a_change_only_moved_is_not_taken_for_the_skills(project):
    def reorder(store):
        edits = StoreEdit(store, Message("files.some_change"))
        edits.change(RULES).set_lines([f"## {DAY}", "", "- Third", "- First", "- Second"])
        return edits.finish()

    project.write(RULES, f"## {DAY}\n\n- First\n- Second\n- Third\n")
    change_store(project.session(), reorder)
    overwrite(project, RAW, TABS + LATE)
    settle(project.session())
    assert project.filed() == ["Third", "First", "Second"]


def test_a_line_that_was_filed_beside_its_twin_leaves_that_one(project):
    def file_again(store):
        edits = StoreEdit(store, Message("files.some_change"))
        edits.file_lines_of(store.filed()[0], "rules", ["- First"], None)
        return edits.finish()

    project.write(RULES, f"## {DAY}\n\n- First\n")
    change_store(project.session(), file_again)
    overwrite(project, RAW, TABS + LATE)
    settle(project.session())
    assert project.filed() == ["First", "First"]


def test_no_repair_redoes_verdicts_on_two_repeats_that_one_change_took_back(project):
    project.write(RULES, f"## {DAY}\n\n- Twice\n- Twice\n")
    id = project.id_of("Twice")
    for _ in range(2):
        active = next(item for item in project.items() if item["status"] == "active")
        project.ok("deprecate", active["id"])
    project.ok("restore", id, f"{id}-2")
    project.ok("edit", f"{id}-2", "Once")
    overwrite(project, RAW, TABS + LATE)
    settle(project.session())
    assert sorted(project.filed()) == ["Once", "Twice"]
