import hashlib
from pathlib import Path

from hypothesis import event, given
from hypothesis import strategies as st

from tests.project import DAY
from ustht_tui.store.census import count_usual_lines
from ustht_tui.store.edit import verdicts
from ustht_tui.store.edit.sortin import plan_sortin
from ustht_tui.store.entry import Block, make_id
from ustht_tui.store.format import raw, spans, stamps

BLOCK = Block(Path("x.md"), f"raw/{DAY}.md")
STARTS = st.sampled_from(["- [09:05] "] * 12 + ["- [24:00] ", "- [9:05] ", "  - [09:05] ", "", "- [09:05]  "])
WORDS = st.sampled_from(["a", "字", "a", "字", " ", "\u3000", "\u2028", "\x1c", "[10:00]", "-", "|", "｜"])
ENDS = st.sampled_from(
    ["", " | suggested-dim:rules", "| 待归入:ui/details", " | suggested-dim:raw", " | 待归入:a-"]
)
LINES = st.lists(
    st.tuples(STARTS, st.lists(WORDS, max_size=4).map("".join), ENDS).map("".join), min_size=1, max_size=3
)


@given(LINES)
def test_counting_lines_agrees_with_the_parser_whenever_it_answers(lines):
    count = count_usual_lines("".join(f"{line}\n" for line in lines).encode())
    event(f"answered: {count is not None}")
    assert count in (None, len(raw.parse(lines, BLOCK, "pending")[0]))


def test_counting_lines_answers_for_what_the_scripts_write():
    assert count_usual_lines("- [09:05] 用 pnpm | 待归入:dev-stack\n- [23:59] No suffix".encode()) == 2


def test_status_counts_what_raw_lists(project):
    project.capture("09:00", "Decided", "rules")
    stale = project.read(f"raw/{DAY}.md")
    project.ok("ignore")
    project.write(f"raw/{DAY}.md", f"{stale}- [09:01] Fresh\n")
    project.write("raw/2026-06-02.md", "- [09:00] One\n- [09:01] Two\n")
    project.write("raw/2026-06-03.md", "# Title\n\n* Three\n  more\n- [09:00] " + "x" * 70_000 + "\n")
    assert project.ok("status")["pending"] == len(project.inbox()) == 4


def test_status_counts_files_however_they_are_marked(project):
    project.write("raw/2026-06-01.md", "<!-- processed -->\n- [09:00] Sorted\n")
    project.write("raw/2026-06-01-2.md", "- [10:00] Waiting\n")
    project.write("raw/2026-06-02.md", "\ufeff<!--Processed-->\r\n- [09:00] Sorted\r\n")
    project.write("raw/2026-06-03.md", "- [09:00] 按钮不要用蓝色\n".encode("gb18030"))
    project.write("raw/2026-06-04.md", "")
    status = project.ok("status")
    assert (status["pending"], status["unprocessed_files"], status["raw_files"]) == (2, 3, 5)


def test_only_list_items_are_counted():
    lines = ["## Day", "- a", "  - nested", "- - -", "", "* 字", "```", "- code", "```", "#x"]
    assert spans.count_items([f"{line}\n" for line in lines]) == 2


def test_sorting_a_day_at_once_equals_approving_each(project, monkeypatch):
    monkeypatch.setattr(stamps, "minute", lambda: "2026-06-09 10:00")
    texts = ["Plain", "~~struck~~", "用 pnpm", "Plain", "a | b", "Two\n  lines"]
    for day in ("2026-06-01", "2026-06-02"):
        for minute, text in enumerate(texts):
            project.capture(f"09:0{minute}", text, ("rules", "backlog", None)[minute % 3], day)
    project.file("rules", "Plain", day="2026-06-02")
    store = project.session().read_store()

    def results(plan):
        return {c.path: c.result() for c in plan.changes if not c.path.name.endswith(("-01.md", "-02.md"))}

    assert results(plan_sortin(store)) == results(verdicts.approve(store, store.pending())) != {}


def test_an_id_is_the_start_of_a_sha256():
    assert make_id(DAY, "用 pnpm") == hashlib.sha256(f"{DAY}\n用 pnpm".encode()).hexdigest()[:8]
