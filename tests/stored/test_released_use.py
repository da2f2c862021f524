"""Scripts, stores, configs and undo histories that were recorded by running release 1 (commit 56b9384)."""

import json
from pathlib import Path

import pytest

from tests.stored.replay import departures, differences
from tests.stored.samples import load


@pytest.mark.parametrize("script", ["store", "library"])
def test_a_script_gets_the_released_answers(bare, places, script):
    found = []
    for step in load(f"release-1-script-{script}.json"):
        if "write" in step:
            places.unpack(step["write"])
        else:
            found += departures(bare, places, step)
    assert found == []


@pytest.fixture(params=["en", "zh"])
def sample(request, places):
    """Eleven changes are done and two undone, some in the store's journal and some in the user's."""
    sample = load(f"release-1-{request.param}.json")
    places.unpack(sample["files"])
    return sample


def assert_files(places, expected):
    assert {name: places.blank(Path(places.fill(name)).read_text("utf-8")) for name in expected} == expected


def test_a_store_reads_as_it_did_and_reading_changes_nothing(bare, places, sample):
    assert [found for step in sample["answers"] for found in departures(bare, places, step)] == []
    log = json.loads(places.blank(bare.run("--json", "log").out))["items"]
    assert list(differences(sample["log"], log)) == []
    assert_files(places, sample["files"])


def test_both_histories_are_redone_and_undone_to_the_byte(bare, places, sample):
    for _ in range(2):
        bare.ok("redo")
    assert_files(places, sample["all_redone"])
    for _ in range(13):
        bare.ok("undo")
    assert_files(places, sample["all_undone"])
    made = ("AGENTS.md", "memory/short-answers.md", ".claude/skills/ustht/SKILL.md", ".cursor/rules/tabs.mdc")
    assert [name for name in made if (bare.path / name).exists()] == []


def test_the_released_skill_is_replaced_and_uninstalled(bare, sample):
    skill = bare.path / ".claude/skills/ustht/SKILL.md"
    released = skill.read_text("utf-8")
    bare.ok("agent", "install", "claude")
    assert skill.read_text("utf-8") != released
    bare.ok("undo")
    bare.ok("agent", "uninstall", "claude")
    assert not skill.exists()


async def test_the_app_takes_the_theme_and_keys_that_newer_actions_have_by_default(bare, sample):
    first, second = bare.inbox()[:2]
    async with bare.open() as app:
        assert app.app.current_theme.accent.lower() == "#d7a5ff"
        await app.press("g", "c")
        await app.press("g", "D")
    assert first in bare.filed() and second in bare.ignored()
