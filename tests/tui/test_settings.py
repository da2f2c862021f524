import pytest

from ustht_tui.commands.actions import ACTIONS, BY_ID, PANES, THOUGHTS
from ustht_tui.commands.parser import find_command
from ustht_tui.config.themes import theme_files
from ustht_tui.tui.flows.routes import flow_for


@pytest.fixture
def config(home):
    (home / ".config/ustht/themes").mkdir(parents=True)
    return home / ".config/ustht/config.toml"


async def test_choosing_a_theme_and_a_language_saves_them_and_keeps_comments(project, config):
    config.write_text('# mine\ntheme = "dark"  # for now\n\n[keys]\napprove = "z"\n')
    async with project.open() as app:
        await app.press("P", *"theme", "enter", *"light", "enter", "P", *"language", "enter", *"zh", "enter")
        await app.sees("收件箱")
        assert not app.app.current_theme.dark
    assert config.read_text().startswith('# mine\ntheme = "light"  # for now\nlanguage = "zh"\n')


async def test_a_users_key_replaces_the_default_everywhere(project, config):
    config.write_text('[keys]\napprove = "x"\nignore = ["ctrl+g"]\n')
    project.capture("09:00", "Keep", "rules")
    async with project.open() as app:
        assert "x approve" in app.screen
        await app.press("a", "x")
    assert project.filed() == ["Keep"]


async def test_a_typo_is_named_and_the_app_still_opens(project, config):
    config.write_text('theme = "ligth"\n')
    async with project.open() as app:
        await app.sees("config.toml: warning: theme can't be ligth. Did you mean light?")


async def test_a_users_theme_reloads_live(project, config):
    config.write_text('theme = "mine"\n')
    theme = config.parent / "themes/mine.toml"
    theme.write_text('[colors]\nbackground = "#101010"\n')
    async with project.open() as app:
        theme.write_text('[colors]\nbackground = "#202040"\n')
        await app.until(lambda: app.app.screen.styles.background.hex == "#202040")


def colours(app, text):
    strips = app.app.screen._compositor.render_strips()
    return [part.style.color.name for strip in strips for part in strip if text in part.text]


async def test_rows_and_detail_follow_a_change_of_colour(project, config):
    config.write_text('theme = "mine"\n')
    theme = config.parent / "themes/mine.toml"
    theme.write_text('[colors]\naccent = "#ff0000"\n')
    project.capture("09:00", "One", "my-topic")
    async with project.open() as app:
        assert colours(app, "my-topic") == ["#ff0000"] * 2
        theme.write_text('[colors]\naccent = "#00ff00"\n')
        await app.until(lambda: colours(app, "my-topic") == ["#00ff00"] * 2)


@pytest.mark.parametrize("name", ["dark", "light", "high-contrast", "terminal"])
async def test_every_theme_opens(project, config, name):
    assert name in theme_files()
    config.write_text(f'theme = "{name}"\n')
    project.capture("09:00", "Visible")
    async with project.open() as app:
        await app.press("e")
        assert "Visible" in app.screen
        assert app.app.config_problems == []


async def test_wide_characters_and_emoji_never_break_a_column(project):
    from rich.cells import cell_len

    for minute, text in enumerate(["plain", "宽" * 60, "a" + "宽" * 60, "🎉 👩‍💻 é " * 20]):
        project.capture(f"09:0{minute}", text, "rules")
    async with project.open(size=(80, 24)) as app:
        rows = [line for line in app.screen.splitlines() if "rules" in line and line.startswith("┃")]
        assert len({cell_len(row[: row.rindex("rules")]) for row in rows}) == 1
        assert [cell_len(row) for row in rows] == [80] * 4


def test_every_action_that_is_not_movement_has_a_flow_in_each_of_its_panes():
    from ustht_tui.commands.actions import MOVEMENT

    pairs = [(action.id, scope) for action in ACTIONS if action not in MOVEMENT for scope in action.scopes]
    for action_id, scope in pairs:
        if command := BY_ID[action_id].command:
            words = [*([] if scope in THOUGHTS else [scope]), *command.split()]
            assert find_command(words)[0].writes and flow_for(action_id, scope).args == (command,)
        elif action_id in [pane.name for pane in PANES]:
            assert flow_for(action_id, scope).args == (action_id,)
        else:
            assert flow_for(action_id, scope).__name__ == f"do_{action_id}"
