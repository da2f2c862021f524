"""Every name that release 1 (commit 56b9384) offered is still there. offered.py listed them, run in that release."""

import pytest

from tests.stored import offered
from tests.stored.samples import load
from ustht_tui.commands.actions import ACTIONS

RELEASED = load("release-1-names.json")
# A line of `--help` and a status line of the app, which were never in JSON or in a file.
NEVER_EXPOSED = {"memory.arg_into", "app.did_each"}
# Checks that were mostly wrong. The changelog names them.
DELETED_CHECKS = {"skills.destructive", "skills.no_trigger", "skills.rule_is_procedure"}


@pytest.mark.parametrize(
    ("kind", "names", "retired"),
    [
        ("commands", offered.commands, set()),
        ("codes", offered.codes, NEVER_EXPOSED | DELETED_CHECKS),
        ("settings", offered.settings, set()),
        ("keys", lambda: offered.keys(ACTIONS), set()),
    ],
)
def test_no_released_name_is_gone(kind, names, retired):
    assert set(RELEASED[kind]) - set(names()) == retired
