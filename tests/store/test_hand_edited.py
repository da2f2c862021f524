"""Files as people and agents leave them read like clean ones."""

import pytest

from tests.project import DAY

RAW = "- [09:05] 订单库换成 PostgreSQL | suggested-dim:dev-stack\n- [14:30] Use tabs | suggested-dim:rules\n"
READS = [(DAY, "09:05", "订单库换成 PostgreSQL", "dev-stack"), (DAY, "14:30", "Use tabs", "rules")]
SAVED = {
    "BOM": RAW.encode("utf-8-sig"),
    "CRLF": RAW.replace("\n", "\r\n"),
    "mixed line ends": RAW.replace("\n", "\r\n", 1),
    "UTF-16": RAW.encode("utf-16"),
    "UTF-16 without BOM": RAW.encode("utf-16-le"),
    "GB18030": RAW.encode("gb18030"),
    "no final newline": RAW.rstrip(),
    "stars": RAW.replace("- [", "* ["),
    "numbers": RAW.replace("- [", "1. ["),
    "checkboxes": RAW.replace("- [", "- [ ] ["),
    "no bullets": RAW.replace("- [", "["),
    "indented": RAW.replace("- [", "  - ["),
    "short and 12-hour times": RAW.replace("09:05", "9:05").replace("14:30", "2:30 PM"),
    "Chinese times": RAW.replace("09:05", "上午9点05分").replace("14:30", "下午2:30"),
    "dates in stamps": RAW.replace("[09:05]", f"[{DAY} 09:05:59]").replace("[14:30]", f"[{DAY}T14:30Z]"),
    "full width": RAW.replace("[09:05] ", "【０９：０５】").replace(" | suggested-dim:", "｜待归入："),
    "suffix spelling": RAW.replace("suggested-dim:dev-stack", "Suggested-Dim: Dev-Stack.md"),
    "title and blank lines": f"# Thoughts\n\n{RAW}\n---\n".replace("\n- [14", "\n\n- [14"),
}


def reads(items):
    return [(item["date"], item["time"], item["text"], item["dimension"]) for item in items]


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_raw_file_however_it_was_saved(project, content):
    project.write(f"raw/{DAY}.md", content)
    answer = project.ok("raw")
    assert (reads(answer["items"]), answer["problems"]) == (READS, [])
    project.ok("approve", answer["items"][1]["id"])
    assert (reads(project.ok("raw")["items"]), project.filed("rules")) == (READS[:1], ["Use tabs"])
    project.ok("doctor", "--fix")
    assert RAW.splitlines()[0] in project.read(f"raw/{DAY}.md")


@pytest.mark.parametrize(
    "date", ["2026-6-1", "2026_06_01", "20260601", "2026.06.01", "2026年6月1日", "1 June 2026"]
)
def test_other_spellings_of_a_date(project, date):
    project.write(f"raw/{date}.md", RAW)
    project.write("mdbase/details/rules.md", f"# Rules\n\n## {date}\n\n- Older\n")
    assert reads(project.ok("raw")["items"]) == READS
    project.ok("sortin")
    assert project.read("mdbase/details/rules.md") == f"# Rules\n\n## {date}\n\n- Older\n- Use tabs\n"


def test_a_date_that_could_be_either_way_round_is_not_guessed(project):
    project.write("raw/01-02-2026.md", RAW)
    project.write("mdbase/details/rules.md", "# Rules\n## 01/02/2026\n- Older\n")
    assert {item["date"] for item in project.items()} == {None}
    problems = [(item["code"], item["line"]) for item in project.ok("doctor")["items"]]
    assert {("thoughts.ambiguous_date", 1), ("thoughts.ambiguous_date", 2)} <= set(problems)


def test_numbered_files_are_in_the_order_of_their_numbers(project):
    for number in (10, 2):
        project.capture("09:00", f"File {number}", day=f"{DAY}-{number}")
    assert project.inbox() == ["File 2", "File 10"]


def test_a_stray_byte_is_read_and_reported(project):
    project.write(f"raw/{DAY}.md", b"- [09:00] Fine\n- [09:01] Caf\xe9 mode | suggested-dim:rules\n")
    assert [(p["code"], p["line"]) for p in project.ok("raw")["problems"]] == [("files.stray_byte", 2)]
    project.ok("sortin")
    assert project.filed("rules") == ["Café mode"]


def test_both_sides_of_a_conflict_are_shown_and_the_file_is_not_marked(project):
    project.write(f"raw/{DAY}.md", "<<<<<<< HEAD\n- [09:00] Ours\n=======\n- [09:00] Theirs\n>>>>>>> main\n")
    assert project.inbox() == ["Ours", "Theirs"]
    assert project.json("sortin")["error"]["code"] == "git.unresolved"
    assert [p["code"] for p in project.ok("raw")["problems"]] == ["thoughts.conflict_marker"] * 2


def test_prose_in_the_inbox_is_reported_and_never_marked_as_processed(project):
    project.write(f"raw/{DAY}.md", f"{RAW}\nRemember the invoices\n")
    project.ok("sortin")
    (problem,) = project.ok("raw")["problems"]
    assert problem["code"] == "thoughts.stray_line" and "invoices" in problem["message"]


def test_nested_lines_travel_with_their_thought(project):
    project.write(f"raw/{DAY}.md", "* [09:10] Deploy: | suggested-dim:rules\n  1. migrate\n  2. restart\n")
    project.ok("sortin")
    assert project.filed("rules") == ["Deploy:\n1. migrate\n2. restart"]


def test_code_comments_and_tables_are_not_entries(project):
    text = "- One\n\n```\n# not a heading\n- not: this\n```\n\n<!--\n- nor this\n-->\n\n| a | b |\n\n- Two\n"
    project.write("mdbase/details/rules.md", f"## {DAY}\n\n{text}")
    assert reads(project.items()) == [(DAY, None, "One", "rules"), (DAY, None, "Two", "rules")]


def test_a_flat_store_with_nothing_else_stays_flat(bare):
    bare.write("mdbase/tradeoffs.md", "- [2026-05-31 14:00] Slow builds are fine\n")
    assert reads(bare.items()) == [("2026-05-31", "14:00", "Slow builds are fine", "tradeoffs")]
    bare.ok("add", "Use tabs", "--dim", "rules")
    bare.ok("sortin")
    assert "- Use tabs\n" in bare.read("mdbase/rules.md")
    assert not (bare.store / "mdbase/details").exists()


def test_the_skills_ignored_lines(project):
    lines = "- [11:48] - [11:40] Safari 16 (ignored with --last)\n- [15:00~15:10] 先不管（区间忽略）\n"
    project.write(f"ignored/{DAY}.md", lines)
    assert reads(project.ok("ignore", "show")["items"]) == [
        (DAY, "11:40", "Safari 16", None),
        (DAY, "15:00", "先不管", None),
    ]


def test_a_switch_changes_only_its_own_line(project):
    project.write("define.ini", "\ufeff# Notepad\r\nskill_status = ON\r\nINSTANT_STATUS=on\r\nTEAM=blue")
    project.ok("instant", "off")
    assert (
        project.read("define.ini")
        == "\ufeff# Notepad\r\nskill_status = ON\r\nINSTANT_STATUS=off\r\nTEAM=blue"
    )
    assert project.ok("status")["skill"] == "on"
