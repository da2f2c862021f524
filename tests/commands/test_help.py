"""The first screen of help, and the way from it to the rest."""

import re

import pytest
from rich.cells import cell_len

from ustht_tui.commands.table import all_words


@pytest.mark.parametrize("language", ["en_US.UTF-8", "zh_CN.UTF-8"])
def test_the_first_help_fits_one_screen_and_points_to_the_rest(bare, monkeypatch, language):
    monkeypatch.setenv("LANG", language)
    text = bare.run("--help").out
    assert len(text.splitlines()) <= 40
    assert max(map(cell_len, text.splitlines())) <= 80
    assert "`ustht help`" in text
    assert not re.search("mdbase|sortin|resort|dimension", text)


def test_each_everyday_command_exists(bare):
    listed = re.findall(r"^  (\w+)", bare.run("--help").out, re.MULTILINE)
    assert set(listed) - set(all_words()) == {"ustht", "demo"}


def test_help_lists_every_command(bare):
    listed = re.findall(r"^  (\w+)", bare.run("help").out, re.MULTILINE)
    assert set(listed) == {*all_words(), "demo", "completion"}


@pytest.mark.parametrize("words", ["why", "cards", "cards list", "demo"])
def test_help_explains_one_command(bare, words):
    ran = bare.run("help", *words.split())
    assert ran.status == 0
    assert ran.out == bare.run(*words.split(), "--help").out


def test_help_about_no_command_names_the_nearest(bare):
    ran = bare.run("help", "aprove")
    assert ran.status == 2
    assert "“approve”" in ran.err
