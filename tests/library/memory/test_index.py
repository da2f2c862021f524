import pytest

from ustht_tui.library.memory.index_repair import POINTER
from ustht_tui.library.memory.source import load_memory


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
    moved = claude.read("MEMORY-more.md").splitlines()[len(kept) - len(written) :]
    assert kept + moved == written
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
