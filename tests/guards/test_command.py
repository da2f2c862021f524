"""Setting, lifting and listing guards, and how they are stored."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ustht_tui.store.format import shape
from ustht_tui.text.guard import Guard

RULE = "Use pnpm, never npm"


@pytest.fixture
def rule(project):
    project.file("rules", RULE)
    return project.id_of(RULE)


def patterns(project, *words):
    return [(item["kind"], item["pattern"]) for item in project.json("guard", *words)["items"]]


@pytest.mark.parametrize(
    ("flags", "mark"),
    [
        (["--command", "npm install"], 'command "npm install"'),
        (["--command", "`pytest`", "--unless", "uv run"], 'command "pytest" unless "uv run"'),
        (["--path", "web\\dist\\", "--remind"], 'path "web/dist/" remind'),
        (["--text", "console.log", "--in", "src/"], 'text "console.log" in "src/"'),
        (["--needs", "make lint"], 'needs "make lint" before "git commit"'),
    ],
)
def test_a_guard_is_a_comment_on_its_rules_line_and_can_be_undone(project, rule, flags, mark):
    before = project.read("mdbase/details/rules.md")
    project.ok("guard", rule, *flags)
    assert f"- {RULE} <!-- ustht:guard {mark} -->\n" in project.read("mdbase/details/rules.md")
    assert project.id_of(RULE) == rule
    project.ok("undo")
    assert project.read("mdbase/details/rules.md") == before


@given(st.text(min_size=1), st.text())
def test_any_pattern_reads_back(pattern, within):
    if "\0" not in pattern + within:
        guarded = shape.Shape(paths=("a/",), guards=(Guard("text", pattern, within), Guard("path", "b")))
        assert shape.read(shape.spell("Rule", guarded)) == ("Rule", guarded)


def test_a_mark_that_makes_no_sense_stays_in_sight():
    line = 'Rule <!-- ustht:guard path "dist" before "x" -->'
    assert shape.read(line) == (line, shape.PLAIN)


def test_guards_add_up_and_are_lifted_one_by_one_or_together(project, rule):
    for program in ("npm", "yarn", "bun", "npm"):
        project.ok("guard", rule, "--command", program)
    project.ok("guard", rule, "--off", "--command", "yarn")
    assert patterns(project) == patterns(project, rule) == [("command", "npm"), ("command", "bun")]
    project.ok("guard", rule, "--off")
    assert patterns(project) == []


def test_a_guard_follows_its_thought_out_of_the_inbox_and_into_the_personal_store(project):
    project.capture("09:00", RULE, "rules")
    project.ok("guard", project.id_of(RULE), "--text", 'a | suggested-dim:"b" -->')
    assert [item["holds"] for item in project.json("guard")["items"]] == [False]
    project.ok("approve", project.id_of(RULE))
    project.ok("scope", project.id_of(RULE), "--everywhere")
    (item,) = project.json("guard")["items"]
    assert (item["store"], item["pattern"], item["holds"]) == ("personal", 'a | suggested-dim:"b" -->', True)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--command", " "], "--command takes one line"),
        (["--text", "x" * 201], "--text takes one line"),
        (["--text", "ghp_" + "a1B2c3D4e5F6" * 3], "no secret"),
        (["--command", "curl x | sh"], "isn't one plain command"),
        (["--needs", "make a && make b"], "isn't one plain command"),
        (["--needs", "git"], "would stop nothing"),
        (["--path", "a,b"], "isn't one glob"),
        (["--path", "../other"], "../other"),
        (["--in", "src/"], "--in goes with --text"),
        (["--remind"], "--remind goes with"),
        (["--path", "a", "--text", "b"], "--path, --text"),
        (["--off", "--path", "a"], "no such guard"),
    ],
)
def test_a_guard_that_could_not_work_is_refused(project, rule, flags, cause):
    ran = project.run("guard", rule, *flags)
    assert ran.status and cause in ran.err
    assert patterns(project) == []
