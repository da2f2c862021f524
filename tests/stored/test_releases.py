"""What a release stored must open in every later one. Never regenerate a file here; add one for a new format."""

import json
from pathlib import Path

import pytest


@pytest.fixture
def stored(bare):
    for name, text in json.loads(Path(__file__).with_name("format-1.json").read_text("utf-8")).items():
        bare.write(name, text)
    return bare


def test_format_1_reads_whole(stored):
    assert {item["id"]: (item["text"], item["status"]) for item in stored.items()} == {
        "d23733cd": ("Ship in May", "pending"),
        "c72ba267": ("数据库用 MySQL", "active"),
        "2c391edd": ("Use tabs", "active"),
        "bc7ae69a": ("Noise", "ignored"),
    }
    assert len(stored.ok("log")["items"]) == 5
    assert stored.ok("doctor")["items"] == []


def test_format_1_history_can_be_redone_and_undone(stored):
    stored.ok("redo")
    assert stored.filed("plans") == ["Ship in May"]
    for _ in range(4):
        stored.ok("undo")
    assert stored.inbox() == ["Use tabs", "数据库用 MySQL", "Noise", "Ship in May"]
    assert stored.filed() == stored.ignored() == []
