import subprocess

import pytest

from tests.git.clones import start
from tests.project import DAY
from ustht_tui.features.purge.purge import purge
from ustht_tui.store.races import unsettled
from ustht_tui.tui.unsaved import Unsaved

KEY = "sk-" + "a1B2c3D4e5" * 4
TEXT = f'预发环境的 "key" is {KEY}'


@pytest.fixture(autouse=True)
def leaked(project, monkeypatch):
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 10**8)
    project.capture("09:00", TEXT, "rules")
    project.capture("09:01", "Use tabs", "rules")


def holders(text, *folders):
    paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path.name for path in paths if text.encode() in path.read_bytes()]


def notices(answer):
    return [notice["code"] for notice in answer["notices"]]


def test_purge_asks_first_and_can_be_previewed(project):
    before = project.contents()
    assert project.json("purge", project.id_of(TEXT))["error"]["code"] == "health.needs_yes"
    assert project.ok("purge", project.id_of(TEXT), "--dry")["copies"] == 1
    assert project.contents() == before


def test_every_copy_goes_and_nothing_else(project, home):
    project.ok("approve", project.id_of(TEXT), project.id_of("Use tabs"), "--yes")
    project.ok("mdbase", "export")
    project.ok("add", TEXT)
    project.ok("ignore", "--text", TEXT)
    project.write("raw/2026-05-01.md", f"<!-- processed -->\n- [08:00] {TEXT}\n")
    answer = project.ok("purge", project.id_of(TEXT), "--yes")
    assert (answer["copies"], answer["remaining"], answer["in_git"]) == (6, [], False)
    assert holders(KEY, project.path, home) == [] and KEY not in str(answer)
    assert [item["text"] for item in project.items()] == ["Use tabs"]
    assert "- Use tabs\n" in project.read("export/details/rules.md")
    assert not project.ok("undo")["changed"]
    assert [item["code"] for item in project.ok("log")["items"]] == ["health.purged"]
    assert project.ok("doctor")["items"] == []


def test_earlier_wordings_go_too(project, home):
    project.ok("approve", project.id_of(TEXT), "--yes")
    project.ok("mdbase", "export")
    project.ok("edit", project.id_of(TEXT), "The key is in the vault")
    project.ok("edit", project.id_of("The key is in the vault"), "Ask for the key")
    project.ok("purge", project.id_of("Ask for the key"), "--yes")
    assert holders(KEY, project.path, home) == holders("vault", project.path, home) == []


def test_a_brief_is_named_and_its_record_dropped(project, home):
    project.ok("approve", project.id_of("Use tabs"))
    project.ok("brief", "--write", "AGENTS.md")
    answer = project.ok("purge", project.id_of("Use tabs"), "--yes")
    assert answer["remaining"] == [str(project.path / "AGENTS.md")] and "health.still_in" in notices(answer)
    assert holders("Use tabs", project.path, home) == ["AGENTS.md"]


def test_another_thought_with_the_same_secret_is_named_but_kept(project):
    project.file("plans", f"Rotate {KEY} in June")
    answer = project.ok("purge", project.id_of(TEXT), "--yes")
    assert answer["remaining"] == [str(project.store / "mdbase/details/plans.md")]


@pytest.mark.parametrize("committed", [False, True])
def test_it_warns_when_git_has_the_text(project, committed):
    commit = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Notes"]
    for words in (["init", "-q"], ["add", "--force", ".ustht/raw", ".ustht/mdbase"], *([commit] * committed)):
        subprocess.run(["git", *words], cwd=project.path, check=True)
    assert "health.in_git" in notices(project.ok("purge", project.id_of(TEXT), "--yes"))
    project.ok("add", "Never committed")
    assert not project.ok("purge", project.id_of("Never committed"), "--yes")["in_git"]


def test_a_copy_in_a_stash_is_named(tmp_path):
    clone = start(tmp_path / "egret", "all")
    clone.capture("09:00", "Use tabs")
    clone.commit()
    clone.capture("09:05", TEXT)
    clone.git("stash")
    clone.git("stash", "apply")
    assert "health.in_git" in notices(clone.ok("purge", clone.id_of(TEXT), "--yes"))


def test_a_stale_write_does_not_bring_it_back(project, monkeypatch):
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 10**9)
    session, stale = project.session(), project.read(f"raw/{DAY}.md") + "- [09:02] Late\n"
    session.progress = lambda *_: project.write(f"raw/{DAY}.md", stale)
    purge(session, session.read_store().pending()[:1])
    assert (project.inbox(), holders(KEY, project.path)) == (["Use tabs", "Late"], [])


def test_unsaved_text_that_holds_it_is_named_and_kept(project):
    project.capture("09:00", "A private remark")
    typed = Unsaved.begin(project.session().state)
    typed.note(title="Edit", form="thought", values={"text": "A private remark, and more"})
    typed.leave()
    remaining = project.ok("purge", project.id_of("A private remark"), "--yes")["remaining"]
    assert remaining == [str(typed.folder / "about.json")] and (typed.folder / "about.json").exists()
