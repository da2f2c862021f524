from datetime import date
from pathlib import Path

import pytest

from ustht_tui.library.memory.operations import plan_from_thought
from ustht_tui.session.file_changes import change_files


def test_a_first_memory_goes_where_claude_code_reads_it(claude):
    made = claude.ok("new", "Her role", "--text", "I am a data scientist: logs, mostly #1")
    item = claude.ok("show", made["id"])
    assert (made["path"], item["type"], item["problems"]) == (str(claude.path / "her-role.md"), "user", [])
    assert item["description"] == item["body"] == "I am a data scientist: logs, mostly #1"
    assert claude.read("MEMORY.md") == f"- [Her role](her-role.md) — {item['body']}\n"


def test_a_new_memory_follows_the_folders_habits(claude):
    claude.write("user_role.md", "---\nname: Role\ndescription: Analyst\ntype: user\n---\nText\n")
    assert claude.ok("new", "Small commits", "--type", "feedback")["id"] == "feedback_small_commits"
    assert "\ntype: feedback\n" in claude.read("feedback_small_commits.md")
    assert claude.codes("feedback_small_commits") == ["no_how", "no_why"]  # the template's blanks


@pytest.mark.parametrize("name", ["../../x", "MEMORY", "[a](b.md) `c`", "按钮", "!!!", "x" * 400])
def test_any_name_is_only_a_name(claude, name):
    made = claude.ok("new", name, "--text", "Text")
    assert (Path(made["path"]).parent, claude.ok("show", made["id"])["name"]) == (claude.path, name)
    assert claude.problems() == []
    claude.ok("delete", made["id"])
    assert claude.read("MEMORY.md") == ""


def test_the_dated_layout_appends_to_todays_file(dated):
    dated.append("Old", "Text")
    made = [
        dated.ok("new", name, "--type", "user", "--text", text) for name, text in (("A", "Vim"), ("B", "Go"))
    ]
    file = f"memory/user/{date.today()}.md"
    assert [(one["id"], one["path"]) for one in made] == [(name, str(dated.path / file)) for name in "ab"]
    assert dated.read("MEMORY.md") == f"- [A]({file}) — Vim\n- [B]({file}) — Go\n"
    assert (
        dated.refused("new", "C", "--text", "x\n\n---\nname: D\ntype: user\n---\ny") == "memory.would_split"
    )


def test_something_similar_offers_to_append_merge_or_force(claude):
    claude.save("pnpm", "Use pnpm for installing packages")
    words = ("new", "Installs", "--text", "use pnpm for installing packages.\n\nCI does too.")
    assert claude.refused(*words) == "memory.similar"
    assert claude.project.json("memory", *words)["similar"] == ["pnpm"]
    assert claude.refused(*words, "--force", "--append-to", "pnpm") == "memory.one_choice"
    for flag, added in (("--merge-into", "CI does too."), ("--append-to", words[-1])):
        claude.ok(*words, flag, "pnpm")
        assert claude.ok("show", "pnpm")["body"] == f"Use pnpm for installing packages\n\n{added}"
        claude.project.ok("undo")
    assert claude.ok(*words, "--force")["id"] == "installs"


def test_editing_one_block_leaves_its_neighbour_and_follows_through(dated):
    dated.append("First", "One")
    dated.append("Second", "See [[First|that]].", description="Rule: odd")
    file = "memory/project/2026-06-03.md"
    dated.write("MEMORY.md", f"- [First]({file}) — old\n- [Second]({file}) — other\n")
    before = dated.read(file)
    assert (
        dated.ok("edit", "first", "--name", "Lead", "--description", "new", "--text", "Uno\nDos")["id"]
        == "lead"
    )
    expected = before.replace("description: First", "description: new").replace("First", "Lead")
    assert dated.read(file) == expected.replace("One", "Uno\nDos")
    assert dated.read("MEMORY.md") == f"- [Lead]({file}) — new\n- [Second]({file}) — other\n"


def test_a_new_type_moves_the_index_line_to_its_heading(claude):
    claude.save("a", "Text", "user")
    claude.write("b.md", "# Topic\n\nNo frontmatter")
    claude.write("MEMORY.md", "## User\n- [a](a.md) — mine\n\n## Project\n- [b](b.md)\n")
    before = claude.read("a.md")
    claude.ok("type", "a", "project")
    assert claude.read("a.md") == before.replace("type: user", "type: project")
    assert claude.read("MEMORY.md") == "## User\n\n## Project\n- [b](b.md)\n- [a](a.md) — mine\n"
    claude.ok("type", "b", "reference")
    item = claude.ok("show", "b")
    assert (item["name"], item["type"], item["body"]) == ("Topic", "reference", "# Topic\n\nNo frontmatter")


def test_a_new_type_moves_a_dated_memory_to_another_file(dated):
    dated.append("A", "Vim")
    dated.append("B", "Audit")
    dated.write("MEMORY.md", "- [A](memory/project/2026-06-03.md) — mine\n")
    assert dated.ok("type", "a", "user")["path"] == str(dated.path / "memory/user/2026-06-03.md")
    assert "- [A](memory/user/2026-06-03.md) — mine" in dated.read("MEMORY.md")
    assert (dated.ids(), dated.problems()) == (["a", "b"], [])
    dated.ok("type", "b", "user")
    assert not (dated.path / "memory/project/2026-06-03.md").exists()
    assert ([dated.ok("show", name)["body"] for name in "ab"], dated.problems()) == (["Vim", "Audit"], [])


def test_merging_keeps_all_that_was_said_and_redirects_links(claude):
    claude.save("a", "Shared line\n\nOnly in a", description="The gist of a")
    claude.save("b", "Shared line")
    claude.save("c", "See [[a]] and [it](a.md).")
    claude.ok("merge", "a", "b")
    assert claude.ok("show", "b")["body"] == "Shared line\n\nThe gist of a\n\nOnly in a"
    assert claude.ok("show", "c")["body"] == "See [[b]] and [it](b.md)."
    assert (claude.ids(), claude.problems()) == (["b", "c"], [])
    assert claude.refused("merge", "b", "b") == "memory.merge_itself"


def test_merged_text_keeps_its_own_day_of_writing(dated):
    dated.append("Early", "It broke yesterday", day="2026-01-10")
    dated.append("Late", "Text")
    dated.ok("merge", "early", "late")
    assert [found["absolute"] for found in dated.ok("dates", "late")["dates"]] == ["2026-01-09"]


@pytest.mark.parametrize(
    "words",
    [
        ("new", "C", "--text", "Something else"),
        ("edit", "a", "--name", "Z", "--text", ""),
        ("type", "a", "user"),
        ("merge", "a", "b"),
        ("merge", "b", "a"),
        ("delete", "a"),
        ("delete", "b"),
        ("dates", "a"),
    ],
)
@pytest.mark.parametrize("layout", ["claude", "dated"])
def test_every_change_is_previewed_keeps_the_index_whole_and_is_undone(request, layout, words):
    folder = request.getfixturevalue(layout)
    save = folder.save if layout == "claude" else folder.append
    save("a", "Due tomorrow", description="Decided yesterday")
    save("b", "Other")
    folder.ok("index")
    before = folder.contents()
    assert folder.ok(*words, "--dry")["diff"]
    assert folder.refused(*words, "--readonly") == "session.readonly"
    assert folder.contents() == before
    folder.ok(*words)
    assert set(folder.codes()) <= {"relative_date"}
    folder.project.ok("undo")
    assert folder.contents() == before


def test_deleting_says_what_still_links_there_and_spares_a_links_target(claude, tmp_path):
    claude.save("a", "Text")
    claude.save("b", "See [[a]]")
    assert claude.ok("delete", "a")["notices"][0]["message"] == "These still link to it: b."
    (tmp_path / "theirs.md").write_text("Text")
    (claude.path / "linked.md").symlink_to(tmp_path / "theirs.md")
    assert claude.refused("delete", "linked") == "library.is_symlink"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("我是后端工程师，不熟悉 React", "user"),
        ("Don't summarise  the diff: I can read it", "feedback"),
        ("Pipeline bugs are tracked in Linear", "reference"),
        ("The audit ends on 2026-07-01\n  and nothing ships before", "project"),
    ],
)
def test_a_thought_becomes_a_memory_word_for_word(claude, text, kind):
    session = claude.project.session()
    plan = change_files(
        session, lambda: plan_from_thought(session.settings, "idea", text, "rules, 2026-06-01")
    )
    item = claude.ok("show", plan.result["id"])
    assert (item["type"], item["date"], item["path"]) == (kind, "2026-06-01", plan.result["path"])
    assert item["body"] == f"{text}\n\nSource: rules, 2026-06-01"


@pytest.mark.parametrize("words", [("delete", "a"), ("type", "a", "user"), ("edit", "a", "--name", "Z")])
def test_undo_keeps_what_an_agent_saved_since(dated, words):
    dated.append("A", "One")
    dated.append("B", "Two")
    dated.ok("index")
    dated.ok(*words)
    dated.append("C", "Three")
    dated.write("MEMORY.md", dated.read("MEMORY.md") + "- by the agent\n")
    dated.project.ok("undo")
    assert [dated.ok("show", name)["body"] for name in dated.ids()] == ["One", "Two", "Three"]
    assert ("- [A]" in dated.read("MEMORY.md"), "- by the agent" in dated.read("MEMORY.md")) == (True, True)
