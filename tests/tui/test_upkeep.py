import pytest

from tests.project import DAY


async def test_resort_applies_what_is_accepted_as_one_change_and_forgets_what_is_rejected(project):
    project.file("dev-stack", "数据库用 MySQL", day="2026-05-01")
    project.file("dev-stack", "数据库换成 PostgreSQL")
    project.file("ui/details", "按钮圆角 8px", day="2026-05-01")
    project.file("ui/details", "按钮圆角 4px")
    before = project.contents("mdbase/details")
    async with project.open() as app:
        await app.press("R")
        await app.sees("2 proposals")
        assert "<!-- superseded" not in app.screen
        await app.press("a", "k")
        assert "<!-- superseded" in app.screen
        await app.press("j", "x", "enter")
        assert len(project.filed(status="superseded")) == 1
        await app.press("R")
        await app.sees("0 proposals")
        await app.press("escape", "u", "R")
        await app.sees("2 proposals")
    assert project.contents("mdbase/details") == before


async def test_undoing_a_rejection_brings_an_agents_proposal_back_to_the_header(project):
    project.file("dev-stack", "Invoices are archived as PDF")
    project.ok(
        "propose", "move", project.id_of("Invoices are archived as PDF"), "rules", "--reason", "a rule"
    )
    async with project.open() as app:
        await app.sees("R 1 proposal")
        await app.press("R")
        await app.sees("a rule")
        await app.press("x", "enter")
        await app.until(lambda: "R 1 proposal" not in app.screen)
        await app.press("u")
        await app.sees("R 1 proposal")


async def test_import_files_only_what_is_ticked(project):
    (project.path / "AGENTS.md").write_text(
        "# Rules\n\n- Never commit secrets.\n- Tests must not use the network.\n"
    )
    async with project.open() as app:
        await app.press("i", "enter", "space", "enter")
    assert project.filed() == ["Tests must not use the network."]


async def test_choosing_a_dimension_ticks_a_candidate_and_the_import_is_one_undo(project):
    (project.path / "AGENTS.md").write_text("# Rules\n\n- Never commit secrets.\n- Never use floats.\n")
    async with project.open() as app:
        await app.press("i", "enter", "A", "m", *"plans", "enter", "enter")
        assert project.filed() == project.filed("plans") == ["Never commit secrets."]
        await app.press("u", "i", "enter", "enter")
    assert project.filed("rules") == ["Never commit secrets.", "Never use floats."]


async def test_search_finds_chinese_without_spaces_and_jumps_there(project):
    project.file("rules", "Something else", "校验用户身份信息")
    async with project.open() as app:
        await app.press("ctrl+f", *"用户身份", "enter")
        assert app.app.pane is app.app.mdbase
        assert app.cursor == "校验用户身份信息"


async def test_the_command_line_completes_chains_and_explains_mistakes(project):
    project.capture("09:00", "Use tabs", "rules")
    async with project.open() as app:
        await app.press("：", *"sort", "tab", *"&& mdbase show rules", "enter")
        assert "[rules]  Use tabs" in app.screen
        await app.press("escape", *":statsu", "enter")
        assert "Did you mean “status”?" in app.screen


async def test_the_doctor_restores_a_stranded_thought_and_fixes_what_is_safe(project):
    project.write(f"raw/{DAY}.md", "<!-- processed -->\n- [09:00] Stranded | suggested-dim:rules\n")
    project.write("raw/2026-06-02.md", "- [11:00] 按钮圆角用八像素\n".encode("gb18030"))
    async with project.open() as app:
        await app.press("!")
        while "Stranded" not in str(app.app.screen.rows.current.kind.findings[0].problem.message):
            await app.press("j")
        await app.press("r", "F", "enter")
    assert project.inbox() == ["Stranded", "按钮圆角用八像素"]
    assert project.ok("doctor")["items"] == []


@pytest.mark.parametrize(("key", "left"), [("a", [4]), ("r", [8]), ("=", [4]), ("x", [8, 4])])
async def test_a_pair_has_four_answers_of_one_key_each(project, key, left):
    project.file("ui/details", "按钮圆角 8px", day="2026-05-01")
    project.file("ui/details", "按钮圆角 4px")
    async with project.open() as app:
        await app.press("R")
        await app.sees("both stand")
        await app.press(key, "enter", "R")
        await app.sees("0 proposals")
    assert project.filed() == [f"按钮圆角 {size}px" for size in left]


async def test_accepting_all_leaves_a_pair_whose_order_is_unknown(project):
    project.file("rules", "The dev server uses port 3000")
    project.file("dev-stack", "The dev server uses port 4000")
    async with project.open() as app:
        await app.press("R")
        await app.sees("can't be told")
        await app.press("A")
        await app.sees("an answer of your own")
        await app.press("enter")
    assert len(project.filed()) == 2


async def test_the_detail_shows_the_nearest_entry_without_naming_a_relation(project):
    project.file("rules", "Invoices are archived as PDF", "Buttons are blue")
    project.capture("10:00", "Email each invoice to the accountant")
    async with project.open() as app:
        await app.sees("Nearest")
        assert (app.screen.count("archived as PDF"), app.screen.count("Buttons")) == (2, 1)
        assert "Repeats" not in app.screen


async def test_near_matches_follow_the_exact_ones(project):
    project.file("rules", "Invoices are archived as PDF", "Each invoice has a number", "Buttons are blue")
    async with project.open() as app:
        await app.press("f", *"invoice", "space", *"number")
        await app.sees("near · rules")
        rows = [choice.label for choice in app.app.screen.rows.items]
    assert rows == ["Each invoice has a number", "Invoices are archived as PDF"]
