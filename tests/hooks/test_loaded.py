"""A hook leaves an imported rule out only if the agent reads it in a file of its own."""

import pytest

from tests.store.test_importing import put
from ustht_tui.agents.registry import AGENTS
from ustht_tui.features.conversations.delivery import plan_start
from ustht_tui.session.session import Session

RULES = """\
# Rules

- Never push to
  **main**.

## Never

- commit build output

## 提交

提交前必须运行以下命令。

```sh
make lint  # quick
# then
make test
```

Before a release you must:

1. bump the version
2. tag it
"""


def deliveries(project, tool, below=""):
    return [fate.delivery for fate in plan_start(Session(project.path / below), AGENTS[tool]).fates]


def share(project, how):
    """Give CLAUDE.md and AGENTS.md the same rules."""
    real, other = ("CLAUDE.md", "AGENTS.md") if how == "link back" else ("AGENTS.md", "CLAUDE.md")
    put(project, real, RULES)
    if how.startswith("link"):
        (project.path / other).symlink_to(real)
    else:
        put(project, other, RULES if how == "copy" else "@AGENTS.md\n")


@pytest.mark.parametrize("how", ["link", "link back", "import", "copy"])
def test_rules_in_two_files_are_imported_once_and_told_only_where_neither_is_loaded(project, how):
    share(project, how)
    assert project.ok("import", "CLAUDE.md", "AGENTS.md")["imported"] == 4
    assert deliveries(project, "claude") == deliveries(project, "codex") == ["file"] * 4
    assert deliveries(project, "gemini") == ["start"] * 4


@pytest.mark.parametrize(
    "now",
    [
        "<!--\n- Use yarn for installs.\n-->\n",
        "- ~~Use yarn for installs.~~\n",
        "- Never Use yarn for installs.\n",
        "- Use yarn for installs in CI only.\n",
        "x\n" * 17_000 + "- Use yarn for installs.\n",
    ],
    ids=["comment", "struck", "negated", "limited", "past the cut"],
)
def test_a_rule_that_the_file_does_not_deliver_is_told(project, now):
    put(project, "AGENTS.md", "- Use yarn for installs.\n")
    project.ok("import", "AGENTS.md")
    put(project, "AGENTS.md", now)
    assert deliveries(project, "codex") == ["start"]


def test_a_scoped_rule_comes_from_its_file_only_where_that_is_loaded(project):
    (project.path / ".git").mkdir()
    put(project, ".claude/rules/api.md", "---\npaths: api/**\n---\n- Never return nulls.\n")
    put(project, "web/CLAUDE.md", "- Never use inline styles.\n")
    project.ok("import", ".claude/rules", "web", "--dim", "rules")
    assert deliveries(project, "claude") == ["start", "start"]
    assert deliveries(project, "claude", "web") == ["start", "file"]


def test_a_retired_rule_is_taken_back_under_any_name_of_its_file(project):
    share(project, "link")
    project.ok("import", "AGENTS.md")
    project.ok("deprecate", project.id_of("Never push to **main**."))
    session = project.session()
    session.read_store()
    assert list(plan_start(session, AGENTS["claude"]).stale) == ["Never push to **main**."]
