import random
from itertools import pairwise

import pytest

from ustht_tui.features.resort.proposals import propose
from ustht_tui.features.resort.snapshot import snapshot
from ustht_tui.review.accepting import plan_proposals
from ustht_tui.session.store_changes import change_store, settle
from ustht_tui.text.judging.keys import key_of

MAY, JULY = "2026-05-01", "2026-07-01"
SECRET = "staging key is sk-" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6"


def proposals(project, kind=None):
    return [item for item in project.ok("resort", "--dry")["items"] if kind in (None, item["kind"])]


def accept_all(project):
    return project.ok("resort", "--accept", *(item["key"] for item in proposals(project)))


@pytest.fixture
def changed_mind(project):
    project.file("dev-stack", "数据库用 MySQL", day=MAY)
    project.file("dev-stack", "数据库还是换成 PostgreSQL 吧")
    return project


def test_identical_entries_fold_and_stay_as_history(project):
    project.file("dev-stack", "Use pnpm.", day=MAY)
    project.file("dev-stack", "ｕｓｅ  PNPM")
    project.capture("10:00", "use pnpm!", "dev-stack", day=JULY)
    answer = project.ok("resort")
    assert (answer["sorted"], answer["folded"]) == (1, 2)
    assert project.filed() == ["use pnpm!"]
    assert project.filed(status="superseded") == ["Use pnpm.", "ｕｓｅ  PNPM"]
    assert {item["superseded_by"] for item in project.items()} == {None, project.id_of("use pnpm!")}
    assert not project.ok("resort")["changed"]


def test_a_rule_that_is_repeated_elsewhere_stays_a_rule(project):
    project.file("rules", "Never push to main", day=MAY)
    project.file("general", "never push to main")
    project.ok("resort")
    assert project.filed() == project.filed("rules") == ["Never push to main"]


def test_repeats_on_one_day_leave_one_in_force(project):
    project.capture("10:00", "Never push to main", "rules")
    project.ok("sortin")
    project.capture("11:00", "Never push to main", "rules", day="2026-06-01-2")
    project.capture("12:00", "Never push to main", "rules", day="2026-06-01-2")
    project.ok("resort")
    settle(project.session())
    assert [item["status"] for item in project.items()] == ["active", "superseded", "superseded"]


def test_a_line_that_the_skill_has_just_filed_is_no_duplicate_of_itself(project):
    project.capture("10:00", "Never push to main", "rules")
    project.file("rules", "Never push to main")
    assert project.ok("resort")["items"] == []
    assert [item["status"] for item in project.items()] == ["active"]


def test_a_change_of_mind_is_listed_and_never_applied_unattended(changed_mind):
    before = changed_mind.contents()
    (item,) = changed_mind.ok("resort")["items"]
    assert (item["kind"], item["safe"]) == ("conflict", False)
    assert item["ids"] == [changed_mind.id_of(text) for text in changed_mind.filed()]
    assert "MySQL" in item["reason"]
    assert changed_mind.contents() == before


def test_accepting_supersedes_the_older_side(changed_mind):
    accept_all(changed_mind)
    assert changed_mind.filed(status="superseded") == ["数据库用 MySQL"]


def test_changing_back_makes_the_first_choice_the_newer_one(project):
    project.file("rules", "数据库用 MySQL", day=MAY)
    project.file("dev-stack", "数据库用 PostgreSQL")
    project.file("dev-stack", "数据库用 MySQL。", day=JULY)
    project.ok("resort")
    assert proposals(project, "conflict")[0]["texts"] == ["数据库用 PostgreSQL", "数据库用 MySQL"]


def test_on_one_day_the_time_of_capture_tells_which_is_older(project):
    project.capture("09:00", "数据库用 MySQL", "rules")
    project.capture("17:00", "数据库用 PostgreSQL", "dev-stack")
    project.ok("sortin")
    assert proposals(project, "conflict")[0]["texts"] == ["数据库用 MySQL", "数据库用 PostgreSQL"]


def test_a_pending_thought_supersedes_and_takes_the_dimension(project):
    project.file("rules", "Corner radius is 8px", day=MAY)
    project.capture("10:00", "Corner radius is 4px")
    project.ok("resort", "--accept", proposals(project, "conflict")[0]["key"][:6])
    assert (project.inbox(), project.filed("rules")) == ([], ["Corner radius is 4px"])


def test_a_rejected_proposal_stays_away_even_after_sortin(project):
    project.file("dev-stack", "数据库用 MySQL", day=MAY)
    project.capture("10:00", "数据库用 PostgreSQL", "dev-stack")
    key = proposals(project)[0]["key"]
    project.ok("resort", "--reject", key, "--dry")
    assert proposals(project)
    assert project.ok("resort", "--reject", key)["rejected"] == [key]
    assert project.ok("resort")["items"] == []
    assert project.read(".tui/dismissed") == f"{key}\n"
    project.ok("resort", "--reconsider")
    assert [item["key"] for item in proposals(project)] == [key]


def keys(project):
    return [item["key"] for item in proposals(project)]


def test_a_rejection_can_be_previewed_undone_and_redone(changed_mind):
    (key,) = keys(changed_mind)
    assert f"+{key}" in changed_mind.ok("resort", "--reject", key, "--dry")["diff"]
    assert changed_mind.ok("resort", "--reject", key)["changed"]
    assert not changed_mind.ok("resort", "--reject", key)["changed"]
    assert "Rejected 1 proposal" in changed_mind.ok("undo")["message"]
    assert keys(changed_mind) == [key]
    changed_mind.ok("redo")
    assert keys(changed_mind) == []


def test_a_rejection_is_one_undo_with_what_was_accepted_beside_it(changed_mind):
    changed_mind.file("ui/details", "按钮圆角 8px", day=MAY)
    changed_mind.file("ui/details", "按钮圆角 4px")
    before = changed_mind.contents("mdbase/details")
    first, second = keys(changed_mind)
    changed_mind.ok("resort", "--accept", first, "--reject", second)
    assert keys(changed_mind) == []
    assert "Applied 1 proposal, and rejected 1" in changed_mind.ok("undo")["message"]
    assert keys(changed_mind) == [first, second]
    assert changed_mind.contents("mdbase/details") == before


def test_earlier_rejections_stay_and_reconsidering_can_be_undone(changed_mind):
    (key,) = keys(changed_mind)
    changed_mind.write(".tui/dismissed", "ffffffff\n")
    changed_mind.ok("resort", "--reject", key)
    assert changed_mind.ok("resort", "--reconsider")["message"] == "Forgot 2 rejections"
    assert keys(changed_mind) == [key]
    changed_mind.ok("undo")
    assert changed_mind.read(".tui/dismissed") == f"ffffffff\n{key}\n"
    changed_mind.ok("undo")
    assert changed_mind.read(".tui/dismissed") == "ffffffff\n"


def test_a_rejected_fold_is_not_applied_unattended(project):
    project.file("dev-stack", "Use pnpm", "use pnpm.")
    project.ok("resort", "--reject", proposals(project)[0]["key"])
    assert not project.ok("resort")["changed"]


def test_keys_are_checked_before_anything_is_done(changed_mind):
    key = proposals(changed_mind)[0]["key"]
    assert changed_mind.json("resort", "--accept", key, "zzz")["error"]["code"] == "upkeep.no_such_proposal"
    assert changed_mind.run("resort", "--accept", key, "--reject", key).status == 2
    assert changed_mind.run("--readonly", "resort", "--reject", key).status == 1
    assert len(changed_mind.filed()) == 2 and len(proposals(changed_mind)) == 1


def test_a_misfiled_entry_is_offered_its_dimension(project):
    project.file("general", "Buttons have an 8px corner radius", "The client is called Heron")
    project.file("rules", "Never use a blue border on buttons")
    project.file("backlog", "Tooltips fade in with a 200ms animation and a grey shadow")
    (move,) = proposals(project, "move")
    assert (move["from"], move["to"]) == ("general", "ui/details")
    project.ok("resort", "--accept", move["key"])
    assert project.filed("ui/details") == ["Buttons have an 8px corner radius"]


def test_moving_a_pending_thought_leaves_it_pending(project):
    project.capture("10:00", "Buttons have an 8px corner radius", "general")
    accept_all(project)
    assert [(item["status"], item["dimension"]) for item in project.items()] == [("pending", "ui/details")]


def test_a_merge_empties_and_deprecates_the_dimension_that_is_not_standard(project):
    project.file("tech-stack", "Use pnpm", "~~Use Grunt~~ <!-- deprecated 2026-06-02 -->")
    project.capture("10:00", "Deploy on Fly", "tech-stack")
    assert [(item["from"], item["to"]) for item in proposals(project, "merge")] == [
        ("tech-stack", "dev-stack")
    ]
    accept_all(project)
    assert {item["dimension"] for item in project.items()} == {"dev-stack"}
    assert project.filed("dev-stack", "deprecated") == ["Use Grunt"]
    assert project.read("mdbase/details/tech-stack.md").strip() == "<!-- deprecated -->"


def test_dimensions_with_the_same_entries_overlap_and_similar_names_do_not(project):
    project.file("billing", "Invoices are numbered per year", "Refunds take five days", "VAT is shown apart")
    project.file("money", "Invoices are numbered per year", "Refunds take five days")
    project.file("api-v1", "Pages hold fifty rows")
    project.file("api-v2", "Errors carry a code")
    assert [(item["from"], item["to"]) for item in proposals(project, "merge")] == [("money", "billing")]


def test_overlapping_proposals_compose_into_one_undoable_change(project):
    project.file("tech-stack", "数据库用 MySQL", "数据库用 MySQL。", day=MAY)
    project.file("tech-stack", "数据库用 SQLite")
    project.file("dev-stack", "数据库用 PostgreSQL", day=JULY)
    before = project.contents()
    answer = accept_all(project)
    assert project.filed() == ["数据库用 PostgreSQL"]
    assert len(project.filed("dev-stack", "superseded")) == 3
    assert [notice["code"] for notice in answer["notices"]] == ["upkeep.skipped"]
    project.ok("undo")
    assert project.contents() == before


def test_a_proposal_whose_entry_changed_is_skipped_and_the_rest_applied(changed_mind):
    changed_mind.file("rules", "Never push to main", "never push to main.")
    session = changed_mind.session()
    found = propose(snapshot(session.read_store()), set())
    changed_mind.ok("edit", changed_mind.id_of("数据库用 MySQL"), "报表库用 MySQL")
    plan = change_store(session, lambda store: plan_proposals(store, found))
    assert [notice.code for notice in plan.notices] == ["upkeep.skipped"]
    assert changed_mind.filed(status="superseded") == ["never push to main."]


def test_secrets_stay_in_the_inbox(project):
    project.capture("10:00", SECRET)
    project.capture("10:01", SECRET)
    answer = project.ok("resort")
    assert (answer["items"], project.inbox()) == ([], [SECRET, SECRET])
    assert answer["notices"][0]["code"] == "thoughts.held_back"


def test_history_is_left_alone(project):
    project.file("dev-stack", "~~Use pnpm~~ <!-- deprecated 2026-06-02 -->", "Use pnpm")
    project.file("backlog", "Add CSV export <!-- done 2026-06-02 -->", "Add CSV export")
    assert proposals(project) == []


def test_progress_reaches_its_end_and_can_cancel(changed_mind):
    taken, seen = snapshot(changed_mind.session().read_store()), []
    propose(taken, set(), lambda done, total: seen.append(done / total))
    assert seen == sorted(seen) and seen[-1] == 1

    def cancel(done, total):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        propose(taken, set(), cancel)


@pytest.mark.parametrize("seed", range(12))
def test_any_choice_of_proposals_loses_nothing_and_can_be_undone(project, seed):
    dice = random.Random(seed)
    texts = [
        "数据库用 MySQL",
        "数据库用 mysql。",
        "数据库用 PostgreSQL",
        "Corner radius is 8px",
        "Corner radius is 4px",
    ]
    for minute in range(12):
        text, day = dice.choice(texts), dice.choice([MAY, JULY])
        dimension = dice.choice(["general", "rules", "stack", "tech-stack", "backlog"])
        project.capture(f"10:{minute:02}", text, dice.choice([dimension, dimension, None]), day=day)
    project.ok("approve", *(item["id"] for item in dice.sample(project.items(), 8)))
    session, before = project.session(), project.items()
    found = propose(snapshot(session.read_store()), set())
    chosen = dice.sample(found, dice.randint(1, len(found)))
    change_store(session, lambda store: plan_proposals(store, chosen))
    settle(session)

    def thoughts(items, *fields):
        return sorted([item[field] for field in ("date", "text", *fields)] for item in items)

    after = {item["id"]: item for item in project.items()}
    assert thoughts(after.values()) == thoughts(before)
    assert all(item["superseded_by"] in (None, *after) for item in after.values())
    assert any(
        item["status"] in ("active", "pending") and "数据库" in item["text"] for item in after.values()
    )
    project.ok("undo")
    assert thoughts(project.items(), "status", "dimension") == thoughts(before, "status", "dimension")


def freehand(project, dimension, text):
    (project.store / f"mdbase/details/{dimension}.md").write_text(f"# Title\n\n{text}\n")


@pytest.mark.parametrize(
    "headings",
    [("### Frontend", "### Backend"), ("## Never\n### 2026-05-01", "## 2026-05-01"), ("Web:", "**API**")],
)
def test_the_same_words_under_other_headings_are_only_proposed(project, headings):
    freehand(project, "dev-stack", "\n\n".join(f"{heading}\n- use Vitest" for heading in headings))
    answer = project.ok("resort")
    (proposal,) = answer["items"]
    assert (answer["folded"], proposal["safe"]) == (0, False)
    assert "different headings" in proposal["reason"]
    accept_all(project)
    assert project.filed() == ["use Vitest"]


def test_copies_under_one_heading_still_fold(project):
    freehand(project, "dev-stack", "## Web\n- use Vitest\n- Use Vitest.\n## API\n- use Vitest\n- use vitest")
    assert project.ok("resort")["folded"] == 2


def test_no_move_or_merge_takes_an_entry_from_its_heading(project):
    freehand(project, "general", "## Rejected\n- Buttons have an 8px corner radius")
    freehand(project, "stack", "## Rejected\n- use MongoDB")
    assert proposals(project) == []


@pytest.mark.parametrize("text", ["port 3000", "build 42", "Profile pictures", "document store"])
@pytest.mark.parametrize("dimension", ["dev-stack", "general"])
def test_one_word_moves_nothing(project, dimension, text):
    project.file(dimension, text)
    assert proposals(project, "move") == []


def test_progress_comes_from_every_phase_and_never_goes_back(project):
    project.file("general", *(f"Queue q{n} retries {n % 7} times" for n in range(900)))
    reports = []
    propose(snapshot(project.session().read_store()), set(), lambda done, total: reports.append(done / total))
    assert reports == sorted(reports) and (reports[0], reports[-1]) == (0, 1)
    assert max(later - earlier for earlier, later in pairwise(reports)) < 0.15


def test_case_in_a_flag_is_proposed_and_never_folded(project):
    project.file("rules", "Delete branches with git branch -d", "Delete branches with git branch -D")
    answer = project.ok("resort")
    assert (answer["folded"], len(project.filed())) == (0, 2)
    assert "-d / -D" in answer["items"][0]["reason"]


def test_a_rejection_that_the_first_release_stored_still_holds(project):
    project.file("dev-stack", "数据库用 MySQL", "数据库用 PostgreSQL")
    project.write(".tui/dismissed", key_of("pair", "数据库用mysql", "数据库用postgresql") + "\n")
    assert proposals(project) == []


@pytest.mark.parametrize("sorted_in", [False, True])
def test_two_writers_in_one_minute_leave_the_order_to_the_person(project, sorted_in):
    added = project.ok("show", project.ok("add", "The dev server uses port 3000", "--dim", "dev-stack")["id"])
    project.capture(added["time"], "The dev server uses port 4000", "dev-stack", day=added["date"])
    if sorted_in:
        project.ok("sortin")
    (pair,) = proposals(project)
    assert not pair["ordered"] and "can't be told" in pair["reason"]
    project.ok("resort", "--reverse", pair["key"])
    assert project.filed() == pair["texts"][:1]


def test_the_lines_of_one_file_are_in_order(project):
    project.capture("10:00", "The dev server uses port 4000")
    project.capture("10:00", "The dev server uses port 3000")
    (pair,) = proposals(project)
    assert pair["ordered"] and pair["texts"][1].endswith("3000")


def test_the_same_keeps_one_wording_and_a_rule_stays_a_rule(project):
    project.file("rules", "Sessions last 1 hour", day=MAY)
    project.file("plans", "A session expires after 60 minutes")
    key = proposals(project, "duplicate")[0]["key"]
    assert project.run("resort", "--same", key, "--reverse", key).status == 2
    project.ok("resort", "--same", key)
    assert project.filed() == project.filed("rules") == ["A session expires after 60 minutes"]


def test_only_a_pair_can_be_reversed(project):
    project.file("general", "Buttons have an 8px corner radius")
    assert (
        project.json("resort", "--reverse", proposals(project)[0]["key"])["error"]["code"]
        == "upkeep.not_a_pair"
    )
