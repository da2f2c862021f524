"""A thought's life on the command line: its id, its dialect and its undo."""

import pytest

SECRET = "sk-" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6"


def test_an_id_survives_every_verdict_and_may_be_abbreviated(project):
    id_ = project.ok("add", "Use pnpm")["id"]
    for verb, *rest in (["ignore"], ["restore"], ["approve"], ["move", "--dim", "rules"], ["deprecate"]):
        project.ok(verb, id_[:4], *rest)
        assert [item["id"] for item in project.items()] == [id_]


def test_repeats_are_told_apart_by_a_suffix(project):
    project.capture("10:00", "Again", "rules")
    project.capture("11:00", "Again", "plans")
    first, second = (item["id"] for item in project.items())
    assert second == f"{first}-2"
    project.ok("approve", second)
    assert (project.filed("plans"), project.inbox()) == (["Again"], ["Again"])


def test_an_ambiguous_or_unknown_id_changes_nothing(project):
    project.file("rules", *(f"Rule {n}" for n in range(17)))
    ids = [item["id"] for item in project.items()]
    shared = max((id_[0] for id_ in ids), key=[id_[0] for id_ in ids].count)
    assert project.json("deprecate", shared)["error"]["code"] == "thoughts.ambiguous_id"
    assert project.json("deprecate", ids[0], "ffffffff")["error"]["code"] == "thoughts.no_such_id"
    assert len(project.filed()) == 17


def test_an_edit_prints_the_new_id_and_what_refers_to_it_follows(project):
    old, new = (project.ok("add", text)["id"] for text in ("Use npm", "Use pnmp"))
    project.ok("supersede", old, new)
    printed = project.run("edit", new, "Use pnpm").out.split()[0]
    assert project.ok("show", old)["superseded_by"] == printed == project.id_of("Use pnpm")
    assert not any(b"pnmp" in data for data in project.contents().values())


@pytest.mark.parametrize(
    ("dialect", "suffix", "ignored", "done"),
    [
        ("en", "| suggested-dim:backlog", "(ignored with --last)", "## Done"),
        ("zh", "| 待归入:backlog", "（--last 忽略）", "## 已完成"),
    ],
)
def test_a_store_is_written_in_its_own_dialect(bare, dialect, suffix, ignored, done):
    bare.ok("init", "--dialect", dialect)
    added = bare.ok("add", "CSV export", "--dim", "backlog")
    assert bare.read(f"raw/{added['date']}-u.md").endswith(f"CSV export {suffix}\n")
    bare.ok("ignore")
    assert bare.read(f"ignored/{added['date']}.md").endswith(f"{ignored}\n")
    bare.ok("run", "restore {id} && sortin && backlog {id} done".format_map(added))
    assert "CSV export" in bare.read("mdbase/backlog.md").partition(done)[2]


def test_both_dialects_are_read_in_any_store(project):
    project.write("raw/2026-06-01.md", "- [10:00] one | suggested-dim:rules\n- [10:01] 二 | 待归入:plans\n")
    assert project.ok("sortin")["dimensions"] == {"rules": 1, "plans": 1}
    assert project.filed() == ["二", "one"]


@pytest.mark.parametrize(
    "text",
    [
        "a | b | suggested-dim:rules",
        "<!-- processed -->",
        "~~not struck~~",
        "[x] [10:00] [source:a.md] not marks",
        "--dry",
        "- starts like a list",
        "# not a heading",
        "ends like this (ignored by suffix)",
        "[bold]list[str][/] 100% {braces}",
    ],
)
def test_wording_is_kept_through_every_pane(project, text):
    id_ = project.ok("add", "--", text)["id"]
    for verb in ("ignore", "restore", "approve", "deprecate", "restore"):
        project.ok(verb, id_)
        assert [item["text"] for item in project.items()] == [text], verb


def test_undo_keeps_what_an_agent_added_since(project):
    project.capture("10:00", "first", "rules")
    project.ok("approve", project.id_of("first"))
    project.capture("10:05", "second")
    project.file("rules", "filed by the skill", day="2026-06-02")
    project.ok("undo")
    assert (project.inbox(), project.filed()) == (["first", "second"], ["filed by the skill"])


def test_undo_refuses_a_changed_line_and_can_skip_it(project):
    project.file("rules", "Use tabs")
    project.ok("edit", project.id_of("Use tabs"), "Use spaces")
    project.write(
        "mdbase/details/rules.md", project.read("mdbase/details/rules.md").replace("spaces", "spaces!")
    )
    ran = project.run("undo")
    assert ran.status == 1 and "rules.md:" in ran.err and "--skip" in ran.err
    project.ok("undo", "--skip")
    assert project.filed() == ["Use spaces!"]


def test_a_new_change_ends_redo_and_the_log_keeps_everything(project):
    project.ok("run", "add one && undo && instant on")
    assert not project.ok("redo")["changed"]
    codes = [item["code"] for item in project.ok("log")["items"]]
    assert codes[-3:] == ["thoughts.added", "session.undone", "thoughts.instant_on"]


def test_a_secret_is_masked_and_needs_a_yes(project):
    id_ = project.ok("add", f"the key is {SECRET}")["id"]
    assert SECRET not in project.run("raw").out and SECRET in project.run("raw", "--reveal").out
    assert project.ok("sortin")["held"] == [id_]
    assert project.run("approve", id_).status == 1
    project.ok("approve", id_, "--yes")
    assert project.inbox() == []


def test_export_copies_bytes_unchanged(project):
    data = "\ufeff# 规则\r\n\r\n- 不要用蓝色".encode()
    project.write("mdbase/details/rules.md", data)
    project.ok("mdbase", "export", "--rules")
    exported = project.contents("export")
    del exported["export/.gitignore"]
    assert exported == {"export/details/rules.md": data}
