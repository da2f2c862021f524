import shutil

import pytest


@pytest.fixture
def agents_md(project):
    project.file("rules", "Never use inline styles")
    project.capture("09:00", "Prices are in cents", "brand/new")
    (path := project.path / "AGENTS.md").write_text("# Mine\n")
    return path


def stale(project):
    return [item["message"] for item in project.json("doctor")["items"] if item["code"] == "brief.stale"]


@pytest.mark.parametrize("name", ["AGENTS.md", "docs/for-agents.md"])
def test_a_kept_brief_is_part_of_each_verdict_its_preview_and_its_undo(project, agents_md, name):
    project.ok("brief", "--write", name, "--keep")
    path, thought = project.path / name, project.id_of("Prices are in cents")
    before = path.read_text()
    assert (
        "+- Prices are in cents"
        in project.ok("approve", thought, "--dry")["diff"].partition(f"+++ {name}")[2]
    )
    assert path.read_text() == before
    project.ok("approve", thought)
    assert "- Prices are in cents" in path.read_text() and not stale(project)
    project.ok("undo")
    assert path.read_text() == before and project.inbox() == ["Prices are in cents"]


async def test_a_key_keeps_it_too_and_so_does_a_teammate(project, agents_md):
    project.ok("brief", "--write", "AGENTS.md", "--keep")
    shutil.rmtree(project.session().state)
    async with project.open() as app:
        await app.press("S", "enter")
    assert "- Prices are in cents" in agents_md.read_text()


def test_keeping_holds_its_budget_and_lasts_until_it_is_ended(project, agents_md):
    project.ok("brief", "--write", "AGENTS.md", "--keep", "--budget", "25")
    project.ok("sortin")
    assert "Left out 1 entry" in agents_md.read_text() and not stale(project)
    assert project.ok("brief", "--write", "AGENTS.md")["kept"]
    assert not project.ok("brief", "--write", "AGENTS.md", "--no-keep")["kept"]
    project.ok("deprecate", project.id_of("Never use inline styles"))
    assert "inline styles" in agents_md.read_text()


def test_the_doctor_flags_a_stale_block(project, agents_md):
    project.ok("brief", "--write", "AGENTS.md")
    assert not stale(project)
    project.ok("sortin")
    project.ok("deprecate", project.id_of("Never use inline styles"))
    assert "1 no longer in force, 1 missing" in stale(project)[0]


@pytest.mark.parametrize("damage", [b"- Lost\n\0\n", b"<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> other\n"])
def test_a_dimension_that_cannot_be_trusted_leaves_the_block_alone(project, agents_md, damage):
    project.ok("brief", "--write", "AGENTS.md", "--keep")
    before = agents_md.read_text()
    project.write("mdbase/details/rules.md", damage)
    error = project.json("brief", "--write", "AGENTS.md")["error"]
    assert error["code"] == "brief.incomplete" and "rules.md" in error["message"]
    assert "brief.incomplete" in [notice["code"] for notice in project.ok("sortin")["notices"]]
    assert agents_md.read_text() == before
