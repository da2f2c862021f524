"""The skill's script captures words that were decided earlier in the same minute."""

import datetime
import os

import pytest

from tests.git.clones import start
from ustht_tui.session.store_changes import settle

NOW = datetime.datetime.now(datetime.UTC)


def capture(project, text):
    project.capture(f"{NOW:%H:%M}", text, "rules", day=f"{NOW:%Y-%m-%d}")
    os.utime(project.store / f"raw/{NOW:%Y-%m-%d}.md", (NOW.timestamp(), NOW.timestamp()))


@pytest.fixture(params=["plain", "in git"])
def place(request, project, tmp_path):
    return project if request.param == "plain" else start(tmp_path / "egret")


@pytest.mark.parametrize("verdict", ["approve", "ignore"])
def test_they_wait_in_the_inbox(place, verdict):
    capture(place, "Use tabs")
    place.ok(verdict, place.id_of("Use tabs"))
    capture(place, "Use tabs")
    assert place.inbox() == ["Use tabs"]
    settle(place.session())
    capture(place, "Use blue")
    settle(place.session())
    assert sorted(place.inbox()) == ["Use blue", "Use tabs"]


def test_a_stale_write_in_that_minute_still_brings_nothing_back(place):
    capture(place, "Use tabs")
    place.ok("ignore", place.id_of("Use tabs"))
    for text in ("Use tabs", "Use blue"):
        capture(place, text)
    assert place.inbox() == ["Use blue"]
    place.ok("approve", place.id_of("Use blue"))
    assert place.inbox() == []
