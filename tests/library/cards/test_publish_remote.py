import json
import os
import shutil

import pytest

from tests.library.cards.forge import git
from tests.library.cards.samples import TODAY, put, v3
from ustht_tui.commands.execution import run_words

CARD = "ai/cards/stale-lock.md"
BRANCH = "card/stale-lock"


def test_a_card_is_merged_once_green_and_the_checkout_is_untouched(forge, library, bare):
    draft = library.draft()
    library.configure(f'[publish]\ngates = ["test -f {CARD}", "touch junk && git add junk"]')
    forge.set(checks=["none", "pending", "pass"])
    git(forge.clone, "checkout", "-qb", "work")
    put(forge.clone / "ai/cards/first.md", "half an edit")
    put(forge.clone / "staged.txt", "staged")
    git(forge.clone, "add", "staged.txt")
    looks = (["status", "--porcelain"], ["show-ref", "--heads"], ["worktree", "list"])
    before = [git(forge.clone, *words) for words in looks]
    session, told = bare.session(), []
    session.progress = lambda step, done, total: total or told.append(step.code.removeprefix("publish."))

    result = run_words(session, ["drafts", "publish", "stale-lock", "--root", str(forge.clone), "--yes"])

    assert (result.error, result.data["state"]) == (None, "published")
    assert told == ["fetching", "writing", "gating", "gating", "pushing", "opening", "waiting", "merging"]
    assert forge.files() == ["ai/cards/first.md", CARD, "static/ai/registry.json", "static/ai/stats.json"]
    assert git(forge.remote, "show", f"main:{CARD}") == v3(last_verified=f'"{TODAY()}"').strip()
    assert forge.state["calls"].count("checks") == 3
    assert forge.branches() == ["main"]
    assert [git(forge.clone, *words) for words in looks] == before
    assert not draft.exists()
    assert bare.ok("undo")["changed"] is False
    assert bare.ok("drafts")["accepted"] == 1


def test_a_dry_run_names_the_gates_and_needs_no_remote(forge, library):
    library.draft()
    library.configure('[publish]\ngates = ["make check"]')
    shutil.rmtree(forge.remote)
    answer = forge.publish("--dry")
    assert "Run the gate: make check" in answer["steps"]
    assert "+name: stale-lock" in answer["diff"]
    assert "error" not in answer
    assert forge.state["calls"] == []


def test_a_failed_gate_pushes_nothing(forge, library):
    draft = library.draft()
    library.configure('[publish]\ngates = ["echo two tests failed; exit 3"]')
    answer = forge.publish()
    assert (answer["error"]["code"], answer["output"]) == ("publish.gate_failed", "two tests failed")
    assert forge.branches() == ["main"]
    assert draft.exists()
    assert len(git(forge.clone, "worktree", "list").splitlines()) == 1


def test_a_gate_is_stopped_at_the_timeout(forge, library):
    library.draft()
    library.configure('[publish]\ngates = ["sleep 60"]\ntimeout = 0.2')
    assert forge.publish()["error"]["code"] == "publish.gate_timed_out"


def test_a_project_cannot_name_gates(forge, library, bare):
    library.draft()
    put(bare.store / "config.toml", '[publish]\ngates = ["exit 1"]')
    assert (answer := forge.publish())["gates"] == []
    assert answer["state"] == "published"


def test_a_gate_that_commits_other_files_pushes_nothing(forge, library):
    library.draft()
    library.configure('[publish]\ngates = ["touch extra && git add extra && git commit -qm Extra"]')
    assert forge.publish()["error"]["code"] == "publish.stray_files"
    assert forge.branches() == ["main"]


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"checks": ["fail"]}, "publish.red"),
        ({"checks": ["cancel"]}, "publish.red"),
        ({"checks": ["pending"]}, "publish.still_pending"),
        ({"checks": ["none"]}, "publish.no_checks"),
        ({"queue": True}, "publish.queued"),
    ],
)
def test_an_unmerged_card_stays_a_draft_and_a_second_run_resumes(forge, library, settings, code):
    draft = library.draft()
    library.configure("[publish]\ntimeout = 0.2")
    forge.set(**settings)
    assert forge.publish()["error"]["code"] == code
    assert CARD not in forge.files()
    assert draft.exists()
    pushed = git(forge.remote, "rev-parse", BRANCH)

    forge.set(checks=["pass"], queue=False)
    assert forge.publish()["state"] == "published"
    assert [request["merged_head"] for request in forge.state["requests"]] == [pushed]
    assert not draft.exists()


def test_a_mended_draft_goes_to_the_same_pull_request_on_the_new_main(forge, library):
    library.draft()
    forge.set(checks=["fail", "pass"])
    forge.publish()
    forge.colleague_commits("ai/cards/second.md", v3("second", "Quote paths."))
    library.draft(fix="Remove it, carefully.")
    assert forge.publish()["state"] == "published"
    assert len(forge.state["requests"]) == 1
    assert "carefully" in git(forge.remote, "show", f"main:{CARD}")
    registry = json.loads(git(forge.remote, "show", "main:static/ai/registry.json"))
    assert [entry["id"] for entry in registry["cards"]] == ["first", "second", "stale-lock"]


def test_without_gh_it_stops_after_the_push_and_later_clears_the_draft(forge, library):
    draft = library.draft()
    os.unlink(forge.gh)
    answer = forge.publish()
    assert (answer["state"], answer["notices"][0]["code"]) == ("pushed", "publish.remains")
    assert CARD in forge.files(BRANCH)
    assert CARD not in forge.files()
    assert draft.exists()

    git(forge.remote, "update-ref", "refs/heads/main", BRANCH)
    assert forge.publish()["state"] == "published"
    assert not draft.exists()


def test_someone_elses_branch_is_not_overwritten(forge, library):
    library.draft()
    forge.colleague_commits("notes.txt", "mine", BRANCH)
    assert forge.publish()["error"]["code"] == "publish.foreign_branch"
    assert "notes.txt" in forge.files(BRANCH)


def test_a_card_that_changed_on_main_is_shown_before_it_is_replaced(forge, library):
    library.draft()
    forge.colleague_commits(CARD, v3(fix="Their way."))
    assert forge.publish()["error"]["code"] == "publish.moved_on"
    assert "-Their way." in forge.publish("--dry")["diff"]
    assert forge.publish()["state"] == "published"


def test_a_draft_that_is_edited_meanwhile_is_kept(forge, library, tmp_path):
    draft = library.draft()
    newer = put(tmp_path / "newer.md", v3(fix="A better way."))
    library.configure(f'[publish]\ngates = ["cp {newer} {draft}"]')
    assert forge.publish()["notices"][0]["code"] == "publish.draft_edited"
    assert "A better way." in draft.read_text()


def test_a_remote_may_be_a_relative_path(forge, library):
    library.draft()
    git(forge.clone, "remote", "set-url", "origin", "../remote.git")
    assert forge.publish()["state"] == "published"


def test_a_merged_lesson_is_not_drafted_again_before_the_checkout_has_it(forge, library, bare):
    library.draft()
    forge.publish()
    assert "published already" in bare.json("drafts", "new", "stale-lock")["error"]["message"]


def test_an_unreachable_remote_loses_nothing(forge, library):
    draft = library.draft()
    shutil.rmtree(forge.remote)
    assert "git fetch failed" in forge.publish()["error"]["message"]
    assert draft.exists()
