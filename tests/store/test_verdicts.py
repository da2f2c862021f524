"""What each verdict writes, in both dialects, and that undo takes it back."""

import datetime
import shutil

import pytest

from tests.project import DAY
from ustht_tui.session.interval import Interval
from ustht_tui.session.session import APP
from ustht_tui.session.store_changes import settle
from ustht_tui.session.undo import undo
from ustht_tui.store.format import stamps
from ustht_tui.store.format.dialect import DIALECTS

STACK = "mdbase/details/dev-stack.md"


@pytest.fixture(params=DIALECTS.values(), ids=DIALECTS)
def dialect(request):
    return request.param


@pytest.fixture
def project(bare, dialect, monkeypatch):
    monkeypatch.setattr(stamps, "now", lambda: datetime.datetime(2026, 6, 9, 12))
    bare.ok("init", "--dialect", dialect.name)
    bare.capture("09:00", "Use MySQL", "dev-stack")
    return bare


def decide(project, verdict, text, *more):
    return project.ok(verdict, project.id_of(text), *more)


def test_approve(project, dialect):
    before = project.id_of("Use MySQL")
    decide(project, "approve", "Use MySQL")
    assert project.read(STACK).endswith(f"\n\n## {DAY}\n\n- Use MySQL\n")
    assert (
        project.read(f"raw/{DAY}-sorted.md")
        == f"<!-- processed -->\n- [09:00] Use MySQL | {dialect.suffix}:dev-stack\n"
    )
    assert f"| dev-stack | {dialect.count_format.format(1)} |" in project.read("mdbase/README.ai.md")
    assert f"{dialect.updated}2026-06-09 12:00" in project.read("mdbase/README.ai.md")
    assert (project.inbox(), project.id_of("Use MySQL")) == ([], before)
    assert not decide(project, "approve", "Use MySQL")["changed"]


def test_ignore_and_restore(project, dialect):
    line = f"- [09:00] Use MySQL | {dialect.suffix}:dev-stack"
    decide(project, "ignore", "Use MySQL")
    assert project.read(f"ignored/{DAY}.md") == f"{line}{dialect.reasons['triage']}\n"
    decide(project, "restore", "Use MySQL")
    assert (project.read(f"raw/{DAY}-u.md"), project.read(f"raw/{DAY}.md")) == (f"{line}\n", "")


def test_ignoring_a_repeat_leaves_the_entry_in_mdbase(project):
    project.file("dev-stack", "Use MySQL")
    project.ok("ignore", "--last")
    settle(project.session())
    assert (project.filed(), project.ignored()) == (["Use MySQL"], ["Use MySQL"])


def test_a_line_that_the_skill_filed_before_it_was_killed_is_not_filed_twice(project):
    project.file("dev-stack", "Use MySQL")
    project.ok("sortin")
    assert (project.filed(), project.inbox()) == (["Use MySQL"], [])


def test_repeats_are_decided_one_by_one(project):
    project.capture("09:00", "Use MySQL", "dev-stack")
    first, second = (item["id"] for item in project.ok("raw")["items"])
    assert second == f"{first}-2"
    project.ok("approve", first)
    settle(project.session())
    assert (project.filed(), project.inbox()) == (["Use MySQL"], ["Use MySQL"])


def test_supersede_then_edit_keeps_the_reference(project):
    project.capture("09:01", "Use Postgres", "dev-stack")
    decide(project, "supersede", "Use MySQL", project.id_of("Use Postgres"))
    new = decide(project, "edit", "Use Postgres", "Use PostgreSQL")["id"]
    assert f"- ~~Use MySQL~~ <!-- superseded 2026-06-09 by {new} -->\n- Use PostgreSQL\n" in project.read(
        STACK
    )
    assert project.ok("doctor")["items"] == []


def test_deprecate_and_restore(project):
    project.ok("sortin")
    before = project.read(STACK)
    decide(project, "deprecate", "Use MySQL")
    assert "- ~~Use MySQL~~ <!-- deprecated 2026-06-09 -->\n" in project.read(STACK)
    decide(project, "restore", "Use MySQL")
    assert project.read(STACK) == before


def test_a_deprecated_dimension_takes_nothing_new(project):
    project.ok("deprecate", "--dim", "dev-stack")
    assert project.run("approve", project.id_of("Use MySQL"), "--dim", "dev-stack").status == 1
    project.ok("sortin")
    assert (project.filed(), project.filed("dev-stack", "deprecated")) == (["Use MySQL"], [])


def test_the_backlog_has_three_states(project, dialect):
    empty = project.read("mdbase/backlog.md")
    decide(project, "approve", "Use MySQL", "--dim", "backlog")
    for state, mark in (
        ("pending", ""),
        ("doing", ""),
        ("done", " <!-- done 2026-06-09 -->"),
        ("pending", ""),
    ):
        decide(project, "backlog", "Use MySQL", state)
        heading = f"## {dialect.backlog[state]}\n"
        assert project.read("mdbase/backlog.md") == empty.replace(
            heading, f"{heading}\n### {DAY}\n\n- Use MySQL{mark}\n"
        )


def test_entries_of_several_dates_reach_the_backlog_together(project):
    decide(project, "approve", "Use MySQL", "--dim", "backlog")
    project.capture("09:00", "Earlier", "backlog", day="2026-05-01")
    project.capture("09:01", "Same day", "backlog")
    project.ok("sortin")
    assert {item["text"]: item["date"] for item in project.items()} == {
        "Use MySQL": DAY,
        "Same day": DAY,
        "Earlier": "2026-05-01",
    }


def test_the_index_keeps_what_its_authors_wrote(project, dialect):
    rows = "| [details/dev-stack.md](details/dev-stack.md) | Stack | what we build on |\n"
    rows += "| [ADRs](../../adr.md) | - | - |\n"
    project.write(
        "mdbase/README.ai.md",
        f"Intro\n\n{dialect.index_heading}\n\n| a | b | c |\n|-|-|-|\n{rows}\n## More\n",
    )
    project.ok("sortin")
    index = project.read("mdbase/README.ai.md")
    assert index.startswith("Intro\n") and index.endswith("\n## More\n") and "(../../adr.md)" in index
    assert ("what we build on (1)" if dialect.name == "en" else "what we build on（1 条）") in index


def test_sortin_holds_a_secret_back_and_leaves_its_file_unmarked(project):
    secret = "staging key is sk-" + "a1B2c3D4e5" * 4
    project.capture("09:01", secret)
    assert project.ok("sortin")["held"] == [project.id_of(secret)]
    assert (project.filed(), project.inbox()) == (["Use MySQL"], [secret])


def test_with_the_skill_off_only_the_switch_and_ignoring_a_text_write(project):
    project.ok("skill", "off")
    assert project.json("sortin")["error"]["code"] == "session.skill_off"
    project.ok("ignore", "--text", "Not this")
    project.ok("skill", "on")
    assert (project.inbox(), project.ignored()) == (["Use MySQL"], ["Not this"])


def test_undo_gives_mdbase_back_without_an_empty_folder(project):
    before, folders = project.contents("mdbase"), set(project.store.glob("mdbase/**/"))
    decide(project, "approve", "Use MySQL", "--dim", "team/hiring/remote")
    project.ok("undo")
    assert (project.contents("mdbase"), set(project.store.glob("mdbase/**/"))) == (before, folders)
    assert project.inbox() == ["Use MySQL"]
    project.ok("redo")
    assert (project.filed("team/hiring/remote"), project.inbox()) == (["Use MySQL"], [])


def test_undo_keeps_what_an_agent_added_under_the_same_heading(project):
    project.ok("sortin")
    project.write(STACK, project.read(STACK) + "- Use Redis\n")
    project.ok("undo")
    assert project.read(STACK).endswith(f"## {DAY}\n\n- Use Redis\n")
    assert project.inbox() == ["Use MySQL"]


def test_undo_refuses_where_the_line_was_reworded_and_can_skip(project):
    project.ok("sortin")
    project.write(STACK, project.read(STACK).replace("Use MySQL", "Use MySQL 9"))
    assert project.json("undo")["error"]["code"] == "files.line_changed"
    project.ok("undo", "--skip")
    assert (project.filed(), project.inbox(), project.ok("undo")["changed"]) == (["Use MySQL 9"], [], False)


def test_the_apps_undo_passes_over_what_an_agent_added(project):
    project.ok("sortin")
    project.ok("add", "From an agent")
    session = project.session()
    session.caller = APP
    undo(session)
    assert project.inbox() == ["Use MySQL", "From an agent"]


def test_an_interval_ignores_only_what_arrives_in_it(project):
    session = project.session()
    session.interval = Interval(session.read_store())
    project.capture("12:00", "Just thinking aloud")
    settle(session)
    assert (project.inbox(), project.ignored()) == (["Use MySQL"], ["Just thinking aloud"])


def test_dry_and_readonly_write_nothing(project):
    shutil.rmtree(project.store / ".tui")
    before = project.contents()
    assert "+- Use MySQL" in project.ok("sortin", "--dry")["diff"]
    assert project.json("--readonly", "sortin")["error"]["code"] == "session.readonly"
    assert project.contents() == before and not (project.store / ".tui").exists()


def test_a_reference_can_name_its_store(project):
    id = project.ok("add", "Use tabs")["id"]
    assert project.json("approve", f"elsewhere:{id}")["error"]["code"] == "thoughts.no_such_id"
    project.ok("approve", f"project:{id}")
    assert project.filed() == ["Use tabs"]
