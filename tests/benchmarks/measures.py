"""One run of each measure. Times are in milliseconds and memory in MB; /proc makes this Linux only."""

import datetime
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from tests.evaluation.score import HELD_OUT, labelled, share
from tests.project import USTHT, Project
from tests.terminal import Terminal
from ustht_tui.features.recall import index

BARE_APP = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("ready")
Bare().run()
"""
KEY_PRESSES = 10
NARROW = (60, 30)
PAUSES = (0.8, 0.9, 1.0, 1.8, 2.0)
SEARCHED = "export"
TASK = "add a timeout to the export service, and log what fails"
THOUGHT = "Every export has a timeout"  # with a subject, so that `add` looks for its neighbours
RECALLS = 5
IDLE_SECONDS = 10
RESTING = 0.06  # of a core, at most
PUT_OFF_SECONDS = 3  # some work starts only after a quiet while
ROW = re.compile(r"▌. ?(\d\d:\d\d) (?:● )?(\S.{11})")


def memory(process, field="VmHWM"):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s+(\d+)", status)[1]) / 1024


def cpu_seconds(terminal):
    tasks = Path(f"/proc/{terminal.process.pid}/task").glob("*/schedstat")
    try:
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9
    except (FileNotFoundError, ProcessLookupError):  # a thread ended as we read
        return cpu_seconds(terminal)


def wait_for_rest(terminal, seconds=0.5):
    """Until the work behind the first screen is done, and the app has rested for so long."""
    while True:
        before = cpu_seconds(terminal)
        terminal.drain(seconds)
        if abs(cpu_seconds(terminal) - before) < RESTING * seconds:
            return


def bare_app():
    with Terminal([sys.executable, "-c", BARE_APP]) as terminal:
        yield "start", (terminal.until("ready") - terminal.started) * 1000
        terminal.drain(0.3)
        yield "memory", memory(terminal.process)


def _after(terminal, act, wanted):
    terminal.drain(0.15)
    terminal.text()
    began = time.perf_counter()
    act()
    return (terminal.until(wanted) - began) * 1000


def _detail_follows_cursor(earlier):
    def test(text):
        row = ROW.search(text)
        return row and row[0] != earlier and row[2].strip() in text.splitlines()[2].rpartition("┃")[2]

    return test


def _append(project, text):
    with (project / f".ustht/raw/{datetime.date.today()}.md").open("a", encoding="utf-8") as file:
        file.write(f"- [23:59] {text} | suggested-dim:rules\n")


def start(project, program):
    with Terminal([program], cwd=project) as terminal:
        yield "start", (terminal.until(ROW.search) - terminal.started) * 1000


def app(project, program):
    with Terminal([program], cwd=project) as terminal:
        terminal.until(ROW.search)
        wait_for_rest(terminal)
        yield from _keys(terminal)
        yield from _unhurried(terminal)
        yield from _search(terminal)
        terminal.send("G")
        wait_for_rest(terminal)
        pending = _pending(terminal)
        for number in range(1, KEY_PRESSES + 1):
            shown = f"Inbox · {pending + number:,} "
            yield "outside write", _after(terminal, lambda n=number: _append(project, f"Arrival {n}"), shown)
        time.sleep(2.5)  # for the changes to settle
        wait_for_rest(terminal)
        yield "memory", memory(terminal.process)
    yield from _narrow(project, program)


def _narrow(project, program):
    """The cursor among wrapped rows, far enough for the list to scroll."""
    with Terminal([program], cwd=project, size=NARROW) as terminal:
        terminal.until(ROW.search)
        wait_for_rest(terminal)
        for _ in range(2 * KEY_PRESSES):
            moved = _detail_below_follows_cursor(terminal.text())
            yield "cursor, 60 columns", _after(terminal, lambda: terminal.send("j"), moved)


def _detail_below_follows_cursor(earlier):
    """A narrow detail may begin with a rival, so it need only have changed."""

    def test(text):
        row = ROW.search(text)
        has_moved = row and row[0] != ROW.search(earlier)[0]
        return has_moved and text.partition("Detail")[2] != earlier.partition("Detail")[2]

    return test


def _keys(terminal):
    def press(key, wanted):
        return _after(terminal, lambda: terminal.send(key), wanted)

    for _ in range(KEY_PRESSES):
        yield "cursor", press("j", _detail_follows_cursor(ROW.search(terminal.text())[0]))
    pending = _pending(terminal)
    for number in range(1, KEY_PRESSES + 1):
        yield "approve", press("a", f"Inbox · {pending - number:,} ")
    for number in reversed(range(KEY_PRESSES)):
        yield "undo", press("u", f"Inbox · {pending - number:,} ")
    for word in ("the", "导出", "kab"):
        terminal.send("/")
        for length in range(1, len(word) + 1):
            took = press(word[length - 1], f"/{word[:length]} (")
            yield "first filter key" if length == 1 else "later filter key", took
        terminal.send("\x1b")
        terminal.until(lambda text: f"/{word} (" not in text)  # noqa: B023


def _unhurried(terminal):
    """A person's pauses are long enough for settling, learning and the doctor to have started."""
    pending = _pending(terminal)
    for number, pause in enumerate(PAUSES, 1):
        time.sleep(pause)
        shown = f"Inbox · {pending - number:,} "
        yield "approve after a pause", _after(terminal, lambda: terminal.send("a"), shown)


def _search(terminal):
    terminal.send("f")
    for length, letter in enumerate(SEARCHED, 1):
        typed = f"┃ {SEARCHED[:length]} "
        yield "search key", _after(terminal, lambda key=letter: terminal.send(key), typed)
    terminal.send("\x1b")
    terminal.until("Inbox · ")
    terminal.drain(0.3)


def _pending(terminal):
    return int(re.search(r"Inbox · ([\d,]+)", terminal.text())[1].replace(",", ""))


def idle(project, program):
    with Terminal([program], cwd=project) as terminal:
        terminal.until(ROW.search)
        wait_for_rest(terminal, PUT_OFF_SECONDS)
        before, began = cpu_seconds(terminal), time.perf_counter()
        terminal.drain(IDLE_SECONDS)
        yield "idle", 100 * (cpu_seconds(terminal) - before) / (time.perf_counter() - began)


def endurance(project, writes=10_000):
    """An agent rewrites one line again and again, so the store itself doesn't grow."""
    path = project / f".ustht/raw/{datetime.date.today()}.md"
    original = path.read_text(encoding="utf-8")
    with Terminal([USTHT], cwd=project) as terminal:
        terminal.until(ROW.search)
        for number in range(writes):
            if number in (writes // 5, writes * 3 // 5):
                wait_for_rest(terminal)
                yield f"memory after {number:,} writes", memory(terminal.process, "VmRSS")
            path.write_text(f"{original}- [23:59] Thought number {number} of many\n", encoding="utf-8")
            time.sleep(0.01)
            terminal.read(0)
            terminal.output = b""
        wait_for_rest(terminal)
        yield f"memory after {writes:,} writes", memory(terminal.process, "VmRSS")


def resort(project, program):
    with Terminal([program], cwd=project) as terminal:
        terminal.until(ROW.search)
        wait_for_rest(terminal)
        began, seen = time.perf_counter(), len(terminal.output)
        terminal.send("R")
        # Drawing meanwhile would compete with resort.
        while b" proposal" not in terminal.output[seen:]:
            arrived = terminal.read(600)
            assert arrived
        yield "resort", (arrived - began) * 1000
        terminal.until(" proposal")
        yield "memory, resort", memory(terminal.process)
        terminal.send("q")
        terminal.until("Inbox · ")
        terminal.send("R")
        terminal.until("Resort")
        time.sleep(0.4)
        yield "cancel resort", _after(terminal, lambda: terminal.send("q"), "Inbox · ")


def commands(project, program):
    yield "add", timed(project, program, "add", THOUGHT)
    yield "status", timed(project, program, "status")


def skill_commands(project):
    yield "add", timed(project, *skill_script("write_raw.py"), THOUGHT)
    yield "status", timed(project, *skill_script("status.py"))


def recall(project, model):
    """Each from a cold process. The first builds the index; `add` is timed in turn with the rest."""
    index.clear(Project(project).session())
    yield "recall, building the index", timed(project, USTHT, "recall", TASK)
    for _ in range(RECALLS):
        yield "recall", timed(project, USTHT, "recall", TASK)
        yield "add, beside recall", timed(project, USTHT, "add", THOUGHT)
    Project(project).file("rules", THOUGHT)
    yield "recall, after mdbase has changed", timed(project, USTHT, "recall", TASK)
    if model:
        yield "model install", timed(project, USTHT, "model", "install", "--from", model)
        for _ in range(RECALLS):
            yield "recall, with the model", timed(project, USTHT, "recall", TASK)
        timed(project, USTHT, "model", "remove")


def found(project):
    """How many of the evaluation's related pairs resort raises when they are hidden in this store."""
    pairs = [line.split(" | ") for label, line in labelled("pairs", HELD_OUT) if label != "unrelated"]
    Project(project).file("general", *dict.fromkeys(text for pair in pairs for text in pair))
    raised = {frozenset(item["texts"]) for item in Project(project).ok("resort", "--dry")["items"]}
    yield "found by resort", 100 * share([frozenset(pair) in raised for pair in pairs])


def timed(project, *command):
    began = time.perf_counter()
    subprocess.run(command, cwd=project, check=True, capture_output=True)
    return (time.perf_counter() - began) * 1000


def skill_script(name):
    """The command for one of the skill's own scripts, if we were told where they are."""
    folder = os.environ.get("USTHT_SKILL_SCRIPTS")
    return [sys.executable, str(Path(folder, name))] if folder else None
