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
        assert "<!-- superseded" in app.screen
        await app.press("a", "x", "enter")
        assert len(project.filed(status="superseded")) == 1
        await app.press("R")
        await app.sees("0 proposals")
        await app.press("escape", "u")
    assert project.contents("mdbase/details") == before


async def test_import_files_only_what_is_ticked(project):
    (project.path / "AGENTS.md").write_text(
        "# Rules\n\n- Never commit secrets.\n- Tests must not use the network.\n"
    )
    async with project.open() as app:
        await app.press("i", "enter", "space", "enter")
    assert project.filed() == ["Tests must not use the network."]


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
        while "Stranded" not in str(app.app.screen.rows.current.problem.message):
            await app.press("j")
        await app.press("r", "F", "enter")
    assert project.inbox() == ["Stranded", "按钮圆角用八像素"]
    assert project.ok("doctor")["items"] == []
