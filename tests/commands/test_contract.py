"""What every command on the store promises: --dry, --readonly, undo, JSON and exit statuses."""

import json
import subprocess
import sys

import pytest

from tests.project import USTHT
from ustht_tui.commands.table import Effect, all_commands
from ustht_tui.store.format import stamps

# How to try each command that declares that it changes the store. A word in braces stands for the id of the
# thought with that text. A command that differs on purpose names the tests that hold it instead.
EXAMPLES = {
    "add": ["new"],
    "instant": ["on"],
    "approve": ["{pending}", "{pending} --dim brand/new"],
    "move": ["{pending} --dim plans", "{filed} --dim plans"],
    "edit": ["{pending} changed", "{filed} changed", "{ignored} changed"],
    "split": ["{pending} one two", "{filed} one two"],
    "restate": ["{pending} clean", "{filed} clean"],
    "scope": ["{pending} --paths api/** --until 30d", "{filed} --paths api/**"],
    "guard": ["{pending} --path dist/", "{filed} --command npm --remind"],
    "ignore": ["", "{filed}"],
    "restore": ["{ignored}"],
    "deprecate": ["{filed}", "--dim rules"],
    "supersede": ["{filed} {pending}"],
    "backlog": ["{task} doing", "{task} done"],
    "sortin": [""],
    "resort": [""],
    "import": ["notes.md"],
    "mdbase export": [""],
    "share": ["all", "none"],
    "reconcile": [],  # needs a merge: tests/git/test_merges.py
    "propose supersede": [],  # these write only in .tui/: tests/hooks/test_propose.py
    "propose duplicate": [],
    "propose move": [],
    "propose restate": [],
    "init": [],  # can't be undone: test_thoughts.py
    "skill": [],  # works while the skill is off: below
}
WRITES = [
    f"{command.name} {arguments}".strip()
    for command in all_commands()
    if command.effects == Effect.STORE
    for arguments in EXAMPLES[command.name]
]
READS = ["status", "raw", "show {filed}", "mdbase show", "mdbase show --all", "ignore show", "brief"]


@pytest.fixture(params=["en", "zh"])
def stocked(bare, request, monkeypatch):
    now = stamps.now()
    monkeypatch.setattr(stamps, "now", lambda: now)  # the index says in which minute it was last written
    bare.ok("init", "--dialect", request.param)
    for text, dimension in (("filed", "rules"), ("task", "backlog")):
        bare.ok("approve", bare.ok("add", text, "--dim", dimension)["id"])
    bare.ok("ignore", bare.ok("add", "ignored")["id"])
    bare.ok("add", "pending", "--dim", "general")
    (bare.path / "notes.md").write_text("Never push to main.\n")
    return bare


def words(project, line):
    return line.format_map({item["text"]: item["id"] for item in project.items()}).split()


def state(project):
    """The files, but for when they say that they were last written."""
    files = {
        name: data for name, data in project.contents().items() if not name.endswith(("README.ai.md", ".ini"))
    }
    return files, project.ok("status")["instant"]


@pytest.mark.parametrize("line", WRITES)
def test_a_write_can_be_previewed_forbidden_undone_and_redone(stocked, line):
    command, before, log = words(stocked, line), stocked.contents(), stocked.ok("log")["items"]
    preview = stocked.ok(*command, "--dry")
    assert preview["dry"] and preview["changed"] and "\n+" in preview["diff"]
    assert stocked.json("--readonly", *command)["error"]["code"] == "session.readonly"
    assert (stocked.contents(), stocked.ok("log")["items"]) == (before, log)

    assert stocked.ok(*command)["changed"]
    after = state(stocked)
    assert stocked.contents() != before
    stocked.ok("undo")
    assert stocked.contents() == before
    stocked.ok("redo")
    assert state(stocked) == after


def test_every_example_is_of_a_command_that_declares_its_effect():
    assert EXAMPLES.keys() == {command.name for command in all_commands() if command.effects == Effect.STORE}


def test_each_word_is_found_by_a_process_that_has_loaded_no_command_yet():
    check = (
        "import sys; from ustht_tui.commands.table import commands_for; print(len(commands_for(sys.argv[1])))"
    )
    for word in ("approve", "undo", "rules", "cards"):
        found = subprocess.run([sys.executable, "-c", check, word], capture_output=True, check=True).stdout
        assert int(found) == sum(command.name.split()[0] == word for command in all_commands())


def test_with_the_skill_off_reads_work_and_writes_are_refused(stocked):
    stocked.ok("skill", "off")
    before = stocked.contents()
    for line in READS:
        assert stocked.ok(*words(stocked, line))["schema"] == 1, line
    for line in WRITES:
        assert stocked.json(*words(stocked, line))["error"]["code"] == "session.skill_off", line
    assert stocked.contents() == before
    stocked.ok("ignore", "--text", "still allowed")
    stocked.ok("skill", "on")


def test_without_a_store_commands_point_to_init(bare):
    for line in (*READS, *WRITES):
        ran = bare.run(*line.split())
        assert (ran.status, ran.out) == (1, "") and "ustht init" in ran.err, line
    assert list(bare.path.iterdir()) == []


def test_listed_items_have_the_promised_fields_and_point_at_their_line(stocked):
    items = stocked.items()
    assert {item["status"] for item in items} == {"pending", "active", "ignored"}
    for item in items:
        assert {"id", "text", "date", "dimension", "status", "path", "line"} <= item.keys()
        assert item["text"] in stocked.read(item["path"]).splitlines()[item["line"] - 1]


@pytest.mark.parametrize("line", ["init", "ignore --last", "sortin", "resort", "undo", "redo", "instant off"])
def test_nothing_to_do_is_no_failure(project, line):
    assert project.run(*line.split()).status == 0
    assert project.ok(*line.split())["changed"] is False


@pytest.mark.parametrize(
    ("line", "status", "hint"),
    [
        ("aprove 1234", 2, "approve"),
        ("sortin --dyr", 2, "--dry"),
        ("--jsno raw", 2, "--json"),
        ("mdbase shwo", 2, "mdbase show"),
        ("skill onn", 2, "on"),
        ("agent install claud", 2, "claude"),
        ("move 1234", 2, "--dim"),
        ("status extra", 2, "extra"),
        ("deprecate", 2, "--dim"),
        ("ignore 1234 --last", 2, "--last"),
        ("approve ffffffff", 1, "ffffffff"),
        ("mdbase show --rulez", 1, "rules"),
        ("add text --dim ../x", 1, "../x"),
        ("add text --dim raw", 1, "reserved"),
        ("ignore start", 1, "ustht run"),
    ],
)
def test_a_mistake_gets_its_status_and_a_hint(project, line, status, hint):
    before, ran = project.contents(), project.run(*line.split())
    assert (ran.status, ran.out) == (status, "") and hint in ran.err
    as_json = project.run("--json", *line.split())
    assert (as_json.status, as_json.err) == (status, "")
    assert json.loads(as_json.out)["schema"] == 1 and hint in json.loads(as_json.out)["error"]["message"]
    assert project.contents() == before


@pytest.mark.parametrize("word", sorted({line.split()[0] for line in (*READS, *WRITES)} | {"run", "agent"}))
def test_help_needs_no_store_and_speaks_both_languages(bare, word, monkeypatch):
    english = bare.run(word, "--help")
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    chinese = bare.run(word, "--help")
    assert english.status == chinese.status == 0
    assert word in english.out and chinese.out != english.out


def test_json_stays_english_where_people_get_chinese(project, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    assert project.run("sortin").out == "没有可归入的想法。\n"
    assert project.ok("sortin")["message"] == "Nothing to sort in."


def test_piped_output_is_plain_and_the_store_is_found_from_below(project):
    project.capture("10:00", "红色 \x1b[31mtext")
    (below := project.path / "src/deep").mkdir(parents=True)
    out = subprocess.run([USTHT, "raw"], cwd=below, capture_output=True, check=True).stdout
    assert "红色".encode() in out and b"\x1b" not in out
