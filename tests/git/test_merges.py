"""Two branches change the store, and git merges them."""

import pytest

from tests.git.clones import start
from tests.project import DAY

RULES = "mdbase/details/rules.md"
BESIDE = "add beside --dim rules; approve @beside"
APPROVE = "approve @pending"


@pytest.fixture(params=["merge", "rebase"])
def merged(repo, request):
    def merge(ours, theirs):
        repo.diverge(ours, theirs)
        repo.git(request.param, "other")

    return merge


@pytest.mark.parametrize(
    ("ours", "theirs", "in_force", "inbox"),
    [
        (APPROVE, BESIDE, "beside filed pending", ""),
        (APPROVE, APPROVE, "filed pending", ""),
        ("sortin", "add new", "filed pending", "new"),
        ("ignore @pending", "add new", "filed", "new"),
        ("deprecate @filed", BESIDE, "beside", "pending"),
        ("ignore @filed", BESIDE, "beside", "pending"),
        ("edit @filed 改过", BESIDE, "beside 改过", "pending"),
        ("move @filed --dim plans", BESIDE, "beside filed", "pending"),
        ("supersede @filed @pending", BESIDE, "beside pending", ""),
        ("deprecate @filed", "ignore @filed", "", "pending"),
    ],
)
def test_a_clean_merge_needs_no_decision(repo, merged, ours, theirs, in_force, inbox):
    merged(ours, theirs)
    for _ in ("as merged", "as tidied"):
        assert (repo.brief(), repo.inbox()) == (in_force.split(), inbox.split())
        assert repo.ok("status")["pending"] == len(inbox.split())
        assert repo.ok("reconcile")["items"] == []
        repo.ok("doctor", "--fix")
    texts = [text for text, _ in repo.places()]
    assert repo.findings() == [] and len(texts) == len(set(texts))


@pytest.mark.parametrize("choice", [1, 2])
@pytest.mark.parametrize(
    ("ours", "theirs", "told_meanwhile"),
    [
        ("ignore @pending", APPROVE, "filed"),
        ("edit @pending other", APPROVE, "filed pending"),
        ("approve @pending --dim plans", APPROVE, "filed pending pending"),
        ("edit @filed one", "edit @filed two", "one two"),
        ("deprecate @filed", "edit @filed two", ""),
        ("deprecate @filed", "move @filed --dim plans", ""),
    ],
)
def test_a_disagreement_is_one_question(repo, merged, ours, theirs, told_meanwhile, choice):
    merged(ours, theirs)
    repo.ok("doctor", "--fix")
    assert repo.brief() == told_meanwhile.split()
    assert [problem["code"] for problem in repo.ok("status")["problems"]] == ["git.disagreement"]
    (question,) = repo.ok("reconcile")["items"]
    before, kept = repo.contents(), question["choices"][choice - 1]
    assert repo.json("reconcile", question["id"], "--keep", 3)["error"]["code"] == "git.which_to_keep"
    repo.ok("reconcile", question["id"], "--keep", choice)
    rivals = {option["text"] for option in question["choices"]}
    assert [(i["text"], i["path"]) for i in repo.items() if i["text"] in rivals] == [
        (kept["text"], kept["path"])
    ]
    assert repo.findings() == []
    repo.ok("undo")
    assert repo.contents() == before


@pytest.mark.parametrize("sides", [("ignore @pending", APPROVE), ("edit @pending one", "edit @pending two")])
def test_opposite_answers_lose_nothing_and_are_a_question_again(repo, sides):
    repo.diverge(*sides)
    repo.git("merge", "other")
    repo.git("branch", "-D", "other")
    (question,) = repo.ok("reconcile")["items"]
    repo.diverge(*(f"reconcile {question['id']} --keep {number}" for number in (1, 2)))
    repo.git("merge", "other")
    (again,) = repo.ok("reconcile")["items"]
    assert len(again["choices"]) == 2


def test_the_kept_wording_keeps_the_time_of_its_capture(repo):
    repo.capture("09:00", "early", "rules")
    repo.do("approve @early")
    repo.diverge("move @early --dim plans", "edit @early reworded")
    repo.git("merge", "other")
    (question,) = repo.ok("reconcile")["items"]
    number = [choice["text"] for choice in question["choices"]].index("early") + 1
    repo.do(f"reconcile {question['id']} --keep {number}; ignore @early")
    assert [(item["text"], item["time"]) for item in repo.ok("ignore", "show")["items"]] == [
        ("early", "09:00")
    ]


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("then", ["instant on", "ignore @other"])
def test_a_line_that_stands_twice_in_the_agents_file_stays_once(repo, committed, then):
    for text in ("twice", "twice", "other"):
        repo.capture("09:00", text, "rules")
    if committed:
        repo.commit()
    repo.do(f"{then}; doctor --fix; instant off")
    assert repo.inbox().count("twice") == 1


def test_an_ignoring_that_lost_in_a_merge_doesnt_remove_a_later_approval(repo):
    repo.diverge("approve @pending; ignore @pending", "ignore @pending; restore @pending")
    repo.git("merge", "other")
    repo.ok("doctor", "--fix")
    assert repo.inbox() == ["pending"]
    repo.commit()
    repo.git("checkout", "-q", "other")
    repo.do("approve @pending")
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.git("rebase", "other")  # which puts the ignoring last on the trail
    repo.ok("doctor", "--fix")
    assert repo.places() == [("filed", "active"), ("pending", "active")]


def test_both_wordings_can_stay(repo, merged):
    merged("edit @filed one", "edit @filed two")
    repo.do("reconcile @one --keep-all; doctor --fix")
    assert (repo.brief(), repo.findings()) == (["one", "two"], [])


async def test_the_app_points_to_the_question_and_asks_it(repo):
    repo.diverge("ignore @pending", APPROVE)
    async with repo.open() as app:
        repo.git("merge", "other")
        await app.sees("disagree about 1 thought")
        await app.press("!")
        await app.sees("Which should stand?")
        await app.type("approved", "enter")
    assert (repo.brief(), repo.ignored()) == (["filed", "pending"], [])


def test_a_line_struck_out_by_hand_stays_out_under_another_heading(repo):
    repo.git("checkout", "-b", "other")
    repo.do(BESIDE)
    repo.commit()
    repo.git("checkout", "main")
    repo.write(RULES, repo.read(RULES).replace("- filed", "- ~~filed~~"))
    repo.file("rules", "later")
    repo.commit()
    repo.git("merge", "other")
    assert repo.read(RULES).count("filed") == 2
    assert repo.brief() == ["beside", "later"]


def test_a_line_that_lands_under_the_other_sides_heading_gets_its_day_back(repo):
    repo.capture("09:00", "earlier", "rules")
    repo.diverge("approve @earlier", APPROVE)
    repo.git("merge", "other")
    assert "git.misdated" in repo.findings()
    repo.ok("doctor", "--fix")
    assert [item["text"] for item in repo.items() if item["date"] == DAY] == ["earlier"]
    assert (repo.brief(), repo.findings()) == (["earlier", "filed", "pending"], [])


def test_ignoring_such_a_line_first_keeps_it_out_after_a_later_merge(repo):
    repo.capture("09:00", "earlier", "rules")
    captured = {item["text"]: item["date"] for item in repo.items()}
    repo.diverge("approve @earlier", APPROVE)
    repo.git("branch", "before")
    repo.git("merge", "other")
    (text,) = (item["text"] for item in repo.items() if item["date"] != captured[item["text"]])
    repo.do(f"ignore @{text}")
    repo.git("add", "--all")
    repo.git("commit", "--message", "ignore")
    rules = ".ustht/mdbase/details/rules.md"
    repo.git(
        "checkout", next(name for name in ("before", "other") if text in repo.git("show", f"{name}:{rules}"))
    )
    with (repo.path / rules).open("a") as file:
        file.write("- beside\n")
    repo.git("commit", "--all", "--message", "beside")
    repo.git("checkout", "main")
    repo.git("merge", "-")
    assert [item["date"] for item in repo.ok("ignore", "show")["items"]] == [captured[text]]
    assert text not in repo.brief() and "health.stranded" not in repo.findings()


def test_an_entry_that_went_back_to_the_inbox_stays_there(repo, merged):
    merged("ignore @filed; restore @filed", BESIDE)
    assert (repo.brief(), sorted(repo.inbox())) == (["beside"], ["filed", "pending"])


def test_a_restored_entry_stays_restored(repo, merged):
    repo.do("deprecate @filed")
    merged("restore @filed", BESIDE)
    assert repo.brief() == ["beside", "filed"]


def test_a_thought_said_again_is_no_copy(repo):
    repo.do("deprecate @filed; add filed --dim rules; add pending --dim rules")
    assert sorted(repo.inbox()) == ["filed", "pending", "pending"]
    repo.ok("sortin")
    assert (repo.brief(), repo.findings()) == (["filed", "pending", "pending"], [])


def test_doubled_switches_do_no_harm(repo):
    switches = "SKILL_STATUS=on\nINSTANT_STATUS={}\nLAST_SORTIN={} 09:00\n"
    repo.write("define.ini", switches.format("on", DAY) + switches.format("off", "2026-01-01"))
    assert repo.ok("status")["last_sortin"] == f"{DAY} 09:00"
    repo.ok("doctor", "--fix")
    assert repo.findings() == ["git.two_switches"]
    repo.ok("instant", "on")
    assert sorted(repo.read("define.ini").split("\n")) == sorted(switches.format("on", DAY).split("\n"))


@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
def test_conflict_markers_stop_writes_until_the_doctor_keeps_both_sides(repo, style):
    (repo.store / ".gitattributes").unlink()
    repo.diverge("deprecate @filed; add ours --dim rules; approve @ours", BESIDE)
    repo.git("-c", f"merge.conflictStyle={style}", "merge", "other", check=False)
    conflicted = repo.contents()
    assert repo.json("approve", repo.id_of("pending"))["error"]["code"] == "git.unresolved"
    assert repo.contents() == conflicted
    repo.ok("doctor", "--fix")
    assert (repo.brief(), repo.inbox(), repo.findings()) == (["beside", "ours"], ["pending"], [])
    repo.ok("undo")
    assert repo.contents() == conflicted


@pytest.mark.parametrize("name", ["define.ini", "mdbase/README.ai.md"])
def test_markers_in_any_file_are_an_error_but_stop_no_capture(repo, name):
    repo.write(name, repo.read(name) + "<<<<<<< HEAD\nA=1\n=======\nA=2\n>>>>>>> other\n")
    assert {p.severity for p in repo.session().read_store().problems()} == {"error"}
    assert repo.run("doctor").status == 1
    repo.do("add new; sortin; doctor --fix")
    assert repo.read(name).endswith("A=1\nA=2\n")


def test_the_copies_that_a_merge_tool_leaves_are_no_dimensions(repo):
    for kind in ("BACKUP", "BASE", "LOCAL", "REMOTE"):
        repo.write(RULES.replace(".md", f"_{kind}_1234.md"), repo.read(RULES))
    repo.write(f"{RULES}.orig", repo.read(RULES))
    assert repo.places() == [("filed", "active"), ("pending", "pending")]


def test_a_line_that_a_merge_revives_stays_out_of_force_while_its_thought_is_back_in_the_inbox(tmp_path):
    repo = start(tmp_path / "egret")
    repo.do("add doubted --dim rules; approve @doubted")
    repo.do("ignore @doubted; restore @doubted; approve @doubted")
    repo.commit()
    repo.diverge("ignore @doubted; restore @doubted", BESIDE)
    repo.git("merge", "other")
    for _ in ("as merged", "as tidied"):
        assert (repo.brief(), repo.inbox()) == (["beside"], ["doubted"])
        repo.ok("doctor", "--fix")


TO_PLANS = "move @filed --dim plans"
TO_BACKLOG = "move @filed --dim backlog"
STRUCK_AND_RESTORED = "deprecate @filed; restore @filed"


@pytest.mark.parametrize("level", ["all", None])
@pytest.mark.parametrize(
    ("ours", "theirs", "status"),
    [
        (f"{TO_PLANS}; {TO_BACKLOG}", f"{TO_BACKLOG}; {TO_PLANS}", "active"),
        (f"{TO_PLANS}; ignore @filed", f"{TO_BACKLOG}; {TO_PLANS}", "active"),
        (f"{STRUCK_AND_RESTORED}; ignore @filed", f"{STRUCK_AND_RESTORED}; deprecate @filed", "deprecated"),
    ],
)
def test_what_was_kept_after_a_merge_outlasts_a_rebase(tmp_path, level, ours, theirs, status):
    repo = start(tmp_path / "ours", level)
    repo.do("add filed --dim rules; approve @filed")
    repo.commit()
    teammate = repo.clone("theirs")
    teammate.do(theirs)
    teammate.commit()
    for step in ours.split(";"):
        repo.do(step)
        repo.commit()
    for how in ("--no-rebase", "--rebase"):
        teammate.commit()
        repo.git("pull", how, teammate.path, "main")
        repo.ok("doctor", "--fix")
        for question in repo.ok("reconcile")["items"]:
            repo.ok("reconcile", question["id"], "--keep", 1)
        repo.commit()
        assert repo.places() == [("filed", status)]
