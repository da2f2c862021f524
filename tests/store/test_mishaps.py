"""Files that an editor, another tool or a full disk left in an odd state."""

import errno
import os

import pytest

from tests.project import DAY

RAW, RULES = f"raw/{DAY}.md", "mdbase/details/rules.md"


@pytest.mark.parametrize(
    "top",
    [
        "---\ntags:\n  - inbox\n---\n",
        "\ufeff---\r\n# note\r\ntags:\r\n- inbox\r\n...\r\n",
        "\n---\n标签:\n  - 收件箱\ncreated: 2026-06-01 09:00\n---\n\n",
        '+++\ntags = ["inbox"]\n+++\n',
    ],
)
def test_frontmatter_is_not_thoughts(project, top):
    project.write(RAW, f"{top}- [09:00] Use tabs\n")
    assert (project.inbox(), project.ok("raw")["problems"]) == (["Use tabs"], [])
    project.ok("sortin")
    assert project.filed() == ["Use tabs"]
    assert top.lstrip("\ufeff") in project.read(RAW)


@pytest.mark.parametrize("text", ["---\n- Use tabs\n---\n", "---\nNote: today\n- [09:00] Use tabs\n---\n"])
def test_thoughts_between_two_rules_are_no_frontmatter(project, text):
    project.write(RAW, text)
    assert project.inbox() == ["Use tabs"]


def test_an_import_that_an_editor_overwrote_is_named_and_can_be_brought_back(project):
    (project.path / "a.md").write_text("Never push to main.\n")
    older = project.read(RULES)
    project.ok("import", "a.md", "--dim", "rules")
    project.write(RULES, older)
    (finding,) = (item for item in project.ok("doctor")["items"] if item["code"] == "health.import_gone")
    project.ok(*finding["message"].split("`")[1].split()[1:])
    assert project.filed() == ["Never push to main."]
    project.ok("edit", project.id_of("Never push to main."), "Only CI pushes")
    assert project.ok("doctor")["items"] == []


@pytest.mark.parametrize("name", [RAW, RULES])
@pytest.mark.parametrize("command", ["status", "sortin"])
def test_what_cannot_be_read_is_said(project, command, name):
    project.write(name, b"- [09:00] Use\0 tabs\n")
    ran = project.run(command)
    assert name in ran.err and (name == RULES or "Nothing to sort in" not in ran.out)


def test_init_on_a_full_disk_leaves_nothing(bare, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", full)
        ran = bare.run("init")
    assert ran.status == 1 and "No space left" in ran.err and not bare.store.exists()


@pytest.mark.parametrize(
    "left", [{"define.ini": ""}, {"define.ini": "INSTANT_STATUS=on\n"}, {RAW: "- [09:00] A\n"}]
)
def test_init_completes_a_partial_store(bare, left):
    for name, content in left.items():
        bare.write(name, content)
    assert bare.ok("init")["changed"] and not bare.ok("init")["changed"]
    assert (bare.ok("status")["dimensions"], bare.ok("doctor")["items"]) == (7, [])
    assert bare.read("define.ini") and all(bare.read(name) == text for name, text in left.items() if text)
