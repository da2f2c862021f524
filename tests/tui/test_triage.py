import pytest

from tests.project import DAY

SECRET = "sk-" + "4f9Kq2Zx7Lm1Vb8Nc3Rt6Yw0"


@pytest.fixture
def three(project):
    project.capture("09:00", "Use PostgreSQL", "dev-stack")
    project.capture("09:10", "按钮不要用蓝色", "ui/details")
    project.capture("09:20", "Never push on Fridays", "rules")
    return project


async def test_approving_files_the_thought_and_advances(three):
    async with three.open() as app:
        await app.press("a")
        assert app.cursor == "按钮不要用蓝色"
    assert f"## {DAY}\n\n- Use PostgreSQL\n" in three.read("mdbase/details/dev-stack.md")
    assert "| dev-stack | 1 |" in three.read("mdbase/README.ai.md")
    assert three.ok("status")["last_sortin"]
    assert three.inbox() == ["按钮不要用蓝色", "Never push on Fridays"]


async def test_ignoring_keeps_the_wording_and_restoring_keeps_the_dimension(three):
    async with three.open() as app:
        await app.press("j", "x")
        assert three.ignored() == ["按钮不要用蓝色"]
        await app.press("3", "r")
    assert [item["dimension"] for item in three.ok("raw")["items"]] == ["dev-stack", "ui/details", "rules"]


async def test_keys_typed_at_once_reach_the_right_entries_through_dialogs(three):
    async with three.open() as app:
        await app.press("m", *"plans", "enter", "a", "e", *"！", "enter", "a", "x")
    assert three.filed("plans") == ["Use PostgreSQL"]
    assert three.filed("ui/details") == ["按钮不要用蓝色！"]
    assert three.ignored() == ["Never push on Fridays"]


async def test_the_picker_is_fuzzy_and_creates_dimensions(three):
    async with three.open() as app:
        await app.press("m", *"uio", "enter", "a", "m", *"design/colour", "enter", "a")
    assert three.filed("ui/outline") == ["Use PostgreSQL"]
    assert three.filed("design/colour") == ["按钮不要用蓝色"]


async def test_an_invalid_dimension_name_says_why(three):
    before = three.contents()
    async with three.open() as app:
        await app.press("m", *"../x", "enter")
        assert "can't be a dimension" in app.screen
    assert three.contents() == before


@pytest.mark.parametrize(
    ("keys", "left"),
    [(["space", "j", "space"], ["按钮不要用蓝色"]), (["v", "j"], ["Never push on Fridays"]), (["A"], [])],
)
async def test_one_key_decides_all_that_are_marked_and_one_undoes_it(three, keys, left):
    async with three.open() as app:
        await app.press(*keys, "a")
        assert three.inbox() == left
        await app.press("u")
    assert len(three.inbox()) == 3


async def test_the_filter_narrows_as_you_type_and_mark_all_takes_only_what_it_shows(three):
    async with three.open() as app:
        await app.press("/", *"ＰＯＳＴ")
        assert "Never push" not in app.screen
        await app.press("enter", "A", "x", "escape", "、", *"蓝色", "enter")
        assert app.cursor == "按钮不要用蓝色"
    assert three.ignored() == ["Use PostgreSQL"]


async def test_undo_and_redo_survive_a_restart_and_keep_what_an_agent_added(three):
    async with three.open() as app:
        await app.press("a")
    three.capture("10:00", "From the agent", "plans")
    three.ok("add", "Also from the agent")
    async with three.open() as app:
        await app.press("u")
        assert app.cursor == "Use PostgreSQL"
    assert len(three.inbox()) == 5
    assert three.filed() == []
    async with three.open() as app:
        await app.press("U")
    assert three.filed() == ["Use PostgreSQL"]


async def test_an_undo_that_conflicts_names_the_line_and_can_be_skipped(three):
    async with three.open() as app:
        await app.press("x", "a")
        name = "mdbase/details/ui/details.md"
        three.write(name, three.read(name).replace("蓝色", "绿色"))
        await app.press("u")
        assert "details.md:" in app.screen.replace("\n", "").replace(" ", "").replace("┃", "")
        await app.press("y", "u")
    assert three.ignored() == []
    assert three.filed() == ["按钮不要用绿色"]


async def test_sortin_shows_its_diff_and_writes_only_after_a_yes(three):
    before = three.contents()
    async with three.open() as app:
        await app.press("S")
        assert "+- Use PostgreSQL" in app.screen
        await app.press("escape")
        assert three.contents() == before
        await app.press("S", "enter")
    assert len(three.filed()) == 3


async def test_a_stale_preview_is_shown_again_instead_of_applied(three):
    async with three.open() as app:
        await app.press("S")
        three.capture("10:00", "Unseen", "plans")
        await app.press("enter")
        assert "changed after the preview" in app.screen
        assert three.filed() == []
        await app.press("enter")
    assert len(three.filed()) == 4


async def test_a_change_of_mind_shows_before_approval_and_s_supersedes(project):
    project.file("dev-stack", "数据库用 MySQL", day="2026-05-28")
    project.capture("14:30", "数据库还是换成 PostgreSQL 吧", "dev-stack")
    async with project.open() as app:
        await app.sees("May replace")
        await app.press("s")
    assert project.filed(status="superseded") == ["数据库用 MySQL"]
    assert project.filed() == ["数据库还是换成 PostgreSQL 吧"]


async def test_any_older_entry_can_be_chosen_to_be_superseded(project):
    project.file("plans", "Launch in spring", "Hire a designer")
    project.capture("14:30", "We wait for the audit", "plans")
    async with project.open() as app:
        await app.press("s", *"spring", "enter")
    assert project.filed(status="superseded") == ["Launch in spring"]


async def test_entries_and_dimensions_are_deprecated_and_brought_back(project):
    project.file("rules", "Tabs only", "No globals")
    before = project.read("mdbase/details/rules.md")
    async with project.open() as app:
        await app.press("2", "d")
        assert project.filed(status="deprecated") == ["Tabs only"]
        await app.press("k", "r", "h", *"jjjjj", "d")
        assert project.filed("rules") == []
        await app.press("r")
    assert project.read("mdbase/details/rules.md") == before


async def test_reclassifying_in_mdbase_keeps_the_date(project):
    project.file("general", "Use pnpm", day="2026-05-01")
    async with project.open() as app:
        await app.press("2", "m", *"dev", "enter")
    assert "## 2026-05-01\n\n- Use pnpm\n" in project.read("mdbase/details/dev-stack.md")
    assert project.filed("general") == []


async def test_a_backlog_item_goes_through_its_states(project):
    project.capture("09:00", "补导出功能", "backlog")
    states = []
    async with project.open() as app:
        await app.press("a", "2")
        for _ in range(3):
            await app.press("t")
            states.append(project.items()[0]["state"])
    assert states == ["doing", "done", "pending"]


async def test_a_new_thought_is_typed_in_chinese_and_an_empty_one_is_refused(project):
    async with project.open() as app:
        await app.press("n", "enter")
        assert "can't be empty" in app.screen
        await app.type("接口：先写文档？", "enter")
        assert app.cursor == "接口：先写文档？"
    assert project.inbox() == ["接口：先写文档？"]


async def test_markup_and_escapes_stay_text_everywhere(project):
    text = "Return list[str], see [/docs] [b]x \x1b]0;owned\x07"
    project.capture("09:00", text, "rules")
    async with project.open() as app:
        for keys in ([], ["e"], ["enter", "m"], ["escape", "S"], ["enter", "2"], ["f", *"list"]):
            await app.press(*keys)
            assert "list[str], see [/docs] [b]x" in app.screen
            assert "\x1b" not in app.screen
        await app.press("escape", "/", *"[/", "enter")
        assert "/[/" in app.screen
    assert project.filed() == [text]


async def test_a_secret_is_masked_until_revealed_and_approving_asks(project):
    project.capture("09:00", f"The key is {SECRET}", "general")
    async with project.open() as app:
        for keys in ([], ["S"], ["escape", "a"], ["enter"]):
            await app.press(*keys)
            assert SECRET not in app.screen
        assert project.filed() == []
        await app.press("escape", "*")
        assert SECRET in app.screen
        await app.press("a", "y")
    assert project.filed() == [f"The key is {SECRET}"]


async def test_purge_asks_and_leaves_the_text_nowhere(project):
    project.capture("09:00", f"The key is {SECRET}", "general")
    async with project.open() as app:
        await app.press("x", "3", "X", "y")
    assert not [
        path for path in project.store.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()
    ]


async def test_readonly_refuses_every_key_and_writes_nothing(three):
    three.write("raw/2026-05-01.md", "- [09:00] An old one\n")
    before = sorted(three.store.rglob("*")), three.contents()
    async with three.open(readonly=True) as app:
        for key in "axmnSuIOeE":
            await app.press(key)
            assert "--readonly" in app.screen
    assert (sorted(three.store.rglob("*")), three.contents()) == before


async def test_with_the_skill_off_it_says_why_and_offers_the_key(three):
    three.ok("skill", "off")
    async with three.open() as app:
        await app.press("a")
        assert "read-only. O turns it on" in app.screen
        await app.press("O", "a", "I")
        assert "capture on" in app.screen
    assert three.filed() == ["Use PostgreSQL"]


async def test_without_a_store_it_offers_one_in_either_language(bare):
    async with bare.open() as app:
        await app.sees("Create .ustht/?")
        await app.press("down", "enter", "n", *"用中文", "enter", "m", *"rules", "enter")
    assert bare.ok("status")["dialect"] == "zh"
    assert "用中文 | 待归入:rules" in b"".join(bare.contents("raw").values()).decode()


async def test_a_key_of_another_pane_says_where_it_works(three):
    async with three.open() as app:
        await app.press("d")
        assert "works in: Mdbase" in app.screen


async def test_help_follows_the_pane_and_the_palette_runs_an_action(three):
    async with three.open() as app:
        await app.press("？")
        assert "Approve into mdbase" in app.screen
        await app.press("escape", "3", "?")
        assert "Approve into mdbase" not in app.screen
        await app.press("escape", "1", "ctrl+p", *"approve", "enter")
    assert three.filed() == ["Use PostgreSQL"]


async def test_the_mouse_moves_the_cursor_and_the_focus(three):
    async with three.open() as app:
        await app.pilot.click(app.app.inbox.rows, offset=(10, 3))
        await app.press("x")
        await app.pilot.click(app.app.pane_named("ignored").rows, offset=(10, 1))
        assert app.app.pane is app.app.pane_named("ignored")
    assert three.ignored() == ["Never push on Fridays"]


async def test_resizing_keeps_the_cursor_on_screen(project):
    for minute in range(50):
        project.capture(f"09:{minute:02}", f"Thought number {minute}", "plans")
    async with project.open(size=(200, 50)) as app:
        await app.press("G")
        await app.pilot.resize_terminal(80, 24)
        await app.sees("▌ 09:49 Thought number 49")


async def test_marks_that_are_all_hidden_or_gone_never_pass_the_key_to_another_entry(three):
    async with three.open() as app:
        await app.press("space", "/", *"Fridays", "enter", "x")
        assert "hides everything that is marked" in app.screen
        await app.press("/", "escape")
        three.ok("approve", three.id_of("Use PostgreSQL"))
        await app.sees("Inbox · 2")
        await app.press("x")
        assert "was marked has changed" in app.screen
    assert three.ignored() == []


@pytest.mark.parametrize("key", ["escape", "ctrl+c"])
async def test_typed_text_is_not_dropped_at_the_first_asking(project, key):
    async with project.open() as app:
        await app.press("n", *"Precious", key)
        assert "Nothing is saved yet" in app.screen
        await app.press("enter")
    assert project.inbox() == ["Precious"]


async def test_a_click_below_the_choices_chooses_nothing(three):
    async with three.open() as app:
        await app.press("m", *"general")
        await app.pilot.click(app.app.screen.rows, offset=(5, 5))
        await app.press()
        assert "Move to a dimension" in app.screen


async def test_what_s_would_replace_stays_in_view_under_a_long_thought(project):
    text = "Orders are kept for {} days " + " ".join(f"in region{number}" for number in range(30))
    project.file("rules", text.format(30), day="2026-05-01")
    project.capture("09:00", text.format(90), "rules")
    async with project.open(size=(80, 24)) as app:
        await app.sees("May replace")
