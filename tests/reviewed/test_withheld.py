"""Git doesn't see a private thought that an agent has filed, until the person keeps it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.git.clones import Clone, start
from tests.reviewed.people import RULES, approve, as_agent, decide_all, kinds, rewrite, told

CENTS = "Prices are in cents"
PRIVATE = "Never show my manager this branch 别告诉经理"


def agent_sorts_in(clone, dimension="rules"):
    clone.ok("add", PRIVATE, "--dim", dimension)
    with as_agent():
        clone.ok("sortin")


def staged(clone):
    """All that git stores after `git add -A`."""
    clone.git("add", "-A")
    return clone.git("grep", "--cached", "-h", "")


def is_clean(clone):
    return clone.git("status", "--porcelain") == ""


@pytest.mark.parametrize("dimension", ["rules", "backlog", "new"])
def test_it_is_committed_only_once_it_is_kept(repository, dimension):
    agent_sorts_in(repository, dimension)
    assert PRIVATE in repository.filed() and PRIVATE not in staged(repository)
    repository.commit()
    assert is_clean(repository) and kinds(repository).count("added") == 1

    decide_all(repository, "keep")
    assert not is_clean(repository) and PRIVATE in staged(repository)


def test_undoing_the_keep_withholds_it_again(repository):
    agent_sorts_in(repository)
    decide_all(repository, "keep")
    repository.ok("undo")
    assert PRIVATE not in staged(repository)


@pytest.mark.skipif("USTHT_SKILL_SCRIPTS" not in os.environ, reason="needs the skill's scripts")
def test_the_skills_script_needs_no_look(repository):
    repository.ok("add", PRIVATE)
    script = Path(os.environ["USTHT_SKILL_SCRIPTS"], "sortin.py")
    subprocess.run([sys.executable, script], cwd=repository.path, check=True, capture_output=True)
    assert PRIVATE not in staged(repository)
    repository.git("checkout", "-q", "HEAD", "--", ".")
    assert [*repository.inbox(), *repository.filed()].count(PRIVATE) == 1


def test_edits_by_hand_and_to_reviewed_entries_are_left_in(repository):
    approve(repository, "Use tabs")
    agent_sorts_in(repository)
    rewrite(repository, "- Use tabs\n", "- Use tabs\n- Written in an editor\n")
    with as_agent():
        repository.ok("edit", repository.id_of(CENTS), "Money is whole pennies")
        repository.ok("move", repository.id_of("Use tabs"), "--dim", "general")
    seen = staged(repository)
    assert all(text in seen for text in ("Written in an editor", "Money is whole pennies", "Use tabs"))
    assert PRIVATE not in seen


def test_one_that_is_like_a_deleted_rule_is_no_rewording_of_it(repository):
    rewrite(repository, f"- {CENTS}\n", f"- {CENTS}\n- Fees are in dollars\n")
    decide_all(repository, "keep")
    rewrite(repository, "- Fees are in dollars\n", "")
    repository.ok("add", "Fees are in dollars, not euros", "--dim", "rules")
    with as_agent():
        repository.ok("sortin")
    assert "euros" not in staged(repository)


def test_a_rule_that_an_agent_reworded_twice_is_left_in(repository):
    with as_agent():
        repository.ok("edit", repository.id_of(CENTS), "Money is pennies")
        repository.ok("edit", repository.id_of("Money is pennies"), "Count whole coins")
    assert "Count whole coins" in staged(repository)


def test_a_successor_and_a_restated_thought_are_withheld(repository):
    id = repository.ok("add", PRIVATE)["id"]
    with as_agent():
        id = repository.ok("restate", id, "Keep the branch quiet")["id"]
        repository.ok("supersede", repository.id_of(CENTS), id)
    seen = staged(repository)
    assert PRIVATE not in seen and "quiet" not in seen and CENTS in seen


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_copied_line_leaves_git_nothing_to_list_or_to_stop_at(repository, line_end):
    repository.write(RULES, repository.read(RULES).replace("\n", line_end).encode())
    repository.diverge("instant on", "add Tabs --dim rules; sortin")
    repository.ok("add", PRIVATE)
    with open(repository.store / RULES, "ab") as file:
        file.write(f"- {PRIVATE}{line_end}".encode())
    assert kinds(repository) == ["added"] and is_clean(repository)
    repository.git("checkout", "-q", "other")
    assert repository.inbox() == [PRIVATE] and is_clean(repository)


@pytest.mark.parametrize(
    "words",
    [
        "pull --no-rebase ../teammate main",
        "pull --rebase ../teammate main",
        "pull --autostash ../teammate main",
        "reset --hard",
    ],
)
def test_what_git_overwrites_is_back_in_the_inbox(repository, words):
    teammate = repository.clone("teammate")
    approve(teammate, "Use tabs")
    teammate.commit()
    agent_sorts_in(repository)
    if "rebase" in words:
        repository.commit()
    repository.git(*words.split())
    assert "withheld.returned" in str(repository.ok("status")["notices"])
    assert repository.inbox() == [PRIVATE] and PRIVATE not in repository.filed() and kinds(repository) == []
    assert PRIVATE not in repository.git("log", "--all", "-p")
    # The time of the last sortin, in two other files, differs if a new minute has begun.
    assert repository.git("status", "--porcelain", "--", ".ustht/mdbase/details") == ""


@pytest.mark.parametrize("verdict", ["revert", "ignore", "purge", "keep"])
def test_a_verdict_is_final(repository, verdict):
    repository.git("branch", "before")
    agent_sorts_in(repository)
    repository.commit()
    if verdict in ("keep", "revert"):
        decide_all(repository, verdict)
    else:
        repository.ok(verdict, repository.id_of(PRIVATE), *(["--yes"] if verdict == "purge" else []))
    repository.commit()
    repository.git("checkout", "-q", "before")
    assert repository.inbox() == ([PRIVATE] if verdict == "revert" else [])
    assert not list(repository.path.rglob("*.withheld"))


@pytest.mark.parametrize("then", ["nothing", "a checkout", "a stopped merge"])
def test_a_purge_reaches_the_list(repository, home, then):
    repository.git("checkout", "-q", "-b", "other")
    (repository.path / "other.txt").write_text("other")
    repository.commit()
    repository.git("checkout", "-q", "-")
    agent_sorts_in(repository)
    repository.commit()
    id = repository.id_of(PRIVATE)
    assert list(repository.path.rglob("*.withheld"))
    if then == "a checkout":
        repository.git("checkout", "-q", "other")
    elif then == "a stopped merge":
        repository.git("merge", "--no-commit", "other")
    remaining = repository.ok("purge", id, "--yes")["remaining"]
    assert bool(remaining) == (then == "a stopped merge")
    if remaining:  # nothing settles while git is at work
        repository.commit()
        repository.ok("add", "Use tabs")
        repository.ok("sortin")
    files = (path for top in (repository.path, home) for path in top.rglob("*") if path.is_file())
    assert [path for path in files if b"my manager" in path.read_bytes()] == []


def test_a_removed_worktree_hands_it_to_the_main_inbox(repository):
    repository.git("worktree", "add", "-q", "../beside")
    worktree = Clone(repository.path.with_name("beside"))
    agent_sorts_in(worktree)
    worktree.commit()
    repository.git("merge", "-q", "beside")
    repository.git("worktree", "remove", worktree.path)
    assert repository.inbox() == [PRIVATE] and PRIVATE not in repository.git("log", "-p")


def test_a_store_in_a_subfolder(repository):
    inner = Clone(repository.path / "my [app] 应用")
    inner.path.mkdir()
    inner.ok("init")
    agent_sorts_in(inner)
    assert PRIVATE not in staged(repository)
    decide_all(inner, "keep")
    assert PRIVATE in staged(repository)


def test_what_git_already_has_stays(repository):
    agent_sorts_in(repository)
    repository.git("-c", "filter.ustht.clean=cat", "commit", "-qam", "Before there was a filter")
    (repository.store / RULES).touch()
    assert told(repository) == [CENTS] and is_clean(repository) and PRIVATE in staged(repository)


def test_it_is_said_once_and_share_all_takes_it_back(tmp_path):
    clone = Clone(tmp_path)
    clone.git("init", "-q")
    attributes = tmp_path / ".git/info/attributes"
    attributes.write_bytes(b"*.psd binary")
    config = (tmp_path / ".git/config").read_bytes()
    answers = [clone.ok("init"), clone.ok("add", "Use tabs"), clone.ok("status")]
    assert str(answers).count("withheld.filter_added") == 1
    agent_sorts_in(clone)
    clone.commit()
    clone.ok("share", "all")
    assert attributes.read_bytes() == b"*.psd binary" and (tmp_path / ".git/config").read_bytes() == config
    clone.git("add", "-A")
    assert PRIVATE in clone.git("show", f":.ustht/{RULES}")


def test_the_persons_own_filter_is_not_overridden(repository):
    (repository.path / ".gitattributes").write_text(".ustht/** filter=crypt\n")
    repository.ok("status")
    assert repository.git("check-attr", "filter", f".ustht/{RULES}").endswith(": crypt\n")


@pytest.fixture
def lose_python(tmp_path, monkeypatch):
    """Call it to have a repository's filter name a Python that is gone, as after an upgrade."""

    def lose(clone):
        with monkeypatch.context() as moved:
            moved.setattr(sys, "executable", str(tmp_path / "gone/python"))
            clone.ok("status")

    return lose


def add_all(clone):
    return subprocess.run(["git", "add", "-A"], cwd=clone.path, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("dimension", ["rules", "backlog", "new"])
def test_git_stops_at_a_private_thought_while_ustht_cannot_be_run(repository, lose_python, dimension):
    agent_sorts_in(repository, dimension)
    lose_python(repository)
    added = add_all(repository)
    assert added.returncode and "ustht status" in added.stderr
    assert PRIVATE not in repository.git("grep", "--cached", "-h", "")
    repository.ok("status")
    assert PRIVATE not in staged(repository)


@pytest.mark.parametrize("line", ["- {}\n", "* {}\r\n", "- {} <!-- ustht:pinned -->"])
@pytest.mark.parametrize("verdict", [None, "ignore"])
def test_it_also_stops_at_one_that_was_copied_in_since(repository, lose_python, line, verdict):
    id = repository.ok("add", PRIVATE)["id"]
    if verdict:
        repository.ok(verdict, id)
    lose_python(repository)
    repository.write(RULES, repository.read(RULES) + line.format(PRIVATE))
    (repository.store / RULES).touch()
    assert add_all(repository).returncode
    repository.git("config", "--remove-section", "filter.ustht")
    assert PRIVATE in staged(repository)


def test_without_ustht_git_takes_any_other_change(repository, lose_python):
    repository.ok("add", PRIVATE)
    lose_python(repository)
    repository.write(RULES, repository.read(RULES) + "- Written in an editor\n")
    (repository.store / RULES).touch()
    added = add_all(repository)
    assert (added.returncode, added.stderr) == (0, "")
    assert repository.git("show", f":.ustht/{RULES}") == repository.read(RULES)


def test_a_filter_that_is_killed_lets_nothing_through(repository, tmp_path, monkeypatch):
    python = tmp_path / "python"
    python.write_text("#!/bin/sh\nkill -9 $$\n")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    agent_sorts_in(repository)
    assert add_all(repository).returncode


def test_git_starts_no_python_while_nothing_waits(tmp_path, monkeypatch):
    python = tmp_path / "python"
    python.write_text(f"#!/bin/sh\ntouch {tmp_path}/started\nexit 1\n")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    clone = start(tmp_path / "egret")
    approve(clone, CENTS)
    clone.commit()
    assert not (tmp_path / "started").exists()
    agent_sorts_in(clone)
    add_all(clone)
    assert (tmp_path / "started").exists()
