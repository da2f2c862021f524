import pytest

from tests.project import DAY
from ustht_tui.features.doctor.examiner import Examiner
from ustht_tui.files import document

RAW, INDEX = f"raw/{DAY}.md", "mdbase/README.ai.md"
MARKER, TABS = "<!-- processed -->\n", "- [09:00] Use tabs | suggested-dim:rules\n"
KEY = "sk-" + "a1B2c3D4e5" * 4


def found(project, *flags):
    return [(item["code"], item["line"]) for item in project.json("doctor", *flags)["items"]]


@pytest.mark.parametrize("dialect", ["en", "zh"])
def test_a_store_in_use_is_healthy(bare, dialect):
    bare.ok("init", "--dialect", dialect)
    for text in ("Edited", "Ignored", "Moved", "Deprecated", "Folded", "folded.", "a | suggested-dim:rules"):
        bare.ok("add", text, "--dim", "rules")
    (bare.path / "AGENTS.md").write_text("# Rules\n\n- Always run the tests before you commit.\n")
    bare.ok("import", "AGENTS.md")
    bare.ok("resort")
    bare.ok("edit", bare.id_of("Edited"), "Reworded")
    bare.ok("ignore", bare.id_of("Ignored"))
    bare.ok("move", bare.id_of("Moved"), "--dim", "backlog")
    bare.ok("deprecate", bare.id_of("Deprecated"))
    bare.ok("add", "Still pending")
    assert bare.run("doctor") == (0, "No problems found.\n", "")


@pytest.mark.parametrize("count", ["what the user decided", "2", "1"])
def test_prose_and_the_skills_way_of_counting_are_no_stale_index(project, count):
    project.file("rules", "Use tabs\n  - in Makefiles too")
    project.write(INDEX, project.read(INDEX).replace("| rules | 0 |", f"| rules | {count} |"))
    assert found(project) == []


def test_a_stranded_thought_is_offered_but_never_restored_unasked(project):
    project.write(RAW, MARKER + TABS)
    assert found(project, "--fix") == [("health.stranded", 2)]
    (finding,) = filter(None, Examiner(project.session().read_store()).steps())
    assert (finding.entry.text, finding.fixable) == ("Use tabs", False)
    project.ok("restore", project.ok("doctor")["items"][0]["id"])
    assert (project.inbox(), found(project)) == (["Use tabs"], [])


def test_a_thought_that_an_agent_moved_under_a_topic_is_not_stranded(project):
    project.write(RAW, MARKER + TABS)
    project.write("mdbase/details/rules.md", "# Rules\n\n## Style\n\n- Use tabs\n")
    assert found(project) == [("health.stale_index", 1)]


FIXABLE = {
    "health.not_utf8": (RAW, "- [09:00] 按钮圆角\r\n".encode("gb18030"), "- [09:00] 按钮圆角\r\n"),
    "health.invalid_byte": (RAW, b"- [09:00] Caf\xe9\n", "- [09:00] Café\n"),
    "health.behind_bom": (RAW, f"\ufeff{TABS}", TABS),
    "health.marker_spelling": (RAW, "<!--Processed-->\n", MARKER),
    "health.skipped_line": (RAW, f"{TABS}* No time\n", f"{TABS}- [09:00] No time\n"),
    "health.other_dialect": (RAW, "- [09:00] Use tabs | 待归入:rules\n", TABS),
    "health.suffix_spelling": (RAW, TABS.replace("rules", "Rules"), TABS),
    "health.switch_spelling": (
        "define.ini",
        "skill_status = yes\nTEAM=blue\n",
        "SKILL_STATUS=on\nTEAM=blue\n",
    ),
}


@pytest.mark.parametrize("code", FIXABLE)
def test_what_would_trip_the_skills_scripts_is_mended(project, code):
    name, content, mended = FIXABLE[code]
    project.write(name, content)
    before, inbox = project.contents(), project.inbox()
    assert [found_code for found_code, _ in found(project)] == [code]
    assert project.ok("doctor", "--fix", "--dry")["diff"] and project.contents() == before
    assert found(project, "--fix") == []
    assert (project.read(name), project.inbox()) == (mended, inbox)
    project.ok("undo")
    assert project.contents() == before


def test_a_suffix_left_in_the_text_is_dropped_and_followed(project):
    project.write(RAW, f"{MARKER}- [09:00] Use tabs | 待归入:rules\n")
    project.file("general", "Use tabs | 待归入:rules")
    before = project.contents()
    assert [code for code, _ in found(project)] == ["health.suffix_in_text", "health.stale_index"]
    assert found(project, "--fix") == []
    assert (project.filed("rules"), project.filed("general")) == (["Use tabs"], [])
    project.ok("undo")
    assert project.contents() == before


def test_an_edit_that_ends_like_the_other_editions_suffix_stays(project):
    typed = "Raw lines end in | 待归入:rules"
    project.file("rules", "Use tabs")
    edited = project.ok("edit", project.id_of("Use tabs"), typed)["id"]
    for words in (["deprecate", edited], ["restore", edited], ["doctor", "--fix"]):
        project.ok(*words)
    assert project.filed() == [typed]


def test_words_that_only_end_like_a_suffix_stay(project):
    project.file("rules", "Plain")
    project.ok("edit", project.id_of("Plain"), "Lines end in | suggested-dim:name")
    assert (found(project, "--fix"), project.filed()) == ([], ["Lines end in | suggested-dim:name"])


def test_a_stale_index_in_another_encoding_is_mended_at_once(project):
    project.write(INDEX, project.read(INDEX).encode("utf-16"))
    project.write("mdbase/details/team.md", "- 远程优先\n".encode("gb18030"))
    assert found(project, "--fix") == []
    assert "| team | 1 |" in project.read(INDEX)


@pytest.mark.parametrize(
    ("name", "content", "finding", "status"),
    [
        (RAW, f"{TABS}  and spaces\n", ("health.several_lines", 1), 0),
        (RAW, "- [2026-05-31 14:00] Another day\n", ("health.skipped_line", 1), 0),
        (RAW, f"{MARKER}Skipped prose\n", ("thoughts.stray_line", 2), 0),
        (RAW, b"\x80\x81\x82\x83\xff\xff", ("files.undecodable", 1), 1),
        (INDEX, "Intro\n<<<<<<< HEAD\n", ("thoughts.conflict_marker", 2), 1),
        ("config.toml", "them = 'dark'\n", ("config.unknown_key", None), 0),
    ],
)
def test_what_needs_a_person_is_left_alone(project, name, content, finding, status):
    project.write(name, content)
    before = project.contents()
    assert (found(project, "--fix"), project.run("doctor").status) == ([finding], status)
    assert project.contents() == before


def test_a_secret_is_reported_but_neither_shown_nor_redacted(project):
    project.capture("09:00", f"The key is {KEY}")
    assert found(project, "--fix") == [("health.secret", 1)]
    assert KEY not in project.run("doctor", "--json").out and KEY in project.read(RAW)


def test_without_a_store_the_library_is_still_examined(bare):
    (bare.path / ".claude/skills/deploy").mkdir(parents=True)
    (bare.path / ".claude/skills/deploy/SKILL.md").write_text("---\nname: Not The Folder\n---\n")
    items = bare.json("doctor", "--fix")["items"]
    assert items and all(item["path"].endswith("SKILL.md") for item in items)
    assert not bare.store.exists()


def examined(examiner):
    examiner.store.refresh()
    return [(finding.problem, finding.fixable) for finding in examiner.steps() if finding]


def test_examining_again_finds_what_a_fresh_look_finds(project):
    examiner, codes = Examiner(project.session().read_store()), set()
    changes = [
        lambda: project.write(RAW, MARKER + TABS),
        lambda: project.file("rules", "Use tabs"),
        lambda: project.write("mdbase/details/rules.md", "# Rules\n"),
        lambda: project.file("plans", "Use tabs", day="2026-07-01"),
        lambda: project.write("mdbase/details/plans.md", "# Plans\n"),
        lambda: project.write("ignored/2026-06-01.md", TABS),
        lambda: project.write("raw/2026-06-02.md", "* loose line\n- [09:00] 用 pnpm | 待归入:rules\n"),
        lambda: project.write(INDEX, "# Nothing here\n"),
        lambda: project.write("export/all.md", "- the password is Abc@12345\n"),
        lambda: project.write("export/all.md", "- no password\n"),
        lambda: project.ok("doctor", "--fix"),
        lambda: (project.store / "ignored/2026-06-01.md").unlink(),
        lambda: project.write(RAW, f"{MARKER}# A title\n{TABS}"),
        lambda: (project.store / RAW).unlink(),
    ]
    for change in changes:
        change()
        again = examined(examiner)
        assert again == examined(Examiner(project.session().read_store()))
        codes |= {problem.message.code.removeprefix("health.") for problem, _ in again}
    assert codes >= {"stranded", "skipped_line", "other_dialect", "secret_exported"}


def test_examining_again_reads_only_what_changed(project, monkeypatch):
    for day in ("2026-06-01", "2026-06-02", "2026-06-03"):
        project.write(f"raw/{day}.md", MARKER + TABS)
        project.file("rules", "Use tabs", day=day)
    project.file("rules", "Today's", day="2026-06-04")
    project.write("export/all.md", "- Use tabs\n")
    examiner, read, read_bytes = Examiner(project.session().read_store()), [], document.read_bytes
    examined(examiner)
    monkeypatch.setattr(
        document, "read_bytes", lambda path, *more: read.append(path) or read_bytes(path, *more)
    )
    project.capture("10:00", "New", day="2026-06-04")
    project.file("rules", "Newer", day="2026-06-04")
    examined(examiner)
    assert {path.name for path in read} == {"2026-06-04.md", "rules.md"}
