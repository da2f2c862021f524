"""A pytest plugin for Wine: it skips a test that reaches for what isn't there. What ustht itself lacks still fails."""

import os
import traceback
from pathlib import Path

import pytest

TESTS = Path(__file__).parent.parent
PACKAGE = TESTS.parent / "ustht_tui"
CANNOT_RUN = {
    "tests/stored/": "samples with Windows' paths",
    "tests/hooks/test_light.py": "Linux, whose imports it lists",
    "tests/features/test_recall.py::test_a_warm_index_imports": "a locale of UTF-8",
    "tests/agents/test_real_": "the real agents",
    "tests/snapshots/": "the snapshot plugin",
}

# The tests' own files are UTF-8 with plain line ends. UTF-8 mode would do it too, but would hide ustht's faults.
_read_text = Path.read_text
Path.read_text = lambda path, encoding="utf-8", **options: _read_text(path, encoding, **options)
Path.write_text = lambda path, text, encoding="utf-8", **_: path.write_bytes(text.encode(encoding))


class NoSymlinks(OSError):
    """Wine says that it made a symlink, and makes none."""


def refuse_symlink(*paths, **options):
    raise NoSymlinks


@pytest.fixture(autouse=True)
def no_symlinks(monkeypatch):
    monkeypatch.setattr(os, "symlink", refuse_symlink)


def pytest_collection_modifyitems(items):
    for item in items:
        for start, lack in CANNOT_RUN.items():
            if item.nodeid.startswith(start):
                item.add_marker(pytest.mark.skip(reason=f"needs {lack}"))


def lack_in(error):
    """What a test's own code needed and didn't find, or None."""
    files = [Path(frame.filename) for frame in traceback.extract_tb(error.__traceback__)]
    if any(file.is_relative_to(PACKAGE) for file in files):
        return None
    if isinstance(error, NoSymlinks):
        return "symlinks"
    if isinstance(error, ModuleNotFoundError):
        return f"the module {error.name}"
    if isinstance(error, AttributeError) and str(error).startswith(
        ("module 'os'", "module 'signal'", "module 'time'")
    ):
        return f"a POSIX call ({error})"
    if isinstance(error, FileNotFoundError) and files[-1].name == "subprocess.py":
        return "git or another program"
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    lack = call.excinfo and lack_in(call.excinfo.value)
    if report.failed and lack:
        report.outcome = "skipped"
        report.longrepr = (str(item.path), item.location[1], f"needs {lack}")
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if report.failed:
        error = report.call.excinfo.value
        lack = lack_in(error.__cause__ or error)
        if lack:
            report.outcome = "skipped"
            report.longrepr = (str(collector.path), 0, f"needs {lack}")
    return report
