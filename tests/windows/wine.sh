#!/bin/bash
# Runs pytest with a Windows Python under Wine, with no network but loopback. Arguments go to pytest.
# WINDOWS is the folder that keeps that Python between runs, and BIN holds the project's own Python.
set -euo pipefail

for program in wine micromamba unshare ip; do
    command -v "$program" >/dev/null || { echo "make test-windows needs $program on the PATH" >&2; exit 1; }
done

export WINEPREFIX="$WINDOWS/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,mountmgr.sys,winedevice.exe=" LC_ALL=C.UTF-8

offline() {
    unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
}

# Under Wine, Python can start on pipes, but not on every other kind of stream.
python() {
    true | offline wine "$WINDOWS/python/python.exe" "$@" 2>&1 | cat
}

if ! cmp -s pyproject.toml "$WINDOWS/pyproject.toml"; then
    mkdir -p "$WINDOWS"
    rm -rf "$WINDOWS/python" "$WINDOWS/wheels"
    micromamba create --yes --quiet --prefix "$WINDOWS/python" --platform win-64 --channel conda-forge python=3.12
    rm "$WINDOWS/python/DLLs/_wmi.pyd"  # it crashes under Wine, and Python does without
    "$BIN/pip" wheel --quiet --no-deps --wheel-dir "$WINDOWS/wheels" .
    # pip reads markers as on this system, so what only Windows needs is named here.
    "$BIN/pip" download --quiet --dest "$WINDOWS/wheels" --platform win_amd64 --python-version 3.12 --only-binary :all: \
        "$WINDOWS"/wheels/ustht_tui-*.whl pip colorama psutil hypothesis pytest pytest-asyncio pytest-xdist
    offline wine winecfg -v win10
    python -m ensurepip
    python -m pip install --quiet --no-index --no-deps --no-warn-script-location \
        "$WINDOWS"/wheels/*.whl
    cp pyproject.toml "$WINDOWS/pyproject.toml"
fi

unset PYTHONDONTWRITEBYTECODE  # compiling everything anew takes minutes here
export PYTHONPATH="Z:$PWD"
python -m pytest -p no:cacheprovider -p tests.windows.skipping "$@"
