"""What a shell line would run and write."""

import pytest

from ustht_tui.text.shell.parse import invocations_in
from ustht_tui.text.shell.spelling import Spelling
from ustht_tui.text.shell.writes import writes_of


def runs(line, pattern):
    wanted = Spelling(invocations_in(pattern)[0])
    return any(Spelling(invocation).is_case_of(wanted) for invocation in invocations_in(line))


def written(line):
    return {write.path: write.text for invocation in invocations_in(line) for write in writes_of(invocation)}


@pytest.mark.parametrize(
    "line",
    [
        "npm install",
        "npm i -D left-pad",
        "npm add left-pad",
        "cd app && npm install || true",
        "ls; npm   install | tail -3",
        "ls\nnpm \\\n  install",
        "(cd app; npm install) &",
        "{ npm install; } > log 2>&1",
        "npm >log install",
        "CI=1 npm install",
        "sudo -u dev -E npm install",
        "env -u A B=1 npm install",
        "time timeout 60 nice -n 5 npm install",
        "sh -c 'npm install'",
        'bash -euo pipefail -lc "cd app && npm i"',
        "sudo sh -c \"eval 'npm install'\"",
        "bash <<'EOF'\nnpm install\nEOF",
        "cat <<EOF | sh\nnpm install\nEOF",
        "echo 'npm install' | bash",
        "cat <<EOF > notes && npm install\ntext\nEOF",
        "/usr/local/bin/npm install",
        "npm.cmd install",
        "\\npm 'inst'\"all\"",
        "npm --prefix app --silent install",
        "npm --prefix=app install",
        'echo "$(npm install)"',
        "echo `npm install`",
        "$(which npm) install",
        "PM=npm; $PM install",
        "CMD='npm install'; $CMD",
        "if [[ ! -d node_modules ]]; then npm install; fi",
        "for app in a b; do (cd $app && npm i); done",
        "case $1 in a) npm install;; esac",
        "cat list | xargs -n 1 npm install",
        "find . -name app -exec npm install \\;",
        "npx -y npm@10 install",
        "echo 安装 && npm install",
        "true && " * 3000 + "npm install",
    ],
    ids=lambda line: line[-60:],
)
def test_every_spelling_of_a_command_counts(line):
    assert runs(line, "npm install")


@pytest.mark.parametrize(
    "line",
    [
        "pnpm install",
        "npm run install",
        "npm run install-hooks",
        "npm help install",
        "npm install --help",
        "npm install --dry-run",
        "npm uninstall left-pad",
        "npm view install",
        "npm --prefix install test",
        "echo npm install",
        "echo 'a; npm install' > notes",
        "grep -r 'npm install' . | wc -l",
        "git commit -m 'Drop npm install'",
        "git commit -m \"$(cat <<'EOF'\nnpm install isn't needed\nEOF\n)\"",
        "cat > README.md <<EOF\nnpm install\nEOF",
        "cat <<'EOF'\n$(npm install)\nEOF",
        "cat <<A <<B\nnpm install\nA\nnpm install\nB",
        "ls # npm install",
        "echo '$(npm install)'",
        "command -v npm install",
        "sh -c 'echo npm install'",
        "sh script.sh npm install",
        "ssh host npm install",
        "CMD='npm install'; echo $CMD",
        "",
    ],
)
def test_a_mention_or_another_command_does_not(line):
    assert not runs(line, "npm install")


@pytest.mark.parametrize(
    ("pattern", "line", "counts"),
    [
        ("git push --force", "git -C app push origin main -f", True),
        ("git push --force", "git push -uf origin main", True),
        ("git push -f", "git push origin +main", True),
        ("git push --force", "git push --force-with-lease", False),
        ("git push --force", "git push && rm -f x", False),
        ("git push origin main", "git push -u origin HEAD:main", True),
        ("git push origin main", "git push origin main-menu", False),
        ("git commit --no-verify", "git commit -anm wip", True),
        ("git commit --no-verify", "git commit -m --no-verify", False),
        ("git commit --no-verify", "git commit -mnothing", False),
        ("git commit", "git log --grep commit", False),
        ("git add .", "git add ./", True),
        ("git add .", "git add ./src", False),
        ("git branch -D", "git branch --delete --force old", True),
        ("git branch -D", "git branch -d old", False),
        ("rm -rf", "rm -f -R build", True),
        ("rm -rf", "rm -f build", False),
        ("pip install", "python3.12 -m pip install x", True),
        ("pip install", "uv pip install x", False),
        ("npm", "npm test", True),
        ("npm test", "npm run test", True),
        ("npm run", "npm run build", True),
        ("pnpm run lint", "pnpm --filter web lint", True),
        ("pnpm lint", "pnpm lint:fix", False),
        ("yarn install", "yarn", True),
        ("yarn install", "yarn -v", False),
        ("make lint", "make -C app -j4 format lint", True),
        ("make lint", "make -C lint", False),
        ("cargo test", "cargo +nightly t", True),
        ("docker compose down -v", "docker-compose -f dev.yml down --volumes", True),
        ("sudo", "sudo ls", True),
        ("prisma migrate reset", "npx prisma migrate reset --force", True),
        ("terraform apply", "terraform -chdir=infra apply", True),
    ],
)
def test_options_and_operands(pattern, line, counts):
    assert runs(line, pattern) == counts


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        ("echo a > dist/a.js 2>&1", ["dist/a.js"]),
        ("cd dist && echo a >> a.js", ["dist/a.js"]),
        ("(cd dist; ls); touch a.js", ["a.js"]),
        ("cd dist; cd -; touch a.js", ["a.js"]),
        ("> dist/a.js", ["dist/a.js"]),
        ('OUT=dist; rm -rf "$OUT"/{a,b}.js', ["dist/a.js", "dist/b.js"]),
        ("sed -i.bak -E 's/a/b/' dist/a.js", ["dist/a.js"]),
        ("sed -i '' -e 's/a/b/' dist/a.js", ["dist/a.js"]),
        ("perl -pi -e 's/a/b/' dist/a.js", ["dist/a.js"]),
        ("sed 's/a/b/' dist/a.js < dist/b.js", []),
        ("cp dist/a.js out", ["out/a.js", "out"]),
        ("mv dist/a.js out", ["out/a.js", "out", "dist/a.js"]),
        ("ls | sudo tee -a dist/list", ["dist/list"]),
        ("git -C app rm dist/a.js", ["app/dist/a.js"]),
        ("git rm --cached dist/a.js", []),
        ("find dist -name '*.js' -delete", ["dist"]),
        ("curl -sSo dist/a.js localhost", ["dist/a.js"]),
        ("echo 'rm dist/a.js > dist/b.js'", []),
    ],
)
def test_plain_writes(line, paths):
    assert list(written(line)) == paths


@pytest.mark.parametrize(
    "line",
    [
        "echo 'console.log(1)' >> a.js",
        "cat > a.js <<'EOF'\nconsole.log(1)\nEOF",
        "cat <<'EOF' > a.js\nconsole.log(1)\nEOF",
        "printf 'console.log(1)\\n' | tee a.js",
        "sed -i 's/debug(1)/console.log(1)/' a.js",
    ],
)
def test_the_text_of_a_write(line):
    assert "console.log(1)" in written(line)["a.js"]
