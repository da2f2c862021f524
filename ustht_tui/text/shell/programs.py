"""What we know of common programs: which options take a value, and which spellings mean the same.

A key is a program, or a program and its subcommand. Any other program is compared word by word.
"""

_GIT_MESSAGE = "-m --message -F --file"

# Without these, a value could pass for a subcommand or an option.
VALUED = {
    "git": "-C -c --git-dir --work-tree --namespace",
    "git commit": f"{_GIT_MESSAGE} --author --date --fixup",
    "git merge": f"{_GIT_MESSAGE} -s -X",
    "git tag": _GIT_MESSAGE,
    "git stash": "-m --message",
    "git push": "-o --push-option --repo",
    "git clean": "-e --exclude",
    "gh": "-R --repo -t --title -b --body",
    "npm": "--prefix -C -w --workspace --registry --loglevel --cache --userconfig --tag --omit",
    "pnpm": "-C --dir -F --filter --registry --loglevel",
    "yarn": "--cwd --registry",
    "bun": "--cwd --filter",
    "pip": "--python --proxy --log --cache-dir --timeout --retries -i --index-url",
    "uv": "--directory --project --cache-dir --config-file",
    "poetry": "-C --directory -P --project",
    "cargo": "--config --color -Z -C --manifest-path",
    "go": "-C",
    "make": "-C -f -I --directory --file",
    "just": "-f -d --justfile",
    "docker": "-H --host --context --config --log-level",
    "docker compose": "-f --file -p --project-name --profile --env-file",
    "kubectl": "-n --namespace --context --kubeconfig --cluster",
    "helm": "-n --namespace --kube-context --kubeconfig",
    "aws": "--profile --region --output --endpoint-url",
    "gcloud": "--project --account --configuration",
    "apt": "-o -t -c",
}

# Programs that are another, or one of its subcommands.
SAME_PROGRAM = {
    "apt-get": "apt",
    "docker-compose": "docker compose",
    "gmake": "make",
    "gradlew": "gradle",
    "mvnw": "mvn",
    "py.test": "pytest",
    "yarnpkg": "yarn",
}

# Their first operand is a subcommand, and other words that follow it are its arguments.
WITH_SUBCOMMANDS = {
    *(
        "git",
        "gh",
        "npm",
        "pnpm",
        "yarn",
        "bun",
        "deno",
        "pip",
        "pipx",
        "uv",
        "poetry",
        "conda",
        "cargo",
        "go",
    ),
    *(
        "docker",
        "podman",
        "kubectl",
        "helm",
        "terraform",
        "apt",
        "brew",
        "dotnet",
        "composer",
        "gem",
        "bundle",
    ),
}

# `pnpm lint` is `pnpm run lint`.
RUN_SCRIPTS = ("npm", "pnpm", "yarn", "bun")
OWN_SUBCOMMANDS = ("install", "uninstall", "update", "add", "remove", "ci", "publish", "version")

# With one of these options, or this first operand, a subcommand changes nothing.
ONLY_SHOWING = {
    "git stash": ("list", "show"),
    "git worktree": ("list",),
    "git submodule": ("status",),
    "git branch": ("--list", "-l", "-a", "--all", "-v", "--show-current", "--contains", "--merged"),
    "git tag": ("--list", "-l", "--contains", "--points-at"),
    "git config": ("--get", "--get-all", "--get-regexp", "--list", "-l", "get", "list"),
    "git remote": ("-v", "show", "get-url"),
}

# Options whose value is joined to them or left out, so that its letters are no options: `-uno`.
JOINED = {"git commit": ("-u", "-S")}

# What a program does when it is given no subcommand.
DEFAULT_SUBCOMMAND = {"yarn": "install", "bundle": "install"}

# Short forms of subcommands and options, each with its full form.
FULL_FORMS = {
    "npm": {
        **dict.fromkeys(("i", "in", "ins", "inst", "isntall", "add", "it", "install-test"), "install"),
        **dict.fromkeys(("un", "rm", "r", "remove", "unlink"), "uninstall"),
        **dict.fromkeys(("up", "upgrade"), "update"),
        "t": "test",
        "run-script": "run",
        **dict.fromkeys(("clean-install", "cit", "install-ci-test"), "ci"),
        "-g": "--global",
        "-D": "--save-dev",
        "-f": "--force",
        "-h": "--help",
    },
    "pnpm": {
        "i": "install",
        "rm": "remove",
        "up": "update",
        "t": "test",
        "-g": "--global",
        "-D": "--save-dev",
    },
    "yarn": {"-D": "--dev"},
    "bun": {"i": "install", "a": "add", "rm": "remove", "-g": "--global"},
    "make": {"-n": "--dry-run"},
    "pip": {"-h": "--help", "-U": "--upgrade", "-e": "--editable", "-r": "--requirement"},
    "cargo": {"b": "build", "c": "check", "r": "run", "t": "test", "-r": "--release"},
    "rm": {"-R": "--recursive", "-r": "--recursive", "-f": "--force"},
    "chmod": {"-R": "--recursive"},
    "chown": {"-R": "--recursive"},
    "sed": {"-i": "--in-place"},
    "git": {"stage": "add", "-h": "--help", "-f": "--force"},
    "git push": {"-d": "--delete", "-n": "--dry-run", "-u": "--set-upstream"},
    "git commit": {"-n": "--no-verify", "-a": "--all", "-m": "--message", "-s": "--signoff"},
    "git add": {"-A": "--all", "-u": "--update", "-n": "--dry-run"},
    "git clean": {"-n": "--dry-run"},
    "git branch": {"-d": "--delete", "-D": "--delete --force"},
    "git rebase": {"-i": "--interactive"},
    "docker compose": {"-v": "--volumes", "-d": "--detach"},
}
