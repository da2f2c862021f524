"""Publishing to a repository that has flat cards, a validator and a registry of its own."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.library.cards.forge import git
from tests.library.cards.samples import flat, put, v3
from tests.library.cards.stand_in_npm import problems

SEED, REGISTRY, STATS = "ai/cards/old/seed.md", "ai/registry/assets.json", "static/ai/stats.json"
SCRIPTS = {
    "validate": "node validate",
    "build:registry": "node build",
    "check:registry": "node build --check",
}


@pytest.fixture
def strict(forge, library):
    script = Path(__file__).with_name("stand_in_npm.py")
    put(forge.gh.with_name("npm"), f'#!/bin/sh\nexec "{sys.executable}" "{script}" "$@"\n').chmod(0o755)
    git(forge.clone, "rm", "-q", "ai/cards/first.md")
    forge.commit(forge.clone, SEED, flat())
    forge.commit(forge.clone, REGISTRY, json.dumps({"assets": [["team-seed-runs", "valid"]]}))
    forge.commit(forge.clone, "package.json", json.dumps({"scripts": SCRIPTS}))
    library.configure(f'[library]\ncards = "{forge.clone}"')
    return forge


def rejected(forge, branch="main"):
    copy = forge.clone.with_name("judged")
    shutil.rmtree(copy, ignore_errors=True)
    git(forge.remote, "clone", "-q", "-b", branch, forge.remote, copy)
    return problems(copy)


def head_of(forge, name):
    return yaml.safe_load(git(forge.remote, "show", f"main:{name}").split("---\n")[1])


def counts(forge):
    return json.loads(git(forge.remote, "show", f"main:{STATS}"))["cards"]["team-seed-runs"]


def merge_by_hand(forge, branch):
    commit = git(forge.remote, "commit-tree", f"{branch}^{{tree}}", "-p", "main", "-m", "Squashed")
    git(forge.remote, "update-ref", "refs/heads/main", commit)


def states(project):
    return {item["id"]: item["state"] for item in project.ok("drafts")["items"]}


def test_a_version_3_draft_is_converted_and_the_branch_passes_the_repositorys_checks(strict, library, bare):
    library.draft(description='"no: 端口 #1"', title='"2024"', supersedes="team-seed-runs")
    preview = bare.ok("drafts", "publish", "stale-lock", "--checks", "--dry")
    assert "+domain: coding" in preview["diff"]
    assert f"Take {REGISTRY} too, if a gate regenerates it." in preview["steps"]
    assert "Left out: created, last_verified, produces, supersedes." in preview["steps"][1]

    assert bare.ok("drafts", "publish", "stale-lock", "--checks", "--yes")["state"] == "published"
    assert rejected(strict) == []
    assert strict.files() == [SEED, "ai/cards/stale-lock.md", REGISTRY, "package.json"]
    head = head_of(strict, "ai/cards/stale-lock.md")
    assert (head["summary"], head["title"], head["tags"]) == ("no: 端口 #1", "2024", ["tools", "upkeep"])
    assert (head["visibility"], head["routes"]) == ("team", ["codex"])
    assert head_of(strict, SEED)["status"] == "retired"


def test_its_checks_are_offered_and_never_run_unasked(strict, library, bare):
    library.draft()
    os.unlink(strict.gh.with_name("npm"))
    assert "only if you add --checks" in bare.run("drafts", "publish", "stale-lock").out
    answer = bare.ok("drafts", "publish", "stale-lock", "--yes")
    assert (answer["gates"], answer["notices"][0]["code"]) == ([], "publish.registry_behind")
    assert rejected(strict) == ["the registry is behind"]


def test_a_script_that_changed_since_the_preview_is_not_run(strict, library, bare):
    library.draft()
    strict.colleague_commits("package.json", json.dumps({"scripts": {**SCRIPTS, "validate": "node other"}}))
    assert (
        bare.json("drafts", "publish", "stale-lock", "--checks", "--yes")["error"]["code"]
        == "publish.moved_on"
    )


def test_a_gate_added_later_mends_the_pushed_branch_for_good(strict, library, bare):
    library.draft()
    os.unlink(strict.gh)
    bare.ok("drafts", "publish", "stale-lock", "--yes")
    bare.ok("drafts", "publish", "stale-lock", "--checks", "--yes")
    assert rejected(strict, "card/stale-lock") == []
    bare.ok("drafts", "publish", "stale-lock", "--yes")
    assert rejected(strict, "card/stale-lock") == []


def test_a_regenerated_file_is_committed_only_once_the_preview_lists_it(forge, library, bare):
    forge.commit(forge.clone, "index.txt", "old")
    library.draft()
    library.configure(f'[library]\ncards = "{forge.clone}"\n[publish]\ngates = ["echo new > index.txt"]')
    os.unlink(forge.gh)
    assert bare.ok("drafts", "publish", "stale-lock", "--yes")["notices"][0]["code"] == "publish.left_out"
    assert git(forge.remote, "show", "card/stale-lock:index.txt") == "old"
    bare.ok("drafts", "publish", "stale-lock", "--include", "index.txt", "--yes")
    assert git(forge.remote, "show", "card/stale-lock:index.txt") == "new"


def test_no_second_registry_is_demanded_or_written(strict, bare):
    assert bare.ok("cards", "registry", "--check")["errors"] == 0
    assert bare.json("cards", "registry")["error"]["code"] == "cards.own_registry"
    assert git(strict.clone, "status", "--porcelain") == ""


def test_a_tag_that_the_validator_would_reject_makes_a_draft_unready(strict, library, bare):
    library.draft(tags="网络")
    assert states(bare) == {"stale-lock": "unready"}
    assert bare.json("drafts", "publish", "stale-lock", "--yes")["error"]["code"] == "publish.unfit"


def test_a_flat_draft_joins_version_3_cards_in_their_shape(library, bare):
    library.card()
    put(library.drafts / "seed.md", flat())
    bare.ok("drafts", "publish", "team-seed-runs", "--yes")
    assert {item["shape"] for item in bare.ok("cards")["items"]} == {"v3"}
    assert bare.ok("cards", "check")["errors"] == 0


@pytest.mark.parametrize("visibility", ["private", "local-only"])
def test_a_hidden_card_is_in_neither_the_registry_nor_the_stats(library, bare, visibility):
    library.draft("shown", description="Quote paths.")
    put(library.drafts / "seed.md", flat().replace("visibility: team", f"visibility: {visibility}"))
    bare.ok("drafts", "publish", "shown", "team-seed-runs", "--yes")
    assert [row["id"] for row in library.rows("registry")] == list(library.rows("stats")) == ["shown"]
    bare.ok("undo")
    assert states(bare) == {"shown": "ready", "team-seed-runs": "ready"}


def test_the_base_is_the_remotes_default_branch(forge, library):
    library.draft()
    git(forge.clone, "push", "-q", "origin", "main:trunk")
    git(forge.clone, "remote", "set-head", "origin", "trunk")
    assert forge.publish()["state"] == "published"
    assert "ai/cards/stale-lock.md" in set(forge.files("trunk")) - set(forge.files("main"))


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("git@work:me/cards.git", "forge.invalid/me/cards"),
        ("ssh://git@work:22/me/cards", "forge.invalid/me/cards"),
        ("https://work/me/cards.git", "work/me/cards"),
        ("/srv/git/me/cards.git", None),
    ],
)
def test_gh_is_given_the_host_behind_an_ssh_alias(forge, url, named):
    from ustht_tui.library.cards.location import CardLibrary
    from ustht_tui.library.cards.publishing.github import PullRequests
    from ustht_tui.library.cards.publishing.repository import Repository

    ssh = '#!/bin/sh\n[ "$*" = "-G -- work" ] && printf "user git\\nhostname forge.invalid\\n"\n'
    put(forge.gh.with_name("ssh"), ssh).chmod(0o755)
    put(forge.gh, '#!/bin/sh\necho "$GH_REPO"\n')
    git(forge.clone, "remote", "add", "upstream", forge.remote)
    git(forge.clone, "remote", "set-url", "origin", url)
    requests = PullRequests(Repository.of(CardLibrary.at(forge.clone), 30))
    assert requests.create("branch", "title", "body") == (named or "branch")


def test_a_pushed_draft_waits_until_it_is_edited_or_merged(strict, library, bare):
    library.draft()
    library.draft("other", description="Quote paths.")
    os.unlink(strict.gh)
    words = ("drafts", "publish", "stale-lock", "other", "--checks", "--yes")
    branch = bare.ok(*words)["branch"]
    assert states(bare) == {"other": "waiting", "stale-lock": "waiting"}
    assert branch in bare.ok("drafts", "publish", "other", "--dry")["cautions"][1]
    library.draft(fix="Remove it, carefully.")
    assert states(bare) == {"other": "waiting", "stale-lock": "ready"}
    assert bare.ok(*words)["branch"] == branch

    merge_by_hand(strict, branch)
    git(strict.clone, "pull", "-q", "origin", "main")
    assert set(states(bare).values()) == {"merged"}
    assert bare.ok(*words)["state"] == "published"
    assert states(bare) == {}


def test_one_unfit_draft_holds_back_the_rest(strict, library, bare):
    library.draft()
    library.draft("other", trigger="")
    assert "other can't" in bare.json("drafts", "publish", "stale-lock", "other", "--yes")["error"]["message"]
    assert strict.branches() == ["main"]


def test_drafts_a_status_and_feedback_share_one_pull_request(strict, library, bare):
    library.draft()
    library.draft("other", description="Quote paths.")
    bare.ok("cards", "status", "team-seed-runs", "stale")
    bare.ok("cards", "feedback", "team-seed-runs", "helped")
    strict.colleague_commits(STATS, json.dumps({"cards": {"team-seed-runs": {"helped": 2}}}))
    bare.ok("drafts", "publish", "stale-lock", "other", "--edits", "--checks", "--yes")
    assert [request["title"] for request in strict.state["requests"]] == ["Add 2 cards"]
    assert rejected(strict) == []
    assert (head_of(strict, SEED)["status"], counts(strict)["helped"]) == ("stale", 3)
    git(strict.clone, "pull", "-q", "origin", "main")
    assert git(strict.clone, "status", "--porcelain") == ""
    assert bare.json("drafts", "publish", "--edits")["error"]["code"] == "publish.no_edits"


def test_feedback_that_was_merged_by_hand_is_not_counted_twice(strict, bare):
    os.unlink(strict.gh)
    for helped in (1, 2):
        bare.ok("cards", "feedback", "team-seed-runs", "helped")
        bare.ok("drafts", "publish", "--edits", "--yes")
        merge_by_hand(strict, bare.ok("drafts", "publish", "--edits", "--yes")["branch"])
        assert counts(strict)["helped"] == helped
        git(strict.remote, "branch", "-D", *set(strict.branches()) - {"main"})
    assert bare.ok("drafts", "publish", "--edits", "--yes")["state"] == "published"
    assert git(strict.clone, "status", "--porcelain") == ""


def test_a_reworded_card_is_neither_sent_nor_taken_back(forge, library, bare):
    library.configure(f'[library]\ncards = "{forge.clone}"')
    forge.commit(forge.clone, "ai/cards/second.md", v3("second", "Quote paths."))
    mine = put(forge.clone / "ai/cards/first.md", v3("first", "Half an edit", status="stale"))
    bare.ok("cards", "status", "second", "retired")
    assert bare.ok("drafts", "publish", "--edits", "--yes")["notices"][0]["code"] == "publish.reworded"
    statuses = [head_of(forge, f"ai/cards/{id}.md")["metadata"]["status"] for id in ("first", "second")]
    assert statuses == ["valid", "retired"]
    assert "Half an edit" in mine.read_text()


def test_feedback_on_a_hidden_card_is_nothing_to_send(strict, bare):
    strict.commit(strict.clone, SEED, flat().replace("visibility: team", "visibility: private"))
    bare.ok("cards", "feedback", "team-seed-runs", "helped")
    assert bare.json("drafts", "publish", "--edits", "--yes")["error"]["code"] == "publish.no_edits"


async def test_in_the_app_marked_drafts_and_then_feedback_each_make_one_pull_request(
    strict, library, project
):
    library.draft()
    library.draft("other", description="Quote paths.")
    async with project.open() as app:
        await app.press("4", "l", "space", "space", "p")
        await app.sees("only if you press c")
        await app.press("c")
        await app.sees("Run the gate: npm run validate")
        await app.press("y")
        await app.until(lambda: not app.app.running_behind)
        assert [request["title"] for request in strict.state["requests"]] == ["Add 2 cards"]
        await app.press("escape", "h", "j", "l", "+", "p", "y")
        await app.until(lambda: not app.app.running_behind)
    assert (len(strict.state["requests"]), counts(strict)["helped"], rejected(strict)) == (2, 1, [])
