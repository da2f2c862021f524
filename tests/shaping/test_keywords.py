"""Keywords as a part of an entry."""

import pytest

from tests.git.clones import start
from tests.hooks.replay import Agent, started
from tests.reviewed.people import as_agent, decide_all, waiting

RULE = "Store money in cents"
SAID = "From now on, always store money in cents."
TOKEN = "ghp_" + "a1B2c3D4e5" * 4


def keywords_of(project, text=RULE):
    return next(item["keywords"] for item in project.items() if item["text"] == text)


def test_they_stay_through_approval_a_move_and_an_edit_and_are_undone(project):
    id = project.ok("add", "--keywords", "price, unit cost，金额", "Price", "--", RULE)["id"]
    project.ok("approve", id)
    project.ok("move", id, "--dim", "money")
    assert f"- {RULE} <!-- ustht:keywords price, unit cost, 金额 -->" in project.read(
        "mdbase/details/money.md"
    )
    id = project.ok("edit", id, "Use cents")["id"]
    project.ok("scope", id, "--no-keywords")
    assert keywords_of(project, "Use cents") == []
    project.ok("undo")
    assert keywords_of(project, "Use cents") == ["price", "unit cost", "金额"]


def test_they_are_never_told(project):
    project.file("rules", RULE)
    project.ok("scope", project.id_of(RULE), "--keywords", "invoice")
    for told in (Agent(project).start(), project.run("brief").out, project.run("recall", "cents").out):
        assert RULE in told and "invoice" not in told


def test_a_split_leaves_a_keyword_with_the_part_that_names_it(project):
    id = project.ok("add", "Use tabs. Use cents.", "--keywords", "tabs", "cents", "style")["id"]
    project.ok("split", id, "Use tabs", "Use cents")
    assert keywords_of(project, "Use tabs") == ["tabs", "style"]
    assert keywords_of(project, "Use cents") == ["cents", "style"]


@pytest.mark.parametrize("unfit", [TOKEN, "a\u202eb", "word " * 20])
def test_an_unfit_keyword_is_refused_but_costs_no_thought(project, unfit):
    added = project.ok("add", RULE, "--keywords", "price", unfit)
    assert [notice["code"] for notice in added["notices"]] == ["keywords.left_out"]
    refused = project.run("scope", added["id"], "--keywords", unfit)
    assert refused.status == 1 and TOKEN not in refused.err
    assert keywords_of(project) == ["price"]


def test_an_agents_keywords_for_a_rule_wait_for_review(project):
    project.file("rules", RULE)
    with as_agent():
        project.ok("scope", project.id_of(RULE), "--keywords", "invoice")
    assert "+  keywords: invoice" in project.run("changes", "show", waiting(project)[0]["id"]).out
    decide_all(project, "keep")
    assert waiting(project) == [] and keywords_of(project) == ["invoice"]


def test_add_gives_them_to_what_the_hook_captured_and_a_typed_sortin_still_approves_it(project):
    project.ok("instant", "on")
    agent = started(project)
    agent.hears(SAID)
    with as_agent():
        project.ok("add", "--dim", "rules", "--keywords", "invoice", "--", SAID)
    (thought,) = project.ok("raw")["items"]
    assert (thought["keywords"], thought["dimension"]) == (["invoice"], "rules")
    agent.hears("/ustht sortin")
    with as_agent():
        project.ok("run", "/ustht sortin")
    assert project.inbox() == [] and waiting(project) == []


def test_they_survive_a_merge_that_brings_the_old_line_back(tmp_path):
    repo = start(tmp_path / "repo")
    repo.file("rules", "tabs", "cents")
    repo.diverge("scope @tabs --keywords indent", "deprecate @cents")
    repo.git("merge", "-q", "--no-edit", "other")
    assert [(item["text"], item["keywords"]) for item in repo.ok("brief")["items"]] == [("tabs", ["indent"])]


async def test_the_scope_form_sets_them_and_the_detail_pane_shows_them(project):
    project.file("rules", RULE)
    async with project.open() as app:
        await app.press("2", "@", "tab", "tab", *"price, tax", "enter")
        await app.sees("keywords: price, tax")
    assert keywords_of(project) == ["price", "tax"]


@pytest.mark.parametrize(
    "line",
    [
        f"/ustht add {RULE} --keywords price, tax",
        f"/ustht add --keywords price, tax {RULE}",
        f"/ustht add --keywords price tax --dim rules -- {RULE}",
        f"/ustht add {RULE} --keywords 'price, tax' --dim rules",
    ],
)
def test_a_typed_line_parts_them_from_the_thought(project, line):
    project.ok("run", line)
    assert keywords_of(project) == ["price", "tax"]
