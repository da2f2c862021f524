"""`split`, `restate` and `scope`, in the inbox and in mdbase."""

import pytest

from tests.git.clones import start
from tests.project import DAY
from ustht_tui.store.edit.shaping import suggested_parts

SECRET = "the password is ghp_" + "a1B2c3D4e5" * 4


@pytest.fixture(params=["pending", "active"])
def status(request):
    return request.param


@pytest.fixture
def said(project, status):
    def say(text):
        project.capture("14:30", text, "rules")
        if status == "active":
            project.ok("sortin")
        return project.id_of(text)

    return say


def shapes(project):
    return [(item["text"], item["original"], item["paths"], item["until"]) for item in project.items()]


def test_the_parts_of_a_split_keep_its_date_place_and_scope(project, said, status):
    whole = said("Use tabs. 不要用蓝色")
    project.ok("scope", whole, "--paths", "ui/**")
    preview = project.ok("split", whole, "Use tabs", "不要用蓝色", "--dry")["items"]
    parts = project.ok("split", whole, "Use tabs", "不要用蓝色")["items"]
    assert preview == parts == project.items()
    assert {(part["date"], part["dimension"], part["status"]) for part in parts} == {(DAY, "rules", status)}
    assert shapes(project) == [("Use tabs", None, ["ui/**"], None), ("不要用蓝色", None, ["ui/**"], None)]
    assert project.ok("doctor")["items"] == []


def test_a_split_that_changes_words_keeps_the_original(project, said):
    project.ok("split", said("tabs and no blue"), "Use tabs", "No blue")
    assert [original for _, original, _, _ in shapes(project)] == ["tabs and no blue"] * 2
    assert project.json("split", project.id_of("No blue"), "a", "a")["error"]["code"] == "shaping.one_part"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Use v1.2, e.g. in `a. b`. Never push; ask!", ["Use v1.2, e.g. in `a. b`.", "Never push", "ask!"]),
        ("用 pnpm。别用蓝色！！真的", ["用 pnpm。", "别用蓝色！！", "真的"]),
        ("用 pnpm，上限 1,000", ["用 pnpm", "上限 1,000"]),
    ],
)
def test_a_split_starts_from_the_sentences(text, parts):
    assert suggested_parts(text) == parts


def test_a_restated_thought_is_told_clean_and_found_by_both(project, said):
    first_id = said("ugh, that wretched azure again")
    project.ok("restate", first_id, "No blue")
    project.ok("restate", first_id, "Never use blue")
    project.ok("sortin")
    assert (
        "Never use blue" in project.ok("brief")["text"] and "azure" not in project.run("--json", "brief").out
    )
    for command in ("search", "recall"):
        for word in ("azure", "blue"):
            assert [hit["text"] for hit in project.ok(command, word)["items"]] == ["Never use blue"]
    project.ok("restate", first_id, "ugh, that wretched azure again")
    assert shapes(project) == [("ugh, that wretched azure again", None, [], None)]


def test_a_shape_survives_every_verdict(project, said):
    first = said("rant")
    project.ok(
        "scope", project.ok("restate", first, "clean")["id"], "--paths", "a/**,*.{c,h}", "--until", "2999/1/5"
    )
    newer = project.ok("add", "newer")["id"]
    for line in (
        *("edit @ cleaner", "move @ --dim backlog", "ignore @", "restore @", "approve @", "backlog @ done"),
        *(
            "move @ --dim plans",
            "deprecate @",
            "restore @",
            f"supersede @ {newer}",
            "restore @",
            "undo",
            "redo",
        ),
    ):
        project.ok(*line.replace("@", first).split())
        assert ("cleaner", "rant", ["a/**", "*.{c,h}"], "2999-01-05") in shapes(project), line
    project.ok("mdbase", "export")
    assert project.read("export/details/plans.md") == project.read("mdbase/details/plans.md")
    project.ok("scope", first, "--no-paths", "--no-until")
    assert ("cleaner", "rant", [], None) in shapes(project)


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ("", "scope_needs_flag"),
        ("--until 2026-02-30", "bad_date"),
        ("--until 03/04/2027", "bad_date"),
        ("--paths ../x", "glob_outside"),
        ("--paths a\u200bb", "bad_glob"),
    ],
)
def test_a_wrong_scope_is_named(project, flags, code):
    assert (
        project.json("scope", project.ok("add", "x")["id"], *flags.split())["error"]["code"]
        == f"shaping.{code}"
    )


@pytest.mark.parametrize("text", [SECRET, "be nice\U000e0041\U000e0042"])
def test_a_withheld_restatement_is_gated_and_never_told(project, said, status, text):
    id = said("rant")
    assert (
        project.json("propose", "restate", id, text, "--reason", "x")["error"]["code"] == "propose.withheld"
    )
    if status == "active":
        assert "needs_yes" in project.json("restate", id, text)["error"]["code"]
        project.ok("restate", id, text, "--yes")
    else:
        project.ok("restate", id, text)
        assert project.ok("sortin")["held"]
        project.ok("approve", id, "--yes")
    assert project.ok("brief")["items"] == project.ok("recall", "rant")["items"] == []


def test_restating_hides_no_secret_from_sortin(project):
    restated = project.ok("restate", project.ok("add", SECRET)["id"], "Keep keys in the vault")
    assert restated["notices"][0]["code"] == "shaping.secret_in_original" and restated["items"][0]["secret"]
    assert project.ok("sortin")["held"] == restated["ids"]


def test_an_agent_proposes_a_wording_and_the_person_decides(project, said, status):
    (proposal,) = project.ok("propose", "restate", said("rant"), "clean", "--reason", "unclear")["items"]
    assert proposal["kind"] == "restate" and shapes(project) == [("rant", None, [], None)]
    project.ok("resort", "--accept", proposal["key"])
    assert shapes(project) == [("clean", "rant", [], None)] and project.items()[0]["status"] == status
    project.ok("undo")
    assert shapes(project) == [("rant", None, [], None)]


BESIDE = "add beside --dim rules; approve @beside"


@pytest.fixture
def repo(tmp_path):
    repo = start(tmp_path / "heron")
    repo.do("add filed --dim rules; sortin; add pending --dim rules")
    return repo


@pytest.mark.parametrize(
    ("ours", "told"),
    [
        ("scope @filed --paths a", ["filed (only for `a`)"]),
        ("scope @filed --until 2020-01-01", []),
        ("restate @filed clean", ["clean"]),
        ("split @filed one two", ["one", "two"]),
        ("scope @pending --paths a; sortin", ["filed", "pending (only for `a`)"]),
    ],
)
def test_a_union_merge_keeps_the_shaped_one(repo, ours, told):
    repo.diverge(ours, BESIDE)
    repo.git("merge", "other")
    for _ in ("as merged", "as tidied"):
        assert sorted(repo.ok("brief")["text"].split("\n- ")[1:]) == ["beside", *told]
        repo.json("doctor", "--fix")


def test_a_pending_scope_survives_a_merge(repo):
    repo.diverge("add new", "scope @pending --paths a")
    repo.git("merge", "other")
    repo.json("doctor", "--fix")
    assert [(i["text"], i["paths"]) for i in repo.ok("raw")["items"] if i["text"] != "new"] == [
        ("pending", ["a"])
    ]


def test_two_scopes_of_one_entry_are_a_question(repo):
    repo.diverge("scope @filed --paths a", "scope @filed --paths b")
    repo.git("merge", "other")
    assert "git.disagreement" in repo.findings()
