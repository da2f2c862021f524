import pytest

from ustht_tui.features.importing.candidates import find_candidates
from ustht_tui.features.importing.filing import plan_import
from ustht_tui.session.store_changes import change_store

NOTES = "# Heron\n\nAn invoicing service.\n\n- Never push to main.\n- 数据库采用 PostgreSQL\n"
FOUND = {"Never push to main.", "数据库采用 PostgreSQL"}


def put(project, name, text=NOTES, encoding="utf-8"):
    path = project.path / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def test_decisions_are_filed_with_their_source_which_is_not_changed(project):
    source = put(project, "docs/notes.md")
    items = project.ok("import", "docs")["items"]
    assert [(item["line"], item["dimension"]) for item in items] == [(5, "rules"), (6, "dev-stack")]
    assert {item["id"] for item in items} == {item["id"] for item in project.items()}
    assert "- [source:docs/notes.md] Never push to main.\n" in project.read("mdbase/details/rules.md")
    assert source.read_bytes() == NOTES.encode()


def test_a_chinese_store_gets_the_chinese_mark(bare):
    bare.ok("init", "--dialect", "zh")
    put(bare, "AGENTS.md")
    bare.ok("import", "AGENTS.md")
    assert "- [来源:AGENTS.md] 数据库采用 PostgreSQL" in bare.read("mdbase/details/dev-stack.md")


def test_importing_again_adds_nothing_even_of_what_was_turned_down(project):
    put(project, "AGENTS.md")
    put(project, "CLAUDE.md")
    assert project.ok("import", ".")["imported"] == 2
    project.ok("ignore", project.id_of("Never push to main."))
    project.ok("deprecate", project.id_of("数据库采用 PostgreSQL"))
    assert not project.ok("import", ".")["changed"]


def test_a_rule_that_the_store_has_in_other_markup_is_not_imported(project):
    put(project, "AGENTS.md")
    project.file("rules", "**Never** push to `main`.")
    assert project.ok("import", ".")["imported"] == 1


def test_only_the_ticked_candidates_are_filed(project):
    put(project, "AGENTS.md")
    session = project.session()
    _, first, _ = find_candidates(session.read_store(), project.path, ["AGENTS.md"], [])
    change_store(session, lambda store: plan_import(store, [first, first]))
    assert project.filed() == ["Never push to main."]


def test_one_dimension_can_be_chosen_and_the_import_undone(project):
    put(project, "AGENTS.md")
    before = project.contents()
    project.ok("import", "AGENTS.md", "--dim", "legacy")
    assert set(project.filed("legacy")) == FOUND
    project.ok("undo")
    assert project.contents() == before


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("../other.md", "upkeep.outside_project"),
        ("link.md", "upkeep.outside_project"),
        (".ustht/mdbase", "upkeep.inside_store"),
        ("missing.md", "upkeep.no_such_path"),
        ("main.py", "upkeep.not_markdown"),
    ],
)
def test_what_cannot_be_imported_is_refused(project, typed, code):
    (project.path / "link.md").symlink_to(put(project, "../other.md"))
    put(project, "main.py")
    assert project.json("import", typed)["error"]["code"] == code
    assert project.filed() == []


def test_a_folder_reports_what_it_passes_over_and_leaves_out_other_peoples_files(project):
    (project.path / "link.md").symlink_to(put(project, "../other.md", "Never use tabs."))
    put(project, "node_modules/x/README.md", "Never use spaces.")
    put(project, "huge.md", "x" * 3_000_000)
    put(project, "notes.md")
    project.ok("agent", "install", "claude")
    answer = project.ok("import", ".")
    assert {problem["code"] for problem in answer["problems"]} == {
        "upkeep.outside_project",
        "files.too_large",
    }
    assert set(project.filed()) == FOUND


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_file_from_windows_gives_the_same(project, encoding):
    put(project, "notes.md", NOTES.replace("\n", "\r\n").rstrip(), encoding)
    project.ok("import", "notes.md")
    assert set(project.filed()) == FOUND


def test_odd_names_and_wording_survive(project):
    text = "[Draft] Never use `[x]` <!-- deprecated 2026-01-01 -->"
    put(project, "[old] notes.md", text)
    project.ok("import", ".")
    assert project.filed() == [text]


def test_the_brief_is_not_imported_back(project):
    project.file("rules", "Never push to main")
    project.ok("brief", "--write", "AGENTS.md")
    project.ok("edit", project.id_of("Never push to main"), "Never push to a release branch")
    assert not project.ok("import", "AGENTS.md")["changed"]


def test_a_secret_needs_a_yes(project):
    put(project, "notes.md", "Always use the key sk-" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6")
    assert project.ok("import", "notes.md")["held"] == ["notes.md:1"]
    assert project.filed() == []
    assert project.ok("import", "notes.md", "--yes")["imported"] == 1


def test_what_was_reworded_is_not_imported_again(project):
    put(project, "AGENTS.md")
    project.ok("import", "AGENTS.md")
    project.ok("edit", project.id_of("Never push to main."), "Only CI pushes to main")
    answer = project.ok("import", ".")
    assert not answer["changed"]
    assert [problem["code"] for problem in answer["problems"]] == ["upkeep.imported_before"]
    (project.store / ".tui/imported").unlink()
    assert project.ok("import", ".")["imported"] == 1


def test_an_import_that_was_previewed_or_undone_is_not_remembered(project):
    put(project, "first.md", "Never use tabs.")
    put(project, "AGENTS.md")
    for name, count in (("first.md", 1), ("AGENTS.md", 2)):
        project.ok("import", name, "--dry")
        project.ok("import", name)
        project.ok("undo")
        assert project.ok("import", name)["imported"] == count
    project.ok("undo")
    project.ok("redo")
    project.ok("edit", project.id_of("Never push to main."), "Only CI pushes to main")
    assert not project.ok("import", ".")["changed"]


def test_a_record_that_is_not_in_force_is_reported(project):
    put(project, "adr.md", "# Queues\n\n**Status:** Proposed\n\nWe use Kafka.")
    (problem,) = project.ok("import", "adr.md")["problems"]
    assert problem["code"] == "upkeep.not_in_force" and "Proposed" in problem["message"]


def test_the_items_of_one_sentence_share_a_dimension(project):
    put(project, "notes.md", "Before release you must:\n- rebuild the Docker image with Vite and pnpm\n- tag")
    one, other = project.ok("import", "notes.md")["items"]
    assert one["dimension"] == other["dimension"]


def test_several_paths_are_one_import(project):
    put(project, "a.md", "Never use tabs.")
    put(project, "docs/b.md")
    assert project.ok("import", "a.md", "docs", "docs/b.md")["imported"] == 3
    project.ok("undo")
    assert project.filed() == []


def test_a_passed_over_line_is_counted_listed_and_can_be_taken(project):
    put(project, "notes.md")
    assert project.ok("import", "notes.md", "--dry")["passed_over"] == 1
    (item,) = project.ok("import", "notes.md", "--passed")["items"]
    assert (item["text"], item["line"], project.filed()) == ("An invoicing service.", 3, [])
    assert (
        project.ok("import", "notes.md", "--take", "3=plans", "--take", "notes.md:5=git")["passed_over"] == 0
    )
    assert (project.filed("plans"), project.filed("git")) == (
        ["An invoicing service."],
        ["Never push to main."],
    )


@pytest.mark.parametrize(
    ("typed", "code"),
    [("x", "imports.bad_take"), ("a.md:2", "imports.nothing_there"), ("3", "imports.which_file")],
)
def test_taking_a_line_that_is_not_there_imports_nothing(project, typed, code):
    put(project, "a.md")
    put(project, "b.md", "Never use tabs.")
    assert project.json("import", ".", "--take", typed)["error"]["code"] == code
    assert project.filed() == []


def test_a_proposed_record_can_be_taken(project):
    put(project, "1.md", "# Queues\n\nStatus: Proposed\n\nWe use Kafka.")
    put(project, "2.md", "# Cache\n\nStatus: Rejected\n\nWe use Redis.")
    (problem,) = project.ok("import", ".", "--proposed")["problems"]
    assert project.filed() == ["We use Kafka."] and "Rejected" in problem["message"]


def test_principles_are_rules_although_they_sound_like_tasks(project):
    put(
        project,
        "a.md",
        "# Backlog app\n## Principles\n- Write tests first\n- Fix bugs before features\n## TODO\n- CSV export",
    )
    project.ok("import", "a.md")
    assert (len(project.filed("rules")), project.filed("backlog")) == (2, ["CSV export"])


def test_what_an_earlier_release_imported_without_its_subject_is_not_imported_twice(project):
    put(project, "a.md", "## Coverage rules\n- Overall: 80%")
    project.file("general", "[source:a.md] Overall: 80%")
    assert not project.ok("import", "a.md")["changed"]


async def test_the_app_changes_a_dimension_and_takes_a_passed_over_line(project):
    put(project, "my notes.md")
    put(project, "b.md", "Never use tabs.")
    async with project.open() as app:
        await app.press(
            "i", *"'my notes.md' b.md", "enter", "m", *"plans", "enter", "o", "g", "space", "enter"
        )
    assert project.filed("plans") == ["Never push to main."]
    assert set(project.filed()) == {*FOUND, "An invoicing service.", "Never use tabs."}


def test_a_preview_shows_the_entries_and_no_hashes(project):
    put(project, "AGENTS.md")
    diff = project.ok("import", "AGENTS.md", "--dry")["diff"]
    assert "+- [source:AGENTS.md] Never push to main." in diff
    assert ".tui" not in diff
