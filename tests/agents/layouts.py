"""Projects and home folders in which every file holds a marker of its own."""

import hashlib
import json
import random
import subprocess
from pathlib import Path

from ustht_tui.agents.claude.projects import slug_of

INSTRUCTIONS = (
    "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md",
    ".claude/rules/plain.md", ".cursorrules", ".github/copilot-instructions.md",
)  # fmt: skip
PERSONAL = (".claude/CLAUDE.md", ".codex/AGENTS.md", ".codex/AGENTS.override.md", ".gemini/GEMINI.md")
SKILL_FOLDERS = (".claude/skills", ".agents/skills", ".codex/skills", ".gemini/skills")


class Layout:
    def __init__(self, top, home):
        self.top, self.home, self.start = top, home, top
        self.markers = {}
        subprocess.run(["git", "init", "-q", top], check=True)

    def _put(self, path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def marker(self, path, part=""):
        marker = "mk" + hashlib.sha256(f"{path}{part}".encode()).hexdigest()[:10]
        self.markers[marker] = path
        return marker

    def file(self, name, text="", head=""):
        """With one marker at its start and one at its end, so that a cut shows."""
        path = self.top / name
        self._put(path, f"{head}{self.marker(path)}\n\n{text}\n\n{self.marker(path, 'end')}\n")

    def skill(self, folder, head="", *, before="", name=True, about=" Use when testing."):
        """The marker is in the description, and the name is one too."""
        folder = self.top / folder
        path = folder / "SKILL.md"
        self.markers[f"{folder.name}:"] = self.markers[f"<name>{folder.name}<"] = path
        named = f"name: {folder.name}\n" if name else ""
        described = "" if about is None else f"description: {self.marker(path)}{about}\n"
        self._put(path, f"{before}---\n{named}{described}{head}---\nSteps.\n")

    def settings(self, name, value):
        self._put(self.top / name, value if isinstance(value, str) else json.dumps(value))

    def memory(self, text, head="", folder=None):
        folder = folder or self.home / ".claude/projects" / slug_of(self.top) / "memory"
        self.file(folder / "MEMORY.md", text, head)

    def below(self, name):
        self.start = self.top / name
        self.start.mkdir(parents=True, exist_ok=True)


def imports(layout):
    text = (
        "@d1.md and @stop.md. (@bracket.md) `@code.md` @part.md#top @data.json **@bold.md** 见@glued.md\n"
        "@中文.md @./路径.md @dead.md @loop.md @../outside.md @~/personal.md\n\n"
        "```\n@fenced.md\n```\n\n<!-- @comment.md -->\n\n    @indented.md\n\n- a\n    - @listed.md"
    )
    for name in ("CLAUDE.md", "GEMINI.md"):
        layout.file(name, text)
    for depth in range(1, 14):
        layout.file(f"d{depth}.md", f"@d{depth + 1}.md")
    for name in "stop bracket code part bold glued 中文 路径 fenced comment indented listed".split():  # noqa: SIM905
        layout.file(f"{name}.md")
    for path in ("data.json", layout.top.parent / "outside.md", layout.home / "personal.md"):
        layout.file(path)
    layout.file("loop.md", "@CLAUDE.md")


def links(layout):
    layout.file("docs/shared.md", "@beside.md")
    for name in ("docs/beside.md", "beside.md"):
        layout.file(name)
    for name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md"):
        (layout.top / name).symlink_to("docs/shared.md")


def limits(layout):
    layout.file(layout.home / ".codex/AGENTS.md", "Personal words.\n" * 1000)
    layout.file("AGENTS.md", "根目录的规则。\n" * 900)
    layout.file("api/AGENTS.md", "A rule of the service.\n" * 900)
    layout.file("api/v2/AGENTS.md")
    lines = (f"- {'记' * 140} {layout.marker(Path('MEMORY.md'), n)}" for n in range(190))
    layout.memory("\n".join(lines), "---\ntitle: Index\n---\n<!--\n" + "unseen\n" * 100 + "-->\n")
    layout.below("api/v2")


def chosen_by_settings(layout):
    layout.file("AGENTS.md", "Words.\n" * 100)
    for name in ("GEMINI.md", "TEAM.md", "api/TEAM.md", ".claude/rules/left-out.md"):
        layout.file(name)
    layout.file(".claude/rules/scoped.md", head="---\npaths:\n  - src/**\n---\n")
    layout.settings(".codex/config.toml", "project_doc_max_bytes = 300\n")
    layout.settings(".gemini/settings.json", '// ours\n{"context": {"fileName": ["TEAM.md"]}}')
    chosen = {"claudeMdExcludes": ["**/left-out.md"], "autoMemoryDirectory": str(layout.home / "notes")}
    layout.settings(".claude/settings.json", chosen)
    layout.memory("Usual.")
    layout.memory("Line.\n" * 250, folder=layout.home / "notes")


def excluded_by_globs(layout):
    for name in ("a1", "a2", "a3", "b1", "c1", "deep/d1", "folder/e1", "f1"):
        layout.file(f".claude/rules/{name}.md")
    leave_out = ["**/{a1,a2}.md", "**/deep/**", "**/@(f1|f2).md"]
    match_nothing = [f"{layout.top}/*/b1.md", ".claude/rules/c1.md", "**/rules/folder"]
    layout.settings(".claude/settings.json", {"claudeMdExcludes": [*leave_out, *match_nothing]})


def rooted_by_markers(layout):
    for name in ("AGENTS.md", "web/AGENTS.md", "web/src/AGENTS.md"):
        layout.file(name)
    layout.settings("web/package.json", {})
    layout.settings(layout.home / ".codex/config.toml", 'project_root_markers = ["package.json"]\n')
    layout.start = layout.top / "web/src"


def relative_memory(layout):
    layout.settings(".claude/settings.local.json", {"autoMemoryDirectory": ".claude/memory"})
    layout.memory("Usual.")
    layout.memory("Committed.", folder=layout.top / ".claude/memory")


def worktree(layout):
    git = ["git", "-C", layout.top, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    subprocess.run([*git, "commit", "-qm", "Start", "--allow-empty"], check=True)
    layout.start = layout.top.with_name("second")
    subprocess.run([*git, "worktree", "add", "-q", layout.start], check=True)
    layout.settings(".claude/settings.local.json", {"autoMemoryDirectory": "~/notes"})
    layout.memory("Usual.")
    layout.memory("Chosen.", folder=layout.home / "notes")
    layout.file("AGENTS.md")
    layout.file(layout.start / "AGENTS.md")


def skills(layout):
    for number, folder in enumerate(SKILL_FOLDERS):
        layout.skill(f"{folder}/plain{number}")
        layout.skill(f"{folder}/marked{number}", before="\ufeff")
        layout.skill(f"{folder}/late{number}", before="\n")
        layout.skill(f"{folder}/manual{number}", "disable-model-invocation: true\n")
        layout.skill(f"{folder}/group/deep{number}")
        layout.skill(f"{folder}/nameless{number}", name=False)
        layout.skill(f"{folder}/silent{number}", about=None)
        layout.skill(f"{folder}/colon{number}", about=" Use when: testing")
        layout.skill(f"{folder}/long{number}", about=" word" * 250)
        layout.skill(layout.home / folder / f"own{number}")
        layout.skill(layout.home / folder / f"plain{number}")
        layout.skill(f"{folder}/off{number}")
    layout.skill(".agents/skills/asked")
    layout.settings(
        ".agents/skills/asked/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n"
    )
    layout.skill(".claude/skills/brief")
    layout.settings(".claude/settings.json", {"skillOverrides": {"off0": "off", "brief": "name-only"}})
    layout.settings(".gemini/settings.json", {"skills": {"disabled": ["off3"]}})
    layout.settings(layout.home / ".codex/config.toml", '[[skills.config]]\nname = "off1"\nenabled = false\n')
    layout.file(".claude/commands/git/ship.md")


def of_copilot_and_opencode(layout):
    """Their own files, in the home folder and at every level."""
    for name in (".copilot/copilot-instructions.md", ".config/opencode/AGENTS.md", ".claude/CLAUDE.md"):
        layout.file(layout.home / name, "@own-more.md")
        layout.file((layout.home / name).with_name("own-more.md"))
    rules = {"all": 'applyTo: "**"', "some": 'applyTo: "src/**"', "none": "description: For releases"}
    for name, head in rules.items():
        for folder in (layout.home / ".copilot", ".github", "a/.github", "a/b/.github"):
            layout.file(f"{folder}/instructions/{name}.instructions.md", head=f"---\n{head}\n---\n")
    layout.file(".github/instructions/deep/bare.instructions.md", "@beside.md")
    layout.file(".github/instructions/deep/beside.md")
    for folder in (layout.home, layout.top, layout.top / "a", layout.top / "a/b"):
        layout.file(folder / ".claude/rules/plain.md")
        layout.file(folder / ".claude/rules/scoped.md", head="---\npaths:\n  - src/**\n---\n")
    for name in (".claude/CLAUDE.md", "a/.claude/CLAUDE.md", "a/b/.claude/CLAUDE.md", "CLAUDE.local.md"):
        layout.file(name)
    for name in (
        "AGENTS.md",
        "a/CLAUDE.md",
        "a/CONTEXT.md",
        "a/b/GEMINI.md",
        "a/b/c/AGENTS.md",
        "docs/one.md",
    ):
        layout.file(name)
    layout.settings("opencode.json", {"instructions": ["docs/*.md"]})
    for level, folder in enumerate((layout.top.parent, layout.top, layout.top / "a", layout.top / "a/b")):
        for number, name in enumerate((".github/skills", ".opencode/skills", ".opencode/skill")):
            layout.skill(folder / name / f"level{level}-{number}")
    for number, name in enumerate((".copilot/skills", ".config/opencode/skills", ".github/skills")):
        layout.skill(layout.home / name / f"own{number}")
    layout.below("a/b")


def drawn(seed):
    """Files at every level, by chance."""

    def build(layout):
        chance = random.Random(seed)
        for name in PERSONAL:
            if chance.random() < 0.6:
                layout.file(layout.home / name)
        for level, folder in enumerate((layout.top.parent, layout.top, layout.top / "a", layout.top / "a/b")):
            for name in INSTRUCTIONS:
                if chance.random() < (0.12 if "CLAUDE" in name else 0.5):
                    layout.file(folder / name, f"@{Path(name).stem}-more.md")
                    layout.file((folder / name).with_name(f"{Path(name).stem}-more.md"))
            for number, name in enumerate(SKILL_FOLDERS):
                layout.skill(folder / name / f"level{level}-{number}")
        layout.below(chance.choice(["", "a", "a/b"]))

    build.__name__ = f"drawn_{seed}"
    return build


LAYOUTS = [
    imports,
    links,
    limits,
    chosen_by_settings,
    excluded_by_globs,
    rooted_by_markers,
    relative_memory,
    worktree,
    skills,
    of_copilot_and_opencode,
    *map(drawn, range(4)),
]
