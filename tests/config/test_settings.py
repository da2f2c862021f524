import subprocess

import pytest

from ustht_tui.commands.actions import ACTIONS, EVERYWHERE, Keymap
from ustht_tui.config.themes import load_theme, theme_files


@pytest.fixture
def config(home):
    (home / ".config/ustht").mkdir(parents=True)
    return home / ".config/ustht/config.toml"


def in_force(project):
    return {item["key"]: (item["value"], item["origin"]) for item in project.ok("config")["items"]}


def test_config_shows_each_value_and_where_it_came_from(project, config):
    config.write_text('theme = "light"\nlanguage = "en"\n')
    own = project.write("config.toml", 'theme = "terminal"\n[library]\ncards = "ai"\n')
    settings = in_force(project)
    assert settings["theme"] == ("terminal", str(own))
    assert settings["language"] == ("en", str(config))
    assert settings["library.cards"] == (str(project.path / "ai"), str(own))
    assert settings["verify.timeout"] == (60, "default")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_saved_on_windows_reads_the_same(project, config, encoding):
    config.write_bytes('# 配置\r\ntheme = "Light"'.encode(encoding))
    assert in_force(project)["theme"][0] == "light"


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ('them = "dark"', "no setting them. Did you mean theme?"),
        ('theme = "drak"', "Did you mean dark?"),
        ('language = "zh-CN"', "Did you mean zh?"),
        ('[keys]\naprove = "z"', "Did you mean keys.approve?"),
        ('[keys]\napprove = "entr"', "Did you mean enter?"),
        ("[verify]\ntimeout = 'soon'", "verify.timeout must be a number"),
        ("theme = dark", "line 1"),
    ],
)
def test_a_typo_names_the_file_the_key_and_the_nearest_value(project, config, text, hint):
    config.write_text(text + "\n")
    (problem,) = project.ok("config")["problems"]
    assert problem["path"] == str(config)
    assert hint in problem["message"]
    assert [item["code"] for item in project.ok("doctor")["items"]] == [problem["code"]]


@pytest.mark.parametrize(
    "text",
    [
        '[publish]\ngates = ["make"]',
        '[library]\ncards = "../x"',
        '[library]\nmemory = ["~"]',
        'library.drafts = "out"',
    ],
)
def test_a_projects_file_sets_no_command_and_points_nowhere_outside(project, tmp_path, text):
    (project.path / "out").symlink_to(tmp_path)
    project.write("config.toml", text)
    assert {origin for _, origin in in_force(project).values()} == {"default"}
    assert len(project.ok("config")["problems"]) == 1


def luminance(color):
    channels = (int(color[start : start + 2], 16) / 255 for start in (1, 3, 5))
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize(("name", "least"), [("dark", 4.5), ("light", 4.5), ("high-contrast", 7)])
def test_all_text_has_enough_contrast(name, least):
    colors = load_theme(theme_files()[name]).colors
    for ink in ("text", "muted", "accent", "good", "warning", "error"):
        for paper in ("background", "selection"):
            darker, lighter = sorted((luminance(colors[ink]), luminance(colors[paper])))
            assert (lighter + 0.05) / (darker + 0.05) >= least, (ink, paper)


def test_a_users_theme_takes_what_it_lacks_or_gets_wrong_from_ours(tmp_path):
    (tmp_path / "mine.toml").write_text('dark = false\n[colors]\naccent = "#F0A"\ngood = "gren"\n')
    theme, light = load_theme(tmp_path / "mine.toml"), load_theme(theme_files()["light"])
    assert theme.colors == {**light.colors, "accent": "#ff00aa"}
    assert "Did you mean green?" in str(theme.problems[0].message)


def test_no_key_means_two_things_in_one_pane_and_none_needs_ctrl():
    for scope in EVERYWHERE:
        keys = [key for action in ACTIONS if scope in action.scopes for key in action.keys]
        assert len(keys) == len(set(keys)), scope
    assert not [action.id for action in ACTIONS if Keymap().label(action.id).startswith("Ctrl")]


def test_shell_completion_knows_the_commands_and_their_flags(project):
    script = project.run("completion", "bash").out
    ask = 'COMP_WORDS=(ustht {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _shtab_ustht; echo "${{COMPREPLY[@]}}"'
    for typed, completed in (("sor", "sortin"), ("cards cons", "consult"), ("brief --bu", "--budget")):
        shell = subprocess.run(
            ["bash"], input=f"{script}\n{ask.format(typed)}", capture_output=True, text=True
        )
        assert shell.stdout.split() == [completed]
