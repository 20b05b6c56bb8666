#!/usr/bin/env bash
# Installs the committed project as a wheel and from git+file, and converts the sample with each, from another folder.
# Then installs the `inspect` extra beside the wheel, and tests the Inspect task.
#
#     scripts/check_install.sh [PYTHON]
#
# PYTHON needs `build` and the project's dependencies. The installs borrow those, which spares downloading them again.
set -euo pipefail

python=$("${1:-python3}" -c 'import sys; print(sys.executable)')
repository=$(cd "$(dirname "$0")/.." && pwd)
libraries=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

check() {
  local name=$1 requirement=$2 site
  "$python" -m venv --without-pip "$name"
  "$python" -m pip --python "$name/bin/python" install --quiet --no-deps "$requirement"
  site=$("$name/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
  # Python doesn't run the .pth files of a folder that is added this way, so an editable install there stays unseen.
  echo "$libraries" >"$site/borrowed.pth"

  git -C source ls-files convert cards schemas | sed -E 's,^(cards|schemas)/,convert/&,' | while read -r file; do
    [[ -f $site/$file ]] || { echo "The $name install lacks $file. List it in pyproject.toml." >&2; exit 1; }
  done
  "$name/bin/convert" medqa --sample --to interactive --to structured --to gradient --out "out/$name" >/dev/null
  "$name/bin/medconvert" show "out/$name" 0 >/dev/null
  "$name/bin/python" -m convert --version >/dev/null
  echo "The $name install converts the sample."
}

git clone --quiet "$repository" source
"$python" -m build --wheel --outdir dist source >build.log 2>&1 || { cat build.log >&2; exit 1; }
check wheel dist/*.whl
check git "git+file://$repository"
cmp out/wheel/manifest.json out/git/manifest.json

# Inspect finds the task through the wheel's entry point.
"$python" -m pip --python wheel/bin/python install --quiet "$(echo dist/*.whl)[inspect]"
wheel/bin/python -c 'import inspect_ai'
cp source/tests/frameworks/test_inspect.py .
wheel/bin/python -m pytest --quiet test_inspect.py
