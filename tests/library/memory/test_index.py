import pytest

from ustht_tui.library.memory.source import load_memory
from ustht_tui.library.memory.upkeep.trim import POINTER


def test_repair_is_previewed_and_keeps_what_was_written_by_hand(claude):
    claude.save("role", "Analyst", "user")
    claude.save("editor", "Vim", "user", "Edits in Vim")
    claude.save("board", "Linear", "reference")
    claude.write("old/moved.md", "Notes")
    claude.write(
        "MEMORY.md",
        "# Project memory\n\nStart with [the plan](plan.md), please.\n\n## User\n\n* [Role](role.md): mine\n"
        "* [Gone](gone.md)\n* [Role](role.md): mine\n\n## Project\n\n- [Moved](moved.md)\n",
    )
    before = claude.contents()
    assert "-* [Gone](gone.md)" in claude.ok("index", "--dry")["diff"]
    assert claude.contents() == before
    claude.ok("index")
    assert claude.read("MEMORY.md") == (
        "# Project memory\n\nStart with the plan, please.\n\n## User\n\n* [Role](role.md): mine\n"
        "* [editor](editor.md) — Edits in Vim\n\n## Project\n\n- [Moved](old/moved.md)\n\n"
        "## Reference\n\n- [board](board.md) — board\n"
    )
    assert (claude.problems(), claude.ok("index")["changed"]) == ([], False)
    claude.project.ok("undo")
    assert claude.contents() == before


def test_a_table_gets_a_row(claude):
    claude.save("role", "Analyst", "user")
    claude.save("a b (c)", "Text", description="x | y")
    table = "| File | Type | About |\n|---|---|---|\n| [role](role.md) | user | Who she is |\n"
    claude.write("MEMORY.md", table + "\nThe end.\n")
    claude.ok("index")
    assert (
        claude.read("MEMORY.md")
        == table + "| [a b (c)](a%20b%20%28c%29.md) | project | x \\| y |\n\nThe end.\n"
    )
    assert claude.problems() == []


def test_a_long_hook_is_shortened_only_if_the_memory_has_its_words(claude):
    claude.save("a", "word " * 60)
    claude.save("b", "Text")
    claude.write("MEMORY.md", f"- [a](a.md) — {'word ' * 60}\n- [b](b.md) — {'only here ' * 30}\n")
    claude.ok("index")
    assert [len(line) <= 200 for line in claude.read("MEMORY.md").splitlines()] == [True, False]


@pytest.mark.parametrize(
    ("line", "count", "cut"),
    [("x", 200, []), ("x", 202, [201, 202]), ("字" * 83, 150, []), ("😀" * 124, 101, [101])],
)
def test_the_gauge_names_the_lines_past_the_cut(claude, line, count, cut):
    claude.write("MEMORY.md", f"{line}\n" * count)
    listing = load_memory(claude.project.session().settings, None)
    size = len(f"{line}\n".encode("utf-16-le")) // 2 * count - 1
    assert [(gauge.used, gauge.limit) for gauge in listing.gauges] == [(count, 200), (size, 25_000)]
    assert listing.fields["indexes"][0]["past_cut"] == cut
    assert not cut or listing.overview[0].lines == tuple(f"{number}: {line}" for number in cut)


def test_frontmatter_and_block_comments_take_none_of_the_limit(claude):
    unseen = "---\ntitle: Index\n---\n<!--\n" + "a note to people\n" * 50 + "-->\n"
    claude.write("MEMORY.md", unseen + "- x\n" * 201)
    assert claude.ok("list")["indexes"][0]["past_cut"] == [256]


@pytest.mark.parametrize(
    "filler",
    [
        "".join(f"- note {n}\n" for n in range(260)),
        "".join(f"- {n} {'字' * 180}\n" for n in range(150)),
        "## Facts\n\n| a | b |\n|---|---|\n" + "".join(f"| {n} | x |\n" for n in range(260)),
        "```\n" + "code\n" * 260 + "```\n",
        "x" * 30_000 + "\n",
    ],
    ids=["lines", "characters", "table", "code", "one line"],
)
def test_trimming_loses_nothing(claude, filler):
    claude.write("MEMORY.md", filler)
    claude.save("newest", "Text")
    before = claude.contents()
    lines = claude.read("MEMORY.md").splitlines()
    claude.ok("index", "--trim")
    kept = [line for line in claude.read("MEMORY.md").splitlines() if line and line != POINTER]
    written = [line for line in lines if line]
    moved = [line for line in claude.read("MEMORY-more.md").splitlines()[1:] if line]
    repeated = written[:3] if written[0] == "## Facts" else []
    assert sorted(kept + moved) == sorted(written + repeated)
    assert (claude.problems(), claude.ids()) == ([], ["newest"])
    assert claude.ok("index", "--trim")["changed"] is claude.ok("index")["changed"] is False
    claude.project.ok("undo")
    assert claude.contents() == before


def test_the_overflow_is_kept_in_step_and_can_grow(claude):
    for name in ("first", "second"):
        claude.write("MEMORY.md", (claude.read("MEMORY.md") if name == "second" else "") + "- note\n" * 210)
        claude.save(name, "Text")
        claude.ok("index", "--trim")
    assert (claude.read("MEMORY.md").count(POINTER), claude.problems()) == (1, [])
    claude.ok("delete", "first")
    assert ("first.md" in claude.read("MEMORY-more.md"), claude.problems()) == (False, [])


def test_an_index_of_wiki_links_is_kept_in_step(claude):
    for name in "abc":
        claude.save(name, f"Text {name}")
    claude.write("MEMORY.md", "- [[a]] — one\n- [[b]] — two\n- [[c]] — three\n- [[unwritten]]\n")
    claude.ok("delete", "a")
    claude.ok("merge", "b", "c")
    assert (claude.read("MEMORY.md"), claude.codes()) == ("- [[c]] — three\n- [[unwritten]]\n", ["dead_link"])


def oversized(claude):
    """Feedback stands last, where trimming by position would take it first."""
    wrapped = "- A fact that was wrapped\n  over two lines,\nand a lazy third.\n"
    claude.write("MEMORY.md", "## Project\n" + wrapped * 70 + "\n## Feedback\n")
    claude.save("old-plan", "Text", "project")
    claude.save("small-commits", "Small. **Why:** review. **How to apply:** always.", "feedback")


def test_trimming_takes_whole_items_and_feedback_last(claude):
    oversized(claude)
    claude.ok("index", "--trim")
    index, more = claude.read("MEMORY.md"), claude.read("MEMORY-more.md")
    assert ("small-commits" in index, "old-plan" in more) == (True, True)
    for text in (index, more):
        assert text.count("- A fact") == text.count("wrapped\n  over two lines,\nand a lazy third.") > 0


def test_what_is_trimmed_can_be_chosen(claude):
    oversized(claude)
    pieces = claude.ok("index", "--trim", "--dry")["pieces"]
    assert ("old-plan" in pieces[0]["excerpt"], pieces[0]["moves"], pieces[-1]["moves"]) == (
        True,
        True,
        False,
    )
    claude.ok("index", "--trim", "--keep", pieces[0]["key"])
    assert "old-plan" in claude.read("MEMORY.md")
    claude.project.ok("undo")
    assert claude.refused("index", "--trim", "--move", "0000") == "memory.no_such_piece"
    assert claude.ok("index", "--trim", "--move", pieces[-1]["key"])["moved"] == 1
    assert "small-commits" in claude.read("MEMORY-more.md")


@pytest.mark.parametrize(("lines", "left_out"), [(197, 0), (200, 5)])
def test_a_repair_never_takes_the_index_past_its_limit(claude, lines, left_out):
    claude.write("MEMORY.md", "".join(f"- note {n}\n" for n in range(lines)))
    for name, kind in zip("abcde", ("project", "project", "project", "project", "user"), strict=True):
        claude.save(name, "Text", kind, index=False)
    assert claude.ok("index")["left_out"] == left_out
    assert claude.ok("list")["indexes"][0]["lines"] == 200
    assert claude.codes().count("not_indexed") == left_out
    assert ("(e.md)" in claude.read("MEMORY.md")) == (not left_out)
