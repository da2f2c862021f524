from pathlib import Path

import pytest

from ustht_tui.features.search.search import search
from ustht_tui.library.item import Item


def hits(project, *words):
    return project.ok("search", *words)["items"]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("用户身份", "校验用户身份信息"),
        ("雾凇拼音", "雾凇词库支持拼音"),
        ("凇", "雾凇词库支持拼音"),
        ("ＰＮＰＭ use", "Use pnpm"),
        ("list[str]", "Return list[str]"),
    ],
)
def test_case_width_and_spaces_do_not_matter(project, query, text):
    project.file("general", text, "Something else")
    assert [hit["text"] for hit in hits(project, query)] == [text]


def test_every_pane_is_searched_and_each_hit_can_be_acted_on(project):
    project.file("general", "heron filed", "heron filed")
    project.capture("10:00", "heron pending")
    project.ok("ignore", "--text", "heron ignored")
    found = hits(project, "heron")
    assert sorted(hit["source"] for hit in found) == ["ignored", "inbox", "mdbase", "mdbase"]
    for hit in found:
        shown = project.ok("show", hit["id"])
        assert (shown["path"], shown["line"]) == (hit["path"], hit["line"])
    assert [hit["text"] for hit in hits(project, "heron", "--source", "inbox")] == ["heron pending"]


def test_a_whole_word_in_force_ranks_first(project):
    project.file("general", "~~cache~~ <!-- deprecated 2026-06-02 -->", "Use memcached", "Clear the cache")
    assert hits(project, "cache")[0]["text"] == "Clear the cache"
    limited = project.ok("search", "cache", "--limit", 1)
    assert (len(limited["items"]), limited["total"]) == (1, 3)


def test_tables_and_prose_in_a_dimension_are_found(project):
    project.write("mdbase/details/costs.md", "# Costs\n\n- Stay small\n\n| Host | Price |\n| Fly | 5 |\n")
    assert [(hit["id"], hit["line"]) for hit in hits(project, "fly")] == [(None, 6)]
    assert hits(project, "must always") == []


def test_a_name_outranks_a_mention_whose_line_is_shown():
    mention = Item(
        "cards", "a", "Restart", "When it hangs", None, Path("a.md"), body="First.\nFree the port."
    )
    named = Item("memory", "b", "Port", "It is 8080", None, Path("b.md"))
    found = search("port", [], [mention, named])
    assert [(hit.target, hit.text) for hit in found] == [
        (named, "Port: It is 8080"),
        (mention, "Restart: Free the port."),
    ]
    assert search("  ", [], [named]) == []


def test_the_library_is_searched_without_a_store(bare, home):
    files = {
        home / ".config/lihan-cards/drafts/a.md": "drafts",
        home / ".openclaw/workspace/memory/user/2026-06-01.md": "memory",
        bare.path / ".claude/skills/a/SKILL.md": "skills",
        bare.path / ".claude/rules/a.md": "rules",
        home / "cards/a.md": "cards",
    }
    for path in (*files, config := home / ".config/ustht/config.toml"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("---\nname: a\ndescription: About egrets\ntype: user\n---\n\n## Trigger\n\nBirds\n")
    config.write_text('[library]\ncards = "~/cards"\n')
    assert {Path(hit["path"]): hit["source"] for hit in hits(bare, "egret")} == files


def test_a_hit_in_a_file_names_its_line(bare):
    text = "---\ndescription: Birds\n---\n# Notes\n\nAn egret wades.\n\n- Herons nest with egrets\n"
    for path in (bare.path / "AGENTS.md", bare.path / ".claude/rules/a.md"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    assert [hit["line"] for hit in hits(bare, "egret")] == [6, 6]
    assert [hit["line"] for hit in hits(bare, "egret heron")] == [8, 8]


def test_no_match_is_no_failure_but_no_query_is(project):
    assert project.run("search", "egret")[:2] == (0, "Nothing matches “egret”.\n")
    assert project.run("search", " ").status == 2


def test_endings_and_accents_do_not_matter_but_every_word_must_occur(project):
    project.file("general", "We backport the Café fix", "The cafe is closed")
    assert [hit["text"] for hit in hits(project, "backporting cafe")] == ["We backport the Café fix"]


def test_a_period_includes_both_its_days(project):
    for day in (1, 2, 3, 4):
        project.file("general", f"heron {day}", day=f"2026-06-0{day}")
    found = hits(project, "heron", "--since", "2026-06-02", "--until", "2026/6/3")
    assert [hit["text"] for hit in found] == ["heron 3", "heron 2"]
    refused = project.run("search", "heron", "--since", "2026-13-01")
    assert refused.status == 2 and "2026-13-01" in refused.err


def test_a_library_items_name_is_printed_once_before_its_text(project):
    (project.path / "CLAUDE.md").write_text("# Notes\n\nFeed the egret.\n")
    assert project.run("search", "egret").out == "CLAUDE.md  [instructions]  Feed the egret.  (CLAUDE.md:3)\n"
