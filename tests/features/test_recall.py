import os
import sqlite3
import subprocess
import sys
import time

import pytest

from ustht_tui.features.recall.index import Index, index_path
from ustht_tui.features.recall.queries import in_force, neighbours, recall, version

RULES = (
    "Never edit generated migrations by hand",
    "The retryPolicy lives in one module",
    "Café menus are cached for an hour",
    "Backport fixes to the last two releases",
    "订单列表接口必须分页",
    "Go on with the next task only when the tests pass",
)


@pytest.fixture
def project(project):
    project.file("rules", *RULES)
    return project


def recalled(project, *words):
    return [item["text"] for item in project.ok("recall", *words)["items"]]


@pytest.mark.parametrize(
    ("task", "wanted"),
    [
        ("add a migration for the new column", 0),
        ("where is retry_policy set?", 1),
        ("the cafe is slow", 2),
        ("backporting this", 3),
        ("给订单加个筛选", 4),
        ('migrations" OR NEAR(a b) AND -x* ^y: {z}\udcff', 0),
    ],
)
def test_a_task_finds_its_rule_first(project, task, wanted):
    assert recalled(project, task)[0] == RULES[wanted]


def test_a_hit_says_where_it_is(project):
    [hit] = project.ok("recall", "migrations")["items"]
    assert (hit["source"], hit["id"]) == ("mdbase", project.id_of(RULES[0]))
    assert hit["score"] > 0
    assert project.read(hit["path"]).split("\n")[hit["line"] - 1] == f"- {RULES[0]}"


def test_only_what_is_in_force_and_safe_is_recalled(project):
    project.capture("10:00", "Migrations run at night")
    project.file("general", "Migrations use password Tr0ub4dorHorse9", "Migrations\U000e0041 are fun")
    project.file("plans", "Migrations move to Alembic")
    project.ok("deprecate", project.id_of(RULES[0]))
    project.ok("deprecate", "--dim", "plans")
    assert recalled(project, "migrations") == []
    assert [row.text for row in in_force(Index.of(project.session()))] == list(RULES[1:])


def test_the_limit_and_the_budget_hold(project):
    task = "migrations retry cafe backport"
    assert len(recalled(project, task)) == 4
    assert recalled(project, task, "--limit", 2) == recalled(project, task)[:2]
    assert len(recalled(project, task, "--budget", 50)) == 1


@pytest.mark.parametrize("prompt", ["ok, go on", "继续", "thanks, that's great", "?!"])
def test_idle_talk_bears_on_nothing(project, prompt):
    assert recall(project.session(), prompt, limit=5, strict=True) == []


def test_the_only_entry_of_a_store_is_a_neighbour(bare):
    bare.ok("init")
    bare.file("rules", RULES[0])
    assert [hit.text for hit in neighbours(bare.session(), "Migrations may be edited")] == [RULES[0]]


def test_an_edit_of_the_same_size_a_moment_later_is_seen(project):
    path, session = project.store / "mdbase/details/rules.md", project.session()
    time.sleep(0.05)
    before, status = version(Index.of(session)), path.stat()
    project.capture("10:00", "Something pending")
    assert version(Index.of(session)) == before
    path.write_text(path.read_text().replace("Backport", "Schedule"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert recalled(project, "schedule") == ["Schedule fixes to the last two releases"]
    project.count_as_reviewed()
    assert recalled(project, "backport") == []
    assert version(Index.of(session)) != before


def test_repeats_are_numbered_as_in_mdbase(project):
    project.file("general", RULES[0])
    shown = project.ok("mdbase", "show", "--all")["items"]
    assert {(row.id, row.dimension) for row in in_force(Index.of(project.session()))} == {
        (item["id"], item["dimension"]) for item in shown
    }


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 999, lambda data: data[:5000], lambda data: b""])
def test_a_damaged_index_is_rebuilt(project, damage):
    recalled(project, "cafe")
    path = index_path(project.session())
    path.write_bytes(damage(path.read_bytes()))
    assert recalled(project, "cafe") == [RULES[2]]
    assert b"menus" in path.read_bytes()


def test_a_locked_index_still_answers(project):
    recalled(project, "cafe")
    holder = sqlite3.connect(index_path(project.session()), isolation_level=None)
    holder.execute("BEGIN EXCLUSIVE")
    project.file("general", "Invoices are numbered")
    assert recalled(project, "invoice") == ["Invoices are numbered"]
    holder.close()


def test_read_only_writes_no_index(project):
    assert [item["text"] for item in project.ok("--readonly", "recall", "cafe")["items"]] == [RULES[2]]
    assert not index_path(project.session()).exists()


def test_purge_leaves_no_word_in_the_index(project, home):
    recalled(project, "cafe")
    project.ok("purge", project.id_of(RULES[2]), "--yes")
    assert not [path for path in home.rglob("*") if path.is_file() and b"menu" in path.read_bytes()]


def test_the_library_is_followed_too(project):
    assert recalled(project, "staging") == []
    time.sleep(0.05)
    assert recalled(project, "staging") == []
    project.ok("memory", "new", "deploys", "--type", "project", "--description", "Staging deploys at noon")
    rule = project.path / ".claude/rules/ops/night.md"
    rule.parent.mkdir(parents=True)
    rule.write_text("# Night\n\nBe quiet.\n\nNobody touches staging after ten.\n")
    hits = {item["source"]: item["text"] for item in project.ok("recall", "staging")["items"]}
    assert hits["memory"] == "deploys: Staging deploys at noon"
    assert hits["rules"].endswith("Nobody touches staging after ten.")
    assert len(recalled(project, "staging", "--source", "rules")) == 1


def test_a_hit_in_the_library_names_the_line_that_it_quotes(project):
    rule = project.path / ".claude/rules/night.md"
    rule.parent.mkdir(parents=True)
    rule.write_text("# Night\n\nBe quiet.\n\nNobody touches staging after ten.\n")
    assert [hit["line"] for hit in project.ok("recall", "staging")["items"]] == [5]


def test_copies_take_one_place(project, home):
    cards = {
        project.path / "ai/cards/port.md": "Free a stuck port",
        home / ".local/share/ustht/cards/port.md": "Free a stuck port at last",
        home / ".local/share/ustht/cards/port-copy.md": "Free a stuck port",
        home / ".local/share/ustht/cards/ship.md": "A ship that is stuck in a harbour, far from any open sea",
    }
    for path, description in cards.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"---\nname: {path.stem}\ndescription: {description}\n---\n\nText\n")
    assert len(project.ok("cards", "list")["items"]) == 4
    first, second = recalled(project, "stuck port", "--limit", 2)
    assert "stuck port" in first and "harbour" in second


def test_a_copy_that_waits_for_review_hides_no_card_and_is_not_consulted_twice(project, home):
    card = "---\nname: port\ndescription: Free a stuck port\n---\n\nText\n"
    own = home / ".local/share/ustht/cards/port.md"
    own.parent.mkdir(parents=True)
    own.write_text(card)
    project.ok("changes")
    copy = project.path / "ai/cards/port.md"
    copy.parent.mkdir(parents=True)
    copy.write_text(card)
    assert [item["path"] for item in project.ok("recall", "stuck port")["items"]] == [str(own)]
    assert len(project.ok("cards", "consult", "stuck port")["items"]) == 1


def test_a_warm_index_imports_no_parser(project):
    time.sleep(0.05)
    recalled(project, "cafe")
    script = (
        "import sys; from ustht_tui.cli.main import run; run(['recall', 'cafe']);"
        "print([m for m in sys.modules if m.endswith(('yaml', 'rapidfuzz', 'numpy', '.gather', '.dimension'))])"
    )
    ran = subprocess.run([sys.executable, "-c", script], cwd=project.path, capture_output=True, text=True)
    assert RULES[2] in ran.stdout
    assert ran.stdout.endswith("[]\n")
