"""`make wheel-check`: the package as users get it, outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.terminal import Terminal
from ustht_tui import __version__

pytestmark = pytest.mark.install
ROOT = Path(__file__).parent.parent
AS_STARTED = dict(os.environ)  # installers need the user's index settings; the product gets an empty home
USES = (
    "init", "add Use PostgreSQL for orders", "sortin", "drafts new a-card", "memory new Role --type user",
    "skills new a-skill", "rules new a-rule", "agent install claude", "completion bash", "resort",
    "recall orders", "context", "harvest", "agent install codex --mcp", "changes list",
)  # fmt: skip
EXTRAS = {"mcp": ["mcp"], "semantic": ["model", "install"]}


def install(*command, **environment):
    subprocess.run(list(map(str, command)), check=True, env={**AS_STARTED, **environment})


def with_uv(place, *requirement):
    install(sys.executable, "-m", "uv", "venv", "--quiet", "--python", sys.executable, place)
    install(
        sys.executable,
        "-m",
        "uv",
        "pip",
        "install",
        "--quiet",
        "--python",
        place / "bin/python",
        *requirement,
    )
    return str(place / "bin/ustht")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    install(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(params=["wheel", "git", "pipx", "uv", "lowest"])
def ustht(request, wheel, tmp_path):
    place = tmp_path / "installed"
    if request.param == "pipx":
        folders = {"PIPX_HOME": place, "PIPX_BIN_DIR": place / "bin", "PIPX_MAN_DIR": place / "man"}
        install(sys.executable, "-m", "pipx", "install", ROOT, **folders)
    elif request.param == "uv":
        folders = {
            "UV_TOOL_DIR": place / "tools",
            "UV_TOOL_BIN_DIR": place / "bin",
            "UV_CACHE_DIR": place / "cache",
        }
        install(sys.executable, "-m", "uv", "tool", "install", "--python", sys.executable, wheel, **folders)
    elif request.param == "lowest":
        return with_uv(place, "--resolution", "lowest-direct", ROOT)
    else:
        install(sys.executable, "-m", "venv", place)
        install(
            place / "bin/pip",
            "install",
            "--quiet",
            wheel if request.param == "wheel" else f"git+{ROOT.as_uri()}",
        )
    return str(place / "bin/ustht")


def test_an_installed_copy_has_every_template_and_theme(ustht, bare, home):
    def run(*words):
        return subprocess.run(
            [ustht, *words], cwd=bare.path, check=True, capture_output=True, text=True
        ).stdout

    assert run("--version") == f"ustht {__version__}\n"
    for extra, words in EXTRAS.items():
        refused = subprocess.run([ustht, *words], cwd=bare.path, capture_output=True, text=True)
        assert refused.returncode == 1 and f"install --force '.[{extra}]'" in refused.stderr
    for words in USES:
        run(*words.split())
    assert bare.filed("dev-stack") == ["Use PostgreSQL for orders"]
    shutil.rmtree(bare.store)
    run("init", "--dialect", "zh")
    assert bare.ok("status")["dialect"] == "zh"

    (bundled,) = Path(ustht).resolve().parents[1].glob("lib/*/site-packages/ustht_tui/bundled")
    for folder in ("themes", "templates"):
        shipped, ours = (
            {path.relative_to(root) for path in (root / folder).rglob("*")} for root in (bundled, ROOT)
        )
        assert shipped == ours
    (home / ".config/ustht").mkdir(parents=True)
    for theme in (ROOT / "themes").glob("*.toml"):
        (home / ".config/ustht/config.toml").write_text(f'theme = "{theme.stem}"\n')
        with Terminal([ustht, "demo"], cwd=bare.path) as terminal:
            terminal.until("2 drafts · 3 cards")
            assert "warning" not in terminal.text()
            terminal.send("q")
            assert terminal.wait() == 0


@pytest.mark.parametrize("extra", EXTRAS)
@pytest.mark.parametrize("source", ["wheel", "git", "lowest"])
def test_each_extra_installs_alone_and_works(extra, source, wheel, tmp_path, project):
    location = {"wheel": wheel.as_uri(), "git": f"git+{ROOT.as_uri()}"}.get(source)
    lowest = ["--resolution", "lowest-direct", f"{ROOT}[{extra}]"]
    ustht = with_uv(tmp_path / "installed", *([f"ustht-tui[{extra}] @ {location}"] if location else lowest))
    subprocess.run([ustht, *EXTRAS[extra]], cwd=project.path, stdin=subprocess.DEVNULL, check=True)
    if extra == "semantic":
        project.file("rules", "Run the tests before every commit", "Buttons are green")
        found = subprocess.check_output(
            [ustht, "recall", "check my work before I push"], cwd=project.path, text=True
        )
        assert "Buttons" not in found.splitlines()[0]
