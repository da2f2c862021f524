"""Whatever a cloned repository holds, nothing outside `.ustht/` is written and ustht still runs."""

import json
import os
import shutil

import pytest

from tests.project import DAY
from ustht_tui.files.document import MAX_FILE_BYTES


@pytest.fixture
def outside(tmp_path):
    """A folder beside the project, which must come out as it went in."""
    folder = tmp_path / "outside"
    (folder / "empty").mkdir(parents=True)
    (folder / "victim.md").write_text("- untouched\n")
    yield folder
    assert sorted(path.name for path in folder.rglob("*")) == ["empty", "victim.md"]
    assert (folder / "victim.md").read_text() == "- untouched\n"


@pytest.mark.parametrize(
    "name", ["../../../outside/victim", "/tmp/x", "a/../b", "a\\b", "raw", "a//b", "-a", "a" * 65]
)
def test_a_dimension_name_is_never_a_path(project, outside, name):
    project.capture("09:00", "Use tabs", name)
    assert project.run("approve", project.id_of("Use tabs"), f"--dim={name}").status == 1
    assert project.run("add", "More", f"--dim={name}").status == 1
    assert project.ok("raw")["problems"][0]["code"] == "thoughts.bad_suffix"
    project.ok("sortin")
    assert project.filed() == ["Use tabs"]


@pytest.mark.parametrize(
    "name",
    [
        "raw", "ignored", "export", "mdbase", "mdbase/details", ".tui", ".tui/work", ".tui/history", ".tui/lock",
        ".tui/log.jsonl", ".tui/.gitignore", "define.ini", "mdbase/README.ai.md", "mdbase/details/rules.md",
        f"raw/{DAY}-sorted.md", f"ignored/{DAY}.md", "export/details/rules.md",
    ],
)  # fmt: skip
@pytest.mark.parametrize("kind", ["symlink", "fifo"])
def test_a_symlink_or_fifo_anywhere(project, outside, name, kind):
    project.capture("09:00", "Use tabs", "rules")
    project.capture("09:01", "Safari", "rules")
    path = project.store / name
    target = outside if path.is_dir() or name == ".tui/history" else outside / "victim.md"
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target) if kind == "symlink" else os.mkfifo(path)
    for words in (["ignore", "--last"], ["add", "More"], ["sortin"], ["mdbase", "export"], ["undo"], ["log"]):
        assert project.run(*words).status in (0, 1)
    texts = [item["text"] for item in project.items()]
    assert "untouched" not in texts
    assert name == "raw" or (texts.count("Use tabs"), texts.count("Safari")) == (1, 1)


def test_a_symlinked_store_is_refused(bare, outside):
    bare.store.symlink_to(outside)
    for words in (["init"], ["add", "More"], ["status"]):
        assert bare.json(*words)["error"]["code"] == "files.symlink"


def _path(record, value):
    record["files"][0]["path"] = value


PLANTED = {
    "dots": lambda record, outside: _path(record, "../../outside/victim.md"),
    "absolute": lambda record, outside: _path(record, str(outside / "victim.md")),
    "through a symlink": lambda record, outside: _path(record, "door/victim.md"),
    "a folder as a file": lambda record, outside: _path(record, "mdbase"),
    "below a file": lambda record, outside: _path(record, "define.ini/x.md"),
    "long name": lambda record, outside: _path(record, "x" * 300),
    "prune": lambda record, outside: record["notes"].update(
        prune=[str(outside), "../../outside", "door", "\0"]
    ),
    "folders": lambda record, outside: record["notes"].update(folders=[str(outside / "empty"), "door/empty"]),
    "replaces": lambda record, outside: record.update(replaces="../../../../outside/victim.md"),
    "stack": lambda record, outside: record.update(stack="../../x"),
    "stamp": lambda record, outside: record.update(stamp=10**400),
    "summary": lambda record, outside: record.update(summary={"code": "os.system", "values": []}),
    "notes": lambda record, outside: record.update(notes=[]),
    "copies": lambda record, outside: record["notes"].update(copies=[[[], {}, "many"]]),
    "rescued": lambda record, outside: record["notes"].update(rescued={"raw": 1}),
    "racing": lambda record, outside: record["notes"].update(racing=[None]),
    "hunks": lambda record, outside: record["files"][-1].update(hunks=[[-5, 0, "text", ["\ud800"], 1, None]]),
    "far hunks": lambda record, outside: record["files"][0].update(
        hunks=[[10**6, 10**6, ["a\n"], [""], "", ""]]
    ),
    "encoding": lambda record, outside: record["files"][0]["after"].update(encoding="idna"),
    "empty": lambda record, outside: record.clear(),
}


@pytest.mark.parametrize("place", ["staging", "applying", "change", "history"])
@pytest.mark.parametrize("tamper", PLANTED.values(), ids=PLANTED)
def test_a_planted_journal(project, outside, tamper, place):
    project.capture("09:00", "Use tabs", "rules")
    project.ok("approve", project.id_of("Use tabs"))
    (project.store / "door").symlink_to(outside)
    (stored,) = project.store.glob(".tui/history/*.json" if place == "history" else ".tui/work/*/change.json")
    record = json.loads(stored.read_text())
    tamper(record, outside)
    stored.unlink()
    (stored if place == "history" else stored.with_stem(place)).write_text(json.dumps(record))
    project.capture("09:01", "Safari", "rules")
    project.file("plans", "Ship in June")
    for words in (["status"], ["undo"], ["log"]):
        assert project.run(*words).status in (0, 1)
    project.ok("sortin")
    assert sorted(project.filed()) == ["Safari", "Ship in June", "Use tabs"]


def test_junk_among_the_state_files_blocks_nothing(project):
    for name in ("work/1/applying.json/x", "work/junk", "history/1.undone.json/x", f"history/{'9' * 19}.x"):
        project.write(f".tui/{name}", "junk")
    project.write(".tui/log.jsonl", '{"stamp": 1e999, "summary": {}}\n' + "[" * 5000 + "\n")
    project.capture("09:00", "Use tabs", "rules")
    project.ok("sortin")
    assert [item["code"] for item in project.ok("log")["items"]] == ["thoughts.sorted"]
    project.ok("undo")
    assert project.inbox() == ["Use tabs"]


def test_a_journal_from_a_newer_release_is_left_alone(project):
    path = project.write(".tui/work/1/applying.json", '{"version": 2}')
    assert project.json("add", "More")["error"]["code"] == "files.newer_format"
    assert path.exists() and project.inbox() == []


def test_a_huge_file_and_a_huge_entry_leave_the_rest_usable(project):
    os.truncate(project.write("raw/2026-05-01.md", ""), MAX_FILE_BYTES + 1)
    project.capture("09:00", "x" * 70_000, "rules")
    project.capture("09:01", "Use tabs", "rules")
    assert [p["code"] for p in project.ok("raw")["problems"]] == [
        "files.too_large",
        "thoughts.entry_too_long",
    ]
    project.ok("sortin")
    assert project.filed() == ["Use tabs"]
    assert project.read(f"raw/{DAY}.md").startswith("- [09:00] xxx")
    assert project.json("add", "字" * 22_000)["error"]["code"] == "thoughts.too_long"


FORGERY = (
    "One\n<!-- processed -->\r\n## 2020-01-01\r- [09:00] Two\u2028- [09:01] Three\x0b<!-- deprecated -->"
)


@pytest.mark.parametrize("command", ["add", "edit"])
def test_several_lines_forge_nothing(project, command):
    project.ok("add", FORGERY if command == "add" else "Plain", "--dim", "rules")
    if command == "edit":
        project.ok("edit", project.id_of("Plain"), FORGERY)
    (text,) = project.inbox()
    assert text.split() == FORGERY.split()
    assert command == "edit" or len(text.splitlines()) == 1
    project.ok("sortin")
    assert project.filed() == [text]
