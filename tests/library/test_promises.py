"""What holds for every command of the library: previews write nothing, undo restores, links are respected."""

import os

import pytest

from tests.library.cards.samples import put, v3
from tests.project import DAY
from ustht_tui.library.kinds import KINDS
from ustht_tui.store.entry import make_id

THOUGHT = make_id(DAY, "Never commit directly to main")
CHANGES = [
    "drafts new fresh",
    "drafts type lock-owner research",
    "drafts reject lock-owner",
    "drafts publish lock-owner --yes",
    "cards status stale-lock stale",
    "cards supersede stale-lock pin-versions",
    "cards feedback stale-lock helped",
    "cards verify stale-lock --confirm",
    "cards verify stale-lock --run --yes",
    "cards registry",
    "cards mode research",
    "memory new role --text Backend",
    "memory edit freeze --name thaw",
    "memory type freeze user",
    "memory merge freeze audit",
    "memory delete freeze",
    "memory dates audit",
    "memory index",
    "skills new release",
    "skills edit lint --text Lint.",
    "skills patch lint linter formatter",
    "skills delete lint",
    "skills set lint --priority 3",
    "skills assign lint ops",
    "skills group delete ops",
    "skills write-file lint references/a.md text",
    "skills remove-file lint scripts/run.sh",
    "skills provision",
    "skills fix",
    "rules new brief --tool codex",
    "rules delete small",
    *(f"promote {THOUGHT} --to {home}" for home in ("card", "memory", "rule", "skill")),
]
READINGS = [
    *(f"{source} {verb}" for source in KINDS for verb in ("list", "check")),
    "drafts show lock-owner",
    "drafts publish lock-owner",
    "cards show stale-lock",
    "cards verify stale-lock --run",
    "cards retirable",
    "cards registry --check",
    "memory show audit",
    "skills show lint",
    "skills group list",
    f"promote {THOUGHT}",
    "search lock",
    "doctor",
]


def everything(*roots):
    """Each file's bytes, and each folder."""
    return {path: path.is_file() and path.read_bytes() for root in roots for path in root.rglob("*")}


def peoples_files(*roots):
    """Without ustht's journals."""
    found = everything(*roots)
    own = {
        path for path in found if {".tui", "state"} & set(path.parts) and path.name != "card-reviews.jsonl"
    }
    return {path: data for path, data in found.items() if path not in own}


@pytest.mark.parametrize("line", CHANGES)
def test_a_change_can_be_previewed_refused_and_undone(stocked, home, line):
    words, roots = line.split(), (stocked.path, home)
    untouched, before = everything(*roots), peoples_files(*roots)
    stocked.ok(*words, "--dry")
    assert stocked.json("--readonly", *words)["error"]["code"] == "session.readonly"
    assert everything(*roots) == untouched
    assert stocked.ok(*words)["changed"]
    after = peoples_files(*roots)
    stocked.ok("undo")
    assert peoples_files(*roots) == before != after
    stocked.ok("redo")
    assert peoples_files(*roots) == after


def test_reading_writes_nothing(stocked, home):
    before = everything(stocked.path, home)
    guarded = [
        f"{flag} cards {verb}"
        for flag in ("--dry", "--readonly")
        for verb in ("mode", "consult lock", "mine")
    ]
    for line in (*READINGS, *guarded):
        assert stocked.run(*line.split()).status in (0, 1), line
        assert everything(stocked.path, home) == before, line


def test_an_inferred_mode_is_not_what_undo_takes_and_leaves_redo_alone(stocked):
    stocked.ok("memory", "delete", "audit")
    stocked.ok("memory", "delete", "freeze")
    stocked.ok("undo")
    stocked.ok("cards", "consult", "lock")
    assert stocked.ok("redo")["changed"]
    stocked.ok("undo")
    stocked.ok("undo")
    assert (stocked.memories / "audit.md").exists()
    assert stocked.ok("--readonly", "cards", "mode")["origin"] == "lock"


def test_a_dry_lock_names_the_mode_that_it_would_set(stocked):
    assert stocked.ok("cards", "mode", "research", "--dry")["mode"] == "research"


@pytest.mark.parametrize(
    "line",
    [
        "drafts reject lock",
        "drafts publish lock --yes",
        "memory delete free",
        "memory merge free audit",
        "skills delete li",
    ],
)
def test_what_removes_an_item_never_takes_the_start_of_an_id(stocked, line):
    assert stocked.json(*line.split())["error"]["code"] == "library.whole_id"


@pytest.mark.parametrize("line", ["drafts reject lock-owner", "drafts publish lock-owner --yes"])
def test_a_linked_draft_keeps_its_original(stocked, home, line):
    link = stocked.library.drafts / "lock-owner.md"
    original = link.rename(home / "lock-owner.md")
    link.symlink_to(original)
    error = stocked.json(*line.split())["error"]
    assert error["code"] == "library.is_symlink" and str(home) not in error["message"]
    assert original.exists()


@pytest.mark.parametrize(
    ("link", "target", "line"),
    [
        ("AGENTS.md", "~/notes.md", "rules new brief --tool codex"),
        ("AGENTS.md", "~/notes.md", f"promote {THOUGHT} --to rule --tool codex"),
        ("AGENTS.md", ".git/config", "rules edit AGENTS.md --text x"),
        (".claude/rules", "~", "rules delete notes"),
        (".claude", "~", "skills new release --tool claude"),
    ],
)
def test_a_link_in_the_project_leads_no_write_out_of_it(bare, home, link, target, line):
    bare.ok("init")
    bare.capture("09:00", "Never commit directly to main", "rules")
    put(home / "notes.md", "Mine.\n")
    put(bare.path / ".git/config", "[core]\n")
    (bare.path / link).parent.mkdir(exist_ok=True)
    (bare.path / link).symlink_to(bare.path / os.path.expanduser(target))
    assert bare.json(*line.split())["error"]["code"] == "library.leaves_project"


def test_naming_a_linked_folder_allows_the_write(bare, home):
    (bare.path / ".claude").symlink_to(home)
    bare.ok("skills", "new", "release", "--root", ".claude/skills")
    assert (home / "skills/release/SKILL.md").exists()


def test_deleting_a_cloned_skill_leaves_its_repository_whole(stocked):
    folder = stocked.path / "data/skills/lint"
    (folder / ".git/refs/heads").mkdir(parents=True)  # as `git gc` leaves it
    put(folder / ".git/HEAD", "ref: refs/heads/main\n")
    stocked.ok("skills", "delete", "lint")
    assert (folder / ".git/refs/heads").is_dir() and not (folder / "scripts").exists()


def test_deleting_a_rule_spares_the_rules_in_its_folder(bare):
    put(bare.path / ".cursor/rules/web/RULE.md", "Be brief.\n")
    inner = [
        put(bare.path / ".cursor/rules/web" / name, "Be kind.\n") for name in ("css.mdc", "forms/RULE.md")
    ]
    bare.ok("rules", "delete", "web")
    assert all(path.exists() for path in inner)


@pytest.mark.parametrize("source", KINDS)
def test_a_folder_that_cannot_be_read_is_an_error(bare, monkeypatch, source):
    (bare.path / "heap/locked").mkdir(parents=True)
    monkeypatch.setattr(os, "scandir", refusing("locked"))
    found = bare.json(source, "check", "--root", "heap")["items"]
    assert [(problem["severity"], problem["code"]) for problem in found] == [("error", "files.unreadable")]


def refusing(name, scandir=os.scandir):
    def scan(path):
        if os.path.basename(path) == name:
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    return scan


def test_the_index_is_not_repaired_while_a_folder_cannot_be_read(stocked, monkeypatch):
    (stocked.memories / "locked").mkdir()
    monkeypatch.setattr(os, "scandir", refusing("locked"))
    assert stocked.json("memory", "index")["error"]["code"] == "files.unreadable"


def test_a_card_is_published_as_utf8_and_without_its_source_whatever_the_draft(stocked):
    draft = stocked.library.draft("stale-lock", fix="```sh\nrm lock")  # the fence is never closed
    draft.write_bytes(draft.read_bytes().replace(b"rm lock", b"rm caf\xe9 lock"))
    put(stocked.library.cards / "stale-lock.md", v3().encode("utf-16"))
    stocked.ok("drafts", "publish", "stale-lock", "--yes")
    published = (stocked.library.cards / "stale-lock.md").read_bytes().decode()
    assert "café" in published and "draft-source" not in published


@pytest.mark.usefixtures("not_root")
def test_a_draft_that_could_not_be_deleted_is_refused_in_the_preview(stocked):
    (stocked.library.drafts / "lock-owner.md").chmod(0o444)
    assert stocked.json("drafts", "publish", "lock-owner", "--dry")["error"]["code"] == "files.read_only"


def test_a_publish_can_be_undone_after_another_card_was_counted(stocked):
    stocked.ok("drafts", "publish", "lock-owner", "--yes")
    stocked.library.counts(**{"pin-versions": (1, 1, 0)})
    stocked.ok("undo")
    assert (stocked.library.drafts / "lock-owner.md").exists()
    assert stocked.library.rows("stats")["pin-versions"]["helped"] == 1


ODD = {
    "empty": lambda path: put(path, ""),
    "binary": lambda path: put(path, bytes(range(256))),
    "wrong shapes": lambda path: put(
        path, "---\nname: [a]\ndescription: {b: c}\nmetadata: 3\ntype: [1]\n---\n"
    ),
    "stray byte": lambda path: put(path, b'---\nname: caf\xe9\ndescription: "\\ud800"\n---\n\xff'),
    "json": lambda path: put(
        path, '{"cards": [{"id": "\\ud800", "title": 1, "helped": 1e999}], "skills": {"": {}}}'
    ),
    "pipe": os.mkfifo,
    "folder": os.mkdir,
    "dead link": lambda path: path.symlink_to("gone"),
    "loop": lambda path: path.symlink_to(path.name),
}


@pytest.mark.parametrize("make", ODD.values(), ids=ODD)
@pytest.mark.parametrize("which", ["items", "indexes"])
def test_odd_files_give_answers_and_never_a_traceback(stocked, home, make, which):
    library, project = stocked.library, stocked.path
    items = [
        library.drafts / "lock-owner.md",
        library.cards / "stale-lock.md",
        stocked.memories / "freeze.md",
    ]
    items += [project / "data/skills/lint/SKILL.md", project / "data/rules/small/RULE.md"]
    indexes = [library.cards / "stats.json", library.cards / "registry.json", stocked.memories / "MEMORY.md"]
    indexes += [project / "config/skills_config.json", project / "AGENTS.md", home / ".claude/settings.json"]
    indexes += [library.drafts.with_name(name) for name in ("repo-modes.yaml", "research_profile.yaml")]
    for path in items if which == "items" else indexes:
        path.unlink(missing_ok=True)
        make(path)
    for line in (*READINGS, "cards consult lock", *CHANGES):
        assert stocked.json(*line.split()).get("error", {}).get("code") != "cli.system_error", line
