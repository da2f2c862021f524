"""Which calls breach each kind of guard."""

import os

import pytest

from ustht_tui.agents.adapter import load_adapter
from ustht_tui.features.guards.armed import concerned, row_of
from ustht_tui.features.guards.attempt import Attempt
from ustht_tui.features.guards.check import breach, is_done_after
from ustht_tui.text.guard import Guard
from ustht_tui.text.shell import writes

TOP = os.path.abspath("/project")
LINT = Guard("needs", "make lint", before="git commit")
NO_LOG = Guard("text", "console.log", within="src/")


def in_project(path):
    if path.startswith(TOP + os.sep):
        return os.path.relpath(path, TOP).replace(os.sep, "/")
    return None


def call(name, on_disk="", tool="claude", **arguments):
    return Attempt(load_adapter(tool).read_call(name, arguments, TOP), in_project, lambda path: on_disk)


def shell(line, on_disk=""):
    return call("Bash", on_disk, command=line)


def test_a_command_is_named_as_it_would_run():
    guard = Guard("command", "npm install")
    assert breach(guard, shell("cd web && sudo npm i left-pad")) == "npm i left-pad"
    assert breach(guard, shell("git commit -m 'npm install'")) == ""


def test_the_recommended_spelling_can_be_let_pass():
    guard = Guard("command", "pytest", unless="uv run")
    assert breach(guard, shell("python -m pytest -q"))
    assert not breach(guard, shell("uv run python -m pytest -q"))


@pytest.mark.parametrize(
    ("line", "stops"),
    [("npm i", False), ("cd web && npm i", True), ("npm --prefix=web i", True), ("cd api; npm i", False)],
)
def test_a_scoped_command_is_stopped_only_there(line, stops):
    assert bool(breach(Guard("command", "npm install"), shell(line), ["web/**/*.ts"])) == stops


@pytest.mark.parametrize(
    "line",
    [
        "echo x > web/dist/a.js",
        "cd web/dist && sed -i s/a/b/ a.js",
        "rm -rf web",
        "rm -r web/*",
        "mv web old",
    ],
)
def test_a_path_is_guarded_from_the_shell(line):
    assert breach(Guard("path", "web/dist/"), shell(line))


@pytest.mark.parametrize(
    "line",
    ["cat web/dist/a.js > b.js", "cp web/dist/a.js /tmp", "rm web/a.js", "rm -rf /tmp/web/dist", "touch web"],
)
def test_reading_a_guarded_path_is_no_breach(line):
    assert not breach(Guard("path", "web/dist/"), shell(line))


def test_a_patch_is_checked_file_by_file():
    patch = "*** Begin Patch\n*** Add File: a.js\n+console.log(1)\n*** Delete File: dist/b.js\n*** End Patch"
    attempt = call("apply_patch", tool="codex", command=patch)
    assert breach(Guard("path", "dist/"), attempt) == "dist/b.js"
    assert not breach(NO_LOG, attempt)


def test_text_that_was_there_already_does_not_count():
    old = "console.log(a)\n"
    assert not breach(
        NO_LOG, call("Edit", file_path="src/a.js", old_string=old, new_string="  console.log(b)")
    )
    assert breach(NO_LOG, call("Edit", file_path="src/a.js", old_string=old, new_string=old * 2))
    assert not breach(NO_LOG, call("Write", old, file_path="src/a.js", content=old + "run()"))
    assert breach(NO_LOG, call("Write", file_path="src/a.js", content=old))
    assert not breach(NO_LOG, shell("echo 'console.log(a)' > src/a.js", old))
    assert breach(NO_LOG, shell("echo 'console.log(a)' >> src/a.js", old))


def test_text_is_not_found_inside_a_longer_name():
    assert not breach(Guard("text", "print("), call("Write", file_path="a.py", content="pprint(a)"))
    assert breach(Guard("text", "print("), call("Write", file_path="a.py", content="print(a)"))


def test_a_step_counts_earlier_in_the_line():
    assert not breach(LINT, shell("make lint && git commit -m x"))
    assert breach(LINT, shell("git commit -m 'make lint' && make lint"))
    assert breach(LINT, shell("echo x > a.py && git commit -am x"), is_done=True)


def test_a_step_lasts_until_the_next_edit():
    assert is_done_after(LINT, shell("make lint 2>&1 | tee lint.log"))
    assert is_done_after(LINT, shell("git diff > /tmp/diff"), is_done=True)
    assert not is_done_after(LINT, call("Write", file_path="a.py", content=""), is_done=True)


def test_a_scoped_step_waits_for_an_edit_there():
    scope = ["api/"]
    assert not breach(LINT, shell("git commit"), scope)
    assert is_done_after(LINT, shell("touch web/a"), scope) is None
    assert is_done_after(LINT, shell("touch api/a"), scope) is False


@pytest.mark.parametrize(
    ("guard", "line"),
    [
        (Guard("path", ".env"), "cp .env .env.bak"),
        (Guard("path", ".env"), "rm -f *"),
        (Guard("path", "dist/"), 'rm -rf "$TMPDIR/dist"'),
        (Guard("command", "npm install"), "npm install -h"),
        (Guard("command", "./deploy.sh"), "bash -n deploy.sh"),
        (Guard("needs", "./check.sh", before="git commit"), "bash check.sh && git commit"),
    ],
)
def test_a_near_miss_passes(guard, line):
    assert not breach(guard, shell(line))


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("npm install", "n'p'm add x"),
        ("npm install", "printf 'cd a\\nnpm i' | sh"),
        ("pip install", "python3.12 -m pip install x"),
        ("pytest", "py.test"),
        ("yarn install", "yarnpkg"),
        ("npm run test", "npm t"),
        ("docker compose down", "docker-compose down"),
        ("./部署.sh", "bash 部署.sh"),
    ],
)
def test_the_cheap_look_at_a_lines_words_misses_no_command(pattern, line):
    guard = Guard("command", pattern)
    assert breach(guard, shell(line)) and concerned([row_of("id", (), guard)], shell(line).call)


@pytest.mark.parametrize(
    "line",
    [
        *(f"{program} a dist/b" for program in (*writes._CHANGE_EACH, *writes._COPY, "git rm", "git mv")),
        *(f"{program} {flags.split()[0]} dist/b" for program, flags in writes._SAVE_AS.items()),
        *("dd of=dist/b", "find dist -delete", "perl -pi -e s/a/b/ dist/b", "a &>dist/b", "a 2>&1 >| dist/b"),
    ],
)
def test_nor_does_it_miss_a_write(line):
    guard = Guard("path", "dist/")
    assert breach(guard, shell(line)) and concerned([row_of("id", (), guard)], shell(line).call)


@pytest.mark.parametrize(
    "line",
    [
        "cp -r dist backup/",
        "cp -r web/dist backup",
        "cp -r dist/* backup/dist/",
        "ln -s ../dist dist.link",
        "ln -s dist public",
        "rsync -av dist/ server:/var/www/dist/",
        "rsync -avn src/ dist/",
        "rsync -a src/ out/ --link-dest dist",
        "find dist -name rm",
        "find dist -exec cp {} /tmp \\;",
        "perl -Mstrict -ne print dist/a.js",
        "perl count.pl -i dist/a.js",
        "touch --reference dist/a.js stamp",
        "env -C /tmp rm -rf dist",
    ],
)
def test_what_only_reads_a_guarded_folder_passes(line):
    assert not breach(Guard("path", "dist/"), shell(line))


@pytest.mark.parametrize(
    "line",
    [
        "cp -r backup/dist .",
        "cp web/dist/a.js web/dist/b.js",
        "cp -r /tmp/dist web/",
        "mv dist backup/",
        "rsync -rt src/ dist",
        "gsed -i s/a/b/ dist/a.js",
        "for file in dist/*.js; do sed -i s/a/b/ $file; done",
        "find dist -name '*.js' -exec sed -i s/a/b/ {} +",
        "find dist -exec rm {} +",
    ],
)
def test_what_writes_there_does_not(line):
    guard = Guard("path", "dist/")
    assert breach(guard, shell(line)) and concerned([row_of("id", (), guard)], shell(line).call)


def test_a_guarded_file_can_be_backed_up_but_not_overwritten():
    assert not breach(Guard("path", "*.lock"), shell("cp uv.lock backup/"))
    assert breach(Guard("path", "*.lock"), shell("cp backup/uv.lock ."))
    assert breach(Guard("path", "*.lock"), shell("cp web/a.lock web/b.lock"))


def test_a_substitution_that_keeps_the_text_adds_none():
    assert not breach(NO_LOG, shell(r"sed -i 's/console\.log(a)/console.log(b)/' src/a.js"))
    assert breach(NO_LOG, shell("sed -i 's/log.info/console.log/' src/a.js"))


@pytest.mark.parametrize(
    "line",
    [
        "su - builder -c 'npm install'",
        "nvm exec 18 npm install",
        "nvm exec npm install",
        "mise exec node@20 -- npm i",
        "mise x -c 'npm i'",
        "volta run --node 20 npm i",
        "direnv exec . npm i",
        "nix develop -c npm i",
        "nix-shell --run 'npm i'",
        "npm it",
    ],
)
def test_a_command_counts_under_a_version_manager_or_another_user(line):
    guard = Guard("command", "npm install")
    assert breach(guard, shell(line)) and concerned([row_of("id", (), guard)], shell(line).call)


@pytest.mark.parametrize(
    ("pattern", "passes", "stopped"),
    [
        ("git stash", "git stash list", "git stash push -m list"),
        ("git branch", "git branch --show-current", "git branch topic"),
        ("git config", "git config --get user.name", "git config user.name Kim"),
        ("git commit --no-verify", "git commit -uno -m x", "git commit -anm x"),
        ("npm install", "sudo -l npm install", "sudo -E npm install"),
    ],
)
def test_a_command_that_only_shows_or_only_looks_alike_passes(pattern, passes, stopped):
    assert not breach(Guard("command", pattern), shell(passes))
    assert breach(Guard("command", pattern), shell(stopped))
