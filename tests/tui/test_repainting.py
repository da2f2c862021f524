"""What is kept between paints, to be quick, must never be out of date."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.project import DAY
from ustht_tui.tui.widgets.joined import Joined


async def test_the_scrollbar_follows_a_list_that_shrinks_and_grows(project):
    def capture(count):
        project.write(f"raw/{DAY}.md", "".join(f"- [09:00] Thought {n}.\n" for n in range(count)))

    capture(100)
    async with project.open() as app:
        rows = app.app.inbox.rows
        for count in (60, 3, 80, 90):
            await app.press("G")
            capture(count)
            await app.sees(f"Inbox · {count} ")
            await app.press("G")
            assert app.cursor == f"Thought {count - 1}."
            assert rows.show_vertical_scrollbar == (count > 3)
            assert rows.scroll_y == max(0, count + 1 - rows.size.height)
            assert count == 3 or rows.vertical_scrollbar.window_virtual_size == count + 1


async def test_a_guess_learns_from_what_is_filed_while_the_app_runs(project):
    project.capture("09:00", "Refunds go back to the card")
    async with project.open() as app:
        assert "money?" not in app.screen
        project.file("money", *(f"Refunds to the card take {n} days" for n in range(2, 8)))
        await app.sees("money?")


@given(st.lists(st.lists(st.integers(0, 5), max_size=3), max_size=4), st.integers(-9, 9), st.integers(-9, 9))
def test_joined_lists_read_like_one(parts, start, end):
    joined, flat = Joined(parts), [item for part in parts for item in part]
    assert list(joined) == [joined[index] for index in range(len(joined))] == flat
    assert (joined[start:end], start in joined) == (flat[start:end], start in flat)


async def test_a_thought_that_was_just_approved_can_be_superseded_by_the_next_key(project):
    project.capture("09:00", "数据库用 MySQL", "dev-stack")
    project.capture("09:10", "数据库换成 PostgreSQL", "dev-stack")
    async with project.open() as app:
        await app.press("a", "s", "enter")
        await app.sees("Mdbase · 2")
    assert project.filed(status="superseded") == ["数据库用 MySQL"]


async def test_the_detail_says_where_a_thought_that_was_just_approved_is_now(project):
    project.capture("09:00", "数据库用 MySQL", "dev-stack")
    project.capture("09:10", "数据库换成 PostgreSQL", "dev-stack")
    async with project.open() as app:
        await app.press("a")
        await app.sees(f"dev-stack · {DAY}")


async def test_undoing_a_deprecated_dimension_shows_in_the_inbox(project):
    project.file("money", "Prices are in cents")
    project.capture("09:00", "Zzz", "money")
    project.ok("deprecate", "--dim", "money")
    async with project.open() as app:
        assert "general?" in app.screen
        await app.press("u")
        await app.until(lambda: "general?" not in app.screen and "→ money" in app.screen)


async def test_a_guess_never_names_a_dimension_that_was_deprecated_since(project):
    project.capture("09:00", "Use PostgreSQL and React")
    async with project.open() as app:
        assert "dev-stack?" in app.screen
        project.ok("deprecate", "--dim", "dev-stack")
        await app.press("a")
        project.ok("restore", "--dim", "dev-stack")
        project.capture("09:10", "Use Redis and Vue")
        await app.sees("dev-stack?")
    assert project.filed("general") == ["Use PostgreSQL and React"]


async def test_a_call_that_is_due_at_once_is_still_made(project):
    async with project.open() as app:
        made = []
        for number in range(20):
            app.app.store_sync.timers.start(str(number), 1e-9, lambda: made.append(True))
        await app.until(lambda: len(made) == 20)


@pytest.mark.parametrize("size", [(120, 36), (60, 30)])
async def test_the_detail_keeps_no_line_of_what_it_showed_before(project, size):
    project.capture("09:00", "A thought so long that the detail scrolls. " * 40, "rules")
    project.capture("09:10", "按钮不要用蓝色", "ui/details")
    project.capture("09:20", "Prices are kept in cents, and rounded only when they are shown to a customer")
    async with project.open(size) as app:
        for key in "JjjkkJjzjzkzzjzau2j1":
            await app.press(key)
            painted = app.screen
            app.app.detail.refresh()
            assert app.screen == painted, key


@pytest.mark.parametrize("keys", ["z", "/export"])
async def test_a_row_gets_its_sign_however_it_comes_into_view(project, keys):
    project.file("rules", "Every export has a timeout")
    earlier = [f"- [09:00] Thought {number}.\n" for number in range(28)]
    project.write(
        f"raw/{DAY}.md", "".join([*earlier, "- [09:30] Every export has a timeout | suggested-dim:rules\n"])
    )
    async with project.open() as app:
        assert "09:30" not in app.screen
        await app.type(keys)
        await app.sees("rules =")
