"""The doctor's kinds and mutes, duplicate cards, and several items in one change."""

import pytest

from tests.library.cards.samples import put
from tests.library.test_promises import peoples_files

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def skills(project, home):
    for number in range(6):
        text = f"---\nname: n{number}\ndescription: Topic {number}.\n---\n\nRead [it](references/gone.md).\n"
        put(home / f".claude/skills/s{number}/SKILL.md", text)
    return home / ".claude/skills"


def found(project, code):
    return [item for item in project.json("doctor")["items"] if item["code"] == code]


def test_the_doctor_groups_worst_first_and_leaves_hints_to_the_json(project, skills):
    put(skills / "s0/scripts/run.sh", f"export TOKEN={TOKEN}\n")
    lines = project.run("doctor").out.splitlines()
    assert [line for line in lines if line.startswith("skills.")] == [
        "skills.secret (1)",
        "skills.broken_reference (6) · out of date",
    ]
    assert "  … and 3 more: ustht doctor --only skills.broken_reference" in lines
    assert [item["hint"] for item in found(project, "skills.name_mismatch")] == [True] * 6
    assert project.run("doctor", "--only", "name_mismatch skills/s3").out.count("SKILL.md") == 1


def test_one_finding_or_a_whole_code_is_muted_and_comes_back(project, skills):
    def muted():
        return sum(item["muted"] for item in found(project, "skills.broken_reference"))

    key = found(project, "skills.broken_reference")[0]["key"]
    project.ok("dismiss", key)
    put(skills / "s0/SKILL.md", (skills / "s0/SKILL.md").read_text().replace("Read", "A new line.\n\nRead"))
    assert muted() == 1
    project.ok("dismiss", "skills.broken_reference")
    assert (muted(), "gone.md" in project.run("doctor").out + project.run("skills", "check").out) == (
        6,
        False,
    )
    project.ok("undo")
    assert [item["key"] for item in project.ok("dismiss")["items"]] == [key]
    project.ok("dismiss", "--restore", key)
    assert muted() == 0
    assert project.json("dismiss", "skills.nonsense")["error"]["code"] == "judgement.no_such_pair"


@pytest.mark.parametrize("code", ["skills.destructive", "context.may_contradict"])
def test_a_check_that_is_gone_can_still_be_muted_and_asked_for(project, code):
    project.ok("dismiss", code)
    assert project.ok("doctor", "--only", code)["items"] == []
    assert [item["key"] for item in project.ok("dismiss")["items"]] == [code]
    project.ok("dismiss", "--restore", code)


def test_a_muted_secret_does_not_hide_the_next_one(stocked):
    put(stocked.memories / "audit.md", f"Sample: {TOKEN}\n")
    stocked.ok("dismiss", found(stocked, "memory.secret")[0]["key"])
    assert stocked.run("doctor").status == 0
    put(stocked.memories / "audit.md", f"Sample: {TOKEN}\nReal: {TOKEN[:-2]}zz\n")
    assert stocked.run("doctor").status == 1


@pytest.mark.parametrize(("source", "make"), [("cards", "card"), ("drafts", "draft")])
def test_duplicate_lessons_are_found_and_merged_section_by_section(stocked, source, make):
    def pairs():
        return [(item["id"], item["other"]["id"]) for item in stocked.ok("tidy", source)["items"]]

    for id in ("port-a", "port-b"):
        getattr(stocked.library, make)(id, description="端口被占用时，先查是哪个进程占着它。")
    other = stocked.ok(source, "show", "port-b")
    with open(other["path"], "a", encoding="utf-8") as file:
        file.write("\nAlso in containers.\n")
    assert pairs() == [("port-b", "port-a")]
    stocked.ok(source, "merge", "port-b", "port-a")
    body = stocked.ok(source, "show", "port-a")["body"]
    assert (body.count("## Fix"), body.count("Also in containers."), pairs()) == (1, 1, [])


@pytest.mark.parametrize(
    "line",
    [
        "drafts reject lock-owner second",
        "drafts type lock-owner second research",
        "cards status stale-lock pin-versions stale",
        "cards feedback stale-lock pin-versions helped",
        "skills delete lint gone",
        "instructions delete AGENTS.md CLAUDE.md",
        "memory archive audit freeze",
    ],
)
def test_several_ids_are_one_undo(stocked, home, line):
    stocked.library.draft("second", description="Another lesson.")
    for name in ("AGENTS.md", "CLAUDE.md"):
        put(stocked.path / name, "Be brief.\n")
    stocked.ok("cards", "registry")
    before, (source, verb, one, other, *rest) = peoples_files(stocked.path, home), line.split()
    assert stocked.ok(*line.split())["ids"] == [one, other]
    together = peoples_files(stocked.path, home)
    stocked.ok("undo")
    assert peoples_files(stocked.path, home) == before != together
    for id in (one, other):
        stocked.ok(source, verb, id, *rest)
    assert peoples_files(stocked.path, home) == together
