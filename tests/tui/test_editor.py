import shlex
import sys
from pathlib import Path

import pytest

from tests.project import DAY, USTHT
from tests.terminal import Terminal
from ustht_tui.tui.editor import editor_command


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Makes $EDITOR a script that has the file as `path`."""

    def install(code):
        script = tmp_path / "editor.py"
        script.write_text(f"import sys, pathlib\npath = pathlib.Path(sys.argv[-1])\n{code}\n")
        monkeypatch.setenv("EDITOR", shlex.join([sys.executable, str(script)]))

    return install


REWORD = "path.write_text(path.read_text().replace('blue', 'green'))"


async def test_a_rewording_keeps_what_the_agent_wrote_meanwhile_and_can_be_undone(project, editor):
    project.capture("09:00", "Buttons are blue", "ui/details")
    editor(f"{REWORD}\nopen({str(project.store / f'raw/{DAY}.md')!r}, 'a').write('- [09:05] Meanwhile\\n')")
    async with project.open() as app:
        await app.press("E")
        assert project.inbox() == ["Buttons are green", "Meanwhile"]
        await app.press("u")
    assert project.inbox() == ["Buttons are blue", "Meanwhile"]


async def test_wider_edits_keep_line_ends_and_update_the_index(project, editor):
    project.write("mdbase/details/rules.md", f"# Rules\r\n\r\n## {DAY}\r\n\r\n- One\r\n")
    editor("path.write_text(path.read_text() + '- Two\\n')")
    async with project.open() as app:
        await app.press("2", "E")
    assert project.read("mdbase/details/rules.md").endswith("- One\r\n- Two\r\n")
    assert "| rules | 2 |" in project.read("mdbase/README.ai.md")


async def test_a_failing_editor_changes_nothing_and_its_text_is_offered_again(project, editor):
    project.capture("09:00", "Buttons are blue")
    editor(f"{REWORD}\nsys.exit(3)")
    async with project.open() as app:
        await app.press("E")
        assert "exit status 3" in app.screen
    assert project.inbox() == ["Buttons are blue"]
    assert "green" in next(project.session().state.glob("unsaved/*/copy/*.md")).read_text()
    async with project.open() as app:
        await app.sees("+- [09:00] Buttons are green")
        await app.press("enter")
    assert project.inbox() == ["Buttons are green"]
    assert not list(project.session().state.glob("unsaved/*"))


async def test_an_editor_that_deletes_its_copy_changes_nothing(project, editor):
    project.file("rules", "One", "Two")
    before = project.contents()
    editor("path.unlink()")
    async with project.open() as app:
        await app.press("2", "E")
        assert "rules.md stays as it was" in app.screen
    assert project.contents() == before


async def test_a_rewording_follows_a_thought_that_is_sorted_in_meanwhile(project, editor):
    project.capture("09:00", "Buttons are blue", "rules")
    editor(f"{REWORD}\nimport subprocess\nsubprocess.run({[USTHT, '-C', str(project.path), 'sortin']!r})")
    async with project.open() as app:
        await app.press("E")
    assert (project.inbox(), project.filed()) == ([], ["Buttons are green"])


@pytest.mark.parametrize("saved_as", ["path", "path.with_name(path.name + '.save')"])
def test_text_in_an_editor_outlives_its_terminal(project, editor, saved_as):
    project.capture("09:00", "Buttons are blue")
    editor(
        f"{saved_as}.write_text(path.read_text().replace('blue', '绿色'), 'utf-8')\nprint('typing')\ninput()"
    )
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("Buttons are blue")
        terminal.send("E")
        terminal.until("typing")
        terminal.hang_up()
        terminal.process.wait(30)
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("Not saved last time")
        terminal.send("\rq")
        assert terminal.wait() == 0
    assert project.inbox() == ["Buttons are 绿色"]


async def test_a_missing_editor_is_named(project, monkeypatch):
    project.capture("09:00", "Anything")
    monkeypatch.setenv("VISUAL", "no-such-editor")
    async with project.open() as app:
        await app.press("E")
        assert "no-such-editor failed: No such file" in app.screen


@pytest.mark.parametrize(
    ("editor", "words"),
    [
        ("nvim -p", "nvim -p +7 a.md"),
        ("code", "code --wait --goto a.md:7"),
        ("hx", "hx a.md:7"),
        ("ed", "ed a.md"),
    ],
)
def test_each_editor_is_sent_to_the_line_in_its_own_way(editor, words):
    assert editor_command({"EDITOR": editor}, Path("a.md"), 7) == words.split()
