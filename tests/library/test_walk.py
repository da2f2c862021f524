import os

from ustht_tui.library.walk import markdown_files


def found(root, *pattern):
    return [path.relative_to(root).as_posix() for path in markdown_files(root, *pattern)]


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def test_files_are_found_at_any_depth_but_not_in_git_or_node_modules(tmp_path):
    touch(tmp_path, "b.md", "a/x/SKILL.md", ".claude/C.MD", "a.txt", ".git/x.md", "a/node_modules/p/x.md")
    assert found(tmp_path) == [".claude/C.MD", "a/x/SKILL.md", "b.md"]
    assert found(tmp_path, "SKILL.md") == ["a/x/SKILL.md"]


def test_links_are_followed_once_and_loops_end(tmp_path):
    touch(tmp_path, "root/real/a.md", "outside/b.md")
    root = tmp_path / "root"
    (root / "alias").symlink_to(root / "real")
    (root / "real/up").symlink_to(root)
    (root / "out").symlink_to(tmp_path / "outside")
    assert found(root) == ["out/b.md", "real/a.md"]


def test_what_cannot_be_read_is_still_listed(tmp_path):
    (tmp_path / "broken.md").symlink_to("gone")
    (tmp_path / "self.md").symlink_to("self.md")
    os.mkfifo(tmp_path / "pipe.md")
    assert found(tmp_path) == ["broken.md", "pipe.md", "self.md"]


def test_a_missing_folder_is_empty_and_an_unreadable_one_is_reported(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    failed = []
    for name in ("missing", "loop"):
        assert markdown_files(tmp_path / name, problems=failed) == []
    assert [problem.path.name for problem in failed] == ["loop"]
