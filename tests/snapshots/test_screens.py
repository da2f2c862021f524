"""`pytest tests/snapshots --snapshot-update` renews these. Look at a changed one before you keep it."""

import datetime

import pytest

from tests.tui.driver import Driver
from ustht_tui.messages import set_language
from ustht_tui.store.format import stamps
from ustht_tui.tui.app import UsthtApp


@pytest.fixture
def filled(bare, monkeypatch):
    monkeypatch.setattr(stamps, "now", lambda: datetime.datetime(2026, 6, 1, 15, 30))
    bare.ok("init")
    bare.file("dev-stack", "数据库用 MySQL", "The API is FastAPI", day="2026-05-28")
    bare.capture("14:30", "数据库还是换成 PostgreSQL 吧", "dev-stack")
    bare.capture("14:45", "Return list[str] from the parser", "rules")
    bare.capture(
        "15:02", "记得给订单列表加上导出，字段包括订单号、客户姓名、取货时段和金额，文件名带日期", "backlog"
    )
    bare.ok("doctor", "--fix")
    return bare


@pytest.mark.parametrize(
    ("size", "theme", "language", "keys"),
    [
        ((120, 36), "dark", "en", ""),
        ((50, 24), "dark", "en", "j "),
        ((120, 36), "light", "zh", "a2"),
        ((80, 24), "dark", "zh", "m"),
        ((60, 30), "dark", "zh", "G"),
        ((50, 24), "dark", "en", "?"),
    ],
    ids=["inbox", "inbox-small", "mdbase-light-zh", "picker-small-zh", "inbox-narrow-zh", "help-narrow"],
)
def test_screen(snap_compare, filled, size, theme, language, keys):
    set_language(language)
    session = filled.session()
    session.settings.values["theme"] = theme
    app = UsthtApp(session)

    async def prepare(pilot):
        driver = Driver(app, pilot)
        await driver.rest()
        await driver.press(*keys)
        await driver.rest()

    assert snap_compare(app, terminal_size=size, run_before=prepare)
