"""An imported rule keeps its scope and its commands."""

import pytest

from tests.git.clones import start
from tests.store.test_following import accept, offers
from tests.store.test_importing import put
from ustht_tui.store import scope
from ustht_tui.text.globs import applies

RULE = "Never use default exports."


def imported(project, *paths):
    project.ok("import", *paths)
    return {entry.text: entry.shape.paths for entry in project.session().read_store().filed()}


@pytest.mark.parametrize(
    ("head", "globs"),
    [
        ('paths:\n  - "src/**/*.{ts,tsx}"  # code\n\n  # more\n  - lib/**', ("src/**/*.{ts,tsx}", "lib/**")),
        ("paths: ['src/**', \"lib/**\"]", ("src/**", "lib/**")),
        ('paths: [\n  "src/**",\n]', ("src/**",)),
        ("paths: app/\\[id\\]", ("app/\\[id\\]",)),
        ('paths:\n- "app/\\\\[id\\\\]/**"', ("app/\\[id\\]/**",)),
        ('paths:\n- "src/**"\n- "!src/gen/**"', ("src/**", "!src/gen/**")),
        ("globs: *.ts,*.{js,jsx}\nalwaysApply: false", ("*.ts", "*.{js,jsx}")),
        ('applyTo: "**/*.py, docs/**"', ("**/*.py", "docs/**")),
        ("globs: *.ts\nalwaysApply: true", ()),
        ("globs:\ndescription: Exports", ()),
        ("globs: []", ()),
        ("applyTo: '**'", ()),
    ],
)
def test_frontmatter_gives_the_scope(project, head, globs):
    put(project, ".claude/rules/exports.md", f"---\n{head}\n---\n\n- {RULE}\n")
    assert imported(project, ".claude/rules") == {RULE: globs}


@pytest.mark.parametrize(
    ("name", "head", "globs"),
    [
        ("web/CLAUDE.md", "", ("web/**",)),
        ("web/.claude/CLAUDE.md", "", ("web/**",)),
        ("app/[id]/AGENTS.md", "", ("app/\\[id\\]/**",)),
        ("web/.cursor/rules/a.mdc", "---\nglobs: *.ts, src/**\n---\n", ("web/**/*.ts", "web/src/**")),
        (".claude/CLAUDE.md", "", ()),
        (".github/copilot-instructions.md", "", ()),
        ("web/notes.md", "", ()),
    ],
)
def test_a_nested_instruction_file_is_for_its_folder(project, name, head, globs):
    put(project, name, f"{head}- {RULE}\n")
    assert imported(project, name) == {RULE: globs}


def test_a_nested_file_that_is_linked_from_the_top_is_for_everything(project):
    (project.path / "CLAUDE.md").symlink_to(put(project, "docs/AGENTS.md", f"- {RULE}\n"))
    assert imported(project, "CLAUDE.md") == {RULE: ()}


def test_a_rule_of_two_folders_is_for_both(project):
    for folder in ("api", "web"):
        put(project, f"{folder}/AGENTS.md", f"- {RULE}\n")
    assert imported(project, ".") == {RULE: ("api/**", "web/**")}
    assert offers(project) == []


@pytest.mark.parametrize(
    ("typed", "inside", "outside"),
    [
        ("app/\\[id\\]/**", "app/[id]/page.tsx", "app/i/page.tsx"),
        ("app/\\[\\[...slug\\]\\]/*.tsx", "app/[[...slug]]/page.tsx", "app/s/page.tsx"),
        ("app/\\(shop\\)/**", "app/(shop)/page.tsx", "app/shop/page.tsx"),
        ("app\\[id]\\*.tsx", "app/[id]/page.tsx", "app/page.tsx"),
        ("src/**, !src/gen/**", "src/a.ts", "src/gen/a.ts"),
    ],
)
def test_escapes_and_exceptions(tmp_path, typed, inside, outside):
    globs = scope.checked_globs([typed], tmp_path)
    assert applies(globs, inside) and not applies(globs, outside)


LEAD = "Always run these commands before committing."


@pytest.mark.parametrize(
    ("document", "texts"),
    [
        (
            f"{LEAD}\n\n```sh\nmake a\nmake b \\\n  -j\nmake c\n```\n",
            [f"{LEAD} `make a` `make b -j` `make c`"],
        ),
        (f"- {LEAD}\n  ```\n  make a\n  ```\n- {RULE}\n", [f"{LEAD} `make a`", RULE]),
        (f"{LEAD}\n\n    make a\n", [f"{LEAD} `make a`"]),
        (f"{LEAD}\n- `make a`\n- `make b` for types\n", [f"{LEAD} `make a`; `make b` for types"]),
        (f"{LEAD}\n\n1. make a\n2. make b\n", [f"{LEAD} 1. make a 2. make b"]),
        ("Always run the following:\n- `a`\n- `b`\n", ["Always run the following: `a`; `b`"]),
        ("提交前必须运行以下命令：\n```bash\na\nb\nc\n```\n", ["提交前必须运行以下命令：`a` `b` `c`"]),
        ("Never edit these folders.\n\n- dist\n- `gen/`\n", ["Never edit these folders. dist; `gen/`"]),
        (f"{RULE}\n\n```ts\nexport default a\n```\n", [RULE]),
    ],
)
def test_a_rule_comes_with_its_commands(project, document, texts):
    put(project, "CLAUDE.md", document)
    assert list(imported(project, "CLAUDE.md")) == texts


def test_a_rule_that_lacks_its_commands_is_offered_them(project):
    put(project, "CLAUDE.md", f"{LEAD}\n")
    project.ok("import", "CLAUDE.md")
    put(project, "CLAUDE.md", f"{LEAD}\n\n```sh\nmake a\n```\n")
    assert not project.ok("import", "CLAUDE.md")["changed"]
    assert accept(project) == ["update"]
    assert project.filed() == [f"{LEAD} `make a`"]


def limit(project, globs):
    head = f"---\nglobs: {globs}\n---\n" if globs else ""
    put(project, "rules.md", f"{head}- {RULE}\n- Never log passwords.\n")


def scopes(project):
    return [entry.shape.paths for entry in project.session().read_store().filed()]


@pytest.mark.parametrize("steps", [["src/**", "lib/**", "src/**"], ["src/**", "", "app/**"], ["", "src/**"]])
def test_a_change_to_the_documents_globs_is_offered(project, steps):
    limit(project, steps[0])
    project.ok("import", "rules.md")
    for globs in steps[1:]:
        limit(project, globs)
        assert accept(project) == ["update", "update"]
        assert scopes(project) == [tuple(globs.split())] * 2
    project.ok("undo")
    assert scopes(project) == [tuple(steps[-2].split())] * 2


def test_a_teammate_is_offered_it_too(tmp_path):
    clone = start(tmp_path / "shop", "approved")
    limit(clone, "src/**")
    clone.ok("import", "rules.md")
    clone.commit()
    (clone.store / ".tui/imported").unlink()
    limit(clone, "lib/**")
    assert accept(clone) == ["update", "update"] and scopes(clone) == [("lib/**",)] * 2


def test_a_scope_of_the_persons_own_stays(project):
    limit(project, "src/**")
    project.ok("import", "rules.md")
    project.ok("scope", project.id_of(RULE), "--paths", "src/ui/**")
    assert offers(project) == []
    limit(project, "lib/**")
    assert accept(project) == ["update"] and scopes(project) == [("src/ui/**",), ("lib/**",)]
