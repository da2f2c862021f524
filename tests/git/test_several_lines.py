"""Entries of several lines stay whole when git merges them by the line."""

import pytest

from tests.git.clones import Clone, start
from tests.project import DAY

PAIRS = [
    ("Never call the network,\nexcept in tests", "Never write files,\nexcept in tests"),
    ("Before a release:\nrun the tests", "Before a release:\nupdate the changelog"),
    ("Build with:\n```\nmake\n```", "Check with:\n```\nmake lint\n```"),
]


def on_two_branches(repo, how, ours, theirs):
    repo.commit()
    repo.git("checkout", "-q", "-b", "other")
    theirs()
    repo.commit()
    repo.git("checkout", "-q", "main")
    ours()
    repo.commit()
    repo.git(how, "other")


def approve(repo, text):
    repo.ok("approve", repo.ok("add", text, "--keep-lines", "--dim", "rules")["id"])


@pytest.mark.parametrize("how", ["merge", "rebase"])
@pytest.mark.parametrize(("one", "two"), PAIRS)
def test_two_new_entries_share_a_line(repo, how, one, two):
    on_two_branches(repo, how, lambda: approve(repo, one), lambda: approve(repo, two))
    assert sorted(repo.filed()) == sorted(["filed", one, two])


@pytest.mark.parametrize("how", ["merge", "rebase"])
@pytest.mark.parametrize(("one", "two"), PAIRS)
def test_two_entries_indented_by_hand_share_a_line(tmp_path, how, one, two):
    repo = start(tmp_path / "egret")
    approve(repo, "filed")
    on_two_branches(
        repo,
        how,
        lambda: repo.file("rules", one.replace("\n", "\n  ")),
        lambda: repo.file("rules", two.replace("\n", "\n  ")),
    )
    assert repo.brief() == sorted(["filed", one, two])


def test_they_stay_whole_in_a_clone_that_has_captured_nothing(tmp_path):
    origin = start(tmp_path / "egret")
    origin.commit()
    origin.git("clone", "-q", ".", "../clone")
    repo = Clone(tmp_path / "clone")
    repo.ok("status")
    one, two = PAIRS[0]
    on_two_branches(
        repo,
        "merge",
        lambda: repo.file("rules", one.replace("\n", "\n  ")),
        lambda: repo.file("rules", two.replace("\n", "\n  ")),
    )
    assert repo.brief() == [one, two]


def test_a_merge_of_single_lines_keeps_the_days_heading_once(tmp_path):
    repo = start(tmp_path / "egret")
    on_two_branches(repo, "merge", lambda: approve(repo, "One"), lambda: approve(repo, "Two"))
    assert repo.read("mdbase/details/rules.md").count("## ") == 1
    assert repo.brief() == ["One", "Two"]


@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_two_restatements_share_their_original(repo, how):
    def restate(text):
        repo.ok("approve", repo.ok("restate", repo.ok("add", "do that", "--dim", "rules")["id"], text)["id"])

    on_two_branches(repo, how, lambda: restate("Use tabs"), lambda: restate("Use blue"))
    entries = repo.session().read_store().filed()
    assert {entry.text: entry.shape.original for entry in entries} == {
        "filed": None,
        "Use tabs": "do that",
        "Use blue": "do that",
    }


@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_indented_entries_stay_whole_when_both_are_moved(repo, how):
    one, two = PAIRS[0]
    repo.file("plans", one.replace("\n", "\n  "), two.replace("\n", "\n  "), day=DAY)
    on_two_branches(
        repo,
        how,
        lambda: repo.ok("move", repo.id_of(one), "--dim", "general"),
        lambda: repo.ok("move", repo.id_of(two), "--dim", "general"),
    )
    assert repo.brief() == [one, two, "filed"]


def test_an_indented_entry_that_both_sides_change_is_never_cut(repo):
    text = PAIRS[0][0]
    repo.file("plans", text.replace("\n", "\n  "))
    on_two_branches(
        repo,
        "merge",
        lambda: repo.ok("deprecate", repo.id_of(text)),
        lambda: repo.ok("scope", repo.id_of(text), "--paths", "api/**"),
    )
    assert [item["text"] for item in repo.ok("mdbase", "show", "plans")["items"]] == [text, text]
    assert repo.brief() == ["filed"]
