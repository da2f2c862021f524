import shlex
import sys
from pathlib import Path

import pytest

from tests.project import DAY
from ustht_tui.tui.editor import editor_command


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Makes $EDITOR a script that has the file as `path`."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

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


async def test_a_failing_editor_changes_nothing_and_its_text_is_kept(project, editor, tmp_path):
    project.capture("09:00", "Buttons are blue")
    editor(f"{REWORD}\nsys.exit(3)")
    async with project.open() as app:
        await app.press("E")
        assert "exit status 3" in app.screen
    assert project.inbox() == ["Buttons are blue"]
    assert "green" in next(tmp_path.glob("ustht-*/*.md")).read_text()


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
