"""The layout beside an agent, clicks on hints and badges, and alerts."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.text import Text

from tests.project import DAY, USTHT
from tests.terminal import Terminal
from ustht_tui.config.settings import user_config
from ustht_tui.messages import set_language
from ustht_tui.tui import alerts
from ustht_tui.tui.wrapping import wrap

SIZES = [(50, 24), (60, 30), (70, 40)]
LONG = "Never log a customer's full address, not even while debugging a failed delivery"
LONG_ZH = "记得给订单列表加上导出 CSV，字段包括订单号、客户姓名、取货时段和金额，文件名带日期"


def listed(app):
    """The lines inside the focused pane."""
    return [line.strip("┃") for line in app.screen.splitlines() if line.startswith("┃")]


async def click(app, text, times=1):
    """Click the last place where the screen shows this text."""
    y, line = [(y, line) for y, line in enumerate(app.screen.splitlines()) if text in line][-1]
    await app.pilot.click(offset=(cell_len(line[: line.index(text)]), y), times=times)
    await app.press()


@given(st.text("ab 宽，（🎉", max_size=60), st.integers(4, 20))
def test_wrapping_loses_nothing_and_fits(text, width):
    lines = wrap(Text(text), width)
    assert "".join(line.plain for line in lines).replace(" ", "") == text.replace(" ", "")
    assert all(line.cell_len <= width for line in lines)


def test_chinese_fills_its_lines_and_no_line_starts_with_a_comma():
    lines = wrap(Text("用 Vite 构建前端项目，不要用 webpack"), 20)
    assert [line.plain for line in lines] == ["用 Vite 构建前端项", "目，不要用 webpack"]


@pytest.mark.parametrize("size", SIZES)
async def test_a_long_thought_is_whole_in_the_list(project, size):
    project.capture("09:00", LONG, "rules")
    project.capture("09:01", LONG_ZH, "backlog")
    async with project.open(size=size) as app:
        shown = "".join("".join(listed(app)).replace("▌", "").split())
        assert LONG.replace(" ", "") in shown
        assert LONG_ZH.replace(" ", "") in shown


async def test_the_cursor_s_thought_stays_in_view_among_rows_of_every_height(project):
    lines = (f"- [09:00] First{n}. {'word ' * (n % 4 * 5)}Last{n}.\n" for n in range(40))
    project.write(f"raw/{DAY}.md", "".join(lines))
    async with project.open(size=(50, 24)) as app:
        for key in [*"j" * 9, "pagedown", "G", *"k" * 7, "x", "u", "pageup", "g"]:
            await app.press(key)
            words = app.cursor.split()
            under_cursor = "".join(line for line in listed(app) if line.startswith("▌"))
            assert words[0] in under_cursor
            assert words[-1] in under_cursor


async def test_a_click_on_a_thought_s_second_line_goes_to_that_thought(project):
    project.capture("09:00", LONG_ZH)
    project.capture("09:01", LONG)
    project.capture("09:02", "Use tabs")
    async with project.open(size=(50, 24)) as app:
        await click(app, "debugging")
        assert app.cursor == LONG


async def test_closed_panes_share_one_line_and_open_at_a_click(project):
    project.file("rules", "Use tabs")
    async with project.open(size=(50, 24)) as app:
        tabs = app.screen.splitlines()[1]
        assert all(name in tabs for name in ("2 Mdbase (1)", "3 Ignored", "4 Library", "5 Agents"))
        assert "Use tabs" not in app.screen
        await click(app, "2 Mdbase")
        assert "Use tabs" in "".join(listed(app))


async def test_the_tree_takes_no_room_until_the_keys_go_to_it(project):
    project.file("rules", "Use tabs")
    async with project.open(size=(60, 30)) as app:
        await app.press("2")
        assert "h ‹ All" in app.screen
        assert "dev-stack" not in app.screen
        await app.press("h")
        assert "dev-stack" in app.screen


async def test_the_layout_follows_the_terminal(project):
    project.capture("09:00", f"{LONG}. Done")
    async with project.open(size=(70, 40)) as app:
        assert "Done" in "".join(listed(app))
        await app.pilot.resize_terminal(120, 36)
        await app.until(lambda: sum(line.startswith("▌") for line in listed(app)) == 1)
        await app.pilot.resize_terminal(70, 40)
        await app.until(lambda: "Done" in "".join(listed(app)))


@pytest.mark.parametrize(("language", "words"), [("en", ["1 edit", "read-only"]), ("zh", ["1 ", "只读"])])
async def test_a_narrow_header_keeps_the_project_and_the_alerts(project, language, words):
    project.ok("changes")
    project.file_unreviewed("rules", "An agent wrote this")
    set_language(language)
    async with project.open(size=(50, 24), readonly=True) as app:
        await app.until(lambda: all(word in app.screen.splitlines()[0] for word in words))
        assert project.path.name in app.screen.splitlines()[0]


@pytest.mark.parametrize("times", [1, 2])
async def test_a_click_on_a_hint_presses_its_key_once(project, times):
    project.capture("09:00", "Use tabs", "rules")
    project.capture("09:01", "Ship in May", "plans")
    async with project.open(size=(60, 30)) as app:
        await click(app, "a approve", times)
    assert (project.filed(), project.inbox()) == (["Use tabs"], ["Ship in May"])


async def test_a_badge_opens_its_dialog_and_a_hint_closes_it(project):
    project.write(f"raw/{DAY}.md", "- [09:00] The key is sk-ant-api03-" + "aB3dE5gH7j" * 6 + "\n")
    async with project.open(size=(60, 30)) as app:
        await app.sees("● live")  # until then the badges may move
        await app.until(lambda: "! " in app.screen.splitlines()[0])
        await app.rest()
        await app.pilot.click(offset=(app.screen.index("! "), 0))
        await app.sees("Doctor")
        await click(app, "Esc close")
        await app.sees("1 Inbox")


async def test_help_on_an_edit_opens_on_the_keys_for_edits(project):
    project.ok("changes")
    project.file_unreviewed("rules", "An agent wrote this")
    async with project.open(size=(50, 24)) as app:
        await app.until(lambda: app.app.inbox.is_on_change)
        await app.press("?")
        first = [line.split() for line in listed(app)[1:3]]
        assert first == [["a", "keep"], ["x", "revert"]]
        assert "Supersede" not in app.screen


@pytest.fixture
def written(monkeypatch):
    """What the app sends to the terminal besides its screen."""
    escapes = []
    monkeypatch.setattr(alerts, "QUIET_SECONDS", 0)
    monkeypatch.setattr("ustht_tui.tui.app.UsthtApp._write_to_terminal", lambda _, text: escapes.append(text))
    return escapes


def set_alert(value):
    user_config().parent.mkdir(parents=True, exist_ok=True)
    user_config().write_text(f'alert = "{value}"\n')


async def test_an_arrival_is_silent_unless_the_person_asks(project, written):
    (project.store / "config.toml").write_text('alert = "bell"\n')
    async with project.open() as app:
        project.capture("09:00", "Use tabs")
        await app.sees("Use tabs")
    assert written == []


async def test_the_bell_rings_for_what_arrives_and_for_nothing_else(project, written):
    set_alert("bell")
    project.capture("09:00", "Use tabs")
    project.ok("changes")
    project.file_unreviewed("rules", "This waited before the start")
    async with project.open() as app:
        await app.sees("1 edit")
        await app.press("G", "x", "u")
        await asyncio.sleep(0.2)
        assert written == []
        project.capture("09:01", "Ship in May")
        await app.sees("Ship in May")
        assert written == ["\a"]
        project.file_unreviewed("plans", "An agent wrote this")
        await app.until(lambda: written == ["\a", "\a"])


def test_a_notification_reaches_the_terminal_without_the_thought(project, monkeypatch):
    monkeypatch.delenv("TMUX", raising=False)
    set_alert("notify")
    with Terminal([USTHT], cwd=project.path, size=(60, 30)) as terminal:
        terminal.until("Inbox · 0")
        project.capture("09:00", "Ship in May")
        terminal.until("Ship in May")
    assert f"\x1b]9;ustht · {project.path.name}: 1 new to review\x1b\\\a".encode() in terminal.output


async def test_zoom_gives_a_narrow_terminal_to_the_list_and_then_to_the_detail(project):
    project.capture("09:00", "Use tabs")
    async with project.open(size=(50, 24)) as app:
        await app.press("z")
        await app.until(lambda: "Detail" not in app.screen and len(listed(app)) == 17)
        await app.press("z")
        await app.until(lambda: not listed(app) and app.app.detail.size.height == 17)
