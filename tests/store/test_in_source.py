"""What ends or rewords an imported rule can change its source too."""

import pytest

from tests.hooks.test_loaded import deliveries, share
from tests.store.test_following import accept, offers
from tests.store.test_importing import put
from ustht_tui.messages import Refusal

OLD = "Never use yarn."
NEW = "Never use npm."
OTHER = "Never push to main."
PLAIN = f"# Rules\n\n- {OLD}\n- {OTHER}\n"
FILLER = "The weather was mild in the spring of that year. " * 7


def imported(project, text=PLAIN, name="CLAUDE.md"):
    path = put(project, name, text)
    project.ok("import", name)
    return path


def id_with(project, words):
    (text,) = [text for text in project.filed() if words in text]
    return project.id_of(text)


def codes(answer):
    return [notice["code"] for notice in answer.get("notices", [])]


def assert_at_rest(project):
    """Nothing is proposed, nothing waits for review, and nothing is left to import."""
    assert offers(project) == []
    assert project.ok("changes")["items"] == []
    assert not project.ok("import", "CLAUDE.md", "--dry")["changed"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (PLAIN, f"# Rules\n\n- {OTHER}\n"),
        (f"\ufeff- {OLD}\r\n- {OTHER}", f"\ufeff- {OTHER}"),
        (f"- {OTHER}\r\n- {OLD}", f"- {OTHER}\r\n"),
        (f"* Never use\n  yarn.\n* {OTHER}\n", f"* {OTHER}\n"),
        (f"Hello.\n\n{OLD}\n\n{OTHER}\n", f"Hello.\n\n{OTHER}\n"),
        (f"- {OLD}\n- {OTHER}\n\n## Again\n\n> {OLD}\n", f"- {OTHER}\n\n## Again\n"),
        (f"{FILLER}{OTHER} Never use\nyarn. It was a dry summer, too.\n", None),
        (
            f"{FILLER}Never use yarn for any of the packages that are kept here.\n{OTHER}\n",
            f"{FILLER.strip()}\n{OTHER}\n",
        ),
        (f"- {OLD}\n  ```js\n  a()\n  ```\n  - too slow\n  - {OTHER}\n- x\n", f"- {OTHER}\n- x\n"),
        (f"Always run these commands.\n\n```sh\nyarn a\n```\n\n{OTHER}\n", f"{OTHER}\n"),
        ("Never:\n1. use yarn\n2. push to main\n", "Never:\n1. push to main\n"),
        (f"Never:\n\n- use yarn\n\n{OTHER}\n", f"{OTHER}\n"),
        (f"- 禁止使用\n  yarn 安装依赖\n- {OTHER}\n", f"- {OTHER}\n"),
    ],
)
def test_only_the_rules_own_lines_go_and_one_undo_brings_all_back(project, before, after):
    if after is None:  # its last sentence refers back to the rule, but is no rule
        after = f"{FILLER}{OTHER} It was a dry summer, too.\n"
    path = imported(project, before)
    in_force = project.filed()
    project.ok("deprecate", id_with(project, "yarn"), "--in-source")
    assert path.read_bytes().decode() == after
    assert_at_rest(project)
    project.ok("undo")
    assert (path.read_bytes().decode(), project.filed()) == (before, in_force)
    project.ok("redo")
    assert (path.read_bytes().decode(), len(project.filed())) == (after, len(in_force) - 1)


def test_without_the_flag_the_place_is_named_and_it_can_be_changed_later(project):
    path = imported(project)
    old = project.id_of(OLD)
    assert "-- CLAUDE.md" in project.run("deprecate", old, "--in-source", "--dry").out
    assert "CLAUDE.md:3" in project.run("deprecate", old).err and path.read_text() == PLAIN
    assert project.ok("deprecate", old, "--in-source")["changed"] and OLD not in path.read_text()


@pytest.mark.parametrize("command", ["edit", "restate", "supersede", "supersede filed"])
def test_the_new_wording_takes_the_place_and_arrives_once(project, command):
    path = imported(project)
    words = NEW
    if command == "supersede":
        project.capture("09:00", NEW)
    elif command == "supersede filed":
        project.file("general", NEW)
    if command.startswith("supersede"):
        words = project.id_of(NEW)
    project.ok(command.split()[0], project.id_of(OLD), words, "--in-source")
    assert path.read_text() == PLAIN.replace(OLD, NEW)
    assert (deliveries(project, "claude"), deliveries(project, "gemini")) == (["file"] * 2, ["start"] * 2)
    assert_at_rest(project)
    project.ok("deprecate", project.id_of(NEW), "--in-source")
    assert path.read_text() == f"# Rules\n\n- {OTHER}\n"


@pytest.mark.parametrize("words", [("edit", "Prefer yarn."), ("scope", "--paths=web/**")])
def test_what_would_mean_something_else_there_moves_to_the_store(project, words):
    path = imported(project, "## Never\n\n- use yarn\n- push to main\n")
    project.ok(words[0], id_with(project, "yarn"), words[1], "--in-source")
    assert path.read_text() == "## Never\n\n- push to main\n"
    assert deliveries(project, "claude") == ["start", "file"]
    assert_at_rest(project)


def test_a_rule_that_was_reworded_before_is_still_found(project):
    path = imported(project)
    assert codes(project.ok("edit", project.id_of(OLD), "No yarn, please.")) == ["imports.still_says_hint"]
    project.ok("deprecate", project.id_of("No yarn, please."), "--in-source")
    assert path.read_text() == f"# Rules\n\n- {OTHER}\n"


def test_done_ticks_the_box(project):
    path = imported(project, "# Plan\n\n- [ ] Add dark mode\n- [ ] Add search\n")
    project.ok("backlog", project.id_of("Add dark mode"), "done", "--in-source")
    assert path.read_text() == "# Plan\n\n- [x] Add dark mode\n- [ ] Add search\n"
    assert_at_rest(project)


@pytest.mark.parametrize("command", ["ignore", "deprecate", "dimension"])
def test_several_at_once(project, command):
    path = imported(project)
    words = [command, project.id_of(OLD), project.id_of(OTHER)]
    if command == "dimension":
        words = ["deprecate", "--dim", "rules"]
    project.ok(*words, "--in-source")
    assert path.read_text() == "# Rules\n"


def test_an_accepted_proposal(project):
    path = imported(project)
    project.file("rules", NEW)
    project.ok("propose", "supersede", project.id_of(OLD), project.id_of(NEW), "--reason", "changed")
    (key,) = [item["key"] for item in project.ok("resort", "--dry")["items"] if NEW in item["texts"]]
    project.ok("resort", "--accept", key, "--in-source")
    assert path.read_text() == PLAIN.replace(OLD, NEW)


@pytest.mark.parametrize("how", ["link", "link back", "import", "copy"])
def test_every_name_and_copy_of_the_file(project, how):
    share(project, how)
    project.ok("import", "CLAUDE.md", "AGENTS.md")
    project.ok("deprecate", id_with(project, "**main**"), "--in-source")
    paths = [project.path / name for name in ("CLAUDE.md", "AGENTS.md")]
    assert not any("main" in path.read_text() for path in paths)
    assert any(path.is_symlink() for path in paths) == how.startswith("link")


def test_a_rule_that_moved_to_another_file(project):
    imported(project).unlink()
    moved = put(project, ".claude/rules/tools.md", PLAIN)
    project.ok("deprecate", project.id_of(OLD), "--in-source")
    assert OLD not in moved.read_text()


def test_a_source_that_leads_out_of_the_project_is_not_written(project, tmp_path):
    path = imported(project)
    outside = path.rename(tmp_path / "elsewhere.md")
    path.symlink_to(outside)
    assert codes(project.ok("deprecate", project.id_of(OLD), "--in-source")) == ["imports.not_in_source"]
    assert (outside.read_text(), project.filed()) == (PLAIN, [OTHER])


def test_lines_that_another_rule_depends_on_stay(project):
    text = "# Rules\n\n- Never use yarn\n  - not even in CI\n"
    path = imported(project, text)
    assert codes(project.ok("deprecate", project.id_of("Never use yarn"), "--in-source")) == [
        "imports.entangled"
    ]
    assert path.read_text() == text


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), Refusal("session.skill_off")])
def test_a_stop_between_the_two_writes_loses_nothing(project, monkeypatch, failure):
    path = imported(project)

    def stop(*_):
        raise failure

    with monkeypatch.context() as patch:
        patch.setattr("ustht_tui.features.importing.in_source.change_store", stop)
        assert project.run("deprecate", project.id_of(OLD), "--in-source").status
    assert project.filed() == [OLD, OTHER]
    if isinstance(failure, Refusal):
        assert path.read_text() == PLAIN
    else:
        assert deliveries(project, "claude") == ["start", "file"] and accept(project) == ["deprecate"]


def test_an_agents_change_to_both_waits_for_review(project, monkeypatch):
    imported(project)
    project.ok("changes")
    with monkeypatch.context() as patch:
        patch.setenv("CLAUDECODE", "1")
        project.ok("deprecate", project.id_of(OLD), "--in-source")
    assert len(project.ok("changes")["items"]) == 2
    assert deliveries(project, "claude") == ["start", "file"]


def test_a_source_that_also_holds_a_kept_brief(project):
    path = imported(project)
    project.ok("brief", "--write", "CLAUDE.md", "--keep")
    before = path.read_text()
    project.ok("deprecate", project.id_of(OLD), "--in-source")
    assert OLD not in path.read_text()
    project.ok("undo")
    assert path.read_text() == before
