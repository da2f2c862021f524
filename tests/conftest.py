import os
import time

import pytest
from hypothesis import settings

from tests.project import Project
from ustht_tui.agents import running
from ustht_tui.features.purge import purge
from ustht_tui.messages import set_language
from ustht_tui.store.races import unsettled

# The same examples on every run; `--hypothesis-profile=default` tries fresh ones.
settings.register_profile("steady", derandomize=True, deadline=None)
settings.load_profile("steady")

AN_HOUR_NS = 3600 * 10**9
OUTSIDE_INFLUENCES = (
    "NO_COLOR", "FORCE_COLOR", "LC_ALL", "LC_MESSAGES", "VISUAL", "EDITOR", "CLAUDE_CONFIG_DIR", "CODEX_HOME",
    "MEMORY_WORKSPACE", "DETERMINFLOW_DATA_DIR", "DETERMINFLOW_CONFIG_DIR", "GH_TOKEN", "GITHUB_TOKEN",
    "CLAUDE_CODE_PLUGIN_CACHE_DIR", "CLAUDE_CODE_PROJECT_DIR_NAME", "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
    "SLASH_COMMAND_TOOL_CHAR_BUDGET", "COPILOT_HOME", "CLAUDE_PROJECT_DIR", "CLAUDE_PID", *running.VARIABLES,
)  # fmt: skip


@pytest.fixture(autouse=True)
def _surroundings(tmp_path_factory, monkeypatch):
    """Every test has an empty home folder, an English locale and UTC."""
    folder = tmp_path_factory.mktemp("home")
    for name in (*OUTSIDE_INFLUENCES, *(name for name in os.environ if name.startswith(("XDG_", "GIT_")))):
        monkeypatch.delenv(name, raising=False)
    environment = {
        "HOME": folder,
        "USERPROFILE": folder,
        "XDG_CONFIG_HOME": folder / ".config",
        "XDG_STATE_HOME": folder / ".local/state",
        "XDG_DATA_HOME": folder / ".local/share",
        "GIT_CONFIG_NOSYSTEM": "1",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, str(value))
    if hasattr(time, "tzset"):
        time.tzset()
    set_language("en")
    return folder


@pytest.fixture(autouse=True)
def _slow_settling(monkeypatch):
    """However slow the machine is, no change settles in mid-test, unless a purge waits for that."""

    def let_time_pass(changes):
        if unsettled._SETTLE_NS == AN_HOUR_NS:
            monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)
        wait_until_due(changes)

    wait_until_due = purge._wait_until_due
    monkeypatch.setattr(unsettled, "_SETTLE_NS", AN_HOUR_NS)
    monkeypatch.setattr(purge, "_wait_until_due", let_time_pass)


@pytest.fixture
def real_settling(_slow_settling, monkeypatch):
    """Changes settle after two seconds, as they do in other processes."""
    monkeypatch.setattr(unsettled, "_SETTLE_NS", int(unsettled.SETTLE_SECONDS * 1e9))


@pytest.fixture
def home(_surroundings):
    """The test's home folder. It is made elsewhere, since a parameter called `home` replaces this fixture."""
    return _surroundings


@pytest.fixture
def not_root(monkeypatch):
    """Root may write anything, and tests often run as root."""
    monkeypatch.setattr(
        os, "access", lambda path, mode: mode != os.W_OK or bool(os.stat(path).st_mode & 0o200)
    )


@pytest.fixture
def bare(tmp_path):
    """A project folder with no `.ustht/`."""
    (tmp_path / "heron").mkdir()
    return Project(tmp_path / "heron")


@pytest.fixture
def project(bare):
    """A project with a fresh English store."""
    bare.ok("init")
    return bare
