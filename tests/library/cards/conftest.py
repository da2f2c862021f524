import shutil

import pytest

from tests.library.cards.forge import Forge
from tests.library.cards.samples import Library, put
from ustht_tui.features.publish import publisher as publish


@pytest.fixture
def library(home):
    return Library(home)


@pytest.fixture
def forge(tmp_path, bare, home, monkeypatch):
    put(home / ".gitconfig", "[user]\nname = Tester\nemail = tester@example.com\n")
    forge = Forge(tmp_path, bare)
    for tool in ("git", "sleep", "cp", "touch"):  # and nothing else, so a real gh is never reached
        (forge.gh.parent / tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("PATH", str(forge.gh.parent))
    monkeypatch.setenv("GH_STAND_IN", str(forge.file))
    monkeypatch.setattr(publish, "POLL_SECONDS", (0.01,))
    return forge
