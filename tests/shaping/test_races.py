"""The skill's scripts, which take no lock, write over a thought that was just shaped."""

import pytest

from tests.races.test_settling import LATE, MARKER, RAW, RULES, TABS, overwrite, places
from tests.races.test_settling import one_thought as one_thought
from tests.shaping.test_commands import shapes

CHANGES = [
    ("scope --paths a", [("Use tabs", None, ["a"], None)]),
    ("restate Tabs", [("Tabs", "Use tabs", [], None)]),
    ("split Use tabs", [("Use", None, [], None), ("tabs", None, [], None)]),
]


def shape(project, change):
    command, *words = change.split()
    project.ok(command, project.id_of("Use tabs"), *words)


@pytest.mark.parametrize(("change", "shaped"), CHANGES)
def test_a_stale_capture(project, change, shaped):
    shape(project, change)
    overwrite(project, RAW, TABS + LATE)
    places(project)
    assert shapes(project) == [*shaped, ("Late", None, [], None)]


@pytest.mark.parametrize(("change", "shaped"), CHANGES)
def test_a_stale_sortin_of_the_line(project, change, shaped):
    shape(project, change)
    project.file("rules", "Use tabs")
    overwrite(project, RAW, MARKER + TABS)
    places(project)
    project.ok("sortin")
    assert shapes(project) == shaped


@pytest.mark.parametrize(("change", "shaped"), CHANGES)
def test_a_stale_write_of_the_dimension(project, change, shaped):
    project.ok("sortin")
    stale = project.read(RULES)
    shape(project, change)
    overwrite(project, RULES, stale + "- Late\n")
    places(project)
    assert sorted(shapes(project)) == [("Late", None, [], None), *shaped]
