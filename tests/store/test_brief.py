import pytest

from ustht_tui.store.brief_block import END, START


@pytest.fixture
def agents(project):
    project.file("rules", "Never push to main")
    return project.path / "AGENTS.md"


def texts(answer):
    return [item["text"] for item in answer["items"]]


def test_only_what_is_in_force_is_told_rules_first(project):
    project.file("backlog", "Add CSV export", "Add login <!-- done 2026-06-02 -->")
    project.file("dev-stack", "Use pnpm", "~~Use npm~~ <!-- superseded 2026-06-02 by 12345678 -->")
    project.file("rules", "Never push to main", "~~Use tabs~~ <!-- deprecated 2026-06-02 -->")
    project.file("old", "Support IE")
    project.ok("deprecate", "--dim", "old")
    project.capture("10:00", "Not reviewed yet")
    ran = project.run("brief")
    bullets = [line for line in ran.out.splitlines() if line.startswith("- ")]
    assert bullets == ["- Never push to main", "- Use pnpm", "- Add CSV export"]
    assert f"about {project.ok('brief')['tokens']} tokens" in ran.err


@pytest.mark.parametrize("budget", [1, 30, 60, 120, 200])
def test_a_budget_is_kept_and_accounts_for_everything(project, budget):
    rules = [f"Rule number {n} holds" for n in range(10)]
    project.file("rules", *rules)
    project.file("plans", *(f"备注 {n}" for n in range(40)))
    answer = project.ok("brief", "--budget", budget)
    assert answer["tokens"] <= budget
    assert len(answer["items"]) + len(answer["left_out"]) == 50
    assert "plans" in answer["notices"][0]["message"]
    assert texts(answer)[:10] == rules[10 - min(10, len(answer["items"])) :]


def test_one_huge_rule_does_not_keep_the_rest_out(project):
    project.file("rules", "word " * 500)
    project.file("plans", "Ship in May")
    assert texts(project.ok("brief", "--budget", 50)) == ["Ship in May"]


@pytest.mark.parametrize("budget", ["0", "-5", "many"])
def test_a_budget_is_a_positive_number(project, budget):
    assert project.run("brief", "--budget", budget).status == 2


def test_secrets_are_held_back(project, agents):
    project.file("general", "the key is sk-" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6")
    answer = project.ok("brief", "--write", "AGENTS.md")
    assert answer["notices"][0]["code"] == "upkeep.brief_held"
    assert "sk-" not in agents.read_text() + str(answer)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_writing_changes_only_the_block(project, agents, encoding):
    before, after = f"# 我的\r\n\r\n{START}\r\n", f"{END}\r\ntail  "
    agents.write_bytes(f"{before}stale\r\n{after}".encode(encoding))
    project.ok("brief", "--write", "AGENTS.md")
    text = agents.read_bytes().decode(encoding)
    assert text.startswith(before) and text.endswith(after)
    assert "- Never push to main\r\n" in text and "stale" not in text
    assert not project.ok("brief", "--write", "AGENTS.md")["changed"]


def test_a_symlink_stays_one_and_the_write_can_be_undone(project, agents):
    agents.write_text("# Mine")
    (project.path / "CLAUDE.md").symlink_to("AGENTS.md")
    project.ok("brief", "--write", "CLAUDE.md")
    assert (project.path / "CLAUDE.md").is_symlink()
    assert agents.read_text().startswith(f"# Mine\n\n{START}\n")
    project.ok("undo")
    assert agents.read_text() == "# Mine"


def test_neither_an_entry_nor_an_example_passes_for_a_mark(project, agents):
    example = f"```\n{START}\n{END}\n```\n"
    agents.write_text(example)
    project.file("general", f"The block ends with\n  {END}")
    project.ok("brief", "--write", "AGENTS.md")
    assert not project.ok("brief", "--write", "AGENTS.md")["changed"]
    assert agents.read_text().startswith(example)


@pytest.mark.parametrize("text", [f"{START}\nmine\n", f"{END}\n{START}\n", f"{START}\n{END}\n" * 2])
def test_broken_marks_are_refused(project, agents, text):
    agents.write_text(text)
    assert project.json("brief", "--write", "AGENTS.md")["error"]["code"] == "upkeep.broken_block"
    assert agents.read_text() == text


def test_the_store_and_a_link_out_of_the_project_are_refused(project, agents):
    agents.symlink_to(project.path.parent / "elsewhere.md")
    assert project.json("brief", "--write", "AGENTS.md")["error"]["code"] == "upkeep.link_leaves_project"
    assert project.json("brief", "--write", ".ustht/raw/a.md")["error"]["code"] == "upkeep.inside_store"


def test_reading_needs_no_right_to_write(project, agents):
    project.ok("skill", "off")
    assert texts(project.ok("--readonly", "brief")) == ["Never push to main"]
    assert project.run("--readonly", "brief", "--write", "AGENTS.md").status == 1
    assert "+- Never push to main" in project.ok("brief", "--write", "AGENTS.md", "--dry")["diff"]
    assert not agents.exists()


FREEHAND = """# Ideas

## Never do

### 2026-05-01

- use eval

## 2026-05-02

- keep it small

Turned down:
- a mobile app

## Rejected ideas

### Storage

- use MongoDB
"""


def test_entries_keep_the_headings_that_give_them_their_meaning(project):
    (project.store / "mdbase/details/ideas.md").write_text(FREEHAND)
    answer = project.ok("brief")
    assert list(filter(None, answer["text"].splitlines()))[1:] == [
        "### ideas", "- keep it small",
        "#### Rejected ideas › Storage", "- use MongoDB",
        "#### Never do", "- use eval",
        "#### Turned down", "- a mobile app",
    ]  # fmt: skip
    assert not answer.get("notices")


@pytest.mark.parametrize("budget", range(10, 60, 7))
def test_a_budget_never_parts_an_entry_from_its_heading(project, budget):
    (project.store / "mdbase/details/ideas.md").write_text(FREEHAND)
    answer = project.ok("brief", "--budget", budget)
    assert answer["tokens"] <= budget
    assert ("use eval" in answer["text"]) == ("Never do" in answer["text"])


@pytest.mark.parametrize("loose", ["We deploy by hand.", "| Port | 3000 |", "```\nmake\n```"])
def test_what_is_no_entry_is_said_to_be_left_out(project, loose):
    (project.store / "mdbase/details/ops.md").write_text(f"# Ops\n\n> How we run it.\n\n{loose}\n")
    (notice,) = project.ok("brief")["notices"]
    assert notice["code"] == "upkeep.brief_loose_text" and "details/ops.md:5" in notice["message"]


def test_a_deprecated_dimension_with_entries_is_said_to_be_left_out(project):
    project.file("old", "Support IE")
    project.ok("deprecate", "--dim", "old")
    (notice,) = project.ok("brief")["notices"]
    assert notice["code"] == "upkeep.brief_deprecated" and "old 1" in notice["message"]
