"""Reading the library in a partial clone fetches nothing."""

import subprocess

import pytest

from tests.changes.watched import Watched, document, put
from ustht_tui.config.settings import user_config


def objects(clone):
    return sorted(path.name for path in (clone.path / ".git/objects").rglob("*") if path.is_file())


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_no_reading_command_fetches(tmp_path, left_out):
    origin = Watched(tmp_path / "origin")
    put(origin.path / ".claude/memory/old.md", document("old", "We moved the release last week."))
    origin.git("init", "-b", "main")
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.commit()
    (origin.path / ".claude/memory/old.md").unlink()
    put(origin.path / ".claude/memory/release.md", document("release", "We moved the release last week."))
    put(origin.path / "ai/cards/README.md", "Cards\n")
    origin.commit()
    clone = Watched(tmp_path / "clone")
    subprocess.run(
        ["git", "clone", "-q", f"--filter={left_out}", origin.path.as_uri(), clone.path], check=True
    )
    put(origin.path / "ai/cards/README.md", "Our cards\n")
    origin.commit()
    clone.git("fetch")
    put(user_config(), f'library.cards = "{clone.path}"\n')
    before = objects(clone)
    assert clone.ok("memory", "check")["items"]
    clone.ok("tidy")
    clone.ok("instructions", "check")
    clone.run("memory", "dates", "release", "--dry")
    clone.run("drafts", "publish", "--edits", "--dry")
    assert objects(clone) == before
