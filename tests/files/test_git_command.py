"""The one runner of git: where it is, and what its environment lets through."""

import ast
import re
from pathlib import Path

import pytest

import ustht_tui
from tests.git.clones import Clone
from ustht_tui.files.git_command import READING, GitPolicy, run_git
from ustht_tui.messages import Refusal

PACKAGE = Path(ustht_tui.__file__).parent
PUBLISHING = GitPolicy(may_reach_remote=True, may_write=True, stoppable=True)
either_policy = pytest.mark.parametrize("policy", [READING, PUBLISHING], ids=["reading", "publishing"])


def files_with(matches):
    return {
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        if any(map(matches, ast.walk(ast.parse(path.read_text(encoding="utf-8")))))
    }


def starts_a_program(node):
    if isinstance(node, ast.Import):
        return any(alias.name == "subprocess" for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        return node.module == "subprocess"
    if isinstance(node, ast.Attribute):
        return re.fullmatch(r"system|popen|(posix_)?spawn\w*|exec[lv]\w*|create_subprocess_\w+", node.attr)
    return False


def is_a_git_command(node):
    """`["git", …]`, or `run("git …")`."""
    if isinstance(node, ast.List | ast.Tuple) and node.elts:
        return ast.unparse(node.elts[0]) == "'git'" and (isinstance(node, ast.List) or has_star(node))
    if isinstance(node, ast.Call) and node.args and ast.unparse(node.func).endswith(("run", "run_quick")):
        return re.match(r"[(\[]?f?'git[ ']", ast.unparse(node.args[0]))
    return False


def has_star(node):
    return any(isinstance(item, ast.Starred) for item in node.elts)


def test_git_is_started_from_one_place():
    assert files_with(is_a_git_command) == {"files/git_command.py"}
    assert files_with(starts_a_program) == {"files/process.py", "tui/editor.py", "system.py"}


@pytest.fixture
def repository(bare):
    clone = Clone(bare.path)
    clone.git("init", "-q", "-b", "main")
    (clone.path / "notes.md").write_text("Notes\n")
    clone.commit()
    return clone


@either_policy
def test_the_variables_of_a_git_hook_do_not_lead_elsewhere(repository, tmp_path, monkeypatch, policy):
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"):
        monkeypatch.setenv(name, str(tmp_path / "elsewhere"))
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    assert run_git(repository.path, "ls-files", ":(literal)notes.md", policy=policy).text == "notes.md"


@either_policy
def test_the_persons_configuration_is_kept(repository, monkeypatch, policy):
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", "safe.directory")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "/shared")
    assert run_git(repository.path, "config", "safe.directory", policy=policy).text == "/shared"


@either_policy
def test_a_remote_is_reached_only_if_the_policy_allows(repository, policy):
    finished = run_git(repository.path, "ls-remote", repository.path.as_uri(), policy=policy)
    assert finished.ok == policy.may_reach_remote


@either_policy
def test_the_index_is_refreshed_only_if_the_policy_allows(repository, policy):
    index = repository.path / ".git/index"
    before = index.read_bytes()
    (repository.path / "copy").write_text("Notes\n")
    (repository.path / "copy").replace(repository.path / "notes.md")
    assert run_git(repository.path, "status", policy=policy).ok
    assert (index.read_bytes() != before) == policy.may_write


def test_without_git_reading_fails_quietly_and_publishing_says_why(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert run_git(tmp_path, "status", policy=READING).status is None
    with pytest.raises(Refusal) as refused:
        run_git(tmp_path, "status", policy=PUBLISHING)
    assert refused.value.message.code == "cards.cannot_start"
