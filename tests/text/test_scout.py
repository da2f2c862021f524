import subprocess

import pytest

from ustht_tui.text import scout
from ustht_tui.text.postings import likeliest_earlier
from ustht_tui.text.reading import read

TEXTS = [f"{subject} {n % 40} \udce9 uses cache {n}" for n in range(450) for subject in ("Report", "报表")]
EXPECTED = list(zip(map(read, TEXTS), likeliest_earlier(map(read, TEXTS), 3), strict=True))


@pytest.fixture
def processes(monkeypatch):
    started = []

    class Recorded(subprocess.Popen):
        def __enter__(self):
            started.append(self)
            return self

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    monkeypatch.setattr(scout, "_WORTH_A_PROCESS", 10)
    monkeypatch.setattr(scout, "_cores", lambda: 2)
    return started


def test_the_process_finds_what_we_would(processes, monkeypatch, tmp_path):
    (tmp_path / "pickle.py").write_text("raise SystemExit")  # a project's files are never imported
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(scout, "likeliest_earlier", None)
    assert list(scout.scouted(TEXTS, 3, read)) == EXPECTED
    assert [process.returncode is not None for process in processes] == [True]


@pytest.mark.parametrize(
    "program",
    [
        "raise SystemExit(1)",
        "import sys; sys.stdin.buffer.read(); sys.stdout.buffer.write(b'\\x80\\x04]')",
        scout._START.replace("; serve()", "")
        + "; import os, pickle; dump = pickle.dump"
        + "; pickle.dump = lambda batch, out: (dump(batch, out), out.flush(), os._exit(1)); serve()",
    ],
    ids=["at once", "in mid-write", "after one batch"],
)
def test_a_process_that_dies_changes_nothing(processes, monkeypatch, program):
    monkeypatch.setattr(scout, "_START", program)
    assert list(scout.scouted(TEXTS, 3, read)) == EXPECTED
    assert len(processes) == 1


@pytest.mark.parametrize("executable", ["", None, "/no/such/python"])
def test_a_process_that_cannot_start_changes_nothing(processes, monkeypatch, executable):
    monkeypatch.setattr(scout.sys, "executable", executable)
    assert list(scout.scouted(TEXTS, 3, read)) == EXPECTED


def test_cancelling_ends_the_process(processes):
    leads = scout.scouted(TEXTS * 40, 3, read)
    next(leads)
    assert processes[0].poll() is None
    leads.close()
    assert processes[0].poll() is not None
