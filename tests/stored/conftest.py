import pytest

from tests.stored.samples import NOW, Places
from ustht_tui.store.format import stamps


@pytest.fixture
def places(bare, monkeypatch):
    monkeypatch.setattr(stamps, "now", lambda: NOW)
    monkeypatch.chdir(bare.path)
    return Places(bare.path)
