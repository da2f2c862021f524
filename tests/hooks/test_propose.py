import pytest

from tests.reviewed.people import as_agent

OLD, NEW = "Orders are stored in MySQL", "改用 Postgres 存订单"


@pytest.fixture
def ids(project):
    project.file("dev-stack", OLD)
    project.capture("09:00", NEW, "dev-stack", day="2026-06-02")
    return project.id_of(OLD), project.id_of(NEW)


def waiting(project):
    return [item for item in project.ok("resort", "--dry")["items"] if "An agent" in item["reason"]]


def test_add_replies_with_the_nearest_in_force_and_never_with_sortin(project, ids):
    for number in range(8):
        project.ok("add", f"Thought {number}")
    with as_agent():
        ran = project.run("add", "Orders are stored in SQLite")
    assert f"{ids[0]}  {OLD}" in ran.err and "propose" in ran.err and "sortin" not in ran.err
    assert len(ran.out.splitlines()) == 1
    assert [hit["id"] for hit in project.ok("add", "Archive stored orders")["nearest"]] == [ids[0]]


def test_the_person_is_shown_the_nearest_without_the_agents_hint(project, ids):
    ran = project.run("add", "Orders are stored in SQLite")
    assert OLD in ran.err and "propose" not in ran.err


@pytest.mark.parametrize(("verb", "kind"), [("supersede", "conflict"), ("duplicate", "duplicate")])
def test_a_proposal_changes_nothing_until_it_is_accepted(project, ids, verb, kind):
    before = project.contents()
    (item,) = project.ok("propose", verb, *ids, "--reason", "the user switched")["items"]
    assert (item["kind"], item["ids"], item["safe"]) == (kind, list(ids), False)
    assert project.contents() == before and waiting(project) == [item]
    assert not project.ok("propose", verb, *ids, "--reason", "again")["changed"]
    project.ok("resort", "--accept", item["key"])
    assert (project.filed(), project.filed(status="superseded"), waiting(project)) == ([NEW], [OLD], [])


def test_a_move_can_be_proposed_previewed_and_undone(project, ids):
    words = ("propose", "move", ids[0], "--dim", "rules", "--reason", "it is a rule")
    assert project.ok(*words, "--dry")["changed"] and not waiting(project)
    project.ok(*words)
    project.ok("undo")
    assert not waiting(project)
    project.ok("resort", "--accept", project.ok(*words)["items"][0]["key"])
    assert project.filed("rules") == [OLD]


def test_a_rejected_proposal_stays_rejected_and_an_overtaken_one_goes(project, ids):
    project.ok(
        "resort", "--reject", project.ok("propose", "supersede", *ids, "--reason", "x")["items"][0]["key"]
    )
    assert (
        project.json("propose", "supersede", *ids, "--reason", "x")["error"]["code"] == "propose.was_rejected"
    )
    project.ok("propose", "duplicate", *ids, "--reason", "x")
    project.ok("ignore", ids[1])
    assert not waiting(project)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("supersede {0} {0} --reason x", "propose.same_thought"),
        ("supersede {0} {1} --reason=", "propose.no_reason"),
        ("supersede {0} ffffffff --reason x", "thoughts.no_such_id"),
        ("move {0} dev-stack --reason x", "propose.already_there"),
        ("move {0} --reason x", "cli.one_of"),
    ],
)
def test_a_proposal_that_makes_no_sense_is_refused(project, ids, line, code):
    assert project.json("propose", *line.format(*ids).split())["error"]["code"] == code


async def test_it_waits_beside_the_thought_and_in_resort(project, ids):
    async with project.open() as app:
        project.ok("propose", "supersede", *ids, "--reason", "the user switched")
        await app.sees("the user switched")
        assert "Proposed: it replaces" in app.screen and "R 1 proposal" in app.screen
        await app.press("R")
        await app.sees("An agent proposes this")
        await app.press("a", "enter")
        await app.until(lambda: "1 proposal" not in app.screen.splitlines()[0])
    assert project.filed(status="superseded") == [OLD]
