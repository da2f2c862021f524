"""Git sees only what is approved, and a capture is never in git's way."""

import pytest

from tests.git.clones import Clone, start
from tests.hooks.replay import TELLING, Agent
from ustht_tui.messages import Message
from ustht_tui.store.format import stamps
from ustht_tui.store.merging.trail import fingerprint

CAPTURES = ["add PRIVATE", "add PRIVATE /ustht ignore", "add PRIVATE; ignore"]


def staged(clone):
    """All that a commit would hold after `git add -A`."""
    clone.git("add", "-A")
    return clone.git("grep", "--cached", "-h", "", check=False)


def codes(answer):
    return [notice["code"] for notice in answer.get("notices", ())]


def forget_sharing(clone):
    """Make the store look like one of the skill's, or of an earlier release."""
    for path in clone.store.rglob(".gitignore"):
        if path.parent.name != ".tui":
            path.unlink()


def clone_of(origin, name):
    origin.git("clone", "-q", ".", f"../{name}")
    return Clone(origin.path.parent / name)


@pytest.fixture
def fresh(tmp_path):
    return start(tmp_path / "heron")


@pytest.fixture
def older(fresh):
    """A store with no recorded level, whose files of today are committed."""
    forget_sharing(fresh)
    fresh.write(f"raw/{stamps.today()}-u.md", "- [00:00] waiting\n")
    fresh.write(f"ignored/{stamps.today()}.md", "- [00:00] dropped (ignored in triage)\n")
    fresh.commit()
    return fresh


@pytest.mark.parametrize("capture", CAPTURES)
def test_a_new_store_shows_git_only_what_is_approved(fresh, capture):
    fresh.do(f"add APPROVED; sortin; {capture}")
    assert "APPROVED" in staged(fresh) and "PRIVATE" not in staged(fresh)


def test_that_holds_for_a_repository_that_is_made_later(project):
    project.ok("add", "PRIVATE")
    project.capture("09:00", "PRIVATE too")
    later = Clone(project.path)
    later.git("init", "-q")
    assert "PRIVATE" not in staged(later)


@pytest.mark.parametrize("capture", CAPTURES)
def test_an_older_store_changes_at_its_next_capture_and_no_tracked_file_does(older, capture):
    first, *rest = capture.split(";")
    assert codes(older.ok("share")) == ["git.private_from_next_capture"]
    assert codes(older.ok(*first.split())) == ["git.now_private", "git.still_tracked"]
    for command in rest:
        older.do(command)
    assert codes(older.ok("add", "PRIVATE too")) == []
    assert older.git("status", "--porcelain") == ""
    assert {"waiting", "dropped", "PRIVATE"} <= {text for text, _ in older.places()}


@pytest.mark.parametrize("tool", TELLING)
def test_a_hooks_first_capture_into_an_older_store_tells_the_person(older, tool):
    older.ok("instant", "on")
    agent = Agent(older, tool)
    told = agent.hears("From now on, never use PRIVATE styles.")
    assert agent.shown.splitlines()[0] == Message("git.now_private").render("en")
    assert "git sees" not in told and "PRIVATE" not in staged(older)
    agent.hears("From now on, never log emails.")
    assert agent.shown == "ustht captured 1 decision. To review: 3 thoughts." and len(older.inbox()) == 3


def test_undoing_that_capture_keeps_the_inbox_private(older):
    older.capture("09:00", "PRIVATE")
    older.do("add first; undo")
    assert "PRIVATE" not in staged(older)


def test_an_edit_leaves_a_tracked_file(older):
    older.do("edit @waiting PRIVATE; edit @dropped PRIVATE2")
    assert "PRIVATE" not in staged(older)
    assert older.places() == [("PRIVATE", "pending"), ("PRIVATE2", "ignored")]


@pytest.mark.parametrize("index", ["--index-version=2", "--index-version=4", "--split-index"])
def test_a_file_that_was_shared_takes_no_private_line(repo, index):
    repo.git("update-index", index)
    repo.do("share approved; add PRIVATE; add PRIVATE2")
    assert "PRIVATE" not in staged(repo)
    assert len({item["path"] for item in repo.ok("raw")["items"]}) == 2


def test_a_branch_without_the_ignore_file_shows_nothing(older):
    older.git("branch", "before")
    older.do("share approved; add PRIVATE; add PRIVATE2; ignore")
    older.commit()
    older.git("checkout", "-q", "before")
    assert "PRIVATE" not in staged(older)
    assert "PRIVATE" in older.inbox()


@pytest.mark.parametrize("committed", [True, False])
def test_reset_and_clean_leave_the_inbox_there_and_unseen(fresh, committed):
    fresh.git("commit", "-q", "--allow-empty", "-m", "Start")
    if committed:
        fresh.commit()
    fresh.do("add PRIVATE; add PRIVATE2; ignore")
    for _ in range(2):
        fresh.git("reset", "--hard")
        fresh.git("clean", "-fd")
        assert "PRIVATE" not in staged(fresh)
    assert (fresh.inbox(), fresh.ignored()) == (["PRIVATE"], ["PRIVATE2"])


def test_an_export_and_the_trail_give_nothing_away(fresh):
    fresh.do("add RETRACTED; sortin; mdbase export; ignore @RETRACTED")
    fresh.do("add PRIVATE; move @PRIVATE --dim plans; edit @PRIVATE PRIVATE2; ignore; add TWICE; add TWICE")
    seen = staged(fresh)
    assert "RETRACTED" not in seen
    assert [text for text in ("PRIVATE", "PRIVATE2", "TWICE") if fingerprint(text) in seen] == []
    assert fresh.inbox() == ["TWICE", "TWICE"]


def test_share_all_is_remembered_and_can_be_undone(fresh):
    fresh.do("share all; add SHARED")
    assert "SHARED" in staged(fresh)
    fresh.git("rm", "-rq", "--cached", ".")
    fresh.do("undo; undo; add PRIVATE")
    assert "PRIVATE" not in staged(fresh)


def test_a_pull_that_brings_share_all_opens_no_private_inbox(fresh):
    fresh.commit()
    second = clone_of(fresh, "second")
    second.do("add PRIVATE")
    fresh.do("share all")
    fresh.commit()
    second.git("pull", "-q")
    second.do("add PRIVATE2")
    assert "PRIVATE" not in staged(second)
    assert codes(second.ok("share")) == ["git.private_here"]
    second.do("share all")
    assert "PRIVATE2" in staged(second)


def test_a_new_clone_is_told_that_the_inbox_is_shared(repo):
    second = clone_of(repo, "second")
    assert codes(second.ok("add", "one")) == ["git.inbox_is_shared"]
    assert codes(second.ok("add", "two")) == []


@pytest.mark.parametrize("level", ["all", "approved"])
@pytest.mark.parametrize("capture", ["add {}", "add {} /ustht ignore", "add {}; add pending"])
def test_a_capture_neither_blocks_a_pull_nor_is_overwritten_by_it(repo, level, capture):
    second = clone_of(repo, "second")
    second.do(f"share {level}")
    for day in ("one", "two"):
        repo.do(capture.format(f"theirs-{day}"))
        repo.commit()
        second.do(capture.format(f"ours-{day}"))
        second.git("pull", "-q", "--no-rebase")
        second.commit()
    texts = {text for text, _ in second.places()}
    assert texts >= {"ours-one", "ours-two", "theirs-one", "theirs-two"}


def test_a_capture_never_blocks_a_checkout(repo):
    repo.git("branch", "other")
    repo.do("add committed")
    repo.commit()
    for branch in ("other", "main", "other"):
        repo.do(f"add before-{branch}")
        repo.git("checkout", "-q", branch)
    assert sorted(repo.inbox()) == ["before-main", "before-other", "before-other", "pending"]


def test_what_one_clone_ignored_stays_out_in_another(fresh):
    fresh.do("add filed --dim rules; sortin")
    fresh.commit()
    second = clone_of(fresh, "second")
    fresh.do("ignore @filed")
    second.do("add beside --dim rules; sortin")
    for clone in (fresh, second):
        clone.commit()
    second.git("pull", "-q", "--no-rebase")
    assert "- filed" in second.read("mdbase/details/rules.md")
    assert second.brief() == ["beside"]
    second.ok("doctor", "--fix")
    assert (second.places(), second.findings()) == ([("beside", "active")], [])
    second.commit()
    fresh.git("pull", "-q", second.path, "main", "--no-rebase")
    fresh.do("restore @filed; sortin")
    assert fresh.brief() == ["beside", "filed"]


@pytest.fixture
def teammate(fresh):
    """A second clone, which has reworded the rule that both had."""
    fresh.do("add shared --dim rules; sortin")
    fresh.commit()
    second = clone_of(fresh, "second")
    second.do("edit @shared theirs")
    second.commit()
    return second


def choices(clone):
    questions = clone.ok("reconcile")["items"]
    return [sorted(choice["text"] for choice in question["choices"]) for question in questions]


@pytest.mark.parametrize(
    "rewording",
    [
        "restore @shared; edit @shared mine",
        "restore @shared; edit @shared PRIVATE; edit @PRIVATE mine",
        "edit @shared mine; restore @mine",
    ],
)
def test_a_teammate_is_asked_about_a_rule_that_was_reworded_in_private(fresh, teammate, rewording):
    fresh.do(f"ignore @shared; {rewording}")
    assert fingerprint("mine") not in staged(fresh)
    fresh.do("sortin")
    assert fingerprint("PRIVATE") not in staged(fresh)
    fresh.commit()
    teammate.git("pull", "-q", "--no-rebase")
    assert choices(teammate) == [["mine", "theirs"]]


@pytest.mark.parametrize("cleaned", [False, True])
def test_a_private_rewording_that_is_still_pending_meets_a_teammates(fresh, teammate, cleaned):
    fresh.do("ignore @shared; restore @shared; edit @shared mine")
    fresh.commit()
    if cleaned:
        fresh.git("clean", "-fdx")
    fresh.git("pull", "-q", "--no-rebase", teammate.path, "main")
    assert choices(fresh) == [["mine", "theirs"]]


def test_an_undone_private_rewording_leaves_no_trace(fresh, teammate):
    fresh.do("ignore @shared; restore @shared; edit @shared mine; undo; add mine; approve @mine")
    fresh.commit()
    teammate.git("pull", "-q", "--no-rebase")
    assert (teammate.brief(), choices(teammate)) == (["mine", "theirs"], [])


def test_two_old_versions_of_what_one_clone_ignored_stay_out_in_another(fresh):
    fresh.do("add filed --dim rules; add beside --dim rules; sortin; guard @filed --command deploy")
    guarded = next(line for line in fresh.read("mdbase/details/rules.md").splitlines() if "filed" in line)
    fresh.do("guard @filed --off; ignore @filed")
    fresh.commit()
    second = clone_of(fresh, "second")
    revived = f"{second.read('mdbase/details/rules.md')}{guarded}\n- filed\n"  # as a rebase can leave it
    second.write("mdbase/details/rules.md", revived)
    second.commit()
    assert second.brief() == ["beside"]
    second.ok("doctor", "--fix")
    assert (second.places(), second.findings()) == ([("beside", "active")], [])


@pytest.mark.parametrize("own", [None, "cache/\n", "cache/"])
def test_personal_settings_are_ignored_until_uninstalled(fresh, own):
    fresh.commit()
    fresh.git("worktree", "add", "-q", "../beside")
    for clone in (fresh, Clone(fresh.path.parent / "beside")):
        ignore_file = clone.path / ".claude/.gitignore"
        if own:
            ignore_file.parent.mkdir()
            ignore_file.write_text(own)
        clone.do("agent install claude; agent install claude")
        clone.git("add", "-A")
        assert "settings.local.json" not in clone.git("ls-files")
        assert "SKILL.md" in clone.git("ls-files")
        clone.ok("agent", "uninstall", "claude")
        assert (ignore_file.read_text() if ignore_file.exists() else None) == own


def test_purge_fetches_nothing_in_a_partial_clone(repo):
    repo.do("edit @filed reworded")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.path.as_uri(), "../partial")
    partial = Clone(repo.path.parent / "partial")
    partial.git("config", "protocol.file.allow", "always")
    partial.do("add NEW")
    objects = set((partial.path / ".git/objects").rglob("*"))
    answer = partial.ok("purge", partial.id_of("NEW"), "--dry")
    assert set((partial.path / ".git/objects").rglob("*")) == objects
    assert "git.history_unread" in codes(answer)
